/** The labels under which models appear in results. */
import { groupBy } from '../core/group.js';
import { formatNamedParams, type ParamValues } from '../core/params.js';
import type { DatasetSummary } from '../core/study.js';
import type { ModelEntry } from '../tasks/task.js';

export function labelOf(name: string, settings: ParamValues, hidden: readonly string[] = []): string {
  const shown = Object.entries(settings).filter(([key]) => !hidden.includes(key));
  return formatNamedParams({ name, params: Object.fromEntries(shown) });
}

/**
 * Shortens labels to what differs: a setting goes from the labels to a note when all models share it, or all of one
 * model's several rows do. It takes the data sets of one task together, so that a label means the same on each.
 */
export function shortenLabels(datasets: readonly { summary: DatasetSummary; models: ModelEntry[] }[]): void {
  const all = datasets.flatMap(({ models }) => models);
  const unlabelled = all.filter(({ hidden }) => hidden);
  const byAll = sharedKeys(unlabelled);
  const isUniversal = all.every(({ settings }) => byAll.every((key) => settings[key] === unlabelled[0].settings[key]));
  const everyone = isUniversal ? 'model' : 'model without a label of its own';
  const byName = new Map([...groupBy(unlabelled, ({ name }) => name)].map(([name, rows]) => [name, sharedKeys(rows)]));
  for (const { models, summary } of datasets) {
    const notes = new Set<string>();
    for (const model of models.filter(({ hidden }) => hidden)) {
      const { name, settings } = model;
      const byNamesakes = (byName.get(name) ?? []).filter((key) => !byAll.includes(key));
      for (const [who, keys] of [
        [everyone, byAll],
        [name, byNamesakes],
      ] as const) {
        if (keys.length > 0) notes.add(`Every ${who} has ${keys.map((key) => `${key}=${settings[key]}`).join(', ')}.`);
      }
      model.hidden = [...byAll, ...byNamesakes];
      model.label = labelOf(name, settings, model.hidden);
    }
    summary.notes.push(...notes);
    const taken = new Set<string>();
    for (const model of models) model.label = claim(model.label, taken, model.imported && 'imported');
  }
}

/** None unless there are several different models among `rows`. */
function sharedKeys(rows: readonly ModelEntry[]): string[] {
  if (new Set(rows.map(({ name, settings }) => labelOf(name, settings))).size < 2) return [];
  const [{ settings: first }] = rows;
  return Object.keys(first).filter((key) => rows.every(({ settings }) => settings[key] === first[key]));
}

/** The labels of a data set's models, without the settings that turned out to be `idle` there. */
export function labelsInEffect(models: readonly ModelEntry[], idle: readonly string[][]): string[] {
  const changes = models.map(({ hidden, settings }, at) => hidden && idle[at].some((key) => key in settings));
  const taken = new Set(models.filter((_, at) => !changes[at]).map(({ label }) => label));
  return models.map(({ name, label, settings, hidden = [] }, at) =>
    changes[at] ? claim(labelOf(name, settings, [...hidden, ...idle[at]]), taken) : label,
  );
}

/** `label`, marked if it is among those `taken`, to which it is added. */
function claim(label: string, taken: Set<string>, mark?: string): string {
  let free = taken.has(label) && mark ? `${label} (${mark})` : label;
  for (let copy = 2; taken.has(free); copy++) free = `${label} (${copy})`;
  taken.add(free);
  return free;
}
