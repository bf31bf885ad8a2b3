import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { readTraces } from '../../src/data/traces/read.js';
import { length } from '../../src/models/baseline/length.js';
import { ngram } from '../../src/models/baseline/ngram.js';
import { stide } from '../../src/models/baseline/stide.js';
import { rChunk } from '../../src/models/negative/strings/r-chunk.js';
import { traceRepertoire } from '../../src/models/repertoire/trace-detector/repertoire.js';
import { aisbench, CLI, scratchFolder } from '../support/cli.js';
import { command } from '../support/command.js';
import { replay, saved, spelledOut, tarTraces } from '../support/traces.js';

const SELF = Array(3).fill('open read read close');
const straced = (pid, calls) => calls.replace(/(\w+) ?/g, `[pid ${pid}] $1(3) = 0\n`);

test('on tar, the repertoire stays quiet on normal runs and alerts on most staged ones', async () => {
  const model = traceRepertoire().fit(await readTraces(tarTraces('self')));
  const alerted = async (part) => replay(model, spelledOut(await readTraces(tarTraces(part)))).alertedProcesses;
  expect(await alerted('normal')).toBeLessThan(2);
  expect(await alerted('anomalous')).toBeGreaterThan(45);
});

/** A server's loop, with a rare detour. */
function serving(requests, seed) {
  const random = new Random(seed);
  const work = () =>
    Array.from({ length: 1 + random.integer(4) }, () => `work${Math.floor(-1.5 * Math.log(random.between(0.01, 1)))}`);
  return Array.from({ length: requests }, () => ['accept', 'read', ...work(), 'write', 'close'].join(' '));
}

const START_UP = 'execve mmap open read mmap close open read close socket bind listen';
const SHAPES = {
  'one long process': (requests) => [`${START_UP} ${requests.join(' ')} shutdown exit`],
  'thousands of short threads': (requests) => [START_UP, ...requests],
};

describe.each(Object.entries(SHAPES))('trained on %s', (_, shaped) => {
  const [self, fresh] = [shaped(serving(2_000, 'self')), shaped(serving(20_000, 'fresh'))];
  const model = traceRepertoire().fit(self);

  test('ten times as many calls raise at most two alerts', () => {
    expect(replay(model, fresh).alerts.length).toBeLessThanOrEqual(2);
  });

  test('known calls in a new order raise an alert', () => {
    const { alerts } = replay(
      model,
      shaped(serving(50, 'new').with(25, 'accept read socket execve write mmap bind close accept open close')),
    );
    expect(alerts.flatMap(({ foreign }) => foreign.map(({ name }) => name))).toContain('execve');
  });

  test.each([traceRepertoire, stide, ngram, rChunk].map((factory) => [factory.definition.name, factory]))(
    '%s keeps to a budget that the data can show',
    (_, factory) => {
      const windows = factory === rChunk ? { n: 4, r: 4 } : {};
      const { counts } = replay(factory({ ...windows, alertBudget: 2_000 }).fit(self), fresh);
      if (factory === traceRepertoire) expect((1e6 * counts.alerts) / counts.calls).toBeGreaterThan(200);
      expect((1e6 * counts.alerts) / counts.calls).toBeLessThan(3_000);
    },
  );
});

test('a long foreign stretch is one incident, and all of its calls are reported', () => {
  const { alerts, counts } = replay(stide({ n: 2 }).fit(SELF), [`open${' kill'.repeat(120)} chmod`]);
  expect(alerts.map(({ incident, continued }) => [incident, continued])).toEqual([
    [expect.stringMatching(/^[\da-f]{8}-1$/), false],
    [alerts[0].incident, true],
  ]);
  expect(alerts.flatMap(({ foreign }) => foreign.map(({ name }) => name))).toEqual([
    ...Array(120).fill('kill'),
    'chmod',
  ]);
  expect(counts.alerts).toBe(1);
});

test('a call never seen alerts whatever the threshold, and a quiet process starts a new incident', () => {
  const { snapshot } = stide({ n: 2 }).fit(SELF, { alphabet: ['open', 'read', 'close', 'kill'] });
  const blind = stide.restore({ ...snapshot, alertThreshold: 1e9 });
  const { alerts } = replay(blind, [`open kill${' read'.repeat(60)} chmod`]);
  expect(alerts.map(({ incident, foreign }) => [Number(incident.split('-')[1]), foreign[0].name])).toEqual([
    [1, 'kill'],
    [2, 'chmod'],
  ]);
});

test('an ordinary call is quoted between foreign ones, and not after them', () => {
  const [{ foreign }] = replay(stide({ n: 2 }).fit(SELF), ['open kill open read kill read close']).alerts;
  expect(foreign.map(({ name, score }) => `${name} ${score}`)).toEqual([
    'kill 1',
    'open 1',
    'read 0',
    'kill 1',
    'read 1',
  ]);
});

test('an alert has the time, the parent and the lines, and shows what a process in an incident starts', async () => {
  const model = await saved(traceRepertoire().fit(Array(3).fill('execve open read close')));
  const lines = ['7 10:00:01 open("a") = 3', '7 10:00:02 vfork() = 8', '8 10:00:03 execve("/bin/sh") = 0'];
  const { stdout } = aisbench(['monitor', model, '--format', 'jsonl'], { input: `${lines.join('\n')}\n` });
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { pid: 7, time: '10:00:02', foreign: [{ name: 'vfork', unseen: true, line: 2, text: lines[1] }] },
    { pid: 8, parent: 7, foreign: [{ name: 'execve', unseen: false, text: lines[2] }] },
  ]);
});

test("the alerts of children and grandchildren join their parent's incident in order, and a stranger's do not", async () => {
  const model = await saved(stide({ n: 1 }).fit(['clone read exit_group']));
  const calls = [
    '7 kill()',
    '7 clone() = 8',
    '8 clone() = 9',
    '9 chmod()',
    '5 mount()',
    '7 ptrace()',
    '9 exit_group()',
    '8 bpf()',
  ];
  const input = calls.map((call) => `${call}${call.includes('=') ? '' : ' = 0'}\n`).join('');
  const alerts = aisbench(['monitor', model, '--format', 'jsonl'], { input }).stdout.trim().split('\n').map(JSON.parse);
  const family = alerts.filter(({ incident }) => incident === alerts[0].incident);
  expect(family.map(({ pid, line, continued }) => [pid, line, continued])).toEqual([
    [7, 1, false],
    [9, 4, true],
    [7, 6, true],
    [8, 8, true],
  ]);
  expect(alerts).toHaveLength(5);
});

test('a long trace with one call never seen is anomalous, as the monitor has it', () => {
  const traces = (seed) => Array.from({ length: 60 }, (_, at) => serving(30, `${seed} ${at}`).join(' '));
  const model = traceRepertoire().fit(traces('self'));
  const odd = traces('new').map((trace) => `${trace} execve`);
  const { snapshot } = model;
  expect(traceRepertoire.restore({ ...snapshot, flagsAlerts: false }).predict(odd)).toContain(false);
  expect(model.predict(odd)).not.toContain(false);
});

test("a signal's return may come anywhere", () => {
  const model = traceRepertoire().fit(Array(50).fill('open read close wait4 rt_sigreturn exit'));
  expect(replay(model, ['open rt_sigreturn read close wait4 exit']).alerts).toEqual([]);
});

test('Ctrl-C prints the totals', async () => {
  const child = spawn(process.execPath, [CLI, 'monitor', await saved(stide({ n: 2 }).fit(SELF))]);
  onTestFinished(() => void child.kill());
  child.stdin.write(straced(7, 'open kill'));
  await once(child.stdout, 'data');
  child.kill('SIGINT');
  expect(await text(child.stderr)).toBe('Calls: 2. Processes: 1. Alerts: 1, in 1 of the processes.\n');
});

test('a monitor that fails stops listening for Ctrl-C', async () => {
  const [model, listeners] = [await saved(stide({ n: 2 }).fit(SELF)), process.listeners('SIGINT')];
  expect((await command(['monitor', model, `${scratchFolder()}/missing.txt`])).stderr).toContain('missing.txt');
  expect(process.listeners('SIGINT')).toEqual(listeners);
});

test.each(['text', 'jsonl'])('as %s, no line of a trace can steer the terminal', async (format) => {
  const input = `7 open(3) = 0\n7 kill("\u001b]0;title\u0007 \u009b2J \u202eright") = 0\n`;
  const { stdout } = aisbench(['monitor', await saved(stide({ n: 2 }).fit(SELF)), '--format', format], { input });
  expect(stdout).toContain(String.raw`\u001b]0;title\u0007 \u009b2J \u202eright`);
});

test('a call outside a declared alphabet is an alert', () => {
  const model = rChunk({ n: 3, r: 2 }).fit(SELF, { alphabet: ['open', 'read', 'close'] });
  expect(replay(model, ['open kill']).alerts).toMatchObject([{ sequence: ['open', 'kill'] }]);
});

test('an alert names the process and its calls while the input is still open', async () => {
  const child = spawn(process.execPath, [CLI, 'monitor', await saved(stide({ n: 3 }).fit(SELF)), '--format', 'jsonl']);
  onTestFinished(() => void child.kill());
  child.stdin.write(`a banner\n${straced(7, 'open read')}${straced(8, 'open read')}${straced(7, 'read close')}`);
  child.stdin.write(straced(8, 'ptrace'));
  const [output] = await once(child.stdout, 'data');
  expect(JSON.parse(output)).toMatchObject({ pid: 8, call: 3, line: 8, sequence: ['open', 'read', 'ptrace'] });
  child.stdin.end();
  expect(await once(child, 'close')).toEqual([0, null]);
});

test('text alerts go to standard output and the totals to standard error', async () => {
  const input = straced(7, 'open read read close') + straced(8, 'open close');
  const { stdout, stderr } = aisbench(['monitor', await saved(traceRepertoire().fit(SELF)), '-'], { input });
  expect(stdout).toMatch(
    /^ALERT pid 8, call 2 \(standard input, line 6\): open close \[[\d.]+ > [\d.]+\] incident \w+-1\n +close, line 6: \[pid 8\] close\(3\) = 0\n$/,
  );
  expect(stderr).toBe('Calls: 6. Processes: 2. Alerts: 1, in 1 of the processes.\n');
});

test('a trace of nothing but unknown calls is an alert, not an unreadable input', async () => {
  const { stdout } = aisbench(['monitor', await saved(stide({ n: 2 }).fit(SELF))], { input: 'socket connect dup2\n' });
  expect(stdout).toContain('[never seen: socket connect dup2]');
});

test('memory stays bounded while processes come and never say that they went', async () => {
  const input = Array.from({ length: 250_000 }, (_, pid) => `${pid} open(3) = 0\n`).join('');
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=64' };
  const { status, stderr } = aisbench(['monitor', await saved(stide({ n: 3 }).fit(SELF))], { input, env });
  expect([status, stderr]).toEqual([0, expect.stringContaining('Processes: 250000.')]);
});

test.each([
  [stide({ n: 3 }), '', /no calls found/],
  [stide({ n: 3 }), "strace: Can't stat 'tarr': No such file or directory\n", /none of the model's calls.*Can't stat/],
  [length(), straced(7, 'open'), /whole traces only/],
])('input that cannot be monitored is refused, not passed as quiet (%#)', async (detector, input, message) => {
  const { status, stderr } = aisbench(['monitor', await saved(detector.fit(SELF))], { input });
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});
