/** `aisbench/models`: the part of the library that needs no Node built-in, and so runs in a browser too. */

export type {
  Cells,
  ClassifierDefinition,
  ColumnEffects,
  Firing,
  TableDetectorDefinition,
  TraceDetectorDefinition,
} from '../core/definitions.js';
export { UserError } from '../core/errors.js';
export type {
  FeatureMatrix,
  /** @deprecated Use `FeatureMatrix`. */
  FeatureMatrix as Shapes,
  LabelledMatrix,
  /** @deprecated Use `LabelledMatrix`. */
  LabelledMatrix as LabelledShapes,
  TrainingMatrix,
} from '../core/matrix.js';
export { choice, flag, integer, real } from '../core/params.js';
export type { Path, Paths } from '../core/paths.js';
export type { Random } from '../core/random.js';
export type { Column, Table } from '../core/table.js';
export type { SelfTraces, TraceSet } from '../core/traces.js';
export { type Classifier, type ClassifierFactory, defineClassifier } from '../estimators/classifier.js';
export type { FittedClassifier } from '../estimators/fitted-classifier.js';
export { asMljs } from '../estimators/mljs.js';
export type { ColumnReason } from '../estimators/reasons.js';
export { defineStreamLearner, type StreamLearner } from '../estimators/stream-learner.js';
export { defineTableDetector, type FittedTableDetector, type TableDetector } from '../estimators/table-detector.js';
export { defineTraceDetector, type FittedTraceDetector, type TraceDetector } from '../estimators/trace-detector.js';
export type { TraceExplanation } from '../estimators/traces/explanation.js';
export { defineMeasure } from '../evaluation/measures/define.js';
export type { Evidence, Measure } from '../evaluation/measures/measure.js';
export type { Label, Row, Rows } from '../preprocess/rows.js';
export * from './built-in.js';
export { type ClusterOptions, cluster } from './network/ainet-clusters.js';
export type { Clustering } from './network/clustering.js';
