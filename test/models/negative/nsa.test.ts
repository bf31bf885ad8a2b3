import { expect, test } from 'vitest';
import { nsa } from '../../../src/models/negative/nsa.js';
import { naiveDistance, overlappingClasses } from '../../support/points.js';

const fitLine = (params) => nsa({ k: 1, scale: 'none', ...params }).fit([[0], [1], [5], [9]], ['a', 'a', 'b', 'b']);
const detectorsOf = ({ cells }) =>
  Array.from(cells.labels, (label, cell) => ['ab'[label], cells.centres[cell], cells.radii[cell]]);

test('a detector reaches to the nearest self row, and one deep inside a larger one is dropped', () => {
  expect(detectorsOf(fitLine({}))).toEqual([
    ['a', 9, 8],
    ['b', 0, 5],
  ]);
  expect(detectorsOf(fitLine({ selfRadius: 1 }))).toEqual([
    ['a', 9, 7],
    ['b', 0, 4],
  ]);
  expect(detectorsOf(fitLine({ k: 2 }))).toEqual([
    ['a', 9, 8.5],
    ['b', 0, 7],
  ]);
});

test('the class whose detectors cover a row least is predicted', () => {
  const fitted = fitLine({});
  expect(fitted.predict([[-3], [2.9], [3.1], [20]])).toEqual(['a', 'a', 'b', 'b']);
  // 2 lies 1 deep in the detector against a and 3 deep in that against b. The mean radius is 6.5.
  expect(fitted.explain([2])).toEqual([
    { cell: 1, response: 3 },
    { cell: 0, response: 1 },
  ]);
  expect(fitted.score([[2]])[0][0]).toBeCloseTo(1 / (1 + 1 / (1 + 2 / 6.5) ** 2), 12);
});

test('with k = 1 no detector, random or not, covers a row of the class it tolerates', () => {
  const { rows, labels } = overlappingClasses(60);
  const { cells } = nsa({ k: 1, scale: 'none', detectors: 30, randomShare: 0.5 }).fit(rows, labels);
  expect(cells.count).toBeGreaterThan(30);
  for (let cell = 0; cell < cells.count; cell++) {
    const centre = [...cells.centres.subarray(4 * cell, 4 * cell + 4)];
    const self = rows.filter((_, row) => labels[row] === 'abc'[cells.labels[cell]]);
    const nearest = Math.min(...self.map((row) => naiveDistance('euclidean', [], row, centre)));
    expect(nearest).toBeCloseTo(cells.radii[cell], 4);
  }
});

test('a self radius that leaves no room for any detector is refused by name', () => {
  expect(() => fitLine({ selfRadius: 100 })).toThrow('selfRadius');
});
