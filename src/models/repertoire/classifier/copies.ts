/**
 * A memory of exact copies. A row that equals n training rows gets the posterior mean of a Dirichlet-multinomial
 * model: their class counts, plus a prior of some rows' weight at the other models' held-out probabilities.
 */
import { countEach, gather, sum } from '../../../core/arrays.js';
import { membersOfGroups } from '../../../core/grouping.js';
import type { FeatureMatrix, LabelledMatrix } from '../../../core/matrix.js';

export interface CopyMemory {
  /** The columns in which copies agree. A target-encoded one differs between training rows and new ones. */
  columns: Int32Array;
  /** A hash of each distinct training row. */
  keys: Float64Array;
  /** Keys x classes. */
  probabilities: Float32Array;
  /** The weight of a single copy's class in the answer: 1 / (1 + the prior's weight). */
  trust: number;
}

const TRUSTS = Array.from({ length: 40 }, (_, step) => step / 40);
/** The trusts within this of the least total log loss are a 95% likelihood interval. */
const INTERVAL = 2;

/** `heldOut` has probabilities, rows x classes. There is no memory unless the copies in training earn some trust. */
export function fitCopyMemory(
  training: LabelledMatrix,
  columns: Int32Array,
  heldOut: Float64Array,
): CopyMemory | undefined {
  const { rows, labels, classCount, groups } = training;
  const keys = hashRows(training, columns);
  const firsts = new Map<number, number>();
  const originals = Int32Array.from(keys, (key, row) => firsts.get(key) ?? (firsts.set(key, row) && row));
  if (firsts.size === rows) return undefined;
  const sets = membersOfGroups(originals);
  const repeated = sets.filter(({ length }) => length > 1);
  // Copies within a group, such as draws of one row, agree trivially. So equal rows in different groups set a limit.
  const trust = Math.min(
    plausibleTrusts(repeated, training, heldOut)[0],
    Math.max(...plausibleTrusts(repeated, training, heldOut, groups)),
  );
  if (trust === 0) return undefined;

  const probabilities = new Float32Array(sets.length * classCount);
  for (const [at, members] of sets.entries()) {
    for (const [label, count] of countEach(gather(labels, members), classCount).entries()) {
      const prior = members.reduce((total, row) => total + heldOut[row * classCount + label], 0) / members.length;
      probabilities[at * classCount + label] = posterior(count, members.length, prior, trust);
    }
  }
  return { columns, keys: Float64Array.from(firsts.keys()), probabilities, trust };
}

/** Returns a function that overwrites the scores, rows x classes, of the rows that are copies. */
export function copyRecaller({ columns, keys, probabilities }: CopyMemory) {
  const places = new Map(Array.from(keys, (key, at) => [key, at]));
  const classCount = probabilities.length / keys.length;
  return (rows: FeatureMatrix, scores: Float64Array): void => {
    for (const [row, key] of hashRows(rows, columns).entries()) {
      const at = places.get(key);
      if (at === undefined) continue;
      const own = probabilities.subarray(at * classCount, (at + 1) * classCount);
      // In 32 bits they add up to 1 only roughly.
      const total = sum(own);
      for (let label = 0; label < classCount; label++) scores[row * classCount + label] = own[label] / total;
    }
  };
}

const posterior = (agreeing: number, copies: number, prior: number, trust: number): number =>
  (trust * agreeing + (1 - trust) * prior) / (trust * copies + 1 - trust);

/** Rising. Each row is predicted from its copies, leaving out itself or, with `groups`, its whole group. */
function plausibleTrusts(
  sets: readonly Int32Array[],
  { labels, classCount }: LabelledMatrix,
  heldOut: Float64Array,
  groups?: Int32Array,
): number[] {
  const losses = new Float64Array(TRUSTS.length);
  for (const members of sets) {
    const counts = countEach(gather(labels, members), classCount);
    const units = new Map<number, Int32Array>();
    const countsOfUnit = (row: number) => {
      const unit = groups?.[row] ?? row;
      return units.get(unit) ?? (units.set(unit, new Int32Array(classCount)).get(unit) as Int32Array);
    };
    for (const row of members) countsOfUnit(row)[labels[row]]++;
    for (const row of members) {
      const [own, label] = [countsOfUnit(row), labels[row]];
      const [agreeing, copies] = [counts[label] - own[label], members.length - sum(own)];
      const prior = heldOut[row * classCount + label] + 1e-12;
      for (let at = 0; at < TRUSTS.length; at++) losses[at] -= Math.log(posterior(agreeing, copies, prior, TRUSTS[at]));
    }
  }
  const least = Math.min(...losses);
  return TRUSTS.filter((_, at) => losses[at] <= least + INTERVAL);
}

/** 53 bits of two multiplicative hashes. Missing values are equal, as are 0 and -0. */
function hashRows({ rows, width, values }: FeatureMatrix, columns: Int32Array): Float64Array {
  const number = new Float64Array(1);
  const words = new Int32Array(number.buffer);
  return new Float64Array(rows).map((_, row) => {
    let [high, low] = [1, 2];
    for (let at = 0; at < columns.length; at++) {
      const value = values[row * width + columns[at]];
      number[0] = Number.isNaN(value) ? Number.POSITIVE_INFINITY : value + 0;
      for (let word = 0; word < 2; word++) {
        high = Math.imul(high ^ (high >>> 15) ^ words[word], 0x2c1b3c6d);
        low = Math.imul(low ^ (low >>> 13) ^ words[word], 0x297a2d39);
      }
    }
    return (high >>> 11) * 2 ** 32 + (low >>> 0);
  });
}
