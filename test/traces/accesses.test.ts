import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { openCallStream } from '../../src/data/traces/follow.js';
import { readTraces } from '../../src/data/traces/read.js';
import { Monitor } from '../../src/estimators/traces/monitor.js';
import { ngram } from '../../src/models/baseline/ngram.js';
import { stide } from '../../src/models/baseline/stide.js';
import { traceRepertoire } from '../../src/models/repertoire/trace-detector/repertoire.js';
import { load, save } from '../../src/training/model-file.js';
import { aisbench, scratchFile, scratchFolder } from '../support/cli.js';
import { command, commandJson } from '../support/command.js';
import { saved } from '../support/traces.js';

const open = (path, flags = 'O_RDONLY', result = '3') => `openat(AT_FDCWD, "${path}", ${flags}) = ${result}`;
const fails = (path, error = 'ENOENT') => open(path, 'O_RDONLY', `-1 ${error} (An error)`);
const creates = (path) => open(path, 'O_WRONLY|O_CREAT');
const connects = (port, host = '127.0.0.1') =>
  `connect(3, {sa_family=AF_INET, sin_port=htons(${port}), sin_addr=inet_addr("${host}")}, 16) = 0`;
const runs = (program) => `execve("${program}", ["secret"], ["KEY=secret"]) = 0`;

/** One thread for each request. */
const served = (requests) =>
  requests.flatMap((call, at) =>
    ['read(4, "secret", 9) = 6', call, 'close(3) = 0'].map((line) => `${100 + at} ${line}`),
  );
const recording = (requests) => scratchFile('calls', served(requests).join('\n'));

const START_UP = [
  runs('/bin/server'),
  ...['passwd', 'hosts', 'localtime', 'group'].map((name) => open(`/etc/${name}`)),
];

function requests(count, seed, absent = 1) {
  const random = new Random(seed);
  const letters = () =>
    Array.from({ length: 6 }, () => random.pick([...'abcdefghijklmnopqrstuvwxyzABCDEF01'])).join('');
  return Array.from({ length: count }, (_, at) =>
    random.pick([
      ...Array(4).fill(() => open(`/www/${random.integer(5)}.html`)),
      ...Array(absent).fill(() => fails('/www/absent')),
      () => creates(`/spool/job-${letters()}.tmp`),
      () => creates(`/wal/${String(seed * 1e4 + at).padStart(8, '0')}`),
      () => open(`/proc/${seed}00/stat`),
      () => connects(5432),
      () => connects(32_768 + random.integer(28_000), '10.0.0.2'),
    ])(),
  );
}

const home = mkdtempSync(join(tmpdir(), 'aisbench-'));
writeFileSync(join(home, 'calls'), served([...START_UP, ...requests(1_500, 1)]).join('\n'));
const training = await readTraces(home);
await save(traceRepertoire().fit(training), join(home, 'model.json'));
const model = await load(join(home, 'model.json'));
rmSync(home, { recursive: true });

async function monitored(path, watching = model) {
  const alerts = [];
  const monitor = new Monitor(watching, (alert) => alerts.push(alert));
  const stream = await openCallStream(path, watching);
  monitor.originOf = stream.origin;
  for await (const _ of stream.feed(monitor));
  monitor.finish();
  const reasons = alerts.flatMap(({ foreign }) => foreign.flatMap(({ reason }) => reason ?? []));
  return { alerts, reasons, monitor };
}

test('new temporary files, segments, process IDs and ports raise no alert, nor do three times the failures', async () => {
  const { alerts, monitor } = await monitored(recording([...START_UP, ...requests(5_000, 2, 3)]));
  expect([alerts, monitor.hasDrifted]).toEqual([[], false]);
});

describe.each([
  [open('/etc/shadow'), 'New: a call to read /etc/shadow. Usual in /etc: passwd, hosts, localtime and group.'],
  [open('/www/../etc/shadow'), /Usual in \/etc/],
  [open('/www/9.html'), /Usual in \/www: \d.html, /],
  [open('/proc/9/environ'), /Usual in \/proc\/9: stat/],
  [open('/www/absent'), /In training that always failed/],
  [creates('/etc/passwd'), /write to \/etc\/passwd. Training only had calls to read it/],
  [creates('/spool/shell.php'), /Usual in \/spool: job-\*.tmp/],
  [creates('/wal/notes'), /Usual in \/wal: #/],
  [runs('/bin/sh'), /run \/bin\/sh. Usual in \/bin: server/],
  [connects(5433), /Usual ports of 127.0.0.1: 5432/],
  [connects(22, '10.0.0.2'), /Usual ports of 10.0.0.2: 32768 to 65535/],
  [connects(5432, '10.0.0.3'), /connect to 10.0.0.3:5432. Usual: /],
  [fails('/etc/hosts', 'EACCES'), /New error: .*EACCES.* only failed with ENOENT/],
])('%s', (call, reason) => {
  const staged = () => recording([open('/www/1.html'), call, open('/www/2.html')]);

  test('raises an alert that says what is new, and predict agrees', async () => {
    const path = staged();
    const [{ reasons }, traces] = [await monitored(path), await readTraces(path)];
    expect(reasons).toEqual([expect.stringMatching(reason)]);
    expect(model.predict(traces)).toEqual([false, true, false]);
    expect(model.explain(traces)[1].reasons).toEqual(reasons);
  });

  test('is accepted by tolerating its alert or its recording, while others are not', async () => {
    const path = staged();
    for (const more of [{ alerts: (await monitored(path)).alerts }, { traces: await readTraces(path) }]) {
      const { reasons } = await monitored(recording([call, open('/root/key')]), model.tolerate(more));
      expect(reasons).toEqual([expect.stringContaining('/root/key')]);
    }
  });
});

test.each([
  ['failing opens', fails('/www/absent')],
  ['failing opens of a file that was always there', fails('/www/1.html')],
  ['reads of a file that is read once', open('/etc/passwd')],
])('a hundred %s are one burst, also across threads, until it is tolerated', async (_, call) => {
  const path = recording([...requests(50, 3), ...Array(100).fill(call), ...requests(50, 4)]);
  const { alerts, reasons } = await monitored(path);
  expect(reasons).toEqual([expect.stringMatching(/^Burst: .* in \d+ calls. Training had/)]);
  expect(model.explain(await readTraces(path)).flatMap(({ reasons }) => reasons)).toEqual(reasons);
  expect((await monitored(path, await load(await saved(model.tolerate({ alerts }))))).alerts).toEqual([]);
});

test('the timer of an idle server is no burst', async () => {
  const timed = (calls, gap) =>
    scratchFile('calls', calls.map((call, at) => `7 ${1.8e9 + at * gap} ${call}`).join('\n'));
  const busy = Array.from({ length: 2_000 }, (_, at) => (at % 100 ? open('/www/1.html') : creates('/run/alive')));
  const [timer, ticks] = [
    stide({ n: 1 }).fit(await readTraces(timed(busy, 0.01))),
    Array(500).fill(creates('/run/alive')),
  ];
  expect((await monitored(timed(ticks, 1), timer)).alerts).toHaveLength(0);
  expect((await monitored(timed(ticks, 0.01), timer)).alerts).toHaveLength(1);
});

test('a folder that grows from run to run accepts more, whatever the order of the files', async () => {
  const folder = scratchFolder();
  const run = (files) => Array.from({ length: files }, (_, file) => open(`docs/f${file}`));
  for (let files = 1; files <= 9; files++)
    writeFileSync(join(folder, `${-files % 7}.${files}`), served(run(files)).join('\n'));
  const backup = stide({ n: 1 }).fit(await readTraces(folder));
  expect((await monitored(recording([...run(15), open('docs/key')]), backup)).reasons).toHaveLength(1);
});

test('one new file that every request opens is one incident, and shows that normal has drifted', async () => {
  const path = recording(Array(30).fill(open('/www/new.css')));
  const { alerts, monitor } = await monitored(path);
  expect([alerts.length, monitor.counts.alerts]).toEqual([30, 1]);
  const { stderr } = aisbench(['monitor', await saved(model), path]);
  expect(stderr.match(/normal has drifted.*aisbench tolerate/g)).toHaveLength(1);
});

test('a novelty that recurs under other numbers, or begins with a call never seen, is one incident', async () => {
  const incidents = async (calls) => (await monitored(recording(calls))).monitor.counts.alerts;
  const drafts = [1, 22, 333].map((pid) => creates(`/wal/draft.${pid}`));
  expect(await incidents(drafts)).toBe(1);
  expect(await incidents(Array(3).fill('fsync(3) = 0'))).toBe(1);
  expect(await incidents([drafts[0], creates('/wal/other.1'), connects(81), connects(82), 'fsync(3) = 0'])).toBe(5);
});

test('numbered files may be cleared in one go after a lull, but not at once, and no fixed file is', async () => {
  const work = (count) => Array(count).fill(open('/www/1.html'));
  const segments = (count) => Array.from({ length: count }, (_, at) => `unlink("/wal/${at}") = 0`);
  const fixed = (count) => Array(count).fill('unlink("/run/lock") = 0');
  const server = stide({ n: 1 }).fit(await readTraces(recording([...work(300), ...segments(6), ...fixed(6)])));
  const bursts = async (calls) => (await monitored(recording(calls), server)).reasons.length;
  expect(await bursts([...work(3_000), ...segments(60)])).toBe(0);
  expect(await bursts([...segments(60), ...work(3_000)])).toBe(1);
  expect(await bursts([...work(3_000), ...fixed(60)])).toBe(1);
});

test('a model holds paths but no data, arguments or environment, and with arguments=none only names', async () => {
  const traces = training;
  const namesOnly = traceRepertoire({ arguments: 'none' }).fit(traces);
  const [usual, none] = [readFileSync(await saved(model), 'utf8'), readFileSync(await saved(namesOnly), 'utf8')];
  expect([usual, none].map((text) => [/passwd/.test(text), /secret/.test(text)])).toEqual([
    [true, false],
    [false, false],
  ]);
  expect(readFileSync(await saved(namesOnly.tolerate({ traces })), 'utf8')).not.toContain('passwd');
  expect((await monitored(recording([open('/etc/shadow')]), namesOnly)).alerts).toEqual([]);
});

test('a model that checks targets leaves twice the room for new orders of calls', () => {
  const [usual, namesOnly] = [{}, { arguments: 'none' }].map((params) => ngram(params).fit(training).snapshot);
  expect([usual.alertThreshold, namesOnly.alertThreshold > 0]).toEqual([2 * namesOnly.alertThreshold, true]);
});

describe('trained on an event loop with one client', () => {
  const loop = (turn, times) =>
    Array(times)
      .fill(turn.split(' ').map((name) => `7 ${name}(3) = 0`))
      .flat();
  const startUp = [`7 ${open('/etc/hosts')}`, ...loop('mmap mprotect getpid dup2 fcntl ioctl lseek fsync close', 1)];
  const run = (...lines) => scratchFile('calls', [...startUp, ...loop('poll read write', 1_000), ...lines].join('\n'));
  const fit = async (params = {}) => traceRepertoire(params).fit(await readTraces(run()));

  test('one new step that is taken again and again is an alert on names alone only, and predict agrees', async () => {
    const [path, server] = [run(...loop('poll read write read write', 300)), await fit()];
    expect((await monitored(path, server)).alerts).toEqual([]);
    expect((await monitored(path, await fit({ arguments: 'none' }))).alerts).not.toEqual([]);
    const lenient = traceRepertoire.restore({ ...server.snapshot, threshold: 1e9 });
    expect(lenient.predict(await readTraces(path))).toEqual([false]);
  });

  test('many different new steps are an alert', async () => {
    const path = run(...loop('dup2 read mmap write fsync poll ioctl read close', 1));
    expect((await monitored(path, await fit())).alerts).toHaveLength(1);
  });

  test('the call that attaching to it restarts is no alert, although training never made it', async () => {
    expect((await monitored(run(...loop('restart_syscall', 1)), await fit())).alerts).toEqual([]);
  });
});

test('what an ignored call acts on is neither learnt nor checked', async () => {
  const blind = traceRepertoire().fit(training, { ignore: 'connect' });
  const path = recording([connects(22)]);
  expect(JSON.stringify(blind.snapshot.arguments)).not.toContain('127.0.0.1');
  expect([(await monitored(path, blind)).reasons, blind.explain(await readTraces(path))[0].reasons]).toEqual([[], []]);
});

test('detect checks arguments too, also on held-out runs, and says when normal has drifted', async () => {
  const [self, anomalous] = [recording(requests(600, 1)), recording(Array(5).fill(open('/etc/shadow')))];
  const detect = ['detect', '--self', self, '--anomalous', anomalous, '-m', 'ngram', '-m', 'ngram:arguments=none'];
  const [usual, none] = (await commandJson(detect)).results.map(({ metrics }) => metrics.auc.mean);
  expect([usual > 0.99, none < 0.6]).toEqual([true, true]);
  const { stdout, stderr } = await command([...detect, '--normal', recording(Array(30).fill(open('/www/new.css')))]);
  expect((stdout + stderr).replace(/\s+/g, ' ').match(/normal has drifted/g)).toHaveLength(1);
});

test('memory stays bounded on ever new paths', async () => {
  const input = Array.from({ length: 60_000 }, (_, at) => `7 ${open(`/${'x'.repeat(200)}${at}`)}\n`).join('');
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=24' };
  const { status } = aisbench(['monitor', await saved(model)], { input, env, stdio: ['pipe', 'ignore', 'pipe'] });
  expect(status).toBe(0);
});
