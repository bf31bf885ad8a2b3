import { clamp } from '../../core/arrays.js';
import { integer, real } from '../../core/params.js';
import type { LabelledShapes, Shapes } from '../../core/shapes.js';
import { defineClassifier } from '../classifier.js';
import { softmax } from './class-scores.js';
import { minimise, type Objective } from './lbfgs.js';

const TOLERANCE = 1e-4;
/** Keeps the difference of any two log odds finite. */
const LONGEST_ODDS = 1e300;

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
      tune: [0.01, 0.1, 1, 10, 100],
    }),
    iterations: integer({ summary: 'most steps of the optimiser', default: 100, min: 1, max: 100_000 }),
  },
  space: { scale: 'standard', nominal: 'one-hot' },
  fit(training, { penalty, iterations }) {
    const { classCount, width } = training;
    // With two classes, one set of weights says everything.
    const size = (classCount === 2 ? 1 : classCount) * (width + 1);
    return { classCount, weights: minimise(penalisedLoss(training, penalty), size, iterations, TOLERANCE) };
  },
  scorer:
    ({ classCount, weights }) =>
    (shapes) => {
      const scores = new Float64Array(shapes.rows * classCount);
      const odds = new Float64Array(classCount);
      for (let row = 0; row < shapes.rows; row++) {
        writeLogOdds(weights, shapes, row, odds);
        softmax(odds, 0, classCount);
        scores.set(odds, row * classCount);
      }
      return scores;
    },
});

/** `weights` holds, class by class, a weight for each column and then the intercept. A class without any gets 0. */
function writeLogOdds(weights: Float64Array, { values, width }: Shapes, row: number, odds: Float64Array): void {
  odds[odds.length - 1] = 0;
  const start = row * width;
  for (let label = 0, first = 0; first < weights.length; label++, first += width + 1) {
    let total = weights[first + width];
    for (let column = 0; column < width; column++) total += weights[first + column] * values[start + column];
    odds[label] = clamp(total, -LONGEST_ODDS, LONGEST_ODDS);
  }
}

/** Cross-entropy plus half the penalty times the squared weights, per row. Intercepts go free. */
function penalisedLoss(training: LabelledShapes, penalty: number): Objective {
  const { rows, width, values, labels, classCount } = training;
  const errors = new Float64Array(classCount);
  return (weights, gradient) => {
    let loss = 0;
    for (let index = 0; index < weights.length; index++) {
      gradient[index] = index % (width + 1) === width ? 0 : penalty * weights[index];
      loss += (gradient[index] * weights[index]) / 2;
    }
    for (let row = 0; row < rows; row++) {
      writeLogOdds(weights, training, row, errors);
      loss -= errors[labels[row]];
      loss += softmax(errors, 0, classCount);
      errors[labels[row]] -= 1;
      const start = row * width;
      for (let label = 0, first = 0; first < weights.length; label++, first += width + 1) {
        const error = errors[label];
        for (let column = 0; column < width; column++) gradient[first + column] += error * values[start + column];
        gradient[first + width] += error;
      }
    }
    for (let index = 0; index < weights.length; index++) gradient[index] /= rows;
    return loss / rows;
  };
}
