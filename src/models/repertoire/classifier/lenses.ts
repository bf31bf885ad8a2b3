/** The features that cells see: each column, the gaps in it, and its contrast with a column that it resembles. */
import { argMax, mean, range } from '../../../core/arrays.js';
import type { FeatureMatrix } from '../../../core/matrix.js';
import { inPieces } from '../../../core/pieces.js';
import { withScratch } from '../../../kernels/heap.js';
import { Matrix, products } from '../../../kernels/linear.js';
import { applyScale, fitScale, type Scale } from '../../../preprocess/scale.js';

export type LensFeature =
  /** `fill` stands in for a missing value. */
  | { kind: 'value'; column: number; fill: number }
  /** 1 where the column is missing, else 0. */
  | { kind: 'gap'; column: number }
  /** The rank of one earlier feature, less `sign` times that of another. */
  | { kind: 'contrast'; first: number; second: number; sign: number };

/** How one feature is seen. */
export interface Lens {
  feature: LensFeature;
  rank: Scale;
  standard: Scale;
  standardRank: Scale;
  softened: Scale;
}

/** One feature of some rows, in three forms. */
export interface View {
  /** From 0 to 1 over the training rows. */
  ranks: Float32Array;
  /** Standard scores with their tails drawn in. */
  softened: Float32Array;
  /** Half rank and half softened score. */
  mixed: Float32Array;
}

/** Enough to find the mean and spread of a view, which has no long tails. */
const QUANTILES = 512;
const FEWEST_GAPS = 3;
const CONTRAST = { correlation: 0.7, fewestValues: 20, candidates: 256, rows: 1024, most: 64 };

const soften = (score: number): number => Math.asinh(score / 1.5);

/** A lens for each feature that varies, and the training rows through them. */
export function fitLenses(training: FeatureMatrix): { lenses: Lens[]; views: View[] } {
  const lenses: Lens[] = [];
  const views: View[] = [];
  const add = (features: LensFeature[]) => {
    const fits = inPieces(features.length, (at) => {
      const values = readFeature(features[at], training, views);
      const lens = fitLens(features[at], values.slice().sort());
      return { lens, view: look(lens, values) };
    }).filter(({ lens }) => lens.rank.ranks);
    lenses.push(...fits.map(({ lens }) => lens));
    views.push(...fits.map(({ view }) => view));
  };
  add(columnFeatures(training));
  add(contrasts(lenses, views, training.rows));
  return { lenses, views };
}

export function viewRows(lenses: readonly Lens[], rows: FeatureMatrix): View[] {
  const views: View[] = [];
  for (const lens of lenses) views.push(look(lens, readFeature(lens.feature, rows, views)));
  return views;
}

/** Columns that are always missing together share one gap feature. */
function columnFeatures(training: FeatureMatrix): LensFeature[] {
  const patterns = new Set<string>();
  return Array.from(range(training.width)).flatMap((column): LensFeature[] => {
    const values = readFeature({ kind: 'value', column, fill: Number.NaN }, training, []);
    if (!values.includes(Number.NaN)) return [{ kind: 'value', column, fill: mean(values) }];
    const known = values.filter((value) => !Number.isNaN(value)).sort();
    const value: LensFeature = { kind: 'value', column, fill: known[known.length >> 1] ?? 0 };
    if (training.rows - known.length < Math.min(FEWEST_GAPS, training.rows / 4)) return [value];
    const gap: LensFeature = { kind: 'gap', column };
    const pattern = readFeature(gap, training, []).join('');
    if (patterns.has(pattern)) return [value];
    patterns.add(pattern);
    return [value, gap];
  });
}

/**
 * Where two measurements move together, the news is often in their difference or ratio, which no threshold on either
 * can tell. Each continuous feature is paired with the one whose ranks are most like its own.
 */
function contrasts(lenses: readonly Lens[], views: readonly View[], allRows: number): LensFeature[] {
  const continuous = range(lenses.length)
    .filter((at) => (lenses[at].rank.ranks?.values.length ?? 0) > CONTRAST.fewestValues)
    .subarray(0, CONTRAST.candidates);
  const count = continuous.length;
  const rows = Math.min(allRows, CONTRAST.rows);
  const correlations = withScratch(() => {
    const scores = new Matrix(count, rows);
    for (const [at, feature] of continuous.entries()) {
      const ranks = Float64Array.from(views[feature].ranks.subarray(0, rows));
      const scale = fitScale(ranks, 'standard');
      scores.row(at).set(ranks.map((rank) => applyScale(scale, rank) / Math.sqrt(rows)));
    }
    return products(scores, scores.copy()).toArray();
  });
  const pairs: { feature: LensFeature; strength: number }[] = [];
  for (let own = 0; own < count; own++) {
    correlations[own * count + own] = 0;
    const strengths = correlations.slice(own * count, (own + 1) * count).map(Math.abs);
    const other = argMax(strengths);
    if (strengths[other] < CONTRAST.correlation) continue;
    const sign = Math.sign(correlations[own * count + other]);
    const feature: LensFeature = { kind: 'contrast', first: continuous[own], second: continuous[other], sign };
    pairs.push({ feature, strength: strengths[other] });
    correlations[other * count + own] = 0;
  }
  pairs.sort((a, b) => b.strength - a.strength);
  return pairs.slice(0, CONTRAST.most).map(({ feature }) => feature);
}

function readFeature(
  feature: LensFeature,
  { rows, width, values }: FeatureMatrix,
  earlier: readonly View[],
): Float64Array {
  const read = new Float64Array(rows);
  if (feature.kind === 'contrast') {
    const [first, second] = [earlier[feature.first].ranks, earlier[feature.second].ranks];
    for (let row = 0; row < rows; row++) read[row] = first[row] - feature.sign * second[row];
    return read;
  }
  const fill = feature.kind === 'value' ? feature.fill : 1;
  const showsValue = feature.kind === 'value';
  for (let row = 0, at = feature.column; row < rows; row++, at += width) {
    read[row] = Number.isNaN(values[at]) ? fill : showsValue ? values[at] : 0;
  }
  return read;
}

function fitLens(feature: LensFeature, sorted: Float64Array): Lens {
  const rows = sorted.length;
  const rank = fitScale(sorted, 'rank');
  const standard = fitScale(sorted, 'standard');
  const count = Math.min(rows, QUANTILES);
  const standardise = (warp: (value: number) => number): Scale => {
    // Standardising a flag would make its rare value an outlier, so it gets the spread of an even one.
    if (rank.ranks?.values.length === 2) {
      return { offset: warp(sorted[0]), spread: (warp(sorted[rows - 1]) - warp(sorted[0])) / 2 };
    }
    // Both extremes are among the quantiles, lest a feature that is nearly always one value seem constant.
    const quantiles = new Float64Array(count);
    for (let at = 0; at < count; at++) quantiles[at] = warp(sorted[Math.round((at * (rows - 1)) / (count - 1))]);
    return fitScale(quantiles, 'standard');
  };
  return {
    feature,
    rank,
    standard,
    standardRank: standardise((value) => applyScale(rank, value)),
    softened: standardise((value) => soften(applyScale(standard, value))),
  };
}

function look(lens: Lens, values: Float64Array): View {
  const [ranks, softened, mixed] = [0, 1, 2].map(() => new Float32Array(values.length));
  // A feature that was constant in training has no ranks, and shows nothing.
  for (let row = 0; row < values.length && lens.rank.ranks; row++) {
    // Flags and sparse counts mostly repeat the row before.
    if (row > 0 && values[row] === values[row - 1]) {
      ranks[row] = ranks[row - 1];
      softened[row] = softened[row - 1];
      mixed[row] = mixed[row - 1];
      continue;
    }
    const rank = applyScale(lens.rank, values[row]);
    ranks[row] = rank;
    softened[row] = applyScale(lens.softened, soften(applyScale(lens.standard, values[row])));
    mixed[row] = (applyScale(lens.standardRank, rank) + softened[row]) / 2;
  }
  return { ranks, softened, mixed };
}
