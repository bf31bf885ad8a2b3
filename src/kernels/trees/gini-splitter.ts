import { sum } from '../../core/arrays.js';
import type { LabelledMatrix } from '../../core/matrix.js';
import { inPieces } from '../../core/pieces.js';
import { giniKernel } from '../gini.generated.js';
import { heap } from '../heap.js';
import { rankColumn } from './ranked-column.js';

/**
 * Finds a node's exact best split by Gini impurity without sorting, so that a feature costs O(rows in the node).
 * It lives inside `withScratch`, and making another splitter ends it.
 */
export class GiniSplitter {
  private readonly kernel = giniKernel();
  /** Each column's distinct values, and the address of its ranks. */
  private readonly columns: { distinct: Float64Array; ranks: number }[];
  private readonly labels: number;
  private readonly copies: number;
  private readonly classWeights: number;
  private readonly classCount: number;

  constructor(training: LabelledMatrix, minLeaf: number, rank = rankColumn) {
    const { rows, width, classCount, labels } = training;
    const keep = (integers: Int32Array) => {
      const address = heap().take(4 * rows);
      heap().integers.set(integers, address / 4);
      return address;
    };
    this.classCount = classCount;
    this.classWeights = this.kernel.startTable(rows, classCount, minLeaf);
    this.labels = keep(labels);
    this.copies = heap().take(4 * rows);
    this.columns = inPieces(training, width, (column) => rank(training, column)).map(({ distinct, ranks }) => ({
      distinct,
      ranks: keep(ranks),
    }));
  }

  /** Returns how many distinct rows the sample holds. */
  takeSample(copies: Int32Array): number {
    heap().integers.set(copies, this.copies / 4);
    return this.kernel.takeSample(this.labels, this.copies);
  }

  /** Makes a stretch of the sample the current node. Returns its class if it has only one, else -1. */
  enterNode(start: number, end: number): number {
    return this.kernel.enterNode(start, end);
  }

  /** Appends each class's share of a node that has several. */
  addClassShares(shares: number[]): void {
    const weights = heap().integers.subarray(this.classWeights / 4, this.classWeights / 4 + this.classCount);
    const total = sum(weights);
    for (const weight of weights) shares.push(weight / total);
  }

  /** Keeps the feature's best split if it is the node's best so far. Returns whether the feature varies in the node. */
  tryFeature(feature: number): boolean {
    const { ranks, distinct } = this.columns[feature];
    return this.kernel.tryFeature(feature, ranks, distinct.length) > 1;
  }

  /** Of the features tried on this node; -1 while none splits it. */
  get bestFeature(): number {
    return this.kernel.bestFeature();
  }

  /** How much the best split lowers the node's Gini impurity, times the node's weight. */
  get bestGain(): number {
    return this.kernel.bestGain();
  }

  /** Halfway between the values on either side of the best split. */
  bestThreshold(): number {
    const { distinct } = this.columns[this.bestFeature];
    const low = distinct[this.kernel.bestLowRank()];
    const high = distinct[this.kernel.bestHighRank()];
    const halfway = low / 2 + high / 2;
    return halfway < high ? halfway : low;
  }

  /** Divides the node by its best split, keeping rows in order. Returns where the upper side starts. */
  partition(): number {
    return this.kernel.partition(this.columns[this.bestFeature].ranks);
  }
}
