import type { CellPool, Neighbour } from '../../affinity/pool.js';
import { mean } from '../../core/arrays.js';
import type { Random } from '../../core/random.js';

/** Points measured to choose a radius. */
export const PROBES = 100;
/** How often a row with the usual room around it appears in a gene library. */
const COPIES = 10;

/** A point drawn evenly from the box around self. */
export function uniformCandidate({ space: { low, high, levels } }: CellPool, random: Random): Float64Array {
  return low.map((from, column) =>
    levels[column] > 0 ? random.integer(levels[column]) : random.between(from, high[column]),
  );
}

/** The median distance from a random point of the box to self. */
export function usualDistanceToSelf(self: CellPool, random: Random): number {
  return medianOf(PROBES, () => self.nearest(uniformCandidate(self, random)).distance);
}

export function medianOf(count: number, measure: (index: number) => number): number {
  return new Float64Array(count).map((_, index) => measure(index)).sort()[count >> 1];
}

/**
 * Self rows from which to assemble candidates. A row appears in proportion to the room around it, because that is
 * where non-self comes closest to self and needs the most detectors.
 */
export function geneLibrary(self: CellPool, size: number): number[] {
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
export function recombinedCandidate({ space, values }: CellPool, library: number[], random: Random): Float64Array {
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
