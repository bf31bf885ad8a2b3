import { mean } from '../../src/core/arrays.js';
import { toTable } from '../../src/library/inputs.js';

/** The mean of a figure over five seeds, so that a bound does not depend on one fit's luck. */
export const overSeeds = (figureAt) => mean([1, 2, 3, 4, 5].map((seed) => figureAt({ seed })));

/** The snapshots of a plain fit, and of one whose pieces are computed last first and copied, as a shared fit may. */
export function fitBothWays(model, rows, labels) {
  let gathered = 0;
  const gather = (count, compute) => {
    gathered++;
    return Array.from({ length: count }, (_, at) => structuredClone(compute(count - 1 - at))).reverse();
  };
  const table = toTable({ rows, labels });
  const snapshots = [table, { ...table, sharing: { gather } }].map((one) => model.fit(one).snapshot);
  if (gathered === 0) throw new Error('The fit shared no pieces.');
  return snapshots;
}
