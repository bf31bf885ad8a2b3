import { LIMITS } from '../core/limits.js';
import { integer, real } from '../core/params.js';
import { seedParam } from '../core/random.js';
import type { TaskName } from '../core/study.js';
import type { AnyMeasure } from '../evaluation/measures/measure.js';
import type { Grid } from '../evaluation/search-space.js';
import { labelDelayParam } from '../evaluation/stream.js';
import type { DatasetSpec, ProtocolSpec } from '../tasks/spec.js';
import { isLive } from './live.js';

export interface ModelSpec {
  /**
   * A built-in name or a module's path, with or without `:key=value` parameters; a file of predictions; or, from a
   * program, anything that such a module may export.
   */
  name: string | object;
  /** What the results call it. */
  label?: string;
  params?: Record<string, unknown>;
  /** Each combination is a row of the results. */
  grid?: Grid;
}

export function asModelSpec(model: ModelSpec | ModelSpec['name']): ModelSpec {
  return typeof model === 'object' && !isLive(model) ? (model as ModelSpec) : { name: model };
}

export const PREDICTIONS_FILE = /\.(?:[ct]sv(?:\.gz)?|xlsx|jsonl|parquet)$/i;

export function holdsPredictions(model: ModelSpec): model is ModelSpec & { name: string } {
  return typeof model.name === 'string' && PREDICTIONS_FILE.test(model.name);
}

/** Every model on every data set. */
export interface Comparison {
  task?: TaskName;
  datasets: readonly (string | DatasetSpec)[];
  /** By default, a line-up that suits each data set. */
  models?: readonly (ModelSpec | ModelSpec['name'])[];
  /** Parameters for every model that does not set them itself. */
  params?: Record<string, unknown>;
  protocol?: ProtocolSpec;
  /** The measures that tables show: keys, modules' paths, or measures. The first ranks the models. */
  metrics?: readonly (string | AnyMeasure)[];
  /** Whether to measure how much each column matters. */
  importance?: boolean;
}

export interface Experiment {
  title?: string;
  seed?: number;
  /** Seconds that one job may take. */
  timeLimit?: number;
  /** The model that the others are tested against, by its label or as `-m` names it. By default, the leader. */
  reference?: string;
  comparisons: Comparison[];
}

export const EXPERIMENT_PARAMS = {
  seed: seedParam,
  timeLimit: real({ summary: 'seconds that one job may take', default: 3_600, min: 0.001, max: 2_000_000 }),
  runs: integer({
    summary: 'number of runs of each stream, each with its own seed',
    default: 1,
    min: 1,
    max: LIMITS.jobs,
  }),
  labelDelay: labelDelayParam,
  jobs: integer({ summary: 'jobs at once', default: 1, min: 1, max: 1_024 }),
};
