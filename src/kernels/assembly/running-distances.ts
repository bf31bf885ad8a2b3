// Updates a point's distances from many cells when one of its coordinates changes.

export function addMultiple(totals: usize, length: usize, values: usize, factor: f32): void {
  const factors = f32x4.splat(factor);
  for (let at: usize = 0; at < length; at += 16)
    v128.store(totals + at, f32x4.add(v128.load(totals + at), f32x4.mul(v128.load(values + at), factors)));
}

/** Replaces |from - centre| by |to - centre| in each total. */
export function moveGaps(totals: usize, length: usize, centres: usize, from: f32, to: f32): void {
  const before = f32x4.splat(from);
  const after = f32x4.splat(to);
  for (let at: usize = 0; at < length; at += 16) {
    const centre = v128.load(centres + at);
    const change = f32x4.sub(f32x4.abs(f32x4.sub(after, centre)), f32x4.abs(f32x4.sub(before, centre)));
    v128.store(totals + at, f32x4.add(v128.load(totals + at), change));
  }
}

/** Rounding can take a running distance below 0, which is copied as 0. */
export function copyShifted(out: usize, length: usize, totals: usize, shift: f32): void {
  const shifts = f32x4.splat(shift);
  for (let at: usize = 0; at < length; at += 16)
    v128.store(out + at, f32x4.pmax(f32x4.add(v128.load(totals + at), shifts), f32x4.splat(0)));
}
