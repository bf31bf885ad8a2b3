/** Turns a model's predictions into `Evidence`, the input of every measure, and computes the measures. */
import { gather } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import type { Confusion, MetricValues } from '../../core/study.js';
import { findSizeColumn, type LabelledFeatures, type Target } from '../../core/table.js';
import { countConfusion, outcomesOf } from '../confusion.js';
import { rank, scoresOfClass } from '../ranking.js';
import { MEASURES } from './built-in.js';
import type { AnyMeasure, Evidence, EvidenceWith, Need } from './measure.js';
import { areProbabilities } from './probabilities.js';

type Truth = Pick<Target, 'classes' | 'labels' | 'positive'>;
type Scores = { scores: Float64Array; predicted: Int32Array };

export const DETECTION_CLASSES = ['normal', 'anomalous'];

/** The class that precision and recall refer to: with more than two they are macro averages. */
export function focusOf({ classes, positive }: Omit<Truth, 'labels'>): number | undefined {
  return classes.length === 2 ? (positive ?? 1) : undefined;
}

export function confusionEvidence(confusion: Confusion, positive?: number): Evidence {
  return { confusion, outcomes: outcomesOf(confusion), positive };
}

export function classificationEvidence(truth: Truth, { scores, predicted }: Scores): Evidence {
  const { classes, labels } = truth;
  const positive = focusOf(truth);
  return {
    ...confusionEvidence(countConfusion(classes, labels, predicted), positive),
    rankings: (positive === undefined ? [...classes.keys()] : [positive]).map((label) =>
      rank(scoresOfClass(scores, classes.length, label), labels, label),
    ),
    actual: labels,
    predicted,
    probabilities: areProbabilities(scores, classes.length) ? scores : undefined,
  };
}

/** Of a classifier's answers for some `rows` of a table, with the effort of reading them if the table gives it. */
export function tableEvidence(table: LabelledFeatures, answers: Scores & { rows: Int32Array }): Evidence {
  return evidenceOfRows(table, answers.rows)(answers);
}

/** The same, for any number of answers for those rows. */
export function evidenceOfRows(table: LabelledFeatures, rows: Int32Array): (answers: Scores) => Evidence {
  const truth = { ...table.target, labels: gather(table.target.labels, rows) };
  const effort = effortOf(table, rows);
  return (answers) => ({ ...classificationEvidence(truth, answers), ...(effort && { effort }) });
}

function effortOf({ effort, columns, values }: LabelledFeatures, rows: Int32Array): Evidence['effort'] {
  if (effort) return gather(effort, rows);
  const size = findSizeColumn(columns);
  return size < 0 ? undefined : Float64Array.from(rows, (row) => values[row * columns.length + size]);
}

/** Labels and predictions are 1 for anomalous, and there is one score a row. */
export function detectionEvidence(labels: Int32Array, { scores, predicted }: Scores): Evidence {
  return {
    ...confusionEvidence(countConfusion(DETECTION_CLASSES, labels, predicted), 1),
    rankings: [rank(scores, labels)],
    actual: labels,
    predicted,
    anomalyScores: scores,
  };
}

/** The value of each measure for which the evidence has all that it needs. */
export function measureAll(evidence: Evidence, measures: readonly AnyMeasure[] = MEASURES): MetricValues {
  const values: MetricValues = {};
  for (const measure of measures) {
    if (measure.needs?.some((need) => evidence[need] === undefined)) continue;
    const value = measure.compute(evidence as EvidenceWith<Need>);
    if (value !== null && typeof value !== 'number') {
      throw new UserError(`The measure ${measure.key} must give a number or null, not ${typeof value}.`);
    }
    // A division by zero leaves a measure undefined.
    values[measure.key] = Number.isFinite(value) ? value : null;
  }
  return values;
}
