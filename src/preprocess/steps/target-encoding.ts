import { countClasses, countEach, gather, range } from '../../core/arrays.js';
import { checkLimit } from '../../core/limits.js';
import type { Column } from '../../core/table.js';
import { boundsCategories, holdsManyCategories } from './rare-categories.js';
import type { RowMajor, Step, StepInput, Supervision } from './step.js';

export interface TargetEncoding {
  /** The columns before the new ones. */
  width: number;
  /** How many classes, from the most frequent, get a new column for each encoded one. */
  classes: number;
  /** `leanings` are categories x classes: a class's share in the category, less its share of all rows. */
  encoded: { column: number; leanings: Float32Array }[];
}

const MOST_CLASSES = 16;
const FOLDS = 10;
/** Additive smoothing: each category gets this many more rows, with the classes in their overall shares. */
const PRIOR_ROWS = 2;

/** How many new columns an encoded one gets. */
export const countEncodedClasses = (classes: number): number => Math.min(MOST_CLASSES, classes - 1);

/**
 * Target encoding (Micci-Barreca 2001), for columns with too many categories to one-hot encode. A new column holds how
 * far a class's share in the row's category is above its usual share. It is cross-fitted for the training rows.
 */
export const targetEncoding: Step<TargetEncoding> = {
  name: 'target-encoding',
  needsLabels: true,
  fit(training, { nominal }) {
    const { columns, labels, rows } = training;
    if (!boundsCategories(nominal) || !labels) return undefined;
    const classes = countEncodedClasses(countClasses(labels));
    const encoded = Array.from(range(columns.length))
      .filter((column) => holdsManyCategories(training, column))
      .map((column) => ({ column, leanings: fitLeanings(training, labels, column, classes, range(rows)) }));
    return encoded.length * classes > 0 ? { width: columns.length, classes, encoded } : undefined;
  },
  apply(encoding, rows) {
    const wide = widen(encoding, rows);
    writeLeanings(encoding, wide, range(wide.rows));
    return wide;
  },
  applyToTraining(encoding, training) {
    const wide = widen(encoding, training.matrix());
    const { labels, split } = training as Supervision;
    for (const { train, test } of split(FOLDS)) {
      const encoded = encoding.encoded.map(({ column }) => ({
        column,
        leanings: fitLeanings(training, labels, column, encoding.classes, train),
      }));
      writeLeanings({ ...encoding, encoded }, wide, test);
    }
    return wide;
  },
  columns: ({ classes, encoded }, before) => [
    ...before,
    ...encoded.flatMap(({ column }) =>
      Array.from(
        range(classes),
        (label): Column => ({ name: `${before[column].name}:class${label + 1}`, type: 'numeric' }),
      ),
    ),
  ],
  undo: ({ width, classes, encoded }, cell) =>
    cell.column < width
      ? cell
      : { column: encoded[Math.floor((cell.column - width) / classes)].column, value: Number.NaN },
};

function fitLeanings(
  training: StepInput,
  labels: Int32Array,
  column: number,
  classes: number,
  rows: Int32Array,
): Float32Array {
  const own = training.columns[column];
  const values = training.readColumn(column);
  const sizes = new Int32Array(own.type === 'nominal' ? own.categories.length : 0);
  const counts = new Float32Array(sizes.length * classes);
  for (const row of rows) {
    if (!(values[row] >= 0)) continue;
    sizes[values[row]]++;
    if (labels[row] < classes) counts[values[row] * classes + labels[row]]++;
  }
  const classSizes = countEach(gather(labels, rows), classes);
  return counts.map((count, at) => {
    const size = sizes[Math.floor(at / classes)];
    return (count - (size * classSizes[at % classes]) / rows.length) / (size + PRIOR_ROWS);
  });
}

/** The new columns start at 0, which a missing or an unknown category keeps. */
function widen({ classes, encoded }: TargetEncoding, { rows, width, values }: RowMajor): RowMajor {
  const wider = width + classes * encoded.length;
  checkLimit('values', rows * wider, 'values once nominal columns are encoded');
  const wide = new Float64Array(rows * wider);
  for (let row = 0; row < rows; row++) wide.set(values.subarray(row * width, (row + 1) * width), row * wider);
  return { rows, width: wider, values: wide };
}

function writeLeanings({ width, classes, encoded }: TargetEncoding, wide: RowMajor, rows: Int32Array): void {
  for (const [place, { column, leanings }] of encoded.entries()) {
    for (const row of rows) {
      const category = wide.values[row * wide.width + column];
      const to = row * wide.width + width + place * classes;
      for (let label = 0; category >= 0 && label < classes; label++)
        wide.values[to + label] = leanings[category * classes + label];
    }
  }
}
