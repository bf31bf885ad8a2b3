import type { ParamValues } from './params.js';

/** What a user calls a kind of work. `detection` is on tables or traces. */
export type TaskName = 'classification' | 'detection' | 'stream';

/** All of a measure but how it is computed: what tables, charts, tests and the glossary need. */
export interface MeasureDescription {
  /** Its name in `--metrics` and in results. */
  key: string;
  heading: string;
  /** A sentence or two for the glossary. */
  explanation: string;
  lowerIsBetter?: boolean;
  /** A share from 0 to 1, shown as a percentage. */
  percent?: boolean;
  /** The least and greatest value, at which intervals are cut. Null is unbounded. */
  range?: readonly [number | null, number | null];
}

/** A metric over the `n` splits where it is defined. */
export interface MetricSummary {
  mean: number | null;
  sd: number | null;
  n: number;
}

/** Null where a metric is undefined, as precision is when nothing was flagged. */
export type MetricValues = Record<string, number | null>;

export interface ClassReport {
  label: string;
  support: number;
  precision: number | null;
  recall: number | null;
  f1: number | null;
}

/** One type of attack against all normal test traces, runs or folders. */
export interface AttackTypeReport {
  type: string;
  count: number;
  auc: number;
  recall: number;
}

/** Rows are actual classes, columns predicted ones. */
export interface Confusion {
  labels: string[];
  counts: number[][];
}

/** One data set and one model, as `--format json` prints it. */
export interface Result {
  dataset: string;
  model: string;
  /** The user's label, or the model with the settings that set it apart, as in `airs2:k=5`. Unique in a data set. */
  label: string;
  /** Its label on other data sets, where a setting has had no effect on this one. */
  labelAcross?: string;
  baseline: boolean;
  /** Every parameter, defaults included. */
  params: ParamValues;
  metrics: Record<string, MetricSummary>;
  /** The metrics of the summed confusion matrix. */
  pooled: MetricValues;
  perClass: ClassReport[];
  confusion: Confusion;
  /** Memory cells or detectors kept, as a mean over splits. */
  cells: number | null;
  /** Set for predictions made elsewhere, whose time is not known and is given as 0. */
  imported?: true;
  /** Means over splits. */
  seconds: { fit: number; predict: number };
  /** With a parameter search: the values chosen on each split. */
  tuned?: ParamValues[];
  /** Table models: how many parameter sets were tried, as a mean over splits. It is 1 without a search. */
  trials?: number;
  /** The score above which a detector alarms or a classifier with `threshold` says positive, as a mean over splits. */
  threshold?: number;
  /** Detectors: the share of normal test data that the threshold was to flag, and that it did flag over all splits. */
  falseAlarmRate?: { asked: number; expected?: number; obtained: number | null };
  /** With `--importance`: how much worse the ranking measure gets when a column is shuffled, largest first. */
  importance?: { column: string; mean: number | null; sd: number | null }[];
  /** Detection on traces: test traces that are copies of training traces. */
  copies?: number;
  /** Detection on traces, where the names of files or folders tell types of attack. */
  attackTypes?: AttackTypeReport[];
  /** Streams: metrics over time, as means over runs. */
  timeline?: Timeline;
  /** A Python model: the versions of Python and its packages, and the seed of each split, null where the job failed. */
  python?: { versions: Record<string, string>; seeds: (number | null)[] };
  /** The message of each failed job. */
  errors?: string[];
}

export interface Timeline {
  /** Where each window ends. */
  events: number[];
  /** Over all events up to the end of each window. In a study without `byWindow`, over each window alone. */
  metrics: Record<string, (number | null)[]>;
  /** Over each window alone. Studies of formats 1 and 2 lack it. */
  byWindow?: Record<string, (number | null)[]>;
}

/** A detector's scores, as counts between consecutive edges. */
export interface ScoreHistogram {
  edges: number[];
  normal: number[];
  anomalous: number[];
  threshold: number | null;
  /** The scores below the first edge and above the last. In formats 1 and 2 the last bin holds the top 1% instead. */
  outliers?: Record<'below' | 'above', { normal: number; anomalous: number; furthest: number }>;
}

export type Curve = [x: number, y: number][];

/** Training rows and cells, projected onto two dimensions. A label is an index into the confusion labels. */
export interface CellMap {
  axes: [string, string];
  /** Whether the axes mix columns, so that a radius no longer shows what a cell covers. */
  isProjection: boolean;
  rows: { x: number; y: number; label: number }[];
  cells: { x: number; y: number; label?: number; radius?: number }[];
}

/** A row or trace that a model got wrong on `wrong` of the `tested` splits that tested it. */
export interface Mistake {
  /** Its place in its file, from 1. */
  row: number;
  id?: string;
  actual: string;
  predicted: string;
  /** A classifier's score for the class that it predicted, or a detector's score. */
  score: number;
  wrong: number;
  tested: number;
}

/** What charts and statistical tests need beyond a result. */
export interface ResultDetails {
  /** The parameters the user set. Results of one model that differ in these form a grid. */
  given: ParamValues;
  /** Each metric on each split, in the same order for every model of a data set. */
  splits: Record<string, (number | null)[]>;
  /** Two classes only, from the predictions of all splits, thinned to at most 100 points. */
  roc?: Curve;
  precisionRecall?: Curve;
  /** Classifiers: for each tenth of the probability scale that has rows, the mean probability and how often it came true. */
  reliability?: { predicted: number; observed: number; count: number }[];
  scoreHistogram?: ScoreHistogram;
  cellMap?: CellMap;
  /** How many splits tested a row, as a mean over the rows that were tested. */
  testsPerRow?: number;
  /** The worst few, of each class in turn. */
  mistakes?: Mistake[];
  /** How many rows were wrong at least once. */
  mistakeCount?: number;
}

export interface DatasetSummary {
  name: string;
  task: TaskName;
  /** Its size, target and positive class, in a sentence. */
  description: string;
  /** SHA-256 of the data as parsed. */
  checksum: string;
  /** Equal for tables whose tested rows differ only in spelling and order. The tests count such tables once. */
  fingerprint?: string;
  /** How it was split, as in "10-fold stratified cross-validation, 3 repeats". */
  protocol: string;
  /** The protocol's options, as in "holdout=0.3". Only data sets that agree in them are compared. */
  askedProtocol?: string;
  /** Set where it was trained on other versions or projects. Only data sets that agree in this are compared. */
  across?: 'versions' | 'projects';
  /** False when the splits all test the same data, so that their spread says nothing about new data. */
  variesTestData: boolean;
  /** Under repeats: a number for each split, which splits with the same test rows share. */
  testSets?: number[];
  /** Test size over training size, for the corrected t-test. 0 when splits are independent runs. */
  testTrainRatio: number;
  /** The metric that orders the leaderboard. */
  rankBy: string;
  /** With `--importance`: the measure whose fall it gives. That is `rankBy`, unless a user's own measure ranks. */
  importanceBy?: string;
  /** The metrics that tables show, in order. */
  shown: string[];
  /** The metrics that the user named. Each gets the statistical tests, which otherwise only `rankBy` does. */
  askedMetrics?: string[];
  /** For a metric, what a table that shows it must say. */
  metricNotes?: Record<string, string>;
  /** With two classes, the one that precision and recall refer to. */
  positive?: string;
  /** The family of public files that a table was read as. */
  profile?: string;
  notes: string[];
  /** What bears on whether the figures can be trusted. Every output shows these beside them. */
  cautions?: string[];
  /** Where the output folder holds its predictions and splits. */
  files?: { predictions?: string; splits?: string };
}

/** Everything that one run of an experiment found: plain JSON, from which every table and report is drawn. */
export interface Study {
  title: string;
  /** The package version that ran it. */
  version: string;
  /** The experiment as it ran, to be shown verbatim. */
  settings: unknown;
  /** The user's own measures. */
  measures?: MeasureDescription[];
  /** The model that the others are tested against, as the user named it. By default it is the leader. */
  reference?: string;
  datasets: DatasetSummary[];
  /** Data sets that were asked for and could not take part. */
  passedOver?: { name: string; reason: string }[];
  /** By data set, best first. */
  results: (Result & { details: ResultDetails })[];
  jobs: { run: number; reused: number; failed: number };
}
