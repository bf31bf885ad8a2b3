import { mean, variance } from '../../core/arrays.js';
import { withoutNoise } from './ranks.js';

/** Cohen's bound on a negligible effect. */
const NEGLIGIBLE = 0.2;

interface Treatment {
  index: number;
  mean: number;
  variance: number;
  size: number;
}

type Samples = readonly (readonly number[])[];
type CutRule = (upper: Treatment[], lower: Treatment[]) => boolean;

/**
 * Scott-Knott ESD with tested boundaries: the rank of each sample, 1 for the highest means. `beats` is a paired test
 * of whether one set of samples, given by their indices, is significantly better on average than another.
 *
 * ESD uses effect size alone, and so separates equally good models in most small studies. Testing one side of a cut
 * against the other would not fix that, since sorting made them differ. So each of the two samples beside a cut must
 * differ significantly from the other side, and by more than a negligible effect from each other.
 */
export function scottKnottRanks(samples: Samples, beats: (upper: number[], lower: number[]) => boolean): number[] {
  const indicesOf = (side: Treatment[]) => side.map(({ index }) => index);
  return scottKnottEsd(samples, (upper, lower) => {
    const [above, below] = [upper[upper.length - 1], lower[0]];
    return (
      !isNegligible(above, below) && beats([above.index], indicesOf(lower)) && beats(indicesOf(upper), [below.index])
    );
  });
}

/**
 * Scott-Knott ESD in its parametric version 2 (Tantithamthavorn et al., "The Impact of Automated Parameter
 * Optimization on Defect Prediction Models"): the group of each sample, 1 for the highest means.
 */
export function scottKnottEsd(samples: Samples, allows: CutRule = () => true): number[] {
  const treatments = samples
    .map((sample, index) => ({ index, mean: mean(sample), variance: variance(sample), size: sample.length }))
    .sort((a, b) => b.mean - a.mean);
  const groups = new Array<number>(samples.length);
  for (const [place, group] of partition(treatments, allows).entries()) {
    for (const { index } of group) groups[index] = place + 1;
  }
  return groups;
}

function partition(sorted: Treatment[], allows: CutRule): Treatment[][] {
  if (isNegligible(sorted[0], sorted[sorted.length - 1])) return [sorted];
  const cut = cutsBestFirst(sorted.map((treatment) => treatment.mean)).find((at) =>
    allows(sorted.slice(0, at), sorted.slice(at)),
  );
  return cut ? [...partition(sorted.slice(0, cut), allows), ...partition(sorted.slice(cut), allows)] : [sorted];
}

/** By Cohen's d: the difference of the means in pooled standard deviations. */
function isNegligible(high: Treatment, low: Treatment): boolean {
  const difference = withoutNoise(high.mean - low.mean);
  const squares = (high.size - 1) * high.variance + (low.size - 1) * low.variance;
  return difference === 0 || difference < NEGLIGIBLE * Math.sqrt(squares / (high.size + low.size - 2));
}

/** Each cut as the size of its upper side, in descending order of the sum of squares between the two sides. */
function cutsBestFirst(means: readonly number[]): number[] {
  const centre = mean(means);
  let excess = 0;
  const between = means.slice(0, -1).map((value, last) => {
    excess += value - centre;
    return withoutNoise(excess ** 2 * (1 / (last + 1) + 1 / (means.length - last - 1)));
  });
  return [...between.keys()].sort((a, b) => between[b] - between[a]).map((last) => last + 1);
}
