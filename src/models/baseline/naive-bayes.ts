import { countEach, gather, mean, positionsOfEach, sum, variance } from '../../core/arrays.js';
import { real } from '../../core/params.js';
import { defineClassifier } from '../classifier.js';
import { classPriors, softmax } from './class-scores.js';

/** A numeric column's distribution in each class. */
interface Gaussians {
  column: number;
  means: number[];
  deviations: number[];
}

/** A nominal column has a Gaussian for each category and class, on whether a row has the category. */
interface Categories {
  column: number;
  /** Categories x classes: what having the category, and not lacking it, adds to the log odds. */
  gains: Float64Array;
}

/** In standard deviations. Keeps the square of any value finite. */
const FARTHEST = 1e100;
/** Without this variance, one category that a class happens to lack in training would rule the class out. */
const CATEGORY_FLOOR = 0.01;

export const naiveBayes = defineClassifier({
  name: 'naive-bayes',
  summary: 'Independent Gaussian columns within each class',
  citation: 'John and Langley, Estimating Continuous Distributions in Bayesian Classifiers (1995)',
  baseline: true,
  params: {
    varianceFloor: real({
      summary: "share of a column's variance added to its variance in each class",
      default: 1e-4,
      min: 1e-12,
      max: 100,
      tune: [1e-9, 1e-4, 1e-2, 1e-1, 1],
    }),
  },
  space: { scale: 'minmax', nominal: 'codes' },
  fit(training, { varianceFloor }) {
    const { rows, width, values, levels } = training;
    const rowsOfClass = positionsOfEach(training.labels, training.classCount);
    const numeric: Gaussians[] = [];
    const nominal: Categories[] = [];
    // The log of each class's prior, of its densities' constant factors, and of its densities for lacking a category.
    const offsets = classPriors(training).map(Math.log);
    const columnValues = new Float64Array(rows);
    for (let column = 0; column < width; column++) {
      for (let row = 0; row < rows; row++) columnValues[row] = values[row * width + column];
      if (columnValues.every((value) => value === columnValues[0])) continue;
      const byClass = rowsOfClass.map((members) => gather(columnValues, members));
      if (levels[column] > 0) {
        nominal.push({ column, gains: fitCategories(byClass, levels[column], varianceFloor, offsets) });
        continue;
      }
      const floor = varianceFloor * variance(columnValues) + Number.MIN_VALUE;
      const deviations = byClass.map((members) => Math.sqrt(variance(members) * (1 - 1 / members.length) + floor));
      for (const [label, deviation] of deviations.entries()) offsets[label] -= Math.log(deviation);
      numeric.push({ column, means: byClass.map(mean), deviations });
    }
    return { offsets, numeric, nominal };
  },
  scorer:
    ({ offsets, numeric, nominal }) =>
    ({ rows, width, values }) => {
      const classCount = offsets.length;
      const scores = new Float64Array(rows * classCount);
      for (let row = 0, start = 0; row < rows; row++, start += classCount) {
        scores.set(offsets, start);
        for (const { column, means, deviations } of numeric) {
          const value = values[row * width + column];
          for (let label = 0; label < classCount; label++) {
            const distance = Math.min(FARTHEST, Math.abs(value - means[label]) / deviations[label]);
            scores[start + label] -= (distance * distance) / 2;
          }
        }
        for (const { column, gains } of nominal) {
          const first = values[row * width + column] * classCount;
          if (first >= gains.length) continue;
          for (let label = 0; label < classCount; label++) scores[start + label] += gains[first + label];
        }
        softmax(scores, start, start + classCount);
      }
      return scores;
    },
});

/** Adds to `offsets` the log densities of a row that lacks every category, and returns each category's gains. */
function fitCategories(byClass: Float64Array[], levels: number, varianceFloor: number, offsets: Float64Array) {
  const counts = byClass.map((codes) => countEach(codes, levels));
  const rows = sum(byClass.map((codes) => codes.length));
  const gains = new Float64Array(levels * byClass.length);
  for (let category = 0; category < levels; category++) {
    const overall = sum(counts.map((count) => count[category])) / rows;
    if (overall === 0) continue;
    const floor = (varianceFloor * overall * (1 - overall) * rows) / (rows - 1) + CATEGORY_FLOOR;
    for (const [label, codes] of byClass.entries()) {
      const share = counts[label][category] / codes.length;
      const spread = share * (1 - share) + floor;
      offsets[label] -= (Math.log(spread) + (share * share) / spread) / 2;
      gains[category * byClass.length + label] = (share - 0.5) / spread;
    }
  }
  return gains;
}
