import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Random, randomOfSplit } from '../../src/core/random.js';
import { buildModel } from '../../src/experiment/job.js';
import { MODELS } from '../../src/models/registry.js';
import { checksumOf } from '../../src/storage/stored.js';
import { countProcesses, fitTogether } from '../../src/training/shared-fit.js';
import { classifierTrainer } from '../../src/training/tables.js';
import { aisbench, scratchFile, scratchFolder } from '../support/cli.js';

function tableFile(rows, width) {
  const random = new Random(1);
  const lines = Array.from({ length: rows }, () => {
    const values = Array.from({ length: width }, () => random.next().toFixed(3));
    return `${values},${values[0] * values[1] + random.next() / 4 > 0.6 ? 'yes' : 'no'}`;
  });
  return scratchFile('table.csv', `${Array.from({ length: width }, (_, at) => `x${at}`)},class\n${lines.join('\n')}`);
}

const IN_PIECES = MODELS.filter(({ definition }) => definition.fitsInPieces).map(({ definition }) => definition.name);

test.each(IN_PIECES)('three processes fit the same %s as one', async (name) => {
  const { data } = await classifierTrainer.load({ source: tableFile(3000, 6) });
  const entry = { name, given: { threshold: 'mcc' } };
  const model = await buildModel(entry, 'classifier');
  expect(checksumOf(await fitTogether(3, data, { entry, seed: 5 }))).toBe(
    checksumOf(classifierTrainer.fit(data, model, randomOfSplit(5)).snapshot),
  );
});

test("a child's refusal stays the user's error", async () => {
  const { data } = await classifierTrainer.load({ source: 'iris' });
  const fitting = fitTogether(2, data, { entry: { name: 'random-forest', given: { trees: -1 } }, seed: 1 });
  await expect(fitting).rejects.toMatchObject({ name: 'UserError', message: expect.stringContaining('trees') });
});

test('train shares only a large fit, and writes the same file on any number of cores', () => {
  expect([countProcesses({ size: 1000 }, 2), countProcesses({ size: 160_000 }, 2)]).toEqual([1, 2]);
  const [table, folder] = [tableFile(16_000, 10), scratchFolder()];
  const [alone, shared] = ['1', '2'].map((jobs) => {
    const { status, stderr } = aisbench([
      'train',
      table,
      '-m',
      'gradient-boosting',
      '--jobs',
      jobs,
      '-o',
      join(folder, jobs),
    ]);
    expect(status, stderr).toBe(0);
    return readFileSync(join(folder, jobs), 'utf8');
  });
  expect(shared === alone).toBe(true);
});
