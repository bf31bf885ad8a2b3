import { mean, variance } from '../core/arrays.js';
import type { MetricSummary, MetricValues } from '../core/study.js';
import type { Target } from '../core/table.js';
import { confusionMetrics, countConfusion } from './confusion.js';
import type { Classified } from './out-of-fold.js';
import { areaUnderRoc, averagePrecision, detectionAt, rank, scoresOfClass } from './ranking.js';

type Truth = Omit<Target, 'name'>;

/** The class that precision and recall refer to: with more than two they are macro averages. */
export function focusOf({ classes, positive }: Omit<Truth, 'labels'>): number | undefined {
  return classes.length === 2 ? (positive ?? 1) : undefined;
}

/** With more than two classes, the areas are means of each class against the rest. */
export function classificationMetrics(truth: Truth, { scores, predicted }: Classified): MetricValues {
  const { classes, labels } = truth;
  const focus = focusOf(truth);
  const rankings = (focus === undefined ? [...classes.keys()] : [focus]).map((label) =>
    rank(scoresOfClass(scores, classes.length, label), labels, label),
  );
  return {
    ...confusionMetrics(countConfusion(classes, labels, predicted), focus),
    auc: summarise(rankings.map(areaUnderRoc)).mean,
    prAuc: summarise(rankings.map(averagePrecision)).mean,
  };
}

export const DETECTION_CLASSES = ['normal', 'anomalous'];

/** Labels and predictions are 1 for anomalous, and there is one score a row. */
export function detectionMetrics(labels: Int32Array, { scores, predicted }: Classified): MetricValues {
  const ranking = rank(scores, labels);
  return {
    ...confusionMetrics(countConfusion(DETECTION_CLASSES, labels, predicted), 1),
    auc: areaUnderRoc(ranking),
    prAuc: averagePrecision(ranking),
    detectionAt1: detectionAt(ranking, 0.01),
    detectionAt5: detectionAt(ranking, 0.05),
    detectionAt10: detectionAt(ranking, 0.1),
  };
}

/** Undefined values are left out and show in `n`; they are never averaged as 0. */
export function summarise(values: readonly (number | null)[]): MetricSummary {
  const defined = values.filter((value) => value !== null);
  const n = defined.length;
  return { mean: n > 0 ? mean(defined) : null, sd: n > 1 ? Math.sqrt(variance(defined)) : null, n };
}
