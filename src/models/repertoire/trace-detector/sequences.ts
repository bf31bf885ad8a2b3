/** The part of the trace repertoire that looks at the order of calls. */

import type { Judge } from '../../../estimators/trace-detector.js';
import { GramIndex, type Grams, stepFollower, type Transition } from '../../gram-index.js';

export interface Sequences {
  grams: Grams;
  /** How many normal traces hold each sequence. */
  holders: Int32Array;
  /** A call is rare after a sequence if under this share of the traces with that sequence go on with it. */
  rareShare: number;
  /** How often each sequence occurs. */
  occurrences: Int32Array;
  /** In a running process, the weight of a sequence relative to one that is a call shorter. */
  decay: number;
}

const DECAY = 0.6;

/** The bound on `followSequences`'s score for a known call, in a model of so many calls: a geometric series. */
export const highestStep = (calls: number): number => Math.log1p(calls) / (1 - DECAY);

export function collectSequences(traces: readonly Int32Array[], n: number): Sequences {
  const index = GramIndex.of(traces, n);
  return { grams: index.toGrams(), ...index.count(traces), rareShare: 0.02, decay: DECAY };
}

const stepOf = (index: GramIndex, holders: Int32Array, leftOut: boolean): Transition =>
  leftOut ? index.stepLeavingOut(holders) : index.step;

/**
 * Scores a call of a running process by the sequences before it that it never followed in training, each by the logarithm
 * of how often it occurred. Long sequences weigh less, since concurrent requests reorder calls all the time.
 */
export function followSequences({ grams, holders, occurrences, decay }: Sequences, leftOut: boolean): Judge['follow'] {
  const index = GramIndex.from(grams);
  const step = stepOf(index, holders, leftOut);
  const byLength = Array.from({ length: grams.longest + 1 }, (_, length) => decay ** Math.max(0, length - 1));
  const cost = index.backOffCosts((context) => Math.log(occurrences[context] + 1) * byLength[index.lengths[context]]);
  return () => stepFollower(step, cost);
}

/** The concentration of the Dirichlet prior: the weight, in observations, of the shorter sequence's estimate. */
const PRIOR = 4;

/**
 * The mean of -ln P(call | the sequence before it), where P = (h + 4 P') / (c + 4) if the sequence occurs c times, h of
 * them before the call, and P' is the same for a sequence one call shorter. This is Dirichlet smoothing.
 */
export function meanSurprise({ grams, occurrences }: Sequences, leftOut: boolean): Judge['score'] {
  const index = GramIndex.from(grams);
  const { parents, suffixes, lengths, step } = index;
  const evenChance = 1 / (1 + lengths.filter((length) => length === 1).length);
  const backOff = index.backOffCosts((context) => Math.log1p(occurrences[context] / PRIOR));
  const counts = leftOut ? occurrences.slice() : occurrences;
  const chanceOf = (node: number): number =>
    node === 0 ? evenChance : (counts[node] + PRIOR * chanceOf(suffixes[node])) / (counts[parents[node]] + PRIOR);
  function recount(trace: Int32Array, change: number): void {
    counts[0] += change * trace.length;
    for (let at = 0, longest = 0; at < trace.length; at++) {
      longest = step(longest, trace[at]);
      for (let node = longest; node !== 0; node = suffixes[node]) counts[node] += change;
    }
  }
  return (trace) => {
    if (leftOut) recount(trace, -1);
    const surpriseAt = stepFollower(step, (node, next) => backOff(node, next) - Math.log(chanceOf(next)));
    const total = trace.reduce((surprise, call) => surprise + surpriseAt(call), 0);
    if (leftOut) recount(trace, 1);
    return total / Math.max(1, trace.length);
  };
}

const HASH_BASE = 0x9e3779b1 | 0;

/**
 * A detector is a self sequence followed by a call that rarely or never follows it in self. If c traces hold the
 * sequence, and h of them go on with the call, its affinity is ln((1 + c) / (1 + h / rareShare)), or else 0. So a
 * new call weighs more after a sequence that every run has than after one seen once, and one bad trace among hundreds
 * does not make its calls normal. The score is the affinity of the detectors that fire, of every length, per call. A window of
 * calls counts only the first time it occurs: a loop that runs a thousand times is one novelty.
 *
 * With `leftOut`, it scores the indexed traces, each as if it had been left out.
 */
export function foreignSequences({ grams, holders, rareShare }: Sequences, leftOut: boolean): Judge {
  const index = GramIndex.from(grams);
  const { longest: n, size, parents, suffixes } = index;
  const step = stepOf(index, holders, leftOut);
  const own = Number(leftOut);
  const affinityOfNew = index.backOffCosts((context) => Math.log(1 + holders[context] - own));
  const affinityOfRare = new Float64Array(size);
  for (let node = 1; node < size; node++) {
    const odds = (1 + holders[parents[node]] - own) / (1 + (holders[node] - own) / rareShare);
    affinityOfRare[node] = (odds > 1 ? Math.log(odds) : 0) + affinityOfRare[suffixes[node]];
  }
  const affinityFired = (node: number, next: number): number => affinityOfNew(node, next) + affinityOfRare[next];
  let oldestWeight = 1;
  for (let power = 0; power < n; power++) oldestWeight = Math.imul(oldestWeight, HASH_BASE);
  const met = new HashSet();

  const score = (trace: Int32Array): number => {
    let total = 0;
    for (let at = 0, node = 0, window = 0; at < trace.length; at++) {
      const leaving = at < n ? 0 : Math.imul(trace[at - n] + 1, oldestWeight);
      window = (Math.imul(window, HASH_BASE) + trace[at] + 1 - leaving) | 0;
      const next = step(node, trace[at]);
      const affinity = affinityFired(node, next);
      node = next;
      if (affinity === 0) continue;
      if (total === 0) met.reset(trace.length - at);
      if (met.add(window)) total += affinity;
    }
    return total / Math.max(1, trace.length);
  };
  return { score, follow: () => stepFollower(step, affinityFired) };
}

/** Windows are told apart by a 32-bit hash. One pair in four billion collides, which no score would show. */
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
