import { isUserError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { integer, real } from '../core/params.js';
import { seedParam } from '../core/random.js';
import type { TaskKind } from '../core/study.js';
import type { TableOptions } from '../data/tables/load.js';
import type { Protocol } from '../evaluation/protocols.js';
import { labelDelayParam } from '../evaluation/stream.js';
import type { Grid } from '../evaluation/tuning.js';

/** A table, a catalog name, a stream file or a scenario; or, with `self`, trace files. */
export interface DatasetSpec extends TableOptions {
  source?: string;
  /** What results call it. */
  name?: string;
  foldsFile?: string;
  /** A table to test on, or a file of traces with its `labels`. */
  test?: string;
  self?: string[];
  normal?: string[];
  anomalous?: string[];
  labels?: string;
  alphabet?: string;
}

export interface ModelSpec {
  /** A built-in name or a module's path, with or without `:key=value` parameters. */
  name: string;
  params?: Record<string, unknown>;
  /** Each combination is a row of the results. */
  grid?: Grid;
}

export interface ProtocolSpec extends Protocol {
  /** `versions` trains on each data set and tests on the next; `projects` tests on each, trained on all others. */
  across?: 'versions' | 'projects';
  /** Streams: how many seeded runs. */
  runs?: number;
  /** Streams: how many events pass before a label is known. */
  labelDelay?: number;
}

/** Every model on every data set. */
export interface Comparison {
  task?: TaskKind;
  datasets: (string | DatasetSpec)[];
  /** By default, a line-up that suits each data set. */
  models?: (string | ModelSpec)[];
  /** Parameters for every model that does not set them itself. */
  params?: Record<string, unknown>;
  protocol?: ProtocolSpec;
  /** The metrics that tables show. The first ranks the models. */
  metrics?: string[];
}

export interface Experiment {
  title?: string;
  seed?: number;
  /** Seconds that one job may take. */
  timeLimit?: number;
  comparisons: Comparison[];
}

export const EXPERIMENT_PARAMS = {
  seed: seedParam,
  timeLimit: real({ summary: 'seconds that one job may take', default: 3_600, min: 0.001, max: 2_000_000 }),
  runs: integer({ summary: 'seeded runs of each stream', default: 1, min: 1, max: LIMITS.jobs }),
  labelDelay: labelDelayParam,
};

export type KeyPath = (string | number)[];

/** Runs `work`, recording in any refusal which key of the experiment it concerns, so that a file can name the line. */
export async function underKey<Value>(path: KeyPath, work: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    throw isUserError(error) ? Object.assign(error, { keyPath: [...path, ...keyPathOf(error)] }) : error;
  }
}

export function keyPathOf(error: Error & { keyPath?: KeyPath }): KeyPath {
  return error.keyPath ?? [];
}
