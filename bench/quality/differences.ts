/** How far one model is from another, with the uncertainty of that. */
import { mean } from '../../src/core/arrays.js';
import { correctedTTest } from '../../src/evaluation/statistics/corrected-t.js';

export interface Estimate {
  value: number;
  /** 95%. */
  interval: readonly number[];
}

/** The mean over data sets, with Student's t interval. */
export function overDatasets(values: readonly number[]): Estimate {
  const value = mean(values);
  return { value, interval: correctedTTest(values, 0)?.interval ?? [value, value] };
}

/** As in "+0.004 (-0.002 to +0.010), level". A difference whose interval holds 0 is level. */
export function describeDifference({ value, interval: [low, high] }: Estimate, lowerIsBetter = false): string {
  const signed = (number: number) => `${number < 0 ? '' : '+'}${number.toFixed(3)}`;
  const verdict = low <= 0 && high >= 0 ? 'level' : value < 0 === lowerIsBetter ? 'ahead' : 'behind';
  return `${signed(value)} (${signed(low)} to ${signed(high)}), ${verdict}`;
}

/** The mean of `ours` less `theirs`, paired by data set, and on how many ours is better. */
export function pairedDifference(ours: readonly number[], theirs: readonly number[], lowerIsBetter = false): string {
  const differences = ours.map((own, at) => own - theirs[at]);
  const wins = differences.filter((difference) => (lowerIsBetter ? difference < 0 : difference > 0)).length;
  return `${describeDifference(overDatasets(differences), lowerIsBetter)}; better on ${wins} of ${ours.length}`;
}
