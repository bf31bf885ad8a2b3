import { expect, test } from 'vitest';
import { argMax, mean, range } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { fitKernelRidge, kernelRidgeVotes } from '../../src/models/repertoire/classifier/kernel-ridge.js';
import { repertoire } from '../../src/models/repertoire/classifier/repertoire.js';
import { fitBothWays } from '../support/fits.js';

function sample(count, width, labelOf, seed = 'train') {
  const random = new Random(seed);
  const rows = Array.from({ length: count }, () => Array.from({ length: width }, () => random.gaussian()));
  return { rows, labels: rows.map((row) => labelOf(row, random)) };
}
const accuracy = (model, { rows, labels }) =>
  mean(model.predict(rows).map((label, at) => Number(label === labels[at])));
const xor = ([a, b]) => (a * b > 0 ? 'same' : 'different');
const noisy = ([a], random) => Number(random.chance(1 / (1 + Math.exp(1 - 2 * a))));

test('clonal selection finds two interacting features among twenty', () => {
  const { rows, labels } = sample(400, 20, xor);
  const unseen = sample(500, 20, xor, 'test');
  expect(accuracy(repertoire().fit(rows, labels), unseen)).toBeGreaterThan(0.9);
  expect(accuracy(repertoire({ rounds: 0 }).fit(rows, labels), unseen)).toBeLessThan(0.8);
});

test('scores are close to the true probabilities', () => {
  const { rows, labels } = sample(800, 4, noisy);
  const unseen = sample(500, 4, noisy, 'test').rows;
  const scores = repertoire().fit(rows, labels).score(unseen);
  expect(mean(scores.map((score, at) => Math.abs(score[1] - 1 / (1 + Math.exp(1 - 2 * unseen[at][0])))))).toBeLessThan(
    0.06,
  );
});

test.each([400, 64])('held-out scores do not flatter random labels, with niches of %i', (nicheSize) => {
  const { rows, labels } = sample(600, 5, (_, random) => random.integer(2));
  const matrix = {
    rows: 600,
    width: 5,
    values: Float64Array.from(rows.flat()),
    labels: Int32Array.from(labels),
    classCount: 2,
  };
  const { definition, params } = repertoire({ nicheSize });
  const { scores } = definition.fitHoldingOut(matrix, params, new Random(1));
  expect(mean(labels.map((label, row) => Number(argMax(scores, 2 * row, 2 * row + 2) === label)))).toBeLessThan(0.58);
});

test('small niches learn many classes about as well as one large niche', () => {
  const sector = ([a, b]) => Math.floor(((Math.atan2(a, b) + Math.PI) / Math.PI) * 4);
  const { rows, labels } = sample(900, 3, sector);
  const unseen = sample(500, 3, sector, 'test');
  const divided = repertoire({ nicheSize: 100 }).fit(rows, labels);
  expect(divided.snapshot.state.memory[0].niches).toHaveLength(18);
  expect(accuracy(divided, unseen)).toBeGreaterThan(accuracy(repertoire().fit(rows, labels), unseen) - 0.02);
});

test('a row scores the same alone, in a batch and after the model is restored', () => {
  const { rows, labels } = sample(300, 5, noisy);
  const model = repertoire({ nicheSize: 64 }).fit(rows, labels);
  const scores = model.score(rows);
  for (const at of [0, 1, 2, 3, 299]) expect(model.score([rows[at]])[0]).toEqual(scores[at]);
  expect(repertoire.restore(structuredClone(model.snapshot)).score(rows)).toEqual(scores);
});

test.each([
  ['two rows', [[1], [100]], ['a', 'b']],
  ['two distant classes', [[1], [2], [100], [200]], ['a', 'a', 'b', 'b']],
  ['a class of one row', [[1], [2], [3], [2], [100]], ['a', 'a', 'a', 'a', 'b']],
  [
    'a constant column',
    [
      [5, 1],
      [5, 2],
      [5, 8],
      [5, 9],
    ],
    ['a', 'a', 'b', 'b'],
  ],
])('it learns %s', (_, rows, labels) => {
  expect(repertoire().fit(rows, labels).predict(rows)).toEqual(labels);
});

test('identical rows get the class shares, also when they fill many niches', () => {
  const labels = Array.from({ length: 400 }, (_, row) => (row % 4 === 0 ? 'rare' : 'usual'));
  const model = repertoire({ nicheSize: 64 }).fit(
    labels.map(() => [1, 1]),
    labels,
  );
  expect(model.score([[1, 1]])[0][model.classes.indexOf('rare')]).toBeCloseTo(0.25, 1);
});

test('a row far outside the training data still gets probabilities', () => {
  const { rows, labels } = sample(100, 2, noisy);
  const [[low, high]] = repertoire()
    .fit(rows, labels)
    .score([[1e300, -1e300]]);
  expect(low + high).toBeCloseTo(1);
});

test('the cells are the rules, which see few features, and then the training rows', () => {
  const { rows, labels } = sample(200, 10, xor);
  const { count, centres } = repertoire({ cells: 100, features: 3 }).fit(rows, labels).cells;
  const seen = Array.from(
    { length: count },
    (_, cell) => centres.slice(10 * cell, 10 * cell + 10).filter(Number.isFinite).length,
  );
  expect(count).toBe(300);
  expect(new Set(seen.slice(0, 100))).toEqual(new Set([1, 2, 3]));
  expect(new Set(seen.slice(100))).toEqual(new Set([10]));
});

test('a row is explained by firing cells of its predicted class, strongest first', () => {
  const { rows, labels } = sample(200, 3, xor);
  const model = repertoire().fit(rows, labels);
  const firings = model.explain([1, 1, 0]);
  const responses = firings.map(({ response }) => response);
  expect(firings.map(({ cell }) => model.classes[model.cells.labels[cell]])).toEqual(Array(5).fill('same'));
  expect(responses).toEqual(responses.toSorted((a, b) => b - a));
  expect(responses[4]).toBeGreaterThan(0);
});

test('without memory cells the model keeps no training row', () => {
  const { rows, labels } = sample(300, 4, xor);
  const model = repertoire({ memory: 'none', cells: 200 }).fit(rows, labels);
  expect(model.cellCount).toBe(200);
  expect(accuracy(model, sample(300, 4, xor, 'test'))).toBeGreaterThan(0.9);
  expect(model.explain([1, 1, 0, 0])).toHaveLength(5);
});

test('selection finds sharp borders, also around a narrow interval', () => {
  const steps = ([a, b]) => Number((a > 0.1 && b < 0.5) || Math.abs(a + 1) < 0.1);
  const { rows, labels } = sample(1500, 6, steps);
  const unseen = sample(2000, 6, steps, 'test');
  expect(accuracy(repertoire().fit(rows, labels), unseen)).toBeGreaterThan(0.99);
  expect(accuracy(repertoire({ rounds: 0 }).fit(rows, labels), unseen)).toBeLessThan(0.98);
});

test('it learns from which values are missing', () => {
  const withGaps = (seed) => {
    const { rows, labels } = sample(300, 4, (_, random) => random.integer(2), seed);
    return { rows: rows.map((row, at) => (labels[at] ? row.with(2, null) : row)), labels };
  };
  const { rows, labels } = withGaps('train');
  expect(accuracy(repertoire().fit(rows, labels), withGaps('test'))).toBe(1);
});

test.each([1, -1])('rules see the small difference of two columns with a correlation near %i', (sign) => {
  const twins = (seed) => {
    const { rows, labels } = sample(600, 2, ([, b]) => Number(b > 0), seed);
    return { rows: rows.map(([a, b]) => [a, sign * (a + 0.1 * b)]), labels };
  };
  const { rows, labels } = twins('train');
  expect(accuracy(repertoire({ memory: 'none' }).fit(rows, labels), twins('test'))).toBeGreaterThan(0.9);
});

test('a rule is listed at its border among the scaled rows', () => {
  const rows = Array.from({ length: 200 }, (_, row) => [row ** 2]);
  const labels = rows.map((_, row) => Number(row >= 150));
  const { centres } = repertoire({ memory: 'none', features: 1, scale: 'none' }).fit(rows, labels).cells;
  expect(Math.abs(Math.sqrt(centres.toSorted()[centres.length >> 1]) - 149.5)).toBeLessThan(2);
});

test.each([
  ['row', undefined],
  ['group', Int32Array.from({ length: 40 }, (_, row) => (row < 30 ? row % 7 : row))],
])('the held-out votes of kernel ridge are those of a fit without the %s', (_, groups) => {
  const { rows, labels } = sample(40, 2, (_, random) => random.integer(3));
  const points = { rows: 40, width: 2, values: Float32Array.from(rows.flat()) };
  const shares = Float64Array.of(1 / 3, 1 / 3, 1 / 3);
  const training = { points, labels: Int32Array.from(labels), shares, groups };
  const fit = (members, breadth) => {
    const kernel = { distance: 'euclidean', breadth, penalties: [0.3] };
    return fitKernelRidge(training, kernel, { tree: 0, niches: [members] }, new Random(1));
  };
  // At a breadth of 100 the penalty does not follow the rows, and the breadth can make up for the width doing so.
  const whole = fit({ overlap: range(10), inside: range(40).slice(10) }, 100);
  for (const row of [10, 29, 35]) {
    const others = {
      overlap: new Int32Array(),
      inside: range(40).filter((other) => (groups ? groups[other] !== groups[row] : other !== row)),
    };
    const breadth = (100 * whole.ridge.niches[0].width) / fit(others, 100).ridge.niches[0].width;
    const votes = kernelRidgeVotes(fit(others, breadth).ridge, points, points, 3);
    for (let at = 3 * row; at < 3 * row + 3; at++) expect(whole.heldOut[at]).toBeCloseTo(votes[at], 2);
  }
});

test.each([100, 16])('groups with random labels do not make it sure of new rows, with niches of %i', (nicheSize) => {
  const count = 30;
  const { rows: centres } = sample(count, 4, () => 0);
  const { rows: jitter } = sample(600, 4, () => 0, 'jitter');
  const groups = jitter.map((_, row) => row % count);
  const rows = jitter.map((row, at) => row.map((value, column) => centres[groups[at]][column] + value / 20));
  const labels = groups.map((group) => group % 2);
  const unseen = sample(200, 4, () => 0, 'test').rows;
  const certainty = (options) => {
    const scores = repertoire({ nicheSize }).fit(rows, labels, options).score(unseen);
    return mean(scores.map((score) => Math.max(...score)));
  };
  expect(certainty({ groups })).toBeLessThan(0.7);
  expect(certainty({})).toBeGreaterThan(0.75);
});

test('the model is the same in whatever order its pieces are computed', () => {
  const { rows, labels } = sample(400, 4, noisy);
  const [plain, backwards] = fitBothWays(repertoire({ nicheSize: 64 }), rows, labels);
  expect(backwards).toEqual(plain);
});
