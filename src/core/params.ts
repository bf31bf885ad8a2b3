import { UserError, unknownChoice } from './errors.js';

export type ParamValue = number | string | boolean;
export type ParamValues = Record<string, ParamValue>;

/** A range of numbers for a search to draw from. */
export type RangeText = `${number}..${number}` | `log:${number}..${number}`;

interface ParamBase<Value> {
  /** One phrase for help and the reference page. */
  summary: string;
  default: Value;
  /** The values that `tune=grid` and `tune=random` try. */
  tune?: readonly Value[];
}

interface NumberOptions<Word extends string> extends Omit<ParamBase<number | NoInfer<Word>>, 'tune'> {
  /** What `tune=grid` and `tune=random` try: a list of values, or a range such as `0..1` or `log:0.01..100`. */
  tune?: readonly (number | NoInfer<Word>)[] | RangeText;
  /** The legal range, both ends included. */
  min: number;
  max: number;
  /** Words accepted in place of a number, such as `auto` or `all`. */
  words?: readonly Word[];
}

export interface NumberParam<Word extends string = never> extends NumberOptions<Word> {
  type: 'integer' | 'real';
}

export interface ChoiceParam<Choice extends string> extends ParamBase<Choice> {
  type: 'choice';
  choices: readonly Choice[];
}

export interface FlagParam extends ParamBase<boolean> {
  type: 'flag';
}

/** The name of something that users can add to, such as a measure. Whoever uses it looks it up. */
export interface IdentifierParam extends ParamBase<string> {
  type: 'identifier';
  /** What it may be, for help. */
  legal: string;
}

export type Param = NumberParam<string> | ChoiceParam<string> | FlagParam | IdentifierParam;
export type ParamSchema = Record<string, Param>;

/** The checked values of a schema. */
export type Params<Schema extends ParamSchema> = { [Key in keyof Schema]: Schema[Key]['default'] };

export function integer<const Word extends string = never>(options: NumberOptions<Word>): NumberParam<NoInfer<Word>> {
  return { type: 'integer', ...options };
}

export function real<const Word extends string = never>(options: NumberOptions<Word>): NumberParam<NoInfer<Word>> {
  return { type: 'real', ...options };
}

export function choice<const Choice extends string>(
  options: ParamBase<NoInfer<Choice>> & { choices: readonly Choice[] },
): ChoiceParam<NoInfer<Choice>> {
  return { type: 'choice', ...options };
}

export function flag(options: ParamBase<boolean>): FlagParam {
  return { type: 'flag', ...options };
}

export function identifier(options: Omit<IdentifierParam, 'type'>): IdentifierParam {
  return { type: 'identifier', ...options };
}

/** Anything set up by named parameters: a model or a scenario. */
export interface Parameterised<Schema extends ParamSchema = ParamSchema> {
  name: string;
  summary: string;
  citation: string;
  params: Schema;
  /** Returns what is wrong with a combination of values that are legal one by one. */
  check?(params: Params<Schema>): string | undefined;
}

/** An algorithm's own parameters, with those that every model of its kind has. */
export function withCommonParams(
  { name, params }: Pick<Parameterised, 'name' | 'params'>,
  common: ParamSchema,
): ParamSchema {
  // A definition that was copied from a built-in model's already holds the common ones.
  const clash = Object.keys(common).find((key) => params?.[key] && params[key].summary !== common[key].summary);
  if (clash !== undefined)
    throw new UserError(
      `${name}: its parameter ${clash} clashes with one that every model of its kind has. Rename it.`,
    );
  return { ...params, ...common };
}

/** Fills in defaults and refuses what is unknown or illegal. Values may be text, as typed on a command line. */
export function resolveParams<Schema extends ParamSchema>(
  owner: Pick<Parameterised<Schema>, 'name' | 'params' | 'check'>,
  given: Readonly<Record<string, unknown>> = {},
): Params<Schema> {
  const keys = Object.keys(owner.params);
  const unknown = Object.keys(given).find((key) => !keys.includes(key));
  if (unknown !== undefined) throw unknownChoice(`${owner.name} parameter`, unknown, keys);
  const entries = Object.entries(owner.params).map(([key, param]) => [
    key,
    given[key] === undefined ? param.default : readParam(`${owner.name} ${key}`, param, given[key]),
  ]);
  const params = Object.fromEntries(entries) as Params<Schema>;
  const problem = owner.check?.(params);
  if (problem !== undefined) throw new UserError(`${owner.name}: ${problem}`);
  return params;
}

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Checks one value; `label` names it in the refusal. */
export function readParam(label: string, param: Param, given: unknown): ParamValue {
  const text = typeof given === 'object' ? JSON.stringify(given) : String(given);
  if (param.type === 'identifier') return text;
  if (param.type === 'choice') {
    if (param.choices.includes(text)) return text;
    throw unknownChoice(label, text, param.choices);
  }
  if (param.type === 'flag') {
    if (text === 'true' || text === 'false') return text === 'true';
  } else {
    if (param.words?.includes(text)) return text;
    const value = DECIMAL.test(text) ? Number(text) : Number.NaN;
    if (value >= param.min && value <= param.max && (param.type === 'real' || Number.isInteger(value))) return value;
  }
  throw new UserError(`${label} must be ${describeLegalValues(param)}, not "${text}".`);
}

export function describeLegalValues(param: Param): string {
  if (param.type === 'identifier') return param.legal;
  if (param.type === 'flag') return 'true or false';
  if (param.type === 'choice') return param.choices.join(' or ');
  const numbers = `${param.type === 'integer' ? 'a whole number' : 'a number'} from ${param.min} to ${param.max}`;
  return [numbers, ...(param.words ?? [])].join(' or ');
}

/** A model or scenario as a user names it. */
export interface NamedParams {
  name: string;
  params: Record<string, unknown>;
}

/** Reads `name` or `name:key=value,key=value`. */
export function parseNamedParams(text: string): NamedParams {
  // A colon before a slash belongs to a path, as in C:\models\mine.js, and that of `python:` to the name.
  const colon = text.search(/(?<!^python):(?![\\/])/);
  if (colon < 0) return { name: text.trim(), params: {} };
  const params = new Map<string, string>();
  // A comma within brackets belongs to a value, as in layers=(50,50).
  for (const pair of text.slice(colon + 1).split(/,(?![^=]*[)\]}])/)) {
    if (pair.trim() === '') continue;
    const [key, value, extra] = pair.split('=').map((part) => part.trim());
    if (!key || !value || extra !== undefined) throw new UserError(`In "${text}", "${pair}" is not key=value.`);
    if (params.has(key)) throw new UserError(`In "${text}", ${key} is given twice.`);
    params.set(key, value);
  }
  return { name: text.slice(0, colon).trim(), params: Object.fromEntries(params) };
}

export function formatNamedParams({ name, params }: NamedParams): string {
  const pairs = Object.entries(params).map(([key, value]) => `${key}=${value}`);
  return pairs.length === 0 ? name : `${name}:${pairs.join(',')}`;
}
