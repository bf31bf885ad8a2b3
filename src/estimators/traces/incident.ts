/** What a monitor reports. */
import type { CallOrigin, ProcessId } from '../../data/traces/sink.js';
import type { AlertedAccess } from './arguments/normal-accesses.js';

export interface ForeignCall extends Partial<CallOrigin> {
  /** How many calls the process has made, this one included. */
  call: number;
  name: string;
  /** What it added to the running score. */
  score: number;
  /** Whether training never saw it. */
  unseen: boolean;
  /** What is new about what it acts on, and what was usual. */
  reason?: string;
}

/** The start of an incident, or one more part of it. */
export interface Alert extends Partial<Omit<CallOrigin, 'text'>> {
  /** Such as `3f9a1c07-2`: a random ID of the monitor, and a number counted from 1. */
  incident: string;
  /** Whether an earlier alert opened the incident. */
  continued: boolean;
  /** Null while the input has not named it. */
  process: ProcessId | null;
  /** The call that raised the alert, or the first anomalous call of a later part. `line` and `time` are its too. */
  call: number;
  /** The latest calls, that one last. */
  sequence: string[];
  /** The running score at that call. */
  score: number;
  threshold: number;
  /** The anomalous calls, with the ordinary calls that lie close between them. */
  foreign: ForeignCall[];
  /** The calls of all windows that hold an anomalous call, and those between. Tolerating the alert learns these. */
  stretch: string[];
  /** The accesses that have a `reason`. Tolerating the alert learns these too. */
  accesses: AlertedAccess[];
}

export type Trigger = Pick<Alert, 'call' | 'sequence' | 'score' | 'line' | 'time' | 'parent'>;

/** How many calls an alert quotes. More make another part. */
export const MOST_QUOTED = 100;
/** How many are kept while the running score is still below the threshold. Earlier ones have decayed. */
const MOST_BEFORE_ALERT = 32;

/** The anomalous calls of one process that have not been reported yet. */
export class Evidence {
  /** Set once they are to be reported. */
  trigger: Trigger | undefined;
  readonly accesses: AlertedAccess[] = [];
  private readonly calls: ForeignCall[] = [];
  /** How many of `calls` lead up to the last anomalous one. */
  private quoted = 0;
  /** For each of `calls`, how long the stretch was with it. */
  private ends: number[] = [];

  /** `stretch` starts as the window that the first anomalous call ends, and gets every later call. */
  constructor(
    readonly stretch: string[],
    private readonly span: number,
  ) {}

  get isFull(): boolean {
    return this.calls.length >= MOST_QUOTED;
  }

  /** An ordinary call is quoted only if an anomalous one follows it. A call that is added again gains its reason. */
  add(call: ForeignCall, isAnomalous: boolean): void {
    const last = this.calls.at(-1);
    if (last?.call === call.call) {
      last.line = call.line;
      last.text = call.text;
      last.reason = last.reason ? `${last.reason} ${call.reason}` : call.reason;
    } else {
      this.calls.push(call);
      this.ends.push(this.stretch.length);
    }
    if (isAnomalous) this.quoted = this.calls.length;
    if (this.trigger || this.calls.length < 2 * MOST_BEFORE_ALERT) return;
    this.calls.splice(0, MOST_BEFORE_ALERT);
    this.quoted -= MOST_BEFORE_ALERT;
    const dropped = this.stretch.splice(0, this.ends[MOST_BEFORE_ALERT] - this.span).length;
    this.ends = this.ends.slice(MOST_BEFORE_ALERT).map((end) => end - dropped);
  }

  report(): Pick<Alert, 'foreign' | 'stretch' | 'accesses'> {
    return {
      foreign: this.calls.slice(0, this.quoted),
      stretch: this.stretch.slice(0, this.ends[this.quoted - 1] + this.span - 1),
      accesses: this.accesses,
    };
  }
}
