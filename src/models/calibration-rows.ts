import { LIMITS } from '../core/limits.js';
import { integer } from '../core/params.js';

/** Scoring every row against the others can be quadratic, and two thousand scores fix a quantile well. */
export const calibrationRowsParam = integer({
  summary: 'most training rows whose held-out scores set the threshold',
  default: 2_000,
  min: 1,
  max: LIMITS.rows,
  words: ['all'],
});

/** How many of `rows` rows a cap lets through. Rows arrive in random order, so the first are a fair sample. */
export function rowsWithin(cap: number | 'all', rows: number): number {
  return cap === 'all' ? rows : Math.min(cap, rows);
}
