import type { DatasetSummary, Result, Study } from '../core/study.js';
import type { Comparisons } from './comparisons.js';
import type { Block, OutputFormat } from './document.js';
import { renderDocument, renderJson } from './render.js';
import {
  aboutDataset,
  confusionTables,
  hasFigures,
  leaderboard,
  perClassTable,
  pooledTable,
  resultsOf,
} from './tables/results.js';

/** Up to this many results, each gets its confusion matrix; beyond it, the best of each data set does. */
const FEW_RESULTS = 4;

/** `isDescribed` says that the reader has just seen each data set's description. */
export async function formatStudy(study: Study, format: OutputFormat, isDescribed = false): Promise<string> {
  if (format === 'csv') return (await import('./tables/records.js')).resultsCsv(study.results);
  const comparisons = await comparisonsOf(study);
  if (format === 'json') return studyJson(study, comparisons);
  const blocks = study.datasets.flatMap((dataset) => {
    const results = resultsOf(study, dataset);
    const detailed = results.filter(hasFigures).slice(0, study.results.length > FEW_RESULTS ? 1 : undefined);
    const verdict = comparisons.withinDatasets.find((within) => within.dataset === dataset.name)?.verdict;
    return [
      { heading: `${dataset.name}: ${dataset.protocol}` },
      ...(isDescribed ? [] : [aboutDataset(dataset)]),
      leaderboard(dataset, results),
      ...(verdict ? [verdict] : []),
      ...detailBlocks(dataset, detailed),
    ];
  });
  return renderDocument([...blocks, ...(await summaryBlocks(comparisons))], format);
}

export function studyJson({ results, jobs, datasets }: Study, comparisons: Comparisons): string {
  return renderJson({ results: results.map(({ details: _, ...result }) => result), jobs, datasets, comparisons }, 2);
}

/** A run of one model does not pay for loading the statistics. */
async function comparisonsOf(study: Study): Promise<Comparisons> {
  if (study.results.length <= study.datasets.length) return { withinDatasets: [], acrossDatasets: [] };
  return (await import('./comparisons.js')).compareModels(study);
}

function detailBlocks(dataset: DatasetSummary, results: readonly Result[]): Block[] {
  const byClass = results.flatMap((result) => [...confusionTables(result), perClassTable(result)]);
  return results.length > 0 ? [pooledTable(dataset, results), ...byClass] : [];
}

async function summaryBlocks({ acrossDatasets }: Comparisons): Promise<Block[]> {
  if (acrossDatasets.length === 0) return [];
  const { acrossHeading, ranksTable } = await import('./tables/statistics.js');
  return acrossDatasets.flatMap((across) => [{ heading: acrossHeading(across) }, ranksTable(across), across.verdict]);
}
