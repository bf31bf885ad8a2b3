/**
 * Regularised linear discriminant analysis (Friedman, 1989), averaged over the inner folds. It pools all classes into
 * one covariance, which rules and local kernels cannot, so it helps most where a class has few rows.
 */
import { gather } from '../../../core/arrays.js';
import type { LabelledMatrix } from '../../../core/matrix.js';
import { inPieces } from '../../../core/pieces.js';
import type { Split } from '../../../evaluation/splits.js';
import { withScratch } from '../../../kernels/heap.js';
import { Matrix } from '../../../kernels/linear.js';
import { centreByClass, factoriseScatter, MOST_WHITENED_FEATURES } from '../../../kernels/whitening.js';
import type { ScaledValues } from './features.js';
import type { TreePoints } from './partition-tree.js';
import { columnsOf, linearLogits } from './rules.js';
import { shrinkageOf, type WeightedFeatures, weightedPoints } from './spaces.js';
import { joinFolds } from './stacking.js';

/** A class's log likelihood, up to a constant, is its bias plus its weights times the features' `mixed` values. */
export interface Discriminant {
  features: Int32Array;
  /** Classes x features. */
  weights: Float32Array;
  biases: Float32Array;
}

/** `ranked` has the features in order of importance. With none, the discriminant is 0 everywhere. */
export function fitDiscriminant(
  scaled: readonly ScaledValues[],
  ranked: WeightedFeatures,
  training: LabelledMatrix,
  splits: readonly Split[],
): { discriminant: Discriminant; heldOut: Float32Array } {
  const { rows, labels, classCount } = training;
  const features = ranked.features.slice(0, MOST_WHITENED_FEATURES);
  // Under shrinkage towards a sphere, stretching a feature shrinks its weight less.
  const stretches = ranked.weights.map(Math.sqrt);
  const { width, values } = weightedPoints(scaled, 'mixed', rows, { features, weights: stretches });
  const fits = inPieces(training, splits.length, (fold) => {
    const { train, test } = splits[fold];
    const points = { rows: train.length, width, values: width > 0 ? gather(values, train, width) : values };
    const { weights, biases } = fitOnce(points, gather(labels, train), classCount);
    const fit = { features, weights: weights.map((weight, at) => weight * stretches[at % width]), biases };
    return { ...fit, logits: discriminantLogits(fit, scaled, test) };
  });
  const average = (key: 'weights' | 'biases') =>
    fits[0][key].map((_, at) => fits.reduce((total, fit) => total + fit[key][at], 0) / fits.length);
  const logits = fits.map((fit) => fit.logits);
  return {
    discriminant: { features, weights: average('weights'), biases: average('biases') },
    heldOut: joinFolds(splits, logits, classCount),
  };
}

/** Overwrites `points`. */
function fitOnce(points: TreePoints, labels: Int32Array, classCount: number) {
  const { rows, width } = points;
  if (width === 0) return { weights: new Float32Array(), biases: new Float32Array(classCount) };
  const centres = centreByClass(points, labels, classCount);
  const weights = withScratch(() => {
    const means = new Matrix(classCount, width);
    for (const [label, centre] of centres.entries()) means.row(label).set(centre);
    return factoriseScatter(points, shrinkageOf(points)).solve(means).toArray();
  }).map((weight) => weight * rows);
  const biases = Float32Array.from(centres, (centre, label) =>
    centre.reduce((bias, value, at) => bias - (value * weights[label * width + at]) / 2, 0),
  );
  return { weights, biases };
}

/** Rows x classes. */
export function discriminantLogits(
  { features, weights, biases }: Discriminant,
  scaled: readonly ScaledValues[],
  rows: Int32Array,
): Float32Array {
  const columns = Array.from(features, (feature) => scaled[feature].mixed);
  return linearLogits(weights, biases, rows, (batch) => columnsOf(columns, batch));
}
