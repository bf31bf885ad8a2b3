/** Results as the library returns them: only the key of a built-in measure, or one of `Own`, names a metric. */
import type * as stored from '../core/study.js';
import type { BuiltInMetric } from '../evaluation/measures/built-in.js';

type WithMetrics<Result, Key extends string> = Omit<Result, 'metrics' | 'pooled'> & {
  /** A measure that does not apply to the data, as `popt` without an effort column, is absent. */
  metrics: Record<Key, stored.MetricSummary>;
  /** The metrics of the summed confusion matrix. */
  pooled: Record<Key, number | null>;
};

export type Result<Own extends string = never> = WithMetrics<stored.Result, BuiltInMetric | Own>;

export type ResultDetails<Own extends string = never> = Omit<stored.ResultDetails, 'splits'> & {
  /** Each metric on each split, in the same order for every model of a data set. */
  splits: Record<BuiltInMetric | Own, (number | null)[]>;
};

export type Study<Own extends string = never> = Omit<stored.Study, 'results'> & {
  /** By data set, best first. */
  results: (Result<Own> & { details: ResultDetails<Own> })[];
};

/** The key that an entry of `metrics` adds. That of a module, given by its path, could be any. */
export type OwnKey<Metric> = Metric extends { key: infer Key extends string }
  ? Key
  : Metric extends BuiltInMetric
    ? never
    : string;
