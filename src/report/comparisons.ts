import type { DatasetSummary, Study } from '../core/study.js';
import { type AcrossDatasets, compareAcross } from '../evaluation/statistics/across-datasets.js';
import { sharedLabel } from '../evaluation/statistics/contenders.js';
import { findReference } from '../evaluation/statistics/reference.js';
import { compareWithin, type WithinDataset } from '../evaluation/statistics/within-dataset.js';
import { comparableGroups, protocolOf, testedMetrics } from './scope.js';
import { hasFigures, resultsOf } from './tables/results.js';
import { verdictAcross, verdictWithin } from './verdicts.js';

export type Within = WithinDataset & { protocol: string; verdict: string };
export type Across = AcrossDatasets & { protocol: string; verdict: string };

/** The statistical tests of a study, each with its conclusion in words. Those of the ranking measures come first. */
export interface Comparisons {
  withinDatasets: Within[];
  acrossDatasets: Across[];
}

export function compareModels(study: Study): Comparisons {
  const datasets = study.datasets.filter((dataset) => resultsOf(study, dataset).some(hasFigures));
  const ranking = new Map(datasets.map(({ name, rankBy }) => [name, rankBy]));
  const within = datasets.flatMap((dataset) => testedMetrics(dataset).flatMap((metric) => on(study, dataset, metric)));
  const across = comparableGroups(datasets).flatMap(({ datasets: group }) =>
    [...new Set(group.flatMap(testedMetrics))].flatMap((metric) => {
      const measured = group.filter((dataset) => testedMetrics(dataset).includes(metric));
      return over(study, measured, metric);
    }),
  );
  const isLater = (dataset: string, metric: string) => Number(ranking.get(dataset) !== metric);
  return {
    withinDatasets: within.sort((a, b) => isLater(a.dataset, a.metric) - isLater(b.dataset, b.metric)),
    acrossDatasets: across.sort((a, b) => isLater(a.datasets[0], a.metric) - isLater(b.datasets[0], b.metric)),
  };
}

/** Says why the leader took the place of the reference. */
function absence({ reference }: Study, { reference: found }: { reference?: string }): string {
  return reference === undefined || found !== undefined ? '' : ` The reference, ${reference}, has no full result here.`;
}

function on(study: Study, dataset: DatasetSummary, metric: string): Within[] {
  const results = resultsOf(study, dataset);
  const within = compareWithin(dataset, results, metric, findReference(results, study.reference)?.label);
  if (!within) return [];
  const verdict = verdictWithin(within, dataset) + (within.standings.length > 0 ? absence(study, within) : '');
  return [{ ...within, protocol: protocolOf(dataset), verdict }];
}

function over(study: Study, datasets: readonly DatasetSummary[], metric: string): Across[] {
  const results = datasets.map((dataset) => resultsOf(study, dataset));
  const reference = findReference(results[0], study.reference);
  const across = compareAcross(datasets, results, metric, reference && sharedLabel(reference));
  if (!across) return [];
  const [{ protocol }] = comparableGroups(datasets);
  return [{ ...across, protocol, verdict: verdictAcross(across) + absence(study, across) }];
}
