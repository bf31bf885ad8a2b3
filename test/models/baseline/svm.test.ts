import { describe, expect, test } from 'vitest';
import { CellPool } from '../../../src/affinity/pool.js';
import { mean, range, sum } from '../../../src/core/arrays.js';
import { withScratch } from '../../../src/kernels/heap.js';
import { couple } from '../../../src/models/baseline/svm/coupling.js';
import { cacheSimilarities, Similarities } from '../../../src/models/baseline/svm/similarities.js';
import { separate } from '../../../src/models/baseline/svm/smo.js';
import { svm } from '../../../src/models/baseline/svm/svm.js';
import { overSeeds } from '../../support/fits.js';
import { column, gaussianRows } from '../../support/plain-rows.js';
import { pointsOf } from '../../support/points.js';

const close = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));

function solve(rows, signs, { cost = 1, train = range(rows.length), cacheBytes, start } = {}) {
  return withScratch(() => {
    const similarities = new Similarities(CellPool.of(pointsOf(rows), 'euclidean'), 1);
    return separate(cacheSimilarities(similarities, cacheBytes), Int32Array.from(signs), train, cost, start);
  });
}

describe('sequential minimal optimisation', () => {
  test('puts two rows on the margin, and scores a third that it did not train on', () => {
    const { weights, bias, margins } = solve(column(0, 1, 2), [1, -1, 1], { cost: 10, train: range(2) });
    const weight = 1 / (1 - Math.exp(-1));
    expect([...weights, bias]).toEqual(close([weight, -weight, 0, 0]));
    expect([...margins]).toEqual(close([1, -1, weight * (Math.exp(-4) - Math.exp(-1))]));
  });

  const rows = gaussianRows(150, 2);
  const signs = rows.map(([a, b], row) => (a * b + Math.sin(row) / 2 > 0 ? 1 : -1));

  test.each([0, 100])('meets the conditions of optimality, starting from the solution for %d rows', (count) => {
    const start = count > 0 ? solve(rows, signs, { train: range(count) }) : undefined;
    const { weights, bias } = solve(rows, signs, { start });
    expect(sum(weights)).toBeCloseTo(0, 9);
    for (const [row, [a, b]] of rows.entries()) {
      const terms = rows.map(([c, d], other) => weights[other] * Math.exp(-((a - c) ** 2) - (b - d) ** 2));
      const margin = signs[row] * (sum(terms) + bias);
      if (Math.abs(weights[row]) < 1) expect(margin).toBeGreaterThan(0.998);
      if (weights[row] !== 0) expect(margin).toBeLessThan(1.002);
    }
  });

  test('gives the same answer with room for only two kernel rows', () => {
    expect(solve(rows, signs, { cacheBytes: 1 })).toEqual(solve(rows, signs));
  });
});

test('coupling recovers the chances from which the pairs came', () => {
  expect([...couple(Float64Array.of(5 / 8, 5 / 7, 3 / 5), 3)]).toEqual(close([0.5, 0.3, 0.2]));
});

describe('svm', () => {
  const [rows, fresh] = [1, 2].map((seed) => gaussianRows(400, 2, { seed }));
  const ring = ([a, b]) => Math.min(2, Math.floor(Math.hypot(a, b) / 0.8));

  test('learns three rings, also from a sample of the rows', () => {
    const accuracy = overSeeds((options) => {
      const model = svm({ sampleSize: 200, cost: 10 }).fit(rows, rows.map(ring), options);
      expect(model.snapshot.state.rows).toBeLessThan(200);
      return mean(model.predict(fresh).map((label, row) => Number(label === ring(fresh[row]))));
    });
    expect(accuracy).toBeGreaterThan(0.9);
  });

  test('sees a nominal column as it would see its indicators', () => {
    const kinds = (given) => given.map(([a, b]) => [a, b < -0.5 ? 'x' : b < 0.5 ? 'y' : 'z']);
    const indicators = (given) =>
      kinds(given).map(([a, kind]) => [a, ...['x', 'y', 'z'].map((k) => Number(kind === k))]);
    const labels = rows.map(([a, b]) => a * b > 0);
    // On some row orders, rounding decides whether one row at the margin is a support vector.
    const supportOf = (form) => {
      const { gamma, rows: count } = svm({ scale: 'none' }).fit(form(rows), labels, { seed: 2 }).snapshot.state;
      return [gamma, count];
    };
    expect(supportOf(kinds)).toEqual(close(supportOf(indicators), 9));
  });

  test('is unsure of random labels that it could learn by heart, also when each row is given twice', () => {
    const labels = rows.map((_, row) => Math.sin(row * row) > 0);
    const model = svm({ gamma: 30, cost: 100 }).fit([...rows, ...rows], [...labels, ...labels]);
    expect(mean(model.score(fresh).map(([chance]) => Math.abs(chance - 0.5)))).toBeLessThan(0.08);
  });
});
