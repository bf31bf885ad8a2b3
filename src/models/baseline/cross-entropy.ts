import type { LabelledMatrix } from '../../core/matrix.js';
import { heap } from '../../kernels/heap.js';
import { padded } from '../../kernels/linear.js';
import { logisticKernel } from '../../kernels/logistic.generated.js';
import type { Objective } from './lbfgs.js';

/**
 * The cross-entropy, summed over the rows, of a linear model of the first `weighted` classes. It lives inside
 * `withScratch`.
 */
export function crossEntropy(training: LabelledMatrix, weighted: number): Objective {
  const { rows, width, classCount } = training;
  const kernel = logisticKernel();
  const blockRows: number = kernel.BLOCK_ROWS.value;
  const blocks = Math.ceil(rows / blockRows);
  const columns = width + 1;
  const size = weighted * columns;
  const blockSize = padded(columns) * blockRows;

  const take = (words: number) => heap().take(4 * words);
  const inputs = take(blocks * blockSize);
  const labels = take(blocks * blockRows);
  const weights = take(size);
  const gradient = take(2 * size);
  const odds = take(padded(classCount) * blockRows);
  const slopes = take(padded(weighted) * padded(columns));
  const { buffer } = heap().memory;
  writeBlocks(training, blockRows, blockSize, new Float32Array(buffer, inputs));
  new Int32Array(buffer, labels, blocks * blockRows).fill(-1).set(training.labels);

  return (point, slopesAtPoint) => {
    heap().floats.set(point, weights / 4);
    const gradientValues = heap()
      .doubles.subarray(gradient / 8, gradient / 8 + size)
      .fill(0);
    let loss = 0;
    for (let block = 0; block < blocks; block++) {
      const from = inputs + 4 * block * blockSize;
      const truth = labels + 4 * block * blockRows;
      loss += kernel.addCrossEntropy(from, truth, columns, classCount, weighted, weights, gradient, odds, slopes);
    }
    slopesAtPoint.set(gradientValues);
    return loss;
  };
}

/** Each block holds its rows column by column, and then a column of ones for the intercept. */
function writeBlocks({ rows, width, values }: LabelledMatrix, blockRows: number, blockSize: number, out: Float32Array) {
  for (let row = 0; row < rows; row++) {
    let to = Math.floor(row / blockRows) * blockSize + (row % blockRows);
    for (let column = 0; column < width; column++, to += blockRows) out[to] = values[row * width + column];
    out[to] = 1;
  }
}
