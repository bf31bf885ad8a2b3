/** The names of the trace formats, and the options that say how to read traces. Nothing here loads a reader. */

/** Files that hold nothing but calls. */
const PLAIN_FORMATS = {
  'pid-call': 'PID and call',
  'call-lines': 'one call a line',
  names: 'one trace a line',
  'named-lines': 'one named trace a line',
  characters: 'one character a call',
};

export const FORMAT_NAMES = {
  strace: 'strace or ltrace',
  auditd: 'auditd',
  sysdig: 'sysdig or LID-DS',
  tracee: 'Tracee',
  perf: 'perf trace',
  ftrace: 'ftrace or perf script',
  bpftrace: 'bpftrace probes',
  table: 'events in a table',
  'json-lines': 'events in JSON Lines',
  ...PLAIN_FORMATS,
};

export type TraceFormat = keyof typeof FORMAT_NAMES;
export type PlainFormat = keyof typeof PLAIN_FORMATS;

export const TRACE_FORMATS = Object.keys(FORMAT_NAMES) as TraceFormat[];

export const isPlainFormat = (format?: string): format is PlainFormat => Object.hasOwn(PLAIN_FORMATS, format ?? '');

export interface TraceOptions {
  /** The format of the files, where their content does not prove it. */
  traceFormat?: TraceFormat;
  /** For events in a table or JSON Lines, the field that holds the call, or a list of calls. */
  call?: string;
  /** The field that says which trace a call belongs to. */
  process?: string;
}

/** The trace options that were given, out of any others. */
export function traceOptionsOf({ traceFormat, call, process }: TraceOptions): TraceOptions {
  return Object.fromEntries(Object.entries({ traceFormat, call, process }).filter(([, value]) => value !== undefined));
}
