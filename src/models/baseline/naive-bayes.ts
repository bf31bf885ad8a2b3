import { gather, mean, positionsOfEach, range, variance } from '../../core/arrays.js';
import { real } from '../../core/params.js';
import { defineClassifier } from '../classifier.js';
import { classPriors, softmax } from './class-scores.js';

/** One column's distribution in each class. */
interface Gaussians {
  column: number;
  /** A nominal column has one of these for each category, on whether a row has it. -1 if numeric. */
  category: number;
  means: number[];
  deviations: number[];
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
    const columns: Gaussians[] = [];
    // The log of each class's prior and of its densities' constant factors.
    const offsets = classPriors(training).map(Math.log);
    const columnValues = new Float64Array(rows);
    for (let column = 0; column < width; column++) {
      for (const category of levels[column] > 0 ? range(levels[column]) : [-1]) {
        for (let row = 0; row < rows; row++) columnValues[row] = reading(values[row * width + column], category);
        if (columnValues.every((value) => value === columnValues[0])) continue;
        const floor = varianceFloor * variance(columnValues) + (levels[column] > 0 ? CATEGORY_FLOOR : Number.MIN_VALUE);
        const byClass = rowsOfClass.map((members) => gather(columnValues, members));
        const deviations = byClass.map((members) => Math.sqrt(variance(members) * (1 - 1 / members.length) + floor));
        for (const [label, deviation] of deviations.entries()) offsets[label] -= Math.log(deviation);
        columns.push({ column, category, means: byClass.map(mean), deviations });
      }
    }
    return { offsets, columns };
  },
  scorer:
    ({ offsets, columns }) =>
    ({ rows, width, values }) => {
      const classCount = offsets.length;
      const scores = new Float64Array(rows * classCount);
      for (let row = 0, start = 0; row < rows; row++, start += classCount) {
        scores.set(offsets, start);
        for (const { column, category, means, deviations } of columns) {
          const value = reading(values[row * width + column], category);
          for (let label = 0; label < classCount; label++) {
            const distance = Math.min(FARTHEST, Math.abs(value - means[label]) / deviations[label]);
            scores[start + label] -= (distance * distance) / 2;
          }
        }
        softmax(scores, start, start + classCount);
      }
      return scores;
    },
});

function reading(value: number, category: number): number {
  return category < 0 ? value : Number(value === category);
}
