import { gather } from './arrays.js';
import { type Grouping, selectGrouping } from './grouping.js';
import type { Shareable } from './pieces.js';
import type { Column } from './table.js';

/** Preprocessed rows: scaled and encoded, with nothing missing unless the model asks to keep gaps. */
export interface FeatureMatrix extends Grouping, Shareable {
  rows: number;
  width: number;
  /** Row-major. Rows to be scored may lie outside the training range. */
  values: Float64Array;
  /**
   * Per column: 0 if numeric, else how many codes (0, 1, ...) the training rows can hold. A row to be scored may hold
   * a higher code, which equals no training value.
   */
  levels: Int32Array;
  names: readonly string[];
}

/** Training rows of at least two classes, each of which occurs. Classes are numbered from the most frequent. */
export interface LabelledMatrix extends FeatureMatrix {
  labels: Int32Array;
  classCount: number;
  /** The positive class, or else the rarest. */
  positive: number;
}

/** What a classifier is fitted on. */
export interface TrainingMatrix extends LabelledMatrix {
  /** The columns of the matrix, with each code's category. */
  columns: readonly Column[];
  /** The name of each class, by its number here. */
  classes: readonly string[];
}

export function selectMatrix(matrix: FeatureMatrix, rows: ArrayLike<number>): FeatureMatrix {
  const { width, values, levels, names } = matrix;
  const { groups, times, timing } = selectGrouping(matrix, matrix.rows, rows);
  return { rows: rows.length, width, values: gather(values, rows, width), levels, names, groups, times, timing };
}

/** A class may be absent from the rows selected. */
export function selectLabelledMatrix(matrix: LabelledMatrix, rows: ArrayLike<number>): LabelledMatrix {
  return labelMatrix(selectMatrix(matrix, rows), gather(matrix.labels, rows), matrix.classCount, matrix.positive);
}

export function labelMatrix(
  matrix: FeatureMatrix,
  labels: Int32Array,
  classCount: number,
  positive: number,
): LabelledMatrix {
  // No spread: V8 would give each such object a new hidden class, and compile the algorithm again for it.
  const { rows, width, values, levels, names, groups, times, timing } = matrix;
  return { rows, width, values, levels, names, groups, times, timing, labels, classCount, positive };
}

export const SCALINGS = ['minmax', 'standard', 'rank', 'log', 'asinh', 'none'] as const;

/** `minmax`, `rank` and `log` map the training values into [0, 1]. */
export type Scaling = (typeof SCALINGS)[number];

/** The form in which a model wants its rows. */
export interface MatrixFormat {
  /** The default of the model's `scale` parameter. */
  scale: Scaling;
  /**
   * `one-hot` turns each nominal column into numeric columns of 0 and 1. `raw` leaves categories as in `Features`, and
   * all gaps as NaN. `few-codes` bounds a column's categories as `one-hot` does, and leaves them as codes.
   */
  nominal: 'codes' | 'few-codes' | 'one-hot' | 'raw';
  /** `keep` leaves a missing number as NaN. A missing category has a code either way. */
  missing?: 'fill' | 'keep';
  /** With `one-hot` or `few-codes`, a classifier also gets target encodings of the pairs of categories that interact. */
  encodesPairs?: boolean;
}
