// Box mutation. A plan says, for each column, how a random draw becomes a value.
//
// A clone is one random key. Its draws are that key times successive powers of a multiplier, as in a Lehmer generator,
// but need no step from one to the next. So a draw costs one multiplication, and a clone can be made again from its key.
import { mutationRateOf, offspringOf } from './competition';
import {
  ANTIGEN,
  BASE,
  CHANCE,
  comparedStart,
  GROUP_BYTES,
  groupsEnd,
  groupsStart,
  HIGH,
  IS_NOMINAL,
  LABEL,
  LOW,
  MULTIPLIER,
  measure,
  memberAt,
  memberBytes,
  placeOf,
  STEP,
} from './members';
import { advanced, continueFrom, sequence } from './sequence';

/** From Steele and Vigna, Computationally Easy, Spectrally Good Multipliers (2022). */
const LEHMER: u32 = 0x93d765dd;
/** Draws lie between plus and minus this. */
const DRAW_RANGE: f32 = 2147483648;

export function keyOf(state: u64): u32 {
  return <u32>(state >> 32) | 1;
}

export function seed(value: u32): void {
  continueFrom(advanced(<u64>value));
  let power = LEHMER;
  for (let group = groupsStart; group < groupsEnd; group += GROUP_BYTES) {
    for (let lane: usize = 0; lane < 16; lane += 4) {
      power *= LEHMER;
      store<u32>(group + lane, power, MULTIPLIER);
    }
  }
}

export function drawsOf(key: v128, multipliers: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.mul(key, multipliers));
}

/** For subtracted columns, which are always redrawn. */
export function redrawn(draws: v128, base: v128, step: v128): v128 {
  return f32x4.add(base, f32x4.mul(draws, step));
}

/** For compared columns. The draw that chose a column also gives its value. */
export function redrawnByChance(keys: v128, group: usize, inherited: v128): v128 {
  const draws = f32x4.abs(drawsOf(keys, v128.load(group, MULTIPLIER)));
  const values = f32x4.add(v128.load(group, BASE), f32x4.floor(f32x4.mul(draws, v128.load(group, STEP))));
  return v128.bitselect(values, inherited, f32x4.lt(draws, v128.load(group, CHANCE)));
}

/** No random number would ever equal the antigen's, so under the Hamming distance a redrawn number is copied from it. */
function planCompared(chance: f32): void {
  for (let group = comparedStart; group < groupsEnd; group += GROUP_BYTES) {
    const low = v128.load(group, LOW);
    const high = v128.load(group, HIGH);
    const isNominal = v128.load(group, IS_NOMINAL);
    const codes = v128.and(f32x4.add(f32x4.sub(high, low), f32x4.splat(1)), isNominal);
    v128.store(group, v128.and(f32x4.splat(chance * DRAW_RANGE), f32x4.lt(low, high)), CHANCE);
    v128.store(group, v128.bitselect(low, v128.load(group, ANTIGEN), isNominal), BASE);
    // Just short of the number of codes, so that no rounding gives one past the last.
    v128.store(group, f32x4.mul(codes, f32x4.splat(<f32>0.999999 / (chance * DRAW_RANGE))), STEP);
  }
}

/**
 * Every number is redrawn within `rate` / 2 of its column's range on either side. A nominal value is redrawn with
 * probability `rate` squared / 2, since a Euclidean affinity squared is the share of the values that differ.
 */
export function planBoxMutation(parent: usize, rate: f32): void {
  const reach = f32x4.splat(rate / 2);
  const half = f32x4.splat(0.5);
  const perDraw = f32x4.splat(0.5 / DRAW_RANGE);
  for (let group = groupsStart, end = comparedStart; group < end; group += GROUP_BYTES) {
    const low = v128.load(group, LOW);
    const high = v128.load(group, HIGH);
    const values = v128.load(parent + placeOf(group));
    const step = f32x4.mul(f32x4.sub(high, low), reach);
    const from = f32x4.pmax(f32x4.sub(values, step), low);
    const to = f32x4.pmin(f32x4.add(values, step), high);
    v128.store(group, f32x4.mul(f32x4.add(from, to), half), BASE);
    v128.store(group, f32x4.mul(f32x4.sub(to, from), perDraw), STEP);
  }
  planCompared(min<f32>(1, (rate * rate) / 2));
}

/** Makes the clone that has this key under the last plan, but does not measure it. */
export function makeClone(key: u32, parent: usize, clone: usize): void {
  const keys = i32x4.splat(key);
  let group = groupsStart;
  let at: usize = 0;
  for (const end = comparedStart; group < end; group += GROUP_BYTES, at += 16) {
    const draws = drawsOf(keys, v128.load(group, MULTIPLIER));
    v128.store(clone + at, redrawn(draws, v128.load(group, BASE), v128.load(group, STEP)));
  }
  for (const end = groupsEnd; group < end; group += GROUP_BYTES, at += 16) {
    v128.store(clone + at, inline.always(redrawnByChance(keys, group, v128.load(parent + at))));
  }
  store<i32>(clone + at, load<i32>(parent + at, LABEL), LABEL);
}

function addClones(parent: i32, size: i32, count: i32, rate: f32): void {
  const source = memberAt(parent);
  planBoxMutation(source, rate);
  let state = sequence;
  for (let clone = memberAt(size), end = memberAt(size + count); clone < end; clone += memberBytes) {
    state = advanced(state);
    inline.always(makeClone(keyOf(state), source, clone));
  }
  continueFrom(state);
}

export function addBoxMutants(parent: i32, size: i32, count: i32, rate: f32): void {
  addClones(parent, size, count, rate);
  measure(size, size + count);
}

/** Returns the new size. */
export function breedInBox(parents: i32, clonalRate: f32, perDiameter: f64, rescaled: bool): i32 {
  let size = parents;
  for (let parent = 0; parent < parents; parent++) {
    const count = offspringOf(parent, clonalRate);
    addClones(parent, size, count, <f32>mutationRateOf(parent, perDiameter, rescaled));
    size += count;
  }
  measure(parents, size);
  return size;
}
