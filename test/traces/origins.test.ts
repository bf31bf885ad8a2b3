import { expect, test } from 'vitest';
import { openCallStream } from '../../src/data/traces/follow.js';
import { scratchFile } from '../support/cli.js';

/** The origin of the first call of this name. */
async function originOf(wanted, lines) {
  const stream = await openCallStream(scratchFile('calls', `${lines.join('\n')}\n`), { symbols: ['read'] });
  const origins = [];
  const call = (process, name) => name === wanted && origins.push(stream.origin(process));
  for await (const _ of stream.feed({ call, end() {}, identify() {} }));
  return origins[0];
}

test('a child of strace -f has its parent, also before the fork returns', async () => {
  const child = '9 12:00:01.500000 execve("/bin/true", ["true"], 0x1) = 0';
  const early = ['7 12:00:01.1 read(3) = 0', '8 12:00:01.2 vfork( <unfinished ...>', child];
  expect(await originOf('execve', early)).toEqual({ line: 3, text: child, time: '12:00:01.500000', parent: 8 });
  const late = ['7 clone(flags=SIGCHLD) = 9', '8 clone(flags=SIGCHLD) = 10', child];
  expect(await originOf('execve', late)).toMatchObject({ parent: 7 });
});

test('a parent is not guessed while two processes fork', async () => {
  const lines = ['7 vfork( <unfinished ...>', '8 vfork( <unfinished ...>', '9 execve("x") = 0'];
  expect((await originOf('execve', lines)).parent).toBeUndefined();
});

test('through a pipe, the parent is known once strace names it', async () => {
  const lines = ['clone(flags=SIGCHLDstrace: Process 9 attached', ') = 9', '[pid 7] read(3) = 0', '[pid 9] brk(0) = 0'];
  expect(await originOf('brk', lines)).toMatchObject({ line: 4, parent: 7 });
  expect(await originOf('clone', lines)).toMatchObject({ line: 1, text: lines[0] });
});

test('an audit record gives its time and parent', async () => {
  const record = 'type=SYSCALL msg=audit(1700000000.123:456): arch=c000003e syscall=read ppid=1 pid=7 uid=0';
  expect(await originOf('read', [record])).toEqual({ line: 1, text: record, time: '1700000000.123', parent: 1 });
});

test("sysdig names a child's parent as the fork returns", async () => {
  const lines = [
    '1 10:00:00.1 0 sh (9) < clone res=0 exe=sh tid=9(sh) ptid=7(sh)',
    '2 10:00:00.2 0 sh (9) > read fd=3',
  ];
  expect(await originOf('read', lines)).toMatchObject({ line: 2, parent: 7 });
});
