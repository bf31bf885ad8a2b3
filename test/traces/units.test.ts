import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { attackTypes } from '../../src/data/traces/units.js';
import { scratchFolder } from '../support/cli.js';
import { command, commandJson } from '../support/command.js';

const NORMAL = 'open read read close';

/** Each run has three processes, and an attack shows in one of them. */
function recordings() {
  const folder = scratchFolder();
  const write = (path, last = NORMAL) => {
    const lines = [NORMAL, NORMAL, last].flatMap((calls, pid) =>
      calls.split(' ').map((call) => `${pid + 1} ${call}(3) = 0\n`),
    );
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), lines.join(''));
  };
  for (let run = 0; run < 9; run++) write(`self/${run}`);
  for (const run of ['shell_1/a', 'shell_1/b', 'shell_2/a']) write(`attacks/${run}`, 'open execve close');
  write('attacks/quiet_1/a');
  return ['detect', '--self', join(folder, 'self'), '--anomalous', join(folder, 'attacks'), '-m', 'stide:n=2'];
}

test.each([
  [
    'trace',
    [
      [9, 0],
      [9, 3],
    ],
  ],
  [
    'run',
    [
      [3, 0],
      [1, 3],
    ],
  ],
  [
    'folder',
    [
      [3, 0],
      [1, 2],
    ],
  ],
])('detect --by %s counts each once, by its highest score', async (by, counts) => {
  expect((await commandJson([...recordings(), '--by', by])).results[0].confusion.counts).toEqual(counts);
});

test('each type of attack is measured against all normal runs', async () => {
  const call = [...recordings(), '--by', 'run'];
  expect((await commandJson(call)).results[0].attackTypes).toEqual([
    { type: 'quiet', count: 1, auc: 0.5, recall: 0 },
    { type: 'shell', count: 3, auc: 1, recall: 1 },
  ]);
  const { stdout, stderr } = await command(call);
  expect(stdout).toMatch(/shell\W+3\W+100/);
  expect(stdout + stderr).toMatch(/only a rough guess/);
});

test('a type is the first name that tells attacks apart, without its number', () => {
  const types = (paths) => [...attackTypes(paths).values()];
  expect(types(['a/Add_user_1/x.txt', 'a/Add_user_10/x.txt', 'a/web/3/x.txt'])).toEqual([
    'Add_user',
    'Add_user',
    'web',
  ]);
  expect(types(['a/dos-1.strace.gz', 'a/scan.txt'])).toEqual(['dos', 'scan']);
});

test('train --group folder holds out whole folders, and one run supports no threshold for runs', async () => {
  const [, , self, , attacks] = recordings();
  const train = (group) => command(['train', attacks, '--group', group, '-o', join(scratchFolder(), 'model.json')]);
  expect((await train('folder')).stderr).toContain('the data has only 3');
  expect(await train('host')).toMatchObject({ status: 2, stderr: expect.stringContaining('run or folder') });
  const oneRun = ['detect', '--self', join(self, '0'), '--normal', self, '--anomalous', attacks, '--by', 'run'];
  const { results, datasets } = await commandJson([...oneRun, '-m', 'stide:n=2']);
  expect(results[0].falseAlarmRate).toEqual({ asked: 0.05, obtained: 0 });
  expect(datasets[0].notes.join()).toContain('the data has none');
});
