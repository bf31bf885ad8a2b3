import { range } from '../../core/arrays.js';
import type { FeatureMatrix } from '../../core/matrix.js';
import type { Random } from '../../core/random.js';

/**
 * A complete binary tree: the root is node 1 and node n has the children 2n and 2n + 1. Below a leaf every row keeps
 * left, so that scoring takes the same steps for all rows and needs no branch.
 */
export interface IsolationTree {
  features: Int32Array;
  thresholds: Float64Array;
  /** For each node of the last level. */
  pathLengths: Float64Array;
}

/** Adds to `lengths` the path length of each of `rows`. `nodes` is scratch, at least as long. */
export function addPathLengths(
  { features, thresholds, pathLengths }: IsolationTree,
  { values, width }: FeatureMatrix,
  rows: Int32Array,
  nodes: Int32Array,
  lengths: Float64Array,
): void {
  const count = rows.length;
  const leaves = pathLengths.length;
  nodes.fill(1, 0, count);
  // The rows descend together, a level at a time, so that the processor overlaps their steps.
  for (let level = 1; level < leaves; level *= 2) {
    for (let index = 0; index < count; index++) {
      const node = nodes[index];
      nodes[index] = 2 * node + Number(values[rows[index] * width + features[node]] > thresholds[node]);
    }
  }
  for (let index = 0; index < count; index++) lengths[rows[index]] += pathLengths[nodes[index] - leaves];
}

/** The place in `pathLengths` of a single point. `read` is told of each feature that decides the way. */
export function leafOf(tree: IsolationTree, point: Float64Array, read: (feature: number) => void): number {
  const { features, thresholds, pathLengths } = tree;
  let node = 1;
  while (node < pathLengths.length) {
    read(features[node]);
    node = 2 * node + Number(point[features[node]] > thresholds[node]);
  }
  return node - pathLengths.length;
}

export function growIsolationTree({ values, width }: FeatureMatrix, sample: Int32Array, random: Random): IsolationTree {
  const height = Math.ceil(Math.log2(sample.length));
  const leaves = 2 ** height;
  const tree = {
    features: new Int32Array(leaves),
    thresholds: new Float64Array(leaves).fill(Number.MAX_VALUE),
    pathLengths: new Float64Array(leaves),
  };
  const features = range(width);

  /** Cuts at a random point of a random feature that varies. Returns where the upper side starts, or -1. */
  function cut(node: number, start: number, end: number): number {
    for (let untried = width; untried > 0; untried--) {
      const place = random.integer(untried);
      const feature = features[place];
      features[place] = features[untried - 1];
      features[untried - 1] = feature;
      let low = Number.POSITIVE_INFINITY;
      let high = Number.NEGATIVE_INFINITY;
      for (let index = start; index < end; index++) {
        low = Math.min(low, values[sample[index] * width + feature]);
        high = Math.max(high, values[sample[index] * width + feature]);
      }
      if (low === high) continue;
      const threshold = random.between(low, high);
      tree.features[node] = feature;
      tree.thresholds[node] = threshold;
      let middle = start;
      for (let index = start; index < end; index++) {
        const row = sample[index];
        if (values[row * width + feature] > threshold) continue;
        sample[index] = sample[middle];
        sample[middle++] = row;
      }
      return middle;
    }
    return -1;
  }

  function isolate(node: number, depth: number, start: number, end: number): void {
    const middle = depth < height && end - start > 1 ? cut(node, start, end) : -1;
    if (middle < 0) {
      tree.pathLengths[(node << (height - depth)) - leaves] = depth + expectedPathLength(end - start);
    } else {
      isolate(2 * node, depth + 1, start, middle);
      isolate(2 * node + 1, depth + 1, middle, end);
    }
  }

  isolate(1, 0, 0, sample.length);
  return tree;
}

const EULER_GAMMA = 0.5772156649;

/** The paper's c(n): the mean depth at which one of `rows` rows is isolated. */
export function expectedPathLength(rows: number): number {
  return rows <= 2 ? Math.max(0, rows - 1) : 2 * (Math.log(rows - 1) + EULER_GAMMA) - (2 * (rows - 1)) / rows;
}
