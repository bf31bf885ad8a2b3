import { clamp } from '../../core/arrays.js';
import type { DatasetSummary, Result } from '../../core/study.js';
import { describeMeasure } from '../measures/descriptions.js';

/** A result's mean, or null if it cannot be compared: a mean over the jobs that did not fail would be biased. */
export function comparableMean({ metrics, errors }: Result, metric: string): number | null {
  return errors?.length ? null : (metrics[metric]?.mean ?? null);
}

/** Clips the end of an interval to the measure's range. */
export function possible(metric: string, value: number): number {
  const { percent, range: [least, greatest] = percent ? [0, 1] : [] } = describeMeasure(metric);
  return clamp(value, least ?? -Infinity, greatest ?? Infinity);
}

/** Equal for data sets with the same content, which count once in the tests. */
export function identityOf({ fingerprint, checksum }: DatasetSummary): string {
  return fingerprint ?? checksum;
}

/** A model's name in every data set of a study. */
export function sharedLabel({ label, labelAcross }: Result): string {
  return labelAcross ?? label;
}
