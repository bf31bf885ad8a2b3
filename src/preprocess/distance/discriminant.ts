/**
 * A discriminant metric: W⁻¹ B W⁻¹ + ε W⁻¹, where W is the scatter within the classes and B that between their means. It
 * whitens the classes, then stretches the directions in which their means differ. This is the metric of Hastie and
 * Tibshirani, Discriminant Adaptive Nearest Neighbor Classification (1996), fitted once for all rows. Here ε is
 * twice the mean eigenvalue of W⁻¹ B, so that the stretch makes up a third of the distance at any width.
 */
import { addScaled, countEach, sum } from '../../core/arrays.js';
import { withScratch } from '../../kernels/heap.js';
import { Cholesky, Matrix } from '../../kernels/linear.js';
import { centreByClass, factoriseScatter, scaledIdentity } from '../../kernels/whitening.js';
import type { RowMajor } from '../steps/step.js';

/** Keeps the metric positive definite in 32 bits, also where the class means coincide. */
const RIDGE = 1e-6;

/** The upper triangular map, row-major, after which Euclidean distance is that metric. Overwrites `points`. */
export function fitDiscriminantMap(points: RowMajor, labels: Int32Array, classCount: number): Float32Array {
  const { rows, width } = points;
  const sizes = countEach(labels, classCount);
  const means = centreByClass(points, labels, classCount);
  const centre = means.reduce(
    (total, own, label) => addScaled(total, own, sizes[label] / rows),
    new Float64Array(width),
  );
  return withScratch(() => {
    // B is the product of this matrix's transpose with itself.
    const offsets = new Matrix(classCount, width);
    for (const [label, own] of means.entries())
      offsets.row(label).set(own.map((value, at) => (value - centre[at]) * Math.sqrt(sizes[label])));
    // The fewer rows there are for each feature, the more of the covariance is noise.
    const within = factoriseScatter(points, width / rows);
    const separation = sum(within.whiten(offsets.copy()).rowSquares());
    const metric = within.solve(scaledIdentity(width, RIDGE + (2 * separation) / width));
    const directions = within.solve(offsets).transposed();
    metric.addPairs(directions, directions.copy());
    const largest = Math.max(...Array.from({ length: width }, (_, at) => metric.row(at)[at]));
    for (let at = 0; at < width; at++) {
      metric.rescaleRow(at, 1 / largest, 0);
      metric.row(at)[at] += RIDGE;
    }
    // With the metric factorised as L L', the map is L', which is L⁻¹ times the metric.
    const map = new Cholesky(metric, RIDGE ** 2).whiten(metric).transposed().toArray();
    for (let row = 0; row < width; row++) map.fill(0, row * width, row * width + row);
    return map;
  });
}

/** The point that `map` takes to `mapped`, by back substitution. */
export function unmapPoint(map: Float32Array, mapped: ArrayLike<number>): Float64Array {
  const point = Float64Array.from(mapped);
  const width = point.length;
  for (let row = width - 1; row >= 0; row--) {
    for (let column = row + 1; column < width; column++) point[row] -= map[row * width + column] * point[column];
    point[row] /= map[row * width + row];
  }
  return point;
}
