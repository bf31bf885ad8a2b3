import { tally } from '../core/equal-traces.js';
import { UserError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { integer } from '../core/params.js';
import type { Follower } from '../estimators/traces/running-score.js';

export const gramLengthParam = (summary: string, length: number) =>
  integer({ summary, default: length, min: 1, max: LIMITS.window });

/** Follows a process through an index, and scores each step that it takes. */
export function stepFollower(step: Transition, score: (node: number, next: number) => number): Follower {
  let node = 0;
  return (call) => {
    const from = node;
    node = step(from, call);
    return score(from, node);
  };
}

/** About 1 GB. The 833 training traces of ADFA-LD hold under a million. */
const MOST_GRAMS = 2 ** 25;

/** Takes the longest known sequence that ends at one call to the one that ends at the next. */
export type Transition = (node: number, call: number) => number;

/** A trie of call sequences as plain data. Node 0 is the empty sequence; any other is its parent's plus one call. */
export interface Grams {
  longest: number;
  parents: Int32Array;
  calls: Int32Array;
}

/**
 * Every sequence of up to `longest` calls that occurs in some traces. Each node links to the sequence without its
 * first call, so following a trace costs about one hash look-up a call, whatever the length. A node's parent and
 * suffix always have lower numbers than itself.
 */
export class GramIndex {
  /** Spares a freshly fitted model the rebuilding that a loaded one needs. */
  private static readonly built = new WeakMap<Grams, GramIndex>();

  size = 1;
  parents = new Int32Array(256);
  suffixes = new Int32Array(256);
  lengths = new Uint8Array(256);
  private calls = new Int32Array(256);
  /** Open addressing on (parent, call), at most half full. 0 is a free slot, as the root is nobody's child. */
  private slots = new Int32Array(512);

  constructor(readonly longest: number) {}

  static from(grams: Grams): GramIndex {
    const { longest, parents, calls } = grams;
    const built = GramIndex.built.get(grams);
    if (built) return built;
    const index = new GramIndex(longest);
    index.reserve(parents.length);
    for (let node = 1; node < parents.length; node++) index.extend(parents[node], calls[node]);
    return index;
  }

  static of(traces: readonly Int32Array[], longest: number): GramIndex {
    const index = new GramIndex(longest);
    for (const trace of new Set(traces)) {
      for (let at = 0, node = 0; at < trace.length; at++) node = index.extend(index.contextAfter(node), trace[at]);
    }
    return index;
  }

  toGrams(): Grams {
    const { longest, size } = this;
    const grams = { longest, parents: this.parents.slice(0, size), calls: this.calls.slice(0, size) };
    GramIndex.built.set(grams, this);
    return grams;
  }

  /** The node for a sequence plus one call, or 0. */
  private child(node: number, call: number): number {
    return this.slots[this.slotOf(node, call)];
  }

  /** The longest end of a sequence that one more call can extend. */
  private contextAfter(node: number): number {
    return this.lengths[node] === this.longest ? this.suffixes[node] : node;
  }

  readonly step: Transition = (node, call) => {
    for (let context = this.contextAfter(node); ; context = this.suffixes[context]) {
      const next = this.child(context, call);
      if (next !== 0 || context === 0) return next;
    }
  };

  /** Steps along one of the indexed traces as if it had been left out, through what another trace holds too. */
  stepLeavingOut(holders: Int32Array): Transition {
    const shared = new Int32Array(this.size);
    for (let node = 1; node < this.size; node++) shared[node] = holders[node] > 1 ? node : shared[this.suffixes[node]];
    return (node, call) => shared[this.step(node, call)];
  }

  /** Prices a step from `node` to `next` by the contexts that it gave up, as none was ever followed by the call. */
  backOffCosts(costOf: (context: number) => number): (node: number, next: number) => number {
    const toRoot = new Float64Array(this.size);
    for (let node = 0; node < this.size; node++) toRoot[node] = costOf(node) + toRoot[this.suffixes[node]];
    return (node, next) => toRoot[this.contextAfter(node)] - (next === 0 ? 0 : toRoot[this.parents[next]]);
  }

  /** For each sequence, how many of the indexed traces hold it, and how often it occurs. */
  count(traces: readonly Int32Array[]): { holders: Int32Array; occurrences: Int32Array } {
    const { size, suffixes } = this;
    const [holders, occurrences, lastHolder] = [new Int32Array(size), new Int32Array(size), new Int32Array(size)];
    let number = 0;
    for (const [trace, times] of tally(traces)) {
      number++;
      for (let at = 0, longest = 0; at < trace.length; at++) {
        longest = this.step(longest, trace[at]);
        occurrences[longest] += times;
        for (let node = longest; lastHolder[node] !== number; node = suffixes[node]) {
          lastHolder[node] = number;
          holders[node] += times;
        }
      }
    }
    for (let node = size - 1; node > 0; node--) occurrences[suffixes[node]] += occurrences[node];
    return { holders, occurrences };
  }

  private extend(parent: number, call: number): number {
    const known = this.child(parent, call);
    if (known !== 0) return known;
    const suffix = parent === 0 ? 0 : this.extend(this.suffixes[parent], call);
    if (this.size === this.parents.length) this.reserve(this.size + 1);
    const node = this.size++;
    this.parents[node] = parent;
    this.calls[node] = call;
    this.suffixes[node] = suffix;
    this.lengths[node] = this.lengths[parent] + 1;
    this.slots[this.slotOf(parent, call)] = node;
    return node;
  }

  private slotOf(parent: number, call: number): number {
    const { slots, parents, calls } = this;
    const mask = slots.length - 1;
    const hash = Math.imul(Math.imul(parent, 0x9e3779b1) ^ call, 0x85ebca6b);
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const node = slots[slot];
      if (node === 0 || (parents[node] === parent && calls[node] === call)) return slot;
    }
  }

  private reserve(nodes: number): void {
    if (nodes <= this.parents.length) return;
    if (nodes > MOST_GRAMS) {
      throw new UserError(
        `The normal traces hold over ${MOST_GRAMS.toLocaleString('en')} different sequences of up to ${this.longest} calls. Lower n.`,
      );
    }
    const capacity = 2 ** Math.ceil(Math.log2(nodes));
    const grown = <Values extends Int32Array | Uint8Array>(values: Values, larger: Values): Values => {
      larger.set(values);
      return larger;
    };
    this.parents = grown(this.parents, new Int32Array(capacity));
    this.calls = grown(this.calls, new Int32Array(capacity));
    this.suffixes = grown(this.suffixes, new Int32Array(capacity));
    this.lengths = grown(this.lengths, new Uint8Array(capacity));
    this.slots = new Int32Array(2 * capacity);
    for (let node = 1; node < this.size; node++) this.slots[this.slotOf(this.parents[node], this.calls[node])] = node;
  }
}
