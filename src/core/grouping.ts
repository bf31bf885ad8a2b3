import { gather, positionsOfEach } from './arrays.js';

/** Which rows, or traces, belong together and when each arose. A subset of them knows it too. */
export interface Grouping {
  /**
   * Rows with the same number (0 or more) are held out together: the user's group, copies of one row, or draws of it.
   * Without this, each row stands alone.
   */
  groups?: Int32Array;
  /** Larger is later. With this, a held-out row is always later than the rows trained on. */
  times?: Float64Array;
  timing?: Timing;
}

/** Which earlier rows may be trained on, in the unit of `times`. */
export interface Timing {
  /** How long after a row's time its label becomes known. Until then, the row is not trained on. */
  gap?: number;
  /** The length of the sliding window, which ends at the latest row whose label is known. */
  window?: number;
  /** As in "a gap of 180 days". */
  description: string;
}

/** The grouping of the given rows, of `count` in all. A row that is given several times makes a group. */
export function selectGrouping({ groups, times, timing }: Grouping, count: number, rows: ArrayLike<number>): Grouping {
  return { groups: groups ? gather(groups, rows) : drawsOf(rows, count), times: times && gather(times, rows), timing };
}

function drawsOf(rows: ArrayLike<number>, count: number): Int32Array | undefined {
  if (rows.length < 2) return undefined;
  const isDrawn = new Uint8Array(count);
  for (let at = 0; at < rows.length; at++) {
    if (isDrawn[rows[at]]) return Int32Array.from(rows);
    isDrawn[rows[at]] = 1;
  }
  return undefined;
}

/** Numbers the codes 0, 1, ... as they first appear, and counts them. */
export function numberByAppearance(codes: Int32Array): { numbers: Int32Array; count: number } {
  let highest = -1;
  for (let row = 0; row < codes.length; row++) highest = Math.max(highest, codes[row]);
  const numberOf = new Int32Array(highest + 1).fill(-1);
  const numbers = new Int32Array(codes.length);
  let count = 0;
  for (let row = 0; row < codes.length; row++) {
    if (numberOf[codes[row]] < 0) numberOf[codes[row]] = count++;
    numbers[row] = numberOf[codes[row]];
  }
  return { numbers, count };
}

/** The rows of each group, in order of appearance. */
export function membersOfGroups(groups: Int32Array): Int32Array[] {
  const { numbers, count } = numberByAppearance(groups);
  return positionsOfEach(numbers, count);
}
