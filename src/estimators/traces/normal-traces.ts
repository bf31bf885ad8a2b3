/** All that a trace detector is fitted on. A saved model keeps it, so that it can learn more without the files. */
import { concatenate, range } from '../../core/arrays.js';
import { codesIn, intern, onceEach, recode } from '../../core/equal-traces.js';
import { numberByAppearance } from '../../core/grouping.js';
import { checkLimit } from '../../core/limits.js';
import { runsOf, type TraceLayout, type TraceSet } from '../../core/traces.js';
import { callsMade } from '../../data/traces/trace-set.js';
import { type AlertedAccess, addAccesses, NO_ACCESSES, type NormalAccesses } from './arguments/normal-accesses.js';

export interface NormalTraces {
  /** The calls that are made, sorted. */
  symbols: readonly string[];
  /** In the order given. Equal traces are one object. */
  traces: readonly Int32Array[];
  /** The run of each trace, numbered from 0. */
  runs: Int32Array;
  /** The user's own groups. */
  groups?: Int32Array;
  /** How many of the last traces were added to a fitted model. */
  added: number;
  /** The calls of accepted alerts. They are no whole traces, and never held out. */
  accepted: readonly Int32Array[];
  /** The calls that the user wants left out. */
  ignore: readonly string[];
  layout?: TraceLayout;
  /** Unless the model knows only the names of calls. */
  accesses?: NormalAccesses;
}

export function normalTracesOf(set: TraceSet, ignore: readonly string[]): NormalTraces {
  const traces = intern(set.traces);
  const symbols = callsMade({ ...set, traces: [...new Set(traces)] });
  const codes = codesIn(symbols, set.symbols);
  return {
    symbols,
    traces: traces.map(onceEach((trace) => recode(trace, codes))),
    runs: runsOf(set),
    groups: set.groups && numberByAppearance(set.groups).numbers,
    added: 0,
    accepted: [],
    ignore,
    layout: set.layout,
    accesses: set.accesses && addAccesses(NO_ACCESSES, set, ignore),
  };
}

/** With more normal traces, and the calls and accesses of more accepted alerts. */
export function extend(
  normal: NormalTraces,
  more: TraceSet,
  alerts: TraceSet,
  accesses: readonly AlertedAccess[],
): NormalTraces {
  const symbols = [...new Set([...normal.symbols, ...callsMade(more), ...callsMade(alerts)])].sort();
  checkLimit('alphabet', symbols.length, 'different calls');
  const recoded = (traces: readonly Int32Array[], names: readonly string[]) => {
    const codes = codesIn(symbols, names);
    return traces.map(onceEach((trace) => recode(trace, codes)));
  };
  const followedBy = (first: Int32Array, second: Int32Array) =>
    numberByAppearance(concatenate([first, second.map((code) => code + first.length)])).numbers;
  const runs = runsOf(more);
  return {
    symbols,
    traces: intern([...recoded(normal.traces, normal.symbols), ...recoded(more.traces, more.symbols)]),
    runs: followedBy(normal.runs, runs),
    groups: (normal.groups || more.groups) && followedBy(normal.groups ?? normal.runs, more.groups ?? runs),
    added: normal.added + more.traces.length,
    accepted: [...recoded(normal.accepted, normal.symbols), ...recoded(alerts.traces, alerts.symbols)],
    ignore: normal.ignore,
    layout: normal.layout,
    accesses: normal.accesses && addAccesses(normal.accesses, more, normal.ignore, accesses),
  };
}

/** As a model file holds them: each different trace once, at a byte or two a call. */
export interface PackedTraces extends Omit<NormalTraces, 'traces'> {
  calls: Uint8Array | Uint16Array;
  /** Different trace `i` is `calls[starts[i]..starts[i + 1])`. */
  starts: Int32Array;
  /** Which of those each trace is. */
  order: Int32Array;
}

export function packTraces({ traces, ...rest }: NormalTraces): PackedTraces {
  const numbers = new Map([...new Set(traces)].map((trace, number) => [trace, number]));
  const starts = new Int32Array(numbers.size + 1);
  for (const [trace, number] of numbers) starts[number + 1] = starts[number] + trace.length;
  const calls = new (rest.symbols.length <= 256 ? Uint8Array : Uint16Array)(starts[numbers.size]);
  for (const [trace, number] of numbers) calls.set(trace, starts[number]);
  return { ...rest, calls, starts, order: Int32Array.from(traces, (trace) => numbers.get(trace) ?? 0) };
}

export function unpackTraces({ calls, starts, order, ...rest }: PackedTraces): NormalTraces {
  const different = Array.from(
    range(starts.length - 1),
    (at) => new Int32Array(calls.subarray(starts[at], starts[at + 1])),
  );
  return { ...rest, traces: Array.from(order, (number) => different[number]) };
}
