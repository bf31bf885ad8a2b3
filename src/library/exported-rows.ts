/** A data set's predictions and splits as CSV, for other tools and for `-m FILE.csv` and `--folds-file`. */
import { groupBy } from '../core/group.js';
import { type SplitRecipe, TRAINING_ONLY } from '../evaluation/protocols.js';
import type { Split } from '../evaluation/splits.js';
import type { Answered, Benchmark } from '../experiment/benchmark.js';
import { csvLines } from '../report/text/csv.js';
import type { OutputFile } from '../storage/output-folder.js';
import type { Dataset, GroundTruth } from '../tasks/task.js';

const PIECE_LENGTH = 2 ** 18;

export function exportedFiles(
  { files, splits }: Benchmark,
  { truth }: Dataset,
  models: readonly Answered[],
): OutputFile[] {
  if (!truth) return [];
  const { rowNumbers, ids, classes, labels } = truth;
  // Each text is quoted once, since it recurs for every model and repeat.
  const aboutRows = csvLines(
    Array.from(labels, (label, row) => [rowNumbers?.[row] ?? row + 1, ids?.[row], classes[label]]),
  );
  return [
    { path: files.predictions, content: inPieces(predictionLines(splits, truth, aboutRows, models)) },
    { path: files.splits, content: inPieces(splitLines(splits, truth, aboutRows)) },
  ].flatMap(({ path, content }) => (path ? { path, content } : []));
}

function* inPieces(lines: Iterable<string>): Generator<string> {
  let piece = '';
  for (const line of lines) {
    piece += `${line}\n`;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}

function* predictionLines(
  splits: readonly SplitRecipe[],
  { classes, scoresPerRow: width, testRows }: GroundTruth,
  aboutRows: readonly string[],
  models: readonly Answered[],
): Generator<string> {
  const scoreNames = width === 1 ? ['score'] : classes.map((name) => `score:${name}`);
  const header = ['model', 'repeat', 'fold', 'row', 'id', 'actual', 'predicted', ...scoreNames];
  const [classCells, modelCells] = [classes, models.map(({ label }) => label)].map((texts) =>
    csvLines(texts.map((text) => [text])),
  );
  yield* csvLines([header]);
  for (const [model, { answers }] of models.entries()) {
    for (const [place, split] of splits.entries()) {
      if (!answers[place]) continue;
      const { scores, predicted } = answers[place];
      const [rows, start] = [testRows(split), `${modelCells[model]},${split.repeat},${split.fold}`];
      for (let at = 0; at < rows.length; at++) {
        let line = `${start},${aboutRows[rows[at]]},${classCells[predicted[at]]}`;
        for (let column = 0; column < width; column++) line += `,${scores[at * width + column]}`;
        yield line;
      }
    }
  }
}

/**
 * A line for each test row, by repeat and then row, so that plain folds have one line a row. Where a split does not
 * train on just the other rows, as under the bootstrap, or where the rows come from several files, there is a
 * line for each training row too.
 */
function* splitLines(
  splits: readonly SplitRecipe[],
  truth: GroundTruth,
  aboutRows: readonly string[],
): Generator<string> {
  const [{ splitOf }, { parts }] = [truth as Required<GroundTruth>, truth];
  const header = 'repeat,fold,row,id,actual';
  if (parts || !splits.every((split) => trainsOnTheRest(splitOf(split), aboutRows.length))) {
    const sources = parts?.flatMap(({ name, rows }) => Array(rows).fill(`,${csvLines([[name]])}`));
    yield `${header},set${sources ? ',dataset' : ''}`;
    for (const split of splits) {
      for (const [set, rows] of Object.entries(splitOf(split))) {
        for (const row of rows) yield `${split.repeat},${split.fold},${aboutRows[row]},${set}${sources?.[row] ?? ''}`;
      }
    }
    return;
  }
  yield header;
  for (const [repeat, own] of groupBy(splits, (split) => split.repeat)) {
    const foldsOf = aboutRows.map((): number[] => []);
    for (const split of own) for (const row of truth.testRows(split)) foldsOf[row].push(split.fold);
    for (const [row, folds] of foldsOf.entries()) {
      for (const fold of folds.length > 0 ? folds : [TRAINING_ONLY]) yield `${repeat},${fold},${aboutRows[row]}`;
    }
  }
}

function trainsOnTheRest({ train, test }: Split, rows: number): boolean {
  return train.length + test.length === rows && train.every((row, at) => at === 0 || row > train[at - 1]);
}
