import { range } from '../core/arrays.js';
import type { Random } from '../core/random.js';
import type { Features } from '../core/table.js';

/**
 * A random order of the given rows that depends on their values and not on where they stand: they are sorted, then
 * shuffled. Fitting in this order makes every model independent of how the user's file was sorted.
 */
export function neutralOrder(
  features: Features,
  random: Random,
  labels?: Int32Array,
  rows = range(features.rows),
): Int32Array {
  return random.shuffle(sortRows(features, rows.slice(), labels, random.fork('pivots')));
}

/**
 * Orders rows column by column, missing values last, then by label. This is multikey quicksort, which reads a column
 * only for rows that are tied before it; `sort` with a comparison would cost more than fitting the quicker models.
 */
function sortRows(
  { columns, values }: Features,
  order: Int32Array,
  labels: Int32Array | undefined,
  random: Random,
): Int32Array {
  const width = columns.length;
  const rows = order.length;
  const keys = new Float64Array(rows);
  const table = { values, width, labels, lastColumn: labels ? width : width - 1 };

  // Each entry is a stretch of rows that are tied in every column before the given one.
  const tied = [0, rows, 0];
  while (tied.length > 0) {
    const column = tied.pop() as number;
    const end = tied.pop() as number;
    const start = tied.pop() as number;
    if (column > table.lastColumn) continue;
    if (end - start <= FEW) {
      sortFew(table, order, start, end, column);
      continue;
    }
    for (let at = start; at < end; at++) keys[at] = keyOf(table, order[at], column);
    sortByKey(keys, order, start, end, random);
    for (let from = start, to = start + 1; from < end; from = to++) {
      while (to < end && keys[to] === keys[from]) to++;
      if (to - from > 1) tied.push(from, to, column + 1);
    }
  }
  return order;
}

/** The label is one more column. */
interface Keyed {
  values: Float64Array;
  width: number;
  labels: Int32Array | undefined;
  lastColumn: number;
}

function keyOf({ values, width, labels }: Keyed, row: number, column: number): number {
  const value = labels && column === width ? labels[row] : values[row * width + column];
  return Number.isNaN(value) ? Number.POSITIVE_INFINITY : value;
}

function sortFew(table: Keyed, order: Int32Array, start: number, end: number, firstColumn: number): void {
  for (let next = start + 1; next < end; next++) {
    const row = order[next];
    let at = next;
    for (; at > start; at--) {
      let column = firstColumn;
      while (column < table.lastColumn && keyOf(table, order[at - 1], column) === keyOf(table, row, column)) column++;
      if (keyOf(table, order[at - 1], column) <= keyOf(table, row, column)) break;
      order[at] = order[at - 1];
    }
    order[at] = row;
  }
}

const FEW = 4;
const SHORT = 12;

/** Sorts a stretch of `keys`, moving `order` along with it. */
function sortByKey(keys: Float64Array, order: Int32Array, start: number, end: number, random: Random): void {
  while (end - start > SHORT) {
    const pivot = keys[start + random.integer(end - start)];
    const below = partition(keys, order, start, end, pivot, false);
    sortByKey(keys, order, start, below, random);
    start = partition(keys, order, below, end, pivot, true);
  }
  for (let next = start + 1; next < end; next++) {
    const key = keys[next];
    const row = order[next];
    let at = next;
    for (; at > start && keys[at - 1] > key; at--) {
      keys[at] = keys[at - 1];
      order[at] = order[at - 1];
    }
    keys[at] = key;
    order[at] = row;
  }
}

/** Moves the keys below the pivot, or else those equal to it, to the front. It always swaps, to spare a branch. */
function partition(
  keys: Float64Array,
  order: Int32Array,
  start: number,
  end: number,
  pivot: number,
  equal: boolean,
): number {
  let front = start;
  for (let at = start; at < end; at++) {
    const key = keys[at];
    const row = order[at];
    keys[at] = keys[front];
    order[at] = order[front];
    keys[front] = key;
    order[front] = row;
    front += equal ? +(key === pivot) : +(key < pivot);
  }
  return front;
}
