import { countClasses, countEach, gather, range } from '../../core/arrays.js';
import { checkLimit } from '../../core/limits.js';
import type { Column } from '../../core/table.js';
import { combine, findPairs, type Pairing, PRIOR_ROWS, placeOf } from './category-pairs.js';
import { boundsCategories, holdsManyCategories } from './rare-categories.js';
import type { RowMajor, Step, StepInput, Supervision } from './step.js';

export interface TargetEncoding {
  /** The columns before the new ones. */
  width: number;
  /** How many classes, from the most frequent, get a new column for each encoded one. */
  classes: number;
  /** `leanings` are categories x classes: a class's share in the category, less its share of all rows. */
  encoded: (Source & { leanings: Float32Array })[];
}

/** A nominal column or, with `pairing`, the combinations of two. */
interface Source {
  column: number;
  pairing?: Pairing;
}

const MOST_CLASSES = 16;
const FOLDS = 10;

/** How many new columns an encoded one gets. */
export const countEncodedClasses = (classes: number): number => Math.min(MOST_CLASSES, classes - 1);

/**
 * Target encoding (Micci-Barreca 2001), for columns with too many categories to one-hot encode, and for interacting
 * pairs. A new column holds how far a class's share in the row's category is above its overall share. It is
 * cross-fitted for the training rows.
 */
export const targetEncoding: Step<TargetEncoding> = {
  name: 'target-encoding',
  needsLabels: true,
  fit(training, { nominal, encodesPairs }) {
    const { columns, labels, rows } = training;
    if (!boundsCategories(nominal) || !labels) return undefined;
    const classes = countEncodedClasses(countClasses(labels));
    const sources: Source[] = [
      ...Array.from(range(columns.length), (column) => ({ column })).filter(({ column }) =>
        holdsManyCategories(training, column),
      ),
      ...(encodesPairs ? findPairs(training, labels, classes) : []),
    ];
    const encoded = sources.map((source) => ({
      ...source,
      leanings: leaningsFitter(training, labels, source, classes)(range(rows)),
    }));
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
    const fitters = encoding.encoded.map((source) => leaningsFitter(training, labels, source, encoding.classes));
    for (const { train, test } of split(FOLDS)) {
      const encoded = encoding.encoded.map((source, at) => ({ ...source, leanings: fitters[at](train) }));
      writeLeanings({ ...encoding, encoded }, wide, test);
    }
    return wide;
  },
  columns: ({ classes, encoded }, before) => [
    ...before,
    ...encoded.flatMap(({ column, pairing }) => {
      const name = before[column].name + (pairing ? `*${before[pairing.other].name}` : '');
      return Array.from(
        range(classes),
        (label): Column => ({ name: `${name}:class${label + 1}`, type: 'numeric', fromLabels: true }),
      );
    }),
  ],
  undo: ({ width, classes, encoded }, cell) =>
    cell.column < width
      ? cell
      : { column: encoded[Math.floor((cell.column - width) / classes)].column, value: Number.NaN },
};

export const encodesAnyPair = (steps: readonly { name: string; learned: unknown }[]): boolean =>
  steps.some(
    ({ name, learned }) =>
      name === targetEncoding.name && (learned as TargetEncoding).encoded.some(({ pairing }) => pairing),
  );

/** Returns a function that fits the leanings on some of the training rows. */
function leaningsFitter(training: StepInput, labels: Int32Array, { column, pairing }: Source, classes: number) {
  const own = training.columns[column];
  const firsts = training.readColumn(column).slice();
  const values = pairing
    ? training.readColumn(pairing.other).map((second, row) => placeOf(pairing, combine(firsts[row], second)))
    : firsts;
  return (rows: Int32Array): Float32Array => {
    const sizes = new Int32Array(pairing?.combinations.length ?? (own.type === 'nominal' ? own.categories.length : 0));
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
  };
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
  for (const [place, { column, pairing, leanings }] of encoded.entries()) {
    for (const row of rows) {
      const first = wide.values[row * wide.width + column];
      const category = pairing
        ? placeOf(pairing, combine(first, wide.values[row * wide.width + pairing.other]))
        : first;
      const to = row * wide.width + width + place * classes;
      for (let label = 0; category >= 0 && label < classes; label++)
        wide.values[to + label] = leanings[category * classes + label];
    }
  }
}
