/**
 * Three lines of defence, each answering a question that the others cannot:
 *
 * - foreign sequences, as T cells find them: how often, and how sharply, a trace departs from every normal order of calls;
 * - distance from self: how unlike the nearest normal trace its set of calls is;
 * - missing self, as natural killer cells sense it: how surely its calls come with another call that it lacks.
 *
 * The weights come from the normal traces, each left out in turn. A signal is divided by its spread among them. The last
 * two count as far as self is varied: one program keeps to a few sets of calls and the order tells nearly all, while on a
 * whole host new orders are an everyday event.
 */
import { sum, variance } from '../../core/arrays.js';
import { LIMITS } from '../../core/limits.js';
import { integer } from '../../core/params.js';
import type { SelfTraces } from '../../core/traces.js';
import { GramIndex, type Grams, gramLengthParam } from '../gram-index.js';
import { defineTraceDetector } from '../trace-detector.js';
import { countHolders, foreignScorer } from './trace-repertoire-sequences.js';
import { CallSetIndex, type CallSets, collectCallSets } from './trace-repertoire-sets.js';

interface Repertoire {
  grams: Grams;
  /** How many normal traces hold each sequence. */
  holders: Int32Array;
  callSets: CallSets;
  /** Of foreign sequences, distance and missing self. */
  weights: number[];
}

/** Enough traces to measure a spread by. */
const LEFT_OUT_TRACES = 1_000;
/** Keeps the weight finite where normal traces do not vary at all. */
const LEAST_SPREAD = 0.005;

function fitRepertoire(self: SelfTraces, n: number, cells: number): Repertoire {
  const index = GramIndex.of(self.traces, n);
  const callSets = collectCallSets(self, cells);
  const sets = new CallSetIndex(callSets);
  const holders = countHolders(index, self.traces);
  const foreign = foreignScorer(index, holders, true);
  const leftOut = self.traces.slice(0, LEFT_OUT_TRACES).map((trace) => [foreign(trace), ...sets.compare(trace, true)]);
  return { grams: index.toGrams(), holders, callSets, weights: weighSignals(leftOut) };
}

function weighSignals(leftOut: readonly number[][]): number[] {
  const newSets = leftOut.filter(([, distance]) => distance > 0).length;
  const variety = Math.min(1, (2 * (newSets + 1)) / leftOut.length) ** 2;
  return [1, variety, variety].map((weight, signal) => {
    const spread = Math.sqrt(variance(leftOut.map((signals) => Math.sqrt(signals[signal]))));
    return weight / Math.max(LEAST_SPREAD, spread);
  });
}

function repertoireScorer({ grams, holders, callSets, weights }: Repertoire): (trace: Int32Array) => number {
  const foreign = foreignScorer(GramIndex.from(grams), holders);
  const sets = new CallSetIndex(callSets);
  return (trace) => {
    const signals = [foreign(trace), ...sets.compare(trace)];
    // Self in both order and set of calls: what it lacks, a normal trace lacks too.
    if (signals[0] === 0 && signals[1] === 0) return 0;
    // Square roots keep a short foreign burst in a long trace from being averaged away.
    return sum(signals.map((value, signal) => weights[signal] * Math.sqrt(value)));
  };
}

export const traceRepertoire = defineTraceDetector({
  name: 'repertoire',
  summary: 'Foreign sequences of every length, distance from the nearest normal trace, and missing self, combined',
  citation: 'This project, after Forrest, Hofmeyr, Somayaji and Longstaff, "A Sense of Self for Unix Processes", 1996',
  params: {
    n: gramLengthParam('calls in the longest detector', 10),
    cells: integer({
      summary: 'most sets of calls remembered from normal traces, the commonest first',
      default: 5_000,
      min: 1,
      max: LIMITS.poolSize,
    }),
  },
  window: () => 1,
  fit: (self, { n, cells }): Repertoire => fitRepertoire(self, n, cells),
  scorer: repertoireScorer,
  // Until a process ends, the calls that it lacks may yet come.
  recentCalls: ({ n }) => n,
  recentScorer: ({ grams, holders }) => foreignScorer(GramIndex.from(grams), holders),
  size: ({ grams, callSets }) => grams.parents.length - 1 + callSets.counts.length,
});
