/**
 * A model's answers with one column shuffled at a time, for fewer predictions than one for each row and column.
 *
 * Most rows lie too far from the decision boundary for one column to change their class. So the rows are taken from the
 * smallest margin up, and a row is tried with a column alone only if that column has moved margins about so far. Its
 * other columns are shuffled all at once, as a group test, and tried alone only if that costs much of its margin.
 */
import { range } from '../../core/arrays.js';
import type { Features } from '../../core/table.js';
import type { Classified } from '../../evaluation/out-of-fold.js';

export interface ShuffledModel {
  answer(rows: Features): Classified;
  /** How far a row's scores are from giving another class than `label`. Without it, nothing is screened out. */
  marginOf?(scores: Float64Array, row: number, label: number): number;
}

/** Each row takes this column's value from its donor. */
export interface Shuffle {
  column: number;
  donors: Int32Array;
}

interface Tracked extends Shuffle {
  /** Undefined while no row's answer has changed. */
  answers?: Classified;
  /** How many rows were tried with this column alone, and the most that a margin moved. */
  tried: number;
  largestMove: number;
}

/** One row with some columns shuffled. */
interface Trial {
  row: number;
  shuffles: Tracked[];
}

/** A column is screened only after so many rows, and only for margins beyond this multiple of its largest move. */
const PILOT_ROWS = 12;
const REACH = 1.25;
/** A group passes if it leaves the row this share of its margin. */
const SAFE_SHARE = 0.5;
const BATCH = { rows: 2048, values: 2 ** 20 };

/** The answers for each shuffle, or undefined where they are those of `unshuffled`. */
export function answerShuffled(
  { columns, rows, values }: Features,
  unshuffled: Classified,
  { answer, marginOf = () => Number.NaN }: ShuffledModel,
  shuffles: readonly Shuffle[],
): (Classified | undefined)[] {
  const width = columns.length;
  const scoresPerRow = unshuffled.scores.length / rows;
  const tracked = shuffles.map((shuffle): Tracked => ({ ...shuffle, tried: 0, largestMove: 0 }));
  const margins = Float64Array.from(unshuffled.predicted, (label, row) => marginOf(unshuffled.scores, row, label));
  const donated = ({ column, donors }: Shuffle, row: number) => values[donors[row] * width + column];
  /** The least move that changed a class. It is large where scores jump, as votes do, and then any column may jump. */
  let step: number | undefined;

  function trialsOf(row: number): Trial[] {
    const trials: Trial[] = [];
    const distant: Tracked[] = [];
    for (const shuffle of tracked) {
      if (Object.is(donated(shuffle, row), values[row * width + shuffle.column])) continue;
      if (shuffle.tried >= PILOT_ROWS && margins[row] > REACH * (shuffle.largestMove + (step ?? 0)))
        distant.push(shuffle);
      else trials.push({ row, shuffles: [shuffle] });
    }
    return distant.length > 0 ? [...trials, { row, shuffles: distant }] : trials;
  }

  /** Returns the trials that must follow: the halves of each group that failed. */
  function run(trials: Trial[]): Trial[] {
    const batch = new Float64Array(trials.length * width);
    for (const [at, { row, shuffles }] of trials.entries()) {
      batch.set(values.subarray(row * width, (row + 1) * width), at * width);
      for (const shuffle of shuffles) batch[at * width + shuffle.column] = donated(shuffle, row);
    }
    const { scores, predicted } = answer({ columns, rows: trials.length, values: batch });
    return trials.flatMap(({ row, shuffles }, at) => {
      const label = unshuffled.predicted[row];
      const margin = marginOf(scores, at, label);
      if (shuffles.length > 1) {
        if (predicted[at] === label && margin >= SAFE_SHARE * margins[row]) return [];
        const half = shuffles.length >> 1;
        return [shuffles.slice(0, half), shuffles.slice(half)].map((part) => ({ row, shuffles: part }));
      }
      const [shuffle] = shuffles;
      shuffle.tried++;
      const move = Math.abs(margin - margins[row]);
      shuffle.largestMove = Math.max(shuffle.largestMove, move);
      if (predicted[at] !== label) step = Math.min(step ?? move, move);
      shuffle.answers ??= { scores: unshuffled.scores.slice(), predicted: unshuffled.predicted.slice() };
      shuffle.answers.predicted[row] = predicted[at];
      for (let place = 0; place < scoresPerRow; place++)
        shuffle.answers.scores[row * scoresPerRow + place] = scores[at * scoresPerRow + place];
      return [];
    });
  }

  const order = range(rows).sort((a, b) => margins[a] - margins[b] || a - b);
  const mostRows = Math.ceil(Math.min(BATCH.rows, BATCH.values / width) / Math.max(1, shuffles.length));
  let trials: Trial[] = [];
  for (let done = 0; done < rows || trials.length > 0; ) {
    const next = order.subarray(done, done + Math.min(mostRows, Math.max(PILOT_ROWS, 3 * done)));
    done += next.length;
    trials = [...trials, ...Array.from(next).flatMap(trialsOf)];
    if (trials.length > 0) trials = run(trials);
  }
  return tracked.map(({ answers }) => answers);
}
