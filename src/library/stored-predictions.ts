/** Reads back a predictions file of an output folder, so that it can be scored without the data or the models. */
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'csv-parse';
import { gather } from '../core/arrays.js';
import type { DatasetSummary, Result } from '../core/study.js';
import { classificationEvidence, detectionEvidence } from '../evaluation/measures/evidence.js';
import type { SplitRecipe } from '../evaluation/protocols.js';
import { inert } from '../report/text/csv.js';
import type { Answers, GroundTruth } from '../tasks/task.js';

export interface StoredPredictions {
  truth: GroundTruth;
  splits: SplitRecipe[];
  /** For each split, with undefined where the model has no lines. */
  answersOf(result: Result): (Answers | undefined)[];
}

type Lines = Record<keyof Answers, number[]>;

/** Undefined if the file is missing, or is no longer as it was written. */
export async function readPredictions(
  path: string,
  { task, positive }: DatasetSummary,
  classes: string[],
): Promise<StoredPredictions | undefined> {
  const codes = new Map(classes.map((name, code) => [inert(name), code]));
  const scoresPerRow = task === 'detection' ? 1 : classes.length;
  const splits = new Map<string, SplitRecipe>();
  const models = new Map<string, Map<SplitRecipe, Lines>>();
  const testRows = new Map<SplitRecipe, number[]>();
  const [labels, ids] = [[] as number[], [] as string[]];

  function read([model, repeat, fold, number, id, actual, predicted, ...scores]: string[]): void {
    const [row, key, truth, answer] = [
      Number(number) - 1,
      `${repeat} ${fold}`,
      codes.get(actual),
      codes.get(predicted),
    ];
    if (!(row >= 0) || truth === undefined || answer === undefined || scores.length !== scoresPerRow)
      throw new Error('Not a prediction.');
    const split = splits.get(key) ?? { type: 'fixed', repeat: Number(repeat), fold: Number(fold) };
    const own = models.get(model) ?? new Map<SplitRecipe, Lines>();
    const lines = own.get(split) ?? { rows: [], predicted: [], scores: [] };
    if (lines.rows.length === 0) {
      splits.set(key, split);
      models.set(model, own.set(split, lines));
      testRows.set(split, lines.rows);
    }
    [labels[row], ids[row]] = [truth, id];
    lines.rows.push(row);
    lines.predicted.push(answer);
    for (const score of scores) lines.scores.push(Number(score));
  }

  try {
    const parser = parse({ from_line: 2, skip_empty_lines: true });
    await pipeline(createReadStream(path), parser, async (records) => {
      // Taking all that are ready spares a promise for each record.
      for await (const first of records) for (let record = first; record; record = parser.read()) read(record);
    });
  } catch {
    return undefined;
  }
  const isWhole = ([split, { rows, scores }]: [SplitRecipe, Lines]) =>
    isDeepStrictEqual(rows, testRows.get(split)) && !scores.some(Number.isNaN);
  if (![...models.values()].every((own) => [...own].every(isWhole))) return undefined;
  // The model with the fewest failed jobs shows the order of the splits.
  const fullestFirst = [...models.values()].sort((a, b) => b.size - a.size);
  const ordered = [...new Set(fullestFirst.flatMap((own) => [...own.keys()]))];
  const target = { classes, labels: Int32Array.from(labels) };
  const focus = positive === undefined ? undefined : classes.indexOf(positive);
  return {
    splits: ordered,
    truth: {
      ...target,
      focus,
      scoresPerRow,
      ids,
      testRows: (split) => Int32Array.from(testRows.get(split) ?? []),
      evidenceOf: (answers) => {
        const actual = gather(target.labels, answers.rows);
        if (scoresPerRow === 1) return detectionEvidence(actual, answers);
        return classificationEvidence({ classes, labels: actual, positive: focus }, answers);
      },
    },
    answersOf: ({ label }) =>
      ordered.map((split) => {
        const lines = models.get(inert(label))?.get(split);
        return (
          lines && {
            rows: Int32Array.from(lines.rows),
            predicted: Int32Array.from(lines.predicted),
            scores: Float64Array.from(lines.scores),
          }
        );
      }),
  };
}
