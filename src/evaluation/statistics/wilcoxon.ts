import jstat from 'jstat';
import { sum } from '../../core/arrays.js';
import { midranks, withoutNoise } from './ranks.js';
import { ALPHA } from './significance.js';

const MOST_EXACT_PAIRS = 50;

/**
 * Wilcoxon's two-sided signed-rank test. Zero differences are dropped and tied ones share their ranks. Up to 50
 * differences the p-value is exact, ties included; beyond that it is the normal approximation, corrected for ties.
 */
export function wilcoxon(differences: readonly number[]): { statistic: number; p: number; isPositive: boolean } {
  const nonZero = differences.filter((difference) => withoutNoise(difference) !== 0);
  const ranks = midranks(nonZero.map(Math.abs));
  const positive = sum(ranks.filter((_, index) => nonZero[index] > 0));
  const statistic = Math.min(positive, sum(ranks) - positive);
  const tail = ranks.length <= MOST_EXACT_PAIRS ? exactTail(ranks, statistic) : normalTail(ranks, statistic);
  return { statistic, p: Math.min(1, 2 * tail), isPositive: positive > statistic };
}

/** Whether the differences lie significantly above zero, by the two-sided test. */
export function isSignificantlyPositive(differences: readonly number[]): boolean {
  const { p, isPositive } = wilcoxon(differences);
  return isPositive && p < ALPHA;
}

/** The share of all ways to sign the ranks whose positive ones sum to at most `statistic`. */
function exactTail(ranks: readonly number[], statistic: number): number {
  // Shared ranks end in .5, so sums are counted in halves.
  const ways = new Float64Array(2 * statistic + 1);
  ways[0] = 1;
  for (const rank of ranks) {
    for (let halves = ways.length - 1; halves >= 2 * rank; halves--) ways[halves] += ways[halves - 2 * rank];
  }
  return sum(ways) / 2 ** ranks.length;
}

function normalTail(ranks: readonly number[], statistic: number): number {
  return jstat.normal.cdf(statistic, sum(ranks) / 2, Math.sqrt(sum(ranks.map((rank) => rank ** 2))) / 2);
}
