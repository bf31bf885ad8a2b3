/** Measures of how well scores put positive rows first, whatever the threshold. */
import { gather, range } from '../../core/arrays.js';
import { areaUnderRoc, averagePrecision, detectionAt, rocAuc } from '../ranking.js';
import { summarise } from '../summary.js';
import { measure } from './measure.js';

const AGAINST_REST = 'With more than two classes, the mean of each against the rest.';

export const auc = measure({
  key: 'auc',
  heading: 'AUC',
  explanation: `The area under the ROC curve: the chance that a positive row outscores a negative one. ${AGAINST_REST}`,
  range: [0, 1],
  needs: ['rankings'],
  compute: ({ rankings }) => summarise(rankings.map(areaUnderRoc)).mean,
});

export const prAuc = measure({
  key: 'prAuc',
  heading: 'PR AUC',
  explanation: `Average precision: the area under the precision-recall curve. ${AGAINST_REST}`,
  range: [0, 1],
  needs: ['rankings'],
  compute: ({ rankings }) => summarise(rankings.map(averagePrecision)).mean,
});

export const detectionRate = <Percent extends number>(percent: Percent) =>
  measure({
    key: `detectionAt${percent}`,
    heading: `Found at ${percent}% FA`,
    explanation: `The best recall of any threshold that gives at most ${percent}% false alarms on the test data.`,
    percent: true,
    needs: ['rankings', 'anomalyScores'],
    compute: ({ rankings }) => detectionAt(rankings[0], percent / 100),
  });

export const aucWithoutCopies = measure({
  key: 'aucWithoutCopies',
  heading: 'AUC without copies',
  explanation: 'The AUC without the test traces that equal a training trace.',
  range: [0, 1],
  needs: ['actual', 'anomalyScores', 'isCopy'],
  compute({ actual, anomalyScores, isCopy }) {
    const fresh = range(actual.length).filter((row) => isCopy[row] === 0);
    return rocAuc(gather(anomalyScores, fresh), gather(actual, fresh));
  },
});
