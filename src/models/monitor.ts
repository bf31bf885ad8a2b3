import { type CallSink, forgetOldest, LIVE_PROCESSES, UNNAMED } from '../data/traces/sink.js';
import { Activation } from './activation.js';
import type { FittedTraceDetector, Watch } from './trace-detector.js';

export interface Alert {
  /** Null while the input has not named it. */
  process: number | null;
  /** How many calls the process has made, the last of `sequence` included. */
  call: number;
  /** The latest calls, which took the activation past the threshold. */
  sequence: string[];
  score: number;
  threshold: number;
}

interface Watched {
  activation: Activation;
  /** A ring of the latest calls. Codes would not do: all unknown calls share one. */
  names: string[];
  quietUntil: number;
  alerted: boolean;
}

/** How many calls of a process pass after an alert before it can raise another. */
const REFRACTORY_CALLS = 50;

/** Follows running processes call by call. It holds a few calls for each, and nothing once a process has ended. */
export class Monitor implements CallSink {
  readonly counts = { calls: 0, processes: 0, alerts: 0, alertedProcesses: 0 };
  private readonly running = new Map<number, Watched>();
  private readonly codes: Map<string, number>;
  private readonly watch: Watch;
  private raise: (alert: Alert) => void = () => {};

  constructor(private readonly model: FittedTraceDetector) {
    this.watch = model.watch();
    this.codes = new Map(model.symbols.map((name, code) => [name, code]));
  }

  /** No process carries on from an earlier input. `raise` gets this one's alerts. */
  startInput(raise: (alert: Alert) => void): void {
    this.running.clear();
    this.raise = raise;
  }

  call(process: number, name: string): void {
    const { symbols, alphabetDeclared, alertThreshold } = this.model.snapshot;
    const watched = this.running.get(process) ?? this.start(process);
    const { activation, names } = watched;
    const code = this.codes.get(name);
    this.counts.calls++;
    // A name is a slice that keeps its whole batch of input alive, so a copy is stored.
    names[activation.calls % this.watch.span] = code === undefined ? [...name].join('') : symbols[code];
    if (code === undefined && alphabetDeclared) {
      // No detector can hold such a call, so it is foreign outright.
      activation.interrupt();
      this.alert(process, watched);
    } else if (activation.observe(code ?? symbols.length) > alertThreshold) {
      this.alert(process, watched);
    }
  }

  end(process: number): void {
    this.running.delete(process);
  }

  identify(process: number): void {
    const watched = this.running.get(UNNAMED);
    if (watched !== undefined) this.running.set(process, watched).delete(UNNAMED);
  }

  private start(process: number): Watched {
    if (this.running.size >= LIVE_PROCESSES) forgetOldest(this.running);
    const activation = new Activation(this.watch.span, this.watch.scoreRecent);
    const watched = { activation, names: [], quietUntil: 0, alerted: false };
    this.running.set(process, watched);
    this.counts.processes++;
    return watched;
  }

  private alert(process: number, watched: Watched): void {
    const { activation, names } = watched;
    const score = activation.level;
    activation.level = 0;
    if (activation.calls < watched.quietUntil) return;
    watched.quietUntil = activation.calls + REFRACTORY_CALLS;
    this.counts.alerts++;
    if (!watched.alerted) this.counts.alertedProcesses++;
    watched.alerted = true;
    const oldest = activation.calls % names.length;
    this.raise({
      process: process === UNNAMED ? null : process,
      call: activation.calls,
      sequence: [...names.slice(oldest), ...names.slice(0, oldest)],
      score,
      threshold: this.model.snapshot.alertThreshold,
    });
  }
}
