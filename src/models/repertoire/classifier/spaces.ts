/** The two spaces in which the kernel models measure distance. Both weight a feature by its importance in the rules. */

import { positionsOfEach, range, sum } from '../../../core/arrays.js';
import type { LabelledMatrix } from '../../../core/matrix.js';
import { withScratch } from '../../../kernels/heap.js';
import { Cholesky, Matrix, products } from '../../../kernels/linear.js';
import type { Feature, ScaledValues } from './features.js';
import type { Kernel } from './kernel-ridge.js';
import type { TreePoints } from './partition-tree.js';

interface WeightedFeatures {
  features: Int32Array;
  weights: Float64Array;
}

export interface Spaces {
  axial: WeightedFeatures;
  oblique: WeightedFeatures;
  /** Maps the oblique features to ones that vary about equally, and independently, within a class. */
  whitening: Float32Array;
}

export type SpaceName = 'axial' | 'oblique';

export const KERNELS: readonly (Kernel & { space: SpaceName })[] = [
  { space: 'axial', distance: 'manhattan', breadth: 0.5, penalties: [0.03, 0.3, 3, 30] },
  { space: 'oblique', distance: 'squared', breadth: 1.5, penalties: [0.003, 0.03, 0.3, 3, 30] },
  { space: 'oblique', distance: 'euclidean', breadth: 2, penalties: [0.03, 0.3, 3, 30] },
];

/** Whitening is cubic in the features, so it takes only the most important. */
const MOST_OBLIQUE_FEATURES = 256;
const BATCH = 256;

export function fitSpaces(
  features: readonly Feature[],
  scaled: readonly ScaledValues[],
  { rows, labels, classCount }: LabelledMatrix,
  relevance: Float64Array,
): Spaces {
  const ranked = range(scaled.length).sort((a, b) => relevance[b] - relevance[a] || a - b);
  const weigh = (features: Int32Array, power: number) => ({
    features,
    weights: Float64Array.from(features, (feature) => relevance[feature] ** power),
  });
  // Whitening forms such differences by itself.
  const plain = ranked.filter((at) => features[at].source.kind !== 'contrast');
  const oblique = weigh(plain.slice(0, MOST_OBLIQUE_FEATURES), 0.5);
  const whitening = withinClassWhitening(weightedPoints(scaled, 'softened', rows, oblique), labels, classCount);
  return { axial: weigh(ranked, 1), oblique, whitening };
}

export function project(
  { axial, oblique, whitening }: Spaces,
  scaled: readonly ScaledValues[],
  rows: number,
): Record<SpaceName, TreePoints> {
  const whitened = weightedPoints(scaled, 'softened', rows, oblique);
  withScratch(() => {
    const map = Matrix.of(whitening, whitened.width, range(whitened.width));
    for (const batch of batchesOf(whitened)) {
      withScratch(() => batch.set(products(Matrix.of(batch, whitened.width), map).toArray()));
    }
  });
  return { axial: weightedPoints(scaled, 'mixed', rows, axial), oblique: whitened };
}

function weightedPoints(
  scaled: readonly ScaledValues[],
  form: keyof ScaledValues,
  rows: number,
  { features, weights }: WeightedFeatures,
): TreePoints {
  const width = features.length;
  const values = new Float32Array(rows * width);
  // A batch of rows stays in the cache while each feature is written into it.
  for (let start = 0; start < rows; start += BATCH) {
    for (let at = 0; at < width; at++) {
      const column = scaled[features[at]][form];
      const end = Math.min(rows, start + BATCH);
      for (let row = start; row < end; row++) values[row * width + at] = column[row] * weights[at];
    }
  }
  return { rows, width, values };
}

function* batchesOf({ width, values }: TreePoints): Generator<Float32Array> {
  for (let start = 0; start < values.length; start += BATCH * width)
    yield values.subarray(start, start + BATCH * width);
}

/** The inverse Cholesky factor of the pooled within-class covariance, shrunk towards a sphere. Overwrites `points`. */
function withinClassWhitening(points: TreePoints, labels: Int32Array, classCount: number): Float32Array {
  const { rows, width, values } = points;
  for (const members of positionsOfEach(labels, classCount)) {
    const centre = new Float64Array(width);
    for (const row of members)
      for (let at = 0; at < width; at++) centre[at] += values[row * width + at] / members.length;
    for (const row of members) for (let at = 0; at < width; at++) values[row * width + at] -= centre[at];
  }
  return withScratch(() => {
    const scatter = new Matrix(width, width);
    for (const batch of batchesOf(points)) {
      withScratch(() => {
        const columns = Matrix.of(batch, width).transposed();
        scatter.addPairs(columns, columns);
      });
    }
    const meanScatter = Math.max(1e-3 * rows, sum(Array.from(range(width), (at) => scatter.row(at)[at])) / width);
    // The fewer rows there are for each feature, the more of the covariance is noise.
    const shrinkage = 0.05 + (3 * width) / rows;
    const identity = new Matrix(width, width);
    for (let at = 0; at < width; at++) identity.row(at)[at] = Math.sqrt(rows);
    return new Cholesky(scatter, shrinkage * meanScatter).whiten(identity).transposed().toArray();
  });
}
