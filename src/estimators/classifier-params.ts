import type { MatrixFormat } from '../core/matrix.js';
import { choice, type Params, type ParamValues, real } from '../core/params.js';
import { calibrateParam } from '../evaluation/calibration.js';
import { tuningParams } from '../evaluation/tuning.js';
import { stepParams } from '../preprocess/preprocessing.js';
import { RESAMPLINGS } from '../preprocess/resample.js';
import { scaleParam } from './table-model.js';

/** The parameters that every classifier takes beside its own. */
export function commonClassifierParams(space: MatrixFormat) {
  return {
    scale: scaleParam(space),
    ...stepParams(true),
    resample: choice({ summary: 'how the training classes are balanced', choices: RESAMPLINGS, default: 'none' }),
    threshold: real({
      summary: 'of two classes, predict the positive one above this score; mcc tunes it inside the training data',
      default: 'none',
      words: ['none', 'mcc'],
      min: 0,
      max: 1,
    }),
    calibrate: calibrateParam,
    ...tuningParams,
  };
}

export type CommonClassifierParams = Params<ReturnType<typeof commonClassifierParams>>;
export type ClassifierParams = ParamValues & CommonClassifierParams;
