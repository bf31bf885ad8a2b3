import { clamp, range } from '../../../core/arrays.js';
import { LIMITS } from '../../../core/limits.js';
import { type LabelledMatrix, selectMatrix } from '../../../core/matrix.js';
import { integer, type Params, real } from '../../../core/params.js';
import { inPieces } from '../../../core/pieces.js';
import type { Random } from '../../../core/random.js';
import { defineClassifier } from '../../../estimators/classifier.js';
import { innerSplits, type Split } from '../../../evaluation/splits.js';
import { type BinEdges, binPaths, binRows, fitBinEdges } from './bins.js';
import { type Booster, classChances, type Growth, growBooster } from './booster.js';

const params = {
  boosters: integer({
    summary:
      'sequences of trees that are averaged, each stopped by its own inner fold; auto is 8, or 4 from 3,000 rows',
    default: 'auto',
    min: 1,
    max: 100,
    words: ['auto'],
  }),
  rounds: integer({
    summary: 'most trees in a booster; auto is 1,000, falling to 90 with many rows or classes',
    default: 'auto',
    min: 1,
    max: 100_000,
    words: ['auto'],
  }),
  learningRate: real({
    summary: 'share of its best step that a tree takes; auto is 0.1, rising to 0.3 with many rows or classes',
    default: 'auto',
    min: 1e-4,
    max: 1,
    words: ['auto'],
    tune: 'log:0.03..0.3',
  }),
  maxDepth: integer({
    summary: 'most splits on a path; auto rises with the rows from 3 to 8',
    default: 'auto',
    min: 1,
    max: 16,
    words: ['auto'],
    tune: [2, 4, 6, 8],
  }),
  featuresPerSplit: integer({
    summary: 'features drawn at each node; auto is about twice the square root of how many there are',
    default: 'auto',
    min: 1,
    max: LIMITS.columns,
    words: ['auto', 'all'],
    tune: ['auto', 'all'],
  }),
  sampleSize: integer({
    summary: "about how many rows choose a tree's splits; auto is 25 times the square root of how many there are",
    default: 'auto',
    min: 1,
    max: LIMITS.rows,
    words: ['auto', 'all'],
  }),
  penalty: real({
    summary: "weight of the ridge penalty on a leaf's step",
    default: 1,
    min: 1e-6,
    max: 1e9,
    tune: 'log:0.1..30',
  }),
};
type Settings = Params<typeof params>;

interface Ensemble {
  edges: BinEdges;
  boosters: Booster[];
}

/** Below this many rows, boosters are cheap and each needs nearly all the rows. */
const SMALL_TABLE = 3_000;
const FEWEST_FOLDS = 4;
const FEWEST_ROUNDS = 90;
/** Trees in a booster that has no rows to stop by, times the learning rate. */
const BLIND_LENGTH = 5;

export const gradientBoosting = defineClassifier({
  name: 'gradient-boosting',
  summary: 'Small trees that each correct the errors of those before, stopped early inside the training data',
  citation: 'Friedman, Greedy Function Approximation: A Gradient Boosting Machine (2001)',
  baseline: true,
  params,
  space: { scale: 'none', nominal: 'few-codes', missing: 'keep' },
  holdsOutInFit: true,
  fitsInPieces: true,
  fit(training, settings, random): Ensemble {
    const { labels } = training;
    const { count, splits: dealt } = dealBoosters(training, settings, random);
    // Groups or times can leave a fold one class to learn from, which would teach it nothing.
    const splits = dealt.filter(({ train }) => train.some((row) => labels[row] !== labels[train[0]]));
    const { edges, grow } = grower(training, settings, random);
    if (splits.length > 0 && !training.times) return { edges, boosters: grow(splits.slice(0, count)) };
    // Folds in time order never train on the latest rows, so the last fold only says how long to go on.
    const rounds = splits.length > 0 ? grow([splits[0]])[0].rounds : undefined;
    const everyRow = { train: range(training.rows), test: new Int32Array() };
    return { edges, boosters: grow(new Array(count).fill(everyRow), rounds) };
  },
  fitHoldingOut(training, settings, random) {
    const { classCount } = training;
    const { count, splits } = dealBoosters(training, settings, random);
    const { edges, grow } = grower(training, settings, random);
    const boosters = grow(splits);
    const scores = new Float64Array(training.rows * classCount);
    for (const [fold, { test }] of splits.entries()) {
      const chances = classChances([boosters[fold]], binRows(selectMatrix(training, test), edges));
      for (const [place, row] of test.entries()) {
        scores.set(chances.subarray(place * classCount, (place + 1) * classCount), row * classCount);
      }
    }
    return { state: { edges, boosters: boosters.slice(0, count) }, scores };
  },
  scorer:
    ({ edges, boosters }) =>
    (rows) =>
      classChances(boosters, binRows(rows, edges)),
  pathScorer:
    ({ edges, boosters }) =>
    (paths) =>
      Array.from(binPaths(paths, edges), (stops) => classChances(boosters, stops)),
});

function dealBoosters(training: LabelledMatrix, { boosters }: Settings, random: Random) {
  const count = orAuto(boosters, training.rows < SMALL_TABLE ? 2 * FEWEST_FOLDS : FEWEST_FOLDS);
  return { count, splits: innerSplits(training, Math.max(count, FEWEST_FOLDS), random.fork('folds')) };
}

/** Bins the table once. `grow` makes a booster for each split, of a fixed length if the splits have no test rows. */
function grower(training: LabelledMatrix, settings: Settings, random: Random) {
  const edges = fitBinEdges(training);
  const binned = { ...binRows(training, edges), labels: training.labels, classCount: training.classCount };
  const growth = growthFor(training, settings);
  const grow = (splits: Split[], fixedRounds = Math.ceil(BLIND_LENGTH / growth.learningRate)) =>
    inPieces(training, splits.length, (index) => {
      const rounds = Math.min(growth.rounds, splits[index].test.length > 0 ? Infinity : fixedRounds);
      return growBooster(binned, splits[index], { ...growth, rounds }, random.fork(index));
    });
  return { edges, grow };
}

function growthFor({ rows, width, classCount }: LabelledMatrix, settings: Settings): Growth {
  const { featuresPerSplit, sampleSize, penalty } = settings;
  // A tree costs time for each row, and memory for each class. Where fewer are affordable, each takes a longer step.
  const affordable = Math.min(
    Math.sqrt(classCount - 1) * Math.max(FEWEST_ROUNDS, (rows < SMALL_TABLE ? 1e6 : 6e5) / rows),
    20_000 / classCount,
  );
  const haste = Math.max(Math.cbrt(rows / 1_000), Math.sqrt(classCount / 10));
  // The kernel tries features four at a time.
  const someFeatures = 4 * Math.max(1, Math.floor(Math.sqrt(width) / 2 + 0.3));
  return {
    rounds: orAuto(settings.rounds, Math.round(clamp(affordable, FEWEST_ROUNDS, 1_000))),
    learningRate: orAuto(settings.learningRate, clamp(0.1 * haste, 0.1, 0.3)),
    maxDepth: orAuto(settings.maxDepth, clamp(Math.floor(Math.log2(rows) / 2), 3, 8)),
    featuresPerSplit: Math.min(width, featuresPerSplit === 'all' ? width : orAuto(featuresPerSplit, someFeatures)),
    sampleSize: sampleSize === 'all' ? Infinity : orAuto(sampleSize, Math.min(0.6 * rows, 25 * Math.sqrt(rows))),
    penalty,
  };
}

const orAuto = (setting: number | 'auto', automatic: number): number => (setting === 'auto' ? automatic : setting);
