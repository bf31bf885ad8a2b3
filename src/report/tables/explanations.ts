/** The tables that say why: thresholds, what a search chose, which columns matter and which rows were missed. */
import { sum } from '../../core/arrays.js';
import { groupBy } from '../../core/group.js';
import type { AttackTypeReport, DatasetSummary, Result, Study } from '../../core/study.js';
import type { Figure, PrintedTable } from '../document.js';
import {
  counted,
  gapHeading,
  largest,
  metricFigure,
  metricName,
  numberFigure,
  numberFigures,
  numberText,
  paramsText,
  percentFigure,
  spreadFigure,
} from '../phrases.js';
import { markedLabel } from './results.js';

const MOST_CHOICES = 4;
const FEWEST_IMPORTANT = 10;
const IMPORTANT_TO_EACH = 3;
const MOST_EXPLAINED = 24;

/** For the detectors among `results`. */
export function alarmTables(results: readonly Result[]): PrintedTable[] {
  const detectors = results.filter(({ falseAlarmRate }) => falseAlarmRate);
  if (detectors.length === 0) return [];
  const thresholds = numberFigures(detectors.map(({ threshold }) => threshold ?? null));
  const rates = (['asked', 'expected', 'obtained'] as const).filter((key) =>
    detectors.some(({ falseAlarmRate }) => falseAlarmRate?.[key] !== undefined),
  );
  return [
    {
      title: 'Thresholds and false alarms',
      columns: ['Model', 'Threshold', ...rates.map((key) => `False alarms ${key} %`), 'Anomalies found %'],
      rows: detectors.map((result, row) => [
        markedLabel(result),
        thresholds[row],
        ...[...rates.map((key) => result.falseAlarmRate?.[key]), result.pooled.recall].map(percentFigure),
      ]),
      notes: [
        'A score above the threshold raises an alarm. It is set on training data alone, and is a mean if it was set more than once. The rates are over all test predictions.',
      ],
    },
  ];
}

/** For the classifiers among `results` that tuned a threshold. */
export function decisionTables(results: readonly Result[]): PrintedTable[] {
  const classifiers = results.filter(({ falseAlarmRate, threshold }) => !falseAlarmRate && threshold !== undefined);
  if (classifiers.length === 0) return [];
  const thresholds = numberFigures(classifiers.map(({ threshold }) => threshold ?? null));
  return [
    {
      title: 'Decision thresholds',
      columns: ['Model', 'Threshold'],
      rows: classifiers.map((result, row) => [markedLabel(result), thresholds[row]]),
      notes: ['A higher score for the positive class predicts it. This is the mean over splits.'],
    },
  ];
}

export function attackTypeTables(results: readonly Result[]): PrintedTable[] {
  const typed = results.filter(({ attackTypes }) => attackTypes);
  const table = (name: string, title: string, figure: (report: AttackTypeReport) => Figure): PrintedTable => ({
    name,
    title,
    columns: ['Attack type', 'Count', ...typed.map(markedLabel)],
    rows: (typed[0].attackTypes ?? []).map(({ type, count }, at) => [
      type,
      numberFigure(count),
      ...typed.flatMap(({ attackTypes = [] }) => figure(attackTypes[at])),
    ]),
  });
  if (typed.length === 0) return [];
  return [
    table('auc', 'ROC AUC of each type of attack against all normal data', ({ auc }) => metricFigure('auc', auc)),
    table('recall', 'Attacks of each type found, %', ({ recall }) => percentFigure(recall)),
  ];
}

export function searchTables(results: readonly Result[]): PrintedTable[] {
  const choices = results.map(({ label, tuned = [] }) =>
    [...groupBy(tuned, (params) => paramsText(params))]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([choice, { length }]) => [label, choice, shareFigure(length, tuned.length)]),
  );
  const rows = choices.flatMap((own) => own.slice(0, MOST_CHOICES));
  const cut = rows.length < choices.flat().length ? ` A model's ${MOST_CHOICES} commonest choices are shown.` : '';
  const notes = [`Each split searches inside its own training rows.${cut}`];
  return rows.length > 0
    ? [{ title: 'What the search chose', columns: ['Model', 'Chosen', 'Splits'], rows, notes }]
    : [];
}

function shareFigure(count: number, total: number): Figure {
  return { text: `${count} of ${total}`, value: count / total };
}

/** The columns that matter most to each model, and then the next of each, in descending order of mean importance. */
function importantColumns(results: readonly Result[]): string[] {
  const entries = results.flatMap(({ importance = [] }) =>
    // A column that makes no difference has its place only by the order of the file.
    importance.map(({ column, mean }, place) => ({
      column,
      mean: mean ?? 0,
      place: (mean ?? 0) > 0 ? place : Infinity,
    })),
  );
  return [...groupBy(entries, ({ column }) => column)]
    .map(([column, own]) => ({
      column,
      total: sum(own.map(({ mean }) => mean)),
      bestPlace: own.reduce((best, { place }) => Math.min(best, place), Number.MAX_VALUE),
    }))
    .sort((a, b) => a.bestPlace - b.bestPlace || b.total - a.total)
    .filter(({ bestPlace }, row) => bestPlace < IMPORTANT_TO_EACH || row < FEWEST_IMPORTANT)
    .sort((a, b) => b.total - a.total)
    .map(({ column }) => column);
}

export function importanceTables(
  { rankBy, importanceBy = rankBy }: DatasetSummary,
  results: readonly Result[],
): PrintedTable[] {
  const explained = results.filter(({ importance }) => importance?.length);
  if (explained.length === 0) return [];
  const shown = explained.slice(0, MOST_EXPLAINED);
  const byColumn = shown.map(({ importance }) => new Map(importance?.map((entry) => [entry.column, entry])));
  const [columns, { size }] = [importantColumns(explained), byColumn[0]];
  const like = largest(byColumn.flatMap((own) => columns.map((column) => own.get(column)?.mean)));
  const isCut = columns.length < size || shown.length < explained.length;
  const cut = `Shown are ${columns.length} of ${counted(size, 'column')}, among them the first ${IMPORTANT_TO_EACH} of every model, and ${shown.length} of ${counted(explained.length, 'model')}. JSON and importance.csv have them all.`;
  return [
    {
      title: gapHeading(
        `Permutation importance: how much worse ${metricName(importanceBy)} gets when a column is shuffled`,
        importanceBy,
      ),
      columns: ['Column', ...shown.map(({ label }) => label)],
      rows: columns.map((column) => [
        column,
        ...byColumn.map((own) => spreadFigure(importanceBy, own.get(column), like)),
      ]),
      notes: [
        'Mean ± sd over splits, measured on test rows. Columns that carry the same information cover for each other, and so each seems to matter less.',
        ...(isCut ? [cut] : []),
      ],
    },
  ];
}

/** `isExported` says that mistakes.csv has all of this model's. */
export function mistakeTables(
  { label, falseAlarmRate, details: { mistakes = [], mistakeCount } }: Study['results'][number],
  isExported: boolean,
): PrintedTable[] {
  if (mistakes.length === 0) return [];
  const scores = numberFigures(mistakes.map(({ score }) => score));
  const rest = isExported ? ' mistakes.csv has them all.' : ' Without the predictions, the others cannot be listed.';
  const hasIds = mistakes.some(({ id }) => id !== undefined);
  const isRepeated = mistakes.some(({ tested }) => tested > 1);
  const score = falseAlarmRate ? 'A higher score is more anomalous.' : 'The score is for the class predicted.';
  const order = `The ${isRepeated ? 'most frequent and then the ' : ''}most confident, of each class in turn. ${score}${mistakeCount === mistakes.length ? '' : rest}`;
  return [
    {
      title: `Worst mistakes of ${label}: ${mistakeCount ? `${mistakes.length} of ${numberText(mistakeCount)}` : `the first ${mistakes.length}`}`,
      columns: [hasIds ? 'Identifier' : 'Row', 'Actual', 'Predicted', 'Score', ...(isRepeated ? ['Wrong in'] : [])],
      rows: mistakes.map(({ row, id, actual, predicted, wrong, tested }, place) => [
        id || (hasIds ? `row ${row}` : String(row)),
        actual,
        predicted,
        scores[place],
        ...(isRepeated ? [shareFigure(wrong, tested)] : []),
      ]),
      notes: [hasIds ? order : `${order} Rows count from 1, without the header.`],
    },
  ];
}
