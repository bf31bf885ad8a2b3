import { mean } from '../core/arrays.js';
import type { Scaling } from '../core/matrix.js';

/** Maps a value to (warp(value) - offset) / spread, where only the log and rank scalings warp. */
export interface Scale {
  offset: number;
  spread: number;
  /** The result goes through asinh, which is linear near 0 and logarithmic far from it. */
  drawsInTails?: boolean;
  logFrom?: number;
  ranks?: Ranks;
}

/** Points on the training values' distribution function, between which it is interpolated. */
interface Ranks {
  values: Float64Array;
  shares: Float64Array;
}

const RANK_POINTS = 512;

/** Fits a scaling to a column's known values, which it may reorder. */
export function fitScale(known: Float64Array, scaling: Scaling): Scale {
  let low = known[0] ?? 0;
  let high = low;
  for (let row = 1; row < known.length; row++) {
    if (known[row] < low) low = known[row];
    else if (known[row] > high) high = known[row];
  }
  return fitScaleBetween(low, high, () => known, scaling);
}

/** The same, given the column's extremes. Only the rank, standard and asinh scalings ask for its values. */
export function fitScaleBetween(low: number, high: number, readKnown: () => Float64Array, scaling: Scaling): Scale {
  if (scaling === 'none') return { offset: 0, spread: 1 };
  // A spread that is only rounding error would blow new values up.
  if (high - low <= 4 * Number.EPSILON * Math.abs(high)) return { offset: low, spread: 1 };
  switch (scaling) {
    case 'minmax':
      return { offset: low, spread: high - low };
    case 'log':
      return { offset: 0, spread: Math.log1p(high - low), logFrom: low };
    case 'rank':
      return { offset: 0, spread: 1, ranks: fitRanks(readKnown().sort()) };
    case 'standard':
      return standardise(readKnown(), high - low);
    case 'asinh':
      return { ...fitRobustScale(readKnown().sort()), drawsInTails: true };
  }
}

/** Dividing by the `span` of the values keeps their squares finite. */
function standardise(known: Float64Array, span: number): Scale {
  const offset = mean(known);
  let squares = 0;
  for (let row = 0; row < known.length; row++) squares += ((known[row] - offset) / span) ** 2;
  return { offset, spread: Math.sqrt(squares / known.length) * span };
}

/**
 * Centres on the median, in units of about two deviations, so that 1 is as far as two categories are apart. A long tail
 * inflates the standard deviation, so the deviation is its geometric mean with the mean absolute deviation. A column of
 * two values is a category, however rare one is, and they lie 1 apart.
 */
export function fitRobustScale(sorted: Float64Array): Scale {
  const [low, offset, high] = [sorted[0], sorted[sorted.length >> 1], sorted[sorted.length - 1]];
  if (sorted[sorted.lastIndexOf(low) + 1] === high || low === high) return { offset, spread: high - low || 1 };
  let absolute = 0;
  for (let row = 0; row < sorted.length; row++) absolute += Math.abs(sorted[row] - offset) / sorted.length;
  return { offset, spread: 2 * Math.sqrt(standardise(sorted, high - low).spread) * Math.sqrt(absolute) };
}

/** Maps each value to the normal deviate of its rank. */
export function fitNormalScores(sorted: Float64Array): Scale {
  if (sorted[0] === sorted[sorted.length - 1]) return { offset: sorted[0], spread: 1 };
  // Tukey's lambda distribution at 0.14 is close to the normal one, and has a quantile function in closed form.
  const deviate = (share: number) => 4.91 * (share ** 0.14 - (1 - share) ** 0.14);
  const { values, middles } = middleRanks(sorted);
  const shares = middles.map((rank) => deviate((rank + 0.5) / (sorted.length + 1)));
  return { offset: 0, spread: 1, ranks: { values, shares } };
}

export function applyScale({ offset, spread, drawsInTails, logFrom, ranks }: Scale, value: number): number {
  if (drawsInTails) return Math.asinh((value - offset) / spread);
  if (ranks !== undefined) return rankOf(ranks, value);
  if (logFrom !== undefined) return (Math.sign(value - logFrom) * Math.log1p(Math.abs(value - logFrom))) / spread;
  return (value - offset) / spread;
}

/** The value that scales to `scaled`. */
export function undoScale({ offset, spread, drawsInTails, logFrom, ranks }: Scale, scaled: number): number {
  if (ranks !== undefined) return rankOf({ values: ranks.shares, shares: ranks.values }, scaled);
  if (logFrom !== undefined) return logFrom + Math.sign(scaled) * Math.expm1(Math.abs(scaled) * spread);
  return offset + spread * (drawsInTails ? Math.sinh(scaled) : scaled);
}

function fitRanks(sorted: Float64Array): Ranks {
  const { values, middles } = middleRanks(sorted);
  const span = middles[middles.length - 1] - middles[0];
  return { values, shares: middles.map((rank) => (rank - middles[0]) / span) };
}

/** Some of the values, both extremes among them, and their ranks. Equal values share their middle rank. */
function middleRanks(sorted: Float64Array): { values: Float64Array; middles: Float64Array } {
  const values: number[] = [];
  const middles: number[] = [];
  for (let start = 0, end = 1; start < sorted.length; start = end++) {
    while (sorted[end] === sorted[start]) end++;
    const middle = (start + end) / 2;
    if (start === 0 || end === sorted.length || middle - middles[middles.length - 1] >= sorted.length / RANK_POINTS) {
      values.push(sorted[start]);
      middles.push(middle);
    }
  }
  return { values: Float64Array.from(values), middles: Float64Array.from(middles) };
}

function rankOf({ values, shares }: Ranks, value: number): number {
  let below = 0;
  let above = values.length - 1;
  // Outside the training range the line through both ends goes on, so that far stays far.
  if (value > values[below] && value < values[above]) {
    while (above - below > 1) {
      const middle = (below + above) >> 1;
      if (values[middle] <= value) below = middle;
      else above = middle;
    }
  }
  return shares[below] + ((shares[above] - shares[below]) * (value - values[below])) / (values[above] - values[below]);
}
