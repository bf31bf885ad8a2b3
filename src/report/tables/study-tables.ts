/** Every table of a study, with its caption and its name. The page, the terminal and the files all draw on these. */
import { groupBy } from '../../core/group.js';
import type { DatasetSummary, Result, Study } from '../../core/study.js';
import type { Across, Within } from '../comparisons.js';
import type { PrintedTable } from '../document.js';
import type { Findings } from '../findings.js';
import { slug, uniqueNames } from '../phrases.js';
import { comparableGroups, datasetScope, groupScope, type Scope } from '../scope.js';
import type { FiledTable, TableKind } from '../table-files.js';
import { calibrationTables } from './calibration.js';
import * as explanations from './explanations.js';
import * as tables from './results.js';
import { pairsTable, ranksTable, scoresTable, standingsTable } from './statistics.js';
import { summaryTable } from './summary.js';

export interface StudyTables {
  summaries: FiledTable[];
  data: FiledTable;
  across: AcrossTables[];
  datasets: DatasetTables[];
  all: FiledTable[];
}

export interface AcrossTables extends Record<'ranks' | 'scores' | 'pairs', FiledTable> {
  comparison: Across;
}

type OptionalKind = 'alarms' | 'decisions' | 'attackTypes' | 'search' | 'importance' | 'calibration' | 'pooled';

/** A kind of table that does not apply is an empty list. */
export interface DatasetTables extends Record<OptionalKind, FiledTable[]> {
  dataset: DatasetSummary;
  leaderboard: FiledTable;
  parameters: FiledTable;
  /** For each tested measure, the ranking one first. */
  tests: { comparison: Within; standings: FiledTable[] }[];
  /** For the best models, as many as there is room for. */
  models: { result: Result; perClass: FiledTable; confusion: FiledTable[]; mistakes: FiledTable[] }[];
}

/** Names a table by its kind, its scope, and then a measure or model. */
type Filer = (kind: TableKind, scope: Partial<Scope>, table: PrintedTable, detail?: string) => FiledTable;

/** `hasAllMistakes` tells the results that mistakes.csv lists in full. */
export function studyTables(findings: Findings, hasAllMistakes = (_: Result) => true): StudyTables {
  const { study, comparisons, answers } = findings;
  const [all, unique] = [[] as FiledTable[], uniqueNames()];
  const file: Filer = (kind, { about, stem }, table, detail = table.name) => {
    const name = unique([kind, stem, detail && slug(detail)].filter(Boolean).join('-'));
    all.push({ ...table, kind, about, name });
    return all[all.length - 1];
  };
  const summaries = comparableGroups(study.datasets).flatMap(({ datasets, protocol }) => {
    const { stem } = groupScope(datasets[0].task, datasets.length, protocol);
    const own = answers.filter(({ dataset }) => datasets.includes(dataset));
    return [...groupBy(own, ({ metric }) => metric)].map(([metric, alike]) =>
      file('summary', { stem }, summaryTable(alike, protocol), metric),
    );
  });
  const across = comparisons.acrossDatasets.map((comparison) => {
    const { task, distinct, protocol, metric } = comparison;
    const scope = groupScope(task, distinct, protocol);
    return {
      comparison,
      ranks: file('ranks', scope, ranksTable(comparison), metric),
      scores: file('scores', scope, scoresTable(comparison), metric),
      pairs: file('pairs', scope, pairsTable(comparison), metric),
    };
  });
  const tests = groupBy(comparisons.withinDatasets, ({ dataset }) => dataset);
  const datasets = study.datasets.map((dataset) =>
    datasetTables(study, dataset, tests.get(dataset.name) ?? [], file, hasAllMistakes),
  );
  return { summaries, across, datasets, data: file('data', {}, tables.dataTable(study.datasets)), all };
}

function datasetTables(
  study: Study,
  dataset: DatasetSummary,
  tests: readonly Within[],
  file: Filer,
  hasAllMistakes: (result: Result) => boolean,
): DatasetTables {
  const scope = datasetScope(dataset);
  const each = (kind: TableKind, own: PrintedTable[], detail?: string) =>
    own.map((table) => file(kind, scope, table, detail));
  const results = tables.resultsOf(study, dataset);
  const scored = results.filter(tables.hasFigures);
  return {
    dataset,
    leaderboard: file('results', scope, tables.leaderboard(dataset, results), dataset.rankBy),
    parameters: file('parameters', scope, tables.parametersTable(results)),
    tests: tests.map((comparison) => ({
      comparison,
      standings: each('tests', comparison.standings.length > 0 ? [standingsTable(comparison)] : [], comparison.metric),
    })),
    alarms: each('thresholds', explanations.alarmTables(scored)),
    decisions: each('thresholds', explanations.decisionTables(scored)),
    attackTypes: each('attack-types', explanations.attackTypeTables(scored)),
    search: each('search', explanations.searchTables(scored)),
    importance: each('importance', explanations.importanceTables(dataset, scored), dataset.importanceBy),
    calibration: each('calibration', calibrationTables(scored)),
    pooled: each('pooled', scored.length > 0 ? [tables.pooledTable(dataset, scored)] : []),
    models: tables.detailedResults(study, dataset).map((result) => {
      const notes = tables.countsNotes(dataset, result);
      const matrices = tables.confusionTables(result).map((table) => ({ ...table, notes }));
      return {
        result,
        perClass: file('per-class', scope, tables.perClassTable(dataset, result), result.label),
        confusion: each('confusion', matrices, result.label),
        mistakes: each('mistakes', explanations.mistakeTables(result, hasAllMistakes(result)), result.label),
      };
    }),
  };
}
