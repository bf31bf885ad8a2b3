/** What a program may hand the library in place of a name or a path. */
import { UserError } from '../core/errors.js';
import { checkOptions } from '../core/options.js';
import type { Table } from '../core/table.js';
import type { Comparison, Experiment } from '../experiment/spec.js';
import { type Label, type Row, toTarget, toTrainingFeatures } from '../preprocess/rows.js';
import type { DatasetSpec } from '../tasks/spec.js';

export interface PlainData {
  rows: readonly Row[];
  labels: ArrayLike<Label>;
  /** The defective or anomalous class. Of two, the default is the rarer. */
  positive?: Label;
}

/** A table from `loadTable`, or rows and their labels. */
export type TableInput = Table | PlainData;

export interface DatasetInput extends Omit<DatasetSpec, 'source' | 'test' | 'loaded' | 'paired'> {
  source?: string | TableInput;
  test?: string | TableInput;
}

/** A measure, its key, or the path of its module. */
export type MetricInput = NonNullable<Comparison['metrics']>[number];

export interface ComparisonInput<Metric extends MetricInput = MetricInput> extends Omit<Comparison, 'datasets'> {
  metrics?: readonly Metric[];
  datasets: readonly (string | TableInput | DatasetInput)[];
}

/** The keys of an experiment file. */
export type ExperimentInput<Metric extends MetricInput = MetricInput> = Omit<Experiment, 'comparisons'> &
  (ComparisonInput<Metric> | { comparisons: readonly ComparisonInput<Metric>[] });

export function toTable(data: TableInput): Table {
  if ('target' in data)
    return { name: 'data', ignored: [], notes: [], cautions: [], ...(data as Partial<Table>) } as Table;
  checkOptions('rows and labels', data, ['rows', 'labels', 'positive']);
  const features = toTrainingFeatures(data.rows);
  return toTable({ ...features, target: toTarget(data.labels, features.rows, data.positive).target } as Table);
}

/** Moves the tables that are already in memory to where tasks look for them. */
export function toDatasetSpec(given: ComparisonInput['datasets'][number]): string | DatasetSpec {
  if (typeof given === 'string') return given;
  const { source, test, ...rest }: DatasetInput = 'rows' in given ? { source: given } : given;
  if (typeof source !== 'object' && typeof test !== 'object') return { ...rest, source, test };
  if (typeof source !== 'object' || typeof test === 'string') {
    throw new UserError('Give the data and its test data both as paths, or both as tables.');
  }
  return { ...rest, loaded: { table: toTable(source), test: test && toTable(test) } };
}
