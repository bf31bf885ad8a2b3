// A lower bound on the Euclidean distance from each of a batch of queries to each block of cells, so that a search measures
// only the few blocks that could hold a neighbour. This is the filter step of a VA-file (Weber, Schek and Blott, 1998), which
// works in any number of dimensions, where a tree does not. Points are rounded to 16 bits, of which one instruction
// multiplies and adds eight. Columns that are only compared are left out, which keeps it a lower bound.
import { COLUMN_BYTES, cellAt, LANES, lengthsOf } from './blocks';
import { combineLanes, SUM, subtracted } from './norms';

/** The longest point is scaled to this, so that no squared distance overflows 32 bits without a sign. */
const LONGEST: f32 = 32000;
/** Less than 1 by more than the rounding error of a distance in 32 bits. */
const SAFE_SHARE: f32 = 0.995;

/** Added to a small number of either sign, this leaves the nearest whole one in the low bits: quicker than converting. */
const SHIFTER: f32 = 12582912;

/** Each pair of columns takes one 32-bit word, and the squared length one more. */
function wordsOfPoint(): usize {
  return <usize>((subtracted + 1) >> 1) + 1;
}

/** Writes a point's words `stride` bytes apart, and returns its squared length. */
function roundPoint(from: usize, step: usize, factor: f32, to: usize, stride: usize): u32 {
  let squares: u32 = 0;
  for (let column = 0; column < subtracted; column++, from += step) {
    const value = reinterpret<i32>(load<f32>(from) * factor + SHIFTER) - reinterpret<i32>(SHIFTER);
    store<i16>(to + <usize>(column >> 1) * stride + <usize>((column & 1) << 1), value);
    squares += value * value;
  }
  return squares;
}

/**
 * Writes the rounded cells to zeroed memory, in blocks like theirs, and returns the factor by which it scaled them. Spare
 * lanes stay at the origin, which can only lower a bound.
 */
export function roundCells(blocks: usize, cells: i32, rounded: usize): f32 {
  let longest: f32 = 0;
  for (let cell = 0; cell < cells; cell++) longest = max(longest, load<f32>(lengthsOf(cellAt(blocks, cell))));
  const scale = LONGEST / max<f32>(sqrt(longest), 1e-15);
  const bytes = wordsOfPoint() * COLUMN_BYTES;
  for (let cell = 0; cell < cells; cell++) {
    const to = rounded + <usize>(cell >> 4) * bytes + <usize>((cell & 15) << 2);
    const squares = roundPoint(cellAt(blocks, cell), COLUMN_BYTES, scale, to, COLUMN_BYTES);
    store<i32>(to + bytes - COLUMN_BYTES, -(<i32>((squares + 1) >> 1)));
  }
  return scale;
}

/**
 * Makes `point` the query at this place in the batch. One that is too long is first moved towards the origin, to the sphere
 * that holds all cells, which brings it no further from any of them.
 */
export function roundQuery(point: usize, scale: f32, queries: usize, place: i32): void {
  let length: f64 = 0;
  for (let at = point; at < point + ((<usize>subtracted) << 2); at += 4)
    length += <f64>load<f32>(at) * <f64>load<f32>(at);
  const to = queries + ((<usize>place * wordsOfPoint()) << 2);
  const most = LONGEST / <f32>sqrt(length);
  store<u32>(to + ((wordsOfPoint() - 1) << 2), roundPoint(point, 4, most < scale ? most : scale, to, 4));
}

function largestOf(a: v128, b: v128, c: v128, d: v128): v128 {
  return i32x4.max_s(i32x4.max_s(a, b), i32x4.max_s(c, d));
}

/** Four sums of the distances from a query of this squared length to 16 cells, given q . c - |c|² / 2 for each. */
function distancesFrom(query: usize, a: v128, b: v128, c: v128, d: v128): v128 {
  const half = i32x4.shr_u(v128.load32_splat(query), 1);
  const first = f32x4.add(inline.always(halfDistances(half, a)), inline.always(halfDistances(half, b)));
  return f32x4.add(first, f32x4.add(inline.always(halfDistances(half, c)), inline.always(halfDistances(half, d))));
}

/** Each is too short by a factor of √2. */
function halfDistances(half: v128, products: v128): v128 {
  return f32x4.sqrt(f32x4.convert_i32x4_s(i32x4.sub(half, products)));
}

/**
 * Finds q . c - |c|² / 2 for a block's cells c and two neighbouring queries q, which share each load. Returns the largest for
 * each query, in lanes 0 and 2; or with `addsUp`, four sums of the distances. Inlined with a constant flag.
 */
function compareBlock(addsUp: bool, block: usize, end: usize, query: usize, queryBytes: usize): v128 {
  let a = v128.load(end);
  let b = v128.load(end, 16);
  let c = v128.load(end, 32);
  let d = v128.load(end, 48);
  let e = a;
  let f = b;
  let g = c;
  let h = d;
  do {
    const one = v128.load32_splat(query);
    const other = v128.load32_splat(query + queryBytes);
    let cells = v128.load(block);
    a = i32x4.add(a, i32x4.dot_i16x8_s(one, cells));
    e = i32x4.add(e, i32x4.dot_i16x8_s(other, cells));
    cells = v128.load(block, 16);
    b = i32x4.add(b, i32x4.dot_i16x8_s(one, cells));
    f = i32x4.add(f, i32x4.dot_i16x8_s(other, cells));
    cells = v128.load(block, 32);
    c = i32x4.add(c, i32x4.dot_i16x8_s(one, cells));
    g = i32x4.add(g, i32x4.dot_i16x8_s(other, cells));
    cells = v128.load(block, 48);
    d = i32x4.add(d, i32x4.dot_i16x8_s(one, cells));
    h = i32x4.add(h, i32x4.dot_i16x8_s(other, cells));
    query += 4;
    block += COLUMN_BYTES;
  } while (block < end);
  if (addsUp)
    return f32x4.add(
      inline.always(distancesFrom(query, a, b, c, d)),
      inline.always(distancesFrom(query + queryBytes, e, f, g, h)),
    );
  const first = inline.always(largestOf(a, b, c, d));
  const second = inline.always(largestOf(e, f, g, h));
  const pairs = i32x4.max_s(v128.shuffle<i32>(first, second, 0, 1, 4, 5), v128.shuffle<i32>(first, second, 2, 3, 6, 7));
  return i32x4.max_s(pairs, v128.shuffle<i32>(pairs, pairs, 1, 0, 3, 2));
}

/** For each query, writes the squared bound of each block, with `outBytes` from query to query. */
export function boundBlocks(
  rounded: usize,
  cells: i32,
  scale: f32,
  queries: usize,
  count: i32,
  out: usize,
  outBytes: usize,
): void {
  const queryBytes = wordsOfPoint() << 2;
  const bytes = wordsOfPoint() * COLUMN_BYTES;
  // A block stays in the cache while all queries pass over it.
  for (let first = 0, at = out; first < cells; first += LANES, rounded += bytes, at += 4) {
    for (let place: usize = 0; place < <usize>count; place += 2) {
      const query = queries + place * queryBytes;
      const both = inline.always(compareBlock(false, rounded, rounded + bytes - COLUMN_BYTES, query, queryBytes));
      v128.store32_lane(at + place * outBytes, both, 0);
      v128.store32_lane(at + (place + 1) * outBytes, both, 2);
    }
  }
  // Rounding moves each of two points by at most half a step in each column, and halving a length loses under 1.
  const slack = f32x4.splat(sqrt(<f32>subtracted) * 1.01 + 1);
  const toSpace = f32x4.splat(SAFE_SHARE / scale);
  for (let place = 0; place < count; place++, queries += queryBytes, out += outBytes) {
    const length = v128.load32_splat(queries + queryBytes - 4);
    for (let at = out; at < out + outBytes; at += 16) {
      const squares = f32x4.convert_i32x4_u(i32x4.sub(length, i32x4.shl(v128.load(at), 1)));
      const distance = f32x4.mul(f32x4.pmax(f32x4.sub(f32x4.sqrt(squares), slack), f32x4.splat(0)), toSpace);
      v128.store(at, f32x4.mul(distance, distance));
    }
  }
}

/** The sum of the distances between all pairs of the rounded cells in `count` full blocks. `queries` is scratch for 16. */
export function totalOfRoundedPairs(rounded: usize, count: i32, queries: usize): f64 {
  const queryBytes = wordsOfPoint() << 2;
  const bytes = wordsOfPoint() * COLUMN_BYTES;
  let total: f64 = 0;
  for (let own = rounded; own < rounded + <usize>count * bytes; own += bytes) {
    for (let lane: usize = 0, to = queries; lane < COLUMN_BYTES; lane += 4, to += queryBytes) {
      for (let at: usize = 0; at < queryBytes; at += 4) store<i32>(to + at, load<i32>(own + lane + (at << 4)));
      store<i32>(to + queryBytes - 4, -2 * load<i32>(to + queryBytes - 4));
    }
    for (let block = rounded; block <= own; block += bytes) {
      let sums = f32x4.splat(0);
      for (let query = queries; query < queries + <usize>LANES * queryBytes; query += 2 * queryBytes)
        sums = f32x4.add(
          sums,
          inline.always(compareBlock(true, block, block + bytes - COLUMN_BYTES, query, queryBytes)),
        );
      // Within a block, each pair is met from both sides.
      total += inline.always(combineLanes(SUM, sums)) * (block === own ? 0.5 : 1);
    }
  }
  return total * Math.SQRT2;
}
