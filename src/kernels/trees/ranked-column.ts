import type { FeatureMatrix } from '../../core/matrix.js';

export interface RankedColumn {
  /** The column's distinct values, ascending. There are no more of them than rows. */
  distinct: Float64Array;
  /** Each row's index into `distinct`. */
  ranks: Int32Array;
}

export function rankColumn({ rows, width, values }: FeatureMatrix, column: number): RankedColumn {
  const sorted = new Float64Array(rows);
  for (let row = 0; row < rows; row++) sorted[row] = values[row * width + column];
  sorted.sort();
  let count = 1;
  for (let row = 1; row < rows; row++) if (sorted[row] !== sorted[count - 1]) sorted[count++] = sorted[row];
  const ranks = new Int32Array(rows);
  for (let row = 0; row < rows; row++) {
    const value = values[row * width + column];
    let rank = 0;
    for (let span = count; span > 1; span -= span >> 1)
      rank += (span >> 1) * Number(sorted[rank + (span >> 1)] <= value);
    ranks[row] = rank;
  }
  return { distinct: sorted.slice(0, count), ranks };
}
