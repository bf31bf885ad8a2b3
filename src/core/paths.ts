/** Rows that differ from one to the next in a few columns, as those that explanations and importance ask a model about. */
import { gather } from './arrays.js';
import type { FeatureMatrix } from './matrix.js';
import type { Features } from './table.js';

/** A walk between a baseline and a row. Each of `columns` in turn takes the row's value, or changes back to the baseline's. */
export interface Path {
  columns: Int32Array;
  /** For each stop at which the walk is scored, how many of those changes come before it. The first stop has 0. */
  ends: Int32Array;
}

/** The two matrices have a row for each path. */
export interface Paths {
  rows: FeatureMatrix;
  baselines: FeatureMatrix;
  paths: Path[];
}

/** What a fitted model gives for the stops of each path, through the user's own columns. */
export type AlongPaths<Result> = (rows: Features, baselines: Features, paths: Path[]) => Result[];

/** The same path through other columns: each of its own stands for those of its `parts` that `differ`. */
export function expandPath({ columns, ends }: Path, parts: Int32Array[], differs: (part: number) => boolean): Path {
  const expanded: number[] = [];
  const counts = new Int32Array(columns.length + 1);
  for (let change = 0; change < columns.length; change++) {
    const own = parts[columns[change]];
    for (let at = 0; at < own.length; at++) if (differs(own[at])) expanded.push(own[at]);
    counts[change + 1] = expanded.length;
  }
  return { columns: new Int32Array(expanded), ends: gather(counts, ends) };
}

/** A model that is told of a row, and then of each change to it. */
export interface Follower {
  start(point: Float64Array): void;
  move(column: number, value: number): void;
  /** Writes the scores of the row as it now is. */
  score(scores: Float64Array, at: number): void;
}

/** Each path's scores, as stops x `scoresPerRow`. They are written over any that are `given`. */
export function followPaths(
  { rows, baselines, paths }: Paths,
  scoresPerRow: number,
  follower: Follower,
  given?: Float64Array[],
): Float64Array[] {
  const [point, others] = [new Float64Array(rows.width), new Float64Array(rows.width)];
  return paths.map(({ columns, ends }, path) => {
    const scores = given?.[path] ?? new Float64Array(ends.length * scoresPerRow);
    point.set(baselines.values.subarray(path * rows.width, (path + 1) * rows.width));
    others.set(rows.values.subarray(path * rows.width, (path + 1) * rows.width));
    follower.start(point);
    for (let stop = 0, change = 0; stop < ends.length; stop++) {
      for (; change < ends[stop]; change++) {
        const column = columns[change];
        const value = others[column];
        others[column] = point[column];
        point[column] = value;
        follower.move(column, value);
      }
      follower.score(scores, stop * scoresPerRow);
    }
    return scores;
  });
}
