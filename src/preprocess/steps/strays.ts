import { type Replacement, replaceValues } from './replacement.js';
import { RESIDUE } from './rounding.js';
import type { RowMajor, Step, StepInput } from './step.js';

/** A stray is an extreme outlier: further from the column's other values than this many times their range. */
const GAP = 20;
/** Strays are at most this share or count of a column, unless they all equal one sentinel value. */
const RARE_SHARE = 0.02;
const RARE_COUNT = 3;
const SENTINEL_SHARE = 1 / 3;
/** The sample size for a rough median and quartiles. */
const SAMPLE = 31;
const FEWEST_ROWS = 10;
/** Unscaled values are left as they are, unless they lie too far apart to be added up. */
const UNSUMMABLE = 1e300;

/**
 * Moves stray values, such as a fill value of 1e20 or -9999, to just beyond the rest of their column, which scaling
 * would otherwise squeeze into a point. In new rows, only values of about the strays' size are moved.
 */
export const strays: Step<Replacement[]> = {
  name: 'strays',
  fit(training, { scale }) {
    if (training.rows < FEWEST_ROWS) return undefined;
    const { low, high } = training.summary();
    const replacements = training.columns.flatMap(({ type }, column) =>
      type === 'numeric' && low[column] < high[column] && (scale !== 'none' || high[column] - low[column] > UNSUMMABLE)
        ? findStrays(training, column)
        : [],
    );
    return replacements.length > 0 ? replacements : undefined;
  },
  apply: replaceValues,
};

/** The range of a column's ordinary values, and what lies beyond a wide gap on each side. */
interface Bulk {
  low: number;
  high: number;
  below: Outside;
  above: Outside;
}

interface Outside {
  count: number;
  nearest: number;
}

function findStrays(training: StepInput, column: number): Replacement[] {
  const summary = training.summary();
  const [least, most, known] = [summary.low[column], summary.high[column], summary.counts[column]];
  const areStrays = ({ count, nearest }: Outside, farthest: number): boolean =>
    count <= Math.max(RARE_COUNT, RARE_SHARE * known) || nearest === farthest;
  let [low, high] = sampleCore(training.matrix(), column);
  for (;;) {
    const bulk = growBulk(training.matrix(), column, low, high, least, most);
    if (!bulk) return [];
    ({ low, high } = bulk);
    const { below, above } = bulk;
    const [gapBelow, gapAbove] = [low - below.nearest, above.nearest - high];
    // A range that is only rounding error would make every other value a stray.
    const hasRange = high - low > Math.max(RESIDUE, 1e-9 * Math.abs(low));
    const isApart = hasRange && Math.min(gapBelow, gapAbove) > GAP * (high - low);
    const areFew = below.count + above.count <= SENTINEL_SHARE * known;
    if (isApart && areFew && areStrays(below, least) && areStrays(above, most))
      return movedIn(bulk, column, least, most);
    if (above.count === 0 || gapBelow < gapAbove) low = Math.min(low, below.nearest);
    else high = Math.max(high, above.nearest);
  }
}

/** A sample's median and its nearer quartile, which strays are too few to affect. */
function sampleCore({ rows, width, values }: RowMajor, column: number): [low: number, high: number] {
  const sample: number[] = [];
  for (let row = 0, step = Math.ceil(rows / SAMPLE); row < rows; row += step) {
    let known = row;
    while (known < Math.min(rows, row + step) - 1 && Number.isNaN(values[known * width + column])) known++;
    const value = values[known * width + column];
    if (Number.isNaN(value)) continue;
    let at = sample.length;
    for (; at > 0 && sample[at - 1] > value; at--) sample[at] = sample[at - 1];
    sample[at] = value;
  }
  const { length } = sample;
  const [lower, centre, upper] = [sample[length >> 2], sample[length >> 1], sample[(3 * length) >> 2]];
  return centre - lower < upper - centre ? [lower, centre] : [centre, upper];
}

/**
 * Widens the range, in one pass, to each value within `GAP` ranges of it. Returns undefined as soon as the column's
 * extremes are that near, which in most columns is after a few rows or none.
 */
function growBulk(
  { width, values }: RowMajor,
  column: number,
  low: number,
  high: number,
  least: number,
  most: number,
): Bulk | undefined {
  const below = { count: 0, nearest: Number.NEGATIVE_INFINITY };
  const above = { count: 0, nearest: Number.POSITIVE_INFINITY };
  if (Math.max(low - least, most - high) <= GAP * (high - low)) return undefined;
  for (let at = column; at < values.length; at += width) {
    const value = values[at];
    if (!(value < low || value > high)) continue;
    if (low - value > GAP * (high - low)) {
      below.count++;
      below.nearest = Math.max(below.nearest, value);
    } else if (value - high > GAP * (high - low)) {
      above.count++;
      above.nearest = Math.min(above.nearest, value);
    } else {
      low = Math.min(low, value);
      high = Math.max(high, value);
      if (Math.max(low - least, most - high) <= GAP * (high - low)) return undefined;
    }
  }
  return { low, high, below, above };
}

function movedIn({ low, high, below, above }: Bulk, column: number, least: number, most: number): Replacement[] {
  const margin = (high - low) / 2;
  return [
    ...(below.count > 0
      ? [{ column, low: 2 * least - low, high: (low + below.nearest) / 2, value: low - margin }]
      : []),
    ...(above.count > 0
      ? [{ column, low: (high + above.nearest) / 2, high: 2 * most - high, value: high + margin }]
      : []),
  ];
}
