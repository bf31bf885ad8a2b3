import type { Study } from '../../core/study.js';
import { hasFigures, resultsOf } from '../tables/results.js';
import { mappedResults } from './subject.js';

/** The study without the cell maps that its report has no room for, which are the bulk of a large one. */
export function withoutUndrawn(study: Study): Study {
  const drawn = new Set(
    study.datasets.flatMap((dataset) => mappedResults(resultsOf(study, dataset).filter(hasFigures))),
  );
  const results = study.results.map((result) =>
    drawn.has(result) ? result : { ...result, details: { ...result.details, cellMap: undefined } },
  );
  return { ...study, results };
}
