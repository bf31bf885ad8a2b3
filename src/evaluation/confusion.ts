import { ConfusionMatrix } from 'ml-confusion-matrix';
import { mean, sum } from '../core/arrays.js';
import type { ClassReport, Confusion, MetricValues } from '../core/study.js';

/** Adds rows to a confusion matrix, or starts one. Labels and predictions index its classes. */
export function countConfusion(
  classes: string[],
  actual: ArrayLike<number>,
  predicted: ArrayLike<number>,
  counts = classes.map(() => classes.map(() => 0)),
): Confusion {
  for (let row = 0; row < actual.length; row++) counts[actual[row]][predicted[row]]++;
  return { labels: classes, counts };
}

interface Outcomes {
  tp: number;
  fp: number;
  fn: number;
  tn: number;
}

/** Each class against the rest. Only the library's counts are used: its rates are NaN where ours are defined. */
function outcomesOf({ counts }: Confusion): Outcomes[] {
  const indices = counts.map((_, index) => index);
  const matrix = new ConfusionMatrix(counts, indices);
  const total = matrix.getTotalCount();
  return indices.map((label) => {
    const tp = matrix.getTruePositiveCount(label);
    const fp = matrix.getFalsePositiveCount(label);
    const fn = matrix.getFalseNegativeCount(label);
    return { tp, fp, fn, tn: total - tp - fp - fn };
  });
}

const ratio = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);
const recall = ({ tp, fn }: Outcomes) => ratio(tp, tp + fn);
const specificity = ({ tn, fp }: Outcomes) => ratio(tn, tn + fp);
const f1 = ({ tp, fp, fn }: Outcomes) => ratio(2 * tp, 2 * tp + fp + fn);
const precision = ({ tp, fp }: Outcomes) => ratio(tp, tp + fp);

/** A class that occurs but is never predicted counts as 0, or ignoring hard classes would raise the average. */
const strictPrecision = (outcomes: Outcomes) => precision(outcomes) ?? (outcomes.fn > 0 ? 0 : null);

function macro(classes: readonly Outcomes[], metric: (outcomes: Outcomes) => number | null): number | null {
  const defined = classes.map(metric).filter((value) => value !== null);
  return defined.length > 0 ? mean(defined) : null;
}

/** Matthews correlation of two classes; 0 when either the truth or the prediction never varies. */
export function binaryMcc(tp: number, fp: number, fn: number, tn: number): number {
  const spread = Math.sqrt((tp + fp) * (tp + fn)) * Math.sqrt((tn + fp) * (tn + fn));
  return spread > 0 ? (tp * tn - fp * fn) / spread : 0;
}

/** Precision, recall, F1 and specificity are the positive class's when there is one, else macro averages. */
export function confusionMetrics(confusion: Confusion, positive?: number): MetricValues {
  const classes = outcomesOf(confusion);
  const actual = classes.map(({ tp, fn }) => tp + fn);
  const predicted = classes.map(({ tp, fp }) => tp + fp);
  const total = sum(actual);
  const correct = sum(classes.map(({ tp }) => tp));
  const agreement = (a: number[], b: number[]) => sum(a.map((count, label) => count * b[label]));
  const chance = agreement(actual, predicted);
  const truthSpread = total ** 2 - agreement(actual, actual);
  const predictionSpread = total ** 2 - agreement(predicted, predicted);
  const macros = {
    macroPrecision: macro(classes, strictPrecision),
    macroRecall: macro(classes, recall),
    macroF1: macro(classes, f1),
  };
  const focus = positive === undefined ? undefined : classes[positive];
  return {
    accuracy: ratio(correct, total),
    balancedAccuracy: macros.macroRecall,
    precision: focus ? precision(focus) : macros.macroPrecision,
    recall: focus ? recall(focus) : macros.macroRecall,
    f1: focus ? f1(focus) : macros.macroF1,
    specificity: focus ? specificity(focus) : macro(classes, specificity),
    // Gorodkin's form, which is the usual one for two classes. Rows of one class alone say nothing about it.
    mcc: truthSpread > 0 ? (ratio(correct * total - chance, Math.sqrt(truthSpread * predictionSpread)) ?? 0) : null,
    kappa: truthSpread > 0 ? ratio(correct * total - chance, total ** 2 - chance) : null,
    ...macros,
    ...(focus && defectRates(focus)),
  };
}

/** The names used in defect prediction: probability of detection, of false alarm, and their G-mean. */
function defectRates(outcomes: Outcomes): MetricValues {
  const pd = recall(outcomes);
  const pf = ratio(outcomes.fp, outcomes.fp + outcomes.tn);
  return { pd, pf, gMean: pd === null || pf === null ? null : Math.sqrt(pd * (1 - pf)) };
}

export function classReports(confusion: Confusion): ClassReport[] {
  return outcomesOf(confusion).map((outcomes, index) => ({
    label: confusion.labels[index],
    support: outcomes.tp + outcomes.fn,
    precision: precision(outcomes),
    recall: recall(outcomes),
    f1: f1(outcomes),
  }));
}

const RARE_SHARE = 0.3;

/** True for two classes of which one has under 30% of the rows: accuracy then rewards ignoring it. */
export function hasRareClass(classCounts: ArrayLike<number>): boolean {
  return classCounts.length === 2 && Math.min(classCounts[0], classCounts[1]) < RARE_SHARE * sum(classCounts);
}
