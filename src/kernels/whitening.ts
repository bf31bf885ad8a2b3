/** Within-class whitening, as in linear discriminant analysis, and linear maps of many rows. */
import { positionsOfEach, range, sum } from '../core/arrays.js';
import { withScratch } from './heap.js';
import { Cholesky, Matrix, products } from './linear.js';

/** Row-major. */
interface Rows {
  rows: number;
  width: number;
  values: Float32Array | Float64Array;
}

/** Whitening is cubic in the features, so callers keep only this many, the most important. */
export const MOST_WHITENED_FEATURES = 256;

const BATCH_ROWS = 256;

function* batchesOf({ width, values }: Rows): Generator<Rows['values']> {
  for (let start = 0; start < values.length; start += BATCH_ROWS * width)
    yield values.subarray(start, start + BATCH_ROWS * width);
}

/** Subtracts from each row the mean of its class, in place, and returns those means. */
export function centreByClass({ width, values }: Rows, labels: Int32Array, classCount: number): Float64Array[] {
  return positionsOfEach(labels, classCount).map((members) => {
    const centre = new Float64Array(width);
    for (const row of members)
      for (let at = 0; at < width; at++) centre[at] += values[row * width + at] / members.length;
    for (const row of members) for (let at = 0; at < width; at++) values[row * width + at] -= centre[at];
    return centre;
  });
}

/**
 * The scatter matrix of centred rows, factorised after `shrinkage` times its mean eigenvalue is added to its diagonal. Call it
 * inside `withScratch`.
 */
export function factoriseScatter(centred: Rows, shrinkage: number): Cholesky {
  const { rows, width } = centred;
  const scatter = new Matrix(width, width);
  for (const batch of batchesOf(centred)) {
    withScratch(() => {
      const columns = Matrix.of(batch, width).transposed();
      scatter.addPairs(columns, columns);
    });
  }
  const meanScatter = Math.max(1e-3 * rows, sum(Array.from(range(width), (at) => scatter.row(at)[at])) / width);
  return new Cholesky(scatter, shrinkage * meanScatter);
}

/** The identity matrix times `factor`. Call it inside `withScratch`. */
export function scaledIdentity(size: number, factor: number): Matrix {
  const identity = new Matrix(size, size);
  for (let at = 0; at < size; at++) identity.row(at)[at] = factor;
  return identity;
}

/** Replaces each row x by `map` x, where `map` is square and row-major. */
export function mapRows(points: Rows, map: Float32Array): void {
  withScratch(() => {
    const matrix = Matrix.of(map, points.width, range(points.width));
    for (const batch of batchesOf(points)) {
      withScratch(() => batch.set(products(Matrix.of(batch, points.width), matrix).toArray()));
    }
  });
}
