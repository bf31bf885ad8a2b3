import { UserError } from '../core/errors.js';

const PAGE_BYTES = 2 ** 16;
/** Every address stays a positive 32-bit integer. */
const MOST_BYTES = 2 ** 31 - PAGE_BYTES;
/** Below this lie the kernels' constants, where scripts/kernels.mjs puts them. */
const HEAP_BASE = 2 ** 18;
const FIRST_BUDGET = 2 ** 23;
/** Pages cost nothing until they are used, but once a memory has grown, V8 reads every typed array more slowly. */
const FIRST_BYTES = 2 ** 26;
/** A cache line. */
const ALIGNMENT = 64;

/** A stretch of the heap. It holds what was put there for as long as its epoch is the heap's. */
export interface Lease {
  address: number;
  epoch: number;
}

/**
 * A thread's one WebAssembly memory, which all kernels share, since each memory reserves about 10 GB of address space.
 * Nothing in it is freed by hand. Addresses are in bytes.
 *
 * The lower part is a stack, for work in progress: see `take`. Above it lies a cache, for copies of arrays that outlive
 * a call: see `lease`.
 */
export class Heap {
  readonly memory = newMemory();
  /** Views of the whole memory. `take` and `lease` may replace them, and leave any other view empty. */
  floats = new Float32Array(this.memory.buffer);
  doubles = new Float64Array(this.memory.buffer);
  integers = new Int32Array(this.memory.buffer);
  epoch = 0;
  private scopes = 0;
  private top = HEAP_BASE;
  private cacheStart = 2 * HEAP_BASE;
  private budget = FIRST_BUDGET;
  private leased = 0;
  private renewed = 0;

  /** The address of `bytes` zeroed bytes, which last until the innermost `withScratch` ends. */
  take(bytes: number): number {
    if (this.scopes === 0) throw new Error('Scratch memory can only be taken inside withScratch.');
    const address = this.top;
    this.reach(address + aligned(bytes));
    this.top += aligned(bytes);
    if (this.top > this.cacheStart) this.endLeases(0);
    this.integers.fill(0, address / 4, this.top / 4);
    return address;
  }

  /** Like `take`, for a copy of `values`. */
  put(values: Int32Array | Float32Array | Float64Array): number {
    const address = this.take(values.byteLength);
    const view =
      values instanceof Int32Array ? this.integers : values instanceof Float32Array ? this.floats : this.doubles;
    view.set(values, address / values.BYTES_PER_ELEMENT);
    return address;
  }

  scope<Result>(work: () => Result): Result {
    const { top } = this;
    this.scopes++;
    try {
      return work();
    } finally {
      this.scopes--;
      this.top = top;
    }
  }

  /**
   * Leases are handed out end to end, and not zeroed. When the budget is spent, or the stack needs the room, a new epoch
   * ends them all, and whoever is still in use fills a new one from its own arrays. So the budget follows what is in
   * use, not what has ever been made. `previous` is the caller's last lease, if any.
   */
  lease(bytes: number, previous?: Lease): Lease {
    const size = aligned(bytes);
    checkFits(this.top + size);
    if (previous !== undefined && previous.epoch !== this.epoch) this.renewed += size;
    if (this.leased + size > Math.min(this.budget, MOST_BYTES - this.cacheStart)) {
      this.budget = Math.max(this.budget, 2 * Math.max(size, this.renewed));
      this.endLeases(size);
    }
    const address = this.cacheStart + this.leased;
    this.reach(address + size);
    this.leased += size;
    return { address, epoch: this.epoch };
  }

  /** The cache starts again where the stack has room to double, if that leaves it `needed` bytes. */
  private endLeases(needed: number): void {
    this.epoch++;
    this.leased = 0;
    this.renewed = 0;
    this.cacheStart = Math.min(2 * this.top, MOST_BYTES - needed);
  }

  private reach(end: number): void {
    const size = this.floats.byteLength;
    if (end <= size) return;
    checkFits(end);
    this.memory.grow(Math.ceil((Math.min(MOST_BYTES, 2 * end) - size) / PAGE_BYTES));
    this.floats = new Float32Array(this.memory.buffer);
    this.doubles = new Float64Array(this.memory.buffer);
    this.integers = new Int32Array(this.memory.buffer);
  }
}

const aligned = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;

function checkFits(end: number): void {
  if (end > MOST_BYTES) {
    throw new UserError('This model needs more than 2 GB of working memory. Use fewer rows, columns or cells.');
  }
}

function newMemory(): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: FIRST_BYTES / PAGE_BYTES });
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new UserError(
      'WebAssembly cannot reserve its address space, about 10 GB, of which it uses little. ' +
        'Raise the limit on virtual memory (ulimit -v) to 16000000 or more.',
      { cause },
    );
  }
}

let shared: Heap | undefined;

/** This thread's heap, started on first use. */
export function heap(): Heap {
  shared ??= new Heap();
  return shared;
}

/** Frees all that `work` takes from the heap, such as matrices, so it must be synchronous and return plain arrays. */
export function withScratch<Result>(work: () => Result): Result {
  return heap().scope(work);
}
