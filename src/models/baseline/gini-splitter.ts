import type { LabelledShapes } from '../../core/shapes.js';
import { type RankedColumn, rankColumn } from './ranked-column.js';

/** A histogram with more bins than this for each row of the node is mostly empty, and chains are faster. */
const BINS_PER_ROW = 3;

/**
 * Finds a node's exact best split by Gini impurity without sorting, so that a feature costs O(rows in the node). A
 * column with few values is counted into a histogram of ranks x classes. Otherwise rows are chained by their rank,
 * and a two-level bitmap lists the occupied ranks in order.
 */
export class GiniSplitter {
  /** The node's weight in each class, and in all. */
  readonly classWeights: Int32Array;
  weight = 0;
  /** Of the features tried on this node; -1 while none splits it. */
  bestFeature = -1;
  private bestPurity = 0;
  private bestLowRank = 0;
  private bestHighRank = 0;

  private readonly columns: RankedColumn[];
  private start = 0;
  private end = 0;
  private squaredWeights = 0;
  /** The classes that occur in the node, which deep in a tree are few. */
  private readonly present: Int32Array;
  private presentCount = 0;
  /** The sample, arranged so that each node is one stretch of it. */
  private readonly rows: Int32Array;
  private readonly spareRows: Int32Array;
  private copies: Int32Array = new Int32Array(0);
  /** The label and weight of each row of the node. */
  private readonly nodeLabels: Int32Array;
  private readonly nodeWeights: Int32Array;
  private readonly leftWeights: Int32Array;
  private readonly histogram: Int32Array;
  private readonly firstAtRank: Int32Array;
  private readonly nextAtRank: Int32Array;
  private readonly occupiedRanks: Int32Array;
  private readonly occupiedWords: Int32Array;

  constructor(
    private readonly training: LabelledShapes,
    private readonly minLeaf: number,
  ) {
    const { rows, width, classCount } = training;
    this.columns = Array.from({ length: width }, (_, column) => rankColumn(training, column));
    this.classWeights = new Int32Array(classCount);
    this.present = new Int32Array(classCount);
    this.leftWeights = new Int32Array(classCount);
    this.rows = new Int32Array(rows);
    this.spareRows = new Int32Array(rows);
    this.nodeLabels = new Int32Array(rows);
    this.nodeWeights = new Int32Array(rows);
    this.histogram = new Int32Array(BINS_PER_ROW * rows);
    this.firstAtRank = new Int32Array(rows).fill(-1);
    this.nextAtRank = new Int32Array(rows);
    this.occupiedRanks = new Int32Array((rows >> 5) + 1);
    this.occupiedWords = new Int32Array((rows >> 10) + 1);
  }

  /** Returns how many distinct rows the sample holds. */
  takeSample(copies: Int32Array): number {
    this.copies = copies;
    let size = 0;
    for (let row = 0; row < copies.length; row++) {
      this.rows[size] = row;
      size += Number(copies[row] > 0);
    }
    return size;
  }

  /** Makes a stretch of the sample the current node. Returns its class if it has only one, else -1. */
  enterNode(start: number, end: number): number {
    const { rows, copies, classWeights, nodeLabels, nodeWeights } = this;
    const { labels } = this.training;
    for (let label = 0; label < classWeights.length; label++) classWeights[label] = 0;
    let weight = 0;
    for (let place = start; place < end; place++) {
      const label = labels[rows[place]];
      const rowWeight = copies[rows[place]];
      nodeLabels[place] = label;
      nodeWeights[place] = rowWeight;
      classWeights[label] += rowWeight;
      weight += rowWeight;
    }
    if (classWeights[nodeLabels[start]] === weight) return nodeLabels[start];
    let squares = 0;
    let presentCount = 0;
    for (let label = 0; label < classWeights.length; label++) {
      squares += classWeights[label] * classWeights[label];
      this.present[presentCount] = label;
      presentCount += Number(classWeights[label] > 0);
    }
    this.presentCount = presentCount;
    this.start = start;
    this.end = end;
    this.weight = weight;
    this.squaredWeights = squares;
    this.bestFeature = -1;
    this.bestPurity = 0;
    return -1;
  }

  /** Keeps the feature's best split if it is the node's best so far. Returns whether the feature varies in the node. */
  tryFeature(feature: number): boolean {
    const { leftWeights, present, presentCount } = this;
    for (let index = 0; index < presentCount; index++) leftWeights[present[index]] = 0;
    const rankCount = this.columns[feature].distinct.length;
    const fitsHistogram =
      rankCount * presentCount <= BINS_PER_ROW * (this.end - this.start) &&
      rankCount * leftWeights.length <= this.histogram.length;
    return (fitsHistogram ? this.sweepHistogram(feature) : this.sweepChains(feature)) > 1;
  }

  /** Halfway between the values on either side of the best split. */
  bestThreshold(): number {
    const { distinct } = this.columns[this.bestFeature];
    const halfway = distinct[this.bestLowRank] / 2 + distinct[this.bestHighRank] / 2;
    return halfway < distinct[this.bestHighRank] ? halfway : distinct[this.bestLowRank];
  }

  /** Divides the node by its best split, keeping rows in order. Returns where the upper side starts. */
  partition(): number {
    const { rows, spareRows, bestLowRank, end } = this;
    const { ranks } = this.columns[this.bestFeature];
    let lower = this.start;
    let upper = 0;
    for (let place = lower; place < end; place++) {
      const row = rows[place];
      // Writing to both sides avoids a branch that cannot be predicted.
      const isUpper = (bestLowRank - ranks[row]) >>> 31;
      rows[lower] = row;
      spareRows[upper] = row;
      lower += 1 - isUpper;
      upper += isUpper;
    }
    for (let index = 0; index < upper; index++) rows[lower + index] = spareRows[index];
    return lower;
  }

  /** Both sweeps move the node's rows to the left side in rank order, and return how many ranks they met. */
  private sweepHistogram(feature: number): number {
    const { rows, classWeights, leftWeights, nodeLabels, nodeWeights, histogram, present, presentCount, weight, end } =
      this;
    const { ranks } = this.columns[feature];
    const classCount = classWeights.length;
    for (let place = this.start; place < end; place++) {
      histogram[ranks[rows[place]] * classCount + nodeLabels[place]] += nodeWeights[place];
    }
    let left = 0;
    let leftSquares = 0;
    let leftTimesAll = 0;
    let previousRank = -1;
    let ranksMet = 0;
    for (let rank = 0, first = 0; left < weight; rank++, first += classCount) {
      let rankWeight = 0;
      for (let index = 0; index < presentCount; index++) rankWeight += histogram[first + present[index]];
      if (rankWeight === 0) continue;
      this.tryCut(feature, previousRank, rank, left, leftSquares, leftTimesAll);
      leftSquares = 0;
      for (let index = 0; index < presentCount; index++) {
        const label = present[index];
        const moved = histogram[first + label];
        const after = leftWeights[label] + moved;
        histogram[first + label] = 0;
        leftWeights[label] = after;
        leftSquares += after * after;
        leftTimesAll += moved * classWeights[label];
      }
      left += rankWeight;
      previousRank = rank;
      ranksMet++;
    }
    return ranksMet;
  }

  private sweepChains(feature: number): number {
    this.chainByRank(this.columns[feature].ranks);
    const { classWeights, leftWeights, nodeLabels, nodeWeights, firstAtRank, nextAtRank } = this;
    const { occupiedRanks, occupiedWords, weight } = this;
    let left = 0;
    let leftSquares = 0;
    let leftTimesAll = 0;
    let previousRank = -1;
    let ranksMet = 0;
    for (let group = 0; left < weight; group++) {
      for (let words = occupiedWords[group]; words !== 0; words &= words - 1) {
        const word = (group << 5) + lowestBit(words);
        for (let bits = occupiedRanks[word]; bits !== 0; bits &= bits - 1) {
          const rank = (word << 5) + lowestBit(bits);
          this.tryCut(feature, previousRank, rank, left, leftSquares, leftTimesAll);
          for (let place = firstAtRank[rank]; place >= 0; place = nextAtRank[place]) {
            const label = nodeLabels[place];
            const rowWeight = nodeWeights[place];
            const before = leftWeights[label];
            leftWeights[label] = before + rowWeight;
            leftSquares += rowWeight * (2 * before + rowWeight);
            leftTimesAll += rowWeight * classWeights[label];
            left += rowWeight;
          }
          firstAtRank[rank] = -1;
          previousRank = rank;
          ranksMet++;
        }
        occupiedRanks[word] = 0;
      }
      occupiedWords[group] = 0;
    }
    return ranksMet;
  }

  /** Least impurity is most purity: over both sides, the summed squares of the class weights over the side's weight. */
  private tryCut(feature: number, low: number, high: number, left: number, leftSquares: number, leftTimesAll: number) {
    const right = this.weight - left;
    const purity = leftSquares * right + (this.squaredWeights - 2 * leftTimesAll + leftSquares) * left;
    if (purity > this.bestPurity * left * right && left >= this.minLeaf && right >= this.minLeaf) {
      this.bestPurity = purity / left / right;
      this.bestFeature = feature;
      this.bestLowRank = low;
      this.bestHighRank = high;
    }
  }

  private chainByRank(ranks: Int32Array): void {
    const { rows, firstAtRank, nextAtRank, occupiedRanks, occupiedWords, end } = this;
    for (let place = this.start; place < end; place++) {
      const rank = ranks[rows[place]];
      nextAtRank[place] = firstAtRank[rank];
      firstAtRank[rank] = place;
      occupiedRanks[rank >> 5] |= 1 << rank;
      occupiedWords[rank >> 10] |= 1 << (rank >> 5);
    }
  }
}

function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}
