import { NONE, SlotIndex } from './slot-index.js';

export const MATCHING_RULES = ['r-contiguous', 'r-chunk', 'hamming'] as const;
export type MatchingRule = (typeof MATCHING_RULES)[number];

/**
 * Strings of length n, indexed so that a match is found without trying each. Matching is symmetric, so the same kind
 * of set holds self while candidates are censored, and the detectors while windows are monitored. Only positions
 * `from` to `to` - 1 of a string count, which is how an r-chunk detector is kept to its slot.
 */
export interface MatchSet {
  /** Returns whether the set changed. */
  add(symbols: Int32Array, start: number, from?: number, to?: number): boolean;
  matches(symbols: Int32Array, start: number, from?: number, to?: number): boolean;
}

export function matchSet(rule: MatchingRule, n: number, r: number, alphabetSize: number): MatchSet {
  return rule === 'hamming' ? hammingSet(n, r, alphabetSize) : slotSet(n, r, alphabetSize);
}

/** Strings match if they agree on a whole slot. */
function slotSet(n: number, r: number, alphabetSize: number): MatchSet {
  const index = new SlotIndex(n, r, alphabetSize);
  return {
    add: (symbols, start, from, to) => index.add(symbols, start, from, to),
    matches(symbols, start, from = 0, to = n) {
      for (let position = from, node = from; position < to; position++) {
        node = index.step(node, symbols[start + position]);
        if (index.fillsSlot(node)) return true;
      }
      return false;
    },
  };
}

/**
 * Strings match if they agree in any r positions. One half of a match holds at most half of its mismatches, so a
 * search from either end can save the others for later, when a trie has few branches left.
 */
function hammingSet(n: number, r: number, alphabetSize: number): MatchSet {
  // A single slot as long as the strings makes an index a plain trie of them.
  const forward = new SlotIndex(n, n, alphabetSize);
  const backward = new SlotIndex(n, n, alphabetSize);
  const mirror = new Int32Array(n);
  const saved = Math.ceil((n - r) / 2);

  function mirrored(symbols: Int32Array, start: number): Int32Array {
    for (let position = 0; position < n; position++) mirror[position] = symbols[start + n - 1 - position];
    return mirror;
  }

  function hasNeighbour(trie: SlotIndex, node: number, symbols: Int32Array, at: number, mismatches: number): boolean {
    if (trie.fillsSlot(node)) return true;
    const agreeing = trie.child(node, symbols[at]);
    if (agreeing !== NONE && hasNeighbour(trie, agreeing, symbols, at + 1, mismatches)) return true;
    if (mismatches === (trie.depth[node] < n >> 1 ? saved : 0)) return false;
    for (let child = trie.firstChild[node]; child !== 0; child = trie.nextSibling[child]) {
      if (child !== agreeing && hasNeighbour(trie, child, symbols, at + 1, mismatches - 1)) return true;
    }
    return false;
  }

  return {
    add: (symbols, start) => forward.add(symbols, start) && backward.add(mirrored(symbols, start), 0),
    matches: (symbols, start) =>
      hasNeighbour(forward, 0, symbols, start, n - r) || hasNeighbour(backward, 0, mirrored(symbols, start), 0, n - r),
  };
}
