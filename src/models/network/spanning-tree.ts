import type { CellPool } from '../../affinity/pool.js';
import { range } from '../../core/arrays.js';

export interface Edge {
  from: number;
  to: number;
  length: number;
}

/** Prim's algorithm from cell 0, in O(cells²). An edge leads `from` a cell that an earlier edge has reached. */
export function minimumSpanningTree(cells: CellPool): Edge[] {
  const waiting = Array.from(range(cells.size).subarray(1), (to): Edge => ({ from: 0, to, length: Infinity }));
  const distances = new Float64Array(cells.size);
  const tree: Edge[] = [];
  for (let newest = 0; waiting.length > 0; newest = tree[tree.length - 1].to) {
    cells.distances(cells.values, newest, distances);
    let shortest = 0;
    for (let place = 0; place < waiting.length; place++) {
      const edge = waiting[place];
      if (distances[edge.to] < edge.length) [edge.from, edge.length] = [newest, distances[edge.to]];
      if (edge.length < waiting[shortest].length) shortest = place;
    }
    tree.push(...waiting.splice(shortest, 1));
  }
  return tree;
}

/** Numbers the parts that the tree falls into without the `cut` edges, and returns each cell's part. */
export function partsOf(tree: readonly Edge[], cut: ReadonlySet<Edge>): Int32Array {
  const parts = new Int32Array(tree.length + 1);
  let count = 0;
  for (const edge of tree) parts[edge.to] = cut.has(edge) ? ++count : parts[edge.from];
  return parts;
}
