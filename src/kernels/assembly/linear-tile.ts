// Matrices are row-major and padded with zeros to multiples of four both ways. Strides and lengths are in bytes.

/** What two values add to their rows' total. These are types so that each gets its own compiled loop. */
export class Product {}
export class AbsoluteGap {}
export class SquaredGap {}

/** Four vectors: vector j holds the totals of row j of `others` against each of `rows`. */
export const TILE: usize = memory.data(64, 16);

function withTerm<Term>(total: v128, a: v128, b: v128): v128 {
  if (idof<Term>() === idof<Product>()) return f32x4.add(total, f32x4.mul(a, b));
  const gap = f32x4.sub(a, b);
  return f32x4.add(total, idof<Term>() === idof<AbsoluteGap>() ? f32x4.abs(gap) : f32x4.mul(gap, gap));
}

function pairSums(a: v128, b: v128): v128 {
  return f32x4.add(v128.shuffle<f32>(a, b, 0, 2, 4, 6), v128.shuffle<f32>(a, b, 1, 3, 5, 7));
}

export function laneSum(lanes: v128): f32 {
  const halves = pairSums(lanes, lanes);
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

/** Totals four rows against four others into TILE, two at a time, which is what sixteen registers hold. */
export function fillTile<Term>(rows: usize, stride: usize, others: usize, otherStride: usize, length: usize): void {
  const third = 2 * stride;
  const fourth = 3 * stride;
  for (let half: usize = 0; half < 2; half++) {
    let a0 = f32x4.splat(0);
    let a1 = a0;
    let a2 = a0;
    let a3 = a0;
    let b0 = a0;
    let b1 = a0;
    let b2 = a0;
    let b3 = a0;
    let other = others + 2 * half * otherStride;
    for (let at = rows, end = rows + length; at < end; at += 16, other += 16) {
      const a = v128.load(other);
      const b = v128.load(other + otherStride);
      let row = v128.load(at);
      a0 = withTerm<Term>(a0, row, a);
      b0 = withTerm<Term>(b0, row, b);
      row = v128.load(at + stride);
      a1 = withTerm<Term>(a1, row, a);
      b1 = withTerm<Term>(b1, row, b);
      row = v128.load(at + third);
      a2 = withTerm<Term>(a2, row, a);
      b2 = withTerm<Term>(b2, row, b);
      row = v128.load(at + fourth);
      a3 = withTerm<Term>(a3, row, a);
      b3 = withTerm<Term>(b3, row, b);
    }
    v128.store(TILE + 32 * half, pairSums(pairSums(a0, a1), pairSums(a2, a3)));
    v128.store(TILE + 32 * half, pairSums(pairSums(b0, b1), pairSums(b2, b3)), 16);
  }
}

const BLOCK_BYTES: usize = 1 << 17;

/** Adds to `out` the total of every row of `a` against every row of `b`, or only up to the diagonal tile. */
export function addTotals<Term>(
  a: usize,
  aRows: usize,
  b: usize,
  bRows: usize,
  stride: usize,
  length: usize,
  out: usize,
  outStride: usize,
  lower: bool,
): void {
  // A block of `b` stays in the cache while all of `a` passes it.
  const block: usize = 4 + 4 * (BLOCK_BYTES / (4 * stride + 1));
  for (let first: usize = 0; first < bRows; first += block) {
    for (let i: usize = lower ? first : 0; i < aRows; i += 4) {
      for (let j = first, end = min(first + block, lower ? i + 4 : bRows); j < end; j += 4) {
        fillTile<Term>(b + j * stride, stride, a + i * stride, stride, length);
        for (let row: usize = 0; row < 4; row++) {
          const at = out + (i + row) * outStride + 4 * j;
          v128.store(at, f32x4.add(v128.load(at), v128.load(TILE + 16 * row)));
        }
      }
    }
  }
}
