// Running figures for the columns of 64-bit rows, two columns to a vector. Each group of rows has its own.
// In a row of odd width the last vector reaches into the next row, and the figures of that lane are never read.

const LOW: usize = 0;
const HIGH: usize = 16;
const TOTAL: usize = 32;
const COUNT: usize = 48;
/** The same places, while squares are added up. */
const MEAN = LOW;
const CEILING = HIGH;
/** The above, for each two columns. */
const PAIR_BYTES: usize = 64;

function figuresOf(figures: usize, groups: usize, row: i32, width: i32): usize {
  return figures + <usize>load<i32>(groups + ((<usize>row) << 2)) * <usize>((width + 1) >> 1) * PAIR_BYTES;
}

export function widenExtremes(values: usize, groups: usize, rows: i32, width: i32, figures: usize): void {
  for (let row = 0; row < rows; row++) {
    const end = values + ((<usize>width) << 3);
    for (let pair = figuresOf(figures, groups, row, width); values < end; values += 16, pair += PAIR_BYTES) {
      v128.store(pair, f64x2.pmin(v128.load(pair, LOW), v128.load(values)), LOW);
      v128.store(pair, f64x2.pmax(v128.load(pair, HIGH), v128.load(values)), HIGH);
    }
    values = end;
  }
}

/**
 * Counts the known values, and adds up how far they lie above the lowest. Adding and taking away a ceiling, `most`
 * times the range, rounds each term to a grid on which every sum is exact (Demmel and Nguyen, Fast Reproducible
 * Floating-Point Summation). That loses no more digits than plain summation may.
 */
export function addUp(values: usize, groups: usize, rows: i32, width: i32, figures: usize, most: f64): void {
  const ranges = f64x2.splat(most);
  for (let row = 0; row < rows; row++) {
    const end = values + ((<usize>width) << 3);
    for (let pair = figuresOf(figures, groups, row, width); values < end; values += 16, pair += PAIR_BYTES) {
      const value = v128.load(values);
      const isKnown = f64x2.eq(value, value);
      const low = v128.load(pair, LOW);
      const ceiling = f64x2.mul(ranges, f64x2.sub(v128.load(pair, HIGH), low));
      const term = f64x2.sub(f64x2.add(f64x2.sub(value, low), ceiling), ceiling);
      v128.store(pair, f64x2.add(v128.load(pair, TOTAL), v128.and(term, isKnown)), TOTAL);
      v128.store(pair, i64x2.sub(v128.load(pair, COUNT), isKnown), COUNT);
    }
    values = end;
  }
}

/** Adds up the squared deviations from the means, each rounded as in `addUp`. */
export function addUpSquares(values: usize, groups: usize, rows: i32, width: i32, figures: usize): void {
  for (let row = 0; row < rows; row++) {
    const end = values + ((<usize>width) << 3);
    for (let pair = figuresOf(figures, groups, row, width); values < end; values += 16, pair += PAIR_BYTES) {
      const gap = f64x2.sub(v128.load(values), v128.load(pair, MEAN));
      const ceiling = v128.load(pair, CEILING);
      const term = f64x2.sub(f64x2.add(f64x2.mul(gap, gap), ceiling), ceiling);
      v128.store(pair, f64x2.add(v128.load(pair, TOTAL), term), TOTAL);
    }
    values = end;
  }
}
