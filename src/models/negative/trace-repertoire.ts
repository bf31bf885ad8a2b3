/**
 * Three lines of defence, each answering a question that the others cannot:
 *
 * - foreign sequences, as T cells find them: which share of a trace's sequences of 1 to n calls no normal trace holds;
 * - distance from self: how unlike the nearest normal trace its set of calls is;
 * - missing self, as natural killer cells sense it: how surely its calls come with another call that it lacks.
 *
 * Each is weighed by how little it varies among normal traces, each of them left out in turn. In a regular program one
 * foreign sequence therefore stands out, and in a varied one the three have to agree.
 */
import { variance } from '../../core/arrays.js';
import { LIMITS } from '../../core/limits.js';
import { integer } from '../../core/params.js';
import type { SelfTraces } from '../../core/traces.js';
import { GramIndex, type Grams, gramLengthParam } from '../gram-index.js';
import { defineTraceDetector } from '../trace-detector.js';
import { foreignShareScorer, lengthsSharedByTraces } from './trace-repertoire-sequences.js';
import { CallSetIndex, type CallSets, collectCallSets } from './trace-repertoire-sets.js';

interface Repertoire {
  grams: Grams;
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
  const foreign = foreignShareScorer(index, lengthsSharedByTraces(index, self.traces));
  const leftOut = self.traces.slice(0, LEFT_OUT_TRACES).map((trace) => [foreign(trace), ...sets.compare(trace, true)]);
  const weights = leftOut[0].map((_, signal) => {
    const spread = Math.sqrt(variance(leftOut.map((signals) => Math.sqrt(signals[signal]))));
    return 1 / Math.max(LEAST_SPREAD, spread);
  });
  return { grams: index.toGrams(), callSets, weights };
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
  scorer(repertoire) {
    const foreign = foreignShareScorer(GramIndex.from(repertoire.grams));
    const sets = new CallSetIndex(repertoire.callSets);
    // Square roots keep a short foreign burst in a long trace from being averaged away.
    return (trace) =>
      [foreign(trace), ...sets.compare(trace)].reduce(
        (score, value, signal) => score + repertoire.weights[signal] * Math.sqrt(value),
        0,
      );
  },
  // Until a process ends, the calls that it lacks may yet come.
  recentCalls: ({ n }) => n,
  recentScorer: ({ grams }) => foreignShareScorer(GramIndex.from(grams)),
  size: ({ grams, callSets }) => grams.parents.length - 1 + callSets.counts.length,
});
