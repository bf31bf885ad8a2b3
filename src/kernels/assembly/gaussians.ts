// The exponents of independent Gaussians, in 64 bits, two classes to a vector.

/**
 * Takes half of each squared z-score from `scores`, which has a vector for each row and pair of classes. `columns` lists
 * the columns that count, and `gaussians` has, for each pair and listed column, a vector of means and one of deviations.
 */
export function subtractExponents(
  values: usize,
  rows: u32,
  width: u32,
  columns: usize,
  columnCount: u32,
  gaussians: usize,
  pairs: u32,
  farthest: f64,
  scores: usize,
): void {
  const limit = f64x2.splat(farthest);
  for (let row: u32 = 0; row < rows; row++, values += 8 * width) {
    for (let pair: u32 = 0, own = gaussians; pair < pairs; pair++, scores += 16) {
      let total = v128.load(scores);
      for (let at = columns, end = columns + 4 * columnCount; at < end; at += 4, own += 32) {
        const gap = f64x2.sub(v128.load64_splat(values + 8 * load<u32>(at)), v128.load(own));
        const distance = f64x2.pmin(f64x2.div(f64x2.abs(gap), v128.load(own, 16)), limit);
        total = f64x2.sub(total, f64x2.mul(f64x2.mul(distance, distance), f64x2.splat(0.5)));
      }
      v128.store(scores, total);
    }
  }
}
