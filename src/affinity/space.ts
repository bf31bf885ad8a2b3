import { clamp, concatenate, range, sum } from '../core/arrays.js';
import type { FeatureMatrix } from '../core/matrix.js';
import { choice } from '../core/params.js';
import type { Random } from '../core/random.js';
import { extremesOfColumns } from '../kernels/columns.js';
import { Frame } from './frame.js';

const DISTANCES = ['euclidean', 'manhattan', 'hamming', 'chebyshev'] as const;

/** A nominal column differs by 0 or 1. `hamming` counts the columns that differ; `chebyshev` takes the largest gap. */
export type Distance = (typeof DISTANCES)[number];

/** The `distance` parameter of every model that measures affinity. */
export const distanceParam = choice({
  summary: 'how the distance between two rows is measured',
  choices: DISTANCES,
  default: 'euclidean',
});

/** The same, for a model whose parameter search should try both usual distances. */
export const searchedDistanceParam: typeof distanceParam = { ...distanceParam, tune: ['euclidean', 'manhattan'] };

const KERNEL_NORMS: Record<Distance, number> = { euclidean: 0, manhattan: 1, hamming: 1, chebyshev: 2 };
const CENTRE_SAMPLE = 15;
const COMPARING_STEP = 2 ** 16;

/** Row-major points and the kinds of their columns. `FeatureMatrix` is one. */
export type Points = Pick<FeatureMatrix, 'rows' | 'width' | 'values' | 'levels'>;

/** One or more sets of points with the same columns, end to end. */
export function joinPoints(sets: readonly Points[]): Points {
  const [{ width, levels }] = sets;
  return {
    rows: sum(sets.map(({ rows }) => rows)),
    width,
    levels,
    values: concatenate(sets.map(({ values }) => values)),
  };
}

/** A distance, and the box around some points. Any number of pools can share one. */
export class Space {
  readonly width: number;
  readonly levels: Int32Array;
  /** Each column's extremes among the points. */
  readonly low: Float64Array;
  readonly high: Float64Array;
  /** @internal The length of 1 in the kernel: a power of two, and 1 unless the points are spread vastly or minutely. */
  readonly unit: number;
  /** @internal How many columns are not nominal. */
  readonly numeric: number;
  /** @internal */
  readonly frame: Frame;

  constructor(
    points: Points,
    readonly distance: Distance,
  ) {
    const { width, levels } = points;
    this.width = width;
    this.levels = levels;
    const { low, high } = extremesOfColumns(points);
    this.low = low;
    this.high = high;
    const columns = range(width);
    const numeric = columns.filter((column) => levels[column] === 0);
    this.numeric = numeric.length;
    const centre = new Float64Array(width);
    const sample = new Float64Array(CENTRE_SAMPLE);
    let widest = numeric.length < width ? 0.5 : 0;
    for (const column of numeric) {
      centre[column] =
        low[column] === high[column] ? low[column] : typicalValue(points.values, points.rows, width, column, sample);
      // Equal numbers must round alike in every space, so a centre for comparing them moves only in large steps.
      if (distance === 'hamming') centre[column] -= centre[column] % COMPARING_STEP;
      widest = Math.max(widest, high[column] / 2 - low[column] / 2);
    }
    const exponent = widest === 0 || distance === 'hamming' ? 0 : Math.round(Math.log2(widest));
    this.unit = 2 ** (exponent - clamp(exponent, -30, 30));
    this.frame = new Frame({
      order: concatenate([numeric, columns.filter((column) => levels[column] > 0)]),
      subtracted: distance === 'hamming' ? 0 : numeric.length,
      norm: KERNEL_NORMS[distance],
      unit: this.unit,
      centre,
      low,
      high,
    });
  }

  /** A point drawn uniformly from the box. */
  randomPoint(random: Random): Float64Array {
    const { levels, low, high } = this;
    const point = new Float64Array(this.width);
    for (let column = 0; column < point.length; column++) {
      const share = random.next();
      point[column] =
        levels[column] > 0 ? Math.floor(share * levels[column]) : (1 - share) * low[column] + share * high[column];
    }
    return point;
  }

  /** @internal A length from the kernel in the points' own units. */
  widen(length: number): number {
    return Math.min(length * this.unit, Number.MAX_VALUE);
  }
}

/** The median of a few rows: unlike the mean or the midrange, an outlier cannot drag it from the bulk. */
function typicalValue(values: Float64Array, rows: number, width: number, column: number, sample: Float64Array): number {
  const count = Math.min(rows, sample.length);
  // An insertion sort: for so few values, and so many columns, `sort` would cost more than the rest of a space.
  for (let drawn = 0; drawn < count; drawn++) {
    const value = values[Math.floor((drawn * rows) / count) * width + column];
    let at = drawn;
    for (; at > 0 && sample[at - 1] > value; at--) sample[at] = sample[at - 1];
    sample[at] = value;
  }
  return sample[count >> 1];
}
