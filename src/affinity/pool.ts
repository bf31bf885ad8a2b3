import { heap } from '../kernels/heap.js';
import { poolKernel } from '../kernels/pool.generated.js';
import { CellBlocks, rankSteps } from './cell-blocks.js';
import { CellIndex, type Queries } from './cell-index.js';
import { Cells } from './cells.js';
import { type Distance, type Points, Space } from './space.js';
import { LANES } from './tree-policy.js';

export interface Neighbour {
  cell: number;
  distance: number;
}

/** Distances within this share of each other count as tied: it covers the rounding to 32 bits. */
export const TIE_TOLERANCE = 1e-5;

/**
 * Cells as points in a space, numbered from 0, each with an optional radius.
 *
 * A point is given as a row-major array and a row number, which is 0 if left out. Distances are measured in 32 bits;
 * answers list the nearest cell first, and the lower number first among equals. A pool that is searched often
 * indexes itself, or screens its cells, which changes no answer. It needs no disposal, and any number can be in use at once.
 */
export class CellPool {
  private readonly cells: Cells;
  private readonly blocks: CellBlocks;
  private readonly index: CellIndex;
  private readonly heap = heap();
  private readonly kernel = poolKernel();

  /** An empty pool. It grows past `expectedSize` when it must. */
  constructor(
    readonly space: Space,
    expectedSize = LANES,
  ) {
    this.cells = new Cells(space.width, expectedSize);
    this.index = new CellIndex(space);
    this.blocks = new CellBlocks(space, this.cells, this.index);
  }

  /** A pool with a cell at each point, in the space around them. It copies the points only if it is changed. */
  static of(points: Points, distance: Distance, radii?: ArrayLike<number>): CellPool {
    const pool = new CellPool(new Space(points, distance), points.rows);
    pool.cells.borrow(points.values, points.rows);
    if (radii !== undefined) pool.cells.radii.set(radii);
    return pool;
  }

  /** Whether a sparse query is measured by a quicker sum. Its last digit may differ, and so the order of tied cells. */
  get skipsZeros(): boolean {
    return this.blocks.skipsZeros;
  }

  set skipsZeros(skips: boolean) {
    this.blocks.skipsZeros = skips;
  }

  get size(): number {
    return this.cells.count;
  }

  /** The cells' exact centres, row-major. A view: read it before the pool changes, and `slice` it to keep it. */
  get values(): Float64Array {
    return this.cells.values;
  }

  /** Returns the new cell's number. */
  add(points: ArrayLike<number>, row = 0, radius = 0): number {
    const cell = this.size;
    this.put(cell, cell + 1, points, row, radius);
    return cell;
  }

  addAll(points: ArrayLike<number>): void {
    this.put(this.size, this.size + points.length / this.space.width, points, 0, 0);
  }

  replace(cell: number, points: ArrayLike<number>, row = 0, radius = 0): void {
    this.checkCell(cell);
    this.put(cell, cell + 1, points, row, radius);
  }

  /** Keeps only these cells, given in rising order, and numbers them from 0. `keep([])` empties the pool. */
  keep(kept: ArrayLike<number>): void {
    const { cells } = this;
    this.index.forget();
    for (let cell = 0; cell < kept.length; cell++) {
      if (kept[cell] !== cell) this.replace(cell, cells.centres, kept[cell], cells.radii[kept[cell]]);
    }
    cells.count = kept.length;
  }

  /** The distance to every cell, written to `out` if it is given. */
  distances(points: ArrayLike<number>, row = 0, out: Float64Array = new Float64Array(this.size)): Float64Array {
    const first = this.measure(points, row) >> 2;
    const { size, space } = this;
    const { floats } = this.heap;
    for (let cell = 0; cell < size; cell++) out[cell] = space.widen(floats[first + cell]);
    return out;
  }

  /** For other kernels: the address of the same distances, in 32 bits and the space's unit, until the next query. */
  measure(points: ArrayLike<number>, row: number): number {
    this.blocks.ask(points, row);
    const { query, blocks, answer } = this.blocks;
    this.kernel.measureAll(query, blocks, this.size, answer);
    return answer;
  }

  distanceTo(cell: number, points: ArrayLike<number>, row = 0): number {
    this.checkCell(cell);
    this.blocks.ask(points, row);
    const { query, answer } = this.blocks;
    this.kernel.measureAll(query, this.blocks.blockOf(cell), 1, answer);
    return this.space.widen(this.heap.floats[(answer >> 2) + (cell % LANES)]);
  }

  /** The sum of the distances to every cell. */
  totalDistance(points: ArrayLike<number>, row = 0): number {
    this.blocks.ask(points, row);
    const { query, blocks, answer } = this.blocks;
    return this.space.widen(this.kernel.measureTotal(query, blocks, this.size, answer));
  }

  /**
   * Each cell's ranks by distance from these points, added up. The furthest cell has rank 1, and cells at nearly the
   * same distance share their ranks.
   */
  totalRanks({ rows, values }: Queries): Float64Array {
    this.blocks.ask(values, 0);
    const { kernel, size } = this;
    const { query, blocks, answer } = this.blocks;
    const { capacity } = this.cells;
    const totals = new BigInt64Array(this.heap.floats.buffer, answer + 4 * capacity, size).fill(0n);
    const counts = totals.byteOffset + 8 * capacity;
    for (let row = 0; row < rows; row++) {
      this.blocks.askInTurn(values, 0, row, rows);
      kernel.measureAll(query, blocks, size, answer);
      kernel.addDoubledRanks(answer, size, counts, rankSteps(size), totals.byteOffset);
    }
    return Float64Array.from(totals, (doubled) => Number(doubled) / 2);
  }

  /** The mean distance over all pairs of cells, to about four digits; 0 if there is no pair. */
  meanDistance(): number {
    this.blocks.ask(this.cells.centres, 0);
    const { size } = this;
    const { query, blocks, answer } = this.blocks;
    const rounded = this.index.totalOfRoundedPairs(this.blocks);
    const rest = rounded === undefined ? 0 : size - (size % LANES);
    const total = (rounded ?? 0) + this.kernel.totalOfPairs(query, blocks, rest, size, answer);
    return this.space.widen(total / Math.max(1, (size * (size - 1)) / 2));
  }

  /** Cell -1, at an infinite distance, if no cell is within `reach`. A short reach makes the search faster. */
  nearest(points: ArrayLike<number>, row = 0, reach = Infinity): Neighbour {
    return this.first(this.search(points, row, 1, reach));
  }

  /** Like `nearest`, by distance less the cell's radius: negative when the cell covers the point. */
  nearestSurface(points: ArrayLike<number>, row = 0, reach = Infinity): Neighbour {
    this.blocks.ask(points, row);
    return this.first(this.index.search(this.blocks, 1, reach, 0, true));
  }

  /** Fewer than `k` only if the pool is smaller. A `likelyReach` that holds them makes the search faster. */
  kNearest(k: number, points: ArrayLike<number>, row = 0, likelyReach = Infinity): Neighbour[] {
    const found = this.search(points, row, k, likelyReach);
    return found < k && likelyReach < Infinity ? this.kNearest(k, points, row) : this.all(found);
  }

  /** The `k` nearest cells, and every other cell that is tied with the last of them. */
  kNearestWithTies(k: number, points: ArrayLike<number>, row = 0): Neighbour[] {
    return this.all(this.search(points, row, k, Infinity, TIE_TOLERANCE));
  }

  /** The cells no further than `reach`. */
  within(reach: number, points: ArrayLike<number>, row = 0): Neighbour[] {
    return this.all(this.search(points, row, this.size, reach));
  }

  /** Says that many searches are coming, so that the pool need not wait for them before it indexes itself. */
  expectSearches(count: number): void {
    this.index.expectSearches(count);
  }

  /** `nearest` for each point. */
  nearestToEach(points: Queries): { cells: Int32Array; distances: Float64Array } {
    const cells = new Int32Array(points.rows);
    const distances = new Float64Array(points.rows);
    this.index.searchEach(this.blocks, 1, points, 0, (row, found) => {
      ({ cell: cells[row], distance: distances[row] } = this.first(found));
    });
    return { cells, distances };
  }

  /**
   * Calls `visit` with the `k` nearest cells of each point in turn, and with `withTies` also those tied with the last. This
   * is faster than a search for each. `visit` must not use a pool.
   */
  kNearestToEach(
    k: number,
    points: Queries,
    visit: (nearest: Neighbour[], row: number) => void,
    withTies = false,
  ): void {
    const tolerance = withTies ? TIE_TOLERANCE : 0;
    this.index.searchEach(this.blocks, k, points, tolerance, (row, found) => visit(this.all(found), row));
  }

  private checkCell(cell: number): void {
    if (!(cell >= 0 && cell < this.size)) throw new RangeError(`The pool has no cell ${cell}.`);
  }

  private put(first: number, end: number, points: ArrayLike<number>, row: number, radius: number): void {
    this.cells.put(first, end, points, row, radius);
    this.blocks.update(first, end, points, row);
  }

  private search(points: ArrayLike<number>, row: number, count: number, reach: number, tolerance = 0): number {
    this.blocks.ask(points, row);
    return this.index.search(this.blocks, count, reach, tolerance, false);
  }

  private first(found: number): Neighbour {
    return found === 0 ? { cell: -1, distance: Infinity } : this.neighbour(0);
  }

  private all(found: number): Neighbour[] {
    const neighbours: Neighbour[] = [];
    for (let rank = 0; rank < found; rank++) neighbours.push(this.neighbour(rank));
    return neighbours;
  }

  private neighbour(rank: number): Neighbour {
    const at = (this.blocks.answer >> 2) + 2 * rank;
    return { cell: this.heap.integers[at], distance: this.space.widen(this.heap.floats[at + 1]) };
  }
}
