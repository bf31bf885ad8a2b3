import { Matrix, products } from '../../affinity/linear.js';
import { withMatrices } from '../../affinity/linear-memory.js';
import { integer, real } from '../../core/params.js';
import type { LabelledShapes } from '../../core/shapes.js';
import { defineClassifier } from '../classifier.js';
import { softmax } from './class-scores.js';
import { minimise, type Objective } from './lbfgs.js';

const TOLERANCE = 1e-4;
/** Sums over a block are in 32 bits, and over blocks in 64. */
const ROWS_PER_BLOCK = 1_000;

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
    // Class by class, a weight for each column and then the intercept. Of two classes, the second needs none.
    const size = (classCount === 2 ? 1 : classCount) * (width + 1);
    const weights = withMatrices(() => minimise(penalisedLoss(training, penalty), size, iterations, TOLERANCE));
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
});

interface Block {
  /** Training rows, with a last column of ones for the intercept. */
  inputs: Matrix;
  transposed: Matrix;
  labels: Int32Array;
}

function blocksOf({ rows, width, values, labels }: LabelledShapes): Block[] {
  return Array.from({ length: Math.ceil(rows / ROWS_PER_BLOCK) }, (_, block) => {
    const first = block * ROWS_PER_BLOCK;
    const inputs = new Matrix(Math.min(ROWS_PER_BLOCK, rows - first), width + 1);
    for (let row = 0; row < inputs.rows; row++) {
      const start = (first + row) * width;
      inputs
        .row(row)
        .fill(1)
        .set(values.subarray(start, start + width));
    }
    return { inputs, transposed: inputs.transposed(), labels: labels.subarray(first, first + inputs.rows) };
  });
}

/** Cross-entropy plus half the penalty times the squared weights, per row. Intercepts go free. */
function penalisedLoss(training: LabelledShapes, penalty: number): Objective {
  const { rows, width, classCount } = training;
  const blocks = blocksOf(training);
  return (weights, gradient) => {
    let loss = 0;
    for (let index = 0; index < weights.length; index++) {
      gradient[index] = index % (width + 1) === width ? 0 : penalty * weights[index];
      loss += (gradient[index] * weights[index]) / 2;
    }
    for (const block of blocks) {
      loss += withMatrices(() => addCrossEntropy(block, Matrix.of(weights, width + 1), classCount, gradient));
    }
    for (let index = 0; index < weights.length; index++) gradient[index] /= rows;
    return loss / rows;
  };
}

/** Returns the block's cross-entropy, and adds its slopes to `gradient`. */
function addCrossEntropy(block: Block, weights: Matrix, classCount: number, gradient: Float64Array): number {
  const errors = products(block.inputs, weights).toArray();
  const chances = new Float64Array(classCount);
  const weighted = weights.rows;
  let loss = 0;
  for (let row = 0, start = 0; row < block.labels.length; row++, start += weighted) {
    for (let label = 0; label < classCount; label++) chances[label] = label < weighted ? errors[start + label] : 0;
    loss -= chances[block.labels[row]];
    loss += softmax(chances, 0, classCount);
    chances[block.labels[row]] -= 1;
    // Adding and taking 1 rounds tiny errors to 0: as subnormal numbers they would slow the kernel.
    for (let label = 0; label < weighted; label++) errors[start + label] = chances[label] + 1 - 1;
  }
  const slopes = products(Matrix.of(errors, weighted).transposed(), block.transposed).toArray();
  for (let index = 0; index < slopes.length; index++) gradient[index] += slopes[index];
  return loss;
}
