import { resolve } from 'node:path';
import { UserError, unknownChoice } from '../core/errors.js';
import { checkLimit } from '../core/limits.js';
import { formatNamedParams, type ParamValues, parseNamedParams } from '../core/params.js';
import { expandGrid } from '../evaluation/tuning.js';
import type { JobModel, ModelReference } from './job.js';
import { buildModel } from './job-model.js';

import { type Comparison, type Experiment, type ModelSpec, underKey } from './spec.js';
import type { Trial } from './trial.js';
import { loadTrials } from './trials.js';

/** One model on one data set: a row of the results. */
export interface Entry {
  trial: Trial;
  reference: ModelReference;
  model: JobModel;
}

/** Loads every data set and checks every model, so that nothing starts unless all of it can. */
export async function planExperiment({ comparisons, seed = 1 }: Experiment): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const [index, comparison] of comparisons.entries()) {
    for (const entry of await underKey(['comparisons', index], () => planComparison(comparison, seed)))
      entries.push(entry);
  }
  checkLimit(
    'jobs',
    entries.reduce((jobs, { trial }) => jobs + trial.splits.length, 0),
    'jobs',
  );
  nameApart([...new Set(entries.map(({ trial }) => trial))]);
  return entries;
}

async function planComparison(comparison: Comparison, seed: number): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const trial of await loadTrials(comparison, seed)) {
    await underKey(['metrics'], () => showMetrics(trial, comparison.metrics));
    const labels = new Set<string>();
    for (const [index, spec] of (comparison.models ?? trial.lineUp).entries()) {
      await underKey(['models', index], async () => {
        for (const reference of await referencesOf(spec, trial, comparison.params)) {
          const label = formatNamedParams(reference);
          if (labels.has(label)) continue;
          labels.add(label);
          const model = await buildModel(reference);
          trial.admit?.(model);
          entries.push({ trial, reference, model });
        }
      });
      checkLimit('jobs', entries.length * trial.splits.length, 'jobs');
    }
    noteIdleThreshold(trial, entries);
  }
  return entries;
}

const MODULE_PATH = /[\\/]|\.[cm]?js$/;

async function referencesOf(
  spec: string | ModelSpec,
  { kinds }: Trial,
  common: Comparison['params'],
): Promise<ModelReference[]> {
  const { name: typed, params: set = {}, grid = {} }: ModelSpec = typeof spec === 'string' ? { name: spec } : spec;
  const { name, params } = parseNamedParams(typed);
  if (/^[\w-]+(?:, ?[\w-]+)+$/.test(name))
    throw new UserError(`"${name}" names several models. Give each on its own, as in -m knn -m airs2.`);
  const twice = [params, set, grid].flatMap(Object.keys).find((key, place, keys) => keys.indexOf(key) !== place);
  if (twice !== undefined) throw new UserError(`${name}: ${twice} is given twice.`);
  const path = resolve(name);
  const module = MODULE_PATH.test(name)
    ? { path, hash: (await import('./module-hash.js')).hashModule(path) }
    : undefined;
  return expandGrid(grid).map((combination: ParamValues) => ({
    name,
    kinds,
    module,
    params: { ...common, ...params, ...set, ...combination },
  }));
}

function showMetrics(trial: Trial, metrics: readonly string[] | undefined): void {
  if (metrics === undefined) return;
  const known = trial.metricKeys;
  const unknown = metrics.find((metric) => !known.includes(metric));
  if (unknown !== undefined) throw unknownChoice(`metric for ${trial.summary.name}`, unknown, known);
  trial.summary = { ...trial.summary, rankBy: metrics[0], shown: [...new Set(metrics)] };
}

function noteIdleThreshold(trial: Trial, entries: readonly Entry[]): void {
  const { workload, summary } = trial;
  if (workload.kind !== 'classification' || workload.table.target.classes.length === 2) return;
  if (entries.some((entry) => entry.trial === trial && (entry.model.params.threshold ?? 'none') !== 'none')) {
    summary.notes.push('threshold has no effect here: it needs exactly two classes.');
  }
}

/** Two files may share a name, and one file may be used in two ways. */
function nameApart(trials: readonly Trial[]): void {
  const taken = new Set<string>();
  for (const { summary } of trials) {
    const { name } = summary;
    for (let copy = 2; taken.has(summary.name); copy++) summary.name = `${name} (${copy})`;
    taken.add(summary.name);
  }
}
