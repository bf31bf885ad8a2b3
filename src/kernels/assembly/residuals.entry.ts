// What a population of cells still gets wrong, and the cut in one feature that best singles it out.
// A list of rows holds their numbers. Each row's chances fill `stride` bytes, a multiple of 16.
import { pickedFirst } from './compaction';

export { fillMoves } from './compaction';

const BINS = 128;
/** Four features are tallied at once, so that runs of one bin, as in a flag, do not wait for each other. */
const LANES: usize = 4;
const HISTOGRAM_BYTES: usize = 8 * BINS;
const HISTOGRAMS: usize = memory.data(4 * 8 * 128, 16);
/** Keeps clear of the slow subnormal numbers. */
const LEAST_CHANCE: f32 = 1e-12;

/** Ranks from `low` on fall in bins from 1 on, `scale` to the unit. The first and last bins take all that lie outside. */
export function assignBins(ranks: usize, rows: usize, count: usize, low: f32, scale: f32, bins: usize): void {
  for (let at = rows, end = rows + 4 * count; at < end; at += 4) {
    const row = load<usize>(at);
    const bin = <i32>((load<f32>(ranks + 4 * row) - low) * scale + 1);
    store<u8>(bins + row, min(max(bin, 0), BINS - 1));
  }
}

/** Copies the rows that lie on one side of `border` to `out`, which may be `rows`, and counts them. */
export function keepSide(ranks: usize, rows: usize, count: usize, border: f32, above: bool, out: usize): usize {
  const borders = f32x4.splat(border);
  const flip: u32 = above ? 0 : 15;
  const end = rows + 4 * count;
  let to = out;
  for (; rows + 16 <= end; rows += 16) {
    let four = v128.load32_splat(ranks + 4 * load<u32>(rows));
    four = v128.load32_lane(ranks + 4 * load<u32>(rows, 4), four, 1);
    four = v128.load32_lane(ranks + 4 * load<u32>(rows, 8), four, 2);
    four = v128.load32_lane(ranks + 4 * load<u32>(rows, 12), four, 3);
    const pattern = <u32>i32x4.bitmask(f32x4.gt(four, borders)) ^ flip;
    v128.store(to, inline.always(pickedFirst(v128.load(rows), pattern)));
    to += 4 * popcnt(pattern);
  }
  for (; rows < end; rows += 4) {
    const row = load<usize>(rows);
    store<usize>(to, row);
    to += 4 * usize(load<f32>(ranks + 4 * row) > border === above);
  }
  return (to - out) / 4;
}

/** A linear congruential generator, with the constants of Numerical Recipes. */
function nextSeed(seed: u32): u32 {
  return seed * 1664525 + 1013904223;
}

function afterSteps(seed: u32, steps: i32): u32 {
  for (let step = 0; step < steps; step++) seed = nextSeed(seed);
  return seed;
}

function nextFour(seed: u32): v128 {
  return i32x4(afterSteps(seed, 1), afterSteps(seed, 2), afterSteps(seed, 3), afterSteps(seed, 4));
}

/** Copies each row to `out` with the chance `share` in 2^24, and counts them. Both lists must have room for whole vectors. */
export function drawRows(rows: usize, count: usize, share: u32, seed: u32, out: usize): usize {
  const limit = i32x4.splat(share);
  // Each lane takes every eighth number of one sequence, and eight steps are again of the form seed * a + c. Two vectors
  // take turns, so that neither waits for its multiplication.
  const increment = i32x4.splat(afterSteps(0, 8));
  const multiplier = i32x4.sub(i32x4.splat(afterSteps(1, 8)), increment);
  let seeds = nextFour(seed);
  let waiting = nextFour(afterSteps(seed, 4));
  let to = out;
  for (let at = rows, end = rows + 4 * count; at < end; at += 16) {
    let pattern = <u32>i32x4.bitmask(i32x4.lt_s(i32x4.shr_u(seeds, 8), limit));
    if (at + 16 > end) pattern &= (1 << (<u32>(count & 3))) - 1;
    v128.store(to, inline.always(pickedFirst(v128.load(at), pattern)));
    to += 4 * popcnt(pattern);
    const later = i32x4.add(i32x4.mul(seeds, multiplier), increment);
    seeds = waiting;
    waiting = later;
  }
  return (to - out) / 4;
}

/** Writes a pair for each row, and then their total: the residual in one class, and the log loss's curvature there. */
export function listResiduals(
  rows: usize,
  count: usize,
  chances: usize,
  stride: usize,
  labels: usize,
  label: usize,
  pairs: usize,
): void {
  let residuals: f32 = 0;
  let curvatures: f32 = 0;
  for (let at: usize = 0; at < count; at++) {
    const row = load<usize>(rows + 4 * at);
    const chance = load<f32>(chances + row * stride + 4 * label);
    const residual = f32(load<usize>(labels + 4 * row) === label) - chance;
    const curvature = chance * (1 - chance) + LEAST_CHANCE;
    store<f32>(pairs + 8 * at, residual);
    store<f32>(pairs + 8 * at, curvature, 4);
    residuals += residual;
    curvatures += curvature;
  }
  store<f32>(pairs + 8 * count, residuals);
  store<f32>(pairs + 8 * count, curvatures, 4);
}

function addPair(histogram: usize, bin: usize, pair: v128): void {
  v128.store64_lane(histogram + 8 * bin, f32x4.add(v128.load64_zero(histogram + 8 * bin), pair), 0);
}

/**
 * Finds the side of a cut with the greatest gain, residual² / (curvature + penalty), among `columns` of bins: their
 * addresses, four at a time. `best` gets the gain, the column's place in the list and the side, and then the occupied
 * bins at both ends of the stretch over which the cut could move and keep `tolerance` of its gain.
 */
export function findCut(
  columns: usize,
  columnCount: usize,
  rows: usize,
  count: usize,
  pairs: usize,
  penalty: f32,
  tolerance: f32,
  best: usize,
): void {
  for (let first: usize = 0; first < columnCount; first += LANES) {
    memory.fill(HISTOGRAMS, 0, LANES * HISTOGRAM_BYTES);
    const a = load<usize>(columns + 4 * first);
    const b = load<usize>(columns + 4 * first, 4);
    const c = load<usize>(columns + 4 * first, 8);
    const d = load<usize>(columns + 4 * first, 12);
    for (let at: usize = 0; at < count; at++) {
      const row = load<usize>(rows + 4 * at);
      const pair = v128.load64_zero(pairs + 8 * at);
      addPair(HISTOGRAMS, load<u8>(a + row), pair);
      addPair(HISTOGRAMS + HISTOGRAM_BYTES, load<u8>(b + row), pair);
      addPair(HISTOGRAMS + 2 * HISTOGRAM_BYTES, load<u8>(c + row), pair);
      addPair(HISTOGRAMS + 3 * HISTOGRAM_BYTES, load<u8>(d + row), pair);
    }
    for (let lane: usize = 0; lane < LANES && first + lane < columnCount; lane++) {
      sweep(HISTOGRAMS + lane * HISTOGRAM_BYTES, first + lane, penalty, tolerance, best);
    }
  }
}

/** The bins that hold a row, and the gain of the cut after each. */
const OCCUPIED: usize = memory.data(128);
const GAINS: usize = memory.data(4 * 128, 4);

/** Each side is added up from its own end, since a difference from the total would be mostly rounding. */
function sweep(histogram: usize, place: usize, penalty: f32, tolerance: f32, best: usize): void {
  let cuts: isize = -1;
  for (let bin: usize = 0; bin < <usize>BINS; bin++) {
    store<u8>(OCCUPIED + cuts + 1, bin);
    cuts += isize(load<f32>(histogram + 8 * bin, 4) > 0);
  }
  for (let side: isize = -1; side <= 1; side += 2) {
    let residual: f32 = 0;
    let curvature = penalty;
    let highest = load<f32>(best);
    let peak: isize = -1;
    for (let cut = side < 0 ? 0 : cuts - 1; cut >= 0 && cut < cuts; cut -= side) {
      const bin = histogram + 8 * <usize>load<u8>(OCCUPIED + cut + isize(side > 0));
      residual += load<f32>(bin);
      curvature += load<f32>(bin, 4);
      const gain = (residual * residual) / curvature;
      store<f32>(GAINS + 4 * cut, gain);
      if (gain > highest) {
        highest = gain;
        peak = cut;
      }
    }
    if (peak < 0) continue;
    let low = peak;
    let high = peak + 1;
    while (low > 0 && load<f32>(GAINS + 4 * (low - 1)) >= tolerance * highest) low--;
    while (high < cuts && load<f32>(GAINS + 4 * high) >= tolerance * highest) high++;
    store<f32>(best, highest);
    store<f32>(best, <f32>place, 4);
    store<f32>(best, <f32>side, 8);
    store<f32>(best, <f32>load<u8>(OCCUPIED + low), 12);
    store<f32>(best, <f32>load<u8>(OCCUPIED + high), 16);
  }
}

/** The rows of a run stay in the cache while each four classes are added up. */
const RUN_BYTES: usize = 4 * 128;

/** Adds to three rows of `stride` bytes each class's total residual, curvature and squared residual. */
export function totalResiduals(
  rows: usize,
  count: usize,
  chances: usize,
  stride: usize,
  labels: usize,
  out: usize,
): void {
  for (let at = rows, end = rows + 4 * count; at < end; at += RUN_BYTES) {
    totalRun(at, min(end, at + RUN_BYTES), chances, stride, labels, out);
  }
}

function totalRun(start: usize, end: usize, chances: usize, stride: usize, labels: usize, out: usize): void {
  const one = f32x4.splat(1);
  for (let offset: usize = 0; offset < stride; offset += 16) {
    const classes = i32x4.add(i32x4(0, 1, 2, 3), i32x4.splat(<i32>offset / 4));
    let residuals = v128.load(out + offset);
    let curvatures = v128.load(out + stride + offset);
    let squares = v128.load(out + 2 * stride + offset);
    for (let at = start; at < end; at += 4) {
      const row = load<usize>(at);
      const chance = v128.load(chances + row * stride + offset);
      const residual = f32x4.sub(v128.and(i32x4.eq(classes, v128.load32_splat(labels + 4 * row)), one), chance);
      residuals = f32x4.add(residuals, residual);
      curvatures = f32x4.add(curvatures, f32x4.mul(chance, f32x4.sub(one, chance)));
      squares = f32x4.add(squares, f32x4.mul(residual, residual));
    }
    v128.store(out + offset, residuals);
    v128.store(out + stride + offset, curvatures);
    v128.store(out + 2 * stride + offset, squares);
  }
}

/** Multiplies each row's chances by `factors`, and makes them sum to 1 again. */
export function reweigh(rows: usize, count: usize, chances: usize, stride: usize, factors: usize): void {
  const least = f32x4.splat(LEAST_CHANCE);
  for (let at = rows, end = rows + 4 * count; at < end; at += 4) {
    const own = chances + load<usize>(at) * stride;
    let total = f32x4.splat(0);
    for (let offset: usize = 0; offset < stride; offset += 16) {
      total = f32x4.add(total, f32x4.mul(v128.load(own + offset), v128.load(factors + offset)));
    }
    total = f32x4.add(total, v128.shuffle<f32>(total, total, 1, 0, 3, 2));
    total = f32x4.add(total, v128.shuffle<f32>(total, total, 2, 3, 0, 1));
    const scale = f32x4.div(f32x4.splat(1), total);
    for (let offset: usize = 0; offset < stride; offset += 16) {
      const chance = f32x4.mul(f32x4.mul(v128.load(own + offset), v128.load(factors + offset)), scale);
      v128.store(own + offset, f32x4.pmax(chance, least));
    }
  }
}
