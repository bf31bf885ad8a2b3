import * as v from 'valibot';
import { LIMITS } from '../core/limits.js';
import { describeLegalValues, type NumberParam } from '../core/params.js';
import { tableOptionsSchema } from '../data/tables/options-schema.js';
import { TRACE_FORMATS } from '../data/traces/format-names.js';
import { TRACE_UNITS } from '../data/traces/units.js';
import { MEASURES } from '../evaluation/measures/built-in.js';
import { PROTOCOL_PARAMS } from '../evaluation/protocols.js';
import { EXPERIMENT_PARAMS } from './spec.js';

const about = <Schema extends v.GenericSchema>(description: string, schema: Schema) =>
  v.optional(v.pipe(schema, v.description(description)));

function number(param: NumberParam) {
  const message = `must be ${describeLegalValues(param)}`;
  const ranged = v.pipe(v.number(message), v.minValue(param.min, message), v.maxValue(param.max, message));
  return about(param.summary, param.type === 'integer' ? v.pipe(ranged, v.integer(message)) : ranged);
}

const text = v.pipe(v.string('must be text'), v.nonEmpty('must not be empty'));
const list = <Item extends v.GenericSchema>(item: Item) =>
  v.pipe(v.array(item, 'must be a list'), v.nonEmpty('must not be empty'), v.maxLength(LIMITS.gridSize, 'is too long'));
const paths = v.pipe(
  v.union([text, list(text)]),
  v.transform((value) => [value].flat()),
);
const value = v.union([v.number(), v.string(), v.boolean(), v.null()], 'must be a number, a word, true or false');

const dataset = v.strictObject({
  source: about('a file or a pattern of files, a catalog name, or a scenario with its parameters', text),
  name: about('its name in the results', text),
  foldsFile: about('a file with one fold number a row', text),
  test: about('a table to test on, or a file of traces that goes with labels', text),
  self: about('normal traces to train on', paths),
  normal: about('normal traces to test on', paths),
  anomalous: about('anomalous traces to test on', paths),
  labels: about('one label for each trace of test', text),
  alphabet: about('a file of every call that can occur', text),
  traceFormat: about('the format of the traces, if it cannot be detected', v.picklist(TRACE_FORMATS)),
  call: about('for events in a table or JSON Lines, the field that names the call', text),
  process: about('the field that identifies the thread or process', text),
  by: about('score each trace, run or folder', v.picklist(TRACE_UNITS)),
  ...tableOptionsSchema.entries,
});

const model = v.strictObject({
  name: v.pipe(
    text,
    v.description('a built-in model, the path of a module, python:MODULE.CLASS, or a file of predictions'),
  ),
  label: about('its name in the results', text),
  params: about(
    'fixed values; a list is searched by inner cross-validation',
    v.record(v.string(), v.union([value, list(value)])),
  ),
  grid: about('each combination is a row of the results', v.record(v.string(), list(value))),
});

const protocol = v.strictObject({
  folds: number(PROTOCOL_PARAMS.folds),
  holdout: number(PROTOCOL_PARAMS.holdout),
  leaveOut: number(PROTOCOL_PARAMS.leaveOut),
  bootstrap: number(PROTOCOL_PARAMS.bootstrap),
  trainNormal: number(PROTOCOL_PARAMS.trainNormal),
  repeats: number(PROTOCOL_PARAMS.repeats),
  across: about(
    'test each data set after training on its previous version, or on all other projects',
    v.picklist(['versions', 'projects']),
  ),
  runs: number(EXPERIMENT_PARAMS.runs),
  labelDelay: number(EXPERIMENT_PARAMS.labelDelay),
});

const comparison = v.strictObject({
  task: about('classification unless given', v.picklist(['classification', 'detection', 'stream'])),
  datasets: list(v.union([text, dataset])),
  models: about('the models to compare; by default, a line-up that suits each data set', list(v.union([text, model]))),
  params: about('parameters for every model that does not set them itself', v.record(v.string(), value)),
  protocol: about('10-fold stratified cross-validation unless given', protocol),
  metrics: about(
    'the measures that tables show, by key or by the path of a module; the first ranks the models',
    list(v.union([v.picklist(MEASURES.map(({ key }) => key)), text])),
  ),
  importance: about('measure how much each column matters', v.boolean('must be true or false')),
});

const settings = {
  $schema: v.optional(v.string()),
  title: about("the report's heading", text),
  seed: number(EXPERIMENT_PARAMS.seed),
  timeLimit: number(EXPERIMENT_PARAMS.timeLimit),
  reference: about('the model that the others are tested against; the leader unless given', text),
};

/** A file holds one comparison at its top level, or a list of them. */
export const singleSchema = v.strictObject({ ...settings, ...comparison.entries });
export const multipleSchema = v.strictObject({ ...settings, comparisons: list(comparison) });

/** Every key that an experiment can have at the level that `path` leads to, for suggestions. */
export function keysAt(path: readonly unknown[]): string[] {
  const parent = path.findLast((key) => typeof key === 'string');
  const entries = { datasets: dataset, models: model, protocol, comparisons: comparison }[String(parent)]?.entries;
  return Object.keys(entries ?? { ...singleSchema.entries, ...multipleSchema.entries }).filter(
    (key) => key !== '$schema',
  );
}
