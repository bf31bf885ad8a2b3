import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { commonClassifierParams } from '../../src/estimators/classifier-params.js';
import { knn } from '../../src/models/baseline/knn.js';
import { airs1 } from '../../src/models/clonal/airs1.js';
import { airs2 } from '../../src/models/clonal/airs2.js';
import { clonalg } from '../../src/models/clonal/clonalg.js';
import { nsa } from '../../src/models/negative/nsa.js';
import { accuracyOf, DISTANCES, overlappingClasses } from '../support/points.js';

const training = overlappingClasses(150);
const unseen = overlappingClasses(150, 'unseen');
const shared = { k: 7, distance: 'manhattan' };
const airs = {
  ...shared,
  vote: 'cells',
  affinityThresholdScalar: 0.4,
  stimulationThreshold: 0.99,
  clonalRate: 4,
  hypermutationRate: 5,
  resources: 30,
  maxRounds: 1,
  initialCells: 20,
  affinitySample: 3,
  partitions: 2,
  merge: 'prune',
};

describe.each([
  ['knn', knn, shared],
  ['airs2', airs2, { ...airs, onStall: 'continue', stimulation: 'rescaled' }],
  ['airs1', airs1, { ...airs, mutationRate: 0.5 }],
  [
    'clonalg',
    clonalg,
    {
      ...shared,
      poolSize: 40,
      clonalFactor: 0.5,
      generations: 1,
      remainderRatio: 0.5,
      selectionSize: 2,
      replacements: 3,
      generationSize: 20,
    },
  ],
  ['nsa', nsa, { ...shared, detectors: 5, candidates: 1, randomShare: 0.5, selfRadius: 0.1, overlap: 0 }],
])('%s', (name, factory, changes) => {
  const base = { nsa: { detectors: 50 }, airs1: { affinityThresholdScalar: 0.2 }, airs2: { clonalRate: 5 } }[name];
  const scoresWith = (params) =>
    [1, 2].map((seed) =>
      factory({ ...base, ...params })
        .fit(training.rows, training.labels, { seed })
        .score(unseen.rows),
    );

  test('every parameter changes the scores', () => {
    const common = commonClassifierParams({ scale: 'minmax' });
    const own = Object.keys(factory.definition.params).filter((key) => !(key in common));
    expect(Object.keys(changes).sort()).toEqual(own.sort());
    const usual = scoresWith({});
    expect(scoresWith({})).toEqual(usual);
    for (const [key, value] of Object.entries(changes)) expect(scoresWith({ [key]: value }), key).not.toEqual(usual);
  });

  test('it learns overlapping classes', () => {
    expect(accuracyOf(factory().fit(training.rows, training.labels), unseen)).toBeGreaterThan(0.8);
  });

  test.each([4, 20, 100])('it tells 1-2 from 100-200, given %d rows of each', (count) => {
    const spread = (size) => Array.from({ length: size }, (_, step) => 1 + step / (size - 1));
    const dataOf = (size) => ({
      rows: spread(size).flatMap((value) => [[value], [100 * value]]),
      labels: spread(size).flatMap(() => ['low', 'high']),
    });
    const { rows, labels } = dataOf(count);
    for (let seed = 1; seed <= 5; seed++) expect(accuracyOf(factory().fit(rows, labels, { seed }), dataOf(31))).toBe(1);
  });

  test.each(DISTANCES.slice(0, 3))('it learns from nominal columns alone (%s)', (distance) => {
    const random = new Random('nominal');
    const labels = Array.from({ length: 160 }, (_, row) => 'xy'[row % 2]);
    const rows = labels.map((label) =>
      Array.from({ length: 12 }, () => (random.chance(0.6) ? label : random.pick('xyz'))),
    );
    const fitted = factory({ distance }).fit(rows.slice(0, 100), labels.slice(0, 100));
    expect(accuracyOf(fitted, { rows: rows.slice(100), labels: labels.slice(100) })).toBeGreaterThan(0.9);
    expect(new Set(fitted.cells.centres)).toEqual(new Set([0, 1, 2]));
  });

  test('the Hamming distance works on numbers that stand for categories', () => {
    const random = new Random('codes');
    const labels = Array.from({ length: 400 }, (_, row) => Math.floor(row / 8) % 2);
    const rows = labels.map((label, row) => {
      const family = 2 * (row % 8) + label;
      return Array.from({ length: 8 }, () => (random.chance(0.9) ? family : random.integer(16)));
    });
    const fitted = factory({ distance: 'hamming' }).fit(rows.slice(0, 300), labels.slice(0, 300));
    expect(accuracyOf(fitted, { rows: rows.slice(300), labels: labels.slice(300) })).toBeGreaterThan(0.9);
  });

  test.each([0, 1e-300, 1e14])('unscaled values of the size %d give scores that sum to 1', (size) => {
    const rows = training.rows.slice(0, 30).map((row) => row.map((value) => value * size));
    const fitted = factory({ scale: 'none' }).fit(rows, training.labels.slice(0, 30));
    for (const scores of fitted.score([...rows, [1e300, -1e300, 0, 1]])) {
      expect(scores.reduce((total, score) => total + score)).toBeCloseTo(1, 9);
    }
  });
});
