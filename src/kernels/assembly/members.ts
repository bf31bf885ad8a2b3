// Clones under one antigen. Each is a row of whole vectors, so that it is mutated and measured four values at a time: the
// subtracted columns, the compared ones, then its facts. Before the members lies a table for each group of four columns.
import { narrow, widen } from './frame';
import {
  accumulate,
  combinePairs,
  countMismatches,
  EUCLIDEAN,
  finished,
  norm,
  subtracted,
  totalOfMismatches,
  width,
} from './norms';

/** A group's table. The first five are the plan of a box mutation: see box-mutation.ts. */
export const MULTIPLIER: usize = 0;
export const BASE: usize = 16;
export const STEP: usize = 32;
export const ANTIGEN: usize = 48;
export const CHANCE: usize = 64;
export const LOW: usize = 80;
export const HIGH: usize = 96;
export const IS_NOMINAL: usize = 112;
export const GROUP_BYTES: usize = 128;

/** The facts about a member. */
export const DISTANCE: usize = 0;
export const LABEL: usize = 4;
export const STIMULATION: usize = 8;
/** During a competition: where among its class's claims it has its own. */
export const SEAT: usize = 12;

export let groupsStart: usize = 0;
export let comparedStart: usize = 0;
export let groupsEnd: usize = 0;
export let memberBytes: usize = 0;

/** Says where the brood lies. Returns the address of member 0. */
export function layOut(address: usize): usize {
  groupsStart = address;
  comparedStart = groupsStart + <usize>((subtracted + 3) >> 2) * GROUP_BYTES;
  groupsEnd = comparedStart + <usize>((width - subtracted + 3) >> 2) * GROUP_BYTES;
  memberBytes = placeOf(groupsEnd) + 16;
  return groupsEnd;
}

export function memberSize(): usize {
  return memberBytes;
}

/** Where in a member a group's values are. */
export function placeOf(group: usize): usize {
  return (group - groupsStart) >> 3;
}

export function memberAt(member: i32): usize {
  return groupsEnd + <usize>member * memberBytes;
}

export function factsOf(member: i32): usize {
  return memberAt(member + 1) - 16;
}

export function distanceOf(member: i32): f32 {
  return load<f32>(factsOf(member), DISTANCE);
}

/** The bytes of the spare lanes after the subtracted columns. */
function gapBytes(): usize {
  return (<usize>(-subtracted & 3)) << 2;
}

/** Writes a staged row as a member. A competition may have left something in the spare lanes. */
function put(member: i32, row: i32): void {
  const zero = f32x4.splat(0);
  if (subtracted > 0) v128.store(memberAt(member) + placeOf(comparedStart) - 16, zero);
  if (subtracted < width) v128.store(factsOf(member) - 16, zero);
  narrow(row, memberAt(member), 4, gapBytes());
}

export function stageMembers(first: i32, count: i32): void {
  for (let row = 0; row < count; row++) widen(memberAt(first + row), gapBytes(), row);
}

/** Puts the staged row in a field of every group, by way of the room of `member`. */
function copyToGroups(member: i32, field: usize): void {
  put(member, 0);
  for (let group = groupsStart, at = memberAt(member); group < groupsEnd; group += GROUP_BYTES, at += 16) {
    v128.store(group + field, v128.load(at));
  }
}

/** Takes the staged row as a corner of the box that mutation stays in. The last `nominal` columns are nominal. */
export function setCorner(isHigh: bool, nominal: i32): void {
  copyToGroups(0, isHigh ? HIGH : LOW);
  let columns = i32x4.add(i32x4.splat(subtracted), i32x4(0, 1, 2, 3));
  for (let group = comparedStart; group < groupsEnd; group += GROUP_BYTES) {
    v128.store(group, i32x4.ge_s(columns, i32x4.splat(width - nominal)), IS_NOMINAL);
    columns = i32x4.add(columns, i32x4.splat(4));
  }
}

/** Four members share each load of the antigen, and their sums do not wait for each other. */
function measureWith(kind: i32, first: i32, end: i32): void {
  const bytes = memberBytes;
  for (let member = memberAt(first), last = memberAt(end); member < last; member += 4 * bytes) {
    let a = i32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    if (comparedStart < groupsEnd) {
      for (let group = comparedStart, at = member + placeOf(group); group < groupsEnd; group += GROUP_BYTES, at += 16) {
        const antigen = v128.load(group, ANTIGEN);
        a = countMismatches(a, v128.load(at), antigen);
        b = countMismatches(b, v128.load(at + bytes), antigen);
        c = countMismatches(c, v128.load(at + 2 * bytes), antigen);
        d = countMismatches(d, v128.load(at + 3 * bytes), antigen);
      }
      a = inline.always(totalOfMismatches(kind, a));
      b = inline.always(totalOfMismatches(kind, b));
      c = inline.always(totalOfMismatches(kind, c));
      d = inline.always(totalOfMismatches(kind, d));
    }
    for (let group = groupsStart, at = member, stop = comparedStart; group < stop; group += GROUP_BYTES, at += 16) {
      const antigen = v128.load(group, ANTIGEN);
      a = inline.always(accumulate(kind, a, f32x4.sub(v128.load(at), antigen)));
      b = inline.always(accumulate(kind, b, f32x4.sub(v128.load(at + bytes), antigen)));
      c = inline.always(accumulate(kind, c, f32x4.sub(v128.load(at + 2 * bytes), antigen)));
      d = inline.always(accumulate(kind, d, f32x4.sub(v128.load(at + 3 * bytes), antigen)));
    }
    a = inline.always(combinePairs(kind, a, b));
    c = inline.always(combinePairs(kind, c, d));
    const distances = inline.always(finished(kind, inline.always(combinePairs(kind, a, c))));
    const facts = member + bytes - 16;
    v128.store32_lane(facts, distances, 0, DISTANCE);
    v128.store32_lane(facts + bytes, distances, 1, DISTANCE);
    v128.store32_lane(facts + 2 * bytes, distances, 2, DISTANCE);
    v128.store32_lane(facts + 3 * bytes, distances, 3, DISTANCE);
  }
}

/** Measures the members from `first` to before `end`. Works in the room of the three after them. */
export function measure(first: i32, end: i32): void {
  if (norm === EUCLIDEAN) inline.always(measureWith(EUCLIDEAN, first, end));
  else inline.always(measureWith(norm, first, end));
}

/** Makes members of the first `count` staged rows. */
export function add(size: i32, count: i32, label: i32): void {
  for (let row = 0; row < count; row++) {
    put(size + row, row);
    store<i32>(factsOf(size + row), label, LABEL);
  }
  measure(size, size + count);
}

/** Takes the staged row as the antigen, and measures every member against it. Works in the room of member `size`. */
export function expose(size: i32): void {
  copyToGroups(size, ANTIGEN);
  measure(0, size);
}

export function copy(from: i32, to: i32): void {
  const source = memberAt(from);
  const target = memberAt(to);
  for (let at: usize = 0, end = memberBytes; at < end; at += 16) v128.store(target + at, v128.load(source + at));
}
