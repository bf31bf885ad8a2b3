/** Where a parser reports what it reads. `process` is a process ID or, where each line is a trace, a line number. */
export interface CallSink {
  call(process: number, name: string): void;
  /** The process is over: a later call under the same number starts a new trace. */
  end(process: number): void;
  /** The process reported as UNNAMED so far turns out to have this ID. */
  identify(process: number): void;
}

export interface LineParser {
  read(line: string, lineNumber: number): void;
  finish?(): void;
}

/** Stands for a process whose ID the input does not give. */
export const UNNAMED = -1;

/** How many unfinished processes a stream is remembered for. A log without exit lines would grow without end. */
export const LIVE_PROCESSES = 32_768;

/** Drops the earlier half of the keys. One at a time would be quadratic: V8 rescans the holes at the front. */
export function forgetOldest<Key>(keyed: Set<Key> | Map<Key, unknown>): void {
  for (const key of [...keyed.keys()].slice(0, keyed.size >> 1)) keyed.delete(key);
}
