import { type Replacement, replaceValues } from './replacement.js';
import { knownValues, type Step } from './step.js';

/** Relative rounding errors: that of many 64-bit operations, and that of storing a number in 32 bits. */
const DOUBLE_ERROR = 1e-13;
const SINGLE_ERROR = 2 ** -23;
/** A sum that should cancel to 0 leaves less than this. Such a residue has few significant bits. */
export const RESIDUE = 1e-14;

/** Makes a column constant that varies only by rounding, which scaling would blow up and a tree would split on. */
export const rounding: Step<Replacement[]> = {
  name: 'rounding',
  fit(training) {
    const { low, high } = training.summary();
    const replacements: Replacement[] = [];
    for (const [column, { type }] of training.columns.entries()) {
      const span = high[column] - low[column];
      if (type !== 'numeric' || span === 0) continue;
      if (!isRounding(low[column], high[column], () => knownValues(training, column))) continue;
      replacements.push({ column, low: low[column] - span, high: high[column] + span, value: low[column] });
    }
    return replacements.length > 0 ? replacements : undefined;
  },
  apply: replaceValues,
};

function isRounding(low: number, high: number, readKnown: () => Float64Array): boolean {
  const size = Math.max(-low, high);
  if (size < RESIDUE && low <= 0 && high >= 0) return readKnown().every((value) => isWhole(value * 2 ** 64));
  if (high - low > SINGLE_ERROR * size) return false;
  // Whole numbers are exact however close they are, as times and serial numbers can be.
  if (Number.isSafeInteger(low) && Number.isSafeInteger(high)) return false;
  if (high - low <= DOUBLE_ERROR * size) return true;
  return size < 2 ** 23 && Math.fround(low) === Math.fround(high) && new Set(readKnown()).size <= 3;
}

/** Also when it was written out with 15 digits. */
const isWhole = (value: number): boolean =>
  value === 0 || (Math.abs(value) > 0.5 && Math.abs(value - Math.round(value)) < 1e-6);
