import type { Access } from './accesses.js';
import { sum } from './arrays.js';
import { type Grouping, membersOfGroups } from './grouping.js';

/** A file that traces were read from. */
export interface TraceFile {
  path: string;
  /** The path that the user gave: the file itself, or a folder above it. */
  root: string;
  /** In words, such as `auditd`. */
  format: string;
  /** Its traces are the processes of one run. If not, each is a run of its own, as with one trace a line. */
  isOneRun: boolean;
}

/** How files of traces were read, where their content alone might not say. A model remembers it. */
export interface TraceLayout {
  /** The format of plain files, such as `characters`. */
  plain?: string;
  /** The fields of events that the user named. */
  call?: string;
  process?: string;
}

/** What the calls of a set of traces acted on. */
export interface AccessLog {
  /** Each different access once. */
  distinct: readonly Access[];
  /** For each trace, `ACCESS_FIELDS` numbers for each of its accesses. */
  ofTrace: readonly Float64Array[];
}

/** The place in `distinct`, the call's place in its trace, the calls of the run so far, and the time in seconds or NaN. */
export const ACCESS_FIELDS = 4;

/** Call sequences, one for each process. */
export interface TraceSet extends Pick<Grouping, 'groups'> {
  /** The calls' names. */
  symbols: readonly string[];
  /** Indices into `symbols`. */
  traces: readonly Int32Array[];
  /** Where each trace comes from: its file, and its process or line. */
  ids: readonly string[];
  /** The file of each trace, if they come from files. */
  files?: readonly TraceFile[];
  layout?: TraceLayout;
  /** What the calls acted on, if the recorder says. */
  accesses?: AccessLog;
}

/** The traces at these places. */
export function selectTraces(set: TraceSet, places: readonly number[]): TraceSet {
  const { traces, ids, files, groups, accesses } = set;
  const pick = <Item>(items: ArrayLike<Item>): Item[] => places.map((place) => items[place]);
  return {
    ...set,
    traces: pick(traces),
    ids: pick(ids),
    files: files && pick(files),
    groups: groups && Int32Array.from(pick(groups)),
    accesses: accesses && { ...accesses, ofTrace: pick(accesses.ofTrace) },
  };
}

/** The run of each trace, numbered from 0: the file that its processes share, or else the trace alone. */
export function runsOf({ traces, files }: TraceSet): Int32Array {
  let run = -1;
  return Int32Array.from(traces, (_, at) => {
    const file = files?.[at];
    return file?.isOneRun && file.path === files?.[at - 1]?.path ? run : ++run;
  });
}

export interface LoggedAccess {
  access: Access;
  /** Its place in `distinct`. */
  code: number;
  trace: number;
  /** How many calls all processes of the run had made. */
  clock: number;
  seconds: number;
}

/** The accesses of each run that has any, in the order in which they were recorded, without those of `ignored` calls. */
export function* accessesByRun(set: TraceSet, ignored: readonly string[]) {
  if (set.accesses === undefined) return;
  const { distinct, ofTrace } = set.accesses;
  for (const traces of membersOfGroups(runsOf(set))) {
    const accesses: LoggedAccess[] = [];
    for (const trace of traces) {
      for (let at = 0, fields = ofTrace[trace]; at < fields.length; at += ACCESS_FIELDS) {
        if (ignored.includes(set.symbols[set.traces[trace][fields[at + 1]]])) continue;
        const code = fields[at];
        accesses.push({ access: distinct[code], code, trace, clock: fields[at + 2], seconds: fields[at + 3] });
      }
    }
    const calls = sum(traces.map((trace) => set.traces[trace].length));
    if (accesses.length > 0) yield { calls, accesses: accesses.sort((a, b) => a.clock - b.clock) };
  }
}

/** What a trace detector is evaluated on. */
export interface TraceTask {
  name: string;
  self: TraceSet;
  test: TraceSet;
  /** 1 for an anomalous test trace, 0 for a normal one. */
  labels: Int32Array;
  /** Every call that can occur, when the user declares it. */
  alphabet?: readonly string[];
  notes: string[];
}

/** Normal traces as a detector's `fit` gets them. */
export interface SelfTraces extends Pick<Grouping, 'groups'> {
  /** Equal traces are one object. */
  traces: readonly Int32Array[];
  /**
   * Every symbol, also in traces to be scored, is below this. Unless the alphabet was declared, the last symbol is
   * reserved for all calls that training never saw.
   */
  alphabetSize: number;
}
