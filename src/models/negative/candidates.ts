import type { CellPool, Neighbour } from '../../affinity/pool.js';
import { real } from '../../core/params.js';
import type { Random } from '../../core/random.js';

export const selfRadiusParam = real({
  summary: 'how far around a normal row everything counts as self',
  default: 0.01,
  min: 0,
  max: 1e15,
});

/** A point drawn evenly from the box around self. */
export function uniformCandidate({ space: { low, high, levels } }: CellPool, random: Random): Float64Array {
  return low.map((from, column) =>
    levels[column] > 0 ? random.integer(levels[column]) : random.between(from, high[column]),
  );
}

/** Each column's value comes from a different self row, as a receptor is assembled from gene libraries. */
export function recombinedCandidate({ space, size, values }: CellPool, random: Random): Float64Array {
  return space.low.map((_, column) => values[random.integer(size) * space.width + column]);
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
