/** What the wrapper asks of an algorithm on call sequences, beyond its definition. */
import type { TraceDetectorDefinition } from '../../core/definitions.js';
import type { ParamSchema, Params, ParamValues } from '../../core/params.js';
import type { SelfTraces } from '../../core/traces.js';
import { type Follower, type Scorer, windowFollower } from './running-score.js';

/** A fitted algorithm's scores, for whole traces and for running processes. */
export interface Judge {
  score: Scorer;
  /** Starts on a new process. */
  follow(): Follower;
}

/** Why a trace has its score. */
export interface Findings {
  /** How anomalous each call is where it stands. */
  weights: Float64Array;
  /** The terms that add up to the score. */
  signals?: Record<string, number>;
  /** Calls that nearly always come with those of the trace, and are absent. */
  missing?: readonly number[];
}

export interface TraceAlgorithm<Schema extends ParamSchema = ParamSchema, State = unknown>
  extends TraceDetectorDefinition<Schema, State> {
  /** How many of a running process's latest calls decide a score: `window` by default, 0 if it cannot monitor. */
  span?(params: Params<Schema>): number;
  /** Follows running processes. By default `scorer` gets the last `span` calls after each one, and must not keep them. */
  follower?(state: State): Judge['follow'];
  /** Scores each of the traces that it was fitted on as if that one had been left out. This spares cross-fitting. */
  leaveOut?(state: State, self: SelfTraces): Judge;
  /** By default, the weights are those of following the trace. */
  explainer?(state: State): (trace: Int32Array) => Findings;
  /** Calls to leave out. A model of names alone does so only if training makes them. */
  skipped?(params: Params<Schema>): readonly string[];
  /** Added to the scale of the running score's tail, for a model of so many calls: held-out calls may show no tail at all. */
  slack?(calls: number): number;
  /** The most that one known call can add to the running score, in a model of so many calls. */
  highestStep?(calls: number): number;
  /** Whether a trace that would raise an alert is an alarm also on names alone. A published algorithm is left as it is. */
  flagsAlerts?: boolean;
}

export const spanOf = (algorithm: TraceAlgorithm, params: ParamValues): number =>
  algorithm.span?.(params) ?? algorithm.window(params);

export function judgeOf(algorithm: TraceAlgorithm, params: ParamValues, state: unknown): Judge {
  const score = algorithm.scorer(state);
  const span = spanOf(algorithm, params);
  return { score, follow: algorithm.follower?.(state) ?? (() => (span === 0 ? () => 0 : windowFollower(span, score))) };
}
