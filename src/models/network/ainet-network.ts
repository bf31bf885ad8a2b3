import { CellPool, type Neighbour } from '../../affinity/pool.js';
import { distanceParam, type Points, Space } from '../../affinity/space.js';
import { mean, range } from '../../core/arrays.js';
import { LIMITS } from '../../core/limits.js';
import { choice, integer, type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';

export const AINET_CITATION = 'de Castro and Von Zuben (2001), aiNet: An Artificial Immune Network for Data Analysis';

/** The parameters of the network, as a classifier and as a clusterer. */
export const networkParams = {
  suppressionThreshold: real({
    summary: 'of two cells within this distance, in scaled units, one is removed; auto follows from neighbourhood',
    default: 'auto',
    words: ['auto'],
    min: 0,
    max: 1e15,
  }),
  neighbourhood: integer({
    summary:
      'an auto suppression threshold is the usual distance from a row to this many others, at most a tenth of all',
    default: 3,
    min: 1,
    max: 10_000,
    tune: 'log:1..16',
  }),
  deathThreshold: real({
    summary:
      'a clone further than this from its antigen dies, unless it is the best; auto is the suppression threshold',
    default: 'auto',
    words: ['auto'],
    min: 0,
    max: 1e15,
  }),
  generations: integer({ summary: 'passes over the antigens', default: 2, min: 1, max: 10_000 }),
  initialSize: integer({ summary: 'random cells to start from', default: 50, min: 1, max: LIMITS.poolSize }),
  selectionSize: integer({ summary: 'cells selected for each antigen', default: 4, min: 1, max: 1000, tune: [1, 4] }),
  clones: integer({ summary: 'clones of the nearest cell; further ones get fewer', default: 10, min: 1, max: 1000 }),
  memorySize: integer({ summary: "the best of an antigen's clones that are kept", default: 2, min: 1, max: 1000 }),
  newcomers: integer({ summary: 'random cells added between generations', default: 5, min: 0, max: LIMITS.poolSize }),
  sampleSize: integer({
    summary: 'the most rows that a network grows from; all rows count towards what its cells stand for',
    default: 5000,
    words: ['all'],
    min: 2,
    max: LIMITS.rows,
  }),
  earlySampleSize: integer({
    summary: 'the most rows in each generation but the last, since those only bring the cells near the data',
    default: 200,
    words: ['all'],
    min: 1,
    max: LIMITS.rows,
  }),
  distance: choice({
    summary: distanceParam.summary,
    choices: ['euclidean', 'manhattan', 'chebyshev'],
    default: 'euclidean',
    tune: ['euclidean', 'manhattan'],
  }),
};

export type NetworkParams = Params<typeof networkParams>;

/** Rows whose neighbours give an `auto` suppression threshold. */
const PROBES = 200;
/** Where rows are mostly copies, an `auto` threshold is still this share of the mean distance. */
const FINEST_SHARE = 0.01;

/** The first rows, which are in random order. */
function sampleOf({ rows, width, values, levels }: Points, size: number | 'all'): Points {
  return { rows: size === 'all' ? rows : Math.min(rows, size), width, values, levels };
}

export function suppressionThresholdFor(antigens: Points, params: NetworkParams): number {
  if (params.suppressionThreshold !== 'auto') return params.suppressionThreshold;
  const pool = CellPool.of(sampleOf(antigens, params.sampleSize), params.distance);
  const probes = sampleOf(antigens, Math.min(PROBES, pool.size));
  const neighbourhood = Math.min(params.neighbourhood, Math.ceil(pool.size / 10));
  const reaches = Array.from(range(probes.rows), (row) => {
    const neighbours = pool.kNearest(neighbourhood + 1, antigens.values, row);
    return neighbours[neighbours.length - 1].distance;
  });
  return Math.max(mean(reaches), FINEST_SHARE * CellPool.of(probes, params.distance).meanDistance());
}

/** A cell that has moved towards its antigen, and `remaining` is the share of the way that it has not come. */
interface Clone {
  parent: number;
  remaining: number;
  distance: number;
}

/** What one generation works with. The clones of `network` become `memory`. */
interface Generation {
  antigens: Points;
  network: CellPool;
  /** The network's centres. */
  cells: Float64Array;
  memory: CellPool;
  /** Scratch: one antigen's clones, and one clone. */
  clonalMemory: CellPool;
  centre: Float64Array;
  suppression: number;
  death: number;
}

/** Grows a network whose cells are further than `suppression` from each other and together recognise the antigens. */
export function growNetwork(allAntigens: Points, suppression: number, params: NetworkParams, random: Random): CellPool {
  const sample = sampleOf(allAntigens, params.sampleSize);
  const space = new Space(allAntigens, params.distance);
  const death = params.deathThreshold === 'auto' ? suppression : params.deathThreshold;
  const clonalMemory = new CellPool(space);
  const centre = new Float64Array(space.width);
  let network = new CellPool(space, params.initialSize);
  for (let left = params.generations; left > 0; left--) {
    const newcomers = left === params.generations ? params.initialSize : params.newcomers;
    for (let added = 0; added < newcomers; added++) network.add(space.randomPoint(random));
    const antigens = left === 1 ? sample : sampleOf(sample, params.earlySampleSize);
    const memory = new CellPool(space, antigens.rows);
    const generation = { antigens, network, cells: network.values, memory, clonalMemory, centre, suppression, death };
    network.expectSearches(antigens.rows);
    for (let antigen = 0; antigen < antigens.rows; antigen++) present(generation, antigen, params, random);
    network = memory;
  }
  return network;
}

function present(generation: Generation, antigen: number, params: NetworkParams, random: Random): void {
  const { antigens, network, memory, clonalMemory, suppression, death } = generation;
  const clones = cloneAndMutate(network.kNearest(params.selectionSize, antigens.values, antigen), params, random);
  const best = clones[0];
  const centre = locate(generation, best, antigen);
  addUnlessSuppressed(memory, centre, suppression);
  clonalMemory.keep([]);
  for (let rank = 1; rank < clones.length && clones[rank].distance <= death; rank++) {
    // Two clones whose distances to the antigen add up to less than the threshold are within it of each other.
    if (clones[rank].distance + best.distance <= suppression) continue;
    if (clonalMemory.size === 0) clonalMemory.add(centre);
    locate(generation, clones[rank], antigen);
    if (addUnlessSuppressed(clonalMemory, centre, suppression)) addUnlessSuppressed(memory, centre, suppression);
  }
}

/** A nominal value is that of the nearer end of the way. */
function locate({ antigens, cells, centre }: Generation, { parent, remaining }: Clone, antigen: number): Float64Array {
  const { width, values, levels } = antigens;
  const rounded = Math.round(remaining);
  for (let column = 0; column < width; column++) {
    const target = values[antigen * width + column];
    centre[column] = target + (levels[column] > 0 ? rounded : remaining) * (cells[parent * width + column] - target);
  }
  return centre;
}

/**
 * The best clones, nearest first. Each moves a random share of the way to the antigen, so that the nearer its parent
 * the less it changes, and its distance is known without measuring.
 */
function cloneAndMutate(selected: Neighbour[], { clones, memorySize }: NetworkParams, random: Random): Clone[] {
  const best: Clone[] = [];
  const nearest = selected[0].distance;
  for (const parent of selected) {
    const closeness = parent.distance === nearest ? 1 : nearest / parent.distance;
    for (let count = Math.round(clones * closeness); count > 0; count--) {
      const remaining = random.next();
      const distance = remaining * parent.distance;
      if (best.length === memorySize && distance >= best[memorySize - 1].distance) continue;
      let place = Math.min(best.length, memorySize - 1);
      for (; place > 0 && best[place - 1].distance > distance; place--) best[place] = best[place - 1];
      best[place] = { parent: parent.cell, remaining, distance };
    }
  }
  return best;
}

/** Suppression, among one antigen's clones or in the whole network: of two similar cells, the earlier stays. */
function addUnlessSuppressed(cells: CellPool, centre: Float64Array, threshold: number): boolean {
  if (cells.nearest(centre, 0, threshold).cell >= 0) return false;
  cells.add(centre);
  return true;
}
