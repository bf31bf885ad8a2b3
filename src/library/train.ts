import { readParam } from '../core/params.js';
import { seedParam } from '../core/random.js';
import type { TableOptions } from '../data/tables/options.js';
import type { TraceOptions } from '../data/traces/format-names.js';
import { EXPERIMENT_PARAMS } from '../experiment/spec.js';
import type { LoadedModel } from '../training/model-file.js';
import { type TrainingRequest, trainModel } from '../training/train.js';
import { readTableOptions } from './load-table.js';

export interface TrainOptions
  extends TableOptions,
    Partial<Pick<TrainingRequest, 'model' | 'seed' | 'jobs' | 'detector' | 'alphabet' | keyof TraceOptions>> {
  /** Is told what was read, and what was left out. */
  onNote?(text: string): void;
}

/**
 * Does what `aisbench train` does, short of saving: reads a table or normal traces, and fits one model on all of it.
 * @example await save(await train('ant-1.6.csv'), 'defects.json');
 */
export async function train(source: string | readonly string[], options: TrainOptions = {}): Promise<LoadedModel> {
  const reading = await readTableOptions('train', options, [
    'model',
    'seed',
    'jobs',
    'detector',
    'alphabet',
    'traceFormat',
    'call',
    'process',
    'onNote',
  ]);
  if (options.jobs !== undefined) readParam('jobs', EXPERIMENT_PARAMS.jobs, options.jobs);
  const { onNote = () => {}, seed = seedParam.default, ...rest } = options;
  const request = { ...rest, ...reading, sources: [source].flat(), seed: readParam('seed', seedParam, seed) as number };
  return (await trainModel(request, onNote)) as LoadedModel;
}
