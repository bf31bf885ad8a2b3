import { type Arithmetic, arithmeticUpTo, type Count, type Counts } from './arithmetic.js';
import { Bridges } from './bridges.js';
import { countCompletions } from './completions.js';
import { SlotIndex } from './slot-index.js';

/**
 * Every r-contiguous detector that a self set leaves, counted without being listed.
 *
 * No slot touches both sides of a run of r or more positions, so the detectors that copy such a run from a string are
 * any prefix that fits it joined to any suffix that fits it. A detector may copy several runs, and is counted at
 * its leftmost. A query costs O(n^2) operations when n <= 2r; otherwise runs can have free positions between them,
 * and `Bridges` counts the ways to fill those.
 */
export class ContiguousRepertoire {
  readonly self: SlotIndex;
  private readonly mirrored: SlotIndex;
  private readonly math: Arithmetic<Count>;
  private readonly endings: Counts<Count>;
  private readonly beginnings: Counts<Count>;
  private readonly bridges: Bridges;
  // The string being asked about, by position: the nodes on either side, and where the stretch begins that ends
  // there and that a detector could copy.
  private readonly nodeBefore: Int32Array;
  private readonly nodeAfter: Int32Array;
  private readonly copyableFrom: Int32Array;
  /** By position, the prefixes for which a run copied there is the leftmost. */
  private readonly leftmost: Counts<Count>;

  /** Self is every sliding window of `traces`. */
  constructor(traces: readonly Int32Array[], n: number, r: number, alphabetSize: number) {
    const reversed = traces.map((trace) => trace.toReversed());
    this.self = SlotIndex.of(traces, n, r, alphabetSize);
    this.mirrored = SlotIndex.of(reversed, n, r, alphabetSize);
    this.math = arithmeticUpTo(n * alphabetSize ** (n - r));
    this.endings = countCompletions(this.self, this.math, r);
    this.beginnings = countCompletions(this.mirrored, this.math, r);
    this.bridges = new Bridges(this.self, this.mirrored);
    this.nodeBefore = new Int32Array(n + 1);
    this.nodeAfter = new Int32Array(n + 1);
    this.copyableFrom = new Int32Array(n + 1);
    this.leftmost = this.math.zeros(n);
  }

  /** The detectors that share `run` or more contiguous positions with the string at `start`; `run` is at least r. */
  count(symbols: Int32Array, start: number, run = this.self.r): Count {
    const { math, nodeBefore, nodeAfter, copyableFrom, leftmost } = this;
    let count = math.zero;
    if (!this.locate(symbols, start)) return count;
    for (let at = 0; at + run <= this.self.n; at++) {
      leftmost[at] = math.zero;
      if (copyableFrom[at + run] > at) continue;
      let beginnings = this.beginnings[nodeAfter[at]];
      for (let earlier = 0; earlier < at; earlier++) {
        if (leftmost[earlier] === math.zero) continue;
        const gap = at - earlier - run;
        if (gap > 0) {
          const bridges = this.bridges.count(nodeBefore[earlier + run], gap, nodeAfter[at], symbols, start + at);
          beginnings = math.subtract(beginnings, math.multiply(leftmost[earlier], math.of(bridges)));
        } else if (copyableFrom[at + run] <= earlier) {
          beginnings = math.subtract(beginnings, leftmost[earlier]);
        }
      }
      leftmost[at] = beginnings;
      count = math.add(count, math.multiply(beginnings, this.endings[nodeBefore[at + run]]));
    }
    return count;
  }

  /** The longest run that any detector shares with the string at `start` if that is r or more, and otherwise 0. */
  longestMatch(symbols: Int32Array, start: number): number {
    if (!this.locate(symbols, start)) return 0;
    const { n, r } = this.self;
    let longest = 0;
    for (let end = r; end <= n; end++) {
      if (this.endings[this.nodeBefore[end]] === this.math.zero) continue;
      for (let at = this.copyableFrom[end]; at + r <= end; at++) {
        if (this.beginnings[this.nodeAfter[at]] !== this.math.zero) longest = Math.max(longest, end - at);
      }
    }
    return longest;
  }

  /** Reads the string from both ends, unless it has no foreign slot, and tells whether it has one. */
  private locate(symbols: Int32Array, start: number): boolean {
    const { self, mirrored, nodeBefore, nodeAfter, copyableFrom } = this;
    const { n, r, alphabetSize } = self;
    let hasForeignSlot = false;
    for (let end = 1, from = 0; end <= n; end++) {
      const symbol = symbols[start + end - 1];
      nodeBefore[end] = self.step(nodeBefore[end - 1], symbol);
      if (symbol >= alphabetSize) from = end;
      else if (self.fillsSlot(nodeBefore[end])) from = end - r + 1;
      copyableFrom[end] = from;
      if (end - from >= r) hasForeignSlot = true;
    }
    if (!hasForeignSlot) return false;
    for (let at = n - 1; at >= 0; at--) nodeAfter[at] = mirrored.step(nodeAfter[at + 1], symbols[start + at]);
    return true;
  }
}
