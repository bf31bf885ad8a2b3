// Clones under one antigen. Each is a row of whole vectors, so that it is mutated and measured in one pass.
// Memory holds a table for each four columns, then the members. A member ends in its distance and its label.
import { accumulate, differs, EUCLIDEAN, gapTo, LARGEST, mismatch, norm, SUM, subtracted, width } from './blocks';
import { counterStep, startStream, uniform } from './mutation';

export { useSpace } from './blocks';

const ANTIGEN: usize = 0;
const LOW: usize = 16;
const HIGH: usize = 32;
const IS_NOMINAL: usize = 48;
const IS_COMPARED: usize = 64;
const CHANCE: usize = 80;
const FROM: usize = 96;
const SPAN: usize = 112;
/** The above, for each four columns. */
const GROUP_BYTES: usize = 128;

const GROUPS = (__heap_base + 63) & ~63;
let groupsEnd: usize = 0;
let memberBytes: usize = 0;
let counters = i32x4.splat(0);

function memberAt(member: i32): usize {
  return groupsEnd + <usize>member * memberBytes;
}

/** Returns the address of member 0. */
export function start(seed: i32): usize {
  const groups = <usize>(width + 3) >> 2;
  groupsEnd = GROUPS + groups * GROUP_BYTES;
  memberBytes = (groups + 1) << 4;
  counters = startStream(seed);
  return groupsEnd;
}

function copyToGroups(member: i32, field: usize): void {
  for (let group = GROUPS, at = memberAt(member); group < groupsEnd; group += GROUP_BYTES, at += 16) {
    v128.store(group + field, v128.load(at));
  }
}

/** Takes members 0 and 1 as the corners of the box that mutation stays in. Nominal columns follow the `numeric`. */
export function setBox(numeric: i32): void {
  copyToGroups(0, LOW);
  copyToGroups(1, HIGH);
  let columns = i32x4(0, 1, 2, 3);
  for (let group = GROUPS; group < groupsEnd; group += GROUP_BYTES) {
    v128.store(group, i32x4.ge_s(columns, i32x4.splat(numeric)), IS_NOMINAL);
    v128.store(group, i32x4.ge_s(columns, i32x4.splat(subtracted)), IS_COMPARED);
    columns = i32x4.add(columns, i32x4.splat(4));
  }
}

function addGap(kind: i32, numeric: bool, total: v128, values: v128, group: usize): v128 {
  const gap = f32x4.sub(values, v128.load(group, ANTIGEN));
  if (numeric) return accumulate(kind, total, gap);
  return accumulate(
    kind,
    total,
    v128.bitselect(differs(gap, f32x4.splat(mismatch)), gap, v128.load(group, IS_COMPARED)),
  );
}

function distanceFrom(kind: i32, total: v128): f32 {
  const fold = kind === LARGEST ? LARGEST : SUM;
  total = accumulate(fold, total, v128.shuffle<f32>(total, total, 2, 3, 0, 1));
  total = accumulate(fold, total, v128.shuffle<f32>(total, total, 1, 0, 3, 2));
  return kind === EUCLIDEAN ? sqrt(f32x4.extract_lane(total, 0)) : f32x4.extract_lane(total, 0);
}

export function measure(member: i32): void {
  let total = f32x4.splat(0);
  let at = memberAt(member);
  for (let group = GROUPS; group < groupsEnd; group += GROUP_BYTES, at += 16) {
    total = inline.always(addGap(norm, false, total, v128.load(at), group));
  }
  store<f32>(at, distanceFrom(norm, total));
}

/** Takes the row after the last member as the antigen, and measures every member against it. */
export function expose(size: i32): void {
  copyToGroups(size, ANTIGEN);
  for (let member = 0; member < size; member++) measure(member);
}

/** The distance that no clone can beat under the present plan. */
function nearestPossible(): f32 {
  let total = f32x4.splat(0);
  for (let group = GROUPS; group < groupsEnd; group += GROUP_BYTES) {
    const from = v128.load(group, FROM);
    const gap = gapTo(v128.load(group, ANTIGEN), from, f32x4.add(from, v128.load(group, SPAN)));
    total = inline.always(accumulate(norm, total, v128.andnot(gap, v128.load(group, IS_COMPARED))));
  }
  return distanceFrom(norm, total);
}

/** Sets, for each column, how likely a clone is to redraw it and the interval that it is drawn from. */
function planMutation(parent: usize, reach: f32, numericChance: f32, nominalChance: f32): void {
  for (let group = GROUPS; group < groupsEnd; group += GROUP_BYTES, parent += 16) {
    const low = v128.load(group, LOW);
    const high = v128.load(group, HIGH);
    const isNominal = v128.load(group, IS_NOMINAL);
    const step = f32x4.mul(f32x4.sub(high, low), v128.bitselect(f32x4.splat(1), f32x4.splat(reach), isNominal));
    const from = f32x4.pmax(low, f32x4.sub(v128.load(parent), step));
    const to = f32x4.add(f32x4.pmin(high, f32x4.add(v128.load(parent), step)), v128.and(f32x4.splat(1), isNominal));
    const chance = v128.bitselect(f32x4.splat(nominalChance), f32x4.splat(numericChance), isNominal);
    const varies = f32x4.lt(low, high);
    v128.store(group, v128.and(chance, varies), CHANCE);
    v128.store(group, from, FROM);
    v128.store(group, v128.and(f32x4.div(f32x4.sub(to, from), chance), varies), SPAN);
  }
}

/**
 * Inlined with constant flags. `numeric`: no column is compared. `sparse`: some values may be inherited. With `insist`,
 * a clone is drawn again until something in it is.
 */
function cloneWith(kind: i32, numeric: bool, sparse: bool, parent: usize, to: usize, end: usize, insist: bool): void {
  const last = groupsEnd;
  const label = load<i32>(parent + memberBytes - 12);
  let next = counters;
  while (to < end) {
    let total = f32x4.splat(0);
    let redrawn = total;
    let at: usize = 0;
    let group = GROUPS;
    do {
      const draws = inline.always(uniform(next));
      next = i32x4.add(next, counterStep);
      let values = f32x4.add(v128.load(group, FROM), f32x4.mul(draws, v128.load(group, SPAN)));
      if (!numeric) {
        values = v128.bitselect(f32x4.floor(values), values, v128.load(group, IS_NOMINAL));
        values = f32x4.pmin(values, v128.load(group, HIGH));
      }
      if (sparse) {
        const chosen = f32x4.lt(draws, v128.load(group, CHANCE));
        values = v128.bitselect(values, v128.load(parent + at), chosen);
        redrawn = v128.or(redrawn, chosen);
      }
      v128.store(to + at, values);
      total = inline.always(addGap(kind, numeric, total, values, group));
      group += GROUP_BYTES;
      at += 16;
    } while (group < last);
    store<f32>(to + at, inline.always(distanceFrom(kind, total)));
    store<i32>(to + at, label, 4);
    to += sparse ? select<usize>(0, at + 16, <i32>insist & <i32>!v128.any_true(redrawn)) : at + 16;
  }
  counters = next;
}

function cloneAsPlanned(parent: usize, to: usize, count: i32, pointwise: bool): void {
  const end = to + <usize>count * memberBytes;
  if (subtracted < width) {
    if (norm === EUCLIDEAN) inline.always(cloneWith(EUCLIDEAN, false, true, parent, to, end, pointwise));
    else inline.always(cloneWith(norm, false, true, parent, to, end, pointwise));
  } else if (pointwise) {
    if (norm === EUCLIDEAN) inline.always(cloneWith(EUCLIDEAN, true, true, parent, to, end, true));
    else inline.always(cloneWith(norm, true, true, parent, to, end, true));
  } else if (norm === EUCLIDEAN) inline.always(cloneWith(EUCLIDEAN, true, false, parent, to, end, false));
  else inline.always(cloneWith(norm, true, false, parent, to, end, false));
}

function planBoxMutation(parent: i32, rate: f32): void {
  planMutation(memberAt(parent), rate / 2, 1, (rate * rate) / 2);
}

export function addBoxMutants(parent: i32, size: i32, count: i32, rate: f32): void {
  planBoxMutation(parent, rate);
  cloneAsPlanned(memberAt(parent), memberAt(size), count, false);
}

/** Some column must vary, or nothing could ever be redrawn. */
export function addPointMutants(parent: i32, size: i32, count: i32, chance: f32): void {
  planMutation(memberAt(parent), 1, chance, chance);
  cloneAsPlanned(memberAt(parent), memberAt(size), count, true);
}

function distanceOf(member: i32): f32 {
  return load<f32>(memberAt(member + 1) - 16);
}

/** Makes box mutants, `batch` at a time after the last member, and lets each that is nearer overwrite `champion`. */
export function challenge(champion: i32, parent: i32, size: i32, count: i32, rate: f32, batch: i32): void {
  planBoxMutation(parent, rate);
  if (nearestPossible() >= distanceOf(champion)) return;
  for (; count > 0; count -= batch) {
    const made = min(count, batch);
    cloneAsPlanned(memberAt(parent), memberAt(size), made, false);
    for (let clone = size; clone < size + made; clone++)
      if (distanceOf(clone) < distanceOf(champion)) copy(clone, champion);
  }
}

export function copy(from: i32, to: i32): void {
  const source = memberAt(from);
  const target = memberAt(to);
  for (let at: usize = 0; at < memberBytes; at += 16) v128.store(target + at, v128.load(source + at));
}
