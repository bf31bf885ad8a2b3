/** The scores that the trace repertoire adds up. */
import type { Findings } from '../../../estimators/traces/algorithm.js';
import { type Catalogue, callCounter } from './call-counts.js';
import { ProfileIndex, type Profiles } from './density.js';
import { foreignSequences, type Sequences } from './sequences.js';
import { CallSetIndex } from './sets.js';

/** What is remembered of the normal traces. */
export interface SelfMemory {
  sequences: Sequences;
  callSets: Catalogue;
  profiles: Profiles;
}

export type Signals = Record<'foreign' | 'distance' | 'missing' | 'sparseness', number>;

export interface Examiner {
  signalsOf(trace: Int32Array): Signals;
  locate(trace: Int32Array): Findings;
}

/** With `leftOut`, it examines the normal traces, each as if it had been left out. */
export function examiner({ sequences, callSets, profiles }: SelfMemory, leftOut: boolean): Examiner {
  const count = callCounter(callSets.alphabetSize);
  const order = foreignSequences(sequences, leftOut);
  const sets = new CallSetIndex(callSets);
  const density = new ProfileIndex(profiles);
  return {
    signalsOf(trace) {
      const counts = count(trace);
      // The square root keeps a short foreign burst in a long trace from being averaged away.
      const foreign = Math.sqrt(order.score(trace));
      const { distance, missingSelf } = sets.compare(counts.calls, leftOut);
      // Its order and its set of calls are both normal, so a normal trace lacks the same calls.
      const missing = foreign === 0 && distance === 0 ? 0 : missingSelf;
      return { foreign, distance, missing, sparseness: density.sparseness(counts, leftOut) };
    },
    locate: (trace) => ({
      weights: Float64Array.from(trace, order.follow()),
      missing: sets.expectedBeside(count(trace).calls),
    }),
  };
}
