import { mean } from '../core/arrays.js';
import type { Scaling } from '../core/shapes.js';

/** Maps a value to (warp(value) - offset) / spread, where only the log and rank scalings warp. */
export interface Scale {
  offset: number;
  spread: number;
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

/** The same, given the column's extremes. Only the rank and standard scalings ask for its values. */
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
    case 'standard': {
      const known = readKnown();
      const offset = mean(known);
      let squares = 0;
      for (let row = 0; row < known.length; row++) squares += ((known[row] - offset) / (high - low)) ** 2;
      return { offset, spread: Math.sqrt(squares / known.length) * (high - low) };
    }
  }
}

export function applyScale({ offset, spread, logFrom, ranks }: Scale, value: number): number {
  if (ranks !== undefined) return rankOf(ranks, value);
  if (logFrom !== undefined) return (Math.sign(value - logFrom) * Math.log1p(Math.abs(value - logFrom))) / spread;
  return (value - offset) / spread;
}

/** Equal values share their middle rank. */
function fitRanks(sorted: Float64Array): Ranks {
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
  const span = middles[middles.length - 1] - middles[0];
  return {
    values: Float64Array.from(values),
    shares: Float64Array.from(middles, (rank) => (rank - middles[0]) / span),
  };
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
