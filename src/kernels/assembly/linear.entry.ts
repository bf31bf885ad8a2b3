// Cell responses and the linear algebra of their read-out.
import { AbsoluteGap, addTotals, laneSum, Product, SquaredGap } from './linear-tile';

export { factorise, invertDiagonal, substituteBack, substituteForward, sumSquares } from './linear-solve';
export { decay, ramp } from './response-curves';
export { makeRoute, productsAlong } from './route';
export { listWithin, moveTotals, narrowTotals } from './running-totals';
export { planSweep, sweep } from './sweep';

export function addPairs(
  term: i32,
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
  if (term === 0) addTotals<Product>(a, aRows, b, bRows, stride, length, out, outStride, lower);
  else if (term === 1) addTotals<AbsoluteGap>(a, aRows, b, bRows, stride, length, out, outStride, lower);
  else addTotals<SquaredGap>(a, aRows, b, bRows, stride, length, out, outStride, lower);
}

export function takeRoots(values: usize, length: usize): void {
  for (let at = values; at < values + length; at += 16) v128.store(at, f32x4.sqrt(v128.load(at)));
}

/** Unlike the others, this and `total` take any whole number of values. */
export function rescale(values: usize, length: usize, gain: f32, shift: f32): void {
  let at = values;
  for (; at + 16 <= values + length; at += 16) {
    v128.store(at, f32x4.add(f32x4.mul(v128.load(at), f32x4.splat(gain)), f32x4.splat(shift)));
  }
  for (; at < values + length; at += 4) store<f32>(at, load<f32>(at) * gain + shift);
}

export function total(values: usize, length: usize): f32 {
  let lanes = f32x4.splat(0);
  let at = values;
  for (; at + 16 <= values + length; at += 16) lanes = f32x4.add(lanes, v128.load(at));
  let sum = laneSum(lanes);
  for (; at < values + length; at += 4) sum += load<f32>(at);
  return sum;
}

export function transpose(from: usize, rows: usize, stride: usize, length: usize, out: usize, outStride: usize): void {
  for (let row: usize = 0; row < rows; row += 4) {
    let to = out + 4 * row;
    for (let at = from + row * stride, end = at + length; at < end; at += 4, to += outStride) {
      const upper = v128.load32_lane(at + stride, v128.load32_zero(at), 1);
      v128.store(to, v128.load32_lane(at + 3 * stride, v128.load32_lane(at + 2 * stride, upper, 2), 3));
    }
  }
}
