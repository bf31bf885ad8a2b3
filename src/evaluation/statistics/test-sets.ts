/** Repeats on the same test data are not independent samples, so the tests count each test set once. */
import { checksumOf } from '../../storage/stored.js';
import { summarise } from '../summary.js';

/** The same number for test sets of the same rows. Each is in ascending order. */
export function numberTestSets<Split>(splits: readonly Split[], rowsOf: (split: Split) => Int32Array): number[] {
  const numbers = new Map<string, number>();
  return splits.map((split) => {
    const key = checksumOf(rowsOf(split));
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    return numbers.get(key) as number;
  });
}

/** The mean of the defined values of each test set. Without `testSets`, each value has its own. */
export function meanOfEachTestSet(
  values: readonly (number | null)[],
  testSets: readonly (number | string)[] = [],
): (number | null)[] {
  const alike = new Map<number | string, (number | null)[]>();
  for (const [at, value] of values.entries()) {
    const key = testSets[at] ?? at;
    if (!alike.get(key)?.push(value)) alike.set(key, [value]);
  }
  return [...alike.values()].map((repeats) => summarise(repeats).mean);
}
