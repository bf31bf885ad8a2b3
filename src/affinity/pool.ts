import { heap, type Lease } from '../kernels/heap.js';
import { poolKernel } from '../kernels/pool.generated.js';
import { copyValues } from './frame.js';
import { SCREEN_BATCH, Screen } from './screen.js';
import { type Distance, type Points, Space } from './space.js';
import { LANES, SMALLEST_TREE, TREE_COST, TreePolicy } from './tree-policy.js';

export interface Neighbour {
  cell: number;
  distance: number;
}

type Queries = Pick<Points, 'rows' | 'values'>;

/** Distances within this share of each other count as tied: it covers the rounding to 32 bits. */
export const TIE_TOLERANCE = 1e-5;

const rankSteps = (cells: number): number => 4 * Math.ceil(cells / 2) + 64;

/**
 * Cells as points in a space, numbered from 0, each with an optional radius.
 *
 * A point is given as a row-major array and a row number, which is 0 if left out. Distances are measured in 32 bits;
 * answers list the nearest cell first, and the lower number first among equals. A pool that is searched often
 * indexes itself, or screens its cells, which changes no answer. It needs no disposal, and any number can be in use at once.
 */
export class CellPool {
  /** Whether a sparse query is measured by a quicker sum. Its last digit may differ, and so the order of tied cells. */
  skipsZeros = true;
  private count = 0;
  private capacity: number;
  private centres: Float64Array = new Float64Array();
  private ownsCentres = false;
  private radii: Float64Array;
  private readonly heap = heap();
  private readonly kernel = poolKernel();
  /** The kernel's copy: the space's frame, a query, room for an answer, the cells in blocks, a tree and a screen. */
  private lease: Lease | undefined;
  private frame = 0;
  private query = 0;
  private answer = 0;
  private blocks = 0;
  private tree = 0;
  private screen: Screen;
  private readonly policy = new TreePolicy();

  /** An empty pool. It grows past `expectedSize` when it must. */
  constructor(
    readonly space: Space,
    expectedSize = LANES,
  ) {
    this.capacity = Math.max(1, Math.ceil(expectedSize / LANES)) * LANES;
    this.radii = new Float64Array(this.capacity);
    this.screen = new Screen(space, this.capacity);
  }

  /** A pool with a cell at each point, in the space around them. It copies the points only if it is changed. */
  static of(points: Points, distance: Distance, radii?: ArrayLike<number>): CellPool {
    const pool = new CellPool(new Space(points, distance), points.rows);
    pool.centres = points.values;
    if (radii !== undefined) pool.radii.set(radii);
    pool.count = points.rows;
    return pool;
  }

  get size(): number {
    return this.count;
  }

  /** The cells' exact centres, row-major. A view: read it before the pool changes, and `slice` it to keep it. */
  get values(): Float64Array {
    return this.centres.subarray(0, this.count * this.space.width);
  }

  /** Returns the new cell's number. */
  add(points: ArrayLike<number>, row = 0, radius = 0): number {
    if (this.count === this.capacity) this.grow();
    if (!this.ownsCentres) this.copyCentres();
    const cell = this.count++;
    this.replace(cell, points, row, radius);
    return cell;
  }

  addAll(points: ArrayLike<number>): void {
    const size = this.count + points.length / this.space.width;
    while (size > this.capacity) this.grow();
    if (!this.ownsCentres) this.copyCentres();
    this.centres.set(points, this.count * this.space.width);
    this.radii.fill(0, this.count, size);
    if (this.lease?.epoch === this.heap.epoch) this.upload(this.count, size);
    this.count = size;
  }

  replace(cell: number, points: ArrayLike<number>, row = 0, radius = 0): void {
    this.checkCell(cell);
    if (!this.ownsCentres) this.copyCentres();
    const { width } = this.space;
    copyValues(points, row * width, this.centres, cell * width, width);
    this.radii[cell] = radius;
    if (this.lease?.epoch !== this.heap.epoch) return;
    this.upload(cell, cell + 1);
    if (cell >= this.policy.indexed) return;
    this.kernel.followMove(this.blocks, this.policy.indexed, this.tree, cell);
    this.policy.noteMove();
  }

  /** Keeps only these cells, given in rising order, and numbers them from 0. `keep([])` empties the pool. */
  keep(cells: ArrayLike<number>): void {
    this.policy.reset();
    this.screen.scale = 0;
    for (let cell = 0; cell < cells.length; cell++) {
      if (cells[cell] !== cell) this.replace(cell, this.centres, cells[cell], this.radii[cells[cell]]);
    }
    this.count = cells.length;
  }

  /** The distance to every cell, written to `out` if it is given. */
  distances(points: ArrayLike<number>, row = 0, out: Float64Array = new Float64Array(this.count)): Float64Array {
    const first = this.measure(points, row) >> 2;
    const { floats } = this.heap;
    for (let cell = 0; cell < this.count; cell++) out[cell] = this.space.widen(floats[first + cell]);
    return out;
  }

  /** For other kernels: the address of the same distances, in 32 bits and the space's unit, until the next query. */
  measure(points: ArrayLike<number>, row: number): number {
    this.ask(points, row);
    this.kernel.measureAll(this.query, this.blocks, this.count, this.answer);
    return this.answer;
  }

  distanceTo(cell: number, points: ArrayLike<number>, row = 0): number {
    this.checkCell(cell);
    this.ask(points, row);
    const lane = cell % LANES;
    this.kernel.measureAll(this.query, this.blocks + (cell - lane) * (this.space.width + 2) * 4, 1, this.answer);
    return this.space.widen(this.heap.floats[(this.answer >> 2) + lane]);
  }

  /** The sum of the distances to every cell. */
  totalDistance(points: ArrayLike<number>, row = 0): number {
    this.ask(points, row);
    return this.space.widen(this.kernel.measureTotal(this.query, this.blocks, this.count, this.answer));
  }

  /**
   * Each cell's ranks by distance from these points, added up. The furthest cell has rank 1, and cells at nearly the
   * same distance share their ranks.
   */
  totalRanks({ rows, values }: Queries): Float64Array {
    this.ask(values, 0);
    const { kernel } = this;
    const { floats } = this.heap;
    const totals = new BigInt64Array(floats.buffer, this.answer + 4 * this.capacity, this.count).fill(0n);
    const counts = totals.byteOffset + 8 * this.capacity;
    for (let row = 0; row < rows; row++) {
      this.askInTurn(values, 0, row, rows);
      kernel.measureAll(this.query, this.blocks, this.count, this.answer);
      kernel.addDoubledRanks(this.answer, this.count, counts, rankSteps(this.count), totals.byteOffset);
    }
    return Float64Array.from(totals, (doubled) => Number(doubled) / 2);
  }

  /** The mean distance over all pairs of cells, to about four digits; 0 if there is no pair. */
  meanDistance(): number {
    this.ask(this.centres, 0);
    const { screen, blocks, count, space } = this;
    const rounded = screen.bytes > 0 && space.numeric === space.width ? screen.totalOfPairs(blocks, count) : undefined;
    const rest = rounded === undefined ? 0 : count - (count % LANES);
    const total = (rounded ?? 0) + this.kernel.totalOfPairs(this.query, blocks, rest, count, this.answer);
    return this.space.widen(total / Math.max(1, (this.count * (this.count - 1)) / 2));
  }

  /** Cell -1, at an infinite distance, if no cell is within `reach`. A short reach makes the search faster. */
  nearest(points: ArrayLike<number>, row = 0, reach = Infinity): Neighbour {
    this.ask(points, row);
    return this.first(this.search(1, reach, 0, false));
  }

  /** Like `nearest`, by distance less the cell's radius: negative when the cell covers the point. */
  nearestSurface(points: ArrayLike<number>, row = 0, reach = Infinity): Neighbour {
    this.ask(points, row);
    return this.first(this.search(1, reach, 0, true));
  }

  /** Fewer than `k` only if the pool is smaller. A `likelyReach` that holds them makes the search faster. */
  kNearest(k: number, points: ArrayLike<number>, row = 0, likelyReach = Infinity): Neighbour[] {
    this.ask(points, row);
    const found = this.search(k, likelyReach, 0, false);
    return found < k && likelyReach < Infinity ? this.kNearest(k, points, row) : this.all(found);
  }

  /** The `k` nearest cells, and every other cell that is tied with the last of them. */
  kNearestWithTies(k: number, points: ArrayLike<number>, row = 0): Neighbour[] {
    this.ask(points, row);
    return this.all(this.search(k, Infinity, TIE_TOLERANCE, false));
  }

  /** The cells no further than `reach`. */
  within(reach: number, points: ArrayLike<number>, row = 0): Neighbour[] {
    this.ask(points, row);
    return this.all(this.search(this.count, reach, 0, false));
  }

  /** Says that many searches are coming, so that the pool need not wait for them before it indexes itself. */
  expectSearches(count: number): void {
    this.policy.expect(count);
  }

  /** `nearest` for each point. */
  nearestToEach(points: Queries): { cells: Int32Array; distances: Float64Array } {
    const cells = new Int32Array(points.rows);
    const distances = new Float64Array(points.rows);
    this.searchEach(1, points, 0, (row, found) => {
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
    this.searchEach(k, points, withTies ? TIE_TOLERANCE : 0, (row, found) => visit(this.all(found), row));
  }

  private searchEach(
    k: number,
    { rows, values }: Queries,
    tolerance: number,
    take: (row: number, found: number) => void,
  ): void {
    const { screen, kernel, policy } = this;
    this.expectSearches(rows);
    for (let first = 0; first < rows; first += SCREEN_BATCH) {
      const count = Math.min(SCREEN_BATCH, rows - first);
      const isScreened = screen.pays && count > 1;
      if (isScreened) {
        this.ask(values, first);
        screen.boundBlocks(this.blocks, this.count, count, (place) => {
          this.askInTurn(values, first, place, count);
          return this.query;
        });
      }
      for (let place = 0; place < count; place++) {
        this.askInTurn(values, first, place, count);
        const found = this.search(k, Infinity, tolerance, false, isScreened ? screen.boundsOf(place) : 0);
        if (screen.bytes > 0)
          screen.noteSearch(isScreened, kernel.shareMeasured() * (isScreened || policy.usable > 0 ? TREE_COST : 1));
        take(first + place, found);
      }
    }
  }

  private checkCell(cell: number): void {
    if (!(cell >= 0 && cell < this.count)) throw new RangeError(`The pool has no cell ${cell}.`);
  }

  /** Answers the query that was last asked. */
  private search(count: number, reach: number, tolerance: number, surface: boolean, bounds = 0): number {
    if (count < 1) return 0;
    if (this.policy.isDue && bounds === 0)
      this.kernel.buildTree(this.blocks, this.policy.noteBuild(this.count), this.tree, this.answer);
    const { kernel, policy, query, blocks, count: size, tree, answer } = this;
    const { usable } = policy;
    const limit = reach / this.space.unit;
    const found = kernel.search(
      query,
      blocks,
      size,
      tree,
      usable,
      answer,
      Math.min(count, size),
      limit,
      tolerance,
      surface,
      bounds,
    );
    if (size >= SMALLEST_TREE && bounds === 0)
      policy.noteSearch(size, kernel.queryDensity(), usable > 0 ? kernel.treeCost() : 1);
    return found;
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
    const at = (this.answer >> 2) + 2 * rank;
    return { cell: this.heap.integers[at], distance: this.space.widen(this.heap.floats[at + 1]) };
  }

  /** Hands the kernel the query and, if it has lost them, the cells. */
  private ask(points: ArrayLike<number>, row: number, staged = 1): void {
    if (this.lease?.epoch !== this.heap.epoch) this.moveIn();
    this.kernel.useSpace(this.frame, this.skipsZeros);
    this.space.frame.stage(this.frame, points, row, staged);
    this.kernel.putQuery(0, this.query);
  }

  /** Like `ask`, for a loop over `count` rows from `first` that does nothing else with the kernel. It stages them in batches. */
  private askInTurn(points: ArrayLike<number>, first: number, place: number, count: number): void {
    const { batchRows } = this.space.frame;
    if (place % batchRows === 0) this.ask(points, first + place, Math.min(batchRows, count - place));
    else this.kernel.putQuery(place % batchRows, this.query);
  }

  private moveIn(): void {
    const { width, frame } = this.space;
    const queryBytes = Math.ceil((2 * width + 2) / LANES) * LANES * 4;
    // Ranking needs the most: for each cell a distance and a total, and a count for each step.
    const answerBytes = this.capacity * 12 + rankSteps(this.capacity) * 4;
    const blockBytes = this.capacity * (width + 2) * 4;
    const treeBytes = this.capacity < SMALLEST_TREE ? 0 : this.kernel.treeBytes(this.capacity, width) >>> 0;
    this.lease = this.heap.lease(
      frame.bytes + queryBytes + answerBytes + blockBytes + treeBytes + this.screen.bytes,
      this.lease,
    );
    this.frame = this.lease.address;
    this.query = this.frame + frame.bytes;
    this.answer = this.query + queryBytes;
    this.blocks = this.answer + answerBytes;
    this.tree = this.blocks + blockBytes;
    this.screen.address = this.tree + treeBytes;
    // Spare lanes are measured too, and leftovers that happen to be subnormal would slow them a hundredfold.
    this.heap.floats.fill(0, this.blocks >> 2, this.tree >> 2);
    frame.writeTo(this.frame);
    this.upload(0, this.count);
    this.policy.reset();
  }

  private upload(start: number, end: number): void {
    const { frame, width, unit } = this.space;
    this.screen.scale = 0;
    this.kernel.useSpace(this.frame, this.skipsZeros);
    for (let first = start; first < end; first += frame.batchRows) {
      const count = Math.min(frame.batchRows, end - first);
      frame.stage(this.frame, this.centres, first, count);
      this.kernel.putCells(this.blocks, first, count);
    }
    for (let cell = start; cell < end; cell++) {
      const lane = cell % LANES;
      const radii = (this.blocks >> 2) + (cell - lane) * (width + 2) + (width + 1) * LANES;
      this.heap.floats[radii + lane] = this.radii[cell] / unit;
    }
  }

  private copyCentres(): void {
    const { values } = this;
    this.centres = new Float64Array(this.capacity * this.space.width);
    this.centres.set(values);
    this.ownsCentres = true;
  }

  private grow(): void {
    const { radii } = this;
    this.capacity *= 2;
    this.copyCentres();
    this.radii = new Float64Array(this.capacity);
    this.radii.set(radii);
    this.screen = new Screen(this.space, this.capacity);
    this.lease = undefined;
  }
}
