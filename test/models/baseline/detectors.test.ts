import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/core/random.js';
import { isolationForest } from '../../../src/models/baseline/isolation-forest.js';
import { knnDetector } from '../../../src/models/baseline/knn-detector.js';
import { column, gaussianRows } from '../../support/plain-rows.js';
import { pointsOf } from '../../support/points.js';

const heldOut = ({ definition, params }, rows) => [
  ...definition.fitHoldingOut(pointsOf(rows), params, new Random(1)).scores,
];

describe('the knn detector', () => {
  test('scores the mean or the largest distance to the k nearest normal rows, and names the neighbours', () => {
    const model = knnDetector({ k: 2, scale: 'none' }).fit(column(0, 1, 5));
    expect(model.score(column(4, 9))).toEqual([2, 6]);
    const largest = knnDetector({ k: 2, method: 'largest', scale: 'none' }).fit(column(0, 1, 5));
    expect(largest.score(column(4, 9))).toEqual([3, 8]);
    expect(model.explain([4]).map(({ cell }) => model.cells.centres[cell])).toEqual([5, 1]);
  });

  test('sets its threshold from leave-one-out scores', () => {
    expect(heldOut(knnDetector({ k: 1 }), column(0, 1, 5))).toEqual([1, 1, 4]);
    expect(knnDetector({ k: 1, scale: 'none' }).fit(column(0, 1, 5)).threshold).toBe(4);
  });

  test('leaves out a row but not its copy', () => {
    expect(heldOut(knnDetector({ k: 1 }), column(2, 2, 5))).toEqual([0, 0, 3]);
  });

  test("leaves out a row's whole group, however many of its nearest rows are in it", () => {
    const { definition, params } = knnDetector({ k: 1 });
    const grouped = { ...pointsOf(column(0, 1, 2, 10, 13)), groups: Int32Array.of(0, 0, 0, 1, 2) };
    expect([...definition.fitHoldingOut(grouped, params, new Random(1)).scores]).toEqual([10, 9, 8, 3, 3]);
  });

  test('calibrationRows bounds the rows left out, not the rows searched', () => {
    expect(heldOut(knnDetector({ k: 1, calibrationRows: 1 }), column(0, 5, 1))).toEqual([1]);
  });
});

describe('isolation-forest', () => {
  test('scores by path length over the expected length', () => {
    // The only cut parts 1 from the three zeros, which add c(3) = 1.2074 to their depth. c(4) = 1.8517.
    const [zero, one] = isolationForest()
      .fit(column(0, 0, 0, 1))
      .score(column(0, 1));
    expect(zero).toBeCloseTo(2 ** (-2.2074 / 1.8517), 4);
    expect(one).toBeCloseTo(2 ** (-1 / 1.8517), 4);
  });

  test('never cuts a constant column', () => {
    const model = isolationForest().fit([0, 0, 0, 1].map((value) => [7, value]));
    expect(model.score([[7, 1]])[0]).toBeCloseTo(2 ** (-1 / 1.8517), 4);
  });

  test('out of bag, a row is scored only by trees that did not draw it', () => {
    const rows = gaussianRows(20, 2);
    const detector = isolationForest({ trees: 1, sampleSize: 8 });
    const { state, scores: all } = detector.definition.fitHoldingOut(pointsOf(rows), detector.params, new Random(1));
    const scores = all.filter((score) => !Number.isNaN(score));
    expect(scores).toHaveLength(12);
    expect([...detector.definition.scorer(state)(pointsOf(rows))]).toEqual(expect.arrayContaining([...scores]));
  });
});
