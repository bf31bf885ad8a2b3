import { stat } from 'node:fs/promises';
import { range } from '../core/arrays.js';
import type { Firing } from '../core/definitions.js';
import { UserError, unknownChoice } from '../core/errors.js';
import { readBatches } from '../data/tables/load.js';
import { resizeBatches } from '../data/tables/resize-batches.js';
import { matchNames } from '../data/tables/sheet.js';
import type { FittedClassifier } from '../estimators/fitted-classifier.js';
import type { ColumnReason } from '../estimators/reasons.js';
import { DETECTION_CLASSES } from '../evaluation/measures/evidence.js';
import { scoresOfClass } from '../evaluation/ranking.js';
import { toRawCentre } from '../preprocess/raw-cells.js';
import { toPlainValue } from '../preprocess/rows.js';
import { riskiest } from './riskiest.js';
import { answerBatches, type TableModel } from './table-answers.js';
import type { FiredCell, PredictionBatch, PredictOptions } from './trainer.js';

/** Large enough to outweigh a model's fixed cost for each call, and small enough for the cores to finish together. */
const BATCH = { rows: 1024, explainedRows: 256, values: 2 ** 19 };

/** Answers for a table in constant memory. */
export async function* predictTable(
  model: TableModel,
  source: string,
  { explain, top, jobs, allowModel, ...table }: PredictOptions,
): AsyncGenerator<PredictionBatch> {
  const classes = model.kind === 'classifier' ? model.classes.map(String) : undefined;
  const width = classes?.length ?? 1;
  const places = Array.from(range(width));
  const describeCell = explain && model.hasFirings ? cellDescriber(model, classes) : undefined;
  // A pipe's rows are answered as they come, and not held back to fill a batch.
  const isPipe =
    source === '-' ||
    (await stat(source).then(
      (file) => file.isFIFO(),
      () => false,
    ));
  const answered = (batches: ReturnType<typeof readBatches>, explains = false) => {
    const most = Math.min(explains ? BATCH.explainedRows : BATCH.rows, Math.ceil(BATCH.values / model.columns.length));
    return answerBatches(model, resizeBatches(batches, isPipe ? 1 : most, most), {
      explain: explains,
      jobs,
      allowModel,
    });
  };
  let batches = readBatches(source, model.columns, table);
  if (top !== undefined) {
    const risky = model.kind === 'classifier' ? riskyClass(model, table.positive) : 0;
    batches = riskiest(answered(batches), top, ({ scores }) => scoresOfClass(scores, width, risky), table.effort);
  }
  for await (const { identifiers, notes, scores, predicted, reasons, firings } of answered(batches, explain)) {
    const rows = identifiers.rows.map((values, row) => ({
      identifiers: values,
      prediction: (classes ?? DETECTION_CLASSES)[predicted[row]],
      scores: places.map((place) => scores[row * width + place]),
      reasons: reasons?.[row].map(shorten),
      cells: describeCell && firings?.[row].map(describeCell),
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

/** The same cells respond to many rows, so their centres are cached, up to this many values. */
const KEPT_VALUES = 2 ** 19;

function cellDescriber({ cells, columns, snapshot }: TableModel, classes: string[] | undefined) {
  if (!cells) return undefined;
  const centres = new Map<number, FiredCell['at']>();
  const centreOf = (cell: number): FiredCell['at'] => {
    const known = centres.get(cell);
    if (known) return known;
    const raw = toRawCentre(snapshot.preprocessing, columns, cells, cell);
    const entries = columns.map((column, at) => [
      column.name,
      Number.isNaN(raw[at]) ? null : toPlainValue(column, tidy(raw[at])),
    ]);
    const centre = Object.fromEntries(entries.filter(([, value]) => value !== null));
    if (centres.size * columns.length < KEPT_VALUES) centres.set(cell, centre);
    return centre;
  };
  return ({ cell, response }: Firing): FiredCell => ({
    cell,
    response: brief(response),
    class: cells.labels && classes?.[cells.labels[cell]],
    // Only JSON prints it.
    get at() {
      return centreOf(cell);
    },
  });
}
