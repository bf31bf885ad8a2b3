/** Distinguishes duplicated rows, which must stay on one side of a split, from rows that are equal by chance. */
import { countEach, range } from '../core/arrays.js';
import { numberByAppearance, selectGrouping } from '../core/grouping.js';
import type { Features } from '../core/table.js';
import { countUnits, type Split } from './splits.js';

/** For each place in `order`, the first place whose row has the same values. */
function findOriginals({ columns, values }: Features, order: Int32Array): Int32Array {
  const rows = order.length;
  const width = 2 * columns.length;
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const isEqual = (first: number, second: number): boolean => {
    for (let at = 0; at < width; at++) if (words[first * width + at] !== words[second * width + at]) return false;
    return true;
  };
  const shift = Math.clz32(2 * rows);
  const slots = new Int32Array(2 ** (32 - shift)).fill(-1);
  const originals = new Int32Array(rows);
  for (let place = 0; place < rows; place++) {
    let hash = 0;
    for (let at = order[place] * width, end = at + width; at < end; at++) {
      hash = Math.imul(hash ^ (hash >>> 15) ^ words[at], 0x2c1b3c6d);
    }
    let slot = Math.imul(hash ^ (hash >>> 15), 0x297a2d39) >>> shift;
    while (slots[slot] >= 0 && !isEqual(order[slots[slot]], order[place])) slot = (slot + 1) & (slots.length - 1);
    if (slots[slot] < 0) slots[slot] = place;
    originals[place] = slots[slot];
  }
  return originals;
}

/**
 * The same table, with copies of a row in one group. If all rows end up in one group, the grouping is dropped, since it
 * allows no split. Only the rows in `order` are used, and a canonical order makes the result independent of the file's.
 */
export function groupCopiedRows<Data extends Features>(data: Data, order = range(data.rows)): Data {
  const given = selectGrouping(data, data.rows, order).groups;
  const ordered = groupCopies(findOriginals(data, order), given, (counts) => markUnlikelyRepeats(data, order, counts));
  if (ordered === given) return data;
  const groups = ordered && new Int32Array(data.rows);
  for (let place = 0; ordered && groups && place < order.length; place++) groups[order[place]] = ordered[place];
  return { ...data, groups };
}

/**
 * Joins copies to the `given` groups. `originals` has, for each row or trace, the first that equals it. Equal items are
 * copies if the whole data was repeated, or if `markCopied` marks their original with 1. That function gets each
 * original's count, and marks those too unlikely to repeat by chance. The result is undefined if there are no groups.
 */
export function groupCopies(
  originals: Int32Array,
  given?: Int32Array,
  markCopied?: (counts: Int32Array) => Uint8Array,
): Int32Array | undefined {
  const rows = originals.length;
  const groups = given && countUnits({ rows, groups: given }) > 1 ? given : undefined;
  const counts = countEach(originals, rows);
  if (!counts.includes(0)) return groups;
  const isCopied = markCopied?.(counts);
  const multiple = findMultiple(counts);
  const copies = range(rows);
  const seen = new Int32Array(rows);
  const latest = range(rows);
  let hasCopies = false;
  for (let row = 0; row < rows; row++) {
    const original = originals[row];
    const together = isCopied?.[original] ? counts[original] : counts[original] % multiple === 0 ? multiple : 1;
    if (seen[original]++ % together === 0) latest[original] = row;
    else hasCopies = true;
    copies[row] = latest[original];
  }
  if (!hasCopies) return groups;
  const joined = groups ? joinGroups(groups, copies) : copies;
  return countUnits({ rows, groups: joined }) > 1 ? joined : groups;
}

const LARGEST_MULTIPLE = 5;

/**
 * How many times the data, or much of it, was repeated; else 1. If f(r) items occur r times in an independent sample,
 * then f(r)^2 <= f(r-1) f(r+1) (r+1)/r in expectation, by the Cauchy-Schwarz inequality. Doubling breaks that at r = 2.
 */
function findMultiple(counts: Int32Array): number {
  const items = new Int32Array(LARGEST_MULTIPLE + 2);
  for (const count of counts) if (count < items.length) items[count]++;
  for (let times = 2; times <= LARGEST_MULTIPLE; times++) {
    // On the scale of square roots, a count's standard error is a half.
    const [fewer, more] = [times - 1, times + 1].map((other) => Math.sqrt(items[other]) + 1);
    if (Math.sqrt(items[times]) - 1.5 > Math.sqrt(fewer * more * Math.sqrt(1 + 1 / times))) return times;
  }
  return 1;
}

/** A numeric column with more distinct values than this is continuous. */
const DISCRETE_VALUES = 20;
/** A row of whole numbers that occurs more often than this is a common event, as in a log. */
const COMMON_REPEATS = 10;
/** This many distinct rows are enough to estimate how common a value is. */
const SAMPLED_ROWS = 2_000;
const CHANCE = 0.01;

/** Marks the repeated rows whose continuous values are so rare that a table of this size would hardly hold them twice. */
function markUnlikelyRepeats({ columns, values }: Features, order: Int32Array, counts: Int32Array): Uint8Array {
  const distinct = range(counts.length).filter((row) => counts[row] > 0);
  const repeated = distinct.filter((row) => counts[row] > 1);
  const step = Math.ceil(distinct.length / SAMPLED_ROWS);
  const sample = distinct.filter((_, place) => place % step === 0);
  const chances = new Float64Array(repeated.length).fill(distinct.length ** 2 / 2);
  const hasFraction = new Uint8Array(repeated.length);
  const isUnlikely = (row: number, place: number): boolean =>
    chances[place] < CHANCE && (hasFraction[place] === 1 || counts[row] <= COMMON_REPEATS);
  for (const [column, { type }] of columns.entries()) {
    if (type !== 'numeric') continue;
    // Further columns can only make a repeat less likely.
    if (repeated.every(isUnlikely)) break;
    const tallies = new Map<number, { rows: number }>();
    let equalPairs = 0;
    for (const row of sample) {
      const value = values[order[row] * columns.length + column];
      const tally = tallies.get(value);
      if (tally) equalPairs += tally.rows++;
      else tallies.set(value, { rows: 1 });
    }
    if (tallies.size <= DISCRETE_VALUES) continue;
    const rareShare = Math.min(1, (2 * equalPairs + 1) / sample.length) / sample.length;
    for (let place = 0; place < repeated.length; place++) {
      const value = values[order[repeated[place]] * columns.length + column];
      const frequency = tallies.get(value)?.rows ?? 0;
      chances[place] *= frequency > 1 ? frequency / sample.length : rareShare;
      if (value % 1) hasFraction[place] = 1;
    }
  }
  const isCopied = new Uint8Array(counts.length);
  for (const row of repeated.filter(isUnlikely)) isCopied[row] = 1;
  return isCopied;
}

/** How many test rows have the same features as a training row of their split, which flatters models that memorise. */
export function countCopiedRows(data: Features, splits: readonly Split[]): number {
  const originals = findOriginals(data, range(data.rows));
  let copies = 0;
  for (const { train, test } of originals.some((original, row) => original !== row) ? splits : []) {
    const isTrained = new Uint8Array(data.rows);
    for (const row of train) isTrained[originals[row]] = 1;
    for (const row of test) copies += isTrained[originals[row]];
  }
  return copies;
}

/** The smallest groups that keep together whatever either of two groupings does, by union-find. */
function joinGroups(first: Int32Array, second: Int32Array): Int32Array {
  const { numbers, count } = numberByAppearance(first);
  const parents = range(count);
  const rootOf = (group: number): number => {
    while (parents[group] !== group) {
      parents[group] = parents[parents[group]];
      group = parents[group];
    }
    return group;
  };
  const others = numberByAppearance(second);
  const partners = new Int32Array(others.count).fill(-1);
  for (let row = 0; row < numbers.length; row++) {
    const other = others.numbers[row];
    if (partners[other] < 0) partners[other] = numbers[row];
    else parents[rootOf(numbers[row])] = rootOf(partners[other]);
  }
  return numbers.map(rootOf);
}
