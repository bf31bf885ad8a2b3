/** Whether a classifier's probabilities come true as often as they say. */
import { argMax, sum } from '../../core/arrays.js';
import { percentText } from '../../core/phrases.js';
import type { ResultDetails, Study } from '../../core/study.js';
import { calibrationError } from '../../evaluation/curves.js';
import type { PrintedTable } from '../document.js';
import { counted, largest, markBest, metricFigure, metricHeading, metricText, percentFigure } from '../phrases.js';
import { baselineNotes, markedLabel, meanOf } from './results.js';

type DetailedResult = Study['results'][number];

export const SCORING_RULES = ['brier', 'logLoss'];

export interface Calibration {
  result: DetailedResult;
  bins: NonNullable<ResultDetails['reliability']>;
  error: number;
  /** The mean probability, and how often it came true. */
  predicted: number;
  observed: number;
}

/** Of the models whose scores are probabilities: for the others the Brier score is undefined. */
export function calibrationsOf(results: readonly DetailedResult[]): Calibration[] {
  return results.flatMap((result) => {
    const bins = result.details.reliability;
    if (!bins?.length || result.metrics.brier?.mean === null) return [];
    const average = (side: 'predicted' | 'observed') =>
      sum(bins.map((bin) => bin.count * bin[side])) / sum(bins.map(({ count }) => count));
    return {
      result,
      bins,
      error: calibrationError(bins),
      predicted: average('predicted'),
      observed: average('observed'),
    };
  });
}

export function calibratedClass({ result }: Calibration): string {
  return result.confusion.labels.length > 2 ? 'the likeliest class' : 'the positive class';
}

export function calibrationTables(results: readonly DetailedResult[]): PrintedTable[] {
  const calibrations = calibrationsOf(results);
  if (calibrations.length === 0) return [];
  const own = calibrations.map(({ result }) => result);
  const rules = SCORING_RULES.filter((metric) => own.some((result) => meanOf(result, metric) !== null));
  const losses = rules.map((metric) => {
    const means = own.map((result) => meanOf(result, metric));
    const like = largest(means);
    return markBest(
      metric,
      means.map((mean) => metricFigure(metric, mean, like)),
    );
  });
  return [
    {
      title: `Calibration of the probability of ${calibratedClass(calibrations[0])}`,
      columns: [
        'Model',
        'Calibration error, in points',
        'Mean probability %',
        'Came true %',
        ...rules.map(metricHeading),
      ],
      rows: calibrations.map(({ result, error, predicted, observed }, row) => [
        markedLabel(result),
        ...[error, predicted, observed].map(percentFigure),
        ...losses.map((column) => column[row]),
      ]),
      notes: [
        'The calibration error is over ten equal bins of all test predictions. With few rows, chance alone raises it.',
        ...baselineNotes(own),
      ],
    },
  ];
}

/** How far the best model's probabilities are off and where, and whose are the best. */
export function calibrationText(results: readonly DetailedResult[]): string[] {
  const calibrations = calibrationsOf(results);
  if (calibrations.length === 0) return [];
  const [{ result, error, bins }] = calibrations;
  const worst = bins[argMax(bins.map(({ predicted, observed, count }) => count * Math.abs(predicted - observed)))];
  const scored = calibrations.flatMap(({ result: own }) => {
    const brier = meanOf(own, 'brier');
    return brier === null ? [] : { label: own.label, brier };
  });
  const [best] = scored.sort((a, b) => a.brier - b.brier);
  const sentences = [
    `The probabilities of ${result.label} are off by ${percentFigure(error).text} points on average (calibration error, which chance alone raises when rows are few).`,
    error > 0 &&
      `The largest part of that is from ${counted(worst.count, 'prediction')} of about ${percentText(worst.predicted)}, of which ${percentText(worst.observed)} came true.`,
    scored.length > 1 && `${best.label} has the lowest Brier score, ${metricText('brier', best.brier)}.`,
  ];
  return [sentences.filter(Boolean).join(' ')];
}
