import type { DatasetSummary, Study } from '../core/study.js';
import type { Simulation } from '../simulation/result.js';
import type { OutputFile } from '../storage/output-folder.js';
import { answersOf } from './answers.js';
import type { DrawnChart } from './charts/chart.js';
import { drawCharts, studyCharts } from './charts/draw.js';
import { seriesCharts } from './charts/series.js';
import { type Comparisons, compareModels } from './comparisons.js';
import type { PrintedTable } from './document.js';
import { simulationPage } from './html/simulation-page.js';
import { studyPage } from './html/study-page.js';
import { renderDocument, renderJson } from './render.js';
import { studyJson } from './study.js';
import { type TableFile, tablePath } from './table-files.js';
import {
  attackTypeTables,
  importanceTables,
  mistakeTables,
  searchTables,
  thresholdTables,
} from './tables/explanations.js';
import { outcomeTable } from './tables/outcomes.js';
import * as records from './tables/records.js';
import * as tables from './tables/results.js';
import { pairsTable, ranksTable, scoresTable, standingsTable } from './tables/statistics.js';
import { summaryTables } from './tables/summary.js';

/** A kind of table: as Markdown and LaTeX have it, and its figures as one rectangle. */
type TableFiles = [name: TableFile, tables: PrintedTable[], csv: string];

export async function filesOfStudy(study: Study): Promise<OutputFile[]> {
  const comparisons = compareModels(study);
  const answers = answersOf(study, comparisons);
  const drawn = await drawCharts(studyCharts(study, comparisons));
  const { length } = comparisons.acrossDatasets;
  const charts = { across: drawn.slice(0, length), datasets: drawn.slice(length) };
  const timelines = study.results.flatMap(({ dataset, label, timeline }) =>
    timeline ? { dataset, label, ...timeline } : [],
  );
  return [
    { path: 'report.html', content: studyPage({ study, comparisons, answers, charts }) },
    { path: 'results.json', content: studyJson(study, comparisons) },
    ...(await tableFiles([
      ['summary', summaryTables(answers), records.summaryCsv(answers)],
      ...resultTables(study),
      ...comparisonTables(comparisons),
    ])),
    { path: 'tables/splits.csv', content: records.splitsCsv(study.results) },
    ...(timelines.length > 0 ? seriesFiles(timelines, records.timelinesCsv(study.results)) : []),
    ...chartFiles(drawn),
  ];
}

export async function filesOfSimulation(simulation: Simulation): Promise<OutputFile[]> {
  const drawn = await drawCharts([seriesCharts(simulation)]);
  const series = simulation.runs.map(({ outcome: _, ...run }) => run);
  return [
    { path: 'report.html', content: simulationPage(simulation, drawn[0]) },
    { path: 'results.json', content: renderJson(simulation) },
    ...(await tableFiles([['results', [outcomeTable(simulation)], records.outcomesCsv(simulation)]])),
    ...seriesFiles(series, records.seriesCsv(simulation)),
    ...chartFiles(drawn),
  ];
}

function resultTables(study: Study): TableFiles[] {
  const { datasets, results } = study;
  const leaderboards = datasets.map((dataset) =>
    prefixed(`${dataset.name}, ${dataset.protocol}`, tables.leaderboard(dataset, tables.resultsOf(study, dataset))),
  );
  const ofDatasets = (tablesOf: (dataset: DatasetSummary, scored: Study['results']) => PrintedTable[]) =>
    datasets.flatMap((dataset) => {
      const scored = tables.resultsOf(study, dataset).filter(tables.hasFigures);
      return scored.length > 0 ? tablesOf(dataset, scored).map((table) => prefixed(dataset.name, table)) : [];
    });
  const ofResults = (
    tablesOf: (dataset: DatasetSummary, result: Study['results'][number]) => PrintedTable | PrintedTable[],
  ) => ofDatasets((dataset) => tables.detailedResults(study, dataset).flatMap((result) => tablesOf(dataset, result)));
  const matrices = ofResults((dataset, result) =>
    tables.confusionTables(result).map((table) => ({ ...table, notes: tables.countsNotes(dataset, result) })),
  );
  const scored = results.filter(tables.hasFigures);
  return [
    ['results', leaderboards, records.resultsCsv(study)],
    ['pooled', ofDatasets((dataset, own) => [tables.pooledTable(dataset, own)]), records.pooledCsv(scored)],
    ['per-class', ofResults(tables.perClassTable), records.perClassCsv(results)],
    ['confusion', matrices, records.confusionCsv(results)],
    ['mistakes', ofResults((_, result) => mistakeTables(result)), records.mistakesCsv(results)],
    ['thresholds', ofDatasets((_, own) => thresholdTables(own)), records.thresholdsCsv(scored)],
    ['attack-types', ofDatasets((_, own) => attackTypeTables(own)), records.attackTypesCsv(scored)],
    ['search', ofDatasets((_, own) => searchTables(own)), records.searchCsv(scored)],
    ['importance', ofDatasets(importanceTables), records.importanceCsv(scored)],
    ['data', [tables.dataTable(datasets)], records.datasetsCsv(datasets)],
  ];
}

function comparisonTables({ withinDatasets, acrossDatasets }: Comparisons): TableFiles[] {
  const tested = withinDatasets.filter(({ standings }) => standings.length > 0);
  return [
    ['tests', tested.map((within) => prefixed(within.dataset, standingsTable(within))), records.standingsCsv(tested)],
    ['ranks', acrossDatasets.map(ranksTable), records.ranksCsv(acrossDatasets)],
    ['scores', acrossDatasets.map(scoresTable), records.scoresCsv(acrossDatasets)],
    ['pairs', acrossDatasets.map(pairsTable), records.pairsCsv(acrossDatasets)],
  ];
}

function prefixed(prefix: string, table: PrintedTable): PrintedTable {
  return { ...table, title: `${prefix}. ${table.title}` };
}

async function tableFiles(kinds: readonly TableFiles[]): Promise<OutputFile[]> {
  const files = kinds
    .filter(([, content]) => content.length > 0)
    .map(async ([name, content, csv]) => [
      { path: tablePath(name, 'csv'), content: csv },
      { path: tablePath(name, 'md'), content: await renderDocument(content, 'md') },
      { path: tablePath(name, 'tex'), content: await renderDocument(content, 'latex') },
    ]);
  return (await Promise.all(files)).flat();
}

function seriesFiles(series: unknown, csv: string): OutputFile[] {
  return [
    { path: 'series.json', content: renderJson(series) },
    { path: 'series.csv', content: csv },
  ];
}

export function chartFiles(charts: readonly DrawnChart[][]): OutputFile[] {
  return charts.flat().map(({ path, svg }) => ({ path, content: `${svg}\n` }));
}
