/** Sets the weight of each of the repertoire's scores from the normal traces alone. */
import { clamp, mean, sum, variance } from '../../../core/arrays.js';
import { onceEach, tally } from '../../../core/equal-traces.js';
import type { Random } from '../../../core/random.js';
import { callCounter } from './call-counts.js';
import { CallSetIndex } from './sets.js';
import { examiner, type SelfMemory, type Signals } from './signals.js';

/** Foreign sequences weigh 1. */
export interface Weights {
  distance: number;
  missing: number;
  sparseness: number;
  surprise: number;
}

const DISTANCE_WEIGHT = 2;
/** Enough traces to estimate a median and a standard deviation. */
const SAMPLE = 400;
/** The median distance among the normal traces of a whole host. */
const FULL_VARIETY = 0.04;
/** Keeps a ratio of spreads finite. */
const LEAST_SPREAD = 0.01;

export function weigh(memory: SelfMemory, traces: readonly Int32Array[], random: Random): Weights {
  if (traces.length < 2) return { distance: DISTANCE_WEIGHT, missing: 0, sparseness: 0, surprise: 0 };
  const step = Math.ceil(traces.length / SAMPLE);
  const sample = traces.filter((_, at) => at % step === 0);
  const leftOut = sample.map(onceEach(examiner(memory, true).signalsOf));
  const each = (signal: keyof Signals) => Float64Array.from(leftOut, (signals) => signals[signal]);
  const spread = (signal: keyof Signals) => Math.sqrt(variance(each(signal))) + LEAST_SPREAD;

  // One program keeps to a few sets of calls, and the order tells nearly all. On a whole host, new orders are routine.
  const variety = Math.min(1, each('distance').sort()[(sample.length - 1) >> 1] / FULL_VARIETY);
  // Frequencies mean something only as far as normal traces repeat: this is the Good-Turing coverage.
  const coverage = sum([...tally(traces).values()].filter((times) => times > 1)) / traces.length;
  // Where sets of calls vary as they would by chance, an absent call is noise, and the n-gram model tells most.
  const chance = clamp((mean(each('distance')) / surrogateDistance(memory, sample, random) - 0.6) / 0.25, 0, 1);
  return {
    distance: DISTANCE_WEIGHT,
    missing: 4 * variety * (1 - chance) + coverage / 3,
    sparseness: (coverage * spread('foreign')) / spread('sparseness') / 2,
    surprise: 3 * chance,
  };
}

/** A surrogate for a longer trace would hold little more. */
const LONGEST_SURROGATE = 2_000;
const LEAST_DISTANCE = 0.001;

/** The mean distance to the normal traces of surrogate traces: walks along the first-order Markov chain of the sample. */
function surrogateDistance({ callSets }: SelfMemory, sample: readonly Int32Array[], random: Random): number {
  const openings = sample.map((trace) => trace.subarray(0, LONGEST_SURROGATE));
  const successors = Array.from({ length: callSets.alphabetSize }, (): number[] => []);
  for (const trace of openings) for (let at = 1; at < trace.length; at++) successors[trace[at - 1]].push(trace[at]);
  const [sets, count] = [new CallSetIndex(callSets), callCounter(callSets.alphabetSize)];
  const distances = openings.map((trace) => {
    const walk = trace.slice();
    for (let at = 1; at < walk.length; at++) {
      const next = successors[walk[at - 1]];
      if (next.length > 0) walk[at] = random.pick(next);
    }
    return sets.nearest(count(walk).calls, false).distance;
  });
  return mean(distances) + LEAST_DISTANCE;
}
