/** Cells in a block of the kernel. A tree holds whole blocks. */
export const LANES = 16;
export const SMALLEST_TREE = 200;

/** Costs are in cells measured. A tree costs about this much for each of its cells. */
const BUILD_COST = 100;
/** A cell that moves loosens its boxes, so after twice as many moves as cells the tree is built again. */
const MOVE_COST = BUILD_COST / 2;
/** A block reached through the tree, or the screen, costs about this many read in order. */
export const TREE_COST = 2.5;
/** Added to `credit` for each search without the tree, so that it is tried again now and then. */
const TREE_RETRIAL = 0.03;

/**
 * When a pool builds its k-d tree, and whether it uses it. The tree holds the first cells, and those added since are
 * measured one by one. It is built once the searches without it have cost as much as building it would.
 */
export class TreePolicy {
  /** How many cells the tree holds. */
  indexed = 0;
  /** Whether it is time to build it. */
  isDue = false;
  private waste = 0;
  private expectedSearches = 0;
  /** The tree's savings so far, in plain searches, plus a start. It is used while this is positive; in many dimensions it saves nothing. */
  private credit = 0;

  reset(): void {
    this.indexed = 0;
    this.isDue = false;
    this.waste = 0;
  }

  expect(searches: number): void {
    this.expectedSearches = searches;
  }

  /** How many cells the next search looks up in the tree. */
  get usable(): number {
    return this.credit > 0 ? this.indexed : 0;
  }

  noteMove(): void {
    if (this.credit > 0) this.waste += MOVE_COST;
  }

  /**
   * Takes note of a search of `size` cells: the share of the columns that it measured, and what its use of the tree cost
   * as a share of a plain search.
   */
  noteSearch(size: number, density: number, treeCost: number): void {
    const isIdle = this.indexed > 0 && this.credit <= 0;
    if (this.indexed > 0) this.credit += isIdle ? TREE_RETRIAL : 1 - TREE_COST * treeCost;
    if (isIdle) return;
    this.waste += (inWholeBlocks(size) - this.indexed) * density * Math.max(1, this.expectedSearches);
    this.expectedSearches = 0;
    this.isDue = this.waste > BUILD_COST * size;
  }

  /** Returns how many of `size` cells the new tree holds. */
  noteBuild(size: number): number {
    this.reset();
    this.indexed = inWholeBlocks(size);
    this.credit = BUILD_COST / 4;
    return this.indexed;
  }
}

const inWholeBlocks = (size: number): number => size - (size % LANES);
