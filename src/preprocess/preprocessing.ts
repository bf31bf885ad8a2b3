import { range } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import type { Grouping } from '../core/grouping.js';
import type { FeatureMatrix } from '../core/matrix.js';
import { type Params, resolveParams } from '../core/params.js';
import type { Column, Features } from '../core/table.js';
import { coding } from './steps/coding.js';
import { correlatedColumns } from './steps/correlated-columns.js';
import { imputation } from './steps/imputation.js';
import { learnedDistance } from './steps/learned-distance.js';
import { levelsOf, oneHot } from './steps/one-hot.js';
import { rareCategories } from './steps/rare-categories.js';
import { rounding } from './steps/rounding.js';
import { scaling } from './steps/scaling.js';
import type { PlacedValue, RowMajor, Step, StepSettings, Supervision } from './steps/step.js';
import { strays } from './steps/strays.js';
import { targetEncoding } from './steps/target-encoding.js';
import { usefulColumns } from './steps/useful-columns.js';
import { TrainingRows } from './training-rows.js';

/** In the order in which they run. A new step is a file in steps/ and a line here. */
const STEPS = [
  usefulColumns,
  rounding,
  correlatedColumns,
  targetEncoding,
  rareCategories,
  strays,
  scaling,
  imputation,
  coding,
  oneHot,
  learnedDistance,
] as const;

/** The parameters of the steps, as one schema. */
export type StepSchema = SchemaOf<typeof STEPS>;
type SchemaOf<Steps> = Steps extends readonly [{ params?: infer Schema }, ...infer Rest]
  ? Schema & SchemaOf<Rest>
  : unknown;

const stepsFor = (hasLabels: boolean): Step[] => STEPS.filter(({ needsLabels }) => hasLabels || !needsLabels) as Step[];

/** The parameters that the steps add to a classifier's, or to a detector's. */
export function stepParams(hasLabels: boolean): StepSchema {
  return Object.assign({}, ...stepsFor(hasLabels).map(({ params }) => params));
}

const DEFAULTS = resolveParams({ name: 'preprocessing', params: stepParams(true) });

/** What was learned from training rows to turn raw rows into a feature matrix. */
export interface Preprocessing {
  /** The steps that had something to do. */
  steps: { name: string; learned: unknown }[];
  levels: Int32Array;
  names: string[];
}

export interface Preprocessed {
  preprocessing: Preprocessing;
  matrix: FeatureMatrix;
  /** The columns of the matrix. */
  columns: readonly Column[];
  /** The matrix depends on the training rows' classes. */
  usedLabels: boolean;
}

/**
 * Fits each step in turn on the given `rows` of `data`, which for a classifier come with `supervision`. At default
 * parameters the result is the same in any order of the rows, but for the last digits of the standard scaling.
 */
export function fitPreprocessing(
  data: Features,
  given: StepSettings & Partial<Params<StepSchema>>,
  rows = range(data.rows),
  supervision?: Supervision,
): Preprocessed {
  const settings = { ...DEFAULTS, ...given };
  const training = new TrainingRows(data, rows, supervision);
  const steps: Preprocessing['steps'] = [];
  let usedLabels = false;
  for (const step of stepsFor(supervision !== undefined)) {
    const learned = step.fit(training, settings);
    if (learned === undefined) continue;
    steps.push({ name: step.name, learned });
    training.passThrough(step, learned);
    usedLabels ||= step.needsLabels === true;
  }
  const { columns } = training;
  const preprocessing = { steps, levels: levelsOf(columns), names: columns.map(({ name }) => name) };
  return { preprocessing, matrix: asMatrix(preprocessing, training.matrix(), training), columns, usedLabels };
}

export function toMatrix(preprocessing: Preprocessing, data: Features): FeatureMatrix {
  let matrix: RowMajor = { rows: data.rows, width: data.columns.length, values: data.values };
  for (const { name, learned } of preprocessing.steps) {
    const step = stepNamed(name);
    if (matrix.values === data.values && !step.keepsInput) matrix.values = data.values.slice();
    matrix = step.apply(learned, matrix);
  }
  return asMatrix(preprocessing, matrix, data);
}

/** A cell of the matrix, as a cell of the raw rows. */
export function toRawCell({ steps }: Preprocessing, cell: PlacedValue): PlacedValue {
  return steps.reduceRight((later, { name, learned }) => stepNamed(name).undo?.(learned, later) ?? later, cell);
}

function stepNamed(name: string): Step {
  const step = (STEPS as readonly Step[]).find((one) => one.name === name);
  if (!step) throw new UserError(`There is no preprocessing step "${name}".`);
  return step;
}

function asMatrix(
  { levels, names }: Preprocessing,
  { rows, width, values }: RowMajor,
  { groups, times, timing }: Grouping,
): FeatureMatrix {
  return { rows, width, values, levels, names, groups, times, timing };
}
