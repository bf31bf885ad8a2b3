// A route moves a point from the origin, along one axis at a time. A move is its axis, and the coordinate before and after.
// `ends` has, for each stop, the address of the first move after it.

export const MOVE_BYTES: usize = 12;

/**
 * Makes the route of the `values` at those `places` that have an axis, multiplied by its weight. `ends` comes in as counts
 * of places, and `point` is zeroed room for the axes.
 */
export function makeRoute(
  places: usize,
  values: usize,
  ends: usize,
  stops: usize,
  axisOf: usize,
  weights: usize,
  point: usize,
  moves: usize,
): void {
  for (let stop = ends, at: usize = 0, move = moves; stop < ends + 4 * stops; stop += 4) {
    for (const end = load<usize>(stop) * 4; at < end; at += 4) {
      const place = load<usize>(places + at) * 4;
      const axis = load<i32>(axisOf + place);
      if (axis < 0) continue;
      const to = <f32>(load<f32>(values + place) * load<f64>(weights + 8 * axis));
      store<i32>(move, axis);
      store<f32>(move, load<f32>(point + 4 * axis), 4);
      store<f32>(move, to, 8);
      store<f32>(point + 4 * axis, to);
      move += MOVE_BYTES;
    }
    store<usize>(stop, move);
  }
}

/** Writes the dot product of `weights` with the point at each stop. `spare` has as much room as the moves, and one more. */
export function productsAlong(moves: usize, ends: usize, stops: usize, weights: usize, spare: usize, out: usize): void {
  let total: f64 = 0;
  // Two flat loops are quicker than one within another, whose few turns the processor cannot predict.
  for (let move = moves, end = load<usize>(ends + 4 * stops - 4); move < end; move += MOVE_BYTES) {
    total += (<f64>load<f32>(move, 8) - <f64>load<f32>(move, 4)) * load<f64>(weights + 8 * load<usize>(move));
    store<f64>(spare + move - moves, total, MOVE_BYTES);
  }
  for (let stop: usize = 0; stop < stops; stop++)
    store<f64>(out + 8 * stop, load<f64>(spare + load<usize>(ends + 4 * stop) - moves));
}
