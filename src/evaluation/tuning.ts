/** Scores the candidates of a parameter search by cross-validation inside the training rows. */
import { argMax, concatenate } from '../core/arrays.js';
import { UserError, unknownChoice } from '../core/errors.js';
import { choice, identifier, integer, type Params } from '../core/params.js';
import type { Random } from '../core/random.js';
import { directionOf, knownMeasures } from './measures/descriptions.js';
import { measureAll } from './measures/evidence.js';
import type { AnyMeasure, Evidence } from './measures/measure.js';
import { type Classified, type ClassifySplit, classifyOutOfFold } from './out-of-fold.js';
import type { Split } from './splits.js';

/** The parameters of a search, which every classifier and table detector takes. */
export const tuningParams = {
  tune: choice({
    summary: 'search for parameters by cross-validation inside the training data',
    choices: ['none', 'grid', 'random'],
    default: 'none',
  }),
  tuneFolds: integer({
    summary: 'inner folds; auto is 5, or 3 for a threshold on 200 rows or more and a search on 2,000 or more',
    default: 'auto',
    words: ['auto'],
    min: 2,
    max: 100,
  }),
  tuneTrials: integer({
    summary: 'combinations that a random search tries; a grid divides its ranges as finely as this allows',
    default: 20,
    min: 1,
    max: 10_000,
  }),
  tuneMetric: identifier({
    summary:
      'what a search optimises; auto is AUC for a detector or with threshold=mcc, MCC with a rare class, else accuracy',
    default: 'auto',
    legal: 'auto or the key of a measure',
  }),
};

export type TuningParams = Params<typeof tuningParams>;

/** From this many rows on, three folds decide as well as five, at half the cost. */
const MANY_ROWS = { threshold: 200, search: 2000, calibration: Infinity };

export function innerFoldCount({ tuneFolds }: TuningParams, purpose: keyof typeof MANY_ROWS, rows: number): number {
  if (tuneFolds !== 'auto') return tuneFolds;
  return rows >= MANY_ROWS[purpose] ? 3 : 5;
}

/** The built-in or user's measure that a model's `tuneMetric` names. */
export function findTuneMeasure(model: string, key: string): AnyMeasure {
  const measures = knownMeasures();
  const measure = measures.find((known) => known.key === key);
  if (!measure) throw unknownChoice(`${model} tuneMetric`, key, ['auto', ...measures.map((known) => known.key)]);
  return measure;
}

/** Refuses a measure that needs what this kind of model or data does not give, such as `popt` without module sizes. */
export function checkTuneMeasure(model: string, { key, needs = [] }: AnyMeasure, evidence: Evidence): void {
  const lacking = needs.filter((need) => evidence[need] === undefined);
  if (lacking.length === 0) return;
  if (lacking.join() === 'probabilities' && !evidence.anomalyScores) {
    throw new UserError(
      `${model}: tuneMetric=${key} needs probabilities, and this model gives none. Add calibrate=sigmoid, or choose another measure.`,
    );
  }
  const remedy = lacking.join() === 'effort' ? 'Name a size column with --effort.' : 'Choose another measure.';
  throw new UserError(`${model}: tuneMetric=${key} cannot be measured on this data. ${remedy}`);
}

/** How the candidates of one search are compared. */
export interface Contest {
  model: string;
  /** Of every row of the table. */
  labels: Int32Array;
  splits: readonly Split[];
  measure: AnyMeasure;
  evidenceOf(answers: Classified & { rows: Int32Array }): Evidence;
}

/**
 * The position of the candidate whose pooled out-of-fold predictions measure best; the first of equals. All candidates meet
 * the same folds and the same random streams. One whose measure is undefined loses to any other.
 */
export function bestCandidate(
  { model, labels, splits, measure, evidenceOf }: Contest,
  candidates: readonly ClassifySplit[],
  random: Random,
): number {
  const rows = concatenate(splits.map(({ test }) => test));
  return argMax(
    candidates.map((classify) => {
      const evidence = evidenceOf({ ...classifyOutOfFold(labels, splits, random, classify), rows });
      checkTuneMeasure(model, measure, evidence);
      const value = measureAll(evidence, [measure])[measure.key];
      return value === null ? -Infinity : directionOf(measure.key) * value;
    }),
  );
}
