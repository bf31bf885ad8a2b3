// A point's totals of gaps from many cells, kept up to date as it moves. They have 64 bits, so that no rounding builds up.

/** What a column adds to a total. These are types so that each gets its own compiled loop. */
class Square {}
class Gap {}
class Mismatch {}

function termOf<Term>(value: v128, centres: v128, one: v128): v128 {
  if (idof<Term>() === idof<Mismatch>()) return v128.and(f64x2.ne(value, centres), one);
  const gap = f64x2.sub(value, centres);
  return idof<Term>() === idof<Gap>() ? f64x2.abs(gap) : f64x2.mul(gap, gap);
}

function replacePair<Term>(total: usize, centres: usize, before: v128, after: v128, share: v128, one: v128): void {
  const own = v128.load(centres);
  const old = f64x2.mul(inline.always(termOf<Term>(before, own, one)), share);
  v128.store(total, f64x2.add(v128.load(total), f64x2.sub(inline.always(termOf<Term>(after, own, one)), old)));
}

function replace<Term>(totals: usize, length: usize, centres: usize, from: f64, to: f64, kept: f64): void {
  const before = f64x2.splat(from);
  const after = f64x2.splat(to);
  const share = f64x2.splat(kept);
  const one = f64x2.splat(1);
  for (const end = totals + length; totals < end; totals += 64, centres += 64) {
    inline.always(replacePair<Term>(totals, centres, before, after, share, one));
    inline.always(replacePair<Term>(totals + 16, centres + 16, before, after, share, one));
    inline.always(replacePair<Term>(totals + 32, centres + 32, before, after, share, one));
    inline.always(replacePair<Term>(totals + 48, centres + 48, before, after, share, one));
  }
}

/** Adds a column's term for the value `to` to each total. With `replaces`, its term for `from` is taken out. */
export function moveTotals(
  term: i32,
  totals: usize,
  length: usize,
  centres: usize,
  from: f64,
  to: f64,
  replaces: bool,
): void {
  if (term === 0) replace<Square>(totals, length, centres, from, to, <f64>replaces);
  else if (term === 1) replace<Gap>(totals, length, centres, from, to, <f64>replaces);
  else replace<Mismatch>(totals, length, centres, from, to, <f64>replaces);
}

/** Lists the cells whose totals are at most `bound`, and returns how many. The totals are padded to a multiple of 8. */
export function listWithin(totals: usize, cells: i32, bound: f64, found: usize): i32 {
  const bounds = f64x2.splat(bound);
  let count = 0;
  for (let first = 0, at = totals; first < cells; first += 8, at += 64) {
    const left = f64x2.pmin(v128.load(at), v128.load(at, 16));
    const right = f64x2.pmin(v128.load(at, 32), v128.load(at, 48));
    if (!v128.any_true(f64x2.le(f64x2.pmin(left, right), bounds))) continue;
    for (let cell = first, end = min(first + 8, cells); cell < end; cell++) {
      store<i32>(found + 4 * count, cell);
      count += <i32>(load<f64>(totals + 8 * cell) <= bound);
    }
  }
  return count;
}

/** Writes the totals, or their roots, in 32 bits. Rounding can take a total just below 0. */
export function narrowTotals(totals: usize, length: usize, takesRoots: bool, out: usize): void {
  for (let at = totals; at < totals + length; at += 32, out += 16) {
    const first = f32x4.demote_f64x2_zero(v128.load(at));
    const narrow = f32x4.abs(v128.shuffle<f64>(first, f32x4.demote_f64x2_zero(v128.load(at, 16)), 0, 2));
    v128.store(out, takesRoots ? f32x4.sqrt(narrow) : narrow);
  }
}
