import { LIMITS } from '../../../core/limits.js';
import { integer } from '../../../core/params.js';
import type { SelfTraces } from '../../../core/traces.js';
import { SlotIndex } from './slot-index.js';

export const windowParam = (n: number) =>
  integer({ summary: 'calls in a window', default: n, min: 1, max: LIMITS.window });

export function checkSlotFits({ n, r }: { n: number; r: number | string }): string | undefined {
  return typeof r === 'number' && r > n ? `r (${r}) must not exceed n (${n}).` : undefined;
}

/** The mean of `score` over the sliding windows of `trace`, or 0 if it has none. */
export function meanOverWindows(
  trace: Int32Array,
  n: number,
  score: (trace: Int32Array, start: number) => number,
): number {
  const windows = trace.length - n + 1;
  let total = 0;
  for (let start = 0; start < windows; start++) total += score(trace, start);
  return windows > 0 ? total / windows : 0;
}

/** What defines a complete repertoire. */
export interface SelfWindows extends SelfTraces {
  n: number;
  r: number;
}

/** Drops the parts of the traces whose windows were seen before. They censor no further detector. */
export function condenseSelf({ traces, alphabetSize }: SelfTraces, { n, r }: { n: number; r: number }): SelfWindows {
  const seen = new SlotIndex(n, r, alphabetSize);
  const stretches: Int32Array[] = [];
  for (const trace of new Set(traces)) {
    let from = 0;
    let to = 0;
    for (let start = 0; start + n <= trace.length; start++) {
      if (!seen.add(trace, start)) continue;
      if (start > to) {
        if (to > from) stretches.push(trace.slice(from, to));
        from = start;
      }
      to = start + n;
    }
    if (to > from) stretches.push(trace.slice(from, to));
  }
  return { traces: stretches, alphabetSize, n, r };
}

/** The parts of a definition that the two complete repertoires share. */
export const COMPLETE_REPERTOIRE = {
  params: {
    n: windowParam(10),
    r: integer({ summary: 'contiguous calls that a detector must match', default: 6, min: 1, max: LIMITS.window }),
  },
  check: checkSlotFits,
  window: ({ n }: { n: number }) => n,
  fit: condenseSelf,
};
