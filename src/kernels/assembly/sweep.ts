// Follows a point along a path, and at each stop adds up weighted responses to its running totals, one for each cell.
// Sixteen cells go the whole way together, so their totals never leave the registers.
import { laneSum } from './linear-tile';
import { MOVE_BYTES } from './route';

/** What a total is, and so how a cell responds to it. Each is also a type, so that it gets its own compiled loop. */
const MANHATTAN = 0;
const EUCLIDEAN = 1;
const SQUARED = 2;
const COORDINATE = 3;
class Manhattan {}
class Euclidean {}
class Squared {}
class Coordinate {}

/**
 * A plan is stops and then steps. A step is the offset of a row of the cells' values, two bounds to clamp them, and a factor.
 * A stop is where its steps end, and a shift of all totals.
 */
const STEP_BYTES: usize = 16;
const STOP_BYTES: usize = 8;
const BLOCK_BYTES: usize = 64;

/**
 * Plans the way to some `chosen` stops of a route. With s the sign of a move, |to - c| - |from - c| is s (to + from) less
 * 2 s times c, clamped between the two. A squared distance is |p|² + |c|² - 2 p·c, and `squares` has |p|² for every stop.
 * Either way a step adds a multiple of c, and the rest is a shift. `point` is zeroed room for two numbers an axis.
 */
export function planSweep(
  kind: i32,
  moves: usize,
  ends: usize,
  chosen: usize,
  count: usize,
  squares: usize,
  point: usize,
  firstRow: usize,
  stride: usize,
  plan: usize,
): void {
  const gain: f32 = kind === COORDINATE ? 1 : -2;
  let shift: f64 = 0;
  for (let at: usize = 0, move = moves, step = plan + count * STOP_BYTES; at < count; at++) {
    const stop = load<usize>(chosen + 4 * at) * 4;
    const end = load<usize>(ends + stop);
    // An axis that moved several times since the last stop takes one step.
    for (let ahead = move; ahead < end; ahead += MOVE_BYTES)
      store<f32>(point + 8 * load<usize>(ahead), load<f32>(ahead, 8), 4);
    for (; move < end; move += MOVE_BYTES) {
      const axis = load<usize>(move);
      const from = load<f32>(point + 8 * axis);
      const to = load<f32>(point + 8 * axis, 4);
      store<f32>(point + 8 * axis, to);
      store<usize>(step, (firstRow + axis) * stride);
      let change = to - from;
      if (kind === MANHATTAN) {
        change = copysign<f32>(1, change);
        shift += change * (<f64>to + <f64>from) * <f64>(to !== from);
        store<f32>(step + 4 * <usize>(to < from), from, 4);
        store<f32>(step + 4 * <usize>(to >= from), to, 4);
      }
      store<f32>(step, gain * change, 12);
      step += STEP_BYTES * <usize>(to !== from);
    }
    store<usize>(plan + at * STOP_BYTES, step);
    store<f32>(plan + at * STOP_BYTES, squares ? load<f32>(squares + stop) : <f32>shift, 4);
  }
}

/** Read from memory, which is quicker than making vectors of them in the loop. The first is set by each call. */
const CONSTANTS = memory.data<f32>([0, -40, 12582912, 8.667, 25.007489]);

/**
 * exp(-distance / width) to about five digits, for a third of what `decay` costs. It is a whole power of two, times a
 * rational function of the rest: (A + B r + r²) / (A - B r + r²), close to the Padé approximant.
 */
function roughDecay(distance: v128): v128 {
  const power = f32x4.pmax(f32x4.mul(distance, v128.load32_splat(CONSTANTS)), v128.load32_splat(CONSTANTS, 4));
  // Adding 1.5 * 2^23 rounds to a whole number and leaves it in the lowest bits.
  const rounder = v128.load32_splat(CONSTANTS, 8);
  const shifted = f32x4.add(power, rounder);
  const rest = f32x4.sub(power, f32x4.sub(shifted, rounder));
  const odd = f32x4.mul(rest, v128.load32_splat(CONSTANTS, 12));
  const even = f32x4.add(f32x4.mul(rest, rest), v128.load32_splat(CONSTANTS, 16));
  return i32x4.add(f32x4.div(f32x4.add(even, odd), f32x4.sub(even, odd)), i32x4.shl(shifted, 23));
}

function response<Kind>(total: v128, shift: v128): v128 {
  if (idof<Kind>() === idof<Coordinate>()) return f32x4.mul(total, total);
  const shifted = f32x4.add(total, shift);
  // Rounding can take a running square below 0.
  return inline.always(roughDecay(idof<Kind>() === idof<Euclidean>() ? f32x4.sqrt(f32x4.abs(shifted)) : shifted));
}

function moved<Kind>(total: v128, values: v128, factor: v128, low: v128, high: v128): v128 {
  const isClamped = idof<Kind>() === idof<Manhattan>();
  return f32x4.add(total, f32x4.mul(factor, isClamped ? f32x4.pmin(f32x4.pmax(values, low), high) : values));
}

function sweepBlock<Kind>(origin: usize, stride: usize, outputs: usize, stops: usize, steps: usize, sums: usize): void {
  let a = v128.load(origin);
  let b = v128.load(origin, 16);
  let c = v128.load(origin, 32);
  let d = v128.load(origin, 48);
  for (let stop = stops, step = steps, sum = sums; stop < steps; stop += STOP_BYTES) {
    for (const end = load<usize>(stop); step < end; step += STEP_BYTES) {
      const values = origin + load<usize>(step);
      const factor = v128.load32_splat(step, 12);
      const low = v128.load32_splat(step, 4);
      const high = v128.load32_splat(step, 8);
      a = inline.always(moved<Kind>(a, v128.load(values), factor, low, high));
      b = inline.always(moved<Kind>(b, v128.load(values, 16), factor, low, high));
      c = inline.always(moved<Kind>(c, v128.load(values, 32), factor, low, high));
      d = inline.always(moved<Kind>(d, v128.load(values, 48), factor, low, high));
    }
    const shift = v128.load32_splat(stop, 4);
    const ofA = inline.always(response<Kind>(a, shift));
    const ofB = inline.always(response<Kind>(b, shift));
    const ofC = inline.always(response<Kind>(c, shift));
    const ofD = inline.always(response<Kind>(d, shift));
    let weights = origin;
    const end = sum + 16 * outputs;
    do {
      weights += stride;
      const left = f32x4.add(f32x4.mul(ofA, v128.load(weights)), f32x4.mul(ofB, v128.load(weights, 16)));
      const right = f32x4.add(f32x4.mul(ofC, v128.load(weights, 32)), f32x4.mul(ofD, v128.load(weights, 48)));
      v128.store(sum, f32x4.add(v128.load(sum), f32x4.add(left, right)));
      sum += 16;
    } while (sum < end);
  }
}

/**
 * `origin` is a row of the totals before any step, and a row of weights for each output follows it. The plan's stops end where its
 * steps begin. `sums` is zeroed room for a vector for each stop and output, and ends as one number for each.
 */
export function sweep(
  kind: i32,
  width: f32,
  origin: usize,
  length: usize,
  stride: usize,
  outputs: usize,
  stops: usize,
  steps: usize,
  sums: usize,
): void {
  store<f32>(CONSTANTS, -(<f32>Math.LOG2E) / width);
  for (let block = origin; block < origin + length; block += BLOCK_BYTES) {
    if (kind === MANHATTAN) sweepBlock<Manhattan>(block, stride, outputs, stops, steps, sums);
    else if (kind === EUCLIDEAN) sweepBlock<Euclidean>(block, stride, outputs, stops, steps, sums);
    else if (kind === SQUARED) sweepBlock<Squared>(block, stride, outputs, stops, steps, sums);
    else sweepBlock<Coordinate>(block, stride, outputs, stops, steps, sums);
  }
  for (let at: usize = 0, count = ((steps - stops) / STOP_BYTES) * outputs; at < count; at++)
    store<f32>(sums + 4 * at, laneSum(v128.load(sums + 16 * at)));
}
