import { range } from '../../core/arrays.js';
import type { MatrixFormat } from '../../core/matrix.js';
import { type Column, UNSEEN_CATEGORY } from '../../core/table.js';
import type { Step, StepInput } from './step.js';

export interface Pooled {
  column: number;
  /** The categories that stay. The pool is numbered after them. */
  kept: Int32Array;
  /** What each category becomes, and what a new one does. */
  numbers: Int32Array;
  unseen: number;
}

export const MOST_INDICATORS = 64;
/** Unseen categories are expected in a column where over this share of the rows have a category that occurs once. */
const NEW_SHARE = 0.01;

/** Whether one indicator for each category would cost too much. */
export const hasManyCategories = (column: Column): boolean =>
  column.type === 'nominal' && column.categories.length > MOST_INDICATORS;

export const boundsCategories = (nominal: MatrixFormat['nominal']): boolean =>
  nominal === 'one-hot' || nominal === 'few-codes';

/**
 * Pools rare categories, for two reasons. One-hot encoding must stay narrow. And a detector must not flag an unseen
 * category where those are common: by the Good-Turing estimate, as common as rows whose category occurs only once.
 */
export const rareCategories: Step<Pooled[]> = {
  name: 'rare-categories',
  fit(training, { nominal }) {
    const pooled = training.columns.flatMap((own, column): Pooled[] => {
      const isBounded = boundsCategories(nominal) && holdsManyCategories(training, column);
      if (own.type !== 'nominal' || nominal === 'raw' || (training.labels && !isBounded)) return [];
      const { sizes, isShared } = countCategories(training, column, own.categories.length);
      const seen = range(sizes.length).filter((category) => sizes[category] > 0);
      const lone = seen.filter((category) => !isShared[category]);
      const isOpen = lone.length > 1 && lone.reduce((rows, one) => rows + sizes[one], 0) > NEW_SHARE * training.rows;
      const fewest = isBounded ? training.rows / MOST_INDICATORS : 0;
      const kept = seen.filter((category) => sizes[category] >= fewest && (isShared[category] || !isOpen));
      if (kept.length === seen.length) return [];
      const unseen = isOpen || training.labels ? kept.length : UNSEEN_CATEGORY;
      const numbers = sizes.map((size) => (size > 0 ? kept.length : unseen));
      for (const [number, category] of kept.entries()) numbers[category] = number;
      return [{ column, kept, numbers, unseen }];
    });
    return pooled.length > 0 ? pooled : undefined;
  },
  apply(pooled, matrix) {
    const { width, values } = matrix;
    for (const { column, numbers, unseen } of pooled) {
      for (let at = column; at < values.length; at += width) {
        if (!Number.isNaN(values[at])) values[at] = values[at] >= 0 ? numbers[values[at]] : unseen;
      }
    }
    return matrix;
  },
  columns(pooled, before) {
    const after = [...before];
    for (const { column, kept } of pooled) {
      const own = before[column];
      if (own.type !== 'nominal') continue;
      after[column] = { ...own, categories: [...Array.from(kept, (category) => own.categories[category]), '(rare)'] };
    }
    return after;
  },
  undo(pooled, { column, value }) {
    const own = pooled.find((one) => one.column === column);
    return { column, value: own && value >= 0 ? (own.kept[value] ?? UNSEEN_CATEGORY) : value };
  },
};

/** Each category's rows, and whether they lie in more than one group. */
function countCategories(training: StepInput, column: number, count: number) {
  const values = training.readColumn(column);
  const sizes = new Int32Array(count);
  const firstUnits = new Int32Array(count);
  const isShared = new Uint8Array(count);
  for (let row = 0; row < values.length; row++) {
    const category = values[row];
    if (!(category >= 0)) continue;
    const unit = training.groups?.[row] ?? row;
    if (sizes[category]++ === 0) firstUnits[category] = unit;
    else if (firstUnits[category] !== unit) isShared[category] = 1;
  }
  return { sizes, isShared };
}

/** Whether the training rows hold too many of a column's categories to give each an indicator. */
export function holdsManyCategories(training: StepInput, column: number): boolean {
  return (
    hasManyCategories(training.columns[column]) &&
    new Set(training.readColumn(column).filter((value) => value >= 0)).size > MOST_INDICATORS
  );
}
