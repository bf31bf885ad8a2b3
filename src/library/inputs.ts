/** What a program may hand the library in place of a name or a path. */

import type { ModelDefinition } from '../core/definitions.js';
import { UserError } from '../core/errors.js';
import { checkOptions } from '../core/options.js';
import type { Table } from '../core/table.js';
import type { TableOptions } from '../data/tables/options.js';
import type { BuiltInMetric } from '../evaluation/measures/built-in.js';
import type { Comparison, Experiment, ModelSpec } from '../experiment/spec.js';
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

/** As in an experiment file, one item stands for a list of one. */
type OneOrMore<Item> = Item | readonly Item[];

type ListOption = 'positive' | 'negative' | 'ignore' | 'keep' | 'effort' | 'nominal' | 'missing' | 'notMissing';

/** How to read a table. A column or sheet may be given by its position from 1, and a class as a number or a boolean. */
export type TableOptionsInput = {
  [Key in keyof TableOptions]: Key extends ListOption
    ? OneOrMore<Label>
    : Key extends 'target' | 'group' | 'time' | 'sheet'
      ? string | number
      : TableOptions[Key];
};

type TracePaths = 'self' | 'normal' | 'anomalous';

export interface DatasetInput
  extends TableOptionsInput,
    Partial<Record<TracePaths, OneOrMore<string>>>,
    Omit<DatasetSpec, keyof TableOptions | TracePaths | 'source' | 'test' | 'loaded' | 'paired'> {
  source?: string | TableInput;
  test?: string | TableInput;
}

/** A measure, its key, or the path of its module. */
export type MetricInput = NonNullable<Comparison['metrics']>[number];

type ModulePath = `${string}${'/' | '\\'}${string}` | `${string}.${'js' | 'mjs' | 'cjs'}`;

/** Refuses a misspelt key. Text that is not known until the program runs is checked then. */
export type CheckedMetric<Metric> = Metric extends string
  ? string extends Metric
    ? Metric
    : Metric extends BuiltInMetric | ModulePath
      ? Metric
      : BuiltInMetric
  : Metric;

/**
 * A name or a module's path, with or without `:key=value`; a factory such as `knn`, or what it returns; or a class or
 * function that makes a plain model.
 */
export type ModelInput =
  string | { definition: ModelDefinition } | ((params: never) => object) | (new (...args: never) => object);

export interface ComparisonInput<Metric extends MetricInput = MetricInput>
  extends Omit<Comparison, 'datasets' | 'models' | 'metrics'> {
  /** By default, a line-up that suits each data set. */
  models?: readonly (ModelInput | (Omit<ModelSpec, 'name'> & { name: ModelInput }))[];
  /** The measures that tables show: keys, modules' paths, or measures. The first ranks the models. */
  metrics?: readonly CheckedMetric<Metric>[];
  datasets: readonly (string | TableInput | DatasetInput)[];
}

/** The keys of an experiment file. */
export type ExperimentInput<Metric extends MetricInput = MetricInput> = Omit<Experiment, 'comparisons'> &
  (ComparisonInput<Metric> | { comparisons: readonly ComparisonInput<Metric>[] });

export function toTable(data: TableInput): Table {
  if (!data?.rows)
    throw new UserError("The data must be { rows, labels } or a table, as from await loadTable('iris').");
  if ('target' in data)
    return { name: 'data', ignored: [], notes: [], cautions: [], ...(data as Partial<Table>) } as Table;
  checkOptions('rows and labels', data, ['rows', 'labels', 'positive']);
  const features = toTrainingFeatures(data.rows);
  return toTable({ ...features, target: toTarget(data.labels, features.rows, data.positive).target } as Table);
}

type CheckedDataset = Omit<DatasetSpec, 'source' | 'test'> & Pick<DatasetInput, 'source' | 'test'>;

/** Moves the tables that are already in memory to where tasks look for them. */
export function toDatasetSpec(given: string | TableInput | CheckedDataset): string | DatasetSpec {
  if (typeof given === 'string') return given;
  const { source, test, ...rest }: CheckedDataset = 'rows' in given ? { source: given } : given;
  if (typeof source !== 'object' && typeof test !== 'object') return { ...rest, source, test };
  if (typeof source !== 'object' || typeof test === 'string') {
    throw new UserError('Give the data and its test data both as paths, or both as tables.');
  }
  return { ...rest, loaded: { table: toTable(source), test: test && toTable(test) } };
}
