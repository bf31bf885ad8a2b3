import type { Arithmetic, Count, Counts } from './arithmetic.js';
import { NONE, type SlotIndex } from './slot-index.js';

/**
 * A set of detector prefixes of one length, counted by their state in the self automaton: `weights[i]` of them are in
 * state `nodes[i]`. The first node is the root, whose weight is that of the whole set.
 */
export interface Frontier {
  nodes: Int32Array;
  weights: Counts<Count>;
}

/** Moves frontiers through a self index, one position at a time, dropping the prefixes that fill a self slot. */
export class FrontierWalker {
  private readonly weightOf: Counts<Count>;
  private readonly reached: Int32Array;
  private readonly isReached: Uint8Array;
  private reachedCount = 0;

  constructor(
    private readonly self: SlotIndex,
    private readonly math: Arithmetic<Count>,
  ) {
    this.weightOf = math.zeros(self.size);
    this.reached = new Int32Array(self.size);
    this.isReached = new Uint8Array(self.size);
  }

  /** A single prefix, which has led to `node`. */
  startAt(node: number): Frontier {
    const { self, math } = this;
    this.reach(self.level[node], math.of(1));
    for (let word = node; !self.isRoot(word); word = self.fallback[word]) this.reach(word, math.of(1));
    return this.collect();
  }

  /** Extends every prefix by every symbol of the alphabet. */
  advance(frontier: Frontier): Frontier {
    const { math } = this;
    this.reach(frontier.nodes[0] + 1, math.multiply(math.of(this.self.alphabetSize), frontier.weights[0]));
    return this.followEdges(frontier, 0);
  }

  /**
   * Like `advance`, but leaves out the root's share, which spreads over the whole level. Advancing is linear, so the
   * caller can add that share's effect later. Weights may then be negative.
   */
  advanceWithoutRoot(frontier: Frontier): Frontier {
    this.reach(frontier.nodes[0] + 1, this.math.zero);
    return this.followEdges(frontier, 1);
  }

  private followEdges({ nodes, weights }: Frontier, firstPlace: number): Frontier {
    const { firstChild, nextSibling } = this.self;
    for (let place = firstPlace; place < nodes.length; place++) {
      for (let child = firstChild[nodes[place]]; child !== 0; child = nextSibling[child]) {
        this.enter(child, weights[place]);
      }
    }
    return this.collect();
  }

  /** Extends every prefix by `symbol`. */
  read({ nodes, weights }: Frontier, symbol: number): Frontier {
    this.reach(nodes[0] + 1, symbol < this.self.alphabetSize ? weights[0] : this.math.zero);
    for (let place = 0; place < nodes.length; place++) {
      const child = this.self.child(nodes[place], symbol);
      if (child !== NONE) this.enter(child, weights[place]);
    }
    return this.collect();
  }

  /** The prefixes in `whole` that are not in its subset `part`. */
  without(whole: Frontier, part: Frontier): Frontier {
    for (let place = 0; place < whole.nodes.length; place++) this.reach(whole.nodes[place], whole.weights[place]);
    for (let place = 0; place < part.nodes.length; place++) {
      const node = part.nodes[place];
      this.weightOf[node] = this.math.subtract(this.weightOf[node], part.weights[place]);
    }
    return this.collect();
  }

  /** How many prefixes fill no self slot together with the r - 1 symbols at `start`. */
  countSurvivors({ nodes, weights }: Frontier, symbols: Int32Array, start: number): Count {
    const { edgeBits } = this.self;
    const firstBit = 1 << symbols[start];
    let survivors = weights[0];
    for (let place = 1; place < nodes.length; place++) {
      const node = nodes[place];
      if ((edgeBits[node] & firstBit) !== 0 && this.isShortestFatalEnding(node, symbols, start)) {
        survivors = this.math.subtract(survivors, weights[place]);
      }
    }
    return survivors;
  }

  /** A prefix may match self in several slots, and must be subtracted only once. */
  private isShortestFatalEnding(node: number, symbols: Int32Array, start: number): boolean {
    if (!this.isFatal(node, symbols, start)) return false;
    const { self } = this;
    for (let shorter = self.fallback[node]; !self.isRoot(shorter); shorter = self.fallback[shorter]) {
      if (this.isFatal(shorter, symbols, start)) return false;
    }
    return true;
  }

  private isFatal(node: number, symbols: Int32Array, start: number): boolean {
    const { self } = this;
    const end = start + self.r - self.depth[node];
    let word = node;
    for (let at = start; at < end && word !== NONE; at++) word = self.child(word, symbols[at]);
    return word !== NONE;
  }

  private enter(node: number, weight: Count): void {
    const { self } = this;
    if (!self.fillsSlot(node)) {
      this.reach(node, weight);
      return;
    }
    const lost = this.math.subtract(this.math.zero, weight);
    for (let ending = node; !self.isRoot(ending); ) {
      ending = self.fallback[ending];
      this.reach(ending, lost);
    }
  }

  private reach(node: number, weight: Count): void {
    if (this.isReached[node] === 0) this.reached[this.reachedCount++] = node;
    this.isReached[node] = 1;
    this.weightOf[node] = this.math.add(this.weightOf[node], weight);
  }

  private collect(): Frontier {
    const { reached, reachedCount, weightOf } = this;
    const { zero } = this.math;
    const weights = this.math.zeros(reachedCount);
    let kept = 0;
    for (let place = 0; place < reachedCount; place++) {
      const node = reached[place];
      this.isReached[node] = 0;
      if (place > 0 && weightOf[node] === zero) continue;
      reached[kept] = node;
      weights[kept++] = weightOf[node];
      weightOf[node] = zero;
    }
    this.reachedCount = 0;
    return { nodes: reached.slice(0, kept), weights };
  }
}
