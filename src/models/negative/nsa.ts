import { distancePathScorer } from '../../affinity/moving-point.js';
import { CellPool } from '../../affinity/pool.js';
import { type Distance, joinPoints, type Points, Space, searchedDistanceParam } from '../../affinity/space.js';
import { concatenate, mean, positionsOfEach, sum } from '../../core/arrays.js';
import type { Firing } from '../../core/definitions.js';
import { UserError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { FeatureMatrix, LabelledMatrix } from '../../core/matrix.js';
import { integer, type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import { defineClassifier } from '../../estimators/classifier.js';

const nsaParams = {
  detectors: integer({
    summary: 'the most detectors for each class',
    default: 500,
    min: 1,
    max: LIMITS.poolSize,
    tune: 'log:100..2000',
  }),
  candidates: integer({ summary: 'the most candidates tried for each detector', default: 4, min: 1, max: 1000 }),
  randomShare: real({
    summary: 'the share of candidates drawn from the whole space; the rest are rows of the other classes',
    default: 0,
    min: 0,
    max: 1,
  }),
  k: integer({
    summary: "a detector's radius is its mean distance to this many self rows; with 1 it covers none of them",
    default: 3,
    min: 1,
    max: 1000,
    tune: [1, 3, 7],
  }),
  selfRadius: real({ summary: "taken off every detector's radius", default: 0, min: 0, max: 1e15 }),
  overlap: real({
    summary: 'a candidate is dropped when it lies deeper inside a detector than this share of its own radius',
    default: 0.5,
    min: 0,
    max: 1,
    tune: '0..0.9',
  }),
  distance: searchedDistanceParam,
};

type NsaParams = Params<typeof nsaParams>;

/** Spheres over what one class is not. */
interface Spheres extends Points {
  radii: Float64Array;
}

interface NsaState {
  /** One for each class as self. */
  sets: Spheres[];
  distance: Distance;
  meanRadius: number;
}

function trainNsa(training: LabelledMatrix, params: NsaParams, random: Random): NsaState {
  const space = new Space(training, params.distance);
  const sets = positionsOfEach(training.labels, training.classCount).map((selfRows, label) => {
    const self = new CellPool(space, selfRows.length);
    for (const row of selfRows) self.add(training.values, row);
    const candidates = generateCandidates(training, label, space, params, random);
    return selectDetectors(space, candidates, censor(candidates, self, params), params);
  });
  const radii = concatenate(sets.map((set) => set.radii));
  if (radii.length === 0 && params.selfRadius > 0) {
    throw new UserError(`nsa selfRadius ${params.selfRadius} leaves no room for a detector. Choose a smaller one.`);
  }
  return { sets, distance: params.distance, meanRadius: radii.length > 0 ? mean(radii) : 1 };
}

/** Past a few columns nearly every random point is far from all data, so by default candidates are non-self rows. */
function generateCandidates(training: LabelledMatrix, self: number, space: Space, params: NsaParams, random: Random) {
  const { rows, labels, values } = training;
  const wanted = Math.min(LIMITS.poolSize, params.detectors * params.candidates);
  const drawn = Math.round(wanted * params.randomShare);
  const candidates = new CellPool(space, Math.min(wanted, rows + drawn));
  const start = random.integer(rows);
  for (let step = 0; step < rows && candidates.size < wanted - drawn; step++) {
    const row = (start + step) % rows;
    if (labels[row] !== self) candidates.add(values, row);
  }
  for (let count = 0; count < drawn; count++) candidates.add(space.randomPoint(random));
  return candidates.values;
}

/** Each candidate's radius: as far as it can reach before it meets self. Without a positive one it dies. */
function censor(candidates: Float64Array, self: CellPool, { k, selfRadius }: NsaParams): Float64Array {
  const radii = new Float64Array(candidates.length / self.space.width);
  self.expectSearches(radii.length);
  for (let candidate = 0; candidate < radii.length; candidate++) {
    const nearest = self.kNearest(k, candidates, candidate);
    radii[candidate] = nearest.reduce((total, { distance }) => total + distance, 0) / nearest.length - selfRadius;
  }
  return radii;
}

/** Takes the largest first: they cover most, and lie where self is least likely. */
function selectDetectors(space: Space, candidates: Float64Array, radii: Float64Array, params: NsaParams): Spheres {
  const largestFirst = Array.from(radii.keys()).sort((a, b) => radii[b] - radii[a]);
  const detectors = new CellPool(space, Math.min(params.detectors, radii.length));
  const kept: number[] = [];
  for (const candidate of largestFirst) {
    const radius = radii[candidate];
    if (radius <= 0 || detectors.size === params.detectors) break;
    if (detectors.nearestSurface(candidates, candidate, -params.overlap * radius).cell >= 0) continue;
    detectors.add(candidates, candidate, radius);
    kept.push(radius);
  }
  const { width, levels } = space;
  return { rows: kept.length, width, levels, values: detectors.values.slice(), radii: Float64Array.from(kept) };
}

/** The class whose detectors stay furthest from a row wins. One without detectors neither covers nor clears it. */
function scorer({ sets, distance, meanRadius }: NsaState): (rows: FeatureMatrix) => Float64Array {
  const pools = sets.map((set) => CellPool.of(set, distance, set.radii));
  const classCount = pools.length;
  return ({ rows, values }) => {
    const scores = new Float64Array(rows * classCount);
    for (const [label, pool] of pools.entries()) {
      if (pool.size === 0) continue;
      pool.expectSearches(rows);
      for (let row = 0; row < rows; row++) scores[row * classCount + label] = pool.nearestSurface(values, row).distance;
    }
    for (let row = 0; row < rows; row++)
      toShares(scores.subarray(row * classCount, (row + 1) * classCount), meanRadius);
    return scores;
  };
}

function pathScorer({ sets, distance, meanRadius }: NsaState) {
  return distancePathScorer({ ...joinPoints(sets), distance }, sets.length, (point) => ({
    score(scores, at) {
      const distances = point.distances();
      for (let label = 0, cell = 0; label < sets.length; label++) {
        const { radii } = sets[label];
        let clearance = radii.length > 0 ? Infinity : 0;
        for (let own = 0; own < radii.length; own++, cell++)
          if (distances[cell] - radii[own] < clearance) clearance = distances[cell] - radii[own];
        // In 32 bits, like a pool's.
        scores[at + label] = Math.fround(clearance);
      }
      toShares(scores.subarray(at, at + sets.length), meanRadius);
    },
  }));
}

/** Each class's share falls with the square of how far its clearance trails the best, so it never rounds to 0. */
function toShares(clearances: Float64Array, scale: number): void {
  const best = clearances.reduce((largest, clearance) => Math.max(largest, clearance));
  for (let label = 0; label < clearances.length; label++) {
    clearances[label] = 1 / (1 + (best - clearances[label]) / scale) ** 2;
  }
  const total = sum(clearances);
  for (let label = 0; label < clearances.length; label++) clearances[label] /= total;
}

/** A detector is labelled with the class that it tolerates. */
function cells({ sets }: NsaState) {
  const labels = concatenate(sets.map((set, label) => new Int32Array(set.rows).fill(label)));
  const centres = concatenate(sets.map((set) => set.values));
  return { count: labels.length, centres, labels, radii: concatenate(sets.map((set) => set.radii)) };
}

/** The detector of each class that covers the row most deeply, or misses it by least. A miss responds below 0. */
function explainer({ sets, distance }: NsaState): (rows: FeatureMatrix) => Firing[][] {
  const pools = sets.map((set) => CellPool.of(set, distance, set.radii));
  return ({ rows, values }) =>
    Array.from({ length: rows }, (_, row) => {
      const firings: Firing[] = [];
      let first = 0;
      for (const pool of pools) {
        const nearest = pool.nearestSurface(values, row);
        if (nearest.cell >= 0) firings.push({ cell: first + nearest.cell, response: -nearest.distance });
        first += pool.size;
      }
      return firings.sort((a, b) => b.response - a.response);
    });
}

export const nsa = defineClassifier({
  name: 'nsa',
  summary: 'Negative selection: each class has detectors for what it is not, and the least detected class wins.',
  citation: 'Ji and Dasgupta (2004), Real-valued negative selection algorithm with variable-sized detectors',
  params: nsaParams,
  space: { scale: 'minmax', nominal: 'codes' },
  fit: trainNsa,
  scorer,
  pathScorer,
  cells,
  explainer,
});
