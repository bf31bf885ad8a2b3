import { expect, test } from 'vitest';
import { mean } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { spreadOfColumns, summariseColumns } from '../../src/kernels/columns.js';
import { pointsOf } from '../support/points.js';

const plain = ({ low, high, means }) => [[...low], [...high], [...means]];

test('each group gets the extremes and the mean of its known values, and 0 where it has none', () => {
  const rows = [
    [1, Number.NaN, -4],
    [7, 5, 9],
    [2, Number.NaN, Number.NaN],
    [6, Number.NaN, -2],
  ];
  expect(summariseColumns(pointsOf(rows), Int32Array.of(0, 1, 0, 0), 2).map(plain)).toEqual([
    [
      [1, 0, -4],
      [6, 0, -2],
      [3, 0, -3],
    ],
    [
      [7, 5, 9],
      [7, 5, 9],
      [7, 5, 9],
    ],
  ]);
});

test('means over many batches are right, and the same to the last digit in any order of the rows', () => {
  const random = new Random('columns');
  const rows = Array.from({ length: 5000 }, () => [
    random.next(),
    1e9 + random.gaussian(),
    Math.exp(8 * random.gaussian()),
  ]);
  const [summary] = summariseColumns(pointsOf(rows));
  for (const [column, found] of summary.means.entries()) {
    expect(found / mean(rows.map((row) => row[column]))).toBeCloseTo(1, 7);
  }
  expect(summariseColumns(pointsOf(random.shuffle(rows)))).toEqual([summary]);
});

test("sums of squares are taken about each group's own means", () => {
  const rows = [
    [1, 3, -4],
    [7, 5, 9],
    [2, 3, 0],
    [6, 3, -2],
  ];
  const spreads = spreadOfColumns(pointsOf(rows), Int32Array.of(0, 1, 0, 0), 2);
  expect(spreads.map(({ squares }) => [...squares])).toEqual([
    [14, 0, 8],
    [0, 0, 0],
  ]);
});
