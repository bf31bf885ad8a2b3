import { Brood } from '../../affinity/brood.js';
import { CellPool } from '../../affinity/pool.js';
import { Space } from '../../affinity/space.js';
import { concatenate, countEach, gather, positionsOfEach, range } from '../../core/arrays.js';
import type { Random } from '../../core/random.js';
import type { LabelledShapes } from '../../core/shapes.js';
import { type LabelledCells, labelledCells } from '../nearest-cells.js';
import { type AirsParams, PARTITION_ROWS } from './airs-params.js';

/** What sets the versions of AIRS apart: how they evolve their artificial recognition balls (ARBs). */
export interface AirsVersion {
  /** Whether the ARBs of one antigen live on to meet the next. */
  keepsArbs: boolean;
  /** Adds mutated offspring of the best-matching memory cell, which has just joined the ARBs. */
  hypermutate(match: number, count: number): void;
  /** Refines the ARBs against an antigen of this class, and returns the candidate memory cell among them. */
  refine(label: number): number;
}

/** The training that both versions of AIRS share: one pass over the antigens, in one or more partitions. */
export function trainAirs(
  training: LabelledShapes,
  params: AirsParams,
  random: Random,
  versionFor: (arbs: Brood, random: Random) => AirsVersion,
): LabelledCells {
  const space = new Space(training, params.distance);
  const replacementDistance = params.affinityThresholdScalar * meanDistance(space, training, params.affinitySample);
  const memories = partition(training, params.partitions).flatMap((antigens, part) => {
    const stream = random.fork(part);
    const arbs = new Brood(space, stream);
    return growMemory(training, antigens, { space, params, replacementDistance, arbs, ...versionFor(arbs, stream) });
  });
  const values = concatenate(memories.map((pool) => pool.values));
  const labels = concatenate(memories.map((pool, at) => new Int32Array(pool.size).fill(at % training.classCount)));
  const cells = labelledCells(training, values, labels, params);
  return params.merge === 'prune' ? withoutIdleCells(cells, training) : cells;
}

interface Trainer extends AirsVersion {
  space: Space;
  params: AirsParams;
  replacementDistance: number;
  arbs: Brood;
}

/** Returns the memory cells of each class. */
function growMemory(
  { values, labels, classCount }: LabelledShapes,
  antigens: Int32Array,
  trainer: Trainer,
): CellPool[] {
  const { space, params, replacementDistance, arbs } = trainer;
  const memories = Array.from({ length: classCount }, () => new CellPool(space));
  const initialCells = params.initialCells === 'auto' ? params.k : params.initialCells;
  const centre = new Float64Array(space.width);
  for (const antigen of antigens) {
    const label = labels[antigen];
    const memory = memories[label];
    if (memory.size < initialCells) {
      memory.add(values, antigen);
      continue;
    }
    const match = memory.nearest(values, antigen);
    if (match.distance === 0) continue;

    if (!trainer.keepsArbs) arbs.clear();
    arbs.expose(values, antigen);
    const matchArb = arbs.add(memory.values, match.cell, label);
    const matchAffinity = arbs.affinity(matchArb);
    trainer.hypermutate(matchArb, Math.round((1 - matchAffinity) * params.clonalRate * params.hypermutationRate));
    const candidate = trainer.refine(label);
    if (arbs.affinity(candidate) >= matchAffinity) continue;

    arbs.read(candidate, centre);
    if (memory.distanceTo(match.cell, centre) < replacementDistance) memory.replace(match.cell, centre);
    else memory.add(centre);
  }
  return memories;
}

/** The affinity threshold, as a distance: the mean over all pairs of the first rows, which are in random order. */
function meanDistance(space: Space, { rows, values }: LabelledShapes, sample: AirsParams['affinitySample']): number {
  const count = sample === 'all' ? rows : Math.min(rows, sample);
  const pairs = (count * (count - 1)) / 2;
  const earlier = new CellPool(space, count);
  let mean = 0;
  for (let row = 0; row < count; row++) {
    mean += earlier.totalDistance(values, row) / pairs;
    earlier.add(values, row);
  }
  return mean;
}

/** Deals out the rows of each class in turn, so that every partition has its share of each. */
function partition({ rows, labels, classCount }: LabelledShapes, wanted: AirsParams['partitions']): Int32Array[] {
  const count = Math.min(rows, wanted === 'auto' ? Math.ceil(rows / PARTITION_ROWS) : wanted);
  const dealt = new Int32Array(classCount);
  return positionsOfEach(
    labels.map((label) => dealt[label]++ % count),
    count,
  );
}

function withoutIdleCells(cells: LabelledCells, training: LabelledShapes): LabelledCells {
  const wins = countEach(CellPool.of(cells, cells.distance).nearestToEach(training).cells, cells.rows);
  const kept = range(cells.rows).filter((cell) => wins[cell] > 0);
  return labelledCells(cells, gather(cells.values, kept, cells.width), gather(cells.labels, kept), cells);
}
