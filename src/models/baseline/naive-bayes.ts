import { countEach, sum } from '../../core/arrays.js';
import type { LabelledMatrix } from '../../core/matrix.js';
import { real } from '../../core/params.js';
import { defineClassifier } from '../../estimators/classifier.js';
import { type ColumnSpread, spreadOfColumns } from '../../kernels/columns.js';
import { type Gaussians, gaussianScorer } from '../../kernels/gaussians.js';
import { classPriors, softmax } from './class-scores.js';
import { additiveScores } from './path-scorers.js';

/** A nominal column has a Gaussian for each category and class, on whether a row has the category. */
interface CategoryTerms {
  column: number;
  /** Categories x classes: what having the category, and not lacking it, adds to the log odds. */
  gains: Float64Array;
}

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
    const { width, levels, labels, classCount } = training;
    const sizes = countEach(labels, classCount);
    const summaries = spreadOfColumns(training, labels, classCount);
    const numeric: Gaussians[] = [];
    const nominal: CategoryTerms[] = [];
    // The log of each class's prior, of its densities' constant factors, and of its densities for lacking a category.
    const offsets = classPriors(training).map(Math.log);
    for (let column = 0; column < width; column++) {
      if (summaries.every(({ low, high }) => low[column] === summaries[0].high[column] && low[column] === high[column]))
        continue;
      if (levels[column] > 0)
        nominal.push({ column, gains: fitCategories(training, column, sizes, varianceFloor, offsets) });
      else numeric.push(fitGaussians(summaries, column, varianceFloor, offsets));
    }
    return { offsets, numeric, nominal };
  },
  scorer({ offsets, numeric, nominal }) {
    const classCount = offsets.length;
    const logDensities = gaussianScorer(offsets, numeric);
    return (matrix) => {
      const { rows, width, values } = matrix;
      const scores = logDensities(matrix);
      for (let row = 0, start = 0; row < rows; row++, start += classCount) {
        for (const { column, gains } of nominal) {
          const first = values[row * width + column] * classCount;
          if (first >= gains.length) continue;
          for (let label = 0; label < classCount; label++) scores[start + label] += gains[first + label];
        }
        softmax(scores, start, start + classCount);
      }
      return scores;
    };
  },
  pathScorer({ offsets, numeric, nominal }) {
    const terms: (Gaussians | CategoryTerms | undefined)[] = [];
    for (const own of [...numeric, ...nominal]) terms[own.column] = own;
    return (paths) =>
      additiveScores(paths, offsets, (column, value, label) => {
        const own = terms[column];
        if (!own) return 0;
        if ('gains' in own) return own.gains[value * offsets.length + label] ?? 0;
        return -(((value - own.means[label]) / own.deviations[label]) ** 2) / 2;
      });
  },
});

/** Also adds to `offsets` the log of each density's constant factor. */
function fitGaussians(
  summaries: ColumnSpread[],
  column: number,
  varianceFloor: number,
  offsets: Float64Array,
): Gaussians {
  let [rows, total, withinClasses, betweenClasses] = [0, 0, 0, 0];
  for (const { counts, means, squares } of summaries) {
    rows += counts[column];
    total += counts[column] * means[column];
    withinClasses += squares[column];
  }
  for (const { counts, means } of summaries) betweenClasses += counts[column] * (means[column] - total / rows) ** 2;
  const floor = (varianceFloor * (withinClasses + betweenClasses)) / (rows - 1) + Number.MIN_VALUE;
  const gaussians: Gaussians = { column, means: [], deviations: [] };
  for (const [label, { counts, means, squares }] of summaries.entries()) {
    const deviation = Math.sqrt(squares[column] / counts[column] + floor);
    gaussians.means.push(means[column]);
    gaussians.deviations.push(deviation);
    offsets[label] -= Math.log(deviation);
  }
  return gaussians;
}

/** Adds to `offsets` the log densities of a row that lacks every category, and returns each category's gains. */
function fitCategories(
  { rows, width, values, labels, levels, classCount }: LabelledMatrix,
  column: number,
  sizes: Int32Array,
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
