/** The ways in which a memory cell measures affinity. Selection among the degenerate cells sets what each attends to. */

import { positionsOfEach, range, sum } from '../../../core/arrays.js';
import type { LabelledMatrix } from '../../../core/matrix.js';
import { withScratch } from '../../../kernels/heap.js';
import { Cholesky, Matrix, products } from '../../../kernels/linear.js';
import type { ResponseShape } from './kernel-ridge.js';
import type { Lens, View } from './lenses.js';
import type { TreePoints } from './partition-tree.js';

/** Features, each with the factor it is stretched by. */
interface Attention {
  features: Int32Array;
  stretches: Float64Array;
}

export interface Spaces {
  axial: Attention;
  oblique: Attention;
  /** Maps the oblique features to ones that vary about equally, and independently, within a class. */
  whitening: Float32Array;
}

export type SpaceName = 'axial' | 'oblique';

export const LINEAGES: readonly (ResponseShape & { space: SpaceName })[] = [
  { space: 'axial', distance: 'manhattan', breadth: 0.5, ladder: { penalties: [0.03, 0.3, 3, 30], first: 0.3 } },
  { space: 'oblique', distance: 'squared', breadth: 1.5, ladder: { penalties: [0.003, 0.03, 0.3, 3, 30], first: 0.3 } },
  { space: 'oblique', distance: 'euclidean', breadth: 2, ladder: { penalties: [0.03, 0.3, 3, 30], first: 0.3 } },
];

/** Whitening is cubic in the features, so it takes only the most relevant. */
const MOST_OBLIQUE_FEATURES = 256;
const BATCH = 256;

export function fitSpaces(
  lenses: readonly Lens[],
  views: readonly View[],
  { rows, labels, classCount }: LabelledMatrix,
  relevance: Float64Array,
): Spaces {
  const ranked = range(views.length).sort((a, b) => relevance[b] - relevance[a] || a - b);
  const attend = (features: Int32Array, power: number) => ({
    features,
    stretches: Float64Array.from(features, (feature) => relevance[feature] ** power),
  });
  // Whitening brings out the contrasts by itself.
  const plain = ranked.filter((at) => lenses[at].feature.kind !== 'contrast');
  const oblique = attend(plain.slice(0, MOST_OBLIQUE_FEATURES), 0.5);
  const whitening = withinClassWhitening(stretch(views, 'softened', rows, oblique), labels, classCount);
  return { axial: attend(ranked, 1), oblique, whitening };
}

export function locate(
  { axial, oblique, whitening }: Spaces,
  views: readonly View[],
  rows: number,
): Record<SpaceName, TreePoints> {
  const whitened = stretch(views, 'softened', rows, oblique);
  withScratch(() => {
    const map = Matrix.of(whitening, whitened.width, range(whitened.width));
    for (const batch of batchesOf(whitened)) {
      withScratch(() => batch.set(products(Matrix.of(batch, whitened.width), map).toArray()));
    }
  });
  return { axial: stretch(views, 'mixed', rows, axial), oblique: whitened };
}

function stretch(
  views: readonly View[],
  form: keyof View,
  rows: number,
  { features, stretches }: Attention,
): TreePoints {
  const width = features.length;
  const values = new Float32Array(rows * width);
  // A batch of rows stays in the cache while each feature is written into it.
  for (let start = 0; start < rows; start += BATCH) {
    for (let at = 0; at < width; at++) {
      const view = views[features[at]][form];
      const end = Math.min(rows, start + BATCH);
      for (let row = start; row < end; row++) values[row * width + at] = view[row] * stretches[at];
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
