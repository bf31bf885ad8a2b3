import { GramIndex, type Grams, gramLengthParam } from '../gram-index.js';
import { defineTraceDetector } from '../trace-detector.js';

/** Scores a trace by the share of its windows of n calls that no normal trace holds. */
export const stide = defineTraceDetector({
  name: 'stide',
  summary: 'Sequence time-delay embedding: the share of windows never seen in normal traces',
  citation:
    'Warrender, Forrest and Pearlmutter, "Detecting Intrusions Using System Calls: Alternative Data Models", 1999',
  baseline: true,
  params: { n: gramLengthParam('calls in a window', 6) },
  window: ({ n }) => n,
  fit: ({ traces }, { n }): Grams => GramIndex.of(traces, n).toGrams(),
  scorer(grams) {
    const index = GramIndex.from(grams);
    const n = grams.longest;
    return (trace) => {
      const windows = trace.length - n + 1;
      if (windows <= 0) return 0;
      let known = 0;
      for (let at = 0, node = 0; at < trace.length; at++) {
        node = index.advance(node, trace[at]);
        if (index.lengths[node] === n) known++;
      }
      return (windows - known) / windows;
    };
  },
  size: (grams) => GramIndex.from(grams).lengths.filter((length) => length === grams.longest).length,
});
