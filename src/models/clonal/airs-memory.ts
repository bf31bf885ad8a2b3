import { type Brood, withBrood } from '../../affinity/brood.js';
import type { Mutation } from '../../affinity/mutation.js';
import { CellPool } from '../../affinity/pool.js';
import { Space } from '../../affinity/space.js';
import { concatenate, countEach, gather, positionsOfEach, range } from '../../core/arrays.js';
import type { LabelledMatrix } from '../../core/matrix.js';
import type { Random } from '../../core/random.js';
import { type LabelledCells, labelledCells } from '../nearest-cells.js';
import { type AirsParams, PARTITION_ROWS } from './airs-params.js';

/** What sets the versions of AIRS apart: how they evolve their artificial recognition balls (ARBs). */
export interface AirsVersion {
  /** Whether the ARBs of one antigen live on to meet the next. */
  keepsArbs: boolean;
  /** What `addMutants` and `breed` do to a clone. */
  mutation: Mutation;
  /** Adds mutated offspring of the best-matching memory cell, which has just joined the ARBs. */
  hypermutate(arbs: Brood, match: number, count: number): void;
  /** Refines the ARBs against an antigen of this class, and says what the candidate memory cell is. */
  refine(arbs: Brood, label: number, matchAffinity: number): 'first ARB' | 'antigen';
}

/** The training that both versions of AIRS share: one pass over the antigens, in one or more partitions. */
export function trainAirs(
  training: LabelledMatrix,
  params: AirsParams,
  random: Random,
  version: AirsVersion,
): LabelledCells {
  const space = new Space(training, params.distance);
  const replacementDistance = params.affinityThresholdScalar * affinityThreshold(training, params);
  const memories = partition(training, params.partitions).flatMap((antigens, part) =>
    withBrood(space, random.fork(part), version.mutation, (arbs) =>
      growMemory(training, antigens, { space, params, replacementDistance, arbs, version }),
    ),
  );
  const values = concatenate(memories.map(({ pool }) => pool.values));
  const labels = concatenate(memories.map(({ pool, label }) => new Int32Array(pool.size).fill(label)));
  const votes = Int32Array.from(memories.flatMap((memory) => memory.antigens));
  if (params.vote === 'cells') votes.fill(1);
  const cells = { ...labelledCells(training, values, labels, params), votes };
  return params.merge === 'prune' ? withoutIdleCells(cells, training) : cells;
}

/** The memory cells of one class, and how many antigens each stands for. */
interface Memory {
  label: number;
  pool: CellPool;
  antigens: number[];
}

interface Trainer {
  version: AirsVersion;
  space: Space;
  params: AirsParams;
  replacementDistance: number;
  arbs: Brood;
}

function growMemory({ values, labels, classCount }: LabelledMatrix, rows: Int32Array, trainer: Trainer): Memory[] {
  const { space, params, replacementDistance, arbs, version } = trainer;
  const memories = Array.from(
    range(classCount),
    (label): Memory => ({ label, pool: new CellPool(space), antigens: [] }),
  );
  const initialCells = params.initialCells === 'auto' ? params.k : params.initialCells;
  const centre = new Float64Array(space.width);

  /** The candidate memory cell, if it is more stimulated than the match. */
  function developCandidate({ pool, label }: Memory, match: number, antigen: Float64Array): Float64Array | undefined {
    if (!version.keepsArbs) arbs.clear();
    arbs.expose(antigen);
    const matchArb = arbs.add(pool.values, match, label);
    const matchAffinity = arbs.affinity(matchArb);
    version.hypermutate(arbs, matchArb, Math.round((1 - matchAffinity) * params.clonalRate * params.hypermutationRate));
    if (version.refine(arbs, label, matchAffinity) === 'antigen') return antigen;
    return arbs.affinity(0) < matchAffinity ? arbs.read(0, centre) : undefined;
  }

  for (const row of rows) {
    const antigen = values.subarray(row * space.width, (row + 1) * space.width);
    const memory = memories[labels[row]];
    const { pool } = memory;
    if (pool.size < initialCells) {
      memory.antigens[pool.add(antigen)] = 1;
      continue;
    }
    const match = pool.nearest(antigen);
    const candidate = match.distance > 0 ? developCandidate(memory, match.cell, antigen) : undefined;
    if (candidate && pool.distanceTo(match.cell, candidate) >= replacementDistance) {
      memory.antigens[pool.add(candidate)] = 1;
    } else {
      if (candidate) pool.replace(match.cell, candidate);
      memory.antigens[match.cell]++;
    }
  }
  return memories;
}

/** The mean over all pairs of the first rows, which are in random order. */
function affinityThreshold(training: LabelledMatrix, { affinitySample, distance }: AirsParams): number {
  const rows = affinitySample === 'all' ? training.rows : Math.min(training.rows, affinitySample);
  return CellPool.of({ ...training, rows }, distance).meanDistance();
}

/** Deals out the rows of each class in turn, so that every partition has its share of each. */
function partition({ rows, labels, classCount }: LabelledMatrix, wanted: AirsParams['partitions']): Int32Array[] {
  const count = Math.min(rows, wanted === 'auto' ? Math.ceil(rows / PARTITION_ROWS) : wanted);
  const dealt = new Int32Array(classCount);
  return positionsOfEach(
    labels.map((label) => dealt[label]++ % count),
    count,
  );
}

function withoutIdleCells(cells: Required<LabelledCells>, training: LabelledMatrix): LabelledCells {
  const wins = countEach(CellPool.of(cells, cells.distance).nearestToEach(training).cells, cells.rows);
  const kept = range(cells.rows).filter((cell) => wins[cell] > 0);
  const values = gather(cells.values, kept, cells.width);
  return { ...cells, rows: kept.length, values, labels: gather(cells.labels, kept), votes: gather(cells.votes, kept) };
}
