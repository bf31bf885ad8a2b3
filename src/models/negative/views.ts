import type { Points } from '../../affinity/space.js';
import { variance } from '../../core/arrays.js';

/** How a receptor sees numbers: against the column's range, with long tails drawn in, or mostly by rank. */
export type View = 'linear' | 'saturating' | 'ranked';

/** How far apart two categories are: about two standard deviations of a numeric column. */
const CATEGORY_GAP = 2;
/** The rest of a ranked value is linear, so that it keeps growing beyond the training range. */
const RANK_SHARE = 0.7;
/** Ranks spread over this have a standard deviation of 1. */
const RANK_SPAN = Math.sqrt(12);
const RANK_STEPS = 32;

/** Gives rows as a receptor trained on `self` sees them, in units of the gap between categories. Reuses its answer. */
export function viewOf(view: View, self: Points): (values: Float64Array, row: number) => Float64Array {
  const { rows, width, levels } = self;
  const column = new Float64Array(rows);
  const lenses = Array.from(levels, (categories, place) => {
    if (categories > 0) return (code: number) => code * CATEGORY_GAP;
    for (let row = 0; row < rows; row++) column[row] = self.values[row * width + place];
    return lensOf(view, column.sort());
  });
  const point = new Float64Array(width);
  return (values, row) => {
    for (let place = 0; place < width; place++)
      point[place] = lenses[place](values[row * width + place]) / CATEGORY_GAP;
    return point;
  };
}

function lensOf(view: View, sorted: Float64Array): (value: number) => number {
  const median = sorted[sorted.length >> 1];
  const quarterRange = (sorted[sorted.length - 1] - sorted[0]) / 4 || 1 / 4;
  if (view === 'linear') return (value) => (value - median) / quarterRange;
  // Measured by its deviation alone, a nearly constant column would drown the rest with its rare values.
  const unit = Math.sqrt(quarterRange * Math.sqrt(variance(sorted))) || quarterRange;
  if (view === 'saturating') return (value) => Math.asinh((value - median) / unit);
  const rankOf = rankCurve(sorted);
  return (value) => ((1 - RANK_SHARE) * (value - median)) / unit + RANK_SHARE * RANK_SPAN * rankOf(value);
}

/** The share of `sorted` below a value, counting half of its equals, interpolated between quantiles. */
function rankCurve(sorted: Float64Array): (value: number) => number {
  const quantile = (step: number) => sorted[Math.round((step * (sorted.length - 1)) / RANK_STEPS)];
  const knots = [...new Set(Array.from({ length: RANK_STEPS + 1 }, (_, step) => quantile(step)))];
  const ranks = knots.map((knot) => (sorted.indexOf(knot) + sorted.lastIndexOf(knot) + 1) / (2 * sorted.length));
  return (value) => {
    let above = 0;
    while (above < knots.length && knots[above] < value) above++;
    if (above === 0) return ranks[0];
    const below = above - 1;
    if (above === knots.length) return ranks[below];
    return ranks[below] + ((ranks[above] - ranks[below]) * (value - knots[below])) / (knots[above] - knots[below]);
  };
}
