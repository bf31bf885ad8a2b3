import { countEach } from '../../core/arrays.js';
import type { LabelledFeatures } from '../../core/table.js';
import { checksumOf } from '../../storage/stored.js';

/** The finaliser of MurmurHash3. Sums of these do not depend on the order of their terms, and rarely collide. */
function mixed(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/**
 * A hash of which values each class has in each column, among `rows`. It ignores the order of rows and columns, and
 * how classes, columns and categories are spelt: a category is known by how often it occurs.
 */
export function fingerprintOf({ columns, values, target }: LabelledFeatures, rows: Int32Array): string {
  const width = columns.length;
  const counts = columns.map((column, at) => {
    if (column.type !== 'nominal') return undefined;
    const codes = Array.from(rows, (row) => values[row * width + at]).filter((code) => code >= 0);
    return countEach(codes, column.categories.length);
  });
  const sums = target.classes.map(() => new Int32Array(width + 1));
  const value = new Float64Array(1);
  const words = new Int32Array(value.buffer);
  for (const row of rows) {
    const own = sums[target.labels[row]];
    own[width]++;
    for (let at = 0; at < width; at++) {
      const cell = values[row * width + at];
      // Adding 0 turns -0 into 0.
      value[0] = (counts[at]?.[cell] ?? cell) + 0;
      if (!Number.isNaN(cell)) own[at] += mixed(words[0] ^ mixed(words[1] + 1));
    }
  }
  return checksumOf(sums.map((own) => own.sort().join()).sort());
}
