import { sum } from '../../core/arrays.js';
import type { DatasetSummary, Result, Study } from '../../core/study.js';
import type { Figure, PrintedCell, PrintedTable } from '../document.js';
import {
  counted,
  largest,
  listed,
  markBest,
  metricFigure,
  metricHeading,
  metricName,
  numberFigure,
  numberText,
  paramsText,
  secondsFigures,
  sentence,
  spreadFigure,
} from '../phrases.js';
import { protocolOf } from '../scope.js';

const PARTLY_DEFINED = '†';
const CLASS_METRICS = ['precision', 'recall', 'f1'] as const;
/** Class names longer than this together are numbered, to keep the matrix narrow. */
const LONGEST_MATRIX_HEADING = 64;

const CLASS_ROW_BUDGET = 2500;
export const MOST_CLASSES_IN_A_MATRIX = 30;

/** The description without the name, for use under a heading that has it. */
export function aboutDataset({ name, description }: DatasetSummary): string {
  return sentence(description.startsWith(`${name}: `) ? description.slice(name.length + 2) : description);
}

export function resultsOf(study: Study, { name }: DatasetSummary): Study['results'] {
  return study.results.filter(({ dataset }) => dataset === name);
}

/** False when every job failed. */
export function hasFigures({ metrics }: Result): boolean {
  return Object.values(metrics).some(({ n }) => n > 0);
}

export function meanOf(result: Result, metric: string): number | null {
  return result.metrics[metric]?.mean ?? null;
}

export function secondsOf({ seconds, imported }: Result): number | null {
  return imported ? null : seconds.fit + seconds.predict;
}

/** What each of a model's figures comes from. */
export function splitNoun({ task }: Pick<DatasetSummary, 'task'>): string {
  return task === 'stream' ? 'run' : 'split';
}

export function leaderboard(dataset: DatasetSummary, results: readonly Result[]): PrintedTable {
  const { shown, rankBy, cautions = [] } = dataset;
  const splits = Math.max(0, ...results.map(splitsOf));
  const hasCells = results.some(({ cells }) => cells !== null);
  const hasSearch = results.some(({ trials = 1 }) => trials > 1);
  const summaries = shown.map((metric) => {
    const like = largest(results.map((result) => meanOf(result, metric)));
    return markBest(
      metric,
      results.map((result) => summaryFigure(result, metric, like)),
    );
  });
  const times = secondsFigures(results.map(secondsOf));
  const rows = results.map((result, row): PrintedCell[] => {
    const figures = [
      ...summaries.map((column) => column[row]),
      ...(hasCells ? [numberFigure(result.cells === null ? null : Math.round(result.cells))] : []),
      ...(hasSearch ? [numberFigure(result.trials === undefined ? null : Math.round(result.trials))] : []),
      times[row],
    ];
    return [markedLabel(result), ...(hasFigures(result) ? figures : figures.map(() => ''))];
  });
  const ranking = results.length > 1 ? `Leaderboard by ${metricName(rankBy)}` : `Result by ${metricName(rankBy)}`;
  return {
    title: splits > 1 ? `${ranking}: mean ± sd over ${counted(splits, splitNoun(dataset))}` : ranking,
    columns: [
      'Model',
      ...shown.map(metricHeading),
      ...(hasCells ? ['Cells'] : []),
      ...(hasSearch ? ['Trials'] : []),
      'Time',
    ],
    rows,
    notes: [
      ...baselineNotes(results),
      ...undefinedNotes(results, dataset),
      ...shown.flatMap((metric) => dataset.metricNotes?.[metric] ?? []),
      ...failureNotes(results),
      ...cautions.map((caution) => `Caution: ${caution}`),
    ],
  };
}

export function baselineNotes(results: readonly Result[]): string[] {
  return results.some(({ baseline }) => baseline) ? ['* Baseline.'] : [];
}

export function splitsOf({ metrics }: Result): number {
  return Math.max(0, ...Object.values(metrics).map(({ n }) => n));
}

export function markedLabel(result: Result): string {
  const label = result.baseline ? `${result.label} *` : result.label;
  if (!result.errors?.length) return label;
  return `${label} (${hasFigures(result) ? `${result.errors.length} failed` : 'failed'})`;
}

function isPartlyDefined(result: Result, metric: string): boolean {
  const n = result.metrics[metric]?.n ?? 0;
  return n > 0 && n < splitsOf(result);
}

function summaryFigure(result: Result, metric: string, like: number): Figure {
  return {
    ...spreadFigure(metric, result.metrics[metric], like),
    mark: isPartlyDefined(result, metric) ? PARTLY_DEFINED : undefined,
  };
}

function undefinedNotes(results: readonly Result[], dataset: DatasetSummary): string[] {
  const cases = results.flatMap((result) =>
    dataset.shown
      .filter((metric) => isPartlyDefined(result, metric))
      .map((metric) => `${metricName(metric)} of ${result.label} (n = ${result.metrics[metric].n})`),
  );
  return cases.length > 0
    ? [`${PARTLY_DEFINED} Over the n ${splitNoun(dataset)}s where it is defined: ${listed(cases, 12)}.`]
    : [];
}

export function failureNotes(results: readonly Result[]): string[] {
  return results.flatMap(({ label, errors }) =>
    errors?.length ? `${label} failed in ${counted(errors.length, 'job')}: ${errors[0].replace(/\s*\n\s*/g, ' ')}` : [],
  );
}

function pooledMetrics({ shown }: DatasetSummary, results: readonly Result[]): string[] {
  const usual = ['accuracy', 'balancedAccuracy', 'precision', 'recall', 'f1', 'specificity', 'mcc', 'kappa'];
  return [...new Set([...usual, ...shown])].filter((key) => results.some(({ pooled }) => key in pooled));
}

export function pooledTable(dataset: DatasetSummary, results: readonly Result[]): PrintedTable {
  const metrics = pooledMetrics(dataset, results);
  const likes = metrics.map((key) => largest(results.map(({ pooled }) => pooled[key])));
  return {
    title: 'Pooled over all test predictions',
    columns: ['Model', ...metrics.map(metricHeading)],
    rows: results.map(({ label, pooled }) => [
      label,
      ...metrics.map((key, at) => metricFigure(key, pooled[key] ?? null, likes[at])),
    ]),
  };
}

/** The best results of a data set, as many as a document has room to report class by class. */
export function detailedResults(study: Study, dataset: DatasetSummary): Study['results'] {
  const results = resultsOf(study, dataset).filter(hasFigures);
  const classes = results[0]?.confusion.labels.length ?? 0;
  return results.slice(0, Math.ceil(CLASS_ROW_BUDGET / study.datasets.length / (classes + 16)));
}

/** None when there are too many classes to read it. */
export function confusionTables({ label, confusion: { labels, counts } }: Result): PrintedTable[] {
  if (labels.length > MOST_CLASSES_IN_A_MATRIX) return [];
  const isNumbered = sum(labels.map(({ length }) => length)) > LONGEST_MATRIX_HEADING;
  const columns = ['Actual', ...labels.map((name, index) => (isNumbered ? `#${index + 1}` : name))];
  const rows = labels.map((name, index) => [
    isNumbered ? `#${index + 1} ${name}` : name,
    ...counts[index].map(numberFigure),
  ]);
  return [{ title: `Confusion matrix of ${label} (columns are predictions)`, columns, rows }];
}

/** Says so where a confusion matrix counts more than each row once. */
export function countsNotes(dataset: DatasetSummary, result: Study['results'][number]): string[] {
  const [splits, { testsPerRow }] = [splitsOf(result), result.details];
  if (testsPerRow === undefined)
    return splits > 1 ? [`Counts are summed over the ${counted(splits, splitNoun(dataset))}.`] : [];
  const times = `${numberText(Number(testsPerRow.toFixed(1)))} times${Number.isInteger(testsPerRow) ? '' : ' on average'}`;
  return testsPerRow > 1 ? [`Counts are of predictions, not of rows: each row was tested ${times}.`] : [];
}

export function perClassTable(dataset: DatasetSummary, result: Study['results'][number]): PrintedTable {
  const { label, perClass } = result;
  return {
    title: `Per-class report of ${label}`,
    columns: ['Class', ...CLASS_METRICS.map(metricHeading), 'Support'],
    rows: perClass.map((report) => [
      report.label,
      ...CLASS_METRICS.map((metric) => metricFigure(metric, report[metric])),
      numberFigure(report.support),
    ]),
    notes: [
      ...countsNotes(dataset, result),
      ...(perClass.length > MOST_CLASSES_IN_A_MATRIX
        ? ['A confusion matrix of this many classes is only in CSV.']
        : []),
    ],
  };
}

export function parametersTable(results: readonly Result[]): PrintedTable {
  const rows = results.map(({ label, params }) => [label, paramsText(params)]);
  return { title: 'Every parameter, defaults included', columns: ['Model', 'Parameters'], rows };
}

export function dataTable(datasets: readonly DatasetSummary[]): PrintedTable {
  const rows = datasets.map((dataset) => [dataset.name, protocolOf(dataset), dataset.checksum]);
  return { title: 'Data', columns: ['Data set', 'Protocol', 'SHA-256 of the data as parsed'], rows };
}
