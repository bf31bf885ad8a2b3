import { type Access, AccessTable } from '../../core/accesses.js';
import { checkLimit } from '../../core/limits.js';
import type { TraceFile, TraceLayout, TraceSet } from '../../core/traces.js';
import { type CallSink, type ProcessId, UNNAMED } from './sink.js';
import { SymbolTable } from './trace-set.js';

interface GrowingTrace {
  id: string;
  file: TraceFile;
  calls: Int32Array;
  length: number;
  /** As in `AccessLog.ofTrace`. */
  accesses: number[];
}

/** Sorts the calls of one file after another into a trace for each process, in order of first call. */
export class TraceCollector implements CallSink {
  private readonly table = new SymbolTable();
  private readonly traces: GrowingTrace[] = [];
  private readonly running = new Map<ProcessId, GrowingTrace>();
  private idOf: (process: ProcessId) => string = String;
  private file: TraceFile = { path: '', root: '', format: '', isOneRun: false };
  private room = 0;
  private readonly accesses = new AccessTable();
  private callsInFile = 0;

  get count(): number {
    return this.traces.length;
  }

  /** No process carries on from one file into the next. One with a file of its own, in `ownFiles`, is named after that. */
  startFile(file: TraceFile, unit: string, ownFiles?: ReadonlyMap<ProcessId, string>): void {
    const source = file.path;
    this.running.clear();
    this.file = file;
    this.callsInFile = 0;
    this.idOf = (process) => {
      if (process === UNNAMED || ownFiles) return ownFiles?.get(process) ?? source;
      return typeof process === 'string' ? `${source}, ${process}` : `${source}, ${unit} ${process}`;
    };
  }

  call(process: ProcessId, name: string): void {
    const trace = this.running.get(process) ?? this.start(process);
    if (trace.length === trace.calls.length) this.grow(trace);
    trace.calls[trace.length++] = this.table.codeOf(name);
    this.callsInFile++;
  }

  access(process: ProcessId, access: Access, seconds = Number.NaN): void {
    const trace = this.running.get(process);
    trace?.accesses.push(this.accesses.codeOf(access), trace.length - 1, this.callsInFile, seconds);
  }

  end(process: ProcessId): void {
    this.running.delete(process);
  }

  identify(process: ProcessId): void {
    const trace = this.running.get(UNNAMED);
    if (trace === undefined) return;
    trace.id = this.idOf(process);
    this.running.set(process, trace).delete(UNNAMED);
  }

  toSet(layout: TraceLayout): TraceSet {
    const { distinct } = this.accesses;
    return {
      symbols: this.table.symbols,
      traces: this.traces.map(({ calls, length }) => calls.slice(0, length)),
      ids: this.traces.map(({ id }) => id),
      files: this.traces.map(({ file }) => file),
      layout,
      ...(distinct.length > 0 && {
        accesses: { distinct, ofTrace: this.traces.map(({ accesses }) => new Float64Array(accesses)) },
      }),
    };
  }

  private start(process: ProcessId): GrowingTrace {
    const trace = { id: this.idOf(process), file: this.file, calls: new Int32Array(16), length: 0, accesses: [] };
    checkLimit('rows', this.traces.push(trace), 'or more traces');
    this.running.set(process, trace);
    return trace;
  }

  private grow(trace: GrowingTrace): void {
    this.room += trace.length;
    checkLimit('values', this.room >> 1, 'or more calls');
    const calls = new Int32Array(2 * trace.length);
    calls.set(trace.calls);
    trace.calls = calls;
  }
}
