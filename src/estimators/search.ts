/** From the parameters that a user gives to the candidates that a search compares. */
import type { ModelDefinition } from '../core/definitions.js';
import { UserError } from '../core/errors.js';
import { checkLimit } from '../core/limits.js';
import {
  type Param,
  type ParamValue,
  type ParamValues,
  type RangeText,
  readParam,
  resolveParams,
} from '../core/params.js';
import type { Random } from '../core/random.js';
import { parseRange } from '../evaluation/number-range.js';
import {
  countCombinations,
  drawCombinations,
  expandGrid,
  formatValues,
  gridOf,
  hasRange,
  isRange,
  type SearchSpace,
  type SearchValues,
} from '../evaluation/search-space.js';
import { findTuneMeasure, type TuningParams, tuningParams } from '../evaluation/tuning.js';

/** A model's checked parameters, and the values that its search tries. */
export interface Setup<Values extends ParamValues & TuningParams> {
  /** A searched parameter shows its values, as in `1/3/5` or `log:0.01..100`. */
  params: Values;
  space: SearchSpace;
  /** The first trial, when the space is the definition's own: the defaults of the searched parameters. */
  defaults?: ParamValues;
}

/** Each parameter takes one value, a list of values to search or, if it is a number, a range. */
export type Searchable<Values> = {
  [Key in keyof Values]?: Values[Key] | readonly Values[Key][] | (number extends Values[Key] ? RangeText : never);
};

const LIST_SEPARATOR = /[/|]/;

/**
 * Lists (`k: [1, 3]`, typed as `k=1/3`) and ranges (`k=1..15`) ask for a search over just those parameters. Without any,
 * `tune` searches what the definition declares, except for the parameters that the user set.
 */
export function setUpSearch<Values extends ParamValues & TuningParams>(
  definition: ModelDefinition,
  given: Readonly<Record<string, unknown>>,
): Setup<Values> {
  const { name } = definition;
  checkIsObject(name, given);
  const undeclared = definition.acceptsAnyParams ? undeclaredParams(definition, given) : {};
  const guess = (value: unknown) => guessType(value, definition.keepsFloats);
  const asked = spaceOf(given, (key, value) => {
    if (Object.hasOwn(undeclared, key))
      return given.tune === 'none' ? undefined : guessValues(`${name} ${key}`, value, guess);
    const isSearchable = Object.hasOwn(definition.params, key) && !(key in tuningParams);
    return isSearchable ? readValues(`${name} ${key}`, definition.params[key], value) : undefined;
  });
  const hasAsked = Object.keys(asked).length > 0;
  const fixed = Object.fromEntries(
    Object.entries(given).filter(([key]) => !Object.hasOwn(asked, key) && !Object.hasOwn(undeclared, key)),
  );
  if (hasAsked) fixed.tune ??= hasRange(asked) ? 'random' : 'grid';
  const params = {
    ...resolveParams(hasAsked ? { ...definition, check: undefined } : definition, fixed),
    ...Object.fromEntries(Object.entries(undeclared).map(([key, value]) => [key, guess(value)])),
  } as Values;
  if (params.tuneMetric !== 'auto') findTuneMeasure(name, params.tuneMetric);
  if (params.tune === 'none') {
    if (hasAsked) throw new UserError(`${name}: a list or range of values needs tune=grid or tune=random.`);
    return { params, space: {} };
  }

  const space = hasAsked ? asked : declaredSpace(definition, given);
  if (params.tune === 'grid')
    checkLimit('gridSize', countCombinations(gridOf(space, params.tuneTrials)), `combinations for ${name} to search`);
  const forEachSearched = (valueAt: (key: string) => ParamValue) =>
    Object.fromEntries(Object.keys(space).map((key) => [key, valueAt(key)]));
  // Only its spelling says whether an undeclared range holds integers, so that is kept.
  const textOf = (key: string) =>
    Object.hasOwn(undeclared, key) && isRange(space[key]) ? String(given[key]) : formatValues(space[key]);
  return {
    params: { ...params, ...forEachSearched(textOf) },
    space,
    defaults: hasAsked ? undefined : forEachSearched((key) => params[key]),
  };
}

/** Whether there is anything that a search could choose. */
export const isTunable = ({ params, acceptsAnyParams = false }: ModelDefinition): boolean =>
  acceptsAnyParams || Object.values(params).some(({ tune }) => tune !== undefined);

export const searches = ({ space }: Pick<Setup<never>, 'space'>): boolean => Object.keys(space).length > 0;

/** The distinct parameter sets to try, less those that the definition's cross-field check refuses. */
export function searchCandidates<Values extends ParamValues & TuningParams>(
  definition: ModelDefinition,
  { params, space, defaults }: Setup<Values>,
  random: Random,
): Values[] {
  const isRandom = params.tune === 'random';
  const candidates = new Map<string, Values>(defaults ? [[JSON.stringify(defaults), { ...params, ...defaults }]] : []);
  let refusal: string | undefined;
  const combinations = isRandom
    ? drawCombinations(space, params.tuneTrials, random)
    : expandGrid(gridOf(space, params.tuneTrials));
  for (const combination of combinations) {
    if (isRandom && candidates.size === params.tuneTrials) break;
    const candidate = { ...params, ...combination };
    const problem = definition.check?.(candidate);
    if (problem === undefined) candidates.set(JSON.stringify(combination), candidate);
    refusal ??= problem;
  }
  if (candidates.size === 0) throw new UserError(`${definition.name}: ${refusal}`);
  return [...candidates.values()];
}

/** Those of `params` that the definition does not declare: see `acceptsAnyParams`. */
export function undeclaredParams<Value>(
  definition: Pick<ModelDefinition, 'params'>,
  params: Readonly<Record<string, Value>>,
): Record<string, Value> {
  return Object.fromEntries(Object.entries(params).filter(([key]) => !Object.hasOwn(definition.params, key)));
}

/** `resolveParams` for a model that has no labelled rows to score a search on. `reason` says so in its own terms. */
export function resolveUnsearched(
  definition: ModelDefinition,
  given: Readonly<Record<string, unknown>>,
  reason: string,
): ParamValues {
  const { name, params } = definition;
  checkIsObject(name, given);
  const asks = ([key, value]: [string, unknown]) =>
    Object.hasOwn(params, key) ? readValues(`${name} ${key}`, params[key], value) : key in tuningParams;
  const [key] = Object.entries(given).find(asks) ?? [];
  if (key === undefined) return resolveParams(definition, given);
  throw new UserError(
    `${name} ${key}: a search cannot be scored, since ${reason}. ` +
      'To see each value as a row of the results, give -m once for each, or use a grid in an experiment file.',
  );
}

/** `knn(3)` has no keys to refuse, and would run with the defaults. */
function checkIsObject(name: string, given: unknown): void {
  if (typeof given !== 'object' || given === null)
    throw new UserError(`${name} takes its parameters by name, in an object.`);
}

function spaceOf<Value>(
  entries: Readonly<Record<string, Value>>,
  read: (key: string, value: Value) => SearchValues | undefined,
): SearchSpace {
  const found = Object.entries(entries).map(([key, value]) => [key, read(key, value)]);
  return Object.fromEntries(found.filter(([, values]) => values !== undefined));
}

function declaredSpace({ name, params }: ModelDefinition, given: Readonly<Record<string, unknown>>): SearchSpace {
  return spaceOf(params, (key, param) =>
    given[key] === undefined ? readValues(`${name} ${key}`, param, param.tune) : undefined,
  );
}

/** The list or range that `value` spells for a declared parameter, checked; undefined for a single value. */
function readValues(label: string, param: Param, value: unknown): SearchValues | undefined {
  if (typeof value === 'string' && (param.type === 'integer' || param.type === 'real')) {
    const range = parseRange(label, value, param.type === 'integer');
    for (const end of range ? [range.low, range.high] : []) readParam(label, param, end);
    if (range) return range;
  }
  const list = typeof value === 'string' && LIST_SEPARATOR.test(value) ? value.split(LIST_SEPARATOR) : value;
  return Array.isArray(list) ? checkFilled(label, list).map((one) => readParam(label, param, one)) : undefined;
}

/** The same without a declaration. Text is a list only if each part is a number, word or tuple, so `data/a.csv` is none. */
function guessValues(label: string, value: unknown, guess: (value: unknown) => ParamValue): SearchValues | undefined {
  if (Array.isArray(value)) return checkFilled(label, value).map(guess);
  if (typeof value !== 'string') return undefined;
  const parts = value.split(LIST_SEPARATOR);
  const isList = parts.length > 1 && parts.every((part) => spellsNumber(part) || /^(?:[\w-]+|\(.*\))$/.test(part));
  return isList ? parts.map(guess) : parseRange(label, value);
}

function checkFilled(label: string, list: unknown[]): unknown[] {
  if (list.length === 0) throw new UserError(`${label}: the list of values is empty.`);
  return list;
}

const spellsNumber = (text: string): boolean => text.trim() !== '' && Number.isFinite(Number(text));

/** Without a declaration, `3` and `true` are taken for the number and the boolean that they spell. */
function guessType(value: unknown, keepsFloats = false): ParamValue {
  if (value === 'true' || value === 'false') return value === 'true';
  if (typeof value !== 'string' || !spellsNumber(value)) return value as ParamValue;
  return keepsFloats && value.includes('.') && Number.isInteger(Number(value)) ? value : Number(value);
}
