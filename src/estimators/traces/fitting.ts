/** From normal traces to all that a fitted trace detector knows. */
import { gather, range, sum } from '../../core/arrays.js';
import { codesIn, compareTraces, intern, onceEach, recode } from '../../core/equal-traces.js';
import { UserError } from '../../core/errors.js';
import { membersOfGroups } from '../../core/grouping.js';
import { checkLimit } from '../../core/limits.js';
import type { ParamValues } from '../../core/params.js';
import { counted } from '../../core/phrases.js';
import type { Random } from '../../core/random.js';
import type { SelfTraces } from '../../core/traces.js';
import { countUnits } from '../../evaluation/splits.js';
import { withoutCopies } from '../../evaluation/trace-copies.js';
import type { TraceAlgorithm } from './algorithm.js';
import { type ArgumentModel, fitArguments } from './arguments/argument-model.js';
import {
  type CommonTraceParams,
  chooseThresholds,
  type HeldOutSummary,
  shareWithUnseenCall,
  type Thresholds,
} from './calibration.js';
import { type NormalTraces, type PackedTraces, packTraces } from './normal-traces.js';

/** All that a fitted model knows, as plain data. Format 1 stored neither `calibration` nor `normal`. */
export interface TraceDetectorSnapshot extends Omit<Thresholds, 'calibration'> {
  kind: 'trace-detector';
  name: string;
  params: ParamValues;
  /** A call's code is its place here. */
  symbols: readonly string[];
  /** If so, no code stands for other calls. */
  alphabetDeclared: boolean;
  /** Calls that are left out of every trace. */
  ignored: readonly string[];
  state: unknown;
  calibration?: HeldOutSummary & { /** Training traces that were taken for copies. */ copies: number };
  normal?: PackedTraces;
  /** What normal calls act on, if the model checks that. */
  arguments?: ArgumentModel;
  /** Whether a trace that would raise an alert is an alarm, whatever its score. Never so in formats 1 and 2. */
  flagsAlerts?: boolean;
}

export interface Fitting {
  algorithm: TraceAlgorithm;
  params: ParamValues & CommonTraceParams;
  /** Every call that can occur, those of the normal traces among them. */
  alphabet?: readonly string[];
  /** Sets the threshold for the highest score of a group. */
  alarmsByGroup?: boolean;
}

/**
 * Held-out calls come from the load of training, and more clients or a busier machine reorder calls further. A model that
 * sees what calls act on relies less on their order, so it leaves this factor of room, as it does for bursts. A load
 * that is perfectly regular shows no new order at all, so the room is at least that of as many new steps.
 */
const OTHER_LOADS = 2;

export function fitSnapshot(fitting: Fitting, normal: NormalTraces, random: Random): TraceDetectorSnapshot {
  const { algorithm, params, alphabet, alarmsByGroup = false } = fitting;
  const checked = normal.accesses?.runs.length ? fitArguments(normal.accesses) : undefined;
  // On names alone, a call never seen is too much of the evidence to give up.
  const skipped = algorithm.skipped?.(params).filter((call) => checked || normal.symbols.includes(call)) ?? [];
  const ignored = [...new Set([...normal.ignore, ...skipped])];
  const symbols = [...new Set(alphabet ?? normal.symbols)].filter((call) => !ignored.includes(call)).sort();
  checkLimit('alphabet', symbols.length, 'different calls');
  const codes = codesIn(symbols, normal.symbols, ignored);
  const encode = onceEach((trace) => recode(trace, codes));
  const traces = intern(normal.traces.map(encode));
  const needed = Math.max(1, algorithm.window(params));
  if (!traces.some((trace) => trace.length >= needed)) {
    throw new UserError(`${algorithm.name} needs a normal trace of at least ${counted(needed, 'call')}.`);
  }

  const originals = withoutCopies(normal.traces);
  const kept = originals.filter((place) => traces[place].length > 0).sort();
  const alphabetSize = symbols.length + (alphabet ? 0 : 1);
  const self = { ...arrange(traces, kept, groupsOf(normal, kept), random.fork('order')), alphabetSize };
  const state = algorithm.fit(self, params, random.fork('fit'));
  const runs = membersOfGroups(gather(normal.runs, kept)).map((run) => Array.from(run, (at) => traces[kept[at]]));
  const thresholds = chooseThresholds(
    { algorithm, params, self, state, runs, alarmsByGroup },
    random.fork('calibrate'),
  );

  const tolerated = [
    ...normal.accepted.map(encode),
    ...oversampleRare(algorithm, state, thresholds, traces.slice(traces.length - normal.added), kept.length),
  ].filter((trace) => trace.length > 0);
  // Among single traces, such as the words of messages, new names may be so common that they alone exceed the rate asked.
  const hasRoutineNewNames = runs.length === kept.length && shareWithUnseenCall(self) > params.falseAlarmRate;
  const highestStep = algorithm.highestStep?.(sum(self.traces.map(({ length }) => length))) ?? 0;
  const all = { traces: [...self.traces, ...tolerated], alphabetSize };
  return {
    kind: 'trace-detector',
    name: algorithm.name,
    params,
    symbols,
    alphabetDeclared: alphabet !== undefined,
    ignored,
    state: tolerated.length > 0 ? algorithm.fit(all, params, random.fork('fit')) : state,
    ...thresholds,
    alertThreshold: checked
      ? OTHER_LOADS * Math.max(thresholds.alertThreshold, highestStep)
      : thresholds.alertThreshold,
    calibration: {
      ...thresholds.calibration,
      // The traces of a single group say nothing about the highest score of another.
      ...(alarmsByGroup && normal.groups?.every((group) => group === 0) && { units: 0 }),
      copies: traces.length - originals.length,
    },
    normal: packTraces(normal),
    arguments: checked,
    flagsAlerts: normal.accesses !== undefined || (algorithm.flagsAlerts && !hasRoutineNewNames),
  };
}

/** With fewer, a run is likely to be the only one of its kind, and holding it out would leave nothing like it. */
const FEWEST_RUNS = 5;

/** What is held out together: the user's groups, or else runs. Undefined where each trace stands alone. */
function groupsOf(normal: NormalTraces, kept: Int32Array): Int32Array | undefined {
  const groups = gather(normal.groups ?? normal.runs, kept);
  const units = countUnits({ rows: kept.length, groups });
  return units >= (normal.groups ? 2 : FEWEST_RUNS) && units < kept.length ? groups : undefined;
}

/** Sorts before it shuffles, so that the order of the user's files does not change the model. */
function arrange(
  traces: readonly Int32Array[],
  kept: Int32Array,
  groups: Int32Array | undefined,
  random: Random,
): Omit<SelfTraces, 'alphabetSize'> {
  const units = (groups ? membersOfGroups(groups) : Array.from(range(kept.length), (at) => [at])).map((members) =>
    Array.from(members, (at) => traces[kept[at]]).sort(compareTraces),
  );
  units.sort((a, b) => a.length - b.length || a.reduce((order, trace, at) => order || compareTraces(trace, b[at]), 0));
  random.shuffle(units);
  return {
    traces: units.flat(),
    groups: groups && Int32Array.from(units.flatMap((members, group) => members.map(() => group))),
  };
}

/** The share of the normal traces at which no detector takes a behaviour for rare. */
const COMMON_SHARE = 0.04;

/** Repeats of the added traces that would still be alarms for being rare. The user has said that they are normal. */
function oversampleRare(
  algorithm: TraceAlgorithm,
  state: unknown,
  { threshold }: Thresholds,
  added: Int32Array[],
  count: number,
): Int32Array[] {
  if (added.length === 0) return [];
  const score = algorithm.scorer(state);
  const rare = [...new Set(added)].filter((trace) => score(trace) > threshold);
  const times = Math.ceil(Math.min(Math.max(COMMON_SHARE * count, Math.sqrt(count)), count / rare.length));
  return rare.flatMap((trace) => Array<Int32Array>(times).fill(trace));
}
