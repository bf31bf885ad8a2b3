/** Sets the running score at which a process raises an alert, from how high it rose on held-out calls. */
import { sum } from '../../core/arrays.js';
import { real } from '../../core/params.js';
import { addScore, type Follower } from './running-score.js';

export const alertBudgetParam = real({
  summary: 'false alerts that the monitor may raise in a million calls',
  default: 1,
  min: 0.001,
  max: 100_000,
});

/** Calls in a block. A running score decays to a twentieth over one, so the maxima of blocks are nearly independent. */
export const BLOCK_CALLS = 100;

/** The running score of one trace. */
export interface BlockMaxima {
  calls: number;
  /** Of each block whose calls the model knows. */
  maxima: number[];
  /** Blocks with a call that the model has never seen. They raise an alert at any threshold. */
  unseen: number;
}

/** A trace with more than this share of unseen calls is of another kind of process, and says nothing of the known ones. */
const MOST_UNSEEN = 0.01;

export function blockMaxima(trace: Int32Array, follower: Follower, isKnown: (call: number) => boolean): BlockMaxima {
  const maxima: number[] = [];
  let [runningScore, unseen, unseenCalls] = [0, 0, 0];
  for (let start = 0; start < trace.length; start += BLOCK_CALLS) {
    const before = unseenCalls;
    let maximum = 0;
    for (let at = start, end = Math.min(trace.length, start + BLOCK_CALLS); at < end; at++) {
      runningScore = addScore(runningScore, follower(trace[at]));
      if (runningScore > maximum) maximum = runningScore;
      if (!isKnown(trace[at])) unseenCalls++;
    }
    if (unseenCalls === before) maxima.push(maximum);
    else [runningScore, unseen] = [0, unseen + 1];
  }
  return unseenCalls > MOST_UNSEEN * trace.length
    ? { calls: 0, maxima: [], unseen }
    : { calls: trace.length, maxima, unseen };
}

export interface AlertCalibration {
  /** How many held-out calls the threshold rests on. */
  calls: number;
  /** The false alerts to expect in a million calls: as many as were asked, unless the calls are too few to promise it. */
  perMillion: number;
  /** Held-out blocks with a call that the rest of training never made. */
  unseen: number;
}

/** How many of the highest maxima the tail is fitted to. */
const TAIL = 10;
/** The tail is extrapolated to at most this many times the held-out calls. */
export const MOST_EXTRAPOLATION = 30;

/**
 * The peaks-over-threshold method of extreme value theory (Pickands, 1975): where `perMillion` allows fewer alerts than
 * the held-out calls can show, an exponential tail is fitted to the highest maxima. `margin` is added to its scale.
 */
export function alertThreshold(
  traces: readonly BlockMaxima[],
  askedPerMillion: number,
  margin: number,
): { threshold: number; calibration: AlertCalibration } {
  const calls = sum(traces.map(({ calls }) => calls));
  const maxima = Float64Array.from(traces.flatMap(({ maxima }) => maxima))
    .sort()
    .reverse();
  const perMillion = Math.max(askedPerMillion, 1e6 / (MOST_EXTRAPOLATION * Math.max(1, calls)));
  const calibration = { calls, perMillion, unseen: sum(traces.map(({ unseen }) => unseen)) };
  if (maxima.length === 0) return { threshold: 0, calibration };
  const allowed = (perMillion * calls) / 1e6;
  const tail = Math.max(1, Math.min(TAIL, maxima.length - 1));
  const maximumAt = (rank: number): number => maxima[Math.min(Math.floor(rank), maxima.length - 1)];
  if (allowed >= tail) return { threshold: maximumAt(allowed), calibration };
  const excesses = maxima.subarray(0, tail).map((maximum) => maximum - maximumAt(tail));
  // The highest is winsorised, so that one outlier or one bad trace in training cannot put the threshold out of reach.
  if (tail > 1) excesses[0] = Math.min(excesses[0], 2 * excesses[1] + TAIL * margin);
  return { threshold: maximumAt(tail) + (sum(excesses) / tail + margin) * Math.log(tail / allowed), calibration };
}
