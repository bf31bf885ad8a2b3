import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTraceLabels } from '../../src/data/traces/labels.js';
import { loadTraceTask, looksLikeTraces, readTraces } from '../../src/data/traces/read.js';
import { aisbenchJson, scratchFile, scratchFolder } from '../support/cli.js';
import { readText, spelledOut } from '../support/traces.js';

const file = (text) => scratchFile('calls', text);

test.each([
  ['names', 'open read close\nexit\n', ['open read close', 'exit']],
  ['numbers with no final newline', '6 11 45 33 ', ['6 11 45 33']],
  ['names between commas', 'open,read,close\nopen,close,\n', ['open read close', 'open close']],
  ['a BOM, CRLF, tabs and a comment', '\uFEFF# two runs\r\na\tb c\r\n\r\nb a c\r\n', ['a b c', 'b a c']],
  ['characters', 'AB;=/\nBA-\n', ['A B ; = /', 'B A -']],
  ['binary strings', '010\n110\n', ['0 1 0', '1 1 0']],
  ['one name a line', 'open\nread\nread\nclose\n', ['open read read close']],
  ['one number a line', '5\n3\n175\n6\n', ['5 3 175 6']],
  ['interleaved PID call lines', 'PID call\n7 5  \n8 3  \n7 6  \n8 1  \n', ['5 6', '3 1']],
])('a file of %s is recognised', async (_, text, traces) => {
  expect(await readText(text)).toEqual(traces);
});

test('auditd SYSCALL records are grouped by pid, not ppid, and other records are skipped', async () => {
  const record = (call, pid, enriched = '') =>
    `type=SYSCALL msg=audit(1.2:3): arch=c000003e syscall=${call} success=yes ppid=1 pid=${pid} comm="a"${enriched}`;
  const lines = [
    'type=DAEMON_START msg=audit(1.1:2): op=start pid=9 uid=0',
    record('openat', 7),
    'type=SECCOMP msg=audit(1.2:4): pid=7 arch=c000003e syscall=41 compat=0',
    record(59, 8, '\x1dARCH=x86_64 SYSCALL=execve'),
    record('exit_group', 7),
    record(3, 7),
  ];
  expect(await readText(lines.join('\n'))).toEqual(['openat exit_group', 'execve', 'close']);
});

test('a folder is read to any depth, a file of strace -ff a trace, without its clutter', async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'deep'));
  writeFileSync(join(folder, 'deep', 'run.7.gz'), gzipSync('read(0) = 0\n'));
  writeFileSync(join(folder, 'run.8'), 'close(0) = 0\n');
  writeFileSync(join(folder, 'run.9'), '');
  writeFileSync(join(folder, '.DS_Store'), '\0\0');
  writeFileSync(join(folder, 'README.md'), 'These are (some) traces.');
  expect(spelledOut(await readTraces([folder]))).toEqual(['read', 'close']);
});

test('any interleaving of processes is sorted back into the same traces in every format', async () => {
  const calls = fc.array(fc.tuple(fc.integer({ min: 1, max: 4 }), fc.constantFrom('read', 'mmap', 'x_1')), {
    minLength: 2,
  });
  const writers = fc.constantFrom(
    (pid, call) => `${pid} ${call}`,
    (pid, call) => `[pid ${pid}] ${call}(1, "a") = 0`,
    (pid, call) => `type=SYSCALL msg=audit(1:2): arch=x syscall=${call} ppid=9 pid=${pid} uid=0`,
  );
  const property = fc.asyncProperty(calls, writers, async (events, write) => {
    const pids = [...new Set(events.map(([pid]) => pid))];
    const expected = pids.map((own) => events.flatMap(([pid, call]) => (pid === own ? [call] : [])).join(' '));
    expect(await readText(events.map(([pid, call]) => write(pid, call)).join('\n'))).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  ['', /no calls found/],
  [`${'7 5\n'.repeat(20)}7 5 6\n`, /line 21: "7 5 6" is not "PID call"/],
  [`my runs\n${'ABC'.repeat(100)}\nBCABCA\n`, /line 1: "my runs" holds a space/],
  ['open read {close}\n', /line 1: "{close}" is not the name or number of a call/],
  [Array.from({ length: 65_001 }, (_, call) => call).join(' '), /different calls: the limit is 65,000/],
])('a damaged file is refused with its cause (%#)', async (text, message) => {
  await expect(readText(text)).rejects.toThrow(message);
});

test("a model's calls settle whether a lone word is one call or many", async () => {
  expect(await readText('fork\n', ['fork', 'wait'])).toEqual(['fork']);
  expect(await readText('fork\n', ['f', 'o'])).toEqual(['f o r k']);
});

test('the files of one task are read alike', async () => {
  const task = await loadTraceTask({
    self: [file('fork wait kill\n')],
    normal: [file('fork\n')],
    anomalous: [file('7 kill\n9 fork\n')],
  });
  expect(spelledOut(task.test)).toEqual(['fork', '7 kill', '9 fork']);
  expect([...task.labels]).toEqual([0, 1, 1]);
});

test('labels may be words under a header, and an alphabet is read as the traces are', async () => {
  const [self, labels] = [file('abab\nbb;a\n'), file('label\r\nNormal\r\n"attack"\r\n\r\n')];
  const task = await loadTraceTask({ self: [self], test: self, labels, alphabet: file('ab;z\n') });
  expect([...task.labels]).toEqual([0, 1]);
  expect(task.alphabet).toEqual(['a', 'b', ';', 'z']);
});

test.each([
  [{ labels: '0\n' }, /has 1 labels for 2 test traces/],
  [{ labels: '1\n-1\n' }, /line 2: "-1" is no label/],
  [{ alphabet: 'a b\n' }, /lacks "c"/],
  [{ test: '1 2 3\n3 2 1\n' }, /share no call/],
  [{ labels: undefined }, /either as --normal and --anomalous, or as --test and --labels/],
])('a task with %j is refused', async (change, message) => {
  const texts = Object.entries({ test: 'a b c\nc b a\n', labels: '0\n1\n', ...change });
  const files = Object.fromEntries(texts.map(([part, text]) => [part, text && file(text)]));
  await expect(loadTraceTask({ self: [file('a b a\n')], ...files })).rejects.toThrow(message);
});

test.each([
  [true, 'close(3) = 0\n'],
  [true, '7 5\n8 5\n7 6\n8 3\n'],
  [true, '6 11 45 33 192'],
  [true, 'AB;;C\nABBBB\nCA\n'],
  [true, 'open read close\nopen close read\nread open close\n'],
  [false, 'a,b,class\n1,2,x\n3,4,y\n'],
  [false, 'a;b;class\n1;2;x\n3;4;y\n'],
  [false, 'size kind class\n1 big x\n3 small y\n'],
  [false, 'x,y\n1,0\n1,1\n1,0\n'],
  [false, '1 0\n2 1\n3 0\n4 1\n5 0\n'],
  [false, '5.1 3.5 setosa\n'],
  [false, '% iris\n@RELATION iris\n@DATA\n'],
])('it is %s that %j holds traces and not a table', async (answer, text) => {
  expect(await looksLikeTraces(file(text))).toBe(answer);
});

test('standard input can still be read after a look at it', () => {
  const input = '7 read(0) = 0\n8 close(0) = 0\n'.repeat(2_000);
  expect(aisbenchJson(['inspect', '-'], { input })).toEqual({ traces: 2, calls: 4_000, symbols: 2 });
});

test('labels are read as NumPy and pandas save them, and a mistake is named where it is', async () => {
  const read = async (content) => [...(await readTraceLabels(scratchFile('labels.csv', content), 2))];
  expect(await read('0.000000000000000000e+00\n1.000000000000000000e+00\n')).toEqual([0, 1]);
  expect(await read(',trace,label\n0,a.txt,attack\n1,b.txt,normal\n')).toEqual([1, 0]);
  await expect(read('nromal\nattack\n')).rejects.toThrow(/line 1: "nromal" is no label/);
  await expect(read('label\n1\n')).rejects.toThrow(/has 1 labels for 2 test traces/);
});
