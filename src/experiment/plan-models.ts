/** Turns the models that a user names into the checked models of a data set. */

import { resolve } from 'node:path';
import { UserError } from '../core/errors.js';
import { underKey } from '../core/key-path.js';
import { checkLimit } from '../core/limits.js';
import { type ParamValues, parseNamedParams } from '../core/params.js';
import { isTunable } from '../estimators/search.js';
import { MEASURES } from '../evaluation/measures/built-in.js';
import { expandGrid } from '../evaluation/search-space.js';
import { findModel } from '../models/registry.js';
import { type Dataset, type ModelEntry, notesOnNamed, type PythonClass } from '../tasks/task.js';
import type { ProcessPool } from './executors/pool/pool.js';
import { buildModel } from './job.js';
import { labelOf } from './labels.js';
import { nameOfLive } from './live.js';
import type { AskedMetrics } from './plan-measures.js';
import { describeVersions, isPythonName, parsePythonName } from './python/name.js';
import { asModelSpec, type Comparison, holdsPredictions, type ModelSpec } from './spec.js';
import { hashModule, isModulePath } from './user-module.js';

/** The models that have jobs. Files of predictions are added later. */
export async function planModels(
  dataset: Dataset,
  { models: asked, params = {} }: Comparison,
  pool: ProcessPool,
  metrics: AskedMetrics,
): Promise<ModelEntry[]> {
  const { lineUp, summary, splits } = dataset;
  const defaults = asked ? {} : (lineUp.params ?? {});
  if (lineUp.note && Object.keys(defaults).some((key) => !(key in params))) summary.notes.push(lineUp.note);
  const models = new Map<string, ModelEntry>();
  for (const [index, spec] of (asked ?? lineUp.models).map(asModelSpec).entries()) {
    if (holdsPredictions(spec)) continue;
    await underKey(['models', index], async () => {
      for (const entry of await entriesOf(spec, params)) {
        Object.assign(entry, tuneMeasureOf(entry, dataset, metrics));
        if (entry.python) {
          entry.python = await pool.run<PythonClass>({
            work: 'checkPython',
            input: entry,
            data: { kind: dataset.data.kind },
          });
          const note = `${entry.name} runs on ${describeVersions(entry.python)}.`;
          if (!summary.notes.includes(note)) summary.notes.push(note);
        }
        const model = await planModel(entry, dataset, defaults);
        const namesake = models.get(model.label);
        if (namesake && (!namesake.hidden || !model.hidden || namesake.live !== model.live))
          throw new UserError(`Two models would be called ${model.label}. Give each a label of its own.`);
        models.set(model.label, model);
      }
    });
    checkLimit('jobs', models.size * splits.length, 'jobs');
  }
  if (asked) summary.notes.push(...notesOnNamed(lineUp, [...models.values()]));
  return [...models.values()];
}

/** One entry for each combination of a grid, not yet checked. */
export async function entriesOf(
  { name: named, label, params: set = {}, grid = {} }: ModelSpec,
  common?: Record<string, unknown>,
): Promise<ModelEntry[]> {
  const { name, params } =
    typeof named === 'string' ? parseNamedParams(named) : { name: nameOfLive(named), params: {} };
  if (/^[\w-]+(?:, ?[\w-]+)+$/.test(name))
    throw new UserError(`"${name}" names several models. Give each on its own, as in -m knn -m airs2.`);
  const twice = [params, set, grid].flatMap(Object.keys).find((key, place, keys) => keys.indexOf(key) !== place);
  if (twice !== undefined) throw new UserError(`${name}: ${twice} is given twice.`);
  const origin = typeof named === 'string' ? codeOf(name) : { live: named };
  return expandGrid(withoutNulls(name, grid)).map((combination) => ({
    name,
    ...(label ? { label: labelOf(label, combination) } : { label: name, hidden: [] }),
    given: withoutNulls(name, { ...common, ...params, ...set, ...combination }),
    ...origin,
    params: {},
    settings: {},
  }));
}

/** A null is Python's None. No other model has such a value, and it is what YAML makes of a forgotten one. */
function withoutNulls<Params extends object>(name: string, params: Params): Params {
  const entries = Object.entries(params).map(([key, given]) => {
    if (![given].flat().includes(null)) return [key, given];
    if (!isPythonName(name)) throw new UserError(`${name}: ${key} needs a value. Only a Python model takes null.`);
    return [key, Array.isArray(given) ? given.map((one) => one ?? 'None') : 'None'];
  });
  return Object.fromEntries(entries);
}

/** Where the code is, unless the model is built in. */
function codeOf(name: string): Pick<ModelEntry, 'python' | 'module'> {
  if (isPythonName(name)) return { python: parsePythonName(name) };
  return isModulePath(name) ? { module: moduleAt(name) } : {};
}

const moduleAt = (path: string) => ({ path: resolve(path), hash: hashModule(resolve(path)) });

/** How a model's jobs get a user's own `tuneMetric`: by loading its module, or else by staying in this process. */
function tuneMeasureOf(
  entry: ModelEntry,
  { data }: Dataset,
  { own, paths }: AskedMetrics,
): Pick<ModelEntry, 'measure' | 'live'> {
  const { tuneMetric = 'auto' } = entry.given;
  if (tuneMetric === 'auto' || entry.live || MEASURES.some(({ key }) => key === tuneMetric)) return {};
  const path = paths.get(String(tuneMetric));
  if (path !== undefined) return { measure: moduleAt(path) };
  if (!entry.module && !entry.python && data.kind !== 'stream-learner')
    return { live: findModel([data.kind], entry.name) };
  if (!own.some(({ key }) => key === tuneMetric)) return {};
  throw new UserError(
    `${entry.name} runs in other processes. To tune it by ${tuneMetric}, give metrics the path of that measure's module.`,
  );
}

/** Builds the model once, which checks it and fills in its parameters. */
async function planModel(entry: ModelEntry, dataset: Dataset, defaults: ParamValues): Promise<ModelEntry> {
  const given = { ...defaults, ...entry.given };
  const model = await buildModel({ ...entry, given }, dataset.data.kind);
  dataset.admit?.(model);
  const { params, definition } = model;
  // For a model object whose parameters are already set, count as given those that differ from the defaults.
  const keys = Object.keys(entry.live === model ? params : entry.given).filter(
    (key) => entry.live !== model || params[key] !== definition.params[key]?.default,
  );
  const settings = Object.fromEntries(keys.map((key) => [key, params[key]]));
  return {
    ...entry,
    given,
    params,
    settings,
    baseline: definition.baseline,
    isTunable: isTunable(definition),
    label: entry.hidden ? labelOf(entry.name, settings) : entry.label,
  };
}
