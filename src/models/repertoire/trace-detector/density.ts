/** The part of the trace repertoire that asks how common a trace's mix of calls is: a k-nearest-neighbour distance. */
import { countEach, dot, sum } from '../../../core/arrays.js';
import type { CallCounts, Catalogue } from './call-counts.js';

/** The different counts of calls in normal traces. `repeats` runs beside `calls`. */
export interface Profiles extends Catalogue {
  repeats: Int32Array;
}

/** ln(1 + count) of each call, at unit length. */
function unitVector(repeats: Int32Array): Float64Array {
  const vector = new Float64Array(repeats).map(Math.log1p);
  const length = Math.sqrt(dot(vector, vector));
  return vector.map((value) => value / length);
}

/** A cosine above this differs from 1 only by rounding. */
const SAME = 1 - 1e-12;

export class ProfileIndex {
  /** An inverted index: for each call, the profiles that make it and its value in each. */
  private readonly makers: { profiles: Int32Array; values: Float64Array }[];
  private readonly cosines: Float64Array;
  /** How many normal traces count as neighbours. A few bad ones are then a minority among them. */
  private readonly neighbours: number;

  constructor(private readonly profiles: Profiles) {
    const { alphabetSize, calls, repeats, starts, counts } = profiles;
    const left = countEach(calls, alphabetSize);
    this.makers = Array.from(left, (count) => ({ profiles: new Int32Array(count), values: new Float64Array(count) }));
    for (let profile = counts.length - 1; profile >= 0; profile--) {
      const vector = unitVector(repeats.subarray(starts[profile], starts[profile + 1]));
      for (let at = 0; at < vector.length; at++) {
        const call = calls[starts[profile] + at];
        this.makers[call].profiles[--left[call]] = profile;
        this.makers[call].values[left[call]] = vector[at];
      }
    }
    this.cosines = new Float64Array(counts.length);
    this.neighbours = Math.ceil(Math.sqrt(sum(counts)) / 2);
  }

  /** The mean distance to the nearest normal traces. With `leftOut`, the trace is one of them, and does not count. */
  sparseness({ calls, repeats }: CallCounts, leftOut: boolean): number {
    if (calls.length === 0) return 0;
    const cosines = this.cosines.fill(0);
    const vector = unitVector(repeats);
    for (let at = 0; at < calls.length; at++) {
      const { profiles, values } = this.makers[calls[at]];
      const value = vector[at];
      for (let maker = 0; maker < profiles.length; maker++) cosines[profiles[maker]] += value * values[maker];
    }
    let [total, taken, own] = [0, 0, Number(leftOut)];
    for (const profile of this.nearest(this.neighbours + own)) {
      const isSame = cosines[profile] > SAME;
      const count = Math.min(this.neighbours - taken, this.profiles.counts[profile] - (isSame ? own : 0));
      if (isSame) own = 0;
      else total += count * Math.sqrt(2 - 2 * cosines[profile]);
      taken += count;
    }
    return total / Math.max(1, taken);
  }

  /** The fewest profiles that stand for `traces` traces, nearest first. */
  private nearest(traces: number): number[] {
    const { cosines } = this;
    const { counts } = this.profiles;
    const nearest: number[] = [];
    for (let profile = 0, held = 0, bound = -1; profile < cosines.length; profile++) {
      if (cosines[profile] <= bound) continue;
      let at = nearest.length;
      for (; at > 0 && cosines[nearest[at - 1]] < cosines[profile]; at--) nearest[at] = nearest[at - 1];
      nearest[at] = profile;
      held += counts[profile];
      while (held - counts[nearest[nearest.length - 1]] >= traces) held -= counts[nearest.pop() ?? 0];
      if (held >= traces) bound = cosines[nearest[nearest.length - 1]];
    }
    return nearest;
  }
}
