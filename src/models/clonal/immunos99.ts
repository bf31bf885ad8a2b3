import { boxMutation, withBrood } from '../../affinity/brood.js';
import { CellPool } from '../../affinity/pool.js';
import { Space, searchedDistanceParam } from '../../affinity/space.js';
import { argMax, gather, mean, range } from '../../core/arrays.js';
import { LIMITS } from '../../core/limits.js';
import type { FeatureMatrix, LabelledMatrix } from '../../core/matrix.js';
import { integer, type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import { defineClassifier } from '../../estimators/classifier.js';
import { antigenGroups, type CellGroups, cellGroups, groupAvidity, IMMUNOS_CITATION } from './immunos-avidity.js';

/** A small class starts with this many antibodies, or all its rows, whatever `seedFraction` is. */
const FEWEST_SEEDS = 5;

const immunos99Params = {
  generations: integer({ summary: 'rounds of pruning and cloning', default: 1, min: 0, max: 1000, tune: [1, 2] }),
  seedFraction: real({
    summary: `the share of each class's rows that start as antibodies, and at least ${FEWEST_SEEDS} of them`,
    default: 0.2,
    min: 0,
    max: 1,
    tune: 'log:0.05..0.8',
  }),
  fitnessThreshold: real({
    summary: "antibodies less fit than this are pruned; auto is their group's mean fitness, and at most 1",
    default: 'auto',
    words: ['auto'],
    min: 0,
    max: 1000,
  }),
  mutationRate: real({
    summary: "the share of a column's range over which the clones of the least fit antibody spread",
    default: 0.1,
    min: 0,
    max: 1,
    tune: 'log:0.03..0.3',
  }),
  sampleSize: integer({
    summary: 'training rows used, drawn from each class in proportion',
    default: 10_000,
    words: ['all'],
    min: 1,
    max: LIMITS.rows,
  }),
  distance: searchedDistanceParam,
};

type Immunos99Params = Params<typeof immunos99Params>;

/** Adds to each antibody's entry in `points` what these antigens award it. */
type GroupScorer = (group: CellPool, antigens: FeatureMatrix, points: Float64Array) => void;

function trainImmunos99(training: LabelledMatrix, params: Immunos99Params, random: Random): CellGroups {
  const space = new Space(training, params.distance);
  const share = params.sampleSize === 'all' ? 1 : Math.min(1, params.sampleSize / training.rows);
  const classes = antigenGroups(training).map((group) => ({ ...group, rows: Math.ceil(group.rows * share) }));

  const centres = classes.map((own) => {
    const group = new CellPool(space, 2 * own.rows);
    const seeds = Math.min(own.rows, Math.max(FEWEST_SEEDS, Math.round(own.rows * params.seedFraction)));
    for (let row = 0; row < seeds; row++) group.add(own.values, row);
    for (let generation = 0; generation < params.generations; generation++) {
      const size = group.size;
      const fitness = prune(group, fitnessOf(group, own, classes, scoreByRank), params.fitnessThreshold);
      cloneAndMutate(group, fitness, own.rows, params.mutationRate, random);
      for (const row of random.sample(own.rows, size - fitness.length)) group.add(own.values, row);
    }
    prune(group, fitnessOf(group, own, classes, scoreNearest), params.fitnessThreshold);
    return group.values.slice();
  });
  return cellGroups(training, centres, params.distance);
}

/** Each antibody's points from its own class, for each point from the others. */
function fitnessOf(group: CellPool, own: FeatureMatrix, classes: FeatureMatrix[], score: GroupScorer): Float64Array {
  const fromOwn = new Float64Array(group.size);
  const fromOthers = new Float64Array(group.size);
  for (const antigens of classes) score(group, antigens, antigens === own ? fromOwn : fromOthers);
  return fromOwn.map((points, cell) => points / Math.max(1, fromOthers[cell]));
}

/** Each antigen gives the furthest antibody one point, the next two, and so on. */
function scoreByRank(group: CellPool, antigens: FeatureMatrix, points: Float64Array): void {
  const ranks = group.totalRanks(antigens);
  for (let cell = 0; cell < ranks.length; cell++) points[cell] += ranks[cell];
}

function scoreNearest(group: CellPool, antigens: FeatureMatrix, points: Float64Array): void {
  for (const cell of group.nearestToEach(antigens).cells) points[cell]++;
}

/** Returns the fitness of the survivors. The fittest always survive, so that no class is lost. */
function prune(group: CellPool, fitness: Float64Array, threshold: Immunos99Params['fitnessThreshold']): Float64Array {
  const bar = Math.min(fitness[argMax(fitness)], threshold === 'auto' ? Math.min(1, mean(fitness)) : threshold);
  const survivors = range(group.size).filter((cell) => fitness[cell] >= bar);
  group.keep(survivors);
  return gather(fitness, survivors);
}

/** Shares out the clones by rank of fitness: the fitter an antibody, the more it gets and the less they mutate. */
function cloneAndMutate(group: CellPool, fitness: Float64Array, clones: number, rate: number, random: Random): void {
  const size = fitness.length;
  const rankTotal = (size * (size + 1)) / 2;
  const weakestFirst = range(size).sort((a, b) => fitness[a] - fitness[b]);
  withBrood(group.space, random, boxMutation, (brood) => {
    for (const [weaker, cell] of weakestFirst.entries()) {
      const count = Math.round((clones * (weaker + 1)) / rankTotal);
      group.addAll(brood.mutants(group.values, cell, count, rate * (1 - weaker / size)));
    }
  });
}

export const immunos99 = defineClassifier({
  name: 'immunos99',
  summary: 'Each class evolves a group of antibodies that prefer its rows, and the group nearest on average wins.',
  citation: IMMUNOS_CITATION,
  params: immunos99Params,
  space: { scale: 'minmax', nominal: 'codes' },
  fit: trainImmunos99,
  ...groupAvidity,
});
