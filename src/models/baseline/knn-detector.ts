import { distancePathScorer } from '../../affinity/moving-point.js';
import { CellPool, type Neighbour } from '../../affinity/pool.js';
import { type Points, searchedDistanceParam } from '../../affinity/space.js';
import { range } from '../../core/arrays.js';
import type { FeatureMatrix } from '../../core/matrix.js';
import { choice, integer, type Params } from '../../core/params.js';
import { defineTableDetector } from '../../estimators/table-detector.js';
import { calibrationRowsParam, rowsWithin } from '../calibration-rows.js';
import { nearestFirings } from '../nearest-cells.js';
import { outsideGroup } from '../outside-group.js';

const params = {
  k: integer({
    summary: 'how many of the nearest normal rows count',
    default: 5,
    min: 1,
    max: 10_000,
    tune: 'log:1..50',
  }),
  method: choice({
    summary: 'which of their distances is the score',
    choices: ['mean', 'largest'],
    default: 'mean',
    tune: ['mean', 'largest'],
  }),
  distance: searchedDistanceParam,
  calibrationRows: calibrationRowsParam,
};

type NormalRows = Points & Omit<Params<typeof params>, 'calibrationRows'>;

export const knnDetector = defineTableDetector({
  name: 'knn',
  summary: 'The mean distance to the k nearest normal rows',
  citation: 'Angiulli and Pizzuti, Fast Outlier Detection in High Dimensional Spaces (2002)',
  baseline: true,
  params,
  space: { scale: 'standard', nominal: 'codes' },
  fit: remember,
  fitHoldingOut(self, settings) {
    const state = remember(self, settings);
    return { state, scores: heldOutScores(state, self, rowsWithin(settings.calibrationRows, self.rows)) };
  },
  scorer(state) {
    const pool = CellPool.of(state, state.distance);
    return (rows) => {
      const scores = new Float64Array(rows.rows);
      pool.kNearestToEach(state.k, rows, (nearest, row) => {
        scores[row] = scoreOf(nearest, state);
      });
      return scores;
    };
  },
  pathScorer: (state) =>
    distancePathScorer(state, 1, (point) => ({
      score(scores, at) {
        scores[at] = scoreOf(point.kNearest(state.k), state);
      },
    })),
  cells: ({ rows, values }) => ({ count: rows, centres: values }),
  explainer: (state) => nearestFirings(state, (pool, values, row) => pool.kNearest(state.k, values, row)),
});

function remember(
  { rows, width, values, levels }: FeatureMatrix,
  { k, method, distance }: Params<typeof params>,
): NormalRows {
  // Held-out and new rows must use the same k for their scores to be comparable.
  return { rows, width, values, levels, method, distance, k: Math.max(1, Math.min(k, rows - 1)) };
}

/** Scores the first `rows` training rows, each by its neighbours outside its own group. */
function heldOutScores(state: NormalRows, self: FeatureMatrix, rows: number): Float64Array {
  const { values, groups = range(self.rows) } = self;
  const pool = CellPool.of(state, state.distance);
  const scores = new Float64Array(rows);
  // Searching for many rows at once is faster. Those that find their own group are then searched for again, further.
  const crowded: number[] = [];
  pool.kNearestToEach(state.k + 1, { rows, values }, (nearest, row) => {
    const others = nearest.filter(({ cell }) => groups[cell] !== groups[row]);
    if (others.length < state.k) crowded.push(row);
    else scores[row] = scoreOf(others, state);
  });
  const search = outsideGroup(self, (count, row) => pool.kNearest(count, values, row));
  for (const row of crowded) scores[row] = scoreOf(search(state.k, row), state);
  return scores;
}

function scoreOf(nearest: Neighbour[], { k, method }: NormalRows): number {
  const count = Math.min(k, nearest.length);
  // A lone training row has no neighbour.
  if (count === 0) return 0;
  if (method === 'largest') return nearest[count - 1].distance;
  let total = 0;
  for (let rank = 0; rank < count; rank++) total += nearest[rank].distance;
  return total / count;
}
