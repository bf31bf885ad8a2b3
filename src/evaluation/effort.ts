import { range, sum } from '../core/arrays.js';
import type { MetricValues } from '../core/study.js';

const BUDGET = 0.2;

/**
 * What a reviewer finds by reading modules from the highest score down, paying for each line. Popt places the area
 * under that curve between the worst possible order (0) and the best (1).
 */
export function effortMetrics(scores: Float64Array, isDefective: Int32Array, size: Float64Array): MetricValues {
  // An empty or unmeasured module still has to be opened.
  const lines = size.map((count) => Math.max(count || 1, 1));
  const defects = sum(isDefective);
  if (defects === 0 || defects === lines.length) return { popt: null, recallAt20: null };
  const density = lines.map((count, row) => isDefective[row] / count);
  const model = review(scores, isDefective, lines);
  const best = review(density, isDefective, lines).area;
  const worst = 1 - best;
  return { popt: (model.area - worst) / (best - worst), recallAt20: model.foundInBudget };
}

/** Modules of equal priority are one straight piece of the curve, so their order does not matter. */
function review(priorities: Float64Array, isDefective: Int32Array, lines: Float64Array) {
  const order = range(lines.length).sort((a, b) => priorities[b] - priorities[a]);
  const allLines = sum(lines);
  const allDefects = sum(isDefective);
  let [read, found, area, foundInBudget] = [0, 0, 0, 0];
  for (let place = 0; place < order.length; ) {
    let [cost, gain] = [0, 0];
    for (const priority = priorities[order[place]]; priorities[order[place]] === priority; place++) {
      cost += lines[order[place]] / allLines;
      gain += isDefective[order[place]] / allDefects;
    }
    if (read < BUDGET) foundInBudget = found + gain * Math.min(1, (BUDGET - read) / cost);
    area += cost * (found + gain / 2);
    read += cost;
    found += gain;
  }
  return { area, foundInBudget };
}
