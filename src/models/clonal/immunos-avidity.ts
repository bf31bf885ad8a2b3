import { distancePathScorer } from '../../affinity/moving-point.js';
import { CellPool } from '../../affinity/pool.js';
import { type Distance, joinPoints, type Points } from '../../affinity/space.js';
import { argMax, concatenate, positionsOfEach, sum } from '../../core/arrays.js';
import type { Firing } from '../../core/definitions.js';
import { type FeatureMatrix, type LabelledMatrix, selectMatrix } from '../../core/matrix.js';

/** The state of every Immunos: one group of cells for each class, none of them empty. */
export interface CellGroups {
  groups: Points[];
  distance: Distance;
  /** What each group's avidity is multiplied by. */
  weights: number[];
}

const EXPLAINING_CELLS = 5;

/** The training rows of each class. */
export function antigenGroups(training: LabelledMatrix): FeatureMatrix[] {
  return positionsOfEach(training.labels, training.classCount).map((rows) => selectMatrix(training, rows));
}

/** The state for these groups of cells, each row-major. */
export function cellGroups(
  { width, levels }: Points,
  centres: Float64Array[],
  distance: Distance,
  weights = centres.map(() => 1),
): CellGroups {
  return {
    groups: centres.map((values) => ({ rows: values.length / width, width, levels, values })),
    distance,
    weights,
  };
}

/** A group's avidity for a row is 1 over the mean distance of its cells. The scores are the shares of avidity. */
function scorer(state: CellGroups): (rows: FeatureMatrix) => Float64Array {
  const measure = state.groups.every(({ rows }) => rows === 1) ? distancesToSoleCells(state) : meanDistances(state);
  return (matrix) => {
    const scores = new Float64Array(matrix.rows * state.groups.length);
    measure(matrix, scores);
    for (let at = 0; at < scores.length; at += state.groups.length) shareAvidity(scores, at, state.weights);
    return scores;
  };
}

/** Writes each row's mean distance from each group. */
type MeanDistances = (rows: FeatureMatrix, out: Float64Array) => void;

function meanDistances({ groups, distance }: CellGroups): MeanDistances {
  const pools = groups.map((group) => CellPool.of(group, distance));
  return ({ rows, values }, out) => {
    for (const [label, pool] of pools.entries()) {
      for (let row = 0; row < rows; row++)
        out[row * pools.length + label] = pool.totalDistance(values, row) / pool.size;
    }
  };
}

/** Groups of one cell share a pool, which measures many cells as quickly as one. */
function distancesToSoleCells({ groups, distance }: CellGroups): MeanDistances {
  const pool = CellPool.of(joinPoints(groups), distance);
  const distances = new Float64Array(pool.size);
  return ({ rows, values }, out) => {
    for (let row = 0; row < rows; row++) out.set(pool.distances(values, row, distances), row * pool.size);
  };
}

/** Turns one row's mean distances into scores. Avidity is taken relative to the nearest group's, which may be infinite. */
function shareAvidity(scores: Float64Array, at: number, weights: number[]): void {
  let nearest = Infinity;
  for (let label = 0; label < weights.length; label++) nearest = Math.min(nearest, scores[at + label]);
  let total = 0;
  for (let label = 0; label < weights.length; label++) {
    scores[at + label] = weights[label] * (scores[at + label] === nearest ? 1 : nearest / scores[at + label]);
    total += scores[at + label];
  }
  for (let label = 0; label < weights.length; label++) scores[at + label] /= total;
}

/** Spread this into an Immunos definition, and return `cellGroups(...)` from its `fit`. */
export const groupAvidity = {
  scorer,

  pathScorer({ groups, distance, weights }: CellGroups) {
    return distancePathScorer({ ...joinPoints(groups), distance }, groups.length, (point) => ({
      score(scores, at) {
        const distances = point.distances();
        for (let label = 0, cell = 0; label < groups.length; label++) {
          let total = 0;
          for (const end = cell + groups[label].rows; cell < end; cell++) total += distances[cell];
          scores[at + label] = total / groups[label].rows;
        }
        shareAvidity(scores, at, weights);
      },
    }));
  },

  cells({ groups }: CellGroups) {
    const labels = concatenate(groups.map(({ rows }, label) => new Int32Array(rows).fill(label)));
    return { count: labels.length, centres: concatenate(groups.map(({ values }) => values)), labels };
  },

  /** The nearest cells of the winning group, each responding with 1 / (1 + distance). */
  explainer(state: CellGroups): (rows: FeatureMatrix) => Firing[][] {
    const score = scorer(state);
    const pools = state.groups.map((group) => CellPool.of(group, state.distance));
    return (matrix) => {
      const scores = score(matrix);
      return Array.from({ length: matrix.rows }, (_, row) => {
        const winner = argMax(scores, row * pools.length, (row + 1) * pools.length);
        const first = sum(pools.slice(0, winner).map(({ size }) => size));
        const nearest = pools[winner].kNearest(EXPLAINING_CELLS, matrix.values, row);
        return nearest.map(({ cell, distance }) => ({ cell: first + cell, response: 1 / (1 + distance) }));
      });
    };
  },
};

export const IMMUNOS_CITATION = 'Brownlee (2005), Immunos-81: The Misunderstood Artificial Immune System';
