import { groupBy } from '../core/group.js';
import type { Study } from '../core/study.js';
import type { Simulation } from '../simulation/result.js';
import type { OutputFile } from '../storage/output-folder.js';
import type { DrawnChart } from './charts/chart.js';
import { drawCharts, standalone, studyCharts } from './charts/draw.js';
import { seriesCharts } from './charts/series.js';
import { type Findings, findingsOf } from './findings.js';
import { simulationPage } from './html/simulation-page.js';
import { studyPage } from './html/study-page.js';
import { renderDocument, renderJson } from './render.js';
import { studyJson } from './study.js';
import { type FiledTable, type TableKind, tablePath } from './table-files.js';
import type { MistakeList } from './tables/mistake-list.js';
import { outcomeTable } from './tables/outcomes.js';
import * as records from './tables/records.js';
import { hasFigures } from './tables/results.js';
import { studyTables } from './tables/study-tables.js';

export async function filesOfStudy(study: Study, mistakes: MistakeList): Promise<OutputFile[]> {
  const findings = await findingsOf(study);
  const tables = studyTables(findings, (result) => mistakes.has(result));
  const drawn = await drawCharts(studyCharts(findings));
  const charts = { across: drawn.slice(0, tables.across.length), datasets: drawn.slice(tables.across.length) };
  const timelines = study.results.flatMap(({ dataset, label, timeline }) =>
    timeline ? { dataset, label, ...timeline } : [],
  );
  const csvOf = csvWriters(findings, mistakes);
  const kinds = new Set(tables.all.map(({ kind }) => kind));
  return [
    { path: 'report.html', content: studyPage(findings, tables, charts) },
    { path: 'results.json', content: studyJson(study, findings.comparisons) },
    ...[...kinds].map((kind) => ({ path: tablePath(kind, 'csv'), content: csvOf[kind]() })),
    // A matrix of many classes has no table.
    ...(kinds.has('per-class') && !kinds.has('confusion')
      ? [{ path: tablePath('confusion', 'csv'), content: csvOf.confusion() }]
      : []),
    ...(kinds.has('calibration') ? [{ path: 'tables/reliability.csv', content: records.reliabilityCsv(study) }] : []),
    { path: 'tables/splits.csv', content: records.splitsCsv(study) },
    ...(await markdownFiles(tables.all)),
    ...(await latexFiles(tables.all)),
    ...(timelines.length > 0 ? seriesFiles(timelines, records.timelinesCsv(study)) : []),
    ...chartFiles(drawn),
  ];
}

export async function filesOfSimulation(simulation: Simulation): Promise<OutputFile[]> {
  const drawn = await drawCharts([seriesCharts(simulation)]);
  const series = simulation.runs.map(({ outcome: _, ...run }) => run);
  const about = `Scenario: ${simulation.scenario}.`;
  const outcomes: FiledTable = { ...outcomeTable(simulation), about, kind: 'results', name: 'results' };
  return [
    { path: 'report.html', content: simulationPage(simulation, drawn[0]) },
    { path: 'results.json', content: renderJson(simulation) },
    { path: tablePath('results', 'csv'), content: records.outcomesCsv(simulation) },
    ...(await markdownFiles([outcomes])),
    ...(await latexFiles([outcomes])),
    ...seriesFiles(series, records.seriesCsv(simulation)),
    ...chartFiles(drawn),
  ];
}

/** The figures of each kind of table as one rectangle. */
function csvWriters(
  { study, answers, comparisons: { withinDatasets, acrossDatasets } }: Findings,
  mistakes: MistakeList,
): Record<TableKind, () => OutputFile['content']> {
  const scored = { ...study, results: study.results.filter(hasFigures) };
  return {
    summary: () => records.summaryCsv(answers),
    data: () => records.datasetsCsv(study.datasets),
    results: () => records.resultsCsv(study),
    parameters: () => records.parametersCsv(study),
    pooled: () => records.pooledCsv(scored),
    'per-class': () => records.perClassCsv(study),
    confusion: () => records.confusionCsv(study),
    mistakes: () => mistakes.csv(study),
    thresholds: () => records.thresholdsCsv(scored),
    'attack-types': () => records.attackTypesCsv(scored),
    search: () => records.searchCsv(scored),
    importance: () => records.importanceCsv(scored),
    calibration: () => records.calibrationCsv(scored),
    tests: () => records.standingsCsv(withinDatasets),
    ranks: () => records.ranksCsv(acrossDatasets),
    scores: () => records.scoresCsv(acrossDatasets),
    pairs: () => records.pairsCsv(acrossDatasets),
  };
}

function markdownFiles(tables: readonly FiledTable[]): Promise<OutputFile[]> {
  const files = [...groupBy(tables, ({ kind }) => kind)].map(async ([kind, own]) => ({
    path: tablePath(kind, 'md'),
    content: await renderDocument(own, 'md'),
  }));
  return Promise.all(files);
}

export function latexFiles(tables: readonly FiledTable[]): Promise<OutputFile[]> {
  const files = tables.map(async (table) => ({
    path: tablePath(table.name, 'tex'),
    content: await renderDocument([table], 'latex'),
  }));
  return Promise.all(files);
}

function seriesFiles(series: unknown, csv: string): OutputFile[] {
  return [
    { path: 'series.json', content: renderJson(series) },
    { path: 'series.csv', content: csv },
  ];
}

export function chartFiles(charts: readonly DrawnChart[][]): OutputFile[] {
  return charts.flat().map((chart) => ({ path: chart.path, content: `${standalone(chart)}\n` }));
}
