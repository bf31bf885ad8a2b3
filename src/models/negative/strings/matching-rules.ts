import { NONE, SlotIndex } from './slot-index.js';

export const MATCHING_RULES = ['r-contiguous', 'r-chunk', 'hamming'] as const;
export type MatchingRule = (typeof MATCHING_RULES)[number];

/**
 * Strings of length n, indexed so that a match is found without trying each. Matching is symmetric, so the same kind
 * of set holds self while candidates are censored, and the detectors while windows are monitored. Only positions
 * `from` to `to` - 1 of a string count, which is how an r-chunk detector is kept to its slot.
 */
export interface MatchSet {
  /** Tells whether the set now matches more than it did. */
  add(symbols: Int32Array, start: number, from?: number, to?: number): boolean;
  matches(symbols: Int32Array, start: number, from?: number, to?: number): boolean;
}

export function matchSet(rule: MatchingRule, n: number, r: number, alphabetSize: number): MatchSet {
  // A single slot as long as the strings makes the index a plain trie of them.
  const index = new SlotIndex(n, rule === 'hamming' ? n : r, alphabetSize);

  function sharesSlot(symbols: Int32Array, start: number, from = 0, to = n): boolean {
    for (let position = from, node = from; position < to; position++) {
      node = index.step(node, symbols[start + position]);
      if (index.fillsSlot(node)) return true;
    }
    return false;
  }

  function hasNeighbour(node: number, symbols: Int32Array, at: number, mismatchesLeft: number): boolean {
    if (index.fillsSlot(node)) return true;
    const agreeing = index.child(node, symbols[at]);
    if (agreeing !== NONE && hasNeighbour(agreeing, symbols, at + 1, mismatchesLeft)) return true;
    if (mismatchesLeft === 0) return false;
    for (let child = index.firstChild[node]; child !== 0; child = index.nextSibling[child]) {
      if (child !== agreeing && hasNeighbour(child, symbols, at + 1, mismatchesLeft - 1)) return true;
    }
    return false;
  }

  return {
    add: index.add.bind(index),
    matches: rule === 'hamming' ? (symbols, start) => hasNeighbour(0, symbols, start, n - r) : sharesSlot,
  };
}
