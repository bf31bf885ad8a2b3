import type { AccessLog } from './accesses.js';
import type { Grouping } from './grouping.js';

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
