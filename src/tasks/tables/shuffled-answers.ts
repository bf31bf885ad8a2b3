/** A model's answers with one column shuffled at a time. */
import { clamp, gather, range, sum } from '../../core/arrays.js';
import type { AlongPaths, Path } from '../../core/paths.js';
import type { Features } from '../../core/table.js';
import type { Classified } from '../../evaluation/out-of-fold.js';

export interface ShuffledModel {
  answer(rows: Features): Classified;
  /** With this, a row costs one update for each column, where a prediction would read them all. */
  answerAlong?: AlongPaths<Classified>;
}

/** Each row takes this column's value from its donor. */
export interface Shuffle {
  column: number;
  donors: Int32Array;
}

/** One row with one column shuffled. `shuffle` indexes the shuffles. */
interface Trial {
  row: number;
  shuffle: number;
}

/** The most that are updated together, and that are predicted together. */
const UPDATED = { rows: 256, scores: 2 ** 18 };
const PREDICTED = { rows: 2048, values: 2 ** 20 };
/** Updated scores are trusted if a row's path begins and ends this near its real ones, as a share of any above 1. */
const MOST_DRIFT = 1e-3;

/** The answers for each shuffle. A row whose value does not change keeps those of `unshuffled`. */
export function answerShuffled(
  { columns, rows, values }: Features,
  unshuffled: Classified,
  { answer, answerAlong }: ShuffledModel,
  shuffles: readonly Shuffle[],
): Classified[] {
  const width = columns.length;
  const scoresPerRow = unshuffled.scores.length / rows;
  const answers = shuffles.map(() => ({ scores: unshuffled.scores.slice(), predicted: unshuffled.predicted.slice() }));
  const columnOf = ({ shuffle }: Trial) => shuffles[shuffle].column;
  const donated = (trial: Trial) => values[shuffles[trial.shuffle].donors[trial.row] * width + columnOf(trial)];
  const copyRows = (some: number[]): Features => ({ columns, rows: some.length, values: gather(values, some, width) });

  function record({ row, shuffle }: Trial, { scores, predicted }: Classified, at: number): void {
    answers[shuffle].predicted[row] = predicted[at];
    for (let place = 0; place < scoresPerRow; place++)
      answers[shuffle].scores[row * scoresPerRow + place] = scores[at * scoresPerRow + place];
  }

  function isReal({ scores }: Classified, stop: number, row: number): boolean {
    const real = unshuffled.scores.subarray(row * scoresPerRow, (row + 1) * scoresPerRow);
    return real.every(
      (own, at) => Math.abs(scores[stop * scoresPerRow + at] - own) <= MOST_DRIFT * Math.max(1, Math.abs(own)),
    );
  }

  /** Takes the trials of each row, and returns those of any row whose updated scores cannot be trusted. */
  function update(along: AlongPaths<Classified>, trials: Trial[][]): Trial[][] {
    const [baselines, changed] = [0, 1].map(() => copyRows(trials.map(([{ row }]) => row)));
    for (const [at, own] of trials.entries())
      for (const trial of own) changed.values[at * width + columnOf(trial)] = donated(trial);
    const updated = along(
      changed,
      baselines,
      trials.map((own) => oneAtATime(own.map(columnOf))),
    );
    return trials.filter((own, at) => {
      const isTrusted = [0, own.length + 1].every((stop) => isReal(updated[at], stop, own[0].row));
      if (!isTrusted || !Number.isFinite(sum(updated[at].scores))) return true;
      for (const [place, trial] of own.entries()) record(trial, updated[at], place + 1);
      return false;
    });
  }

  function predict(trials: Trial[]): void {
    const batch = copyRows(trials.map(({ row }) => row));
    for (const [at, trial] of trials.entries()) batch.values[at * width + columnOf(trial)] = donated(trial);
    const given = answer(batch);
    for (const [at, trial] of trials.entries()) record(trial, given, at);
  }

  const trialsOf = (row: number): Trial[] =>
    shuffles
      .map((_, shuffle) => ({ row, shuffle }))
      .filter((trial) => !Object.is(donated(trial), values[row * width + columnOf(trial)]));
  for (const some of batches(
    Array.from(range(rows)),
    Math.min(UPDATED.rows, UPDATED.scores / (width * scoresPerRow)),
  )) {
    const trials = some.map(trialsOf).filter(({ length }) => length > 0);
    const left = answerAlong && trials.length > 0 ? update(answerAlong, trials) : trials;
    for (const batch of batches(left.flat(), Math.min(PREDICTED.rows, PREDICTED.values / width))) predict(batch);
  }
  return answers;
}

function* batches<Item>(items: Item[], most: number): Generator<Item[]> {
  for (let first = 0, size = Math.ceil(most); first < items.length; first += size)
    yield items.slice(first, first + size);
}

/** Each column in turn takes its new value, and changes back. The first and last stops are the row itself. */
function oneAtATime(columns: number[]): Path {
  const changes = 2 * columns.length;
  return {
    columns: range(changes).map((change) => columns[change >> 1]),
    ends: range(columns.length + 2).map((stop) => clamp(2 * stop - 1, 0, changes)),
  };
}
