import alea from 'seedrandom/lib/alea.js';
import { range } from './arrays.js';
import { integer } from './params.js';

export const seedParam = integer({
  summary: 'seed of every random draw',
  default: 1,
  min: 0,
  max: Number.MAX_SAFE_INTEGER,
});

/** A reproducible random stream, named by its keys: the same keys always give the same draws. */
export class Random {
  /** Uniform in [0, 1). */
  readonly next: () => number;
  private readonly key: string;

  constructor(...keys: readonly (string | number)[]) {
    this.key = keys.join('/');
    this.next = alea(this.key);
  }

  /** An independent stream that does not depend on how much this one has been used. */
  fork(...keys: readonly (string | number)[]): Random {
    return new Random(this.key, ...keys);
  }

  /** Uniform among 0 to `count` - 1. */
  integer(count: number): number {
    return Math.floor(this.next() * count);
  }

  between(low: number, high: number): number {
    return low + this.next() * (high - low);
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** Standard normal, by the Box-Muller transform. */
  gaussian(): number {
    return Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.integer(items.length)];
  }

  /** Shuffles in place; with `count`, only the first `count` places are drawn. */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items, count = items.length): Items {
    const slots: { [index: number]: unknown } = items;
    for (let place = 0; place < count; place++) {
      const other = place + this.integer(items.length - place);
      const displaced = slots[place];
      slots[place] = slots[other];
      slots[other] = displaced;
    }
    return items;
  }

  /** `count` distinct numbers below `size`, in random order. Costs O(size). */
  sample(size: number, count: number): Int32Array {
    return this.shuffle(range(size), Math.min(count, size)).slice(0, count);
  }
}

/**
 * The stream of a model's fit. It depends on the seed and the split alone, so a variant and its original get the same
 * draws (common random numbers). A fit on all the data counts as the first split.
 */
export function randomOfSplit(seed: number, { repeat, fold } = { repeat: 0, fold: 0 }): Random {
  return new Random(seed, 'model', repeat, fold);
}
