import type { MeasureDescription } from '../../core/study.js';
import { MEASURES } from './built-in.js';
import type { AnyMeasure } from './measure.js';

const descriptions = new Map<string, MeasureDescription>(MEASURES.map((measure) => [measure.key, measure]));

/** Registers a user's measure, since tables, charts and tests look measures up by key. */
export function introduceMeasure(description: MeasureDescription): void {
  descriptions.set(description.key, description);
}

/** The built-in measures, and those that a user has defined in this process. */
export function knownMeasures(): AnyMeasure[] {
  return [...descriptions.values()].filter((description): description is AnyMeasure => 'compute' in description);
}

export function describeMeasure(key: string): MeasureDescription {
  return descriptions.get(key) ?? { key, heading: key, explanation: '' };
}

/** What turns a measure into a score that is better when higher. */
export function directionOf(key: string): 1 | -1 {
  return describeMeasure(key).lowerIsBetter ? -1 : 1;
}
