/**
 * A weighted sum of five scores, each answering a question that the others cannot:
 *
 * - foreign sequences, as T cells find them: how often and how sharply a trace takes a turn that is new or rare;
 * - distance from self: how unlike the nearest normal trace its set of calls is;
 * - missing self, as natural killer cells sense it: how surely its calls come with another call that it lacks;
 * - sparseness: how far its counts of calls lie from those of the nearest few normal traces;
 * - surprise: how unlikely its calls are, each after those before it.
 *
 * In standard terms: a multi-length t-STIDE, a nearest-neighbour distance, violated association rules, a
 * k-nearest-neighbour density and an interpolated n-gram model.
 */
import { concatenate, sum } from '../../../core/arrays.js';
import { onceEach } from '../../../core/equal-traces.js';
import { LIMITS } from '../../../core/limits.js';
import { choice, integer } from '../../../core/params.js';
import type { Random } from '../../../core/random.js';
import type { SelfTraces } from '../../../core/traces.js';
import { defineTraceDetector, type Judge } from '../../../estimators/trace-detector.js';
import { gramLengthParam } from '../../gram-index.js';
import { callCounter, catalogue } from './call-counts.js';
import { collectSequences, followSequences, meanSurprise } from './sequences.js';
import { examiner, type SelfMemory } from './signals.js';
import { type Weights, weigh } from './weights.js';

interface SelfModel extends SelfMemory {
  weights: Weights;
}

/** The scheduler and the allocator put these anywhere, and between them no order of the other calls shows. */
const TIMING_CALLS = ['futex', 'futex_time64', 'futex_waitv', 'sched_yield', 'restart_syscall', 'brk'];

function fitSelfModel({ traces, alphabetSize }: SelfTraces, n: number, cells: number, random: Random): SelfModel {
  const describe = onceEach(callCounter(alphabetSize));
  const [callSets] = catalogue(traces, alphabetSize, describe, ({ calls }) => calls.join(), cells);
  const [profiles, entries] = catalogue(
    traces,
    alphabetSize,
    describe,
    ({ calls, repeats }) => `${calls};${repeats}`,
    cells,
  );
  const memory = {
    sequences: collectSequences(traces, n),
    callSets,
    profiles: { ...profiles, repeats: concatenate([new Int32Array(), ...entries.map(({ repeats }) => repeats)]) },
  };
  return { ...memory, weights: weigh(memory, traces, random) };
}

function weigher({ weights, ...memory }: SelfModel, leftOut: boolean) {
  const { signalsOf, locate } = examiner(memory, leftOut);
  const surprise = weights.surprise > 0 ? meanSurprise(memory.sequences, leftOut) : () => 0;
  const termsOf = (trace: Int32Array) => {
    const { foreign, distance, missing, sparseness } = signalsOf(trace);
    return {
      foreign,
      distance: weights.distance * distance,
      missing: weights.missing * missing,
      sparseness: weights.sparseness * sparseness,
      surprise: weights.surprise * surprise(trace),
    };
  };
  return { termsOf, locate };
}

function scorer(repertoire: SelfModel, leftOut = false): Judge['score'] {
  const { termsOf } = weigher(repertoire, leftOut);
  return (trace) => sum(Object.values(termsOf(trace)));
}

export const traceRepertoire = defineTraceDetector({
  name: 'repertoire',
  summary:
    'New or rare sequences of every length, missing calls, and distance from the nearest normal traces, combined',
  citation: 'This project, after Forrest, Hofmeyr, Somayaji and Longstaff, "A Sense of Self for Unix Processes", 1996',
  params: {
    n: gramLengthParam('calls in the longest detector', 10),
    cells: integer({
      summary: 'most sets of calls, and most counts of calls, remembered from normal traces, the commonest first',
      default: 5_000,
      min: 1,
      max: LIMITS.poolSize,
    }),
    timingCalls: choice({
      summary: `whether to read ${TIMING_CALLS.join(', ')}, if training makes them`,
      default: 'skip',
      choices: ['skip', 'read'],
    }),
  },
  window: () => 1,
  skipped: ({ timingCalls }) => (timingCalls === 'skip' ? TIMING_CALLS : []),
  fit: (self, { n, cells }, random): SelfModel => fitSelfModel(self, n, cells, random),
  scorer: (repertoire) => scorer(repertoire),
  span: ({ n }) => n,
  // Until a process ends, the calls that it lacks may yet come, so only its sequences are followed.
  follower: ({ sequences }) => followSequences(sequences, false),
  leaveOut: (repertoire) => ({ score: scorer(repertoire, true), follow: followSequences(repertoire.sequences, true) }),
  // A stimulus grows with the logarithm of how often the broken habit was seen.
  slack: (calls) => Math.log1p(calls / 100) / 5,
  explainer(repertoire) {
    const { termsOf, locate } = weigher(repertoire, false);
    return (trace) => ({ ...locate(trace), signals: termsOf(trace) });
  },
  size: ({ sequences, callSets, profiles }) =>
    sequences.grams.parents.length - 1 + callSets.counts.length + profiles.counts.length,
});
