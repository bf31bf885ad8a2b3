import { checkPath } from '../core/options.js';
import { readParam } from '../core/params.js';
import { seedParam } from '../core/random.js';
import { type TraceOptions, traceOptionsOf } from '../data/traces/format-names.js';
import { EXPERIMENT_PARAMS } from '../experiment/spec.js';
import type { LoadedModel } from '../training/model-file.js';
import { type TrainingRequest, trainModel } from '../training/train.js';
import type { ModelInput, TableOptionsInput } from './inputs.js';
import { readTableOptions } from './load-table.js';

export interface TrainOptions
  extends TableOptionsInput,
    Partial<Pick<TrainingRequest, 'seed' | 'jobs' | 'detector' | 'alphabet' | keyof TraceOptions>> {
  /** By default, `repertoire`. */
  model?: ModelInput;
  /** Is told what was read, and what was left out. */
  onNote?(text: string): void;
}

/**
 * Does what `aisbench train` does, short of saving: reads a table or normal traces, and fits one model on all of it.
 * @example await save(await train('ant-1.6.csv'), 'defects.json');
 */
export async function train(source: string | readonly string[], options: TrainOptions = {}): Promise<LoadedModel> {
  const sources = [source].flat();
  checkPath('train', sources[0], 'the path or catalog name of a table, or the paths of normal traces');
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
  const { onNote = () => {}, seed = seedParam.default, model, jobs, detector, alphabet } = options;
  const request = {
    ...reading,
    ...traceOptionsOf(options),
    sources,
    model,
    jobs,
    detector,
    alphabet,
    seed: readParam('seed', seedParam, seed) as number,
  };
  return (await trainModel(request, onNote)) as LoadedModel;
}
