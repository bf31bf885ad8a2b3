import { gather, range } from '../core/arrays.js';
import { numberByAppearance } from '../core/grouping.js';
import { real } from '../core/params.js';
import type { Random } from '../core/random.js';
import { binaryMcc } from './confusion.js';
import { rank } from './ranking.js';
import { countUnits, innerSplits, type Split, type Splittable } from './splits.js';

export const falseAlarmRateParam = real({
  summary: 'target false-alarm rate: the share of held-out normal data above the threshold',
  default: 0.05,
  min: 0,
  max: 1,
});

/**
 * The lowest normal score that a new one exceeds with a chance of at most `rate`, or else the highest. A score above the
 * threshold is an alarm. A row that was not scored has NaN. This is the quantile of split conformal prediction, which
 * counts the new row among the n + 1. If alarms cluster in groups, the rest of the new row's group is counted too.
 */
export function falseAlarmThreshold(normalScores: ArrayLike<number>, rate: number, groups?: Int32Array): number {
  const sorted = Float64Array.from(normalScores).filter(isScored).sort();
  const allowing = (alarms: number): number =>
    sorted[Math.max(0, sorted.length - 1 - Math.max(0, Math.floor(alarms + 1e-9)))];
  const alarms = rate * (sorted.length + 1) - 1;
  return allowing(groups ? alarms - companions(normalScores, groups, allowing(Math.max(alarms, 1))) : alarms);
}

const isScored = (score: number): boolean => !Number.isNaN(score);

/** For a row that raises an alarm, the mean number of other alarms in its group, beyond what chance would give. */
function companions(scores: ArrayLike<number>, groups: Int32Array, threshold: number): number {
  const { numbers, count } = numberByAppearance(groups.subarray(0, scores.length));
  const scoredIn = new Int32Array(count);
  const alarmsIn = new Int32Array(count);
  let [scored, alarms, scoredPairs, alarmPairs] = [0, 0, 0, 0];
  for (let row = 0; row < numbers.length; row++) {
    if (!isScored(scores[row])) continue;
    scored++;
    scoredPairs += 2 * scoredIn[numbers[row]]++;
    if (scores[row] < threshold) continue;
    alarms++;
    alarmPairs += 2 * alarmsIn[numbers[row]]++;
  }
  return Math.max(0, alarmPairs / alarms - (alarms / scored) * (scoredPairs / scored));
}

const CALIBRATION_FOLDS = 5;
const ENOUGH_UNITS = 2_000;

/**
 * Each normal item's score from a model fitted on other normal items, in up to five folds. Some stay NaN: on large data
 * not all folds are needed, and with times the earliest items are never tested.
 * A single unit can only be scored against itself.
 */
export function scoreNormalOutOfFold(normal: Splittable, random: Random, fitAndScore: FitAndScore): Float64Array {
  const splits = innerSplits(normal, CALIBRATION_FOLDS, random);
  if (splits.length === 0) return fitAndScore({ train: range(normal.rows), test: range(normal.rows) }, random);
  const scores = new Float64Array(normal.rows).fill(Number.NaN);
  for (let fold = 0, units = 0; fold < splits.length && units < ENOUGH_UNITS; fold++) {
    const { test } = splits[fold];
    for (const [place, score] of fitAndScore(splits[fold], random.fork(fold)).entries()) scores[test[place]] = score;
    units += countUnits({ rows: test.length, groups: normal.groups && gather(normal.groups, test) });
  }
  return scores;
}

type FitAndScore = (split: Split, random: Random) => Float64Array;

/**
 * The threshold with the best MCC on held-out scores, or undefined if none does better than chance. The exact peak is
 * mostly noise, so this takes the middle of the cuts within half a standard error of it.
 */
export function mccThreshold(scores: Float64Array, labels: Int32Array, positive: number): number | undefined {
  const { cuts, truePositives, falsePositives, positives, negatives } = rank(scores, labels, positive);
  const mccs = truePositives.map((tp, cut) =>
    binaryMcc(tp, falsePositives[cut], positives - tp, negatives - falsePositives[cut]),
  );
  const best = mccs.reduce((a, b) => Math.max(a, b), 0);
  if (best === 0) return undefined;
  const margin = Math.max(0, 1 - best ** 2) / (2 * Math.sqrt(scores.length));
  const plateau = range(cuts.length - 1).filter((cut) => mccs[cut] >= best - margin);
  const middle = plateau[plateau.length >> 1];
  return (cuts[middle] + cuts[middle + 1]) / 2;
}
