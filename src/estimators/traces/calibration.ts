/** Sets a trace detector's two thresholds on normal calls that the scoring model has not seen. */
import { argMax, range, sum } from '../../core/arrays.js';
import { onceEach, tally } from '../../core/equal-traces.js';
import { membersOfGroups } from '../../core/grouping.js';
import type { ParamValues } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import type { SelfTraces } from '../../core/traces.js';
import { countUnits, foldSplits } from '../../evaluation/splits.js';
import { falseAlarmThreshold, scoreNormalOutOfFold } from '../../evaluation/thresholds.js';
import {
  type AlertCalibration,
  alertThreshold,
  BLOCK_CALLS,
  type BlockMaxima,
  blockMaxima,
} from './alert-threshold.js';
import { type Judge, judgeOf, spanOf, type TraceAlgorithm } from './algorithm.js';

export type CommonTraceParams = {
  falseAlarmRate: number;
  alertBudget: number;
  arguments: 'auto' | 'none';
};

export interface HeldOutSummary {
  /** How many traces or groups were held out apart. 0 if there was only one, which was scored against itself. */
  units: number;
  /** The share of new normal traces that can be expected above the threshold. */
  falseAlarmRate: number;
  /** Unless the model cannot monitor. */
  alerts?: AlertCalibration;
}

export interface Thresholds {
  /** A trace that scores above this is an alarm. */
  threshold: number;
  /** The running score above which a running process raises an alert. */
  alertThreshold: number;
  calibration: HeldOutSummary;
}

export interface Calibrating {
  algorithm: TraceAlgorithm;
  params: ParamValues & CommonTraceParams;
  self: SelfTraces;
  /** Of the model that was fitted on `self`. */
  state: unknown;
  /** The same traces, by run and in the order in which they began. */
  runs: readonly (readonly Int32Array[])[];
  /** Whether an alarm is raised for a whole group, by its highest score. */
  alarmsByGroup: boolean;
}

/** A model, and the calls that it has seen. */
interface HeldOutModel {
  judge: Judge;
  isKnown(call: number): boolean;
}

export function chooseThresholds(calibrating: Calibrating, random: Random): Thresholds {
  const { algorithm, params, self, runs } = calibrating;
  const sizes = runs.map((run) => sum(run.map(({ length }) => length)));
  const longest = argMax(sizes);
  const monitors = spanOf(algorithm, params) > 0;
  const isOneRecording = sizes[longest] > sum(sizes) / 2;
  const maxima: BlockMaxima[][] = [];
  const scores = scoreHeldOut(calibrating, random, (traces, model) => {
    if (monitors && !isOneRecording) maxima.push(follow(traces, model));
    return Float64Array.from(traces, onceEach(model.judge.score));
  });
  const { threshold, ...calibration } = traceThreshold(calibrating, scores);
  if (!monitors) return { threshold, alertThreshold: 0, calibration };
  const alert = alertThreshold(
    isOneRecording ? followLaterPieces(calibrating, longest, random.fork('stretches')) : maxima.flat(),
    params.alertBudget,
    algorithm.slack?.(sum(self.traces.map(({ length }) => length))) ?? 0,
  );
  return { threshold, alertThreshold: alert.threshold, calibration: { ...calibration, alerts: alert.calibration } };
}

function follow(traces: readonly Int32Array[], { judge, isKnown }: HeldOutModel): BlockMaxima[] {
  return traces.map(onceEach((trace) => blockMaxima(trace, judge.follow(), isKnown)));
}

/** For each call, how many of the traces make it. */
function countTracesWith({ traces, alphabetSize }: SelfTraces): Int32Array {
  const tracesWith = new Int32Array(alphabetSize);
  const lastTrace = new Int32Array(alphabetSize);
  let number = 0;
  for (const [trace, times] of tally(traces)) {
    number++;
    for (let at = 0; at < trace.length; at++) {
      if (lastTrace[trace[at]] !== number) tracesWith[trace[at]] += times;
      lastTrace[trace[at]] = number;
    }
  }
  return tracesWith;
}

/** The Good-Turing estimate of the share of new normal traces that will make a call never seen. */
export function shareWithUnseenCall(self: SelfTraces): number {
  const tracesWith = countTracesWith(self);
  const hasOwnCall = onceEach((trace) => trace.some((call) => tracesWith[call] === 1));
  return self.traces.filter(hasOwnCall).length / self.traces.length;
}

function fitOn({ algorithm, params, self }: Calibrating, traces: Int32Array[], random: Random): HeldOutModel {
  const training = { traces, alphabetSize: self.alphabetSize };
  const tracesWith = countTracesWith(training);
  return {
    judge: judgeOf(algorithm, params, algorithm.fit(training, params, random)),
    isKnown: (call) => tracesWith[call] > 0,
  };
}

/** Enough to place a threshold for one false alarm in a thousand. */
const LEFT_OUT_TRACES = 5_000;

/** A score for each of the first traces, or NaN. */
function scoreHeldOut(
  calibrating: Calibrating,
  random: Random,
  scoreWith: (traces: Int32Array[], model: HeldOutModel) => Float64Array,
): Float64Array {
  const { algorithm, self, state } = calibrating;
  const { traces, groups } = self;
  if (algorithm.leaveOut && !groups && traces.length > 1) {
    const tracesWith = countTracesWith(self);
    const model = { judge: algorithm.leaveOut(state, self), isKnown: (call: number) => tracesWith[call] > 1 };
    return scoreWith(traces.slice(0, LEFT_OUT_TRACES), model);
  }
  const pick = (places: Int32Array): Int32Array[] => Array.from(places, (place) => traces[place]);
  return scoreNormalOutOfFold({ rows: traces.length, groups }, random, ({ train, test }, foldRandom) =>
    scoreWith(pick(test), fitOn(calibrating, pick(train), foldRandom)),
  );
}

function traceThreshold({ params, self: { groups }, alarmsByGroup }: Calibrating, scores: Float64Array) {
  const highest = (places: Int32Array) => places.reduce((most, place) => Math.max(most, scores[place]), -Infinity);
  const judged = groups && alarmsByGroup ? Float64Array.from(membersOfGroups(groups), highest) : scores;
  const threshold = falseAlarmThreshold(judged, params.falseAlarmRate, alarmsByGroup ? undefined : groups);
  const scored = range(scores.length).filter((place) => !Number.isNaN(scores[place]));
  const units = countUnits({ rows: scored.length, groups: groups && scored.map((place) => groups[place]) });
  const flagged =
    judged.filter((score) => score > threshold).length / judged.filter((score) => !Number.isNaN(score)).length;
  // The next unit is as likely as any before it to score highest of all.
  return { threshold, units: units > 1 ? units : 0, falseAlarmRate: (flagged * units + 1) / (units + 1) };
}

/** A long process is held out in about this many pieces. */
const PIECES = 60;
const FEWEST_PIECES = 12;
const FOLDS = 5;
const ENOUGH_CALLS = 1_000_000;

/**
 * One recording starts up once and shuts down once. Held out, either would look anomalous, although the next recording
 * will repeat it. So later pieces are scored by a model of earlier ones, and the opening third and the last piece are only learnt.
 */
function followLaterPieces(calibrating: Calibrating, longest: number, random: Random): BlockMaxima[] {
  const recording = calibrating.runs[longest];
  const others = calibrating.runs.toSpliced(longest, 1).flat();
  const total = sum(recording.map(({ length }) => length));
  const size = Math.ceil(Math.max(total / PIECES, Math.min(BLOCK_CALLS, total / FEWEST_PIECES)));
  const pieces: { calls: Int32Array; time: number; isLast: boolean }[] = [];
  let briefCalls = 0;
  for (const trace of recording) {
    // Short processes follow one another, while long ones run side by side from start to end.
    const start = briefCalls / total;
    if (trace.length <= size) briefCalls += trace.length;
    for (let at = 0; at < trace.length; at += size) {
      const calls = trace.length <= size ? trace : trace.subarray(at, at + size);
      pieces.push({
        calls,
        time: start + ((1 - start) * at) / trace.length,
        isLast: at > 0 && at + size >= trace.length,
      });
    }
  }
  const times = Float64Array.from(pieces, ({ time }) => time);
  const maxima: BlockMaxima[][] = [];
  let followed = 0;
  for (const [fold, { train, test }] of foldSplits({ rows: pieces.length, times }, FOLDS, random).reverse().entries()) {
    if (followed >= ENOUGH_CALLS || fold === FOLDS - 1) break;
    const model = fitOn(calibrating, [...others, ...Array.from(train, (at) => pieces[at].calls)], random.fork(fold));
    const tested = Array.from(test, (at) => pieces[at]).flatMap(({ calls, isLast }) => (isLast ? [] : [calls]));
    maxima.push(follow(tested, model));
    followed += sum(tested.map(({ length }) => length));
  }
  return maxima.flat();
}
