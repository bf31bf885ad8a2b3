import { distancePathScorer } from '../../../affinity/moving-point.js';
import { CellPool } from '../../../affinity/pool.js';
import { type Points, Space } from '../../../affinity/space.js';
import { concatenate, countEach, gather, positionsOfEach, range, sum, variance } from '../../../core/arrays.js';
import { numberByAppearance, selectGrouping } from '../../../core/grouping.js';
import { LIMITS } from '../../../core/limits.js';
import { type FeatureMatrix, type LabelledMatrix, selectLabelledMatrix } from '../../../core/matrix.js';
import { integer, type Params, real } from '../../../core/params.js';
import type { Random } from '../../../core/random.js';
import { defineClassifier } from '../../../estimators/classifier.js';
import { holdoutSplit } from '../../../evaluation/splits.js';
import { heap, withScratch } from '../../../kernels/heap.js';
import { padded } from '../../../kernels/linear.js';
import { smoKernel } from '../../../kernels/smo.generated.js';
import { couple } from './coupling.js';
import { fitMachine } from './machine.js';
import { Similarities } from './similarities.js';

const params = {
  cost: real({
    summary: "price of a row inside the margin: scikit-learn's C",
    default: 1,
    min: 1e-6,
    max: 1e6,
    tune: 'log:0.1..100',
  }),
  gamma: real({
    summary: "how fast similarity falls with the squared distance; auto is 1 over the columns' total variance",
    default: 'auto',
    min: 1e-12,
    max: 1e6,
    words: ['auto'],
    tune: 'log:0.001..1',
  }),
  sampleSize: integer({
    summary: 'about the most rows to learn from, since the time grows with their square',
    default: 20_000,
    min: 2,
    max: LIMITS.rows,
    words: ['all'],
  }),
};

/** The support vectors, and a machine for each two classes, in the order (0, 1), (0, 2), ..., (1, 2), ... */
interface Machines extends Points {
  classCount: number;
  gamma: number;
  /** Machine m has the terms from `starts[m]` up to `starts[m + 1]`: a support vector and its weight each. */
  starts: Int32Array;
  vectors: Int32Array;
  weights: Float32Array;
  /** With the weights, these give the log odds of a machine's first class. */
  intercepts: Float64Array;
}

export const svm = defineClassifier({
  name: 'svm',
  summary: 'Support vector machines with a Gaussian kernel, one for each two classes, with probabilities',
  citation: 'Cortes and Vapnik, Support-Vector Networks (1995)',
  baseline: true,
  params,
  space: { scale: 'standard', nominal: 'codes' },
  holdsOutInFit: true,
  fit: (training, settings, random) => fitMachines(sampleOf(training, settings, random), settings, random),
  scorer(machines) {
    const similarities = new Similarities(CellPool.of(machines, 'euclidean'), 2 * machines.gamma);
    return (matrix) =>
      withScratch(() => {
        const points = shrinkNumbers(matrix).values;
        const scores = new Float64Array(matrix.rows * machines.classCount);
        const address = heap().take(similarities.length);
        for (let row = 0; row < matrix.rows; row++) {
          similarities.write(points, row, address);
          scores.set(classChances(machines, address), row * machines.classCount);
        }
        return scores;
      });
  },
  pathScorer(machines) {
    const { rows, classCount, gamma } = machines;
    const score = distancePathScorer({ ...machines, distance: 'euclidean' }, classCount, (point) => ({
      score(scores, at) {
        const address = point.distances().byteOffset;
        smoKernel().gaussian(address, 4 * padded(rows), 2 * gamma, address);
        scores.set(classChances(machines, address), at);
      },
    }));
    const shrink = (matrix: FeatureMatrix) => ({ ...matrix, ...shrinkNumbers(matrix) });
    return score && ((paths) => score({ ...paths, rows: shrink(paths.rows), baselines: shrink(paths.baselines) }));
  },
});

/** From a row's similarities to the support vectors, which lie in the heap at `address`. */
function classChances({ classCount, starts, vectors, weights, intercepts }: Machines, address: number): Float64Array {
  const { floats } = heap();
  const wins = new Float64Array(intercepts.length);
  for (let pair = 0, term = 0; pair < wins.length; pair++) {
    let odds = intercepts[pair];
    for (; term < starts[pair + 1]; term++) odds += weights[term] * floats[(address >> 2) + vectors[term]];
    wins[pair] = 1 / (1 + Math.exp(-odds));
  }
  return couple(wins, classCount);
}

function sampleOf(training: LabelledMatrix, { sampleSize }: Params<typeof params>, random: Random): LabelledMatrix {
  const { rows, labels } = training;
  if (sampleSize === 'all' || rows <= sampleSize) return training;
  return selectLabelledMatrix(
    training,
    holdoutSplit({ rows, labels }, 1 - sampleSize / rows, random.fork('sample')).train,
  );
}

/**
 * One-hot categories are the root of 2 apart, and a pool's codes only 1. Numbers shrunk to match, with twice the gamma,
 * give the kernel of one-hot rows without their width.
 */
function shrinkNumbers({ rows, width, values, levels }: Points): Points {
  return {
    rows,
    width,
    levels,
    values: values.map((value, at) => (levels[at % width] > 0 ? value : value * Math.SQRT1_2)),
  };
}

/** As if nominal columns were one-hot. */
function totalVariance({ rows, width, values, levels }: Points): number {
  const column = new Float64Array(rows);
  return levels.reduce((total, count, place) => {
    for (let row = 0; row < rows; row++) column[row] = values[row * width + place];
    if (count === 0) return total + (variance(column) * (rows - 1)) / rows;
    return total + 1 - sum(Array.from(countEach(column, count), (size) => (size / rows) ** 2));
  }, 0);
}

function fitMachines(training: LabelledMatrix, settings: Params<typeof params>, random: Random): Machines {
  const { width, levels, classCount } = training;
  const gamma = settings.gamma === 'auto' ? 1 / (totalVariance(training) || 1) : settings.gamma;
  const points = shrinkNumbers(training);
  const space = new Space(points, 'euclidean');
  const classes = positionsOfEach(training.labels, classCount);
  const machines = classes.flatMap((first, label) =>
    classes.slice(label + 1).map((second) => {
      const rows = concatenate([first, second]);
      const pool = new CellPool(space, rows.length);
      pool.addAll(gather(points.values, rows, width));
      const labels = rows.map((_, place) => Number(place < first.length));
      const pair = { rows: rows.length, labels, ...selectGrouping(training, training.rows, rows) };
      const { weights, intercept } = fitMachine(new Similarities(pool, 2 * gamma), pair, settings.cost, random);
      const support = range(rows.length).filter((place) => weights[place] !== 0);
      return { rows: gather(rows, support), weights: gather(weights, support), intercept };
    }),
  );
  const terms = concatenate(machines.map(({ rows }) => rows));
  const { numbers: vectors, count } = numberByAppearance(terms);
  const support = new Int32Array(count);
  for (const [term, vector] of vectors.entries()) support[vector] = terms[term];
  const starts = new Int32Array(machines.length + 1);
  for (const [pair, { rows }] of machines.entries()) starts[pair + 1] = starts[pair] + rows.length;
  return {
    rows: count,
    width,
    levels,
    values: gather(points.values, support, width),
    classCount,
    gamma,
    starts,
    vectors,
    weights: Float32Array.from(concatenate(machines.map(({ weights }) => weights))),
    intercepts: Float64Array.from(machines, ({ intercept }) => intercept),
  };
}
