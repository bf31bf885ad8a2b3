import type { Study } from '../core/study.js';
import { type Answer, answersOf } from './answers.js';
import type { Comparisons } from './comparisons.js';

/** What is concluded from a study's results, for every output to show. */
export interface Findings {
  study: Study;
  comparisons: Comparisons;
  answers: Answer[];
}

export async function findingsOf(study: Study): Promise<Findings> {
  // A run of one model does not pay for loading the statistics.
  const compare =
    study.results.length > study.datasets.length
      ? (await import('./comparisons.js')).compareModels
      : () => ({ withinDatasets: [], acrossDatasets: [] });
  const comparisons = compare(study);
  // Whether a lead is real is a question about the leader, whichever model is the reference.
  const ofLeaders = study.reference === undefined ? comparisons : compare({ ...study, reference: undefined });
  return { study, comparisons, answers: answersOf(study, ofLeaders) };
}
