import { expect, test } from 'vitest';
import { CellPool } from '../../../src/affinity/pool.js';
import { immunos1 } from '../../../src/models/clonal/immunos1.js';
import { immunos2 } from '../../../src/models/clonal/immunos2.js';
import { immunos99 } from '../../../src/models/clonal/immunos99.js';
import { overlappingClasses, pointsOf } from '../../support/points.js';

const rows = [[0], [2], [4], [10]];
const labels = ['a', 'a', 'a', 'b'];
const scoreOfA = (model, value) => model.fit(rows, labels).score([[value]])[0][0];

test('immunos1 scores by mean distance: 5/3 against 7 from the point 3', () => {
  expect(scoreOfA(immunos1(), 3)).toBeCloseTo(7 / (7 + 5 / 3), 5);
});

test('immunos2 scores by distance to the centroid: 1 against 7, and 0 against 8', () => {
  expect(scoreOfA(immunos2(), 3)).toBeCloseTo(7 / 8, 5);
  expect(scoreOfA(immunos2(), 2)).toBeCloseTo(1, 5);
});

test('immunos2 lets a class three times the size win at 5 against 3 only with sizeExponent', () => {
  expect(scoreOfA(immunos2(), 7)).toBeCloseTo(3 / 8, 5);
  expect(scoreOfA(immunos2({ sizeExponent: 1 }), 7)).toBeCloseTo(9 / 14, 5);
});

test('immunos2 does not take the mean of two categories for the one between them', () => {
  const model = immunos2().fit([['a'], ['c'], ['a'], ['c'], ['b']], ['ends', 'ends', 'ends', 'ends', 'middle']);
  expect(model.predict([['a'], ['b'], ['c']])).toEqual(['ends', 'middle', 'ends']);
});

test('immunos99 prunes an antibody that lies among the other class', () => {
  const values = [0, 1, 2, 50, 48, 49, 51, 52];
  const { cells } = immunos99({ scale: 'none', mutationRate: 0 }).fit(
    values.map((value) => [value]),
    [...'aaaabbbb'],
  );
  const ownCells = [...cells.centres].filter((_, cell) => cells.labels[cell] === 0);
  expect(ownCells).toContain(0);
  expect(ownCells).not.toContain(50);
});

test('the clones of immunos99 stay near the rows', () => {
  const data = overlappingClasses(90);
  const { cells } = immunos99({ scale: 'none' }).fit(data.rows, data.labels);
  const pool = CellPool.of(pointsOf(data.rows), 'chebyshev');
  const { distances } = pool.nearestToEach({ rows: cells.count, values: cells.centres });
  expect(Math.max(...distances)).toBeGreaterThan(0);
  expect(Math.max(...distances)).toBeLessThan(0.5);
});
