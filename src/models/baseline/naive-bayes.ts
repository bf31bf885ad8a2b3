import { concatenate, countEach, sum } from '../../core/arrays.js';
import type { LabelledMatrix } from '../../core/matrix.js';
import { real } from '../../core/params.js';
import { defineClassifier } from '../../estimators/classifier.js';
import { type ColumnSummary, summariseColumns } from '../../kernels/columns.js';
import { classPriors, softmax } from './class-scores.js';

/** A numeric column's distribution in each class. */
interface Gaussians {
  column: number;
  means: number[];
  deviations: number[];
}

/** A nominal column has a Gaussian for each category and class, on whether a row has the category. */
interface CategoryTerms {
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
      tune: 'log:1e-9..1',
    }),
  },
  space: { scale: 'minmax', nominal: 'codes' },
  ignoresRowOrder: true,
  fit(training, { varianceFloor }) {
    const { rows, width, levels } = training;
    const sizes = Array.from(countEach(training.labels, training.classCount));
    const summaries = summariseColumns(training, training.labels, training.classCount);
    const allSquares = classSquares(training, summaries);
    const numeric: Gaussians[] = [];
    const nominal: CategoryTerms[] = [];
    // The log of each class's prior, of its densities' constant factors, and of its densities for lacking a category.
    const offsets = classPriors(training).map(Math.log);
    for (let column = 0; column < width; column++) {
      if (summaries.every(({ low, high }) => low[column] === summaries[0].high[column] && low[column] === high[column]))
        continue;
      if (levels[column] > 0) {
        nominal.push({ column, gains: fitCategories(training, column, sizes, varianceFloor, offsets) });
        continue;
      }
      const means = summaries.map((own) => own.means[column]);
      const squares = sizes.map((_, label) => allSquares[label * width + column]);
      const centre = sum(sizes.map((size, label) => size * means[label])) / rows;
      const betweenClasses = sum(sizes.map((size, label) => size * (means[label] - centre) ** 2));
      const floor = (varianceFloor * (sum(squares) + betweenClasses)) / (rows - 1) + Number.MIN_VALUE;
      const deviations = sizes.map((size, label) => Math.sqrt(squares[label] / size + floor));
      for (const [label, deviation] of deviations.entries()) offsets[label] -= Math.log(deviation);
      numeric.push({ column, means, deviations });
    }
    return { offsets, numeric, nominal };
  },
  scorer:
    ({ offsets, numeric, nominal }) =>
    ({ rows, width, values }) => {
      const classCount = offsets.length;
      const scores = new Float64Array(rows * classCount);
      for (let row = 0, start = 0; row < rows; row++, start += classCount) {
        for (let label = 0; label < classCount; label++) scores[start + label] = offsets[label];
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

/**
 * Classes x columns: the summed squares of the gaps from the class's means. As in `summariseColumns`, adding and taking
 * away a ceiling rounds each term so that the sum is the same in any order.
 */
function classSquares({ rows, width, values, labels }: LabelledMatrix, summaries: ColumnSummary[]): Float64Array {
  const means = concatenate(summaries.map((own) => own.means));
  const ceilings = concatenate(
    summaries.map(({ low, high }) => low.map((from, at) => 2 * rows * (high[at] - from) ** 2)),
  );
  const squares = new Float64Array(means.length);
  for (let row = 0, from = 0; row < rows; row++) {
    for (let at = labels[row] * width, end = at + width; at < end; at++) {
      const gap = values[from++] - means[at];
      squares[at] += gap * gap + ceilings[at] - ceilings[at];
    }
  }
  return squares;
}

/** Adds to `offsets` the log densities of a row that lacks every category, and returns each category's gains. */
function fitCategories(
  { rows, width, values, labels, levels, classCount }: LabelledMatrix,
  column: number,
  sizes: number[],
  varianceFloor: number,
  offsets: Float64Array,
): Float64Array {
  const counts = new Int32Array(levels[column] * classCount);
  for (let row = 0; row < rows; row++) counts[values[row * width + column] * classCount + labels[row]]++;
  const gains = new Float64Array(counts.length);
  for (let first = 0; first < counts.length; first += classCount) {
    const overall = sum(counts.subarray(first, first + classCount)) / rows;
    if (overall === 0) continue;
    const floor = (varianceFloor * overall * (1 - overall) * rows) / (rows - 1) + CATEGORY_FLOOR;
    for (const [label, size] of sizes.entries()) {
      const share = counts[first + label] / size;
      const spread = share * (1 - share) + floor;
      offsets[label] -= (Math.log(spread) + (share * share) / spread) / 2;
      gains[first + label] = (share - 0.5) / spread;
    }
  }
  return gains;
}
