import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { readTraces } from '../../src/data/traces/read.js';
import { scratchFile } from '../support/cli.js';
import { readText } from '../support/traces.js';

const read = (...lines) => readText(lines.join('\n'));

test('an unfinished call and its resumed line are one call of one process', async () => {
  const traces = await read('7 read(3, <unfinished ...>', '8 close(4) = 0', '7 <... read resumed>"x", 1) = 1');
  expect(traces).toEqual(['read', 'close']);
});

test('a resumed line that opens the output is not a call', async () => {
  expect(await read('7 <... read resumed>"x", 1) = 1', '7 close(3) = 0')).toEqual(['close']);
});

test.each([
  ['no option', ''],
  ['-f -o', '4211  '],
  ['-f', '[pid  4211] '],
  ['-t', '12:00:01 '],
  ['-f -tt', '[pid 4211] 12:00:01.000123 '],
  ['-ttt', '1700000000.000123 '],
  ['-r', '     0.000123 '],
  ['-f -o -t -r', '4211 12:00:01 (+     0.000101) '],
  ['-n -i', '[  59] [00007f023d0aaad7] '],
  ['-f -Y', '[pid 4211<my prog>] '],
  ['colour', '\u001b[32m4211\u001b[0m\u00a0'],
])('lines written with %s give the same calls', async (_, prefix) => {
  const lines = [
    'openat(AT_FDCWD, "a) = 3 close(", O_RDONLY) = -1 ENOENT (No such file or directory) <0.000012>',
    '--- SIGCHLD {si_signo=SIGCHLD} ---',
    '_llseek(3, 0, [0], SEEK_SET)            = 0',
    'exit_group(0)                           = ?',
    '+++ exited with 0 +++',
  ];
  expect(await read(...lines.map((line) => prefix + line))).toEqual(['openat _llseek exit_group']);
});

const FORKING = [
  'execve("/bin/sh", ["sh"], 0x1) = 0',
  'clone(child_stack=NULL, flags=SIGCHLDstrace: Process 6 attached',
  ', child_tidptr=0x7f) = 6',
  '[pid     6] dup2(3, 1) = 1',
  '[pid     5] wait4(-1,  <unfinished ...>',
  '[pid     6] exit_group(0) = ?',
  '[pid     6] +++ exited with 0 +++',
  '<... wait4 resumed>NULL, 0, NULL) = 6',
  'exit_group(0) = ?',
];

test('the first process stays one trace while strace adds and drops its pid', async () => {
  expect(await read(...FORKING)).toEqual(['execve clone wait4 exit_group', 'dup2 exit_group']);
  const { ids } = await readTraces(scratchFile('run', FORKING.join('\n')));
  expect(ids.map((id) => basename(id))).toEqual(['run, pid 5', 'run, pid 6']);
});

test('with -qq, a child that speaks before its parent resumes is not taken for the parent', async () => {
  const traces = await read(
    'vfork( <unfinished ...>',
    '[pid 6] execve("x", [], 0) = 0',
    '[pid 5] <... vfork resumed>) = 6',
    '[pid 6] exit_group(0) = ?',
    'close(3) = 0',
  );
  expect(traces).toEqual(['vfork close', 'execve exit_group']);
});

test('a reused process ID starts a new trace', async () => {
  const traces = await read('7 read(0) = 0', '7 +++ killed by SIGKILL +++', '7 close(0) = 0');
  expect(traces).toEqual(['read', 'close']);
});

test("the traced program's own output is no call, even when it is C source", async () => {
  const traces = await read(
    'a banner',
    'write(1, "int main..."..., 40int main() {',
    'printf("hello");',
    '12 foo(bar',
    ') = 40',
    'main(void)',
    'close(1) = 0',
    '[pid 5] write(1, "x"..., 20x',
    'exit(0);',
    ') = 20',
    'no newline[pid 5] brk(NULL) = 0x55',
  );
  expect(traces).toEqual(['write close write brk']);
});

test('a call that was still blocked when the log ended counts', async () => {
  expect(await read('close(3) = 0', 'read(0, ')).toEqual(['close read']);
});
