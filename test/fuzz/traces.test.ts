import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isUserError } from '../../src/core/errors.js';
import { openCallStream } from '../../src/data/traces/follow.js';
import { loadTraceTask, looksLikeTraces, readTraces } from '../../src/data/traces/read.js';
import { Monitor } from '../../src/estimators/traces/monitor.js';
import { traceRepertoire } from '../../src/models/repertoire/trace-detector/repertoire.js';
import { scratchFile } from '../support/cli.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? 5000);
const FRAGMENTS = [
  ...['[pid 7] ', '[pid ', '8 ', '12:00:01.5 ', 'read(', 'vfork(', 'exit_group(', ') = 7', ' <unfinished ...>', '<'],
  ...['<... read resumed>', '+++ exited with 0 +++', 'strace: Process 7 attached', '\u001b[0m', '\u001b[', '[ 5] '],
  ...['type=SYSCALL msg=audit(1:2): ', ' syscall=2', ' pid=7 ', 'open', 'read', '__proto__', '0', '1', '# ', '"'],
  ...[
    '1 12:00:01.5 0 ',
    'sh (7) ',
    '> ',
    '< ',
    '1631209047761484608 0 7 ',
    ' 0.1 ( 0.2 ms): ',
    'sh/7 ',
    'sys_enter_read',
  ],
  ...[
    'pid,syscall\n',
    '{"pid":7,"syscall":"read"}',
    '{"a":',
    '}',
    '[',
    ']',
    'SYS_',
    '@SYS',
    '->',
    'node=a ',
    ': ',
    'Ab',
  ],
  ...['openat(3, "', 'a/', '../', '(/', '= -1 E (', ' res=0 ', ' name=', '{sa_family=AF_INET, ', '10:00:00:000001 '],
  ...['\n', '\n', '\n', '\r', ' ', ' ', '\t', ',', ';', '\0', 'é', '😀', '\uFEFF', ')'],
];
const text = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 60, size: 'max' }).map((parts) => parts.join(''));
const model = traceRepertoire().fit(['open read read', 'open read 0 1']);

async function useEveryWay(path) {
  const uses = [
    () => looksLikeTraces(path),
    () => loadTraceTask({ self: [path], test: path, labels: path, alphabet: path }),
    async () => {
      const set = await readTraces(path);
      expect(set.traces.every((trace) => trace.length > 0 && trace.every((call) => set.symbols[call]))).toBe(true);
      const scores = traceRepertoire().fit(set).score(set);
      expect(scores.filter((score) => Number.isFinite(score) && score >= 0)).toHaveLength(set.traces.length);
    },
    async () => {
      for await (const _ of (await openCallStream(path, model)).feed(new Monitor(model, () => {})));
    },
  ];
  for (const use of uses) {
    await use().catch((error) => {
      if (!isUserError(error)) throw error;
    });
  }
}

test('any input gives traces or a clear error', async () => {
  const path = scratchFile('calls', '');
  const property = fc.asyncProperty(fc.oneof({ arbitrary: text, weight: 5 }, fc.uint8Array()), async (content) => {
    writeFileSync(path, content);
    await useEveryWay(path);
  });
  await fc.assert(property, { numRuns: RUNS });
});

// A pattern that backtracks would run into the test's time limit here.
test.each([...new Set(FRAGMENTS)])(
  'a very long run of %j does not hang a reader',
  async (fragment) => {
    const run = fragment.repeat(300_000 / fragment.length);
    for (const opening of [
      '',
      'close(3) = 0\nread(',
      '1 2\n',
      'pid,call,x\n',
      '1 1.5 0 sh (7) > read\n1 1.5 0 ',
      '7 sys_enter_read\n',
      'close(3) = 0\nrename("a", "b") = 0 ',
      '1 1.5 0 sh (7) < open fd=3 name=a',
      '1 1.5 0 sh (7) < clone',
      '10:00:00:000001 0 sh 7 7 0 connect addr: map[',
      'type=SYSCALL msg=audit(1:2): ',
    ]) {
      await useEveryWay(scratchFile('calls', `${opening}${run}"!\n`));
    }
  },
  60_000,
);
