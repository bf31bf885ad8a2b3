import { addScaled, range, sum } from '../../core/arrays.js';
import { membersOfGroups } from '../../core/grouping.js';
import { LIMITS } from '../../core/limits.js';
import type { LabelledMatrix } from '../../core/matrix.js';
import { integer, type Params } from '../../core/params.js';
import { inPieces } from '../../core/pieces.js';
import type { Random } from '../../core/random.js';
import { defineClassifier } from '../../estimators/classifier.js';
import { withScratch } from '../../kernels/heap.js';
import { addLeaf, addVotes, type DecisionTree, leafOf, TreeGrower } from '../../kernels/trees/decision-tree.js';
import { rowsWithin } from '../calibration-rows.js';
import { classPriors } from './class-scores.js';
import { leafTotals } from './path-scorers.js';

const params = {
  trees: integer({ summary: 'trees, each grown on its own bootstrap sample', default: 100, min: 1, max: 10_000 }),
  sampleSize: integer({
    summary: 'most rows drawn for a tree; noisy rows make a larger tree very deep, and slow to grow',
    default: 40_000,
    min: 1,
    max: LIMITS.rows,
    words: ['all'],
  }),
  featuresPerSplit: integer({
    summary: 'features drawn at each node: a number, the square root of how many there are, a third of them, or all',
    default: 'sqrt',
    min: 1,
    max: LIMITS.columns,
    words: ['sqrt', 'third', 'all'],
    tune: [1, 'sqrt', 'third', 'all'],
  }),
  minLeaf: integer({
    summary: 'fewest sampled rows in a leaf',
    default: 1,
    min: 1,
    max: LIMITS.rows,
    tune: 'log:1..20',
  }),
  maxDepth: integer({ summary: 'most splits on a path', default: 'none', min: 1, max: 1_000, words: ['none'] }),
};

interface Forest {
  classCount: number;
  trees: DecisionTree[];
}

export const randomForest = defineClassifier({
  name: 'random-forest',
  summary: 'Decision trees grown on bootstrap samples and random features, voting together',
  citation: 'Breiman, Random Forests (2001)',
  baseline: true,
  params,
  space: { scale: 'none', nominal: 'one-hot' },
  fitsInPieces: true,
  fit: (training, settings, random) => growForest(training, settings, bagger(training.rows, settings, random), random),
  fitHoldingOut(training, settings, random) {
    const { rows, classCount, groups } = training;
    // Out-of-bag votes are unseen only if groups are drawn whole.
    const bagOf = bagger(rows, settings, random, groups && membersOfGroups(groups));
    const state = growForest(training, settings, bagOf, random);
    const votes = outOfBagVotes(state, training, bagOf);
    const priors = classPriors(training);
    for (let start = 0; start < votes.length; start += classCount) {
      if (sum(votes.subarray(start, start + classCount)) === 0) votes.set(priors, start);
    }
    return { state, scores: toShares(votes, classCount) };
  },
  scorer:
    ({ trees, classCount }) =>
    (matrix) => {
      const votes = new Float64Array(matrix.rows * classCount);
      const everyRow = range(matrix.rows);
      for (const tree of trees) addVotes(tree, matrix, everyRow, classCount, votes);
      return toShares(votes, classCount);
    },
  pathScorer:
    ({ trees, classCount }) =>
    (paths) =>
      leafTotals(paths, {
        count: trees.length,
        scoresPerRow: classCount,
        leafOf: (tree, point, read) => leafOf(trees[tree], point, 0, read),
        addLeaf: (tree, leaf, weight, votes) => addLeaf(trees[tree], leaf, weight, classCount, votes, 0),
      }).map((votes) => toShares(votes, classCount)),
});

/** How often each row is in a tree's bootstrap sample. Overwritten by the next call. */
type Bags = (tree: number) => Int32Array;

function bagger(rows: number, { sampleSize }: Params<typeof params>, random: Random, members?: Int32Array[]): Bags {
  const copies = new Int32Array(rows);
  return (tree) => {
    const stream = random.fork('bag', tree);
    copies.fill(0);
    for (let left = rowsWithin(sampleSize, rows); left > 0; ) {
      const drawn = members && stream.pick(members);
      if (drawn) for (const row of drawn) copies[row]++;
      else copies[stream.integer(rows)]++;
      left -= drawn?.length ?? 1;
    }
    return copies;
  };
}

function growForest(
  training: LabelledMatrix,
  { trees, featuresPerSplit, minLeaf, maxDepth }: Params<typeof params>,
  bagOf: Bags,
  random: Random,
): Forest {
  const { rows, width, classCount } = training;
  const named = { sqrt: Math.sqrt(width), third: width / 3, all: width };
  const limits = {
    featuresPerSplit: Math.floor(typeof featuresPerSplit === 'number' ? featuresPerSplit : named[featuresPerSplit]),
    minLeaf,
    maxDepth: maxDepth === 'none' ? rows : maxDepth,
  };
  return withScratch(() => {
    const grower = new TreeGrower(training, limits);
    return {
      classCount,
      trees: inPieces(training, trees, (tree) => grower.grow(bagOf(tree), random.fork('tree', tree))),
    };
  });
}

/** Each piece returns a vote for every row, so they are few. */
const VOTING_PIECES = 4;

function outOfBagVotes({ trees, classCount }: Forest, training: LabelledMatrix, bagOf: Bags): Float64Array {
  const everyRow = range(training.rows);
  return inPieces(training, VOTING_PIECES, (first): Float64Array => {
    const votes = new Float64Array(training.rows * classCount);
    for (let tree = first; tree < trees.length; tree += VOTING_PIECES) {
      const copies = bagOf(tree);
      const outOfBag = everyRow.filter((row) => copies[row] === 0);
      addVotes(trees[tree], training, outOfBag, classCount, votes);
    }
    return votes;
  }).reduce((all, votes) => addScaled(all, votes, 1));
}

function toShares(votes: Float64Array, classCount: number): Float64Array {
  for (let start = 0; start < votes.length; start += classCount) {
    const total = sum(votes.subarray(start, start + classCount));
    for (let label = 0; label < classCount; label++) votes[start + label] /= total;
  }
  return votes;
}
