import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countEach, gather } from '../../src/core/arrays.js';
import { countCopiedRows } from '../../src/evaluation/copies.js';
import { makeSplit, planSplits } from '../../src/evaluation/protocols.js';

function tableOf(labels, extra = {}) {
  const classes = Array.from({ length: Math.max(...labels) + 1 }, (_, label) => `${label}`);
  const values = Float64Array.from(labels.keys());
  return {
    columns: [{ name: 'x', type: 'numeric' }],
    rows: labels.length,
    values,
    target: { classes, labels: Int32Array.from(labels) },
    ...extra,
  };
}

async function splitsOf(table, protocol, seed = 1) {
  return (await planSplits(table, protocol)).recipes.map((recipe) => makeSplit(table, recipe, seed));
}

const sorted = (rows) => [...rows].sort((a, b) => a - b);
const labelLists = fc.array(fc.integer({ min: 0, max: 3 }), { minLength: 10, maxLength: 80 });

test('k-fold tests every row once, apart from its training rows, with classes spread evenly', async () => {
  const property = fc.asyncProperty(labelLists, fc.integer({ min: 2, max: 10 }), async (labels, folds) => {
    const table = tableOf(labels);
    const splits = await splitsOf(table, { folds });
    expect(sorted(splits.flatMap(({ test }) => [...test]))).toEqual([...labels.keys()]);
    for (const { train, test } of splits) expect(sorted([...train, ...test])).toEqual([...labels.keys()]);
    for (const label of new Set(labels)) {
      const counts = splits.map(({ test }) => test.filter((row) => labels[row] === label).length);
      expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
    }
  });
  await fc.assert(property, { seed: 1 });
});

test('grouped folds never part a group and leave no fold empty', async () => {
  const property = fc.asyncProperty(labelLists, async (labels) => {
    const groups = Int32Array.from(labels.keys(), (row) => (row * row) % 7);
    for (const { train, test } of await splitsOf(tableOf(labels, { groups }), { folds: 4 })) {
      expect(test.length).toBeGreaterThan(0);
      expect([...gather(groups, test)].filter((group) => gather(groups, train).includes(group))).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 1 });
});

const tenPercent = tableOf(Array.from({ length: 100 }, (_, row) => Number(row < 10)));

test('a seed fixes the splits, and each repeat and seed draws new ones', async () => {
  const splits = await splitsOf(tenPercent, { folds: 2, repeats: 2 });
  expect(await splitsOf(tenPercent, { folds: 2, repeats: 2 })).toEqual(splits);
  expect(splits[2]).not.toEqual(splits[0]);
  expect((await splitsOf(tenPercent, { folds: 2 }, 2))[0]).not.toEqual(splits[0]);
});

test('renaming the classes changes no split', async () => {
  const renamed = tableOf(Array.from(tenPercent.target.labels, (label) => 1 - label));
  expect(await splitsOf(renamed, {})).toEqual(await splitsOf(tenPercent, {}));
});

test('a holdout takes the same share of each class', async () => {
  const [{ test: rows }] = await splitsOf(tenPercent, { holdout: 0.3 });
  expect([...countEach(gather(tenPercent.target.labels, rows), 2)]).toEqual([27, 3]);
});

test('the bootstrap tests on exactly the rows that it never drew', async () => {
  for (const { train, test } of await splitsOf(tenPercent, { bootstrap: 3 })) {
    expect(train).toHaveLength(100);
    expect(sorted([...new Set(train), ...test])).toEqual([...Array(100).keys()]);
  }
});

test('leave-two-out tests every pair once', async () => {
  const pairs = (await splitsOf(tableOf([0, 0, 1, 1]), { leaveOut: 2 })).map(({ test }) => test.join(''));
  expect(pairs.sort()).toEqual(['01', '02', '03', '12', '13', '23']);
});

test('impossible or conflicting protocols are refused at once', async () => {
  await expect(planSplits(tenPercent, { folds: 101 })).rejects.toThrow('101 folds need as many rows');
  await expect(planSplits(tenPercent, { leaveOut: 10 })).rejects.toThrow('more than 100,000 splits');
  await expect(planSplits(tenPercent, { folds: 5, holdout: 0.2 })).rejects.toThrow('Choose one way');
  await expect(planSplits(tableOf([0, 1], { folds: Int32Array.of(3, 3) }), {})).rejects.toThrow('none to train on');
});

test('a test row counts as a copy only when its twin is among the training rows', () => {
  const table = { ...tableOf([0, 0, 0, 0, 0]), values: Float64Array.of(1, 1, 2, 3, 3) };
  expect(countCopiedRows(table, [{ train: Int32Array.of(0, 2), test: Int32Array.of(1, 3, 4) }])).toBe(1);
});
