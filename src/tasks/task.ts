/**
 * The main types of a study. A task is a kind of work: it loads data sets and runs jobs. A job is one model on one split of
 * a data set, and the data set scores what its jobs return.
 */
import type { ModelKind } from '../core/definitions.js';
import type { ParamValues } from '../core/params.js';
import type { CellMap, DatasetSummary, Result, ResultDetails } from '../core/study.js';
import type { Classifier } from '../estimators/classifier.js';
import type { StreamLearner } from '../estimators/stream-learner.js';
import type { TableDetector } from '../estimators/table-detector.js';
import type { TraceDetector } from '../estimators/trace-detector.js';
import type { AnyMeasure, Evidence } from '../evaluation/measures/measure.js';
import type { Classified } from '../evaluation/out-of-fold.js';
import type { SplitRecipe } from '../evaluation/protocols.js';
import type { Split } from '../evaluation/splits.js';
import type { StreamOutcome } from '../evaluation/stream.js';
import type { ModelFactory } from '../models/registry.js';
import type { DatasetSpec, ProtocolSpec } from './spec.js';

/** A model with its parameters checked, ready to fit. */
export type Model = Classifier | TableDetector | TraceDetector | StreamLearner;

export interface Task<Data extends JobData = JobData, Learner = Model> {
  /** The kinds of model that can do it, in the order to look for a name. */
  modelKinds: readonly ModelKind[];
  load(spec: DatasetSpec, protocol: ProtocolSpec, seed: number): Promise<Dataset<Data>>;
  /** Wraps a user's model that was not written with `defineClassifier` or its siblings. */
  adopt(exported: unknown): ModelFactory;
  run(job: Job<Data>, model: Learner): JobResult | Promise<JobResult>;
}

/** The models that run when the user names none, and what they are all given on this data. */
export interface LineUp {
  models: string[];
  params?: ParamValues;
  /** The note that explains those parameters. */
  note?: string;
  /** The note for a model that the user names, which does not get those parameters. */
  noteOnNamed?(model: string): string;
}

/** What to say if a model that the user named leaves unset what the line-up would set. A ready-made one sets everything. */
export function notesOnNamed({ params = {}, noteOnNamed }: LineUp, models: readonly ModelEntry[]): string[] {
  const lacking = models.find(
    ({ given, live }) => typeof live !== 'object' && Object.keys(params).some((key) => !(key in given)),
  );
  return lacking && noteOnNamed ? [noteOnNamed(lacking.name)] : [];
}

/** Data with its splits, which are the same for every model of a comparison. */
export interface Dataset<Data extends JobData = JobData> {
  summary: Omit<DatasetSummary, 'checksum'>;
  data: Data;
  splits: SplitRecipe[];
  /** How many values or calls it holds in memory. */
  valueCount: number;
  lineUp: LineUp;
  /** The measures that can rank models on it fairly, the usual one first. */
  rankings: string[];
  /** Whether its jobs can measure how much each column matters: the columns, or why not. */
  importance: { columns: string[] } | { objection: string };
  /** The evidence of an empty test set. Its keys show which measures apply. */
  blankEvidence: Evidence;
  /** Absent if jobs return counts instead of predictions, as on a stream. */
  truth?: GroundTruth;
  /** Refuses a model of the right kind that still cannot read this data. */
  admit?(model: Model): void;
  /** Its part of a model's result, from the job of each split. */
  score(
    jobs: readonly JobResult[],
    measures: readonly AnyMeasure[],
  ): Pick<Result, 'metrics' | 'pooled' | 'perClass' | 'confusion' | 'copies' | 'timeline' | 'attackTypes'> & {
    details: Omit<ResultDetails, 'given'>;
  };
}

/** What is known of a data set's rows or traces, and how answers about them are measured. */
export interface GroundTruth {
  classes: string[];
  labels: Int32Array;
  focus: number | undefined;
  /** A classifier gives one for each class, and a detector just one. */
  scoresPerRow: number;
  ids?: readonly string[];
  /** Each row's place in its file, from 1, where that is not its place here. */
  rowNumbers?: Int32Array;
  copies?: number;
  testRows(split: SplitRecipe): Int32Array;
  /** Where the rows come from several files: each of them, in order, with the tested one last. */
  parts?: readonly { name: string; rows: number }[];
  /** Only tables have it. */
  splitOf?(split: SplitRecipe): Split;
  evidenceOf(answers: Answers): Evidence;
}

export interface Answers extends Classified {
  rows: Int32Array;
}

/** What a job needs of its data set: plain data, and only what decides results, so a renamed file keeps its jobs. */
export interface JobData {
  kind: ModelKind;
  /** How many values a table holds. */
  size?: number;
  /** A file that the job reads for itself. */
  path?: string;
}

/** A model as a study lists it: one row of the results, and the plain data from which a job builds the model. */
export interface ModelEntry {
  name: string;
  /** Unique within a data set. */
  label: string;
  /** The parameters to build it with, as they were typed. */
  given: Record<string, unknown>;
  /** A user's own module: its absolute path, and a hash of its code. */
  module?: { path: string; hash: string };
  /** The same for the module of the user's own measure, if `tuneMetric` names one. */
  measure?: { path: string; hash: string };
  python?: PythonClass;
  /** What a program passed in place of a name: a model, or what makes one. Its jobs cannot leave this process. */
  live?: object;
  /** Predictions made elsewhere, for each split. Such an entry has no jobs. */
  imported?: Classified[];
  /** Every parameter, and those that the user set. Planning fills these in when it checks the model. */
  params: ParamValues;
  settings: ParamValues;
  baseline?: boolean;
  isTunable?: boolean;
  /** The settings that the label leaves out. Undefined where the label is the user's own. */
  hidden?: string[];
}

/** The class of a `python:` model. Planning fills in `versions` and `hash`. */
export interface PythonClass {
  /** Where a local module is looked for. */
  folder: string;
  module: string;
  name: string;
  /** Of Python and of the packages that the class uses. */
  versions?: Record<string, string>;
  /** Of the class, those versions and its local files. */
  hash?: string;
  /** Those local files. */
  files?: string[];
}

/** One model on one split, as plain data. */
export interface Job<Data extends JobData = JobData> {
  data: Data;
  model: ModelEntry;
  split: SplitRecipe;
  seed: number;
  /** Whether to draw the model's cells over the data, for a report. */
  mapsCells: boolean;
  /** The measure by which to find each column's importance, if that is asked for. */
  importanceBy?: string;
}

export interface JobResult {
  /** A job has an answer for each test row, or a stream's counts, or the message of its failure. */
  answers?: Classified;
  stream?: StreamOutcome;
  error?: string;
  /** The seed that a Python model was given. */
  seed?: number;
  seconds: { fit: number; predict: number };
  cells?: number;
  threshold?: number;
  /** The share of new normal data that held-out data puts above the threshold. */
  expectedFalseAlarmRate?: number;
  /** The values that a search chose. */
  tuned?: ParamValues;
  /** How many parameter sets a table model tried. */
  trials?: number;
  cellMap?: CellMap;
  /** For each column, how much worse the model does when it is shuffled. */
  importance?: Float64Array;
  /** The parameters that were set and had no effect, each with the reason. */
  idle?: Record<string, string>;
  notes?: string[];
}

export function fitThenPredict<Fitted>(
  fit: () => Fitted,
  predict: (fitted: Fitted) => Classified,
): [Fitted, JobResult & { answers: Classified }] {
  const started = performance.now();
  const fitted = fit();
  const fittedAt = performance.now();
  const answers = predict(fitted);
  return [
    fitted,
    { answers, seconds: { fit: (fittedAt - started) / 1e3, predict: (performance.now() - fittedAt) / 1e3 } },
  ];
}

/** One split for each repeat: the same test data, with new random draws. */
export function repeatedSplits(repeats: number): SplitRecipe[] {
  return Array.from({ length: repeats }, (_, repeat) => ({ type: 'fixed', repeat, fold: 0 }));
}
