import { boxMutation, withBrood } from '../../affinity/brood.js';
import { CellPool } from '../../affinity/pool.js';
import { Space, searchedDistanceParam } from '../../affinity/space.js';
import { argMax, countEach, range, sum } from '../../core/arrays.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import type { LabelledMatrix } from '../../core/matrix.js';
import { integer, type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import { defineClassifier } from '../../estimators/classifier.js';
import { type LabelledCells, labelledCells, nearestCellVote, votersParam } from '../nearest-cells.js';

/** The most rows in a partition when `partitions` is `auto`. */
const PARTITION_ROWS = 20_000;

const cscaParams = {
  initialSize: integer({
    summary: 'training rows that start as antibodies; a class that has none among them gets one',
    default: 50,
    min: 1,
    max: LIMITS.poolSize,
  }),
  generations: integer({ summary: 'rounds of selection and cloning', default: 5, min: 0, max: 10_000, tune: [5, 10] }),
  clonalFactor: real({
    summary: 'clones in a generation, for each of its rows',
    default: 1,
    min: 0,
    max: 100,
    tune: 'log:0.25..4',
  }),
  fitnessThreshold: real({
    summary: 'an antibody is pruned unless its right answers for each wrong one exceed this',
    default: 1,
    min: 0,
    max: 1000,
    tune: [0.5, 1, 2],
  }),
  partitions: integer({
    summary: `parts of the rows, of which each generation takes the next; auto is one for every ${PARTITION_ROWS} rows`,
    default: 'auto',
    words: ['auto'],
    min: 1,
    max: 10_000,
  }),
  k: { ...votersParam(1), tune: [1, 3, 7] },
  distance: searchedDistanceParam,
};

type CscaParams = Params<typeof cscaParams>;

interface Antibodies {
  pool: CellPool;
  labels: number[];
}

/** How an antibody did on the antigens that it is nearest to. */
interface Performance {
  cell: number;
  fitness: number;
  errs: boolean;
}

function trainCsca(training: LabelledMatrix, params: CscaParams, random: Random): LabelledCells {
  const { rows, width } = training;
  // Room for a generation's clones, about one for each row, beside the survivors.
  const antibodies: Antibodies = {
    pool: new CellPool(new Space(training, params.distance), 1.5 * Math.min(rows, PARTITION_ROWS)),
    labels: [],
  };
  insertAntigens(antibodies, training, range(Math.min(rows, params.initialSize)));
  restoreLostClasses(antibodies, training);

  const partitions = Math.min(
    rows,
    params.partitions === 'auto' ? Math.ceil(rows / PARTITION_ROWS) : params.partitions,
  );
  for (let generation = 0; generation < params.generations; generation++) {
    const [start, end] = [0, 1].map((side) => Math.floor((((generation % partitions) + side) * rows) / partitions));
    const antigens = {
      ...training,
      rows: end - start,
      values: training.values.subarray(start * width, end * width),
      labels: training.labels.subarray(start, end),
    };
    const size = antibodies.pool.size;
    const survivors = prune(antibodies, evaluate(antibodies, antigens), params.fitnessThreshold);
    const selected = survivors.filter(({ errs }) => errs);
    if (selected.length === 0 && survivors.length === size && partitions === 1) break;
    restoreLostClasses(antibodies, training);
    cloneAndMutate(antibodies, selected, antigens.rows * params.clonalFactor, random);
    insertAntigens(antibodies, antigens, random.sample(antigens.rows, selected.length));
  }

  prune(antibodies, evaluate(antibodies, training), params.fitnessThreshold);
  restoreLostClasses(antibodies, training);
  return labelledCells(training, antibodies.pool.values.slice(), Int32Array.from(antibodies.labels), params);
}

function insertAntigens({ pool, labels }: Antibodies, antigens: LabelledMatrix, rows: Iterable<number>): void {
  for (const row of rows) labels[pool.add(antigens.values, row)] = antigens.labels[row];
}

/** Gives each class that has no antibody one of its rows. */
function restoreLostClasses(antibodies: Antibodies, training: LabelledMatrix): void {
  const present = new Set(antibodies.labels);
  const lost = range(training.classCount).filter((label) => !present.has(label));
  insertAntigens(
    antibodies,
    training,
    lost.map((label) => training.labels.indexOf(label)),
  );
}

/** Each antigen is answered by its nearest antibody. One that is never right takes the class that it meets most. */
function evaluate({ pool, labels }: Antibodies, antigens: LabelledMatrix): Performance[] {
  const { classCount } = antigens;
  const winners = pool.nearestToEach(antigens).cells;
  const wins = countEach(winners, pool.size);
  const counts = new Int32Array(pool.size * classCount);
  for (let row = 0; row < antigens.rows; row++) counts[winners[row] * classCount + antigens.labels[row]]++;
  const tallies: Performance[] = [];
  for (let cell = 0, at = 0; cell < wins.length; cell++, at += classCount) {
    if (wins[cell] === 0) continue;
    if (counts[at + labels[cell]] === 0) labels[cell] = argMax(counts, at, at + classCount);
    const right = counts[at + labels[cell]];
    const wrong = wins[cell] - right;
    tallies.push({ cell, fitness: right / Math.max(1, wrong), errs: wrong > 0 });
  }
  return tallies;
}

/** Removes the idle and the unfit, but never the fittest of a class. Returns the survivors' tallies. */
function prune(antibodies: Antibodies, tallies: Performance[], threshold: number): Performance[] {
  const { pool, labels } = antibodies;
  const fittest: number[] = [];
  for (const { cell, fitness } of tallies) fittest[labels[cell]] = Math.max(fittest[labels[cell]] ?? 0, fitness);
  const survivors = tallies.filter(({ cell, fitness }) => fitness > threshold || fitness === fittest[labels[cell]]);
  pool.keep(survivors.map(({ cell }) => cell));
  antibodies.labels = survivors.map(({ cell }) => labels[cell]);
  return survivors.map(({ fitness, errs }, cell) => ({ cell, fitness, errs }));
}

/** The fitter an antibody, the larger its share of the clones and the less they mutate. */
function cloneAndMutate({ pool, labels }: Antibodies, selected: Performance[], clones: number, random: Random): void {
  checkLimit('poolSize', pool.size + Math.round(clones), 'csca antibodies');
  const totalFitness = sum(selected.map(({ fitness }) => fitness));
  const totalUnfitness = sum(selected.map(({ fitness }) => 1 / fitness));
  withBrood(pool.space, random, boxMutation, (brood) => {
    for (const { cell, fitness } of selected) {
      const count = Math.round((clones * fitness) / totalFitness);
      pool.addAll(brood.mutants(pool.values, cell, count, 1 / fitness / totalUnfitness));
      while (labels.length < pool.size) labels.push(labels[cell]);
    }
  });
}

export const csca = defineClassifier({
  name: 'csca',
  summary: 'Clonal selection for accuracy: antibodies that make mistakes are cloned, and the unfit are pruned.',
  citation: 'Brownlee (2005), Clonal Selection Theory & CLONALG: The Clonal Selection Classification Algorithm (CSCA)',
  params: cscaParams,
  space: { scale: 'minmax', nominal: 'codes' },
  fit: trainCsca,
  ...nearestCellVote,
});
