/**
 * A weighted sum of five one-class scores:
 *
 * - foreign: new or rare sequences of every length, as in t-STIDE (Warrender, Forrest and Pearlmutter, 1999);
 * - distance: from the trace's set of calls to the nearest normal set;
 * - missing: violated association rules, that is, calls that usually come with the trace's own and are absent;
 * - sparseness: the k-nearest-neighbour distance of its counts of calls;
 * - surprise: its mean negative log-likelihood under an interpolated n-gram model.
 *
 * The first is negative selection, as T cells undergo it, and the third the "missing self" of natural killer cells.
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
import { collectSequences, followSequences, highestStep, meanSurprise } from './sequences.js';
import { examiner, type SelfMemory } from './signals.js';
import { type Weights, weigh } from './weights.js';

interface SelfModel extends SelfMemory {
  weights: Weights;
}

/** The scheduler, the allocator and signals put these anywhere, which hides the order of the other calls. */
const TIMING_CALLS = [
  'futex',
  'futex_time64',
  'futex_waitv',
  'sched_yield',
  'restart_syscall',
  'brk',
  'rt_sigreturn',
  'sigreturn',
];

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

function weightedTerms({ weights, ...memory }: SelfModel, leftOut: boolean) {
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
  const { termsOf } = weightedTerms(repertoire, leftOut);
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
      summary: `whether to read ${TIMING_CALLS.join(', ')}`,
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
  flagsAlerts: true,
  // A new call scores the logarithm of how often its context occurred, so scores grow with the training data.
  slack: (calls) => Math.log1p(calls / 100) / 5,
  highestStep,
  explainer(repertoire) {
    const { termsOf, locate } = weightedTerms(repertoire, false);
    return (trace) => ({ ...locate(trace), signals: termsOf(trace) });
  },
  size: ({ sequences, callSets, profiles }) =>
    sequences.grams.parents.length - 1 + callSets.counts.length + profiles.counts.length,
});
