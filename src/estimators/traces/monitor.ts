import type { Access } from '../../core/accesses.js';
import { LEFT_OUT } from '../../core/equal-traces.js';
import {
  type CallOrigin,
  type CallSink,
  forgetOldest,
  LIVE_PROCESSES,
  type ProcessId,
  UNNAMED,
} from '../../data/traces/sink.js';
import type { AccessCheck } from './arguments/argument-model.js';
import { DriftChart } from './drift.js';
import type { FittedTraceDetector, Watch } from './fitted.js';
import { type Alert, Evidence, type ForeignCall, MOST_QUOTED } from './incident.js';
import { addScore, DECAY_CALLS, type Follower } from './running-score.js';

/** The alerts of a process and its descendants, and of other processes that soon repeat one of its novelties. */
interface Incident {
  id: string;
  causes: number;
  /** The process whose calls were quoted last. */
  latest?: Watched;
  isReported: boolean;
}

interface Watched {
  process: ProcessId;
  follower: Follower;
  runningScore: number;
  /** The ignored ones included. */
  calls: number;
  /** A ring of the latest calls that were read. Codes would not do: all unknown calls share one. */
  names: string[];
  read: number;
  isLatestIgnored: boolean;
  /** The value of `read` at its latest call with a high score. */
  highAt: number;
  /** The value of `read` at which it leaves its incident, or its evidence is dropped. */
  quietAt: number;
  evidence: Evidence | undefined;
  incident: Incident | undefined;
  /** The incident that an ancestor was in when this process began. */
  inherited: Incident | undefined;
  hasAlerted: boolean;
}

/** A process leaves its incident after so many calls without a new cause for an alert. */
const QUIET_CALLS = 50;
/** For how many calls a child can join the incident that it began in. A worker may go on for days. */
const INHERITING_CALLS = 1_000;
/** For how many calls of all processes a novelty joins the incident that last had it. */
const REPEAT_CALLS = 100_000;
const REMEMBERED_NOVELTIES = 4_096;
/** How many calls are quoted from one with a high score on. An ordinary one among them may name the file. */
const CONTEXT_CALLS = 10;
/** How many calls of all processes pass between two ticks. */
const TICK_CALLS = 1_024;
const LONGEST_TEXT = 2_000;
/** A model of names alone cannot tell a new program from a usual one, so any that starts during an incident is quoted. */
const STARTS_PROGRAM = new Set(['execve', 'execveat']);

/**
 * Follows running processes call by call. It holds a few calls for each, and nothing once a process has ended.
 * @example
 * const monitor = new Monitor(model, (alert) => console.log(alert.foreign));
 * monitor.call(7, 'execve');
 * monitor.access(7, { action: 'run', target: '/bin/sh' });
 * monitor.finish();
 */
export class Monitor implements CallSink {
  readonly counts = { calls: 0, processes: 0, alerts: 0, alertedProcesses: 0 };
  /** Says where the call that is being reported comes from. */
  originOf: (process: ProcessId) => Partial<CallOrigin> = () => ({});
  /** Keeps the incidents of different monitors apart in one log. */
  private readonly id = crypto.randomUUID().slice(0, 8);
  private readonly running = new Map<ProcessId, Watched>();
  /** The processes with an alert to report, and the tick since which they have had it. */
  private readonly waiting = new Map<Watched, number>();
  private ticks = 0;
  /** The latest new calls and accesses. One new file that every request opens is one incident. */
  private readonly recent = new Map<string, { incident: Incident; at: number }>();
  private callsBeforeInput = 0;
  private readonly codes: Map<string, number>;
  private readonly isSeen: Uint8Array;
  private readonly startsProgram: Uint8Array;
  private readonly watch: Watch;
  private readonly drift: DriftChart;
  private checkAccess: AccessCheck | undefined;

  constructor(
    private readonly model: FittedTraceDetector,
    private readonly raise: (alert: Alert) => void,
  ) {
    const { symbols, ignored } = model.snapshot;
    const seen = new Set(model.seen);
    this.watch = model.watch();
    this.drift = new DriftChart(model.expectedAlertRate);
    this.checkAccess = this.watch.checkRun?.();
    this.codes = new Map(symbols.map((name, code) => [name, code]));
    for (const name of ignored) this.codes.set(name, LEFT_OUT);
    this.isSeen = Uint8Array.from(symbols, (name) => Number(seen.has(name)));
    this.startsProgram = Uint8Array.from(symbols, (name) => Number(!this.checkAccess && STARTS_PROGRAM.has(name)));
  }

  /** Whether alerts have run far above the rate that training promised. */
  get hasDrifted(): boolean {
    return this.drift.hasDrifted;
  }

  call(process: ProcessId, name: string): void {
    const { symbols, alphabetDeclared, alertThreshold } = this.model.snapshot;
    const watched = this.running.get(process) ?? this.start(process);
    const code = this.codes.get(name);
    watched.calls++;
    if (++this.counts.calls % TICK_CALLS === 0) this.tick();
    watched.isLatestIgnored = code === LEFT_OUT;
    if (code === LEFT_OUT) return;
    if (watched.evidence?.isFull) this.report(watched);
    // A name is a slice that keeps its whole batch of input alive, so a copy is stored.
    const kept = code === undefined ? structuredClone(name) : symbols[code];
    watched.names[watched.read++ % this.watch.span] = kept;
    watched.evidence?.stretch.push(kept);
    let score = 0;
    // No detector can hold a call outside a declared alphabet, so no window spans it.
    if (code === undefined && alphabetDeclared) watched.follower = this.watch.follow();
    else score = watched.follower(code ?? symbols.length);
    watched.runningScore = addScore(watched.runningScore, score);
    const unseen = code === undefined || this.isSeen[code] === 0;
    const isCause =
      unseen ||
      watched.runningScore > alertThreshold ||
      (this.startsProgram[code] === 1 && (watched.incident ?? this.parentOf(process)?.incident) !== undefined);
    // A lower score could go on for ever and never reach the threshold. It is quoted only after a higher one.
    if (score * DECAY_CALLS > alertThreshold) {
      watched.highAt = watched.read;
      if (watched.incident === undefined) watched.quietAt = watched.read + QUIET_CALLS;
    }
    if (isCause || (watched.read - watched.highAt < CONTEXT_CALLS && (score > 0 || watched.evidence))) {
      // On names alone, nothing tells two uses of one new call apart, so each is an incident.
      if (unseen && this.checkAccess) this.joinRepeat(watched, kept);
      this.quote(watched, { name: kept, score, unseen }, isCause);
      if (isCause) watched.runningScore = 0;
    }
    if (watched.read === watched.quietAt) this.leaveIncident(watched);
  }

  /** What the latest call of the process acted on. `seconds` is its time, from any start. */
  access(process: ProcessId, access: Access, seconds = Number.NaN): void {
    const watched = this.running.get(process);
    if (watched === undefined || watched.isLatestIgnored) return;
    const finding = this.checkAccess?.(access, this.counts.calls - this.callsBeforeInput, seconds);
    if (finding === undefined) return;
    const name = watched.names[(watched.read - 1) % this.watch.span];
    const { reason, pattern } = finding;
    if (pattern !== undefined) this.joinRepeat(watched, pattern);
    const evidence = this.quote(watched, { name, score: 0, unseen: false, reason }, true);
    evidence.accesses.push(pattern === undefined ? { ...access, burst: true } : access);
  }

  end(process: ProcessId): void {
    const watched = this.running.get(process);
    if (watched !== undefined) this.report(watched);
    this.running.delete(process);
  }

  identify(process: ProcessId): void {
    const watched = this.running.get(UNNAMED);
    if (watched === undefined) return;
    watched.process = process;
    this.running.set(process, watched).delete(UNNAMED);
  }

  /** Reports the alerts that were already waiting at the last tick. On a slow input, call it a few times a second. */
  tick(): void {
    for (const [watched, since] of this.waiting) if (since < this.ticks) this.report(watched);
    this.ticks++;
  }

  /** Reports all that is waiting. No process carries on into the next input. */
  finish(): void {
    for (const watched of this.waiting.keys()) this.report(watched);
    this.running.clear();
    this.recent.clear();
    this.callsBeforeInput = this.counts.calls;
    this.checkAccess = this.watch.checkRun?.();
  }

  private start(process: ProcessId): Watched {
    if (this.running.size >= LIVE_PROCESSES) forgetOldest(this.running);
    const watched = {
      process,
      follower: this.watch.follow(),
      runningScore: 0,
      calls: 0,
      names: [],
      read: 0,
      isLatestIgnored: false,
      highAt: -CONTEXT_CALLS,
      quietAt: 0,
      evidence: undefined,
      incident: undefined,
      inherited: incidentOf(this.parentOf(process)),
      hasAlerted: false,
    };
    this.running.set(process, watched);
    this.counts.processes++;
    return watched;
  }

  private parentOf(process: ProcessId): Watched | undefined {
    const parent = this.counts.alerts > 0 ? this.originOf(process).parent : undefined;
    return parent === undefined ? undefined : this.running.get(parent);
  }

  /** Puts a process in the incident that last had this novelty, unless it or its parent is in one. */
  private joinRepeat(watched: Watched, novelty: string): void {
    const { calls } = this.counts;
    const earlier = this.recent.get(novelty);
    if (earlier && calls - earlier.at <= REPEAT_CALLS && !(watched.incident ?? this.inheritedBy(watched))) {
      watched.incident = earlier.incident;
      this.drift.add(calls);
    }
    const incident = this.enterIncident(watched);
    if (this.recent.set(novelty, { incident, at: calls }).size > REMEMBERED_NOVELTIES) forgetOldest(this.recent);
  }

  private inheritedBy(watched: Watched): Incident | undefined {
    return incidentOf(this.parentOf(watched.process)) ?? incidentOf(watched);
  }

  private enterIncident(watched: Watched): Incident {
    watched.incident ??= this.inheritedBy(watched) ?? {
      id: `${this.id}-${++this.counts.alerts}`,
      causes: 0,
      isReported: false,
    };
    return watched.incident;
  }

  /** Adds the latest call of a process to its evidence. A cause puts the process in an incident. */
  private quote(watched: Watched, found: Omit<ForeignCall, 'call'>, isCause: boolean): Evidence {
    const { calls: call, names, read } = watched;
    const latest = () => [...names.slice(read % names.length), ...names.slice(0, read % names.length)];
    const { line, time, parent, text } = this.originOf(watched.process);
    const incident = isCause ? this.addCause(watched) : watched.incident;
    // The parts of an incident are reported in the order of their calls.
    if (incident?.latest && incident.latest !== watched) this.report(incident.latest);
    watched.evidence ??= new Evidence(latest(), this.watch.span);
    const { evidence } = watched;
    if (incident) incident.latest = watched;
    if (incident && evidence.trigger === undefined) {
      evidence.trigger = { call, sequence: latest(), score: watched.runningScore, line, time, parent };
      this.waiting.set(watched, this.ticks);
    }
    const { name, score, unseen, reason } = found;
    const quoted = { call, name, score, unseen, reason, line, time, text: text?.slice(0, LONGEST_TEXT) };
    // Evidence without an incident may be kept for long, and its slices would keep whole batches of input alive.
    evidence.add(incident ? quoted : structuredClone(quoted), isCause || score > 0);
    return evidence;
  }

  private addCause(watched: Watched): Incident {
    const incident = this.enterIncident(watched);
    watched.highAt = watched.read;
    watched.quietAt = watched.read + QUIET_CALLS;
    // An incident that never ends counts again for each full alert.
    if (incident.causes++ % MOST_QUOTED === 0) this.drift.add(this.counts.calls);
    if (!watched.hasAlerted) this.counts.alertedProcesses++;
    watched.hasAlerted = true;
    return incident;
  }

  private leaveIncident(watched: Watched): void {
    this.report(watched);
    watched.evidence = undefined;
    watched.incident = undefined;
  }

  private report(watched: Watched): void {
    const { process, incident, evidence } = watched;
    if (incident === undefined || evidence?.trigger === undefined) return;
    const continued = incident.isReported;
    this.waiting.delete(watched);
    watched.evidence = undefined;
    incident.isReported = true;
    this.raise({
      incident: incident.id,
      continued,
      process: process === UNNAMED ? null : process,
      ...evidence.trigger,
      threshold: this.model.snapshot.alertThreshold,
      ...evidence.report(),
    });
  }
}

/** The incident that a process is in, or began in not long ago. */
function incidentOf(watched: Watched | undefined): Incident | undefined {
  return watched?.incident ?? (watched && watched.calls <= INHERITING_CALLS ? watched.inherited : undefined);
}
