import { checkLimit } from '../../core/limits.js';
import type { TraceSet } from '../../core/traces.js';
import { type CallSink, UNNAMED } from './sink.js';
import { SymbolTable } from './trace-set.js';

interface GrowingTrace {
  id: string;
  calls: Int32Array;
  length: number;
}

/** Sorts the calls of one file after another into a trace for each process, in order of first call. */
export class TraceCollector implements CallSink {
  private readonly table = new SymbolTable();
  private readonly traces: GrowingTrace[] = [];
  private readonly running = new Map<number, GrowingTrace>();
  private idOf: (process: number) => string = String;
  private room = 0;

  get count(): number {
    return this.traces.length;
  }

  /** No process carries on from one file into the next. */
  startFile(source: string, unit: string): void {
    this.running.clear();
    this.idOf = (process) => (process === UNNAMED ? source : `${source}, ${unit} ${process}`);
  }

  call(process: number, name: string): void {
    const trace = this.running.get(process) ?? this.start(process);
    if (trace.length === trace.calls.length) this.grow(trace);
    trace.calls[trace.length++] = this.table.codeOf(name);
  }

  end(process: number): void {
    this.running.delete(process);
  }

  identify(process: number): void {
    const trace = this.running.get(UNNAMED);
    if (trace === undefined) return;
    trace.id = this.idOf(process);
    this.running.set(process, trace).delete(UNNAMED);
  }

  toSet(): TraceSet {
    return {
      symbols: this.table.symbols,
      traces: this.traces.map(({ calls, length }) => calls.slice(0, length)),
      ids: this.traces.map(({ id }) => id),
    };
  }

  private start(process: number): GrowingTrace {
    const trace = { id: this.idOf(process), calls: new Int32Array(16), length: 0 };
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
