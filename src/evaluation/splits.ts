import { concatenate, countEach, positionsOfEach, range } from '../core/arrays.js';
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

export function foldSplit(folds: Int32Array, fold: number): Split {
  return splitBy(folds.length, (row) => folds[row] === fold);
}

function shuffledByClass(labels: Int32Array, classCount: number, random: Random): Int32Array[] {
  return positionsOfEach(labels, classCount).map((rows) => random.shuffle(rows));
}

/** Each row's fold. Dealing the classes in turn keeps both fold sizes and class counts within one of each other. */
export function stratifiedFolds(labels: Int32Array, classCount: number, foldCount: number, random: Random): Int32Array {
  const folds = new Int32Array(labels.length);
  for (const [place, row] of concatenate(shuffledByClass(labels, classCount, random)).entries()) {
    folds[row] = place % foldCount;
  }
  return folds;
}

/** Each row's fold, with whole groups, largest first, going to the fold that holds the least of their classes. */
export function groupedFolds(
  labels: Int32Array,
  classCount: number,
  groups: Int32Array,
  foldCount: number,
  random: Random,
): Int32Array {
  const groupCount = groups.reduce((a, b) => Math.max(a, b), 0) + 1;
  const members = random.shuffle(positionsOfEach(groups, groupCount)).sort((a, b) => b.length - a.length);
  const classSizes = countEach(labels, classCount);
  const held = Array.from({ length: foldCount }, () => ({ rows: 0, shares: new Float64Array(classCount) }));
  const folds = new Int32Array(labels.length);
  for (const rows of members) {
    const loads = held.map(({ shares }) =>
      rows.reduce((load, row) => load + shares[labels[row]] / classSizes[labels[row]], 0),
    );
    const fold = range(foldCount).reduce((best, other) =>
      (loads[other] - loads[best] || held[other].rows - held[best].rows) < 0 ? other : best,
    );
    held[fold].rows += rows.length;
    for (const row of rows) {
      folds[row] = fold;
      held[fold].shares[labels[row]] += 1 / classSizes[labels[row]];
    }
  }
  return folds;
}

/** Tests on `share` of each class, leaving at least one row of it to train on. */
export function stratifiedHoldout(labels: Int32Array, classCount: number, share: number, random: Random): Split {
  const isTest = new Uint8Array(labels.length);
  let seen = 0;
  let taken = 0;
  for (const rows of shuffledByClass(labels, classCount, random)) {
    seen += rows.length;
    const count = Math.min(rows.length - 1, Math.round(share * seen) - taken);
    for (let place = 0; place < count; place++, taken++) isTest[rows[place]] = 1;
  }
  return splitBy(labels.length, (row) => isTest[row] === 1);
}

/** Trains on rows drawn with replacement and tests on those never drawn, about 37% of them. */
export function bootstrapSplit(rows: number, random: Random): Split {
  const train = range(rows).map(() => random.integer(rows));
  const draws = countEach(train, rows);
  const test = range(rows).filter((row) => draws[row] === 0);
  return test.length > 0 || rows < 2 ? { train, test } : bootstrapSplit(rows, random);
}
