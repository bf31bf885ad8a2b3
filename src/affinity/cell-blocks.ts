import { heap, type Lease } from '../kernels/heap.js';
import { poolKernel } from '../kernels/pool.generated.js';
import type { Cells } from './cells.js';
import type { Space } from './space.js';
import { LANES } from './tree-policy.js';

/** Ranking counts the cells in this many steps of distance. */
export const rankSteps = (cells: number): number => 4 * Math.ceil(cells / 2) + 64;

/** What lies beside the blocks in memory, and follows their changes: see CellIndex. */
interface Index {
  bytesFor(capacity: number): number;
  moveTo(address: number): void;
  noteChange(blocks: number, first: number, end: number): void;
}

/**
 * The kernel's copy of a pool: the space's frame, a query, room for an answer, the cells in blocks (see assembly/blocks.ts)
 * and their index. It lies in a lease of the heap, and is made again by the first query after that has ended.
 */
export class CellBlocks {
  /** See `CellPool.skipsZeros`. */
  skipsZeros = true;
  /** Addresses, which hold from a query until anything else uses the heap. */
  query = 0;
  answer = 0;
  blocks = 0;
  private frame = 0;
  private lease: Lease | undefined;
  private capacity = 0;
  private readonly heap = heap();
  private readonly kernel = poolKernel();

  constructor(
    readonly space: Space,
    readonly cells: Cells,
    private readonly index: Index,
  ) {}

  /** Hands the kernel a point as the query. */
  ask(points: ArrayLike<number>, row: number, staged = 1): void {
    if (!this.isInPlace) this.moveIn();
    this.kernel.useSpace(this.frame, this.skipsZeros);
    this.space.frame.stage(this.frame, points, row, staged);
    this.kernel.putQuery(0, this.query);
  }

  /** Like `ask`, for a loop over `count` rows from `first` that does nothing else with the kernel. It stages them in batches. */
  askInTurn(points: ArrayLike<number>, first: number, place: number, count: number): void {
    const { batchRows } = this.space.frame;
    if (place % batchRows === 0) this.ask(points, first + place, Math.min(batchRows, count - place));
    else this.kernel.putQuery(place % batchRows, this.query);
  }

  /** Follows a change to the cells from `first` to before `end`, whose new centres are the points from `row` on. */
  update(first: number, end: number, points: ArrayLike<number>, row: number): void {
    if (!this.isInPlace) return;
    this.upload(first, end, points, row);
    this.index.noteChange(this.blocks, first, end);
  }

  /** The address of the block that holds a cell. */
  blockOf(cell: number): number {
    return this.blocks + (cell - (cell % LANES)) * (this.space.width + 2) * 4;
  }

  private get isInPlace(): boolean {
    return this.lease?.epoch === this.heap.epoch && this.capacity === this.cells.capacity;
  }

  private moveIn(): void {
    const { width, frame } = this.space;
    const { capacity, count, centres } = this.cells;
    const queryBytes = Math.ceil((2 * width + 2) / LANES) * LANES * 4;
    // Ranking needs the most: for each cell a distance and a total, and a count for each step.
    const answerBytes = capacity * 12 + rankSteps(capacity) * 4;
    const blockBytes = capacity * (width + 2) * 4;
    const bytes = frame.bytes + queryBytes + answerBytes + blockBytes + this.index.bytesFor(capacity);
    this.lease = this.heap.lease(bytes, capacity === this.capacity ? this.lease : undefined);
    this.capacity = capacity;
    this.frame = this.lease.address;
    this.query = this.frame + frame.bytes;
    this.answer = this.query + queryBytes;
    this.blocks = this.answer + answerBytes;
    // Spare lanes are measured too, and leftovers that happen to be subnormal would slow them a hundredfold.
    this.heap.floats.fill(0, this.blocks >> 2, (this.blocks + blockBytes) >> 2);
    frame.writeTo(this.frame);
    this.upload(0, count, centres, 0);
    this.index.moveTo(this.blocks + blockBytes);
  }

  private upload(first: number, end: number, points: ArrayLike<number>, row: number): void {
    const { frame, width, unit } = this.space;
    this.kernel.useSpace(this.frame, this.skipsZeros);
    for (let cell = first; cell < end; cell += frame.batchRows) {
      const count = Math.min(frame.batchRows, end - cell);
      frame.stage(this.frame, points, row + cell - first, count);
      this.kernel.putCells(this.blocks, cell, count);
    }
    for (let cell = first; cell < end; cell++) {
      const radii = (this.blockOf(cell) >> 2) + (width + 1) * LANES;
      this.heap.floats[radii + (cell % LANES)] = this.cells.radii[cell] / unit;
    }
  }
}
