import type { Access } from '../../core/accesses.js';

/** A process ID, any other name that the input gives a trace, or, where each line is a trace, a line number. */
export type ProcessId = number | string;

/** Where a parser reports what it reads. */
export interface CallSink {
  call(process: ProcessId, name: string): void;
  /** What the latest call of the process acted on. It follows once the call has returned. `seconds` is its time. */
  access?(process: ProcessId, access: Access, seconds?: number): void;
  /** The process is over: a later call under the same number starts a new trace. */
  end(process: ProcessId): void;
  /** The process reported as UNNAMED so far turns out to have this ID. */
  identify(process: ProcessId): void;
}

/** Where a call stands in its input, and what the input says about it. */
export interface CallOrigin {
  line: number;
  /** The line as it was written. */
  text: string;
  /** As the input spells it. */
  time?: string;
  parent?: ProcessId;
}

export interface LineParser {
  read(line: string, lineNumber: number): void;
  finish?(): void;
  /**
   * What is known of the call that is being reported, whose line is `text`. It is asked from within the sink, and
   * only about a few calls, so it can afford to parse the line again.
   */
  describe?(process: ProcessId, text: string): Partial<CallOrigin>;
}

/** A file that is being read into a sink. */
export interface CallSource {
  /** Of the call that is being reported: ask from within the sink. */
  origin(process: ProcessId): CallOrigin;
  /** Reports every call, and pauses after each batch of lines. */
  feed(): AsyncGenerator<void>;
}

/** From the traced program, a terminal recording or a tracer that colours its output. */
const COLOUR = /\p{Cc}\[[\d;]*[mK]/gu;

export const withoutColour = (text: string): string => (text.includes('\u001b') ? text.replace(COLOUR, '') : text);

export const FORKS = new Set(['clone', 'clone3', 'fork', 'vfork']);

/** Stands for a process whose ID the input does not give. */
export const UNNAMED = -1;

/** How many unfinished processes a stream is remembered for. A log without exit lines would grow without end. */
export const LIVE_PROCESSES = 32_768;

/** A call that has started, and whose accesses are reported once it returns. */
export interface StartedCall {
  name: string;
  line: number;
  text: string;
}

/** Drops the earlier half of the keys. One at a time would be quadratic: V8 rescans the holes at the front. */
export function forgetOldest<Key>(keyed: Set<Key> | Map<Key, unknown>): void {
  for (const key of [...keyed.keys()].slice(0, keyed.size >> 1)) keyed.delete(key);
}

/** Keeps the processes of several hosts apart: the first host's go by their own IDs, and another's as `host:id`. */
export function processNamer(): (host: string | undefined, id: string | undefined) => ProcessId {
  let firstHost: string | undefined;
  return (host, id) => {
    firstHost ??= host;
    if (host !== undefined && host !== firstHost) return `${host}:${id ?? ''}`;
    if (id === undefined) return UNNAMED;
    return /^\d{1,9}(?:\.0)?$/.test(id) ? Number(id) : id;
  };
}
