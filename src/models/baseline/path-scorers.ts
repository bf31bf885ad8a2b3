/** How linear models and forests update their scores when one column changes. */
import { followPaths, type Paths } from '../../core/paths.js';
import { SumTree } from '../../core/sum-tree.js';
import { softmax } from './class-scores.js';

/** For a model whose log odds of a class are its offset, plus a term for each column. */
export function additiveScores(
  paths: Paths,
  offsets: Float64Array,
  termOf: (column: number, value: number, label: number) => number,
): Float64Array[] {
  const odds = new SumTree(paths.rows.width, offsets.length, termOf);
  return followPaths(paths, offsets.length, {
    start: (point) => odds.setAll(point),
    move: (column, value) => odds.set(column, value),
    score(scores, at) {
      for (let label = 0; label < offsets.length; label++) scores[at + label] = offsets[label] + odds.sums[label];
      softmax(scores, at, at + offsets.length);
    },
  });
}

export interface Trees {
  count: number;
  scoresPerRow: number;
  /** The leaf that a point reaches. `read` is told of each column that decides the way. */
  leafOf(tree: number, point: Float64Array, read: (column: number) => void): number;
  addLeaf(tree: number, leaf: number, weight: number, totals: Float64Array): void;
}

/** The totals of the trees' leaves at each stop. A tree is descended again only if it read the column that changed. */
export function leafTotals(paths: Paths, { count, scoresPerRow, leafOf, addLeaf }: Trees): Float64Array[] {
  const point = new Float64Array(paths.rows.width);
  const leaves = new Int32Array(count);
  const totals = new Float64Array(scoresPerRow);
  /** Columns x trees. */
  const wasRead = new Uint8Array(point.length * count);
  const readers = Array.from(leaves, (_, tree) => (column: number) => {
    wasRead[column * count + tree] = 1;
  });
  function descend(tree: number): void {
    leaves[tree] = leafOf(tree, point, readers[tree]);
    addLeaf(tree, leaves[tree], 1, totals);
  }
  return followPaths(paths, scoresPerRow, {
    start(values) {
      point.set(values);
      totals.fill(0);
      wasRead.fill(0);
      for (let tree = 0; tree < count; tree++) descend(tree);
    },
    move(column, value) {
      point[column] = value;
      for (let tree = 0, at = column * count; tree < count; tree++, at++) {
        if (!wasRead[at]) continue;
        wasRead[at] = 0;
        addLeaf(tree, leaves[tree], -1, totals);
        descend(tree);
      }
    },
    score: (scores, at) => scores.set(totals, at),
  });
}
