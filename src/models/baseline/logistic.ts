import type { LabelledMatrix } from '../../core/matrix.js';
import { integer, real } from '../../core/params.js';
import { defineClassifier } from '../../estimators/classifier.js';
import { withScratch } from '../../kernels/heap.js';
import { softmax } from './class-scores.js';
import { crossEntropy } from './cross-entropy.js';
import { minimise, type Objective } from './lbfgs.js';
import { additiveScores } from './path-scorers.js';

const TOLERANCE = 1e-4;

export const logistic = defineClassifier({
  name: 'logistic',
  summary: 'Multinomial logistic regression with a ridge penalty',
  citation: 'le Cessie and van Houwelingen, Ridge Estimators in Logistic Regression (1992)',
  baseline: true,
  params: {
    penalty: real({
      summary: "weight of the ridge penalty: 1 over scikit-learn's C",
      default: 1,
      min: 0,
      max: 1e9,
      tune: 'log:0.01..100',
    }),
    iterations: integer({ summary: 'most steps of the optimiser', default: 100, min: 1, max: 100_000 }),
  },
  space: { scale: 'standard', nominal: 'one-hot' },
  fit(training, { penalty, iterations }) {
    const { classCount, width } = training;
    // Class by class, a weight for each column and then the intercept. Of two classes, the second needs none.
    const weighted = classCount === 2 ? 1 : classCount;
    const weights = withScratch(() =>
      minimise(penalisedLoss(training, weighted, penalty), weighted * (width + 1), iterations, TOLERANCE),
    );
    return { classCount, weights };
  },
  scorer:
    ({ classCount, weights }) =>
    ({ rows, width, values }) => {
      const scores = new Float64Array(rows * classCount);
      for (let row = 0, start = 0; row < rows; row++, start += classCount) {
        for (let label = 0, first = 0; first < weights.length; label++, first += width + 1) {
          let odds = weights[first + width];
          for (let column = 0; column < width; column++) odds += weights[first + column] * values[row * width + column];
          scores[start + label] = odds;
        }
        softmax(scores, start, start + classCount);
      }
      return scores;
    },
  pathScorer:
    ({ classCount, weights }) =>
    (paths) => {
      const stride = paths.rows.width + 1;
      const all = new Float64Array(classCount * stride);
      all.set(weights);
      const intercepts = all.filter((_, at) => at % stride === stride - 1);
      return additiveScores(paths, intercepts, (column, value, label) => all[label * stride + column] * value);
    },
});

/** Cross-entropy plus half the penalty times the squared weights, per row. Intercepts go free. */
function penalisedLoss(training: LabelledMatrix, weighted: number, penalty: number): Objective {
  const { rows, width } = training;
  const unpenalised = crossEntropy(training, weighted);
  return (weights, gradient) => {
    let loss = unpenalised(weights, gradient);
    for (let index = 0; index < weights.length; index++) {
      const slope = index % (width + 1) === width ? 0 : penalty * weights[index];
      loss += (slope * weights[index]) / 2;
      gradient[index] = (gradient[index] + slope) / rows;
    }
    return loss / rows;
  };
}
