import { clamp } from '../../core/arrays.js';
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

/** Cuts the end of an interval to what the metric can be: no score exceeds 1, and no share or cost is negative. */
export function possible(metric: string, value: number): number {
  const { percent, lowerIsBetter } = METRICS[metric] ?? {};
  return clamp(value, percent || lowerIsBetter ? 0 : -Infinity, percent || !lowerIsBetter ? 1 : Infinity);
}
