import { range } from '../core/arrays.js';
import type { ColumnEffects } from '../core/definitions.js';
import type { Features } from '../core/table.js';
import { type PlainValue, toPlainValue } from '../preprocess/rows.js';

/** A column that contributes to a row's prediction. Values are in the user's units, with null for missing. */
export interface ColumnReason {
  column: string;
  value: PlainValue;
  /** What a normal row has there, or for a classifier, a row of the `rival` class. */
  expected: PlainValue;
  /** The class that came second. */
  rival?: string;
  /** How much the value adds to the anomaly score, or to the log odds against the rival. */
  effect: number;
}

/** The columns' effects in the user's own columns, and for a classifier each row's rival. */
export interface Explained extends ColumnEffects {
  rivals?: string[];
}

/** The text of a category that the model does not know. */
export type UnseenText = (row: number, column: number) => string;

const MOST_REASONS = 5;
/** A reason is listed only if its effect is at least this share of the strongest. */
const LEAST_SHARE = 0.05;

/** Each row's strongest reasons, strongest first. */
export function listReasons(
  { columns, rows, values }: Features,
  { effects, expected, rivals }: Explained,
  textOf: UnseenText,
): ColumnReason[][] {
  const width = columns.length;
  return Array.from({ length: rows }, (_, row) => {
    const own = effects.subarray(row * width, (row + 1) * width);
    const ranked = range(width)
      .filter((column) => own[column] > 0)
      .sort((a, b) => own[b] - own[a] || a - b);
    const strong = ranked.slice(0, MOST_REASONS).filter((column) => own[column] >= LEAST_SHARE * own[ranked[0]]);
    return Array.from(strong, (column) => {
      const at = row * width + column;
      return {
        column: columns[column].name,
        value: toPlainValue(columns[column], values[at]) ?? (Number.isNaN(values[at]) ? null : textOf(row, column)),
        expected: toPlainValue(columns[column], expected[at]),
        ...(rivals && { rival: rivals[row] }),
        effect: own[column],
      };
    });
  });
}
