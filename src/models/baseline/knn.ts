import { searchedDistanceParam } from '../../affinity/space.js';
import { integer } from '../../core/params.js';
import { defineClassifier } from '../../estimators/classifier.js';
import { labelledCells, leaveOneOutScores, nearestCellVote, votersParam } from '../nearest-cells.js';

export const knn = defineClassifier({
  name: 'knn',
  summary: 'The k nearest training rows vote.',
  citation: 'Cover and Hart (1967), Nearest neighbor pattern classification',
  baseline: true,
  params: { k: integer({ ...votersParam(5), tune: 'log:1..30' }), distance: searchedDistanceParam },
  space: { scale: 'minmax', nominal: 'codes' },
  fit: (training, params) => labelledCells(training, training.values, training.labels, params),
  fitHoldingOut(training, params) {
    const state = labelledCells(training, training.values, training.labels, params);
    return { state, scores: leaveOneOutScores(state, training) };
  },
  ...nearestCellVote,
});
