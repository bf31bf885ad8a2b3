// Finds the best of many box mutants. They are measured four at a time without being stored, and only the best is made.
import { drawsOf, keyOf, makeClone, planBoxMutation, redrawn, redrawnByChance } from './box-mutation';
import {
  ANTIGEN,
  BASE,
  comparedStart,
  copy,
  distanceOf,
  GROUP_BYTES,
  groupsEnd,
  groupsStart,
  MULTIPLIER,
  measure,
  memberAt,
  placeOf,
  STEP,
} from './members';
import {
  accumulate,
  combineLanes,
  combinePairs,
  countMismatches,
  EUCLIDEAN,
  norm,
  SUM,
  totalOfMismatches,
} from './norms';
import { advanced, continueFrom, sequence } from './sequence';

const TOTALS = memory.data(16, 16);
/** A challenge is given up if its first clones trail the champion by this many of their standard deviations. */
const HOPELESS: f32 = 3.5;
const TRIAL_CLONES: i32 = 16;

let hasHope: bool = true;

function withCodes(counts: v128, keys: v128, group: usize, inherited: v128): v128 {
  const codes = inline.always(redrawnByChance(keys, group, inherited));
  return countMismatches(counts, codes, v128.load(group, ANTIGEN));
}

/** The totals of the four clones that have these keys. */
function measureFour(kind: i32, parent: usize, aKeys: v128, bKeys: v128, cKeys: v128, dKeys: v128): v128 {
  let a = i32x4.splat(0);
  let b = a;
  let c = a;
  let d = a;
  if (comparedStart < groupsEnd) {
    for (let group = comparedStart, end = groupsEnd; group < end; group += GROUP_BYTES) {
      const inherited = v128.load(parent + placeOf(group));
      a = inline.always(withCodes(a, aKeys, group, inherited));
      b = inline.always(withCodes(b, bKeys, group, inherited));
      c = inline.always(withCodes(c, cKeys, group, inherited));
      d = inline.always(withCodes(d, dKeys, group, inherited));
    }
    a = inline.always(totalOfMismatches(kind, a));
    b = inline.always(totalOfMismatches(kind, b));
    c = inline.always(totalOfMismatches(kind, c));
    d = inline.always(totalOfMismatches(kind, d));
  }
  for (let group = groupsStart, end = comparedStart; group < end; group += GROUP_BYTES) {
    const multipliers = v128.load(group, MULTIPLIER);
    const gaps = f32x4.sub(v128.load(group, BASE), v128.load(group, ANTIGEN));
    const step = v128.load(group, STEP);
    a = inline.always(accumulate(kind, a, redrawn(drawsOf(aKeys, multipliers), gaps, step)));
    b = inline.always(accumulate(kind, b, redrawn(drawsOf(bKeys, multipliers), gaps, step)));
    c = inline.always(accumulate(kind, c, redrawn(drawsOf(cKeys, multipliers), gaps, step)));
    d = inline.always(accumulate(kind, d, redrawn(drawsOf(dKeys, multipliers), gaps, step)));
  }
  a = inline.always(combinePairs(kind, a, b));
  c = inline.always(combinePairs(kind, c, d));
  return inline.always(combinePairs(kind, a, c));
}

/** Whether the trial's clones, given the sums of their leads over the champion and of those squared, leave no hope. */
function isHopeless(leads: v128, squares: v128): bool {
  const mean = combineLanes(SUM, leads) / <f32>TRIAL_CLONES;
  const variance = combineLanes(SUM, squares) / <f32>TRIAL_CLONES - mean * mean;
  return mean < 0 && mean * mean > HOPELESS * HOPELESS * variance;
}

/** The key of the nearest of `count` clones, or 0 if none is nearer than `distance`. */
function bestKey(kind: i32, parent: usize, count: i32, distance: f32): u32 {
  let least = kind === EUCLIDEAN ? distance * distance : distance;
  let best: u32 = 0;
  let state = sequence;
  let leads = f32x4.splat(0);
  let squares = leads;
  // The trial is always whole, but clones past `count` cannot win.
  for (let made = 0; made < max(count, TRIAL_CLONES); made += 4) {
    let first = advanced(state);
    const second = advanced(first);
    const third = advanced(second);
    state = advanced(third);
    const totals = inline.always(
      measureFour(kind, parent, keysOf(first), keysOf(second), keysOf(third), keysOf(state)),
    );
    const lead = f32x4.sub(f32x4.splat(least), totals);
    leads = f32x4.add(leads, lead);
    squares = f32x4.add(squares, f32x4.mul(lead, lead));
    if (made + 4 === TRIAL_CLONES && best === 0 && isHopeless(leads, squares)) {
      hasHope = false;
      break;
    }
    if (!v128.any_true(f32x4.gt(lead, f32x4.splat(0)))) continue;
    v128.store(TOTALS, totals);
    for (let lane = 0; lane < min(4, count - made); lane++, first = advanced(first)) {
      const total = load<f32>(TOTALS + ((<usize>lane) << 2));
      best = select<u32>(keyOf(first), best, total < least);
      least = select<f32>(total, least, total < least);
    }
  }
  continueFrom(state);
  return best;
}

function keysOf(state: u64): v128 {
  return i32x4.splat(keyOf(state));
}

/**
 * Lets the best of `count` box mutants overwrite `champion`, if it is nearer. Works in the room of member `size`.
 * Returns false if it gave up.
 */
export function challenge(champion: i32, parent: i32, size: i32, count: i32, rate: f32): bool {
  hasHope = true;
  const source = memberAt(parent);
  planBoxMutation(source, rate);
  const key =
    norm === EUCLIDEAN
      ? inline.always(bestKey(EUCLIDEAN, source, count, distanceOf(champion)))
      : inline.always(bestKey(norm, source, count, distanceOf(champion)));
  if (key === 0) return hasHope;
  makeClone(key, source, memberAt(size));
  measure(size, size + 1);
  if (distanceOf(size) < distanceOf(champion)) copy(size, champion);
  return true;
}
