import jstat from 'jstat';
import { mean, variance } from '../../core/arrays.js';
import { withoutNoise } from './ranks.js';
import { ALPHA } from './significance.js';

export interface TTest {
  t: number;
  /** Two-sided. */
  p: number;
  /** The 95% confidence interval of the mean. */
  interval: [low: number, high: number];
}

/**
 * The corrected resampled t-test of Nadeau and Bengio, "Inference for the Generalization Error": is the mean of
 * `values`, one for each split, zero? Splits share training rows, so the variance of their mean is not s²/n but about
 * s²(1/n + test/train). A ratio of 0 gives Student's test, for independent runs.
 *
 * Null when the values do not vary: that leaves the error unknown, not zero.
 */
export function correctedTTest(values: readonly number[], testTrainRatio: number): TTest | null {
  if (values.length < 2) return null;
  const error = Math.sqrt(variance(values) * (1 / values.length + testTrainRatio));
  if (withoutNoise(error) === 0) return null;
  const centre = mean(values);
  const freedom = values.length - 1;
  const t = centre / error;
  const margin = error * jstat.studentt.inv(1 - ALPHA / 2, freedom);
  return { t, p: 2 * jstat.studentt.cdf(-Math.abs(t), freedom), interval: [centre - margin, centre + margin] };
}
