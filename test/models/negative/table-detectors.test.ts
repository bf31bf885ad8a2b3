import { describe, expect, test } from 'vitest';
import { mean } from '../../../src/core/arrays.js';
import { Random } from '../../../src/core/random.js';
import { rocAuc } from '../../../src/evaluation/ranking.js';
import { isolationForest } from '../../../src/models/baseline/isolation-forest.js';
import { knnDetector } from '../../../src/models/baseline/knn-detector.js';
import { detectorResponse } from '../../../src/models/negative/detector-set.js';
import { rnsa } from '../../../src/models/negative/rnsa.js';
import { vDetector } from '../../../src/models/negative/v-detector.js';
import { repertoireDetector } from '../../../src/models/repertoire/table-detector/repertoire.js';
import { overSeeds } from '../../support/fits.js';
import { column, gaussianRows, ringRows } from '../../support/plain-rows.js';
import { pointsOf } from '../../support/points.js';

const euclidean = (a, b) => Math.hypot(...a.map((value, at) => value - b[at]));
const chebyshev = (a, b) => Math.max(...a.map((value, at) => Math.abs(value - b[at])));

/** Each detector's radius, and its distance from the nearest of `rows`. */
function roomOfDetectors({ cells }, rows, distance = euclidean) {
  const { length } = rows[0];
  return Array.from(cells.radii, (radius, cell) => {
    const centre = [...cells.centres.subarray(cell * length, (cell + 1) * length)];
    return { radius, room: Math.min(...rows.map((row) => distance(row, centre))) };
  });
}

const byDistance = [
  ['knn', knnDetector()],
  ['rnsa', rnsa({ detectors: 200 })],
  ['rnsa with cubes', rnsa({ detectors: 200, shape: 'cube' })],
  ['positive rnsa', rnsa({ selection: 'positive' })],
  ['v-detector', vDetector({ detectors: 200 })],
  ['repertoire', repertoireDetector()],
];

describe.each([...byDistance, ['isolation-forest', isolationForest()]])('%s', (_, detector) => {
  test('finds shifted rows in 40 dimensions, with graded scores', () => {
    const rows = [...gaussianRows(50, 40, { seed: 2 }), ...gaussianRows(50, 40, { seed: 3, centre: 1.5 })];
    const labels = rows.map((_, row) => Number(row >= 50));
    const auc = overSeeds((options) => {
      const scores = detector.fit(gaussianRows(200, 40), options).score(rows);
      expect(new Set(scores).size).toBeGreaterThan(90);
      return rocAuc(scores, labels);
    });
    expect(auc).toBeGreaterThan(0.9);
  });

  test('raises false alarms at about the rate asked for', () => {
    const alarms = detector.fit(gaussianRows(600, 4)).predict(gaussianRows(2_000, 4, { seed: 2 }));
    expect(mean(alarms.map(Number))).toBeGreaterThan(0.02);
    expect(mean(alarms.map(Number))).toBeLessThan(0.09);
  });

  test('finds large rows when normal ones crowd into a corner', () => {
    const skewed = (count, options) => gaussianRows(count, 6, options).map((row) => row.map((z) => Math.exp(1.5 * z)));
    const rows = [...skewed(100, { seed: 2 }), ...skewed(100, { seed: 3, centre: 1 })];
    const labels = rows.map((_, row) => Number(row >= 100));
    expect(rocAuc(detector.fit(skewed(1_000)).score(rows), labels)).toBeGreaterThan(0.8);
  });

  test('raises few false alarms when every normal row is given twice', () => {
    const rows = gaussianRows(300, 4);
    const alarms = detector.fit([...rows, ...rows]).predict(gaussianRows(1_000, 4, { seed: 2 }));
    expect(mean(alarms.map(Number))).toBeLessThan(0.09);
  });

  test('scores a row the same in any batch', () => {
    const model = detector.fit(column(1, 2, 3));
    expect(model.score(column(9, 9, 9, 50))[2]).toBe(model.score([[9]])[0]);
  });

  test('fits one row, and does not flag it', () => {
    expect(detector.fit([[1, 'tcp']]).predict([[1, 'tcp']])).toEqual([false]);
  });
});

describe.each(byDistance)('%s, away from the training rows', (_, detector) => {
  test('scores ever higher beyond the training range', () => {
    const model = detector.fit(gaussianRows(100, 3));
    const scores = model.score([10, 100, 1e4, 1e9].map((value) => [0, value, 0]));
    expect(scores[0]).toBeGreaterThan(model.threshold);
    for (const index of [1, 2, 3]) expect(scores[index]).toBeGreaterThan(scores[index - 1]);
  });

  test('flags a change in a constant column', () => {
    const model = detector.fit(gaussianRows(100, 2).map((row) => [...row, 7]));
    expect(model.predict([7, 17].map((value) => [0, 0, value]))).toEqual([false, true]);
  });

  test('scores an unseen category above a seen one', () => {
    const model = detector.fit(gaussianRows(100, 1).map(([value], row) => [value, row % 2 ? 'tcp' : 'udp']));
    const [seen, unseen] = model.score(['tcp', 'icmp'].map((protocol) => [0, protocol]));
    expect(unseen).toBeGreaterThan(seen);
  });

  test('flags the hole in a ring', () => {
    expect(detector.fit(ringRows(100)).predict([[0, 0]])).toEqual([true]);
  });
});

describe('a detector set', () => {
  const set = {
    ...pointsOf(column(5, 6)),
    radii: Float64Array.of(2, 0.5),
    reaches: Float64Array.of(2, 0.5),
    gains: Float64Array.of(1, 1),
    quorum: 1,
    outsideGain: 1,
    distance: 'euclidean',
    low: Float64Array.of(0),
    high: Float64Array.of(10),
    coversSelf: false,
  };

  test('scores the depth in the best detector, plus the distance outside the box around self', () => {
    expect([...detectorResponse.scorer(set)(pointsOf(column(5, 6, 1, 10, 14)))]).toEqual([2, 1, -2, -3, 1]);
  });

  test('averages a quorum of the strongest responses, each times its gain', () => {
    const tuned = { ...set, gains: Float64Array.of(1, 4), quorum: 2 };
    expect([...detectorResponse.scorer(tuned)(pointsOf(column(6)))]).toEqual([(1 + 4 * 0.5) / 2]);
  });

  test('explains a row by the detectors that cover it, or else by the nearest', () => {
    expect(detectorResponse.explainer(set)(pointsOf([[6]]))[0]).toEqual([
      { cell: 0, response: 1 },
      { cell: 1, response: 0.5 },
    ]);
    expect(detectorResponse.explainer(set)(pointsOf([[1]]))[0]).toEqual([{ cell: 0, response: -2 }]);
  });
});

describe('rnsa', () => {
  const ring = ringRows(40);

  test.each([
    ['sphere', euclidean],
    ['cube', chebyshev],
  ])('no %s reaches within selfRadius of a normal row', (shape, distance) => {
    const model = rnsa({ shape, radius: 0.2, selfRadius: 0.1, detectors: 100, scale: 'none' }).fit(ring);
    expect(model.cellCount).toBe(100);
    for (const { radius, room } of roomOfDetectors(model, ring, distance)) {
      expect(radius).toBe(0.2);
      expect(room).toBeGreaterThan(0.3 - 1e-6);
    }
  });

  test('a radius too large for any gap leaves no detector, unless candidates may move out', () => {
    const fit = (moves) => rnsa({ radius: 2, moves, detectors: 10, scale: 'none' }).fit(ring);
    expect(fit(0).cellCount).toBe(0);
    expect(fit(0).score([[4, 0]])).toEqual([3]);
    expect(fit(5).cellCount).toBe(10);
  });

  test('positive selection covers self, and scores the distance beyond the nearest detector', () => {
    const model = rnsa({ selection: 'positive', radius: 1, scale: 'none' }).fit(column(0, 0, 10));
    expect(model.cellCount).toBe(2);
    expect(model.score(column(0, 4, 13))).toEqual([-1, 3, 2]);
  });
});

describe('v-detector', () => {
  const ring = ringRows(60);

  test('every detector reaches exactly to selfRadius from its nearest normal row', () => {
    const model = vDetector({ selfRadius: 0.1, detectors: 50, scale: 'none' }).fit(ring);
    expect(model.cellCount).toBeGreaterThan(10);
    for (const { radius, room } of roomOfDetectors(model, ring)) expect(radius).toBeCloseTo(room - 0.1, 5);
  });

  test('stops at the estimated coverage, which is about the real one', () => {
    const paper = { depth: 0, recombination: 0, mutation: 0, moves: 0, selfRadius: 0.1, scale: 'none' };
    const [rough, fine] = [0.8, 0.99].map((coverage) => vDetector({ ...paper, coverage }).fit(ring));
    expect(rough.cellCount).toBeLessThan(fine.cellCount);
    expect(fine.cellCount).toBeLessThan(200);
    const random = new Random(1);
    const probes = Array.from({ length: 2_000 }, () => [random.between(-1, 1), random.between(-1, 1)]);
    const nonSelf = probes.filter((probe) => Math.abs(Math.hypot(...probe) - 1) > 0.1);
    const { centres, radii } = fine.cells;
    const isCovered = (probe) => radii.some((radius, cell) => euclidean(probe, centres.subarray(2 * cell)) < radius);
    expect(mean(nonSelf.map(isCovered).map(Number))).toBeGreaterThan(0.95);
  });

  test('moves make larger detectors', () => {
    const largest = (moves) => Math.max(...vDetector({ moves, detectors: 50 }).fit(gaussianRows(50, 5)).cells.radii);
    expect(largest(3)).toBeGreaterThan(3 * largest(0));
  });

  test('gives up when everything is self', () => {
    expect(vDetector({ selfRadius: 5 }).fit(ring).cellCount).toBe(0);
  });
});

describe.each([
  ['rnsa', rnsa],
  ['v-detector', vDetector],
])('%s on a table large enough to hold rows back', (_, factory) => {
  const rows = gaussianRows(2_400, 4);
  const model = factory({ detectors: 300, selfRadius: 0.01, scale: 'none' }).fit(rows);

  test('censors its detectors against every normal row, and keeps the box around them all', () => {
    expect(model.cellCount).toBeGreaterThan(100);
    for (const { radius, room } of roomOfDetectors(model, rows)) expect(room).toBeGreaterThan(radius + 0.009);
    expect([...model.snapshot.state.high]).toEqual([0, 1, 2, 3].map((at) => Math.max(...rows.map((row) => row[at]))));
  });

  test('raises false alarms at about the rate asked for', () => {
    const rate = mean(model.predict(gaussianRows(2_000, 4, { seed: 2 })).map(Number));
    expect(rate).toBeGreaterThan(0.02);
    expect(rate).toBeLessThan(0.08);
  });
});
