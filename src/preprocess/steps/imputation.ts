import { range } from '../../core/arrays.js';
import type { RowMajor, Step, StepInput } from './step.js';

/** Gaps count as anomalous in the columns that together have them in at most this share of the normal rows. */
const RARE_GAPS = 0.01;

/**
 * A missing number takes the training mean, except in two cases where only the gap carries information: a column that has
 * one value, and a detector's column that had next to no gaps in training. There it takes a value outside the range.
 * Each column has its fill; a nominal one has NaN.
 */
export const imputation: Step<Float64Array> = {
  name: 'imputation',
  fit(training, { missing, nominal }) {
    if (missing === 'keep' || nominal === 'raw') return undefined;
    return fitFills(training, training.labels ? [] : columnsWithRareGaps(training));
  },
  apply: fillGaps,
  /** A detector that learned the rare gaps as outlying values would take them for normal. */
  applyToTraining(_, training) {
    const hasGaps = training.summary().counts.some((count) => count < training.rows);
    return hasGaps ? fillGaps(fitFills(training, []), training.matrix()) : training.matrix();
  },
};

function columnsWithRareGaps(training: StepInput): Int32Array {
  const { counts } = training.summary();
  let gaps = 0;
  return range(counts.length)
    .sort((a, b) => counts[b] - counts[a] || a - b)
    .filter((column) => {
      gaps += training.rows - counts[column];
      return gaps <= RARE_GAPS * training.rows;
    });
}

function fitFills(training: StepInput, alarming: Iterable<number>): Float64Array {
  const { low, high, means, counts } = training.summary();
  const isAlarming = new Set(alarming);
  return means.map((mean, column) => {
    if (training.columns[column].type !== 'numeric') return Number.NaN;
    const span = high[column] - low[column];
    const isPresence = span === 0 && counts[column] > 0 && counts[column] < training.rows;
    if (!isPresence && !isAlarming.has(column)) return mean;
    const margin = span || Math.max(1, Math.abs(mean));
    return high[column] - mean >= mean - low[column] ? high[column] + margin : low[column] - margin;
  });
}

function fillGaps(fills: Float64Array, matrix: RowMajor): RowMajor {
  const { width, values } = matrix;
  for (let at = 0; at < values.length; at++) if (Number.isNaN(values[at])) values[at] = fills[at % width];
  return matrix;
}
