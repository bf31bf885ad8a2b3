import { heap } from '../kernels/heap.js';

/** Rows pass through the kernel in batches of about this many values, which stay in the cache. */
const BATCH_VALUES = 1024;
/** Fewer values than this are copied faster one by one than through a view. */
const FEW_VALUES = 40;

/** How the kernel sees a space. */
export interface Layout {
  /** The kernel's order of columns: first the `subtracted` ones, then those that are only compared. */
  order: Int32Array;
  subtracted: number;
  norm: number;
  unit: number;
  centre: Float64Array;
  low: Float64Array;
  high: Float64Array;
}

/**
 * A space as the kernel reads it (see assembly/frame.ts), followed by a stage on which rows are handed in and out.
 * Each pool and brood keeps a copy at an address of its own.
 */
export class Frame {
  /** How many rows the stage holds. */
  readonly batchRows: number;
  readonly bytes: number;
  private readonly width: number;
  private readonly records: Float64Array;
  private readonly heap = heap();

  constructor({ order, subtracted, norm, unit, centre, low, high }: Layout) {
    this.width = order.length;
    this.batchRows = Math.ceil(BATCH_VALUES / Math.max(1, this.width));
    const records = new Float64Array(4 * (this.width + 1));
    const words = new Int32Array(records.buffer);
    words.set([this.width, subtracted, norm]);
    records.set([unit, 1 / unit], 2);
    for (let place = 0, at = 4; place < this.width; place++, at += 4) {
      const column = order[place];
      words[2 * at] = 8 * column;
      records[at + 1] = centre[column];
      records[at + 2] = low[column];
      records[at + 3] = high[column];
    }
    this.records = records;
    this.bytes = 64 * Math.ceil((records.length + this.batchRows * this.width) / 8);
  }

  writeTo(address: number): void {
    this.heap.doubles.set(this.records, address >> 3);
  }

  /** Puts `count` rows on the stage, from `row` on. */
  stage(address: number, points: ArrayLike<number>, row: number, count = 1): void {
    const { width } = this;
    copyValues(points, row * width, this.heap.doubles, (address >> 3) + this.records.length, count * width);
  }

  /** Takes `count` rows from the stage, to `row` and those after it. */
  unstage(address: number, out: Float64Array, row: number, count = 1): void {
    const { width } = this;
    copyValues(this.heap.doubles, (address >> 3) + this.records.length, out, row * width, count * width);
  }
}

export function copyValues(from: ArrayLike<number>, start: number, to: Float64Array, at: number, count: number): void {
  if (count === from.length) to.set(from, at);
  else if (count > FEW_VALUES && from instanceof Float64Array) to.set(from.subarray(start, start + count), at);
  else for (let index = 0; index < count; index++) to[at + index] = from[start + index];
}
