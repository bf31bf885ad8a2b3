import { type ParamSchema, type Params, type ParamValues, withCommonParams } from '../core/params.js';
import type { Random } from '../core/random.js';
import type { TraceSet } from '../core/traces.js';
import { type Traces, toTraceSet } from '../data/traces/trace-set.js';
import { falseAlarmRateParam } from '../evaluation/thresholds.js';
import type { Factory, GivenParams } from './factory.js';
import { type FitOptions, randomOfFit } from './fit-options.js';
import { resolveUnsearched } from './search.js';
import { alertBudgetParam } from './traces/alert-threshold.js';
import { spanOf, type TraceAlgorithm } from './traces/algorithm.js';
import { argumentsParam } from './traces/arguments/argument-model.js';
import type { CommonTraceParams } from './traces/calibration.js';
import { checkAlphabet, FittedTraceDetector } from './traces/fitted.js';
import { type Fitting, fitSnapshot, type TraceDetectorSnapshot } from './traces/fitting.js';
import { normalTracesOf } from './traces/normal-traces.js';

export type { Judge } from './traces/algorithm.js';
export type { FittedTraceDetector };

export interface TraceFitOptions extends FitOptions {
  /** Every call that can occur. Without it, all calls that training never saw count as one more symbol. */
  alphabet?: readonly string[] | string;
  /** Calls to leave out of every trace, now and whenever the model scores or monitors. */
  ignore?: readonly string[] | string;
}

export interface TraceSettings extends Pick<Fitting, 'alphabet' | 'alarmsByGroup'> {
  ignore?: readonly string[];
}

/** A detector with its parameters checked, ready to fit. */
export class TraceDetector<State = unknown, Values extends ParamValues = ParamValues> {
  readonly kind = 'trace-detector' as const;

  constructor(
    readonly definition: TraceAlgorithm,
    readonly params: ParamValues & CommonTraceParams,
  ) {}

  /**
   * Fits on normal traces alone.
   * @example stide({ n: 2 }).fit(['open read close']).predict(['open execve']); // [true]
   */
  fit(normal: Traces, options: TraceFitOptions = {}): FittedTraceDetector<State, Values> {
    const random = randomOfFit(options, ['alphabet', 'ignore']);
    const alphabet = options.alphabet === undefined ? undefined : Array.from(options.alphabet, String);
    const ignore = [options.ignore ?? []].flat().map(String);
    const fitted = this.fitTraces(toTraceSet(normal, alphabet), random, { alphabet, ignore });
    return fitted as FittedTraceDetector<State, Values>;
  }

  /** @internal */
  fitTraces(normal: TraceSet, random: Random, { ignore = [], ...settings }: TraceSettings = {}): FittedTraceDetector {
    const { definition: algorithm, params } = this;
    if (settings.alphabet) checkAlphabet(normal, [...settings.alphabet, ...ignore]);
    const readsArguments = params.arguments !== 'none' && spanOf(algorithm, params) > 0;
    const traces = normalTracesOf(readsArguments ? normal : { ...normal, accesses: undefined }, ignore);
    return this.restore(fitSnapshot({ algorithm, params, ...settings }, traces, random));
  }

  /** @internal */
  restore(snapshot: TraceDetectorSnapshot): FittedTraceDetector {
    return new FittedTraceDetector(this.definition, snapshot);
  }
}

type AllParams<Schema extends ParamSchema> = Params<Schema> & CommonTraceParams;

export type TraceDetectorFactory<
  Given = GivenParams,
  State = unknown,
  Values extends ParamValues = ParamValues,
> = Factory<TraceDetector<State, Values>, Given>;

/** Wraps an algorithm on call sequences in parameter checks, the coding of calls and threshold calibration. */
export function defineTraceDetector<Schema extends ParamSchema, State>(
  algorithm: TraceAlgorithm<Schema, State>,
): TraceDetectorFactory<Partial<AllParams<Schema>>, State, AllParams<Schema>> {
  const params = withCommonParams(algorithm, {
    falseAlarmRate: falseAlarmRateParam,
    alertBudget: alertBudgetParam,
    arguments: argumentsParam,
  });
  const definition = { ...algorithm, params } as TraceAlgorithm;
  return Object.assign(
    (given: GivenParams = {}) =>
      new TraceDetector<State, AllParams<Schema>>(
        definition,
        resolveUnsearched(definition, given, 'it trains on normal traces alone') as ParamValues & CommonTraceParams,
      ),
    {
      kind: 'trace-detector' as const,
      definition,
      restore: (snapshot: TraceDetectorSnapshot) => new FittedTraceDetector(definition, snapshot),
    },
  );
}
