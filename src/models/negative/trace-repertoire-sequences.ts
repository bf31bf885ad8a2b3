/** The part of the trace repertoire that looks at the order of calls. */
import type { GramIndex } from '../gram-index.js';

const SHARED = -1;
const HASH_BASE = 0x9e3779b1 | 0;

/**
 * Scores a trace by the share of its sequences, of every indexed length, that are foreign. A window of calls counts
 * only the first time it occurs: a loop that runs a thousand times is one novelty.
 *
 * `knownLengths` gives, for a sequence in the index, how many of its last calls count as self.
 */
export function foreignShareScorer(
  index: GramIndex,
  knownLengths: Uint8Array = index.lengths,
): (trace: Int32Array) => number {
  const n = index.longest;
  let oldestWeight = 1;
  for (let power = 0; power < n; power++) oldestWeight = Math.imul(oldestWeight, HASH_BASE);
  const met = new HashSet();

  return (trace) => {
    let sequences = 0;
    let foreign = 0;
    for (let at = 0, node = 0, window = 0; at < trace.length; at++) {
      node = index.advance(node, trace[at]);
      const leaving = at < n ? 0 : Math.imul(trace[at - n] + 1, oldestWeight);
      window = (Math.imul(window, HASH_BASE) + trace[at] + 1 - leaving) | 0;
      const ending = Math.min(at + 1, n);
      sequences += ending;
      if (knownLengths[node] === ending) continue;
      if (foreign === 0) met.reset(trace.length - at);
      if (met.add(window)) foreign += ending - knownLengths[node];
    }
    return foreign / Math.max(1, sequences);
  };
}

/** Windows are told apart by a 32-bit hash. One pair in four billion passes for the same, which no score would show. */
class HashSet {
  private slots = new Int32Array(0);
  private shift = 0;

  reset(capacity: number): void {
    this.shift = Math.clz32(capacity) - 1;
    const size = 2 ** (32 - this.shift);
    if (this.slots.length < size) this.slots = new Int32Array(size);
    else this.slots.fill(0, 0, size);
  }

  /** False if it was there already. */
  add(hash: number): boolean {
    const { slots, shift } = this;
    const key = hash || 1;
    let slot = Math.imul(key, 0x85ebca6b) >>> shift;
    while (slots[slot] !== 0 && slots[slot] !== key) slot = (slot + 1) & (-1 >>> shift);
    const isNew = slots[slot] === 0;
    slots[slot] = key;
    return isNew;
  }
}

/** For each sequence, its longest end that two traces hold: what stays self when any one trace is left out. */
export function lengthsSharedByTraces(index: GramIndex, traces: readonly Int32Array[]): Uint8Array {
  const { size, suffixes, lengths } = index;
  const owners = new Int32Array(size);
  const claim = (node: number, owner: number): void => {
    owners[node] = owners[node] === 0 || owners[node] === owner ? owner : SHARED;
  };
  for (const [number, trace] of traces.entries()) index.follow(trace, (node) => claim(node, number + 1));
  for (let node = size - 1; node > 0; node--) claim(suffixes[node], owners[node]);
  const shared = new Uint8Array(size);
  for (let node = 1; node < size; node++) {
    shared[node] = owners[node] === SHARED ? lengths[node] : shared[suffixes[node]];
  }
  return shared;
}
