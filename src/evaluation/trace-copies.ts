/** Distinguishes duplicated traces from traces that are equal because that behaviour is common. */
import { range } from '../core/arrays.js';
import { codesIn, intern, recode } from '../core/equal-traces.js';
import { membersOfGroups } from '../core/grouping.js';
import type { TraceSet } from '../core/traces.js';
import { groupCopies } from './copies.js';

/**
 * The places of the traces that remain when data that was given several times over counts once. Equal traces must be
 * one object.
 */
export function withoutCopies(traces: readonly Int32Array[]): Int32Array {
  const firsts = new Map<Int32Array, number>();
  const groups = groupCopies(
    Int32Array.from(traces, (trace, at) => firsts.get(trace) ?? (firsts.set(trace, at) && at)),
  );
  return groups ? Int32Array.from(membersOfGroups(groups), ([first]) => first) : range(traces.length);
}

/** 1 for each test trace that equals a training trace. */
export function markCopiedTraces(self: TraceSet, test: TraceSet): Uint8Array {
  const codes = codesIn(self.symbols, test.symbols);
  const all = intern([...self.traces, ...test.traces.map((trace) => recode(trace, codes))]);
  const trained = new Set(all.slice(0, self.traces.length));
  return Uint8Array.from(all.slice(self.traces.length), (trace) => Number(trained.has(trace)));
}
