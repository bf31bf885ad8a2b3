import { expect, test } from 'vitest';
import { Random } from '../../../src/core/random.js';
import { csca } from '../../../src/models/clonal/csca.js';
import { accuracyOf, pointsOf } from '../../support/points.js';

/** Runs the algorithm on one column in the order given, so that the first rows are the first antibodies. */
function antibodiesOf(values, labels, params) {
  const { definition, params: all } = csca(params);
  const training = { ...pointsOf(values.map((value) => [value])), labels: Int32Array.from(labels), classCount: 2 };
  const state = definition.fit(training, all, new Random(1));
  return Array.from(state.labels, (label, cell) => [state.values[cell], label]);
}

// The antibody at 0 is right twice; at 10, three times and wrong once; at 20, once.
const values = [0, 10, 20, 1, 9, 11, 12];
const labels = [0, 1, 0, 0, 1, 1, 0];

test.each([
  [0.5, [0, 10, 20]],
  [1, [0, 10]],
])('a fitness threshold of %d leaves the antibodies at %j', (fitnessThreshold, kept) => {
  const antibodies = antibodiesOf(values, labels, { initialSize: 3, generations: 0, fitnessThreshold });
  expect(antibodies.map(([value]) => value)).toEqual(kept);
});

test('antibodies that are all fit and never wrong stay as they are', () => {
  const antibodies = antibodiesOf([0, 10, 20, 1, 9, 21], [0, 1, 0, 0, 1, 0], { initialSize: 3 });
  expect(antibodies.flat()).toEqual([0, 0, 10, 1, 20, 0]);
});

test('the fittest antibodies of a class outlive any threshold', () => {
  expect(antibodiesOf(values, labels, { initialSize: 3, generations: 0, fitnessThreshold: 1000 }).flat()).toEqual([
    0, 0, 10, 1,
  ]);
});

test('a class that the first antibodies miss gets one of its rows', () => {
  expect(antibodiesOf(values, labels, { initialSize: 1, generations: 0 }).flat()).toEqual([0, 0, 10, 1]);
});

test('generations of cloning learn a chequerboard that the first antibodies miss', () => {
  const random = new Random('board');
  const rows = Array.from({ length: 1200 }, () => [4 * random.next(), 4 * random.next()]);
  const squares = rows.map(([x, y]) => (Math.floor(x) + Math.floor(y)) % 2);
  const accuracy = (generations) =>
    accuracyOf(csca({ generations }).fit(rows.slice(0, 800), squares.slice(0, 800)), {
      rows: rows.slice(800),
      labels: squares.slice(800),
    });
  expect(accuracy(5)).toBeGreaterThan(accuracy(0) + 0.05);
});
