/** Finds a feature that tells the classes apart by itself. It may be honest, but the user should know. */
import { concatenate, gather, positionsOfEach, sum } from '../../../core/arrays.js';
import type { Column } from '../../../core/table.js';
import type { ColumnValues } from '../cells.js';
import type { JointLabels } from './restating.js';

export const NEARLY_PERFECT = 0.97;
const FEWEST_OF_A_CLASS = 5;
const FEWEST_ROWS = 20;
/** Rows of each class. Nearly every column fails on the first sample, which keeps a wide table quick. */
const [GLANCE, LOOK] = [16, 500];
const PROMISING = 0.8;

/** Evenly spaced rows of each class, so that the cost of a search does not grow with the table's length. */
export interface Sample {
  rows: Int32Array;
  labels: Int32Array;
  /** For each class, what one of its rows adds to the balanced accuracy. */
  weights: number[];
  /** For each class, its rows in the whole table. */
  sizes: number[];
}

export function sampleOf({ labels, sizes: all }: JointLabels, most = LOOK): Sample | undefined {
  const shifted = labels.map((label) => label + 1);
  const members = positionsOfEach(shifted, all.length + 1).filter((rows, at) => at && rows.length >= FEWEST_OF_A_CLASS);
  const sizes = members.map(({ length }) => length);
  if (members.length < 2 || sum(sizes) < FEWEST_ROWS) return undefined;
  const spaced = members.map((rows) =>
    rows.slice(0, most).map((_, at, { length }) => rows[Math.floor((at * rows.length) / length)]),
  );
  return {
    rows: concatenate(spaced),
    labels: concatenate(spaced.map((rows, label) => rows.map(() => label))),
    weights: spaced.map(({ length }) => 1 / (length * members.length)),
    sizes,
  };
}

/** A test of whether a column's values give a balanced accuracy of nearly 1. */
export function separationTest(answers: JointLabels): (column: Column, values: ColumnValues) => boolean {
  const [glance, look] = [sampleOf(answers, GLANCE), sampleOf(answers)];
  if (!glance || !look) return () => false;
  // Each category, and being missing, can stand for one class at most.
  return (column, values) =>
    (column.type === 'numeric' || column.categories.length + 1 >= NEARLY_PERFECT * look.sizes.length) &&
    bestIntervals(gather(values, glance.rows), glance) >= PROMISING &&
    bestIntervals(gather(values, look.rows), look) >= NEARLY_PERFECT;
}

/**
 * The balanced accuracy of the best rule that cuts a sample's sorted values into intervals and gives each a class, by
 * the Viterbi algorithm. Each cut beyond those that the classes need costs a row, so that memorising earns nothing.
 */
export function bestIntervals(values: ColumnValues, { labels, weights }: Sample): number {
  const cut = Math.max(...weights);
  const keys = Array.from(values, (value) => (Number.isNaN(value) ? -Number.MAX_VALUE : value));
  const points = keys.map((value, at) => ({ label: labels[at], value })).sort((a, b) => a.value - b.value);
  /** For each class, the best score so far of a rule whose last interval has that class. */
  const scores = new Float64Array(weights.length);
  let [best, afterCut] = [0, 0];
  points.forEach(({ label, value }, at) => {
    if (at > 0 && value !== points[at - 1].value) afterCut = best - cut;
    scores[label] = Math.max(scores[label], afterCut) + weights[label];
    best = Math.max(best, scores[label]);
  });
  return best + (weights.length - 1) * cut;
}
