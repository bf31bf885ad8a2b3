/**
 * Locally linear reconstruction (Roweis and Saul, 2000), with the penalty of locality-constrained linear coding (Wang
 * et al., 2010). The weights w of a point's neighbours add up to 1, and minimise
 * |point - sum of w * neighbour|² + locality * sum of (w * distance)² + ridge * mean squared distance * sum of w².
 */
import { addScaled, sum } from '../../../core/arrays.js';
import { heap, withScratch } from '../../../kernels/heap.js';
import { Cholesky, Matrix, products } from '../../../kernels/linear.js';

export interface Penalties {
  /** Keeps weight off distant neighbours. */
  locality: number;
  /** Draws the weights together. A vast one gives the neighbours' plain mean. */
  ridge: number;
}

export interface Reconstruction {
  /** One for each neighbour. They can be negative. */
  weights: Float64Array;
  /** For each column, the rebuilt value less the point's. */
  residuals: Float64Array;
  /** The locality penalty at these weights: a squared distance. */
  localityCost: number;
}

/** A squared distance below this is too small for 32 bits to solve with. */
const TOUCHING = 1e-24;

/** `offsets` holds each neighbour less the point, row-major. Costs neighbours² * (width + neighbours / 3) / 2. */
export function reconstruct(offsets: Float64Array, width: number, penalties: Penalties): Reconstruction {
  const { weights, localityCost } = withScratch(() => solveWeights(gramOf(offsets, width), penalties));
  const residuals = new Float64Array(width);
  let rank = 0;
  // Four neighbours at a time load and store each residual a quarter as often.
  for (; rank + 4 <= weights.length; rank += 4) {
    const [a, b, c, d] = [weights[rank], weights[rank + 1], weights[rank + 2], weights[rank + 3]];
    for (let column = 0, at = rank * width; column < width; column++, at++) {
      const partial = residuals[column] + a * offsets[at] + b * offsets[at + width];
      residuals[column] = partial + c * offsets[at + 2 * width] + d * offsets[at + 3 * width];
    }
  }
  for (; rank < weights.length; rank++)
    addScaled(residuals, offsets.subarray(rank * width, (rank + 1) * width), weights[rank]);
  return { weights, residuals, localityCost };
}

/** The lower half of the Gram matrix: the dot product of each two offsets. */
export function gramOf(offsets: Float64Array, width: number): Matrix {
  const matrix = Matrix.of(offsets, width);
  return products(matrix, matrix);
}

/** Overwrites `gram`. */
export function solveWeights(gram: Matrix, { locality, ridge }: Penalties): Omit<Reconstruction, 'residuals'> {
  const count = gram.rows;
  const ones = new Matrix(1, count);
  const { floats } = heap();
  const squares = new Float64Array(count);
  for (let rank = 0; rank < count; rank++) squares[rank] = floats[(gram.rowAddress(rank) >> 2) + rank];
  const usualSquare = sum(squares) / count;
  const weights = new Float64Array(count).fill(1 / count);
  if (usualSquare < TOUCHING) return { weights, localityCost: 0 };
  for (let rank = 0; rank < count; rank++) {
    floats[(gram.rowAddress(rank) >> 2) + rank] *= 1 + locality;
    gram.rescaleRow(rank, 1 / usualSquare, 0, rank + 1);
  }
  ones.rescaleRow(0, 0, 1);
  const solved = new Cholesky(gram, ridge).solve(ones).row(0);
  const total = sum(solved);
  let localityCost = 0;
  for (let rank = 0; rank < count; rank++) {
    weights[rank] = solved[rank] / total;
    localityCost += locality * weights[rank] ** 2 * squares[rank];
  }
  return { weights, localityCost };
}
