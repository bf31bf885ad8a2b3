import { concatenate, gather, positionsOfEach, range } from '../../core/arrays.js';
import { numberByAppearance } from '../../core/grouping.js';
import { type FeatureMatrix, selectMatrix } from '../../core/matrix.js';
import { integer, type Params } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import { defineTableDetector } from '../../estimators/table-detector.js';
import { countUnits } from '../../evaluation/splits.js';
import { scoreNormalOutOfFold } from '../../evaluation/thresholds.js';
import { calibrationRowsParam, rowsWithin } from '../calibration-rows.js';
import { addPathLengths, expectedPathLength, growIsolationTree, type IsolationTree, leafOf } from './isolation-tree.js';
import { leafTotals } from './path-scorers.js';

const params = {
  trees: integer({ summary: 'isolation trees', default: 100, min: 1, max: 2_000 }),
  sampleSize: integer({
    summary: 'training rows drawn for each tree',
    default: 256,
    min: 2,
    max: 16_384,
    tune: 'log:32..2048',
  }),
  calibrationRows: calibrationRowsParam,
};

interface IsolationForest {
  trees: IsolationTree[];
  usualLength: number;
}

/** Rows scored together: few enough to stay in the processor's cache for all trees. */
const ROWS_PER_BLOCK = 128;

export const isolationForest = defineTableDetector({
  name: 'isolation-forest',
  summary: 'Random cuts, which isolate an anomaly sooner than a normal row',
  citation: 'Liu, Ting and Zhou, Isolation Forest (2008)',
  baseline: true,
  params,
  space: { scale: 'none', nominal: 'one-hot' },
  fit: (self, settings, random) => growForest(self, settings, random).forest,
  fitHoldingOut(self, settings, random) {
    const { forest, samples } = growForest(self, settings, random);
    if (countUnits(self) >= 2 * settings.sampleSize) {
      const rows = rowsWithin(settings.calibrationRows, self.rows);
      const scores = outOfBagScores(forest, samples, { ...self, rows });
      if (!scores.every(Number.isNaN)) return { state: forest, scores };
    }
    // Most trees have seen most rows.
    const scores = scoreNormalOutOfFold(self, random.fork('calibrate'), ({ train, test }, foldRandom) =>
      anomalyScores(growForest(selectMatrix(self, train), settings, foldRandom).forest, selectMatrix(self, test)),
    );
    return { state: forest, scores };
  },
  scorer: (forest) => (matrix) => anomalyScores(forest, matrix),
  pathScorer: (forest) => (paths) =>
    leafTotals(paths, {
      count: forest.trees.length,
      scoresPerRow: 1,
      leafOf: (tree, point, read) => leafOf(forest.trees[tree], point, read),
      addLeaf(tree, leaf, weight, totals) {
        totals[0] += weight * forest.trees[tree].pathLengths[leaf];
      },
    }).map((lengths) => lengths.map((length) => scoreOf(length / forest.trees.length, forest))),
});

function growForest(self: FeatureMatrix, { trees, sampleSize }: Params<typeof params>, random: Random) {
  const size = Math.min(sampleSize, self.rows);
  const order = range(self.rows);
  const samples = Array.from({ length: trees }, () => random.shuffle(order, size).slice(0, size));
  const forest: IsolationForest = {
    trees: samples.map((sample) => growIsolationTree(self, sample, random)),
    usualLength: expectedPathLength(size) || 1,
  };
  return { forest, samples };
}

function totalPathLengths({ trees }: IsolationForest, matrix: FeatureMatrix): Float64Array {
  const lengths = new Float64Array(matrix.rows);
  const everyRow = range(matrix.rows);
  const nodes = new Int32Array(ROWS_PER_BLOCK);
  for (let first = 0; first < matrix.rows; first += ROWS_PER_BLOCK) {
    const block = everyRow.subarray(first, first + ROWS_PER_BLOCK);
    for (const tree of trees) addPathLengths(tree, matrix, block, nodes, lengths);
  }
  return lengths;
}

/** The paper's s: towards 1 for an anomaly, and 0.5 or less for an ordinary row. */
function scoreOf(meanLength: number, { usualLength }: IsolationForest): number {
  // Rounded, or equal rows could fall on both sides of a threshold that was averaged over other trees.
  return Math.fround(2 ** (-meanLength / usualLength));
}

function anomalyScores(forest: IsolationForest, matrix: FeatureMatrix): Float64Array {
  return totalPathLengths(forest, matrix).map((length) => scoreOf(length / forest.trees.length, forest));
}

/** Scores each row by the trees that drew nothing of its group. It gets NaN if there are none. */
function outOfBagScores(forest: IsolationForest, samples: Int32Array[], self: FeatureMatrix): Float64Array {
  const inBag = new Float64Array(self.rows);
  const draws = new Int32Array(self.rows);
  const nodes = new Int32Array(self.rows);
  const withGroups = groupClosure(self);
  for (const [index, tree] of forest.trees.entries()) {
    const drawn = withGroups(samples[index]).filter((row) => row < self.rows);
    addPathLengths(tree, self, drawn, nodes, inBag);
    for (const row of drawn) draws[row]++;
  }
  return totalPathLengths(forest, self).map((length, row) =>
    draws[row] < samples.length ? scoreOf((length - inBag[row]) / (samples.length - draws[row]), forest) : Number.NaN,
  );
}

/** Adds to some rows all the others of their groups. */
function groupClosure({ groups }: FeatureMatrix): (rows: Int32Array) => Int32Array {
  if (!groups) return (rows) => rows;
  const { numbers, count } = numberByAppearance(groups);
  const members = positionsOfEach(numbers, count);
  return (rows) => concatenate(Array.from(new Set(gather(numbers, rows)), (group) => members[group]));
}
