/** The two spaces in which the kernel models measure distance. Both weight a feature by its importance in the rules. */

import { range } from '../../../core/arrays.js';
import type { LabelledMatrix } from '../../../core/matrix.js';
import { withScratch } from '../../../kernels/heap.js';
import {
  centreByClass,
  factoriseScatter,
  MOST_WHITENED_FEATURES,
  mapRows,
  scaledIdentity,
} from '../../../kernels/whitening.js';
import type { Feature, ScaledValues } from './features.js';
import type { Kernel } from './kernel-ridge.js';
import type { TreePoints } from './partition-tree.js';

export interface WeightedFeatures {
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
  const oblique = weigh(plain.slice(0, MOST_WHITENED_FEATURES), 0.5);
  const whitening = withinClassWhitening(weightedPoints(scaled, 'softened', rows, oblique), labels, classCount);
  return { axial: weigh(ranked, 1), oblique, whitening };
}

export function project(
  { axial, oblique, whitening }: Spaces,
  scaled: readonly ScaledValues[],
  rows: number,
): Record<SpaceName, TreePoints> {
  const whitened = weightedPoints(scaled, 'softened', rows, oblique);
  mapRows(whitened, whitening);
  return { axial: weightedPoints(scaled, 'mixed', rows, axial), oblique: whitened };
}

export function weightedPoints(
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

/** The fewer rows there are for each feature, the more of a covariance is noise. */
export const shrinkageOf = ({ rows, width }: TreePoints): number => 0.05 + (3 * width) / rows;

/** The inverse Cholesky factor of the pooled within-class covariance, shrunk towards a sphere. Overwrites `points`. */
function withinClassWhitening(points: TreePoints, labels: Int32Array, classCount: number): Float32Array {
  centreByClass(points, labels, classCount);
  return withScratch(() =>
    factoriseScatter(points, shrinkageOf(points))
      .whiten(scaledIdentity(points.width, Math.sqrt(points.rows)))
      .transposed()
      .toArray(),
  );
}
