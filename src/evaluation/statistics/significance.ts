/** The significance level: the family-wise error rate allowed. */
export const ALPHA = 0.05;

/**
 * Holm's step-down correction. `family` may exceed the number of p-values given: the tests that were not run then
 * count as having found nothing, which can only make the result more cautious.
 */
export function holm(pValues: readonly number[], family = pValues.length): number[] {
  const adjusted = new Array<number>(pValues.length);
  const ascending = [...pValues.keys()].sort((a, b) => pValues[a] - pValues[b]);
  let floor = 0;
  for (const [step, index] of ascending.entries()) {
    floor = Math.max(floor, Math.min(1, (family - step) * pValues[index]));
    adjusted[index] = floor;
  }
  return adjusted;
}

export function pairsAmong(count: number): number {
  return (count * (count - 1)) / 2;
}
