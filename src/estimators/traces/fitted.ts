import { range } from '../../core/arrays.js';
import { codesIn, intern, LEFT_OUT, onceEach, recode } from '../../core/equal-traces.js';
import { UserError } from '../../core/errors.js';
import type { ParamValues } from '../../core/params.js';
import type { TraceLayout, TraceSet } from '../../core/traces.js';
import { type Traces, toTraceSet } from '../../data/traces/trace-set.js';
import type { Classified } from '../../evaluation/out-of-fold.js';
import { type FitOptions, randomOfFit } from '../fit-options.js';
import type { Scorer } from './activation.js';
import { type Findings, type Judge, judgeOf, spanOf, type TraceAlgorithm } from './algorithm.js';
import type { CommonTraceParams } from './calibration.js';
import { findPassages, type TraceExplanation } from './explanation.js';
import { fitSnapshot, type TraceDetectorSnapshot } from './fitting.js';
import type { Alert } from './incident.js';
import { extend, unpackTraces } from './normal-traces.js';

/** What a monitor needs to follow running processes. */
export interface Watch extends Pick<Judge, 'follow'> {
  span: number;
}

/** What a fitted model is to learn as normal. */
export interface Tolerated {
  traces?: Traces;
  alerts?: readonly Pick<Alert, 'stretch'>[];
}

export class FittedTraceDetector<State = unknown> {
  readonly kind = 'trace-detector';
  private scorer: Scorer | undefined;

  constructor(
    private readonly algorithm: TraceAlgorithm,
    readonly snapshot: TraceDetectorSnapshot & { state: State },
  ) {}

  get params(): ParamValues {
    return this.snapshot.params;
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

  /** True for each anomalous trace. */
  predict(traces: Traces): boolean[] {
    return this.score(traces).map((score) => score > this.threshold);
  }

  /** @internal Scores a set of traces; 1 predicts an anomaly. */
  detect(set: TraceSet): Classified {
    this.scorer ??= this.algorithm.scorer(this.snapshot.state);
    const { scorer, threshold } = this;
    const codes = this.codesOf(set);
    const scores = Float64Array.from(
      intern(set.traces),
      onceEach((trace) => scorer(recode(trace, codes))),
    );
    if (!scores.every(Number.isFinite)) {
      throw new Error(`${this.algorithm.name} gave a score that is not a finite number.`);
    }
    return { scores, predicted: Int32Array.from(scores, (score) => (score > threshold ? 1 : 0)) };
  }

  /** Where each trace is foreign, and what it lacks. */
  explain(traces: Traces): TraceExplanation[] {
    const set = toTraceSet(traces, this.symbols);
    const codes = this.codesOf(set);
    const seen = new Set(this.seen);
    const examine = this.algorithm.explainer?.(this.snapshot.state) ?? this.followWhole();
    return set.traces.map((trace) => {
      const places = range(trace.length).filter((at) => codes[trace[at]] !== LEFT_OUT);
      const names = Array.from(places, (at) => set.symbols[trace[at]]);
      const { weights, signals, missing = [] } = examine(recode(trace, codes));
      return {
        passages: findPassages(names, places, weights),
        unseen: [...new Set(names)].filter((name) => !seen.has(name)),
        missing: missing.map((code) => this.symbols[code]),
        signals,
      };
    });
  }

  /**
   * A new model that also takes these traces, or the calls of these alerts, for normal. Both thresholds are set anew.
   * @example const wiser = model.tolerate({ traces: await readTraces('more-runs/') });
   */
  tolerate({ traces = [], alerts = [] }: Tolerated, options: FitOptions = {}): FittedTraceDetector {
    const { algorithm, symbols, snapshot } = this;
    const random = randomOfFit(options, []);
    if (!snapshot.normal) {
      throw new UserError('This model comes from an earlier aisbench, and does not hold its traces. Train it again.');
    }
    const stretches = alerts.map(({ stretch }) => stretch);
    const normal = extend(unpackTraces(snapshot.normal), toTraceSet(traces, symbols), toTraceSet(stretches, symbols));
    const alphabet = snapshot.alphabetDeclared ? [...symbols, ...normal.symbols] : undefined;
    const params = snapshot.params as ParamValues & CommonTraceParams;
    return new FittedTraceDetector(algorithm, fitSnapshot({ algorithm, params, alphabet }, normal, random));
  }

  /** @internal */
  watch(): Watch {
    const span = spanOf(this.algorithm, this.params);
    if (span === 0) throw new UserError(`${this.algorithm.name} judges whole traces only, so it cannot monitor.`);
    return { span, follow: judgeOf(this.algorithm, this.params, this.snapshot.state).follow };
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
