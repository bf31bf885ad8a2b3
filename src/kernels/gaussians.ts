/** Log densities under independent Gaussian columns, for each class. */
import type { FeatureMatrix } from '../core/matrix.js';
import { heap, withScratch } from './heap.js';
import { poolKernel } from './pool.generated.js';

/** A numeric column's distribution in each class. */
export interface Gaussians {
  column: number;
  means: number[];
  deviations: number[];
}

/** In standard deviations. Keeps the square of any value finite. */
const FARTHEST = 1e100;
/** Rows pass through the kernel in batches of about this many values, which stay in the cache. */
const BATCH_VALUES = 4096;

/** Returns a function that gives rows x classes: each class's offset, less half of its squared z-scores. */
export function gaussianScorer(offsets: Float64Array, numeric: readonly Gaussians[]) {
  const classCount = offsets.length;
  const pairs = Math.ceil(classCount / 2);
  const columns = Int32Array.from(numeric, ({ column }) => column);
  // See assembly/gaussians.ts. With an odd number of classes, the last lane is never read.
  const table = new Float64Array(4 * pairs * numeric.length).fill(1);
  for (const [place, { means, deviations }] of numeric.entries()) {
    for (let label = 0; label < classCount; label++) {
      const at = 4 * ((label >> 1) * numeric.length + place) + (label & 1);
      table[at] = means[label];
      table[at + 2] = deviations[label];
    }
  }
  return ({ rows, width, values }: FeatureMatrix): Float64Array =>
    withScratch(() => {
      const batchRows = Math.min(rows, Math.ceil(BATCH_VALUES / (width + classCount)));
      const [listed, gaussians, batch, totals] = [
        columns.byteLength,
        table.byteLength,
        8 * batchRows * width,
        16 * batchRows * pairs,
      ].map((bytes) => heap().take(bytes));
      const { doubles, integers } = heap();
      integers.set(columns, listed / 4);
      doubles.set(table, gaussians / 8);
      const scores = new Float64Array(rows * classCount);
      for (let first = 0; first < rows; first += batchRows) {
        const count = Math.min(batchRows, rows - first);
        doubles.set(values.subarray(first * width, (first + count) * width), batch / 8);
        for (let row = 0, at = totals >> 3; row < count; row++, at += 2 * pairs) {
          for (let label = 0; label < classCount; label++) doubles[at + label] = offsets[label];
        }
        poolKernel().subtractExponents(batch, count, width, listed, columns.length, gaussians, pairs, FARTHEST, totals);
        for (let row = 0, at = totals >> 3, to = first * classCount; row < count; row++, at += 2 * pairs) {
          for (let label = 0; label < classCount; label++) scores[to++] = doubles[at + label];
        }
      }
      return scores;
    });
}
