import { argMax, mean, variance } from '../../core/arrays.js';
import { withoutNoise } from './ranks.js';

/** Cohen's bound on a negligible effect. */
const NEGLIGIBLE = 0.2;

interface Treatment {
  index: number;
  mean: number;
  variance: number;
  size: number;
}

/**
 * Scott-Knott ESD in its parametric version 2 (Tantithamthavorn et al., "The Impact of Automated Parameter
 * Optimization on Defect Prediction Models"): the group of each sample, 1 for the highest means. It groups by effect
 * size alone, so it is a ranking and no test of significance.
 */
export function scottKnottEsd(samples: readonly (readonly number[])[]): number[] {
  const treatments = samples
    .map((sample, index) => ({ index, mean: mean(sample), variance: variance(sample), size: sample.length }))
    .sort((a, b) => b.mean - a.mean);
  const groups = new Array<number>(samples.length);
  for (const [place, group] of partition(treatments).entries()) {
    for (const { index } of group) groups[index] = place + 1;
  }
  return groups;
}

function partition(sorted: Treatment[]): Treatment[][] {
  if (isNegligible(sorted[0], sorted[sorted.length - 1])) return [sorted];
  const cut = bestCut(sorted.map((treatment) => treatment.mean));
  return [...partition(sorted.slice(0, cut)), ...partition(sorted.slice(cut))];
}

/** By Cohen's d: the difference of the means in pooled standard deviations. */
function isNegligible(high: Treatment, low: Treatment): boolean {
  const difference = withoutNoise(high.mean - low.mean);
  const squares = (high.size - 1) * high.variance + (low.size - 1) * low.variance;
  return difference === 0 || difference < NEGLIGIBLE * Math.sqrt(squares / (high.size + low.size - 2));
}

/** The first cut with the largest sum of squares between the two sides. */
function bestCut(means: readonly number[]): number {
  const centre = mean(means);
  let excess = 0;
  const between = means.slice(0, -1).map((value, last) => {
    excess += value - centre;
    return withoutNoise(excess ** 2 * (1 / (last + 1) + 1 / (means.length - last - 1)));
  });
  return argMax(between) + 1;
}
