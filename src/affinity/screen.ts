import { heap } from '../kernels/heap.js';
import { poolKernel } from '../kernels/pool.generated.js';
import type { Space } from './space.js';
import { LANES } from './tree-policy.js';

/** Queries are screened this many at a time. */
export const SCREEN_BATCH = 32;
/** In a smaller pool a search would still measure most blocks. */
const SMALLEST_POOL = 256;
/** What screening a query costs, as a share of measuring every cell, in as few columns as a tree can compete in. */
const SCREEN_COST = 0.45;

/** A mean distance of this many steps of the rounding is right to about four digits. */
const FEWEST_STEPS = 500;

const inWholeLines = (words: number): number => Math.ceil(words / LANES) * LANES * 4;

/**
 * Rules out most of a pool's blocks for a batch of queries (see assembly/screen.ts), and keeps track of whether that is
 * cheaper than searching without it. A tree wins in few dimensions, and the screen in many.
 */
export class Screen {
  /** What it needs of the pool's lease; 0 if it cannot serve this pool. */
  readonly bytes: number;
  private readonly kernel = poolKernel();
  private readonly queryBytes: number;
  private readonly boundBytes: number;
  /** Where the bounds lie. The queries follow, and then the rounded cells. */
  address = 0;
  /** The factor by which the cells were rounded; 0 once they have changed. */
  scale = 0;
  private readonly plain = { cost: 0, searches: 0 };
  private readonly screened = { cost: 0, searches: 0 };

  constructor({ distance, numeric }: Space, capacity: number) {
    const words = Math.ceil(numeric / 2) + 1;
    this.queryBytes = inWholeLines(SCREEN_BATCH * words);
    this.boundBytes = inWholeLines(capacity / LANES);
    const serves = distance === 'euclidean' && numeric > 0 && capacity >= SMALLEST_POOL;
    this.bytes = serves ? SCREEN_BATCH * this.boundBytes + this.queryBytes + 4 * capacity * words : 0;
  }

  /** Whether it could speed up searches of this many cells. Only those say what it is worth. */
  serves(cells: number): boolean {
    return this.bytes > 0 && cells >= SMALLEST_POOL;
  }

  /** Plain searches are tried first, then screened ones if they could be cheaper, and then the cheaper are kept. */
  get pays(): boolean {
    const { plain, screened } = this;
    if (plain.searches < SCREEN_BATCH) return false;
    return SCREEN_COST + screened.cost / Math.max(1, screened.searches) < plain.cost / plain.searches;
  }

  /** `cost` is that of the search itself, as a share of measuring every cell. */
  noteSearch(wasScreened: boolean, cost: number): void {
    const tally = wasScreened ? this.screened : this.plain;
    tally.cost += cost;
    tally.searches++;
  }

  /** Bounds the blocks for `count` queries. `putQuery` hands the kernel one of them, and returns its address. */
  boundBlocks(blocks: number, cells: number, count: number, putQuery: (place: number) => number): void {
    const { kernel, address, boundBytes } = this;
    const { queries, rounded } = this.round(blocks, cells);
    for (let place = 0; place < count; place++) kernel.roundQuery(putQuery(place), this.scale, queries, place);
    kernel.boundBlocks(rounded, cells, this.scale, queries, count, address, boundBytes);
  }

  /**
   * The sum of the distances between all pairs of the cells in whole blocks, from the rounded cells. Undefined where those
   * are too coarse, as when an outlier sets their scale.
   */
  totalOfPairs(blocks: number, cells: number): number | undefined {
    const { queries, rounded } = this.round(blocks, cells);
    const total = this.kernel.totalOfRoundedPairs(rounded, Math.floor(cells / LANES), queries);
    return total > (FEWEST_STEPS * cells ** 2) / 2 ? total / this.scale : undefined;
  }

  private round(blocks: number, cells: number): { queries: number; rounded: number } {
    const queries = this.address + SCREEN_BATCH * this.boundBytes;
    const rounded = queries + this.queryBytes;
    if (this.scale === 0) {
      heap().integers.fill(0, queries >> 2, (this.address + this.bytes) >> 2);
      this.scale = this.kernel.roundCells(blocks, cells, rounded);
    }
    return { queries, rounded };
  }

  /** The address of the bounds for one query of the last batch. */
  boundsOf(place: number): number {
    return this.address + place * this.boundBytes;
  }
}
