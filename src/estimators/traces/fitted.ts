import { range } from '../../core/arrays.js';
import { codesIn, intern, LEFT_OUT, onceEach, recode } from '../../core/equal-traces.js';
import { UserError } from '../../core/errors.js';
import type { ParamValues } from '../../core/params.js';
import { accessesByRun, type TraceLayout, type TraceSet } from '../../core/traces.js';
import { type Traces, toTraceSet } from '../../data/traces/trace-set.js';
import type { Classified } from '../../evaluation/out-of-fold.js';
import { type FitOptions, randomOfFit } from '../fit-options.js';
import { blockMaxima } from './alert-threshold.js';
import { type Findings, type Judge, judgeOf, spanOf, type TraceAlgorithm } from './algorithm.js';
import { type AccessCheck, accessChecker } from './arguments/argument-model.js';
import type { CommonTraceParams } from './calibration.js';
import { findPassages, type TraceExplanation } from './explanation.js';
import { fitSnapshot, type TraceDetectorSnapshot } from './fitting.js';
import type { Alert } from './incident.js';
import { extend, unpackTraces } from './normal-traces.js';
import { habituating, type Scorer } from './running-score.js';

/** What a monitor needs to follow running processes. */
export interface Watch extends Pick<Judge, 'follow'> {
  span: number;
  /** Starts on the accesses of a run, if the model checks them. */
  checkRun?(): AccessCheck;
}

/** What a fitted model is to learn as normal. */
export interface Tolerated {
  traces?: Traces;
  alerts?: readonly (Pick<Alert, 'stretch'> & Partial<Pick<Alert, 'accesses'>>)[];
}

const MOST_REASONS = 5;

export class FittedTraceDetector<State = unknown, Values extends ParamValues = ParamValues> {
  readonly kind = 'trace-detector';
  private scorer: Scorer | undefined;
  private watching: Watch | undefined;

  constructor(
    private readonly algorithm: TraceAlgorithm,
    readonly snapshot: TraceDetectorSnapshot & { state: State },
  ) {}

  get params(): Values {
    return this.snapshot.params as Values;
  }

  /** The calls that the model knows. */
  get symbols(): readonly string[] {
    return this.snapshot.symbols;
  }

  /** The calls that training made. A declared alphabet may hold more. */
  get seen(): readonly string[] {
    return this.snapshot.normal?.symbols ?? this.symbols;
  }

  /** How the files that it was trained on were read. */
  get layout(): TraceLayout | undefined {
    return this.snapshot.normal?.layout;
  }

  /** A score above this is an alarm. */
  get threshold(): number {
    return this.snapshot.threshold;
  }

  /** The false alerts that a monitor is expected to raise, per call. */
  get expectedAlertRate(): number {
    const {
      perMillion = Number(this.params.alertBudget),
      unseen = 0,
      calls = 0,
    } = this.snapshot.calibration?.alerts ?? {};
    return perMillion / 1e6 + (calls > 0 ? unseen / calls : 0);
  }

  /** A trace with fewer calls than this scores 0. */
  get window(): number {
    return this.algorithm.window(this.params);
  }

  get cellCount(): number | undefined {
    return this.algorithm.size?.(this.snapshot.state);
  }

  /** One score a trace; higher is more anomalous. */
  score(traces: Traces): number[] {
    return Array.from(this.detect(toTraceSet(traces, this.symbols)).scores);
  }

  /** True for each trace that scores above the threshold, or would raise an alert in a monitor. */
  predict(traces: Traces): boolean[] {
    return Array.from(this.detect(toTraceSet(traces, this.symbols)).predicted, Boolean);
  }

  /** @internal Scores a set of traces; 1 predicts an anomaly. */
  detect(set: TraceSet): Classified {
    this.scorer ??= this.algorithm.scorer(this.snapshot.state);
    const { scorer, threshold } = this;
    const codes = this.codesOf(set);
    const raisesAlert = this.snapshot.flagsAlerts ? this.alertTest() : () => false;
    const examine = onceEach((trace) => {
      const calls = recode(trace, codes);
      return { score: scorer(calls), alerts: raisesAlert(calls) };
    });
    const examined = intern(set.traces).map(examine);
    const reasons = this.reasonsIn(set);
    // A score is a mean over the trace, in which one new call is lost. On names alone it stays the algorithm's own.
    const scores = Float64Array.from(examined, ({ score, alerts }, trace) => {
      const causes = this.snapshot.arguments ? Number(alerts) + (reasons.get(trace)?.size ?? 0) : 0;
      return causes > 0 ? Math.max(score, threshold) + causes : score;
    });
    if (!scores.every(Number.isFinite)) {
      throw new Error(`${this.algorithm.name} gave a score that is not a finite number.`);
    }
    return {
      scores,
      predicted: Int32Array.from(scores, (score, at) => Number(score > threshold || examined[at].alerts)),
    };
  }

  /** Where each trace is anomalous, and what it lacks. `wanted` are the places of the traces to explain. */
  explain(traces: Traces, wanted?: readonly number[]): TraceExplanation[] {
    const set = toTraceSet(traces, this.symbols);
    const codes = this.codesOf(set);
    const seen = new Set(this.seen);
    const examine = this.algorithm.explainer?.(this.snapshot.state) ?? this.followWhole();
    const reasons = this.reasonsIn(set);
    return (wanted ?? [...set.traces.keys()]).map((place) => {
      const trace = set.traces[place];
      const places = range(trace.length).filter((at) => codes[trace[at]] !== LEFT_OUT);
      const names = Array.from(places, (at) => set.symbols[trace[at]]);
      const { weights, signals, missing = [] } = examine(recode(trace, codes));
      return {
        passages: findPassages(names, places, weights),
        unseen: [...new Set(names)].filter((name) => !seen.has(name)),
        missing: missing.map((code) => this.symbols[code]),
        reasons: [...(reasons.get(place) ?? [])],
        signals,
      };
    });
  }

  /**
   * A new model that also takes these traces, or the calls of these alerts, for normal. Both thresholds are set anew.
   * @example const wiser = model.tolerate({ traces: await readTraces('more-runs/') });
   */
  tolerate({ traces = [], alerts = [] }: Tolerated, options: FitOptions = {}): FittedTraceDetector<State, Values> {
    const { algorithm, symbols, snapshot } = this;
    const random = randomOfFit(options, []);
    if (!snapshot.normal) {
      throw new UserError('This model comes from an earlier aisbench, and does not hold its traces. Train it again.');
    }
    const stretches = alerts.map(({ stretch }) => stretch);
    const normal = extend(
      unpackTraces(snapshot.normal),
      toTraceSet(traces, symbols),
      toTraceSet(stretches, symbols),
      alerts.flatMap(({ accesses = [] }) => accesses),
    );
    const alphabet = snapshot.alphabetDeclared ? [...symbols, ...normal.symbols] : undefined;
    const params = snapshot.params as ParamValues & CommonTraceParams;
    const refitted = fitSnapshot({ algorithm, params, alphabet }, normal, random);
    return new FittedTraceDetector(algorithm, refitted as typeof snapshot);
  }

  /** @internal */
  watch(): Watch {
    const span = spanOf(this.algorithm, this.params);
    if (span === 0) throw new UserError(`${this.algorithm.name} judges whole traces only, so it cannot monitor.`);
    const { state, arguments: accesses } = this.snapshot;
    if (this.watching) return this.watching;
    const { follow } = judgeOf(this.algorithm, this.params, state);
    this.watching = {
      span,
      // On names alone, a loop in a new order may be all that shows of an attack.
      follow: accesses ? () => habituating(follow(), this.symbols.length + 1) : follow,
      checkRun: accesses && accessChecker(accesses, Number(this.params.alertBudget)),
    };
    return this.watching;
  }

  /** Whether a monitor would raise an alert on a trace, by the names of its calls. */
  private alertTest(): (calls: Int32Array) => boolean {
    const { follow } = this.watch();
    const seen = new Set(this.seen);
    const isSeen = this.symbols.map((name) => seen.has(name));
    return (calls) => {
      const { maxima, unseen } = blockMaxima(calls, follow(), (call) => isSeen[call]);
      return unseen > 0 || maxima.some((maximum) => maximum > this.snapshot.alertThreshold);
    };
  }

  /** What a monitor would say of the accesses of each trace, where it has anything to say. */
  private reasonsIn(set: TraceSet): Map<number, Set<string>> {
    const reasons = new Map<number, Set<string>>();
    for (const { accesses } of this.snapshot.arguments ? accessesByRun(set, this.snapshot.ignored) : []) {
      const check = this.watch().checkRun?.();
      for (const { access, trace, clock, seconds } of accesses) {
        const finding = check?.(access, clock, seconds);
        if (finding === undefined) continue;
        const own = reasons.get(trace) ?? new Set<string>();
        if (own.size < MOST_REASONS) reasons.set(trace, own.add(finding.reason));
      }
    }
    return reasons;
  }

  private followWhole(): (trace: Int32Array) => Findings {
    const { follow } = judgeOf(this.algorithm, this.params, this.snapshot.state);
    return (trace) => ({ weights: Float64Array.from(trace, follow()) });
  }

  private codesOf(set: TraceSet): Int32Array {
    const { symbols, ignored, alphabetDeclared } = this.snapshot;
    if (alphabetDeclared) checkAlphabet(set, [...symbols, ...ignored]);
    return codesIn(symbols, set.symbols, ignored);
  }
}

/** No detector holds a call outside its alphabet, so that is refused. */
export function checkAlphabet({ symbols, traces, ids }: TraceSet, alphabet: readonly string[]): void {
  const codes = codesIn(alphabet, symbols);
  for (const [index, trace] of codes.includes(alphabet.length) ? traces.entries() : []) {
    const outside = trace.find((call) => codes[call] === alphabet.length);
    if (outside === undefined) continue;
    throw new UserError(
      `${ids[index]}: the call "${symbols[outside]}" is not in the declared alphabet. Add it, or declare none.`,
    );
  }
}
