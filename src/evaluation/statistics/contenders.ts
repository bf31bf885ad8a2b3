import { METRICS } from '../../core/metric-names.js';
import type { Result } from '../../core/study.js';

/** What turns a metric into a score that is better when higher. */
export function directionOf(metric: string): 1 | -1 {
  return METRICS[metric]?.lowerIsBetter ? -1 : 1;
}

/** A result's mean, or null if it cannot be compared: a mean over the jobs that did not fail would be biased. */
export function comparableMean({ metrics, errors }: Result, metric: string): number | null {
  return errors?.length ? null : (metrics[metric]?.mean ?? null);
}
