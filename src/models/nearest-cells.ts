import { distancePathScorer } from '../affinity/moving-point.js';
import { CellPool, type Neighbour, TIE_TOLERANCE } from '../affinity/pool.js';
import type { Distance, Points } from '../affinity/space.js';
import type { Firing } from '../core/definitions.js';
import type { Grouping } from '../core/grouping.js';
import type { FeatureMatrix } from '../core/matrix.js';
import { integer } from '../core/params.js';
import { outsideGroup } from './outside-group.js';

/** The state of a classifier whose `k` nearest labelled cells vote. */
export interface LabelledCells extends Points {
  labels: Int32Array;
  classCount: number;
  distance: Distance;
  k: number;
  /** Each cell's number of votes, where that is not one. */
  votes?: Int32Array;
}

/** The state for cells with these centres (row-major) and labels, learned from `training`. */
export function labelledCells(
  { width, levels, classCount }: { width: number; levels: Int32Array; classCount: number },
  values: Float64Array,
  labels: Int32Array,
  { distance, k }: { distance: Distance; k: number },
): LabelledCells {
  return { rows: labels.length, width, levels, values, labels, classCount, distance, k };
}

/** The `k` parameter. */
export function votersParam(defaultCount: number) {
  const summary = 'how many of the nearest cells vote';
  return integer({ summary, default: defaultCount, min: 1, max: 10_000, tune: [1, 3, 7, 15] });
}

type Voters = Pick<LabelledCells, 'labels' | 'classCount' | 'k' | 'votes'>;

/** States come in many shapes, and V8 would compile `vote` again for each. */
const votersOf = ({ labels, classCount, k, votes }: LabelledCells): Voters => ({ labels, classCount, k, votes });

/** Cells past the `k` voters that are still looked at to grade the scores. */
const ONLOOKERS = 4;

/**
 * Writes one row's class scores. The `k` nearest cells cast their votes, as does every cell tied with the `k`-th. Half
 * a vote more is shared among all the neighbours by inverse distance: it grades the scores and settles a tied vote, but
 * cannot overturn one. What is still tied goes to the lower class number, the more frequent class in training.
 */
function vote(
  { labels, classCount, k, votes }: Voters,
  neighbours: Neighbour[],
  scores: Float64Array,
  at: number,
): void {
  const nearest = neighbours[0].distance;
  let closeness = 0;
  for (const { cell, distance } of neighbours) {
    const weight = (votes?.[cell] ?? 1) * (distance <= nearest * (1 + TIE_TOLERANCE) ? 1 : nearest / distance);
    scores[at + labels[cell]] += weight;
    closeness += weight;
  }
  for (let label = 0; label < classCount; label++) scores[at + label] /= 2 * closeness;
  let cast = 0.5;
  for (let rank = countVoters(neighbours, k) - 1; rank >= 0; rank--) {
    const { cell } = neighbours[rank];
    scores[at + labels[cell]] += votes?.[cell] ?? 1;
    cast += votes?.[cell] ?? 1;
  }
  for (let label = 0; label < classCount; label++) scores[at + label] /= cast;
}

function countVoters(neighbours: Neighbour[], k: number): number {
  let voters = Math.min(k, neighbours.length);
  const reach = neighbours[voters - 1].distance * (1 + TIE_TOLERANCE);
  while (voters < neighbours.length && neighbours[voters].distance <= reach) voters++;
  return voters;
}

/** Each cell's scores from the votes of the cells outside its group. */
export function leaveOneOutScores(state: LabelledCells, grouping: Grouping = {}): Float64Array {
  const pool = CellPool.of(state, state.distance);
  const scores = new Float64Array(state.rows * state.classCount);
  const voters = votersOf(state);
  pool.expectSearches(state.rows);
  const search = outsideGroup(grouping, (count, row) => pool.kNearestWithTies(count, state.values, row));
  for (let row = 0; row < state.rows; row++) {
    const others = search(state.k + ONLOOKERS, row);
    vote(voters, others.slice(0, countVoters(others, state.k + ONLOOKERS)), scores, row * state.classCount);
  }
  return scores;
}

/** Spread this into a classifier's definition, and return `labelledCells(...)` from its `fit`. */
export const nearestCellVote = {
  scorer(state: LabelledCells): (rows: FeatureMatrix) => Float64Array {
    const pool = CellPool.of(state, state.distance);
    const voters = votersOf(state);
    return (rows) => {
      const scores = new Float64Array(rows.rows * voters.classCount);
      pool.kNearestToEach(
        voters.k + ONLOOKERS,
        rows,
        (nearest, row) => vote(voters, nearest, scores, row * voters.classCount),
        true,
      );
      return scores;
    };
  },

  pathScorer(this: { scorer: unknown }, state: LabelledCells): ReturnType<typeof distancePathScorer> {
    // A variant with a scorer of its own does not vote like this.
    if (this.scorer !== nearestCellVote.scorer) return undefined;
    const voters = votersOf(state);
    return distancePathScorer(state, voters.classCount, (point) => ({
      score: (scores, at) => vote(voters, point.kNearest(voters.k + ONLOOKERS, TIE_TOLERANCE), scores, at),
    }));
  },

  cells({ rows, values, labels }: LabelledCells) {
    return { count: rows, centres: values, labels };
  },

  explainer: (state: LabelledCells) =>
    nearestFirings(state, (pool, values, row) => pool.kNearestWithTies(state.k, values, row)),
};

/** An explainer that lists the cells that `search` finds for each row, each responding with 1 / (1 + distance). */
export function nearestFirings(
  cells: Points & { distance: Distance },
  search: (pool: CellPool, values: Float64Array, row: number) => Neighbour[],
): (rows: FeatureMatrix) => Firing[][] {
  const pool = CellPool.of(cells, cells.distance);
  return ({ rows, values }) =>
    Array.from({ length: rows }, (_, row) =>
      search(pool, values, row).map(({ cell, distance }) => ({ cell, response: 1 / (1 + distance) })),
    );
}
