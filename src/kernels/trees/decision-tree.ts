import { range } from '../../core/arrays.js';
import type { LabelledMatrix } from '../../core/matrix.js';
import type { Random } from '../../core/random.js';
import { GiniSplitter } from './gini-splitter.js';
import { rankColumn } from './ranked-column.js';

/** A link is a split's number, or the complement (~) of a leaf's. Leaves below the class count are pure. */
export interface DecisionTree {
  root: number;
  /** Three numbers a split: its feature, the link for values up to the threshold, and the link for those above. */
  splits: Int32Array;
  thresholds: Float64Array;
  /** The class shares of each leaf that is not pure. */
  mixtures: Float32Array;
}

export interface TreeLimits {
  featuresPerSplit: number;
  minLeaf: number;
  maxDepth: number;
}

/** A node still to grow. The first `constants` features of the grower's order are known not to vary in it. */
interface Bud {
  start: number;
  end: number;
  depth: number;
  constants: number;
  /** Where its link goes in `splits`; -1 for the root. */
  slot: number;
}

/** Grows CART trees on samples of one table, which is ranked once for all of them. */
export class TreeGrower {
  /** Each feature's total decrease in impurity, over the trees grown so far: Breiman's Gini importance. */
  readonly importances: Float64Array;
  private readonly splitter: GiniSplitter;
  private features: Int32Array = new Int32Array();
  private readonly splits: Int32Array;
  private readonly thresholds: Float64Array;

  constructor(
    private readonly training: LabelledMatrix,
    private readonly limits: TreeLimits,
    rank = rankColumn,
  ) {
    this.splitter = new GiniSplitter(training, limits.minLeaf, rank);
    this.importances = new Float64Array(training.width);
    this.splits = new Int32Array(3 * training.rows);
    this.thresholds = new Float64Array(training.rows);
  }

  /** `copies` says how often each training row is in the sample. */
  grow(copies: Int32Array, random: Random): DecisionTree {
    const { splitter, splits, thresholds } = this;
    const { classCount } = this.training;
    // Afresh, so that a tree does not depend on those grown before it.
    this.features = range(this.training.width);
    const mixtures: number[] = [];
    const buds: Bud[] = [{ start: 0, end: splitter.takeSample(copies), depth: 0, constants: 0, slot: -1 }];
    let root = 0;
    let count = 0;
    for (let bud = buds.pop(); bud; bud = buds.pop()) {
      const soleClass = splitter.enterNode(bud.start, bud.end);
      let link: number;
      if (soleClass >= 0) {
        link = ~soleClass;
      } else if (bud.depth < this.limits.maxDepth && this.tryRandomFeatures(bud, random)) {
        link = count++;
        splits[3 * link] = splitter.bestFeature;
        thresholds[link] = splitter.bestThreshold();
        this.importances[splitter.bestFeature] += splitter.bestGain;
        const middle = splitter.partition();
        const { start, end, depth, constants } = bud;
        buds.push(
          { start: middle, end, depth: depth + 1, constants, slot: 3 * link + 2 },
          { start, end: middle, depth: depth + 1, constants, slot: 3 * link + 1 },
        );
      } else {
        link = ~(classCount + mixtures.length / classCount);
        splitter.addClassShares(mixtures);
      }
      if (bud.slot < 0) root = link;
      else splits[bud.slot] = link;
    }
    return {
      root,
      splits: splits.slice(0, 3 * count),
      thresholds: thresholds.slice(0, count),
      mixtures: Float32Array.from(mixtures),
    };
  }

  /** Draws `featuresPerSplit` features without replacement, and more until one splits the node or none is left. */
  private tryRandomFeatures(bud: Bud, random: Random): boolean {
    const { features, splitter } = this;
    let undrawnConstants = bud.constants;
    let end = features.length;
    for (let drawn = 0; end > bud.constants; drawn++) {
      if (drawn >= this.limits.featuresPerSplit && splitter.bestFeature >= 0) break;
      const draw = random.integer(undrawnConstants + end - bud.constants) - undrawnConstants;
      if (draw < 0) {
        undrawnConstants--;
        continue;
      }
      const place = bud.constants + draw;
      const feature = features[place];
      const retired = splitter.tryFeature(feature) ? --end : bud.constants++;
      features[place] = features[retired];
      features[retired] = feature;
    }
    return splitter.bestFeature >= 0;
  }
}

/** The leaf of the row that begins at `start`. `read` is told of each feature that decides the way. */
export function leafOf(
  { root, splits, thresholds }: DecisionTree,
  values: Float64Array,
  start: number,
  read?: (feature: number) => void,
): number {
  let link = root;
  while (link >= 0) {
    read?.(splits[3 * link]);
    link = splits[3 * link + 1 + Number(values[start + splits[3 * link]] > thresholds[link])];
  }
  return ~link;
}

/** Adds `weight` times a leaf's class shares to the votes that begin at `start`. */
export function addLeaf(
  { mixtures }: DecisionTree,
  leaf: number,
  weight: number,
  classCount: number,
  votes: Float64Array,
  start: number,
): void {
  if (leaf < classCount) {
    votes[start + leaf] += weight;
  } else {
    const mixture = (leaf - classCount) * classCount;
    for (let label = 0; label < classCount; label++) votes[start + label] += weight * mixtures[mixture + label];
  }
}

/** Adds the tree's vote on each of the given rows to `votes`, which is rows x classes. */
export function addVotes(
  tree: DecisionTree,
  { values, width }: { values: Float64Array; width: number },
  rows: Int32Array,
  classCount: number,
  votes: Float64Array,
): void {
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    addLeaf(tree, leafOf(tree, values, row * width), 1, classCount, votes, row * classCount);
  }
}
