// Distances to every cell, and their sums.
import { blockBytes, COLUMN_BYTES, cellAt, LANES, measureCells, useQuery } from './blocks';
import { finished, norm, width } from './norms';

/** Writes the distance to each cell, in whole blocks. */
export function measureAll(point: usize, blocks: usize, cells: i32, out: usize): void {
  useQuery(point);
  for (let first = 0; first < cells; first += LANES, blocks += blockBytes, out += COLUMN_BYTES) {
    inline.always(measureCells(blocks, out));
    v128.store(out, finished(norm, v128.load(out)));
    v128.store(out, finished(norm, v128.load(out, 16)), 16);
    v128.store(out, finished(norm, v128.load(out, 32)), 32);
    v128.store(out, finished(norm, v128.load(out, 48)), 48);
  }
}

/** The sum of the distances to each cell. `out` is scratch, as for `measureAll`. */
export function measureTotal(point: usize, blocks: usize, cells: i32, out: usize): f64 {
  measureAll(point, blocks, cells, out);
  memory.fill(out + ((<usize>cells) << 2), 0, (<usize>(-cells & 15)) << 2);
  let total = f64x2.splat(0);
  for (let at = out, end = out + ((<usize>cells) << 2); at < end; at += COLUMN_BYTES) {
    const four = f32x4.add(
      f32x4.add(v128.load(at), v128.load(at, 16)),
      f32x4.add(v128.load(at, 32), v128.load(at, 48)),
    );
    const two = f32x4.add(four, v128.shuffle<f32>(four, four, 2, 3, 0, 1));
    total = f64x2.add(total, f64x2.promote_low_f32x4(two));
  }
  return f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1);
}

/** The sum of the distances from each cell, from `first` on, to every earlier one. `point` and `out` are scratch. */
export function totalOfPairs(point: usize, blocks: usize, first: i32, cells: i32, out: usize): f64 {
  let total: f64 = 0;
  for (let cell = first; cell < cells; cell++) {
    for (let at: usize = 0; at < (<usize>width) << 2; at += 4)
      store<f32>(point + at, load<f32>(cellAt(blocks, cell) + (at << 4)));
    total += measureTotal(point, blocks, cell, out);
  }
  return total;
}
