import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { accessesByRun, runsOf } from '../../src/core/traces.js';
import { readTraces } from '../../src/data/traces/read.js';
import { stide } from '../../src/models/baseline/stide.js';
import { scratchFolder } from '../support/cli.js';
import { command } from '../support/command.js';
import { saved } from '../support/traces.js';

function folderOf(files: Record<string, string[]>): string {
  const folder = scratchFolder();
  for (const [name, lines] of Object.entries(files)) writeFileSync(join(folder, name), `${lines.join('\n')}\n`);
  return folder;
}

const runs = (program) => `execve("${program}", [], []) = 0`;
const opens = (path) => `open("${path}", O_RDONLY) = 3`;
const forks = (child) => `clone(flags=SIGCHLD) = ${child}`;

test.each([
  ['children and grandchildren', { 'a.7': [runs('sh'), forks(8)], 'a.8': [forks(9)], 'a.9': [runs('cat')] }, [0, 0, 0]],
  [
    'two runs under one name',
    { 'a.1': [runs('sh'), forks(2)], 'a.2': [opens('x')], 'a.3': [runs('sh'), forks(4)], 'a.4': [opens('x')] },
    [0, 0, 1, 1],
  ],
  ['attached threads', { 'a.7': [`10:00:00.1 ${opens('x')}`], 'a.8': [`10:00:00.2 ${opens('x')}`] }, [0, 0]],
  ['attachments at other times', { 'a.1': [`10:00:00 ${opens('x')}`], 'a.2': [`11:00:00 ${opens('x')}`] }, [0, 1]],
  ['numbered runs side by side', { 'a.1': [`10:00:00 ${runs('sh')}`], 'a.2': [`10:00:00 ${runs('sh')}`] }, [0, 1]],
  ["a run with a child's ID for its number", { 'a.1': [runs('sh'), forks(2)], 'a.2': [runs('sh')] }, [0, 1]],
  ['numbered runs of strace -f', { 'a.1': [`1 ${forks(2)}`], 'a.2': [`1 ${opens('x')}`] }, [0, 1]],
])('files of %s', async (_, files, expected) => {
  const set = await readTraces(folderOf(files));
  expect([[...runsOf(set)], set.ids.map((id) => basename(id).split(',')[0])]).toEqual([expected, Object.keys(files)]);
});

test('the files of a run are merged by time, also across batches of lines', async () => {
  const timed = (time: number, call: string) => `${1.8e9 + time} ${call}`;
  const every = (first: number) => Array.from({ length: 4_000 }, (_, at) => first + 3 * at);
  const lines = (first: number) => every(first).map((time) => timed(time, opens(time)));
  const set = await readTraces(
    folderOf({
      'a.7': [timed(1, forks(8)), timed(2, forks(9)), ...lines(3)],
      'a.8': [timed(1, 'getpid() = 8'), ...lines(4)],
      'a.9': [timed(2, 'getpid() = 9'), ...lines(5)],
    }),
  );
  const [{ accesses }] = accessesByRun(set, []);
  expect(accesses.map(({ access }) => Number(access.target))).toEqual(
    Array.from({ length: 12_000 }, (_, at) => at + 3),
  );
});

test("an alert names its process's own file and line, and joins its parent's incident", async () => {
  const run = (path) =>
    folderOf({ 'a.7': [runs('sh'), opens(path), forks(8)], 'a.8': [opens('x'), opens(`${path}/b`)] });
  const model = await saved(stide({ n: 1 }).fit(await readTraces(run('usual'))));
  const { stdout } = await command(['monitor', model, run('new'), '--format', 'jsonl']);
  expect(stdout.split('\n', 2).map((line) => JSON.parse(line))).toMatchObject([
    { pid: 7, file: expect.stringMatching(/a\.7$/), line: 2, continued: false },
    { pid: 8, parent: 7, file: expect.stringMatching(/a\.8$/), line: 2, continued: true },
  ]);
});
