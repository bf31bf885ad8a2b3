import type { ModelDefinition } from '../core/definitions.js';
import { UserError } from '../core/errors.js';
import { checkLimit } from '../core/limits.js';
import type { MatrixFormat } from '../core/matrix.js';
import { choice, type Params, type ParamValues, readParam, real, resolveParams } from '../core/params.js';
import type { Random } from '../core/random.js';
import { calibrateParam } from '../evaluation/calibration.js';
import { expandGrid, type Grid, gridSize, sampleGrid, tuningParams } from '../evaluation/tuning.js';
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

/** A classifier's fixed parameters, and the values that a search tries for the others. */
export interface ClassifierSetup {
  params: ClassifierParams;
  search: Grid;
}

/**
 * A list of values (`k: [1, 3]`, typed as `k=1/3`) asks for a search over just those. Without one, `tune` searches
 * the definition's own lists, except for parameters that the user set.
 */
export function setUpClassifier(
  definition: ModelDefinition,
  given: Readonly<Record<string, unknown>>,
): ClassifierSetup {
  const search: Grid = {};
  const fixed = { ...given };
  for (const [key, value] of Object.entries(given)) {
    const values = typeof value === 'string' && /[/|]/.test(value) ? value.split(/[/|]/) : value;
    if (!Array.isArray(values) || !Object.hasOwn(definition.params, key) || key in tuningParams) continue;
    if (values.length === 0) throw new UserError(`${definition.name} ${key}: the list of values is empty.`);
    search[key] = values.map((one) => readParam(`${definition.name} ${key}`, definition.params[key], one));
    fixed[key] = undefined;
  }
  const hasLists = Object.keys(search).length > 0;
  if (hasLists) fixed.tune ??= 'grid';
  const params = resolveParams(hasLists ? { ...definition, check: undefined } : definition, fixed) as ClassifierParams;
  if (params.tune === 'none') {
    if (hasLists) throw new UserError(`${definition.name}: a list of values needs tune=grid or tune=random.`);
    return { params, search };
  }
  for (const [key, param] of Object.entries(definition.params)) {
    if (!hasLists && param.tune && given[key] === undefined) search[key] = param.tune;
  }
  if (params.tune === 'grid') checkLimit('gridSize', gridSize(search), `combinations for ${definition.name} to search`);
  for (const [key, values] of Object.entries(search)) params[key] = values.join('/');
  return { params, search };
}

/** The parameter sets to try, less those that the definition's cross-field check refuses. */
export function searchCandidates(
  definition: ModelDefinition,
  { params, search }: ClassifierSetup,
  random: Random,
): ClassifierParams[] {
  const combinations = params.tune === 'random' ? sampleGrid(search, params.tuneTrials, random) : expandGrid(search);
  const candidates = combinations.map((combination) => ({ ...params, ...combination }));
  const legal = candidates.filter((candidate) => definition.check?.(candidate) === undefined);
  if (legal.length === 0) throw new UserError(`${definition.name}: ${definition.check?.(candidates[0])}`);
  return legal;
}
