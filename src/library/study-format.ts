import type { DatasetSummary, Study } from '../core/study.js';
import { falseAlarmsOf } from '../experiment/result.js';
import type { Clustering } from '../models/network/clustering.js';
import type { Simulation } from '../simulation/result.js';

/** What `study.json` holds. */
export type StoredStudy = { study: Study } | { simulation: Simulation } | { clustering: Clustering };

export const STUDY_FORMAT = {
  format: 'aisbench study',
  version: 2,
  migrations: { 1: (old: StoredStudy) => ('study' in old ? { study: fromFormat1(old.study) } : old) },
};

function fromFormat1(study: Study): Study {
  const results = study.results.map((result) => ({
    ...result,
    threshold: result.details.scoreHistogram?.threshold ?? undefined,
    ...falseAlarmsOf(result.params, result.confusion),
  }));
  return { ...study, datasets: study.datasets.map(withTestSets), results };
}

/** Format 1 says only in words that repeats met the same test rows. */
function withTestSets(dataset: DatasetSummary): DatasetSummary {
  const [, folds, repeats] = /^(\d+) given folds, (\d+) repeats/.exec(dataset.protocol)?.map(Number) ?? [];
  return folds
    ? { ...dataset, testSets: Array.from({ length: folds * repeats }, (_, split) => split % folds) }
    : dataset;
}
