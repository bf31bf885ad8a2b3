import type { CellPool, Neighbour } from '../../affinity/pool.js';
import { mean } from '../../core/arrays.js';
import { type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';

/** Points measured to choose a radius. */
export const PROBES = 100;
/** How many times a self row of average isolation appears in a gene library. */
const COPIES = 10;

export const candidateParams = {
  recombination: real({
    summary: "share of candidates assembled from normal rows' values",
    default: 0.4,
    min: 0,
    max: 1,
  }),
  mutation: real({
    summary: 'share of the other candidates that are a normal row with a few values drawn anew, not drawn evenly',
    default: 0.9,
    min: 0,
    max: 1,
  }),
};

/**
 * Draws candidate detectors. Those drawn evenly nearly all lie far from self, in the corners of its box, while an
 * anomaly is usually a row with a few odd values, or with usual values in an odd combination.
 */
export function candidateSource(
  self: CellPool,
  { recombination, mutation, detectors }: Params<typeof candidateParams> & { detectors: number },
  random: Random,
): () => Float64Array {
  const library = recombination > 0 ? geneLibrary(self, detectors) : [];
  return () => {
    if (random.chance(recombination)) return recombinedCandidate(self, library, random);
    return random.chance(mutation) ? mutatedCandidate(self, random) : uniformCandidate(self, random);
  };
}

function uniformValue({ space: { low, high, levels } }: CellPool, column: number, random: Random): number {
  return levels[column] > 0 ? random.integer(levels[column]) : random.between(low[column], high[column]);
}

/** A point drawn evenly from the box around self. */
function uniformCandidate(self: CellPool, random: Random): Float64Array {
  return self.space.low.map((_, column) => uniformValue(self, column, random));
}

/** A self row with some values drawn anew: between one and the root of the width, and more often few than many. */
function mutatedCandidate(self: CellPool, random: Random): Float64Array {
  const { width } = self.space;
  const parent = random.integer(self.size);
  const candidate = self.values.slice(parent * width, (parent + 1) * width);
  for (let left = Math.floor(width ** (random.next() / 2) + random.next()); left > 0; left--) {
    const column = random.integer(width);
    candidate[column] = uniformValue(self, column, random);
  }
  return candidate;
}

/** The median distance from a random point of the box to self. */
export function usualDistanceToSelf(self: CellPool, random: Random): number {
  return medianOf(PROBES, () => self.nearest(uniformCandidate(self, random)).distance);
}

export function medianOf(count: number, measure: (index: number) => number): number {
  return new Float64Array(count).map((_, index) => measure(index)).sort()[count >> 1];
}

/**
 * Self rows from which to assemble candidates, weighted by the distance to their neighbours: sparse regions of self
 * border on most non-self, and need the most detectors.
 */
function geneLibrary(self: CellPool, size: number): number[] {
  const rows = Math.min(size, self.size);
  self.expectSearches(rows);
  const rooms = Array.from({ length: rows }, (_, row) => self.kNearest(3, self.values, row).at(-1)?.distance ?? 0);
  const usualRoom = mean(rooms) || 1;
  const library: number[] = [];
  for (let row = 0; row < rows; row++) {
    for (let copies = Math.round((COPIES * rooms[row]) / usualRoom); copies >= 0; copies--) library.push(row);
  }
  return library;
}

/** A library row, with a random share of its values taken from other library rows. */
function recombinedCandidate({ space, values }: CellPool, library: number[], random: Random): Float64Array {
  const parent = random.pick(library);
  const share = random.next();
  return space.low.map(
    (_, column) => values[(random.chance(share) ? random.pick(library) : parent) * space.width + column],
  );
}

/** Multiplies the candidate's offset from its nearest self row by `factor`. Returns the row that is nearest now. */
export function moveAway(self: CellPool, candidate: Float64Array, nearest: Neighbour, factor: number): Neighbour {
  const { width, levels } = self.space;
  const { values } = self;
  for (let column = 0; column < width; column++) {
    if (levels[column] > 0) continue;
    const from = values[nearest.cell * width + column];
    candidate[column] = from + factor * (candidate[column] - from);
  }
  return self.nearest(candidate);
}
