/** Groups, copies and time in the one splitter. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gather, range } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { groupCopiedRows } from '../../src/evaluation/copies.js';
import { planSplits } from '../../src/evaluation/protocols.js';
import { bootstrapSplit, countUnits, foldSplits, holdoutSplit, innerSplits } from '../../src/evaluation/splits.js';
import { crossValidate, knn } from '../../src/index.js';
import { toTrainingFeatures } from '../../src/preprocess/rows.js';
import { aisbenchJson, scratchFile } from '../support/cli.js';
import { command, commandJson } from '../support/command.js';
import { gaussianRows } from '../support/plain-rows.js';
import { csvOf } from '../support/samples.js';

const tables = fc.array(fc.tuple(fc.nat(2), fc.nat(11), fc.nat(20)), { minLength: 2, maxLength: 60 }).map((rows) => ({
  rows: rows.length,
  labels: Int32Array.from(rows, (row) => row[0]),
  groups: Int32Array.from(rows, (row) => row[1]),
  times: Float64Array.from(rows, (row) => row[2]),
}));

const splitsOf = (data, random = new Random(1)) => [...foldSplits(data, 4, random), holdoutSplit(data, 0.3, random)];

test('no kind of split parts a group', () => {
  const property = fc.property(tables, (data) => {
    const timeless = { ...data, times: undefined };
    const random = new Random(1);
    const splits = [
      ...splitsOf(data),
      ...splitsOf(timeless),
      ...innerSplits(data, 3, random),
      bootstrapSplit(timeless, random),
    ];
    for (const { train, test } of splits) {
      expect([...gather(data.groups, test)].filter((group) => gather(data.groups, train).includes(group))).toEqual([]);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('with times, every test row is later than every training row, and none is tested twice', () => {
  const property = fc.property(tables, fc.boolean(), (given, hasGroups) => {
    const data = hasGroups ? given : { ...given, groups: undefined };
    for (const { train, test } of splitsOf(data)) {
      expect(Math.max(...gather(data.times, train))).toBeLessThan(Math.min(...gather(data.times, test)));
    }
    const tested = foldSplits(data, 4, new Random(1)).flatMap(({ test }) => [...test]);
    expect(new Set(tested).size).toBe(tested.length);
  });
  fc.assert(property, { seed: 1 });
});

const unitsOf = (rows) => countUnits(groupCopiedRows(toTrainingFeatures(rows)));

test('copies of a row of continuous values are one unit, however few', () => {
  const rows = gaussianRows(200, 3);
  expect(unitsOf([...rows, ...rows])).toBe(200);
  expect(unitsOf([...rows, rows[0], rows[0], rows[7]])).toBe(200);
});

test('repeats in a discrete table stay apart, unless the whole table was given twice', () => {
  const random = new Random(1);
  const draw = (width) => Array.from({ length: 300 }, () => Array.from({ length: width }, () => random.integer(3)));
  expect(unitsOf(draw(3))).toBe(300);
  const wider = draw(7);
  expect(unitsOf(wider)).toBe(300);
  expect(unitsOf([...wider, ...wider])).toBe(300);
});

/** Patients with five near-identical rows. A quarter have the wrong label, which only k = 1 can remember. */
function patients() {
  const random = new Random(1);
  const people = gaussianRows(240, 2).map(([x, y], patient) => ({
    patient,
    x,
    y,
    sick: x > 0 !== random.chance(0.25),
  }));
  const visits = people.flatMap((person) => Array.from({ length: 5 }, () => person));
  return {
    rows: visits.map(({ patient, x, y }) => ({ patient: `p${patient}`, x: x + 0.001 * random.gaussian(), y })),
    labels: visits.map(({ sick }) => (sick ? 'sick' : 'well')),
  };
}

test('a search keeps groups together, in train as in a comparison', async () => {
  const data = scratchFile('visits.csv', csvOf(patients()));
  const chosen = async (...flags) =>
    (await commandJson(['compare', data, '-m', 'knn:k=1/45', '--folds', '3', ...flags])).results[0].tuned.map(
      ({ k }) => k,
    );
  expect(await chosen('--ignore', 'patient')).toEqual([1, 1, 1]);
  expect(await chosen('--group', 'patient')).toEqual([45, 45, 45]);
  const model = scratchFile('model.json', '');
  await command(['train', data, '-m', 'knn:k=1/45', '--group', 'patient', '-o', model, '--force']);
  const [{ cells }] = aisbenchJson(['predict', model, '--explain'], { input: 'x,y\n0,0\n' });
  expect(cells).toHaveLength(45);
});

test('a search holds out all the draws of a row under the bootstrap', async () => {
  const { rows, labels } = patients();
  const once = (list) => list.filter((_, row) => row % 5 === 0);
  const data = { rows: once(rows).map(({ x, y }) => [x, y]), labels: once(labels) };
  const { tuned } = await crossValidate(knn({ k: [1, 15] }), data, { bootstrap: 10 });
  expect(tuned.filter(({ k }) => k === 15).length).toBeGreaterThan(5);
});

test('--time tests a rule that changes only on what the past knew', async () => {
  const rows = gaussianRows(120, 1).map(([x], row) => ({
    day: `2024-${String(1 + Math.floor(row / 10)).padStart(2, '0')}-01`,
    x,
    era: Number(row >= 60),
  }));
  const labels = rows.map(({ x, era }) => (x > 0 === (era === 0) ? 'up' : 'down'));
  const data = scratchFile('eras.csv', csvOf({ rows: rows.toReversed(), labels: labels.toReversed() }));
  const accuracy = async (...flags) =>
    (await commandJson(['compare', data, '-m', 'knn', '--holdout', '0.5', ...flags])).results[0].metrics.accuracy.mean;
  expect(await accuracy()).toBeGreaterThan(0.8);
  expect(await accuracy('--time', 'day')).toBeLessThan(0.2);
  expect((await command(['compare', data, '--time', 'day', '--bootstrap', '3'])).stderr).toContain(
    'would train on the future',
  );
});

test('groups that run side by side are refused for a study in time, and held out by group inside a fit', async () => {
  const times = Float64Array.from(range(200));
  const groups = range(200).map((row) => row % 10);
  const target = { name: 'y', classes: ['a', 'b'], labels: range(200).map((row) => Number(row % 3 === 0)) };
  const table = { rows: 200, columns: [{ name: 'x', type: 'numeric' }], values: times, times, groups, target };
  for (const protocol of [{ folds: 3 }, { holdout: 0.3 }]) {
    await expect(planSplits(table, protocol)).rejects.toThrow(/begin at about the same time.*only --time/);
  }
  expect(innerSplits(table, 5, new Random(1)).map(({ train }) => train.length)).toEqual(Array(5).fill(160));
});
