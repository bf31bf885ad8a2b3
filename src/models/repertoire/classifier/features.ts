/** Derives the features: each column, an indicator of its missing values, and its contrast with a correlated column. */
import { argMax, mean, range } from '../../../core/arrays.js';
import type { FeatureMatrix } from '../../../core/matrix.js';
import { inPieces } from '../../../core/pieces.js';
import { withScratch } from '../../../kernels/heap.js';
import { Matrix, products } from '../../../kernels/linear.js';
import { applyScale, fitScale, type Scale } from '../../../preprocess/scale.js';

export type FeatureSource =
  /** `fill` stands in for a missing value. */
  | { kind: 'value'; column: number; fill: number }
  /** 1 where the column is missing, else 0. */
  | { kind: 'gap'; column: number }
  /** The rank of one earlier feature, less `sign` times that of another. */
  | { kind: 'contrast'; first: number; second: number; sign: number };

/** A feature and the scalings that were fitted to it. */
export interface Feature {
  source: FeatureSource;
  rank: Scale;
  standard: Scale;
  standardRank: Scale;
  softened: Scale;
}

/** One feature's values for some rows, on three scales. */
export interface ScaledValues {
  /** From 0 to 1 over the training rows. */
  ranks: Float32Array;
  /** Standard scores through asinh, which shortens long tails. */
  softened: Float32Array;
  /** The mean of the standardised rank and the softened score. */
  mixed: Float32Array;
}

/** Enough to find the mean and spread of ranks or softened scores, which have no long tails. */
const QUANTILES = 512;
const FEWEST_GAPS = 3;
const CONTRAST = { correlation: 0.7, fewestValues: 20, candidates: 256, rows: 1024, most: 64 };

const soften = (score: number): number => Math.asinh(score / 1.5);

/** The features that vary in training, and their values there. */
export function fitFeatures(training: FeatureMatrix): { features: Feature[]; scaled: ScaledValues[] } {
  const features: Feature[] = [];
  const scaled: ScaledValues[] = [];
  const add = (sources: FeatureSource[]) => {
    const fits = inPieces(training, sources.length, (at) => {
      const values = readFeature(sources[at], training, scaled);
      const feature = fitFeature(sources[at], values.slice().sort());
      return { feature, values: scaleValues(feature, values) };
    }).filter(({ feature }) => feature.rank.ranks);
    features.push(...fits.map(({ feature }) => feature));
    scaled.push(...fits.map(({ values }) => values));
  };
  add(columnFeatures(training));
  add(contrasts(features, scaled, training.rows));
  return { features, scaled };
}

export function scaleFeatures(features: readonly Feature[], rows: FeatureMatrix): ScaledValues[] {
  const scaled: ScaledValues[] = [];
  // One allocation for all, since thousands of small arrays cost more than filling them.
  const [read, room] = [new Float64Array(rows.rows), new Float32Array(3 * rows.rows * features.length)];
  for (const [at, feature] of features.entries())
    scaled.push(
      scaleValues(feature, readFeature(feature.source, rows, scaled, read), room.subarray(3 * rows.rows * at)),
    );
  return scaled;
}

/** As `firsts`, but each contrast takes its second feature from `seconds`. */
export function scaleCrossedFeatures(
  features: readonly Feature[],
  firsts: readonly ScaledValues[],
  seconds: readonly ScaledValues[],
): ScaledValues[] {
  return features.map((feature, at) => {
    const { source } = feature;
    if (source.kind !== 'contrast') return firsts[at];
    const [first, second] = [firsts[source.first].ranks, seconds[source.second].ranks];
    return scaleValues(
      feature,
      new Float64Array(first).map((rank, row) => rank - source.sign * second[row]),
    );
  });
}

/** Columns that are always missing together share one gap feature. */
function columnFeatures(training: FeatureMatrix): FeatureSource[] {
  const patterns = new Set<string>();
  return Array.from(range(training.width)).flatMap((column): FeatureSource[] => {
    const values = readFeature({ kind: 'value', column, fill: Number.NaN }, training, []);
    if (!values.includes(Number.NaN)) return [{ kind: 'value', column, fill: mean(values) }];
    const known = values.filter((value) => !Number.isNaN(value)).sort();
    const value: FeatureSource = { kind: 'value', column, fill: known[known.length >> 1] ?? 0 };
    if (training.rows - known.length < Math.min(FEWEST_GAPS, training.rows / 4)) return [value];
    const gap: FeatureSource = { kind: 'gap', column };
    const pattern = readFeature(gap, training, []).join('');
    if (patterns.has(pattern)) return [value];
    patterns.add(pattern);
    return [value, gap];
  });
}

/**
 * Where two columns are correlated, the signal is often in their difference or ratio, which a threshold on either
 * alone misses. Each continuous feature is paired with the one whose ranks are most like its own.
 */
function contrasts(features: readonly Feature[], scaled: readonly ScaledValues[], allRows: number): FeatureSource[] {
  const continuous = range(features.length)
    .filter((at) => (features[at].rank.ranks?.values.length ?? 0) > CONTRAST.fewestValues)
    .subarray(0, CONTRAST.candidates);
  const count = continuous.length;
  const rows = Math.min(allRows, CONTRAST.rows);
  const correlations = withScratch(() => {
    const scores = new Matrix(count, rows);
    for (const [at, feature] of continuous.entries()) {
      const ranks = Float64Array.from(scaled[feature].ranks.subarray(0, rows));
      const scale = fitScale(ranks, 'standard');
      scores.row(at).set(ranks.map((rank) => applyScale(scale, rank) / Math.sqrt(rows)));
    }
    return products(scores, scores.copy()).toArray();
  });
  const pairs: { source: FeatureSource; strength: number }[] = [];
  for (let own = 0; own < count; own++) {
    correlations[own * count + own] = 0;
    const strengths = correlations.slice(own * count, (own + 1) * count).map(Math.abs);
    const other = argMax(strengths);
    if (strengths[other] < CONTRAST.correlation) continue;
    const sign = Math.sign(correlations[own * count + other]);
    const source: FeatureSource = { kind: 'contrast', first: continuous[own], second: continuous[other], sign };
    pairs.push({ source, strength: strengths[other] });
    correlations[other * count + own] = 0;
  }
  pairs.sort((a, b) => b.strength - a.strength);
  return pairs.slice(0, CONTRAST.most).map(({ source }) => source);
}

function readFeature(
  source: FeatureSource,
  { rows, width, values }: FeatureMatrix,
  earlier: readonly ScaledValues[],
  read = new Float64Array(rows),
): Float64Array {
  if (source.kind === 'contrast') {
    const [first, second] = [earlier[source.first].ranks, earlier[source.second].ranks];
    for (let row = 0; row < rows; row++) read[row] = first[row] - source.sign * second[row];
    return read;
  }
  const fill = source.kind === 'value' ? source.fill : 1;
  const showsValue = source.kind === 'value';
  for (let row = 0, at = source.column; row < rows; row++, at += width) {
    read[row] = Number.isNaN(values[at]) ? fill : showsValue ? values[at] : 0;
  }
  return read;
}

function fitFeature(source: FeatureSource, sorted: Float64Array): Feature {
  const rows = sorted.length;
  const rank = fitScale(sorted, 'rank');
  const standard = fitScale(sorted, 'standard');
  const count = Math.min(rows, QUANTILES);
  const standardise = (warp: (value: number) => number): Scale => {
    // Standardising a flag would make its rare value an outlier, so it is scaled as if balanced.
    if (rank.ranks?.values.length === 2) {
      return { offset: warp(sorted[0]), spread: (warp(sorted[rows - 1]) - warp(sorted[0])) / 2 };
    }
    // Both extremes are among the quantiles, or a feature that is nearly always one value would seem constant.
    const quantiles = new Float64Array(count);
    for (let at = 0; at < count; at++) quantiles[at] = warp(sorted[Math.round((at * (rows - 1)) / (count - 1))]);
    return fitScale(quantiles, 'standard');
  };
  return {
    source,
    rank,
    standard,
    standardRank: standardise((value) => applyScale(rank, value)),
    softened: standardise((value) => soften(applyScale(standard, value))),
  };
}

function scaleValues(feature: Feature, values: Float64Array, room = new Float32Array(3 * values.length)): ScaledValues {
  const { length } = values;
  const [ranks, softened, mixed] = [0, 1, 2].map((part) => room.subarray(part * length, (part + 1) * length));
  // Flags, sparse counts and the variants of a row that explanations score mostly repeat one of the last two values.
  let [last, beforeLast] = [0, 0];
  // A feature that was constant in training has no ranks, and stays 0.
  for (let row = 0; row < length && feature.rank.ranks; row++) {
    if (values[row] !== values[last]) {
      const earlier = values[row] === values[beforeLast] ? beforeLast : row;
      beforeLast = last;
      last = earlier;
    }
    if (last < row) {
      ranks[row] = ranks[last];
      softened[row] = softened[last];
      mixed[row] = mixed[last];
      continue;
    }
    const rank = applyScale(feature.rank, values[row]);
    ranks[row] = rank;
    softened[row] = applyScale(feature.softened, soften(applyScale(feature.standard, values[row])));
    mixed[row] = (applyScale(feature.standardRank, rank) + softened[row]) / 2;
  }
  return { ranks, softened, mixed };
}
