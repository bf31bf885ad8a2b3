// Scores and errors are stored row by row, so that a leaf reaches all of a row's classes at once. Work across the
// classes, such as softmax, is done on a strip: a few rows, transposed so that a vector holds one class of four rows.
import { table } from './boost-table';
import { take } from './heap';

export const STRIP_ROWS: u32 = 64;
/** From one class of a strip to the next. */
export const CLASS_BYTES: usize = 4 * STRIP_ROWS;

/** It has room for the second class of two, which has no scores. */
export function takeStrip(): usize {
  return take(max<usize>(8, table.rowBytes) * STRIP_ROWS);
}

/** The bytes in use in each class of the strip that starts at this row: a whole number of vectors. */
export function stripLength(first: u32): usize {
  return min(CLASS_BYTES, table.stride - 4 * first);
}

/** Transposes four vectors that lie `fromStep` bytes apart into four that lie `toStep` apart. */
function transpose(from: usize, fromStep: usize, to: usize, toStep: usize): void {
  const a = v128.load(from);
  const b = v128.load(from + fromStep);
  const c = v128.load(from + 2 * fromStep);
  const d = v128.load(from + 3 * fromStep);
  const lowAb = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const lowCd = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const highAb = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const highCd = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<f32>(lowAb, lowCd, 0, 1, 4, 5));
  v128.store(to + toStep, v128.shuffle<f32>(lowAb, lowCd, 2, 3, 6, 7));
  v128.store(to + 2 * toStep, v128.shuffle<f32>(highAb, highCd, 0, 1, 4, 5));
  v128.store(to + 3 * toStep, v128.shuffle<f32>(highAb, highCd, 2, 3, 6, 7));
}

/** Fills the strip from the rows of `values` that start at `first`. */
export function readStrip(strip: usize, values: usize, first: u32): void {
  const rowBytes = table.rowBytes;
  let rows = values + first * rowBytes;
  for (let at = strip, end = at + stripLength(first); at < end; at += 16, rows += 4 * rowBytes) {
    if (rowBytes === 4) v128.store(at, v128.load(rows));
    else
      for (let to: usize = 0; to < rowBytes; to += 16)
        inline.always(transpose(rows + to, rowBytes, at + to * STRIP_ROWS, CLASS_BYTES));
  }
}

/** The reverse of `readStrip`. */
export function writeStrip(strip: usize, values: usize, first: u32): void {
  const rowBytes = table.rowBytes;
  let rows = values + first * rowBytes;
  for (let at = strip, end = at + stripLength(first); at < end; at += 16, rows += 4 * rowBytes) {
    if (rowBytes === 4) v128.store(rows, v128.load(at));
    else
      for (let to: usize = 0; to < rowBytes; to += 16)
        inline.always(transpose(at + to * STRIP_ROWS, CLASS_BYTES, rows + to, rowBytes));
  }
}
