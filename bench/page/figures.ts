/** Measurements in words. */
import { isReading, type Outcome, type Reading } from '../case.js';

export const MEGABYTE = 1e6;

const rounded = (value: number, digits: number): string =>
  value.toLocaleString('en', { maximumSignificantDigits: digits });

export const count = (value: number): string => Math.round(value).toLocaleString('en');
export const time = (seconds: number): string =>
  seconds < 1 ? `${rounded(1000 * seconds, 3)} ms` : `${rounded(seconds, 3)} s`;
export const memory = (bytes: number | null): string => (bytes === null ? '' : `${rounded(bytes / MEGABYTE, 3)} MB`);
export const times = (ratio: number): string => `${rounded(ratio, 3)}x`;

/** Accuracy where there is one, and otherwise AUC. */
export const qualityOf = ({ accuracy, auc }: Reading): number => accuracy ?? auc ?? Number.NaN;

export const quality = (reading: Reading): string =>
  Number.isNaN(qualityOf(reading)) ? '' : qualityOf(reading).toFixed(3);

/** Shows a reading, or says in a word why there is none. */
export function shown(outcome: Outcome | undefined, show: (reading: Reading) => string): string {
  if (!outcome) return 'not run';
  if (isReading(outcome)) return show(outcome);
  if ('over' in outcome) return `over ${outcome.over} s`;
  return 'missing' in outcome ? 'missing' : 'failed';
}
