import { argMax, countEach, gather, positionsOfEach, sum } from '../core/arrays.js';
import type { Target } from '../core/table.js';

/** How well clusters match labels that they were found without. */
export interface Agreement {
  /** 1 for the same grouping, and about 0 for an unrelated one. */
  adjustedRandIndex: number;
  /** The share of rows that have their cluster's commonest label. */
  purity: number;
  classes: string[];
  /** Rows are clusters, columns classes. */
  counts: number[][];
}

const pairsWithin = (sizes: ArrayLike<number>): number => sum(Array.from(sizes, (size) => (size * (size - 1)) / 2));

/** Purity, and the adjusted Rand index of Hubert and Arabie (1985), Comparing partitions. */
export function agreementOf(assignments: ArrayLike<number>, clusters: number, { classes, labels }: Target): Agreement {
  const members = positionsOfEach(assignments, clusters);
  const counts = members.map((rows) => Array.from(countEach(gather(labels, rows), classes.length)));
  const inCluster = pairsWithin(members.map(({ length }) => length));
  const inClass = pairsWithin(countEach(labels, classes.length));
  const expected = inCluster * (inClass / Math.max(1, pairsWithin([labels.length])));
  const most = (inCluster + inClass) / 2;
  return {
    adjustedRandIndex: most === expected ? 1 : (pairsWithin(counts.flat()) - expected) / (most - expected),
    purity: sum(counts.map((row) => row[argMax(row)])) / labels.length,
    classes,
    counts,
  };
}
