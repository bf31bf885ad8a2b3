import { UserError, unknownChoice } from '../core/errors.js';
import type { Features } from '../core/table.js';
import { readBatches } from '../data/tables/load.js';
import { matchNames } from '../data/tables/sheet.js';
import type { FittedClassifier } from '../estimators/fitted-classifier.js';
import type { ColumnReason } from '../estimators/reasons.js';
import type { FittedTableDetector } from '../estimators/table-detector.js';
import { DETECTION_CLASSES } from '../evaluation/measures/evidence.js';
import type { Classified } from '../evaluation/out-of-fold.js';
import { scoresOfClass } from '../evaluation/ranking.js';
import { toRawCentre } from '../preprocess/raw-cells.js';
import { toPlainValue } from '../preprocess/rows.js';
import { riskiest } from './riskiest.js';
import type { FiredCell, PredictionBatch, PredictOptions } from './trainer.js';

type TableModel = FittedClassifier | FittedTableDetector;

/** Answers for a table in constant memory. Without `classes`, `answer` is a detector's. */
export async function* predictTable(
  model: TableModel,
  source: string,
  { explain, top, ...table }: PredictOptions,
  answer: (features: Features) => Classified,
  classes?: string[],
): AsyncGenerator<PredictionBatch> {
  const width = classes?.length ?? 1;
  const listCells = explain ? cellLister(model, classes) : undefined;
  let batches = readBatches(source, model.columns, table);
  if (top !== undefined) {
    const risky = 'classes' in model ? riskyClass(model, table.positive) : 0;
    batches = riskiest(batches, top, (features) => scoresOfClass(answer(features).scores, width, risky), table.effort);
  }
  for await (const { features, textOf, identifiers, notes } of batches) {
    const { scores, predicted } = answer(features);
    const reasons = explain ? model.reasonsForFeatures(features, textOf) : undefined;
    const cells = listCells?.(features);
    const rows = identifiers.rows.map((values, row) => ({
      identifiers: values,
      prediction: (classes ?? DETECTION_CLASSES)[predicted[row]],
      scores: Array.from({ length: width }, (_, column) => scores[row * width + column]),
      reasons: reasons?.[row].map(shorten),
      cells: cells?.[row],
    }));
    yield { identifierNames: identifiers.names, classes, rows, notes };
  }
}

/** The class that the user names, or else the positive one of two. */
function riskyClass({ classes, snapshot }: FittedClassifier, positive: PredictOptions['positive']): number {
  const names = classes.map(String);
  if (positive === undefined && names.length === 2) return snapshot.trained[snapshot.positive];
  if (positive === undefined)
    throw new UserError(`Which class is the risk? Give --positive with one of ${names.join(', ')}.`);
  const [place] = matchNames([String(positive)], names);
  if (place < 0) throw unknownChoice('class', String(positive), names);
  return place;
}

const brief = (value: number): number => Number(value.toPrecision(4));

/** Rounds what the model worked out, and leaves the user's own value as it is. */
function shorten(reason: ColumnReason): ColumnReason {
  const { expected, effect } = reason;
  return { ...reason, expected: typeof expected === 'number' ? tidy(expected) : expected, effect: brief(effect) };
}

/** Undoing a scaling leaves rounding noise, but a time or an amount needs all of its whole digits. */
const tidy = (value: number): number => (Math.abs(value) < 1e4 ? brief(value) : Math.round(value));

/** Lists the cells that fire for a row, if the model has cells. */
function cellLister(model: TableModel, classes: string[] | undefined): ((rows: Features) => FiredCell[][]) | undefined {
  const { cells, columns, snapshot } = model;
  if (!cells || !model.hasFirings) return undefined;
  const centreOf = (cell: number): FiredCell['at'] => {
    const raw = toRawCentre(snapshot.preprocessing, columns, cells, cell);
    const entries = columns.map((column, at) => [column.name, toPlainValue(column, tidy(raw[at]))]);
    return Object.fromEntries(entries.filter(([, value]) => value !== null));
  };
  return (rows) =>
    model.firingsOf(rows).map((firings) => firings.map(({ cell, response }) => ({
      cell,
      response: brief(response),
      class: cells.labels && classes?.[cells.labels[cell]],
      at: centreOf(cell),
    })));
}
