import { describe, expect, test } from 'vitest';
import { mean } from '../../../src/core/arrays.js';
import { Random } from '../../../src/core/random.js';
import { binRows, fitBinEdges } from '../../../src/models/baseline/boosting/bins.js';
import { classChances, growBooster } from '../../../src/models/baseline/boosting/booster.js';
import { gradientBoosting } from '../../../src/models/baseline/boosting/gradient-boosting.js';
import { fitBothWays } from '../../support/fits.js';
import { column, gaussianRows } from '../../support/plain-rows.js';
import { pointsOf } from '../../support/points.js';

const accuracy = (model, rows, labelOf) =>
  mean(model.predict(rows).map((label, row) => Number(label === labelOf(rows[row]))));

describe('bins', () => {
  test('part few values halfway, and keep the last for a missing one', () => {
    const edges = fitBinEdges(pointsOf(column(1, 3, 3, 7, Number.NaN)));
    expect([...edges[0]]).toEqual([2, 5]);
    expect([...binRows(pointsOf(column(-9, 2, 2.1, 99, Number.NaN)), edges).columns[0]]).toEqual([0, 0, 1, 2, 255]);
  });

  test('share many values evenly, and leave a common one alone in its bin', () => {
    const rows = pointsOf([...gaussianRows(2_540, 1), ...new Array(2_000).fill([0])]);
    const [bins] = binRows(rows, fitBinEdges(rows)).columns;
    expect(Math.max(...bins)).toBe(254);
    expect(bins.filter((bin) => bin === bins.at(-1))).toHaveLength(2_000);
  });
});

test("one tree moves each side from the prior by Newton's step", () => {
  const rows = pointsOf(column(...new Array(20).fill(0), ...new Array(20).fill(1)));
  const binned = binRows(rows, fitBinEdges(rows));
  const labels = Int32Array.from(rows.values);
  const split = { train: Int32Array.from(labels.keys()), test: new Int32Array() };
  const growth = { rounds: 1, learningRate: 0.5, maxDepth: 3, featuresPerSplit: 1, sampleSize: Infinity, penalty: 1 };
  const booster = growBooster({ ...binned, labels, classCount: 2 }, split, growth, new Random(1));
  // Twenty rows, each with an error of 1/2 and a curvature of 1/4.
  const chance = 1 / (1 + Math.exp((-0.5 * 10) / (5 + 1)));
  const chances = classChances([booster], binned);
  expect([chances[0], chances[79]]).toEqual([expect.closeTo(chance, 6), expect.closeTo(chance, 6)]);
});

describe('gradient-boosting', () => {
  const [rows, fresh] = [1, 2].map((seed) => gaussianRows(600, 4, { seed }));

  test.each([
    ['two columns that only tell together', ([a, b]) => a * b > 0],
    ['eight classes', ([a, b, c]) => `${a > 0} ${b > 0} ${c > 0}`],
  ])('learns %s', (_, labelOf) => {
    expect(accuracy(gradientBoosting().fit(rows, rows.map(labelOf)), fresh, labelOf)).toBeGreaterThan(0.95);
  });

  test('learns from whether a value is missing', () => {
    const withGaps = (given) => given.map(([a, b]) => [b > 0 ? null : a]);
    const labelOf = ([a]) => a === null;
    const model = gradientBoosting().fit(withGaps(rows), withGaps(rows).map(labelOf));
    expect(accuracy(model, withGaps(fresh), labelOf)).toBe(1);
  });

  const coded = (count, categories) => Array.from({ length: count }, (_, row) => [`c${row % categories}`]);
  const everyThird = ([code]) => Number(code.slice(1)) % 3 === 0;

  test('parts a set of categories from the rest in one split, and sends a new one with the most rows', () => {
    const training = coded(1_200, 60);
    const stump = gradientBoosting({ rounds: 1, maxDepth: 1, learningRate: 1, sampleSize: 'all' });
    const model = stump.fit(training, training.map(everyThird));
    expect(accuracy(model, training, everyThird)).toBe(1);
    expect(model.score([['new']])).toEqual(model.score([['c1']]));
  });

  test('learns from a column of 500 categories', () => {
    const training = coded(2_500, 500).map(([code], row) => [code, Math.sin(row)]);
    const fresh = coded(500, 500).map(([code]) => [code, 0]);
    expect(accuracy(gradientBoosting().fit(training, training.map(everyThird)), fresh, everyThird)).toBe(1);
  });

  const random = new Random(1);
  const noise = rows.map(() => random.chance(0.5));

  test.each([
    ['single rows', rows, noise],
    ['rows that are given twice', [...rows, ...rows], [...noise, ...noise]],
  ])('stops early on random labels of %s', (_, training, labels) => {
    const doubts = gradientBoosting()
      .fit(training, labels)
      .score(fresh)
      .map(([chance]) => Math.abs(chance - 0.5));
    expect(mean(doubts)).toBeLessThan(0.05);
  });

  test('learns from the latest rows when the rows have times', () => {
    const training = rows.map(([a], row) => [row < 550 ? a : 9]);
    const labels = training.map(([a]) => a > 0 && a < 9);
    const model = gradientBoosting().fit(training, labels, { times: [...rows.keys()] });
    expect(model.predict(column(1, 9))).toEqual([true, false]);
  });

  test('learns classes that are one group each', () => {
    const labelOf = ([a]) => a > 0;
    const model = gradientBoosting().fit(rows, rows.map(labelOf), { groups: rows.map(labelOf).map(Number) });
    expect(accuracy(model, fresh, labelOf)).toBeGreaterThan(0.95);
  });

  test('is the same model in whatever order its pieces are computed', () => {
    const [plain, backwards] = fitBothWays(gradientBoosting(), rows, noise);
    expect(backwards).toEqual(plain);
  });
});
