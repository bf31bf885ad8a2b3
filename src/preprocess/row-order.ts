import { range } from '../core/arrays.js';
import type { Random } from '../core/random.js';
import type { Features } from '../core/table.js';

/**
 * A random order of the rows that depends on their values and not on where they stand: they are sorted, then
 * shuffled. Fitting in this order makes every model blind to how the user's file was sorted.
 */
export function neutralOrder({ columns, rows, values }: Features, random: Random, labels?: Int32Array): Int32Array {
  const width = columns.length;
  const compare = (first: number, second: number): number => {
    for (let a = first * width, b = second * width, end = a + width; a < end; a++, b++) {
      const x = values[a];
      const y = values[b];
      if (x === y) continue;
      if (x < y) return -1;
      if (x > y) return 1;
      if (Number.isNaN(x) !== Number.isNaN(y)) return Number.isNaN(x) ? 1 : -1;
    }
    return labels === undefined ? 0 : labels[first] - labels[second];
  };
  return random.shuffle(range(rows).sort(compare));
}
