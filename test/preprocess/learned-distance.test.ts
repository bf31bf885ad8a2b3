import { describe, expect, test } from 'vitest';
import { mean } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { airs2, clonalg, crossValidate, defineClassifier, knn, knnDetector } from '../../src/index.js';
import { toTable } from '../../src/library/inputs.js';
import { distanceParam, labelledCells, nearestCellVote } from '../../src/models/parts.js';
import { MODELS } from '../../src/models/registry.js';
import { learnedSpaceOf } from '../../src/preprocess/steps/learned-distance.js';

function table(count, makeRow, seed = 1) {
  const random = new Random(seed);
  const made = Array.from({ length: count }, () => makeRow(random));
  return { rows: made.map(([row]) => row), labels: made.map(([, label]) => label) };
}

const noise = (random, count) => Array.from({ length: count }, () => random.gaussian());

/** Two of twenty columns matter, and no line parts the classes. */
function fewMatter(random) {
  const row = noise(random, 20).map((value, column) => 100 * column + 10 * value);
  return [row, Math.abs(row[0]) < 9 && Math.abs(row[1] - 100) < 12];
}

/** The class is in a small difference between two columns that vary widely together. */
function oblique(random) {
  const [shared, label] = [50 + 8 * random.gaussian(), random.chance(0.5)];
  const colour = random.pick(['red', 'green', 'blue']);
  return [[shared, shared + 3 * label + random.gaussian() / 2, colour, ...noise(random, 4)], label];
}

const accuracy = async (model, data, options?) =>
  (await crossValidate(model, data, { folds: 3, ...options })).metrics.accuracy.mean;
const kindOf = (fitted) => learnedSpaceOf(fitted.snapshot.preprocessing).kind;

describe.each([
  ['weighted', fewMatter],
  ['discriminant', oblique],
])('where a %s space suits the data', (kind, makeRow) => {
  const data = table(450, makeRow);
  const fitted = knn({ k: 1, distance: 'learned' }).fit(data.rows, data.labels);

  test('it is chosen', () => {
    expect(kindOf(fitted)).toBe(kind);
    expect(fitted.params.distance).toBe('learned');
  });

  test.each([knn, clonalg, airs2])('a cell classifier gains over ten points', async (factory) => {
    expect(await accuracy(factory({ distance: 'learned' }), data)).toBeGreaterThan(
      (await accuracy(factory(), data)) + 0.1,
    );
  });

  test("cells and reasons are in the user's columns and units", () => {
    for (const row of data.rows.slice(0, 20)) {
      const centre = fitted.cellCentre(fitted.explain(row)[0].cell);
      const own = Object.fromEntries(fitted.columns.map(({ name }, column) => [name, row[column]]));
      expect(Object.keys(centre).slice(0, 2)).toEqual(Object.keys(own).slice(0, 2));
      for (const [name, value] of Object.entries(centre))
        expect(value).toEqual(typeof value === 'number' ? expect.closeTo(own[name], 1) : own[name]);
    }
    const first = fitted
      .reasons(data.rows.filter((_, row) => !data.labels[row]).slice(0, 20))
      .map(([reason]) => reason?.column);
    const deciding = fitted.columns.slice(0, 2).map(({ name }) => name);
    expect(first.filter((column) => deciding.includes(column)).length).toBeGreaterThan(15);
  });

  test("a row's scores do not depend on its batch", () => {
    const { rows } = table(300, makeRow, 2);
    expect(rows.map((row) => fitted.score([row])[0])).toEqual(fitted.score(rows));
  });
});

test('the plain space stays where no other does better, and then changes no answer', () => {
  const { rows, labels } = table(90, (random) => {
    const label = random.chance(0.5);
    return [noise(random, 3).map((value) => value + 20 * label), label];
  });
  const [learned, plain] = ['learned', 'euclidean'].map((distance) => airs2({ distance }).fit(rows, labels));
  expect(kindOf(learned)).toBe('plain');
  expect(learned.score(rows)).toEqual(plain.score(rows));
});

test('a search picks it where it helps', () => {
  const { rows, labels } = table(240, fewMatter);
  expect(knn({ tune: 'random', tuneTrials: 8 }).fit(rows, labels).params.distance).toBe('learned');
});

describe('with random labels', () => {
  const units = (seed) => table(100, (random) => [noise(random, 30), random.chance(0.5)], seed);
  const threeOfEach = (items) => items.flatMap((item) => [item, item, item]);
  const jitter = new Random('jitter');
  const cases = {
    'independent rows': (data) => data,
    copies: ({ rows, labels }) => ({ rows: threeOfEach(rows), labels: threeOfEach(labels) }),
    groups: ({ rows, labels }) => ({
      ...toTable({
        rows: threeOfEach(rows).map((row) => row.map((value) => value + jitter.gaussian() / 100)),
        labels: threeOfEach(labels),
      }),
      groups: Int32Array.from(threeOfEach([...rows.keys()])),
    }),
  };

  test.each(Object.keys(cases))('accuracy stays at chance on %s', async (name) => {
    const runs = [1, 2, 3, 4, 5].map((seed) => accuracy(clonalg({ distance: 'learned' }), cases[name](units(seed))));
    expect(Math.abs(mean(await Promise.all(runs)) - 0.5)).toBeLessThan(0.07);
  });
});

// A row whose twin stayed in the inner training rows would be a hit in every space, and the plain one would win the tie.
test.each(['copies', 'groups'])('the choice of space holds %s out together', (unit) => {
  const data = table(150, fewMatter);
  const copies = Array.from({ length: 12 }, (_, copy) =>
    data.rows.map((row) => (unit === 'groups' ? row.map((value) => value + copy / 1000) : row)),
  );
  const groups = unit === 'groups' ? copies.flatMap((rows) => [...rows.keys()]) : undefined;
  const labels = copies.flatMap(() => data.labels);
  expect(kindOf(knn({ distance: 'learned' }).fit(copies.flat(), labels, { groups }))).toBe('weighted');
});

const cellClassifiers = MODELS.filter(({ kind, definition }) => kind === 'classifier' && definition.params.distance);

test.each(cellClassifiers.map((factory) => [factory.definition.name, factory]))(
  '%s learns a distance from mixed columns with gaps, and scores what it never saw',
  (_, factory) => {
    const { rows, labels } = table(150, oblique);
    const gappy = rows.map((row, at) =>
      row.map((value, column) => (column > 1 && (at + column) % 9 === 0 ? null : value)),
    );
    const fitted = factory({ distance: 'learned' }).fit(gappy, labels);
    expect(mean(fitted.predict(rows).map((label, row) => label === labels[row]))).toBeGreaterThan(0.75);
    expect(fitted.score([[1e300, -1e300, 'mauve', null, 0, 0, 0]])[0].every(Number.isFinite)).toBe(true);
    expect(Object.keys(fitted.cellCentre(0))).toContain(fitted.columns[0].name);
  },
);

test.each([
  ['two rows', [[1], [2]], ['a', 'b']],
  ['constant columns', Array(9).fill([1, 'x']), [...'aaabbbccc']],
  ['one class', [[1], [2], [3]], [...'aaa']],
  [
    'a class of one row',
    [
      [1, 5],
      [2, 4],
      [3, 9],
      [4, 1],
      [9, 0],
    ],
    [...'aaaab'],
  ],
])('it copes with %s', (_, rows, labels) => {
  expect(labels).toContain(airs2({ distance: 'learned' }).fit(rows, labels).predict(rows)[0]);
});

test("a user's algorithm gets it through distanceParam, and sees an ordinary distance", async () => {
  const seen = new Set();
  const own = defineClassifier({
    name: 'own',
    summary: '',
    citation: '',
    params: { distance: distanceParam },
    space: { scale: 'minmax', nominal: 'codes' },
    fit(training, { distance }) {
      seen.add(distance);
      return labelledCells(training, training.values, training.labels, { distance, k: 3 });
    },
    ...nearestCellVote,
  });
  expect(await accuracy(own({ distance: 'learned' }), table(300, fewMatter))).toBeGreaterThan(0.85);
  expect([...seen]).toEqual(['manhattan']);
});

test('a detector, which has no classes to learn from, refuses it', () => {
  expect(() => knnDetector({ distance: 'learned' })).toThrow('learned');
});
