import { dot, range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { real } from '../../core/params.js';
import { byRelevance, keepingColumns, relevanceOfColumns } from './selection.js';
import type { Step, StepInput } from './step.js';

const params = {
  maxCorrelation: real({
    summary: 'of numeric columns whose rank correlation is above this, keeps only one',
    default: 'none',
    words: ['none'],
    min: 0,
    max: 1,
  }),
};

/** Every pair is compared, on the first rows. They are a random sample, and fix a correlation to about 0.01. */
const MOST_COLUMNS = 2_000;
const SAMPLED_ROWS = 2_000;

/** Takes the columns from the most relevant to the class down, and drops each that is too correlated with a kept one. */
export const correlatedColumns: Step<Int32Array, typeof params> = {
  name: 'correlated-columns',
  params,
  fit(training, { maxCorrelation }) {
    if (maxCorrelation === 'none') return undefined;
    const { columns, labels } = training;
    const width = columns.length;
    if (width > MOST_COLUMNS) {
      throw new UserError(
        `maxCorrelation compares at most ${MOST_COLUMNS} columns, not ${width}. Add keepColumns=${MOST_COLUMNS}.`,
      );
    }
    const keptRanks: Float64Array[] = [];
    const kept = (labels ? byRelevance(relevanceOfColumns(training, labels)) : range(width)).filter((column) => {
      if (columns[column].type === 'nominal') return true;
      const ranks = unitRanks(training, column);
      if (keptRanks.some((other) => Math.abs(dot(ranks, other)) > maxCorrelation + 1e-12)) return false;
      keptRanks.push(ranks);
      return true;
    });
    return kept.sort();
  },
  ...keepingColumns,
};

/** A column's ranks, centred and of length 1, so that a dot product is Spearman's correlation. A gap ranks in the middle. */
function unitRanks(training: StepInput, column: number): Float64Array {
  const sample = training.readColumn(column).subarray(0, SAMPLED_ROWS);
  const sorted = sample.filter((value) => !Number.isNaN(value)).sort();
  const middles = new Map<number, number>();
  for (let start = 0, end = 1; start < sorted.length; start = end++) {
    while (sorted[end] === sorted[start]) end++;
    middles.set(sorted[start], (start + end - sorted.length) / 2);
  }
  const ranks = sample.map((value) => middles.get(value) ?? 0);
  const length = Math.sqrt(dot(ranks, ranks)) || 1;
  return ranks.map((rank) => rank / length);
}
