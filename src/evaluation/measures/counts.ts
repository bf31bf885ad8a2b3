/** Measures of the confusion matrix. */
import { dot, sum } from '../../core/arrays.js';
import { f1Of, type Outcomes, precisionOf, ratio, recallOf } from '../confusion.js';
import { summarise } from '../summary.js';
import { type Evidence, measure } from './measure.js';

type Rate = (outcomes: Outcomes) => number | null;

const specificityOf: Rate = ({ tn, fp }) => ratio(tn, tn + fp);
const falseAlarmsOf: Rate = ({ tn, fp }) => ratio(fp, tn + fp);
/** A class that occurs but is never predicted counts as 0, or ignoring hard classes would raise the average. */
const strictPrecisionOf: Rate = (outcomes) => precisionOf(outcomes) ?? (outcomes.fn > 0 ? 0 : null);

const macro =
  (rate: Rate) =>
  ({ outcomes }: Evidence) =>
    summarise(outcomes.map(rate)).mean;

const positiveOrMacro =
  (rate: Rate, averaged = rate) =>
  (evidence: Evidence) =>
    evidence.positive === undefined ? macro(averaged)(evidence) : rate(evidence.outcomes[evidence.positive]);

/** Counts of pairs of rows, on which agreement beyond chance is built. */
function agreementOf({ outcomes }: Evidence) {
  const actual = Float64Array.from(outcomes, ({ tp, fn }) => tp + fn);
  const predicted = Float64Array.from(outcomes, ({ tp, fp }) => tp + fp);
  const total = sum(actual);
  const chance = dot(actual, predicted);
  return {
    excess: sum(outcomes.map(({ tp }) => tp)) * total - chance,
    greatestExcess: total ** 2 - chance,
    truthSpread: total ** 2 - dot(actual, actual),
    predictionSpread: total ** 2 - dot(predicted, predicted),
  };
}

const OR_MACRO = 'With more than two classes, the mean over classes.';

export const accuracy = measure({
  key: 'accuracy',
  heading: 'Accuracy',
  explanation: 'The share of rows whose class is predicted correctly.',
  percent: true,
  compute: ({ outcomes }) => ratio(sum(outcomes.map(({ tp }) => tp)), sum(outcomes.map(({ tp, fn }) => tp + fn))),
});

export const balancedAccuracy = measure({
  key: 'balancedAccuracy',
  heading: 'Balanced accuracy',
  explanation: "The mean of the classes' recalls, so that a rare class counts as much as a common one.",
  percent: true,
  compute: macro(recallOf),
});

export const precision = measure({
  key: 'precision',
  heading: 'Precision',
  explanation: `The share of the rows predicted positive that are positive. ${OR_MACRO}`,
  percent: true,
  compute: positiveOrMacro(precisionOf, strictPrecisionOf),
});

export const recall = measure({
  key: 'recall',
  heading: 'Recall',
  explanation: `The share of the positive rows that are found. ${OR_MACRO}`,
  percent: true,
  compute: positiveOrMacro(recallOf),
});

export const f1 = measure({
  key: 'f1',
  heading: 'F1',
  explanation: `The harmonic mean of precision and recall. ${OR_MACRO}`,
  percent: true,
  compute: positiveOrMacro(f1Of),
});

export const specificity = measure({
  key: 'specificity',
  heading: 'Specificity',
  explanation: `The share of the negative rows that are predicted negative. ${OR_MACRO}`,
  percent: true,
  compute: positiveOrMacro(specificityOf),
});

export const mcc = measure({
  key: 'mcc',
  heading: 'MCC',
  explanation: 'Matthews correlation of prediction and truth: 1 is perfect, and 0 is chance or a constant prediction.',
  range: [-1, 1],
  compute(evidence) {
    // Gorodkin's form, which is the usual one for two classes. Rows of one class alone say nothing about it.
    const { excess, truthSpread, predictionSpread } = agreementOf(evidence);
    return truthSpread > 0 ? (ratio(excess, Math.sqrt(truthSpread * predictionSpread)) ?? 0) : null;
  },
});

export const kappa = measure({
  key: 'kappa',
  heading: 'Kappa',
  explanation: "Cohen's kappa: accuracy beyond what guessing by class shares gets. 1 is perfect, and 0 is chance.",
  range: [-1, 1],
  compute(evidence) {
    const { excess, greatestExcess, truthSpread } = agreementOf(evidence);
    return truthSpread > 0 ? ratio(excess, greatestExcess) : null;
  },
});

export const macroPrecision = measure({
  key: 'macroPrecision',
  heading: 'Macro precision',
  explanation: "The mean of the classes' precisions. A class that occurs but is never predicted counts as 0.",
  percent: true,
  compute: macro(strictPrecisionOf),
});

export const macroRecall = measure({
  key: 'macroRecall',
  heading: 'Macro recall',
  explanation: "The mean of the classes' recalls.",
  percent: true,
  compute: macro(recallOf),
});

export const macroF1 = measure({
  key: 'macroF1',
  heading: 'Macro F1',
  explanation: "The mean of the classes' F1.",
  percent: true,
  compute: macro(f1Of),
});

export const pd = measure({
  key: 'pd',
  heading: 'pd',
  explanation: "Probability of detection: defect prediction's name for recall.",
  percent: true,
  needs: ['positive'],
  compute: ({ outcomes, positive }) => recallOf(outcomes[positive]),
});

export const pf = measure({
  key: 'pf',
  heading: 'pf',
  explanation: 'Probability of false alarm: the share of the negative rows that are predicted positive.',
  percent: true,
  lowerIsBetter: true,
  needs: ['positive'],
  compute: ({ outcomes, positive }) => falseAlarmsOf(outcomes[positive]),
});

export const gMean = measure({
  key: 'gMean',
  heading: 'G-mean',
  explanation: 'The geometric mean of recall and specificity.',
  range: [0, 1],
  needs: ['positive'],
  compute(evidence) {
    const [found, alarms] = [pd.compute(evidence), pf.compute(evidence)];
    return found === null || alarms === null ? null : Math.sqrt(found * (1 - alarms));
  },
});
