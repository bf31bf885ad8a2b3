import type { Confusion, MeasureDescription } from '../../core/study.js';
import type { Outcomes } from '../confusion.js';
import type { Ranking } from '../ranking.js';

/** What is known of one model's answers on one test set. Which of the optional parts there are depends on the task. */
export interface Evidence {
  confusion: Confusion;
  /** The counts of each class against the rest. */
  outcomes: Outcomes[];
  /** With two classes: the positive or anomalous one, as an index into `confusion.labels`. */
  positive?: number;
  /** The rows in order of score: for the positive class or, with more than two, for each class against the rest. */
  rankings?: Ranking[];
  /** Each row's true class. */
  actual?: Int32Array;
  /** Each row's predicted class. */
  predicted?: Int32Array;
  /** Classifiers: rows x classes, each row summing to 1. */
  probabilities?: Float64Array;
  /** Detectors: one a row, and higher is more anomalous. */
  anomalyScores?: Float64Array;
  /** The cost of reading each row's module. */
  effort?: Float64Array;
  /** Traces: 1 for each one that equals a training trace. */
  isCopy?: Uint8Array;
  /** Streams: runs of non-self events, how many raised an alarm, and the events that passed before one did. */
  intrusions?: { count: number; found: number; eventsBeforeAlarm: number };
  /** Dated streams: how many days the scored events span. */
  days?: number;
}

export type Need = Exclude<keyof Evidence, 'confusion' | 'outcomes'>;

export type EvidenceWith<Needed extends Need> = Evidence & Required<Pick<Evidence, Needed>>;

export interface Measure<Needed extends Need = never, Key extends string = string> extends MeasureDescription {
  key: Key;
  /** The measure applies wherever the evidence has these parts. */
  needs?: readonly Needed[];
  /** Null where it is undefined, as precision is when nothing was flagged. */
  compute(evidence: EvidenceWith<Needed>): number | null;
}

export type AnyMeasure = Measure<Need>;

/** Gives `compute` the type that `needs` promises. */
export const measure = <Key extends string, Needed extends Need = never>(definition: Measure<Needed, Key>) =>
  definition;
