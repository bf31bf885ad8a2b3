import { type Brood, boxMutation, withBrood } from '../../affinity/brood.js';
import { combineParams, type Mutation, type TunableMutation } from '../../affinity/mutation.js';
import { CellPool, type Neighbour } from '../../affinity/pool.js';
import { Space, searchedDistanceParam } from '../../affinity/space.js';
import { argMax, clamp, countEach, gather, range } from '../../core/arrays.js';
import type { ClassifierDefinition } from '../../core/definitions.js';
import { UserError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { LabelledMatrix } from '../../core/matrix.js';
import { integer, type ParamSchema, type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import { defineClassifier } from '../../estimators/classifier.js';
import { type LabelledCells, labelledCells, nearestCellVote, votersParam } from '../nearest-cells.js';

const clonalgParams = {
  poolSize: integer({
    summary: 'antibodies, at most one for each training row',
    default: 2000,
    words: ['all'],
    min: 2,
    max: LIMITS.poolSize,
    tune: 'log:100..2000',
  }),
  clonalFactor: real({
    summary: 'the antibody of rank i gets clonalFactor x antibodies / i clones, and the first at least one',
    default: 0.1,
    min: 0,
    max: 10,
    tune: [0.1, 0.5],
  }),
  generations: integer({ summary: 'passes over the antigens', default: 10, min: 0, max: 10_000, tune: [2, 10] }),
  remainderRatio: real({
    summary: 'the share of the antibodies that is not memory',
    default: 0.1,
    min: 0,
    max: 0.99,
  }),
  selectionSize: integer({ summary: 'antibodies selected for each antigen', default: 30, min: 1, max: 10_000 }),
  replacements: integer({
    summary: 'remainder antibodies replaced by random ones after each antigen',
    default: 0,
    min: 0,
    max: 10_000,
  }),
  generationSize: integer({
    summary: 'the most antigens in one generation; the next generation takes the next ones',
    default: 2000,
    words: ['all'],
    min: 1,
    max: LIMITS.rows,
  }),
  k: votersParam(1),
  distance: searchedDistanceParam,
};

type ClonalgParams = Params<typeof clonalgParams>;

/** Antibodies move little in a generation, so a selection seldom reaches this many times further than the last. */
const REACH_MARGIN = 1.03;

/** The memory antibodies come first, then the remainder. */
interface Antibodies {
  pool: CellPool;
  labels: Int32Array;
  memorySize: number;
  /** The training row that each antibody began as. */
  copied: Int32Array;
  /** For each training row: whether its copy is still in the memory, and how far its last selection reached. */
  hasCopy: Uint8Array;
  reaches: Float64Array;
  /** Scratch for a winning clone. */
  centre: Float64Array;
}

function trainClonalg(training: LabelledMatrix, params: ClonalgParams, clones: Brood, random: Random): LabelledCells {
  const { rows, width } = training;
  const antibodies = initialise(training, params, clones.space);
  const { pool, labels, memorySize, hasCopy } = antibodies;
  const generationSize = params.generationSize === 'all' ? rows : Math.min(rows, params.generationSize);
  const order = range(rows);
  for (let exposure = 0; exposure < params.generations * generationSize; exposure++) {
    if (exposure % rows === 0) random.shuffle(order);
    const antigen = order[exposure % rows];
    // No clone can beat an antigen's own copy, and when the pool is as large as the data most antigens have one.
    if (!hasCopy[antigen]) expose(antibodies, clones, training, antigen, params);
    if (params.replacements > 0) replaceWorstOfRemainder(antibodies, training, antigen, params.replacements, random);
  }
  return labelledCells(training, pool.values.slice(0, memorySize * width), labels.slice(0, memorySize), params);
}

function expose(
  antibodies: Antibodies,
  clones: Brood,
  training: LabelledMatrix,
  antigen: number,
  params: ClonalgParams,
) {
  const { pool, labels, memorySize, copied, hasCopy, reaches, centre } = antibodies;
  const label = training.labels[antigen];
  const selected = pool.kNearest(params.selectionSize, training.values, antigen, REACH_MARGIN * reaches[antigen]);
  reaches[antigen] = selected[selected.length - 1].distance;
  const memory = selected.find(({ cell }) => cell < memorySize && labels[cell] === label);
  if (memory === undefined || memory.distance === 0) return;
  clones.clear();
  clones.expose(training.values, antigen);
  const best = clones.add(pool.values, memory.cell, label);
  const before = clones.affinity(best);
  cloneAndMutate(antibodies, selected, clones, best, label, params.clonalFactor);
  if (clones.affinity(best) === before) return;
  pool.replace(memory.cell, clones.read(best, centre));
  hasCopy[copied[memory.cell]] = 0;
}

/** The best clone takes the place of `best`. Only one of the antigen's class could, so the others are not made. */
function cloneAndMutate(
  { pool, labels }: Antibodies,
  selected: Neighbour[],
  clones: Brood,
  best: number,
  label: number,
  clonalFactor: number,
): void {
  const centres = pool.values;
  for (let rank = 1; rank <= selected.length; rank++) {
    const { cell } = selected[rank - 1];
    const count = Math.round((clonalFactor * pool.size) / rank);
    if (labels[cell] !== label || (count === 0 && rank > 1)) continue;
    const parent = clones.add(centres, cell, label);
    // Those that follow are further, and have fewer clones.
    if (!clones.challenge(best, parent, Math.max(1, count), clones.affinity(parent))) return;
  }
}

/** Distinct training rows, drawn so that the memory holds every class, each in its proportion. */
function initialise(training: LabelledMatrix, params: ClonalgParams & { tune?: string }, space: Space): Antibodies {
  const { rows, width, values, labels, classCount } = training;
  const { poolSize, remainderRatio, tune = 'none' } = params;
  // A search draws sizes without knowing the classes, so there a size that is too small is raised.
  if (poolSize !== 'all' && poolSize < classCount && tune === 'none')
    throw new UserError(`clonalg poolSize must be at least ${classCount}, one for each class.`);
  const size = poolSize === 'all' ? rows : clamp(poolSize, classCount, rows);
  const classSizes = countEach(labels, classCount);
  const seen = new Int32Array(classCount);
  const placeInClass = Float64Array.from(labels, (label) => seen[label]++ / classSizes[label]);
  const copied = range(rows)
    .sort((a, b) => placeInClass[a] - placeInClass[b])
    .subarray(0, size);
  const pool = new CellPool(space, size);
  for (const row of copied) pool.add(values, row);
  const memorySize = Math.max(classCount, size - Math.round(size * remainderRatio));
  const hasCopy = new Uint8Array(rows);
  for (const row of copied.subarray(0, memorySize)) hasCopy[row] = 1;
  const reaches = new Float64Array(rows).fill(Infinity);
  return {
    pool,
    labels: gather(labels, copied),
    memorySize,
    copied,
    hasCopy,
    reaches,
    centre: new Float64Array(width),
  };
}

function replaceWorstOfRemainder(
  { pool, labels, memorySize }: Antibodies,
  { values, classCount }: LabelledMatrix,
  antigen: number,
  count: number,
  random: Random,
): void {
  const distances = pool.distances(values, antigen);
  for (let replaced = 0; replaced < Math.min(count, pool.size - memorySize); replaced++) {
    const worst = memorySize + argMax(distances, memorySize);
    distances[worst] = -1;
    pool.replace(worst, pool.space.randomPoint(random));
    labels[worst] = random.integer(classCount);
  }
}

/** CLONALG with another mutation, to spread into `defineClassifier` beside a name of its own. */
export function clonalgWith<Added extends ParamSchema = Record<never, never>>(
  mutation: Mutation | TunableMutation<Added>,
): ClassifierDefinition<typeof clonalgParams & Added, LabelledCells> & typeof nearestCellVote {
  const { params: schema, mutationFor } = combineParams(clonalgParams, mutation);
  return {
    name: 'clonalg',
    summary:
      'Clonal selection: the antibodies nearest each antigen are cloned and mutated, and the best is remembered.',
    citation:
      'de Castro and Von Zuben (2002), Learning and optimization using the clonal selection principle; ' +
      'defaults from a thesis on detecting design defects with it',
    params: schema,
    space: { scale: 'minmax', nominal: 'codes' },
    fit: (training, params, random) =>
      withBrood(new Space(training, params.distance), random, mutationFor(params), (clones) =>
        trainClonalg(training, params, clones, random),
      ),
    ...nearestCellVote,
  };
}

export const clonalg = defineClassifier(clonalgWith(boxMutation));
