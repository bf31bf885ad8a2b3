import { poolKernel } from '../kernels/pool.generated.js';
import type { CellBlocks } from './cell-blocks.js';
import { SCREEN_BATCH, Screen } from './screen.js';
import type { Points, Space } from './space.js';
import { SMALLEST_TREE, TREE_COST, TreePolicy } from './tree-policy.js';

export type Queries = Pick<Points, 'rows' | 'values'>;

/**
 * Searches a pool's blocks: through a k-d tree, behind a screen or one by one, whichever has proved the cheapest. The
 * answer is the same, and is left at the blocks' `answer` as pairs of cell and distance.
 */
export class CellIndex {
  private readonly kernel = poolKernel();
  private readonly policy = new TreePolicy();
  private screen: Screen;
  private capacity = 0;
  private treeBytes = 0;
  private tree = 0;

  constructor(private readonly space: Space) {
    this.screen = new Screen(space, 0);
  }

  /** The memory that it needs beside blocks for this many cells. `moveTo` must follow. */
  bytesFor(capacity: number): number {
    if (capacity !== this.capacity) this.screen = new Screen(this.space, capacity);
    this.capacity = capacity;
    this.treeBytes = capacity < SMALLEST_TREE ? 0 : this.kernel.treeBytes(capacity, this.space.width) >>> 0;
    return this.treeBytes + this.screen.bytes;
  }

  moveTo(address: number): void {
    this.tree = address;
    this.screen.address = address + this.treeBytes;
    this.forget();
  }

  /** Drops all that it knows of the cells. */
  forget(): void {
    this.policy.reset();
    this.screen.scale = 0;
  }

  noteChange(blocks: number, first: number, end: number): void {
    const { policy } = this;
    this.screen.scale = 0;
    for (let cell = first; cell < Math.min(end, policy.indexed); cell++) {
      this.kernel.followMove(blocks, policy.indexed, this.tree, cell);
      policy.noteMove();
    }
  }

  expectSearches(count: number): void {
    this.policy.expect(count);
  }

  /** Answers the query that was last asked, and returns how many cells it found. `bounds` are the screen's. */
  search(pool: CellBlocks, count: number, reach: number, tolerance: number, surface: boolean, bounds = 0): number {
    if (count < 1) return 0;
    const { kernel, policy, tree } = this;
    const { query, blocks, answer } = pool;
    const size = pool.cells.count;
    if (policy.isDue && bounds === 0) kernel.buildTree(blocks, policy.noteBuild(size), tree, answer);
    const { usable } = policy;
    const wanted = Math.min(count, size);
    const limit = reach / this.space.unit;
    const found = kernel.search(query, blocks, size, tree, usable, answer, wanted, limit, tolerance, surface, bounds);
    if (size >= SMALLEST_TREE && bounds === 0)
      policy.noteSearch(size, kernel.queryDensity(), usable > 0 ? kernel.treeCost() : 1);
    return found;
  }

  /** Finds the `k` nearest cells of each point in turn, and calls `take` while that answer is in place. */
  searchEach(
    pool: CellBlocks,
    k: number,
    { rows, values }: Queries,
    tolerance: number,
    take: (row: number, found: number) => void,
  ): void {
    const { kernel, policy } = this;
    policy.expect(rows);
    for (let first = 0; first < rows; first += SCREEN_BATCH) {
      const count = Math.min(SCREEN_BATCH, rows - first);
      pool.ask(values, first);
      const { screen } = this;
      const couldScreen = screen.serves(pool.cells.count);
      const isScreened = couldScreen && screen.pays && count > 1;
      if (isScreened) {
        screen.boundBlocks(pool.blocks, pool.cells.count, count, (place) => {
          pool.askInTurn(values, first, place, count);
          return pool.query;
        });
      }
      for (let place = 0; place < count; place++) {
        pool.askInTurn(values, first, place, count);
        const found = this.search(pool, k, Infinity, tolerance, false, isScreened ? screen.boundsOf(place) : 0);
        if (couldScreen)
          screen.noteSearch(isScreened, kernel.shareMeasured() * (isScreened || policy.usable > 0 ? TREE_COST : 1));
        take(first + place, found);
      }
    }
  }

  /** See `Screen.totalOfPairs`. Undefined too if there is no screen, or some columns are only compared. */
  totalOfRoundedPairs({ blocks, cells }: CellBlocks): number | undefined {
    const { screen, space } = this;
    return screen.bytes > 0 && space.numeric === space.width ? screen.totalOfPairs(blocks, cells.count) : undefined;
  }
}
