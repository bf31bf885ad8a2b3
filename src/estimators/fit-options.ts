import { checkOptions } from '../core/options.js';
import { readParam } from '../core/params.js';
import { type Random, randomOfSplit, seedParam } from '../core/random.js';

export interface FitOptions {
  /** The same seed gives the same model. The default is 1. */
  seed?: number;
}

/**
 * Checks the options of a call of `fit`, which may have these keys beside `seed`. The stream is that of a comparison's
 * first fold, so that `fit`, `train` and `compare --test` give one model.
 */
export function randomOfFit(options: FitOptions, keys: readonly string[]): Random {
  checkOptions('fit', options, ['seed', ...keys]);
  return randomOfSplit(readParam('seed', seedParam, options.seed ?? seedParam.default) as number);
}
