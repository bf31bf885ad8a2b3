import { argMax, clamp, mean, sum } from '../core/arrays.js';
import type { Curve, ResultDetails, ScoreHistogram } from '../core/study.js';
import type { Ranking } from './ranking.js';

const MOST_POINTS = 100;
const BINS = 30;

export function rankingCurves(ranking: Ranking): Pick<ResultDetails, 'roc' | 'precisionRecall'> {
  const { truePositives, falsePositives, positives, negatives } = ranking;
  if (positives === 0 || negatives === 0) return {};
  const roc: Curve = [[0, 0]];
  const precisionRecall: Curve = [];
  let drawnTo = Number.NEGATIVE_INFINITY;
  for (const [cut, found] of truePositives.entries()) {
    const recall = found / positives;
    const alarmRate = falsePositives[cut] / negatives;
    // Both rates only grow, so their sum measures the distance along the curve.
    if (recall + alarmRate - drawnTo < 2 / (MOST_POINTS - 4) && cut < truePositives.length - 1) continue;
    drawnTo = recall + alarmRate;
    roc.push([round(alarmRate), round(recall)]);
    precisionRecall.push([round(recall), round(found / (found + falsePositives[cut]))]);
  }
  // Average precision counts the first threshold's precision from recall 0 on, and so does the curve.
  if (precisionRecall[0][0] > 0) precisionRecall.unshift([0, precisionRecall[0][1]]);
  return { roc, precisionRecall };
}

const round = (share: number): number => Math.round(share * 1e4) / 1e4;

/**
 * The bins span the threshold and the bulk of each class. Scores beyond are counted apart as outliers, since a few of
 * them would squeeze all the rest into one bin.
 */
export function scoreHistogram(scores: Float64Array, labels: Int32Array, thresholds: number[]): ScoreHistogram {
  const threshold = thresholds.length > 0 ? mean(thresholds) : null;
  const classes = [0, 1].map((label) => scores.filter((score, row) => labels[row] === label && Number.isFinite(score)));
  const [bulk, whole] = [bulkOf, endsOf].map((rangeOf) => classes.flatMap((own) => rangeOf(own.sort())));
  const ends = [...(new Set(bulk).size > 1 ? bulk : whole), threshold ?? Number.NaN].filter(Number.isFinite);
  const low = ends.length > 0 ? Math.min(...ends) : 0;
  const high = Math.max(...ends) > low ? Math.max(...ends) : low + 1;
  const counts = { normal: new Array<number>(BINS).fill(0), anomalous: new Array<number>(BINS).fill(0) };
  const [below, above] = [low, high].map((furthest) => ({ normal: 0, anomalous: 0, furthest }));
  for (const [row, score] of scores.entries()) {
    const kind = labels[row] === 1 ? 'anomalous' : 'normal';
    if (score < low) below[kind]++;
    else if (score > high) above[kind]++;
    else counts[kind][Math.min(BINS - 1, Math.floor((BINS * (score - low)) / (high - low)))]++;
    below.furthest = Math.min(below.furthest, score);
    above.furthest = Math.max(above.furthest, score);
  }
  const edges = Array.from({ length: BINS + 1 }, (_, bin) => low + ((high - low) * bin) / BINS);
  return { edges, ...counts, threshold, outliers: { below, above } };
}

const endsOf = (sorted: Float64Array): number[] => (sorted.length > 0 ? [sorted[0], sorted[sorted.length - 1]] : []);

/** The least and greatest value within Tukey's outer fences, which lie three interquartile ranges past the quartiles. */
function bulkOf(sorted: Float64Array): number[] {
  const [first, third] = [0.25, 0.75].map((share) => sorted[Math.round(share * (sorted.length - 1))]);
  const reach = 3 * (third - first);
  return endsOf(sorted.filter((value) => value >= first - reach && value <= third + reach));
}

const RELIABILITY_BINS = 10;

/** Of the positive class's probability or, without one, of the likeliest class's. `scores` is rows x classes. */
export function reliabilityCurve(
  scores: Float64Array,
  labels: Int32Array,
  positive: number | undefined,
): ResultDetails['reliability'] {
  const classes = scores.length / labels.length;
  const bins = Array.from({ length: RELIABILITY_BINS }, () => ({ total: 0, hits: 0, count: 0 }));
  for (let row = 0; row < labels.length; row++) {
    const label = positive ?? argMax(scores.subarray(row * classes, (row + 1) * classes));
    const probability = scores[row * classes + label];
    const bin = bins[clamp(Math.floor(probability * RELIABILITY_BINS), 0, RELIABILITY_BINS - 1)];
    bin.total += probability;
    bin.hits += Number(labels[row] === label);
    bin.count++;
  }
  return bins
    .filter(({ count }) => count > 0)
    .map(({ total, hits, count }) => ({ predicted: round(total / count), observed: round(hits / count), count }));
}

/** The expected calibration error (Naeini et al., 2015): the mean gap between probability and outcome, over the bins. */
export function calibrationError(bins: NonNullable<ResultDetails['reliability']>): number {
  const gaps = bins.map(({ predicted, observed, count }) => count * Math.abs(predicted - observed));
  return sum(gaps) / sum(bins.map(({ count }) => count));
}
