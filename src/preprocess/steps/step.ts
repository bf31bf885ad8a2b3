import type { Grouping } from '../../core/grouping.js';
import type { MatrixFormat } from '../../core/matrix.js';
import type { ParamSchema, Params } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import type { Column } from '../../core/table.js';
import type { ColumnSummary } from '../../kernels/columns.js';

/** Row-major. A nominal value is an index into its column's categories; NaN is missing. */
export interface RowMajor {
  rows: number;
  width: number;
  values: Float64Array;
}

/** What a classifier's training rows have beyond a detector's, which are all normal. */
export interface Supervision {
  labels: Int32Array;
  random: Random;
  /** Inner folds of the training rows. */
  split(count: number): { train: Int32Array; test: Int32Array }[];
}

/** The training rows as the earlier steps left them. */
export interface StepInput extends Grouping, Partial<Supervision> {
  rows: number;
  columns: readonly Column[];
  /** One column's values. The next call overwrites them. */
  readColumn(column: number): Float64Array;
  /** The first step that asks for this, or for the summary, costs a copy of the rows. */
  matrix(): RowMajor;
  summary(): ColumnSummary;
}

export interface StepSettings extends MatrixFormat {
  /** The classifier has `distance=learned`. */
  learnsDistance?: boolean;
}

/** One value, and the place of its column. */
export interface PlacedValue {
  column: number;
  value: number;
}

/** One stage between the user's rows and an algorithm's. `Learned` is plain data, which a model file stores. */
export interface Step<Learned = unknown, Schema extends ParamSchema = Record<never, never>> {
  /** Model files know the step by this. */
  name: string;
  /** Parameters that every table model then takes. */
  params?: Schema;
  /**
   * The step learns from the classes. It and its parameters are then for classifiers only, and once it has run, only
   * rows that it never saw count as held out.
   */
  needsLabels?: boolean;
  /** Returns undefined when there is nothing to do. */
  fit(training: StepInput, settings: StepSettings & Params<Schema>): Learned | undefined;
  /** Treats each row on its own, and may overwrite it. */
  apply(learned: Learned, rows: RowMajor): RowMajor;
  /** `apply` overwrites nothing, so it can read a table that was not copied for it. */
  keepsInput?: boolean;
  /** Takes the place of `apply` for the training rows, where those need other treatment than new ones. */
  applyToTraining?(learned: Learned, training: StepInput): RowMajor;
  /** The summary after the step, where it follows from the one before. That spares two passes over the rows. */
  summary?(learned: Learned, before: ColumnSummary): ColumnSummary | undefined;
  /** The columns after the step, if it changes them. */
  columns?(learned: Learned, before: readonly Column[]): Column[];
  /** What a cell was before the step, if it moves or rescales cells. Explanations use this to report in the user's units. */
  undo?(learned: Learned, cell: PlacedValue): PlacedValue;
}

/** A column's values without the missing ones. The next read of a column overwrites them. */
export function knownValues(training: StepInput, column: number): Float64Array {
  const values = training.readColumn(column);
  let count = 0;
  for (let row = 0; row < values.length; row++) if (!Number.isNaN(values[row])) values[count++] = values[row];
  return values.subarray(0, count);
}
