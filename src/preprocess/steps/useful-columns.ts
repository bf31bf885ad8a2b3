import { LIMITS } from '../../core/limits.js';
import { integer } from '../../core/params.js';
import { byRelevance, keepingColumns, relevanceOfColumns } from './selection.js';
import type { Step } from './step.js';

/** Most models take time and memory in proportion to the values, and columns past these are mostly noise. */
export const AUTO_COLUMNS = 2_000;
const AUTO_VALUES = 10_000_000;

/** Whether `keepColumns=auto` drops columns of training data of this size. */
export const isTooWide = (rows: number, width: number): boolean => width > AUTO_COLUMNS && rows * width > AUTO_VALUES;

const params = {
  keepColumns: integer({
    summary: `keeps the columns that depend on the class (useful), or this many that depend on it most; auto keeps ${AUTO_COLUMNS} of a table of over ${AUTO_VALUES / 1e6} million values, else all`,
    default: 'auto',
    words: ['auto', 'all', 'useful'],
    min: 1,
    max: LIMITS.columns,
  }),
};

/** The normal deviate of p = 0.05. */
const SIGNIFICANT = 1.645;

/** Drops the columns that a univariate test finds independent of the class. One always stays. */
export const usefulColumns: Step<Int32Array, typeof params> = {
  name: 'useful-columns',
  params,
  needsLabels: true,
  fit(training, settings) {
    const auto = isTooWide(training.rows, training.columns.length) ? AUTO_COLUMNS : 'all';
    const keepColumns = settings.keepColumns === 'auto' ? auto : settings.keepColumns;
    if (keepColumns === 'all' || !training.labels) return undefined;
    const relevance = relevanceOfColumns(training, training.labels);
    const count = keepColumns === 'useful' ? relevance.filter((z) => z > SIGNIFICANT).length : keepColumns;
    return byRelevance(relevance).slice(0, Math.max(1, count)).sort();
  },
  ...keepingColumns,
};
