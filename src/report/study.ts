import type { DatasetSummary, Result, Study } from '../core/study.js';
import type { Block, OutputFormat } from './document.js';
import { renderDocument, renderJson } from './render.js';
import { confusionTable, hasFigures, leaderboard, perClassTable, pooledTable, resultsOf } from './tables/results.js';

/** Up to this many results, each gets its confusion matrix; beyond it, the best of each data set does. */
const FEW_RESULTS = 4;
const MOST_CLASSES_IN_A_MATRIX = 30;

export async function formatStudy(study: Study, format: OutputFormat): Promise<string> {
  if (format === 'csv') return (await import('./tables/records.js')).resultsCsv(study.results);
  if (format === 'json') {
    const results = study.results.map(({ details: _, ...result }) => result);
    return renderJson({ results, jobs: study.jobs, datasets: study.datasets }, 2);
  }
  const blocks = study.datasets.flatMap((dataset) => {
    const results = resultsOf(study, dataset);
    const detailed = results.filter(hasFigures).slice(0, study.results.length > FEW_RESULTS ? 1 : undefined);
    return [
      { heading: `${dataset.name}: ${dataset.protocol}` },
      dataset.description,
      leaderboard(dataset, results),
      ...detailBlocks(dataset, detailed),
    ];
  });
  return renderDocument(blocks, format);
}

function detailBlocks(dataset: DatasetSummary, results: readonly Result[]): Block[] {
  if (results.length === 0) return [];
  return [
    pooledTable(dataset, results),
    ...results.flatMap((result) => [
      ...(result.confusion.labels.length > MOST_CLASSES_IN_A_MATRIX ? [] : [confusionTable(result)]),
      perClassTable(result),
    ]),
  ];
}
