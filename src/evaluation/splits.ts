/** The one splitter, for outer folds, searches, thresholds and whatever a model holds out for itself. */
import { concatenate, countClasses, countEach, positionsOfEach, range } from '../core/arrays.js';
import { type Grouping, membersOfGroups, numberByAppearance, type Timing } from '../core/grouping.js';
import type { Random } from '../core/random.js';

/** Row numbers to fit on and to test on. */
export interface Split {
  train: Int32Array;
  test: Int32Array;
}

/** Tests on the rows that `isTest` picks and trains on the others. */
export function splitBy(rows: number, isTest: (row: number) => boolean): Split {
  const parted = new Int32Array(rows);
  let trained = 0;
  for (let row = 0, back = rows; row < rows; row++) parted[isTest(row) ? --back : trained++] = row;
  return { train: parted.subarray(0, trained), test: parted.subarray(trained).reverse() };
}

/** Rows or traces to be split. With labels, each side gets its share of every class as far as groups and time allow. */
export interface Splittable extends Grouping {
  rows: number;
  labels?: Int32Array;
}

/** How many units can be held out independently: the groups, or else the rows. */
export function countUnits({ rows, groups }: Splittable): number {
  return groups ? numberByAppearance(groups).count : rows;
}

const SMALL_GROUP = 32;
const MANY_GROUPS = 30;

/** Whether leave-one-out and out-of-bag scores can replace folds. They ignore time order, and need many small groups. */
export function allowsShortcuts({ rows, groups, times }: Splittable): boolean {
  if (times || !groups) return !times;
  const { numbers, count } = numberByAppearance(groups);
  const squares = countEach(numbers, count).reduce((total, size) => total + size * size, 0);
  return count >= MANY_GROUPS && squares / rows <= SMALL_GROUP;
}

/**
 * K-fold cross-validation that keeps each group whole. With times it is forward chaining: the earliest rows are only
 * trained on. There are fewer folds than `count` where the data allows no more, and none for a single unit.
 */
export function foldSplits(data: Splittable, count: number, random: Random): Split[] {
  const folds = dealFolds(data, count, random);
  return Array.from({ length: folds.count }, (_, fold) => folds.split(fold));
}

/**
 * Folds for a search or a threshold, with those that are most like the final fit first. Where the times leave too little
 * past to train on, the folds ignore them. A gap is never ignored, so there may be no folds at all.
 */
export function innerSplits(data: Splittable, count: number, random: Random): Split[] {
  const splits = foldSplits(data, count, random);
  if (!data.times) return splits;
  const { times, timing } = data;
  const keepsGap = timing?.gap && times.some((time) => time !== times[0]);
  const hasPast = splits.length > 0 && !lacksPast(data.rows, splits[splits.length - 1]);
  return hasPast || keepsGap ? splits.reverse() : foldSplits({ ...data, times: undefined }, count, random);
}

/** Whether the latest split in time trains on under a fifth of the untested rows, as when groups run side by side. */
export const lacksPast = (rows: number, { train, test }: Split): boolean => 5 * train.length < rows - test.length;

export interface Folds {
  count: number;
  split(fold: number): Split;
}

/** Like `foldSplits`, making each split only when asked. */
export function dealFolds(data: Splittable, asked: number, random: Random): Folds {
  const { times, timing } = data;
  if (times) {
    // No label is known within one gap of the start, so the folds share out the rows after that.
    const firstKnown = earliestOf(times) + (timing?.gap ?? 0);
    const early = times.filter((time) => time < firstKnown).length / times.length;
    const shares = Array.from({ length: asked }, (_, fold) => early + ((1 - early) * (fold + 1)) / (asked + 1));
    return forwardFolds(times, data, shares);
  }
  const count = Math.min(asked, countUnits(data));
  const folds = data.groups ? groupedFolds(data, data.groups, count, random) : stratifiedFolds(data, count, random);
  return { count: count > 1 ? count : 0, split: (fold) => splitBy(data.rows, (row) => folds[row] === fold) };
}

const labelsOf = ({ rows, labels }: Splittable): Int32Array => labels ?? new Int32Array(rows);

function shuffledByClass(labels: Int32Array, random: Random): Int32Array[] {
  return positionsOfEach(labels, countClasses(labels)).map((rows) => random.shuffle(rows));
}

/** Each row's fold. Dealing the classes in turn keeps both fold sizes and class counts within one of each other. */
function stratifiedFolds({ rows, labels }: Splittable, count: number, random: Random): Int32Array {
  if (!labels) return random.shuffle(range(rows)).map((place) => place % count);
  const dealt = concatenate(shuffledByClass(labels, random));
  const folds = new Int32Array(rows);
  for (let place = 0; place < rows; place++) folds[dealt[place]] = place % count;
  return folds;
}

/** Each row's fold, with whole groups, largest first, going to the fold that holds the least of their classes. */
function groupedFolds(data: Splittable, groups: Int32Array, count: number, random: Random): Int32Array {
  const labels = labelsOf(data);
  const classCount = countClasses(labels);
  const classSizes = countEach(labels, classCount);
  const held = new Int32Array(count * classCount);
  const sizes = new Int32Array(count);
  const folds = new Int32Array(data.rows);
  for (const rows of random.shuffle(membersOfGroups(groups)).sort((a, b) => b.length - a.length)) {
    let best = 0;
    for (let fold = 0, least = Number.POSITIVE_INFINITY; fold < count; fold++) {
      let load = 0;
      for (const row of rows) load += held[fold * classCount + labels[row]] / classSizes[labels[row]] ** 2;
      if (load < least || (load === least && sizes[fold] < sizes[best])) {
        best = fold;
        least = load;
      }
    }
    sizes[best] += rows.length;
    for (const row of rows) {
      folds[row] = best;
      held[best * classCount + labels[row]]++;
    }
  }
  return folds;
}

/**
 * Cuts time where the given shares of the rows have passed, never between equal times. A fold tests the groups that
 * begin between one cut and the next, and trains on what was known at the cut (forward chaining).
 */
function forwardFolds(times: Float64Array, { groups, timing }: Grouping, shares: readonly number[]): Folds {
  const starts = times.slice();
  for (const rows of groups ? membersOfGroups(groups) : []) {
    const start = rows.reduce((earliest, row) => Math.min(earliest, times[row]), Number.POSITIVE_INFINITY);
    for (const row of rows) starts[row] = start;
  }
  const sorted = starts.slice().sort();
  const second = sorted.findIndex((time) => time > sorted[0]);
  const places = shares.map((share) =>
    Math.min(sorted.length - 1, Math.max(second, Math.round(share * sorted.length))),
  );
  const cuts = [...new Set(places.map((place) => sorted[place]))].filter((cut) => isKnownAt(cut, sorted[0], timing));
  const rows = range(times.length);
  return {
    count: cuts.length,
    split(fold) {
      const [from, to = Number.POSITIVE_INFINITY] = cuts.slice(fold);
      return {
        train: rowsKnownAt(from, times, timing, rows),
        test: rows.filter((row) => starts[row] >= from && starts[row] < to),
      };
    },
  };
}

export const earliestOf = (times: Float64Array): number => times.reduce((a, b) => Math.min(a, b), Infinity);

/** Whether a model that is fitted at the time `now` has the label of a row from `time`. */
export const isKnownAt = (now: number, time: number, timing?: Timing): boolean =>
  time < now && time + (timing?.gap ?? 0) <= now;

/** Those of `rows` that a model fitted at the time `now` trains on: labelled by then, and in the sliding window. */
export function rowsKnownAt(
  now: number,
  times: Float64Array,
  timing: Timing | undefined,
  rows: Int32Array,
): Int32Array {
  const known = rows.filter((row) => isKnownAt(now, times[row], timing));
  return rowsInWindow({ times, timing }, known);
}

/** Those of `rows` that lie within the sliding window of the latest of them. */
export function rowsInWindow({ times, timing }: Grouping, rows: Int32Array): Int32Array {
  if (!times || timing?.window === undefined) return rows;
  const start = rows.reduce((latest, row) => Math.max(latest, times[row]), -Infinity) - timing.window;
  return rows.filter((row) => times[row] > start);
}

/**
 * Tests on about `share` of each class in whole groups, leaving some of it to train on; with times, on the latest
 * rows. The test side is empty where nothing can be spared.
 */
export function holdoutSplit(data: Splittable, share: number, random: Random): Split {
  if (data.times) {
    const folds = forwardFolds(data.times, data, [1 - share]);
    return folds.count > 0 ? folds.split(0) : splitBy(data.rows, () => false);
  }
  const labels = labelsOf(data);
  const isTest = new Uint8Array(data.rows);
  if (data.groups) holdOutGroups(labels, data.groups, share, random, isTest);
  else holdOutRows(labels, share, random, isTest);
  return splitBy(data.rows, (row) => isTest[row] === 1);
}

function holdOutRows(labels: Int32Array, share: number, random: Random, isTest: Uint8Array): void {
  let seen = 0;
  let taken = 0;
  for (const rows of shuffledByClass(labels, random)) {
    seen += rows.length;
    const count = Math.min(rows.length - 1, Math.round(share * seen) - taken);
    for (let place = 0; place < count; place++, taken++) isTest[rows[place]] = 1;
  }
}

/** Takes each group, in random order, that brings the test side's classes nearer to their shares. */
function holdOutGroups(
  labels: Int32Array,
  groups: Int32Array,
  share: number,
  random: Random,
  isTest: Uint8Array,
): void {
  const classSizes = countEach(labels, countClasses(labels));
  const taken = new Int32Array(classSizes.length);
  let isEmpty = true;
  for (const rows of random.shuffle(membersOfGroups(groups))) {
    let gain = 0;
    for (const row of rows) gain += share - (taken[labels[row]]++ + 0.5) / classSizes[labels[row]];
    const leavesEachClass = rows.every((row) => taken[labels[row]] < classSizes[labels[row]]);
    if (leavesEachClass && (gain >= 0 || isEmpty)) {
      for (const row of rows) isTest[row] = 1;
      isEmpty = false;
    } else for (const row of rows) taken[labels[row]]--;
  }
}

/** Trains on groups, or else rows, drawn with replacement, and tests on those never drawn: about 37% of them. */
export function bootstrapSplit(data: Splittable, random: Random): Split {
  const members = data.groups && membersOfGroups(data.groups);
  const units = members?.length ?? data.rows;
  const drawn = range(units).map(() => random.integer(units));
  const train = members ? concatenate(Array.from(drawn, (unit) => members[unit])) : drawn;
  const draws = countEach(train, data.rows);
  const test = range(data.rows).filter((row) => draws[row] === 0);
  return test.length > 0 || units < 2 ? { train, test } : bootstrapSplit(data, random);
}
