/** A point's distances from many cells, kept up to date as it changes one column at a time. */
import { type Follower, followPaths, type Paths } from '../core/paths.js';
import { heap, withScratch } from '../kernels/heap.js';
import { linearKernel } from '../kernels/linear.generated.js';
import type { Neighbour } from './pool.js';
import { type Distance, type Points, Space } from './space.js';

type Cells = Points & { distance: Distance };

/** See kernels/assembly/running-totals.ts. */
const TERMS = { euclidean: 0, manhattan: 1, hamming: 2 } as const;
const BLOCK = 8;
/** A total that falls by this factor has lost too many digits, and all are worked out afresh. */
const MOST_FALL = 1e4;
/** More than the rounding error of a total, as a share of the most that it has been. */
const ROUNDING = 1e-13;
/** With more cells than this times the square of the columns, a pool's tree is likely to be quicker than updating them all. */
const MOST_CELLS = 4;

/**
 * A `pathScorer` for a model whose scores depend on the distances from its cells. `follow` gives what it does at each stop,
 * and anything else that it does in its own way. There is none for Chebyshev's distance, which is no sum over the columns.
 */
export function distancePathScorer(
  cells: Cells,
  scoresPerRow: number,
  follow: (point: MovingPoint) => Partial<Follower> & Pick<Follower, 'score'>,
): ((paths: Paths) => Float64Array[]) | undefined {
  const { distance, rows, width } = cells;
  if (distance === 'chebyshev' || rows === 0 || rows > MOST_CELLS * width ** 2) return undefined;
  // Only a pool can measure cells that are spread vastly or minutely.
  if (new Space(cells, distance).unit !== 1) return undefined;
  return (paths) =>
    withScratch(() => {
      const point = new MovingPoint(cells, TERMS[distance]);
      return followPaths(paths, scoresPerRow, {
        start: (values) => point.start(values),
        move: (column, value) => point.move(column, value),
        ...follow(point),
      });
    });
}

/** It is made, and lives, inside `withScratch`. */
export class MovingPoint {
  private readonly kernel = linearKernel();
  private readonly heap = heap();
  private readonly values: Float64Array;
  /** Bytes in a number for each cell, and the addresses of the cells column by column, the totals, and the last answer. */
  private readonly length: number;
  private readonly centres: number;
  private readonly totalsAddress: number;
  private readonly foundAddress: number;
  private readonly atFirstCell: Float64Array;
  /** The most that the first cell's total has been since the start. */
  private peak = 0;
  private neighbours: Neighbour[] = [];

  constructor(
    private readonly cells: Points,
    private readonly term: number,
  ) {
    const { rows, width, values } = cells;
    this.values = new Float64Array(width);
    this.length = 8 * BLOCK * Math.ceil(rows / BLOCK);
    this.centres = heap().take(width * this.length);
    this.totalsAddress = heap().take(this.length);
    this.foundAddress = heap().take(this.length);
    const { doubles } = this.heap;
    for (let cell = 0, stride = this.length / 8; cell < rows; cell++) {
      for (let column = 0, at = this.centres / 8 + cell; column < width; column++, at += stride)
        doubles[at] = values[cell * width + column];
    }
    for (let column = 0; column < width; column++) this.update(column, 0, values[column], false);
    this.atFirstCell = doubles.slice(this.totalsAddress / 8, (this.totalsAddress + this.length) / 8);
  }

  /** It sets out from the first cell, with which a sparse row has most values in common. */
  start(values: Float64Array): void {
    const first = this.cells.values;
    this.values.set(values);
    this.heap.doubles.set(this.atFirstCell, this.totalsAddress / 8);
    for (let column = 0; column < values.length; column++)
      if (values[column] !== first[column]) this.update(column, first[column], values[column]);
    this.peak = this.totalOf(0);
  }

  move(column: number, value: number): void {
    this.update(column, this.values[column], value);
    this.values[column] = value;
    this.peak = Math.max(this.peak, this.totalOf(0));
    if (!(this.peak <= MOST_FALL * this.totalOf(0))) this.start(this.values);
  }

  /** The distance to every cell, as a view of the heap that lasts until the next query. */
  distances(): Float32Array {
    this.kernel.narrowTotals(this.totalsAddress, this.length, this.term === TERMS.euclidean, this.foundAddress);
    return this.heap.floats.subarray(this.foundAddress / 4, this.foundAddress / 4 + this.cells.rows);
  }

  private totalOf(cell: number): number {
    return this.heap.doubles[(this.totalsAddress >> 3) + cell];
  }

  /** Rounded to 32 bits, like a pool's. */
  private distanceTo(cell: number): number {
    const total = this.totalOf(cell);
    if (total <= ROUNDING * this.peak) return 0;
    return Math.fround(this.term === TERMS.euclidean ? Math.sqrt(total) : total);
  }

  /** As a pool gives them: the `k` nearest cells, and any other within `tolerance` of the last. `k` must not change. */
  kNearest(k: number, tolerance = 0): Neighbour[] {
    // The last stop's neighbours are still near, so few cells are nearer than the furthest of them.
    let bound = this.neighbours.length > 0 ? 0 : Infinity;
    for (const { cell } of this.neighbours) bound = Math.max(bound, this.totalOf(cell));
    bound = bound * (1 + tolerance) ** 2 + ROUNDING * this.peak;
    const count = this.kernel.listWithin(this.totalsAddress, this.cells.rows, bound, this.foundAddress);
    const nearest: Neighbour[] = [];
    let reach = Infinity;
    for (let at = 0; at < count; at++) {
      const cell = this.heap.integers[(this.foundAddress >> 2) + at];
      const distance = this.distanceTo(cell);
      if (distance > reach) continue;
      let rank = nearest.length;
      for (; rank > 0 && nearest[rank - 1].distance > distance; rank--) nearest[rank] = nearest[rank - 1];
      nearest[rank] = { cell, distance };
      if (nearest.length >= k) reach = nearest[k - 1].distance * (1 + tolerance);
      while (nearest[nearest.length - 1].distance > reach) nearest.pop();
    }
    this.neighbours = nearest;
    return nearest;
  }

  private update(column: number, from: number, to: number, replaces = true): void {
    const { length } = this;
    const term = this.cells.levels[column] > 0 ? TERMS.hamming : this.term;
    const centres = this.centres + column * length;
    this.kernel.moveTotals(term, this.totalsAddress, length, centres, from, to, replaces);
  }
}
