import fc from 'fast-check';
import { expect, test } from 'vitest';
import { argMax, mean, range, sum } from '../../../src/core/arrays.js';
import { Random } from '../../../src/core/random.js';
import { withScratch } from '../../../src/kernels/heap.js';
import { addVotes, TreeGrower } from '../../../src/kernels/trees/decision-tree.js';
import { randomForest } from '../../../src/models/baseline/random-forest.js';
import { fitBothWays } from '../../support/fits.js';
import { column, gaussianRows } from '../../support/plain-rows.js';
import { pointsOf } from '../../support/points.js';

const labelled = (rows, labels, classCount = 2) => ({
  ...pointsOf(rows),
  labels: Int32Array.from(labels),
  classCount,
  positive: 1,
});

function grow(training, limits = {}, copies = new Int32Array(training.rows).fill(1)) {
  const allLimits = { featuresPerSplit: training.width, minLeaf: 1, maxDepth: 99, ...limits };
  return withScratch(() => new TreeGrower(training, allLimits).grow(copies, new Random(1)));
}

function votesOf(tree, rows, classCount = 2) {
  const votes = new Float64Array(rows.length * classCount);
  addVotes(tree, pointsOf(rows), range(rows.length), classCount, votes);
  return [...votes];
}

test('a tree cuts halfway between the classes', () => {
  expect([...grow(labelled(column(1, 2, 6, 7), [0, 0, 1, 1])).thresholds]).toEqual([4]);
});

test('a row outside the sample has no say in the threshold', () => {
  const tree = grow(labelled(column(1, 2, 6), [0, 0, 1]), {}, Int32Array.of(2, 0, 1));
  expect([...tree.thresholds]).toEqual([3.5]);
});

test('neighbouring floating-point numbers are still told apart', () => {
  const rows = column(1 + Number.EPSILON, 1 + 2 * Number.EPSILON);
  expect(votesOf(grow(labelled(rows, [0, 1])), rows)).toEqual([1, 0, 0, 1]);
});

test('equal rows of different classes share their leaf by weight', () => {
  expect(votesOf(grow(labelled(column(2, 2), [0, 1]), {}, Int32Array.of(3, 1)), [[2]])).toEqual([0.75, 0.25]);
});

test('minLeaf and maxDepth stop a tree', () => {
  const training = labelled(column(1, 2, 3, 4), [1, 0, 0, 1]);
  expect([...grow(training, { minLeaf: 2 }).thresholds]).toEqual([2.5]);
  expect(grow(training, { maxDepth: 1 }).thresholds).toHaveLength(1);
  expect(grow(training).thresholds).toHaveLength(2);
});

test('a tree looks past constant features, and splits even when one split gains nothing', () => {
  const rows = [0, 1, 2, 3].map((bits) => [5, 5, 5, bits & 1, 5, bits >> 1]);
  const tree = grow(labelled(rows, [0, 1, 1, 0]), { featuresPerSplit: 1 });
  expect(votesOf(tree, rows)).toEqual([1, 0, 0, 1, 0, 1, 1, 0]);
});

test('the first split has the least Gini impurity, for columns with few values and with many', () => {
  const cases = fc.record({
    seed: fc.nat(),
    count: fc.integer({ min: 20, max: 150 }),
    values: fc.constantFrom(3, 1e6),
    classes: fc.integer({ min: 2, max: 8 }),
  });
  const property = fc.property(cases, ({ seed, count, values, classes }) => {
    const random = new Random(seed);
    const rows = Array.from({ length: count }, () => [random.integer(values), random.integer(values)]);
    const labels = rows.map((_, row) => row % classes);
    const copies = Int32Array.from(rows, () => 1 + random.integer(3));
    const impurity = (feature, threshold) => {
      const sides = [new Array(classes).fill(0), new Array(classes).fill(0)];
      for (const [row, point] of rows.entries()) sides[Number(point[feature] > threshold)][labels[row]] += copies[row];
      return sum(sides.map((side) => sum(side) - sum(side.map((weight) => weight ** 2)) / (sum(side) || 1)));
    };
    const least = Math.min(...rows.flatMap((row) => row.map((value, feature) => impurity(feature, value))));
    const { splits, thresholds } = grow(labelled(rows, labels, classes), { maxDepth: 1 }, copies);
    expect(impurity(splits[0], thresholds[0])).toBeCloseTo(least, 8);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('out-of-bag votes cannot recall random labels, though the forest can', () => {
  const rows = gaussianRows(1_200, 4);
  const labels = rows.map((_, row) => row % 2);
  const training = labelled(rows, labels);
  const { definition, params } = randomForest({ trees: 30 });
  const accuracy = (scores) => mean(labels.map((label, row) => Number(argMax(scores, 2 * row, 2 * row + 2) === label)));
  const { state, scores } = definition.fitHoldingOut(training, params, new Random(1));
  expect(accuracy(scores)).toBeLessThan(0.56);
  expect(accuracy(definition.scorer(state)(training))).toBeGreaterThan(0.98);
  expect(state).toEqual(definition.fit(training, params, new Random(1)));
});

test('a row that every tree drew is held out as the class priors', () => {
  const { definition, params } = randomForest({ trees: 1 });
  const { scores } = definition.fitHoldingOut(labelled(column(1, 2, 3, 4), [0, 0, 0, 1]), params, new Random(1));
  expect([...scores]).toContain(0.75);
  expect(sum(scores)).toBe(4);
});

test('featuresPerSplit=all always finds the one telling feature, and 1 does not', () => {
  const rows = gaussianRows(100, 9);
  const labels = rows.map((row) => row[4] > 0);
  const rootFeatures = (featuresPerSplit) => {
    const { trees } = randomForest({ trees: 20, featuresPerSplit }).fit(rows, labels).snapshot.state;
    return new Set(trees.map(({ splits }) => splits[0]));
  };
  expect(rootFeatures('all')).toEqual(new Set([4]));
  expect(rootFeatures(1).size).toBeGreaterThan(4);
});

test('sampleSize bounds the rows that a tree draws', () => {
  const rows = gaussianRows(200, 2);
  const labels = rows.map((_, row) => row % 2);
  const splitsOf = (sampleSize) =>
    randomForest({ trees: 1, sampleSize }).fit(rows, labels).snapshot.state.trees[0].thresholds.length;
  expect(splitsOf(10)).toBeLessThan(10);
  expect(splitsOf('all')).toBeGreaterThan(20);
});

test('a forest and its threshold are the same in whatever order its pieces are computed', () => {
  const rows = gaussianRows(100, 5);
  const [plain, backwards] = fitBothWays(
    randomForest({ trees: 9, threshold: 'mcc' }),
    rows,
    rows.map(([a, b]) => a + b > 1),
  );
  expect(backwards).toEqual(plain);
});
