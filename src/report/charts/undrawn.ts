import type { ResultDetails, Study } from '../../core/study.js';
import { hasFigures, resultsOf } from '../tables/results.js';
import { MOST_LINES, MOST_VIEWS, mostTelling } from './subject.js';

/**
 * The study without the cell maps, histograms and curves that its report has no room for. The report stays the same.
 * A curve leaves its first point behind, so that a caption can still count it.
 */
export function withoutUndrawn(study: Study): Study {
  const lighter = new Map(study.results.map((result) => [result, { ...result.details }]));
  const surplus = (results: Study['results'], isDrawable: (details: ResultDetails) => unknown, room: number) =>
    results
      .flatMap((result) => lighter.get(result) ?? [])
      .filter(isDrawable)
      .slice(room);
  for (const dataset of study.datasets) {
    const results = resultsOf(study, dataset).filter(hasFigures);
    const telling = mostTelling(results);
    for (const details of surplus(telling, ({ cellMap }) => cellMap?.rows.length, MOST_VIEWS)) delete details.cellMap;
    for (const details of surplus(telling, ({ scoreHistogram }) => scoreHistogram, MOST_VIEWS))
      delete details.scoreHistogram;
    for (const key of ['roc', 'precisionRecall'] as const) {
      for (const details of surplus(results, (one) => one[key]?.length, MOST_LINES))
        details[key] = details[key]?.slice(0, 1);
    }
  }
  return { ...study, results: [...lighter].map(([result, details]) => ({ ...result, details })) };
}
