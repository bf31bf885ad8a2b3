// Box mutation. The generator is a hash of a counter, four lanes at a time, so a clone is fixed by its seed and number.

/** Four numbers uniform in [0, 1), by Wellons's lowbias32 hash. */
export function uniform(counters: v128): v128 {
  let bits = i32x4.mul(v128.xor(counters, i32x4.shr_u(counters, 16)), i32x4.splat(0x7feb352d));
  bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 15)), i32x4.splat(<i32>0x846ca68b));
  return f32x4.mul(f32x4.convert_i32x4_s(i32x4.shr_u(bits, 8)), f32x4.splat(1.0 / 16777216));
}

/** Fills `out` with `count` numbers uniform in [0, 1), rounded up to whole vectors. */
export function drawUniform(seed: i32, count: i32, out: usize): void {
  let counters = i32x4.add(i32x4.splat(seed), i32x4(0, 1, 2, 3));
  for (const end = out + ((<usize>count) << 2); out < end; out += 16) {
    v128.store(out, uniform(counters));
    counters = i32x4.add(counters, i32x4.splat(4));
  }
}
