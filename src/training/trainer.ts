/** What `train` and `predict` need of each kind of model. */
import type { Sharing } from '../core/pieces.js';
import type { Random } from '../core/random.js';
import type { TableOptions } from '../data/tables/options.js';
import type { TraceOptions } from '../data/traces/format-names.js';
import type { FittedClassifier } from '../estimators/fitted-classifier.js';
import type { ColumnReason } from '../estimators/reasons.js';
import type { FittedTableDetector } from '../estimators/table-detector.js';
import type { FittedTraceDetector } from '../estimators/trace-detector.js';
import type { TraceExplanation } from '../estimators/traces/explanation.js';
import type { DatasetSpec } from '../tasks/spec.js';
import type { JobData, LineUp, Model } from '../tasks/task.js';

export type FittedModel = FittedClassifier | FittedTableDetector | FittedTraceDetector;

export interface Trainer<Data extends JobData = JobData, Learner = Model, Fitted = FittedModel> {
  /** The notes say what was read, then what the user should know of it. The line-up's first model is the default. */
  load(spec: DatasetSpec): Promise<{ data: Data; notes: string[]; lineUp: LineUp }>;
  /** Fits on all of the data. */
  fit(data: Data, model: Learner, random: Random, sharing?: Sharing): Fitted;
  /** What the user should know of a fit. */
  notesOn(model: Fitted): string[];
  /** Scores one input, so that a model file with a right checksum and wrong contents fails before it is used. */
  tryOut(model: Fitted): void;
  /** A saved model's answers for a file. */
  predict(model: Fitted, source: string, options: PredictOptions): AsyncGenerator<PredictionBatch>;
}

export interface PredictOptions extends TableOptions, TraceOptions {
  explain?: boolean;
  /** Answers only for this many rows, the riskiest first. With `effort`, risk is for each unit of that column. */
  top?: number;
  /** How many cores may share a large table; all of them by default. */
  jobs?: number;
  /** The user's module that the model was loaded with, which each process must load too. */
  allowModel?: string;
}

/** A cell that fired for a row. `at` is its centre in the user's units, over the columns that it sees. */
export interface FiredCell {
  cell: number;
  response: number;
  class?: string;
  at: Record<string, number | string>;
}

export interface Prediction {
  /** The columns of the input that the model does not read. */
  identifiers: string[];
  prediction: string;
  scores: number[];
  reasons?: ColumnReason[];
  cells?: FiredCell[];
  explanation?: TraceExplanation;
}

export interface PredictionBatch {
  identifierNames: string[];
  /** A classifier's classes. A detector has one score. */
  classes?: string[];
  rows: Prediction[];
  notes: string[];
}
