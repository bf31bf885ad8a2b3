import { CellPool, type Neighbour } from '../../affinity/pool.js';
import { type Points, searchedDistanceParam } from '../../affinity/space.js';
import { mean } from '../../core/arrays.js';
import type { FeatureMatrix } from '../../core/matrix.js';
import { choice, integer, type Params } from '../../core/params.js';
import { defineTableDetector } from '../../estimators/table-detector.js';
import { calibrationRowsParam, rowsWithin } from '../calibration-rows.js';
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
    const rows = rowsWithin(settings.calibrationRows, self.rows);
    const pool = CellPool.of(state, state.distance);
    pool.expectSearches(rows);
    const search = outsideGroup(self, (count, row) => pool.kNearest(count, self.values, row));
    return { state, scores: new Float64Array(rows).map((_, row) => scoreOf(search(state.k, row), state)) };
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
  cells: ({ rows, values }) => ({ count: rows, centres: values }),
  explain: (state, row) =>
    CellPool.of(state, state.distance)
      .kNearest(state.k, row.values)
      .map(({ cell, distance }) => ({ cell, response: 1 / (1 + distance) })),
});

function remember(
  { rows, width, values, levels }: FeatureMatrix,
  { k, method, distance }: Params<typeof params>,
): NormalRows {
  // Held-out and new rows must use the same k for their scores to be comparable.
  return { rows, width, values, levels, method, distance, k: Math.max(1, Math.min(k, rows - 1)) };
}

function scoreOf(nearest: Neighbour[], { k, method }: NormalRows): number {
  const distances = nearest.slice(0, k).map(({ distance }) => distance);
  // A lone training row has no neighbour.
  if (distances.length === 0) return 0;
  return method === 'mean' ? mean(distances) : distances[distances.length - 1];
}
