// The competition for resources among a brood's members. Nothing is sorted, and the loops over all members do not branch.
import { copy, distanceOf, factsOf, LABEL, memberAt, memberBytes, SEAT, STIMULATION } from './members';

/** A budget up to this goes to so few claims that they are found quickest one by one. */
const SMALL_BUDGET: f32 = 4;

let lowestMean: f32 = 0;
let survivorDistance: f32 = 0;

/** Of the classes that survived the last competition, the lowest mean stimulation. */
export function lowestMeanStimulation(): f32 {
  return lowestMean;
}

/** The mean distance of the survivors of the last competition. */
export function meanSurvivorDistance(): f32 {
  return survivorDistance;
}

/** How many clones a survivor of the last competition has earned. */
export function offspringOf(member: i32, clonalRate: f32): i32 {
  return <i32>(load<f32>(factsOf(member), STIMULATION) * clonalRate + 0.5);
}

/** How much its clones mutate: its affinity or, if `rescaled`, 1 less its stimulation. */
export function mutationRateOf(member: i32, perDiameter: f64, rescaled: bool): f64 {
  return rescaled ? 1 - <f64>load<f32>(factsOf(member), STIMULATION) : <f64>distanceOf(member) * perDiameter;
}

/** A claim is a member's stimulation above the complement of its number, so the richer, then the older, is greater. */
function claimOf(stimulation: f32, member: i32): u64 {
  return ((<u64>reinterpret<u32>(stimulation)) << 32) | <u64>(<u32>~member);
}

function stimulationAt(claim: usize): f32 {
  return load<f32>(claim, 4);
}

function swap(first: usize, second: usize): void {
  const held = load<u64>(first);
  store<u64>(first, load<u64>(second));
  store<u64>(second, held);
}

function moveRichestFirst(start: usize, end: usize): void {
  let richest = start;
  let most: u64 = 0;
  for (let at = start; at < end; at += 8) {
    const claim = load<u64>(at);
    richest = select<usize>(at, richest, claim > most);
    most = max(most, claim);
  }
  swap(start, richest);
}

/** Moves to the front the richest claims, down to the one that exhausts the budget, and returns where they end. */
function grant(start: usize, end: usize, budget: f32): usize {
  if (budget > SMALL_BUDGET) return grantByQuickselect(start, end, budget);
  for (; start < end && budget > 0; start += 8) {
    moveRichestFirst(start, end);
    budget -= stimulationAt(start);
  }
  return start;
}

function grantByQuickselect(start: usize, end: usize, budget: f32): usize {
  let total: f32 = 0;
  for (let at = start; at < end && total < budget; at += 8) total += stimulationAt(at);
  if (total < budget) return end;
  while (start < end && budget > 0) {
    const last = end - 8;
    swap(start + (((end - start) >> 4) << 3), last);
    const pivot = load<u64>(last);
    let front = start;
    let claimed: f32 = 0;
    for (let at = start; at < last; at += 8) {
      const claim = load<u64>(at);
      const isRicher = <i32>(claim > pivot);
      store<u64>(at, load<u64>(front));
      store<u64>(front, claim);
      front += (<usize>isRicher) << 3;
      claimed += reinterpret<f32>(<i32>(claim >> 32) & -isRicher);
    }
    if (claimed >= budget) end = front;
    else {
      swap(front, last);
      budget -= claimed + stimulationAt(front);
      start = front + 8;
    }
  }
  return start;
}

/** A counting sort: writes the claims class by class from `claims`, and to `starts` where each class's start, then their end. */
function fileClaims(size: i32, own: i32, classCount: i32, starts: usize, claims: usize): void {
  const startsEnd = starts + ((<usize>(classCount + 1)) << 2);
  for (let start = starts; start < startsEnd; start += 4) store<usize>(start, 0);
  const bytes = memberBytes;
  const first = factsOf(0);
  const last = factsOf(size);
  let nearest = v128.load32_splat(first);
  let furthest = nearest;
  for (let facts = first; facts < last; facts += bytes) {
    const distance = v128.load32_splat(facts);
    nearest = f32x4.pmin(nearest, distance);
    furthest = f32x4.pmax(furthest, distance);
    const tally = starts + (load<usize>(facts, LABEL) << 2);
    const taken = load<usize>(tally);
    store<usize>(facts, taken, SEAT);
    store<usize>(tally, taken + 8);
  }
  for (let start = starts; start < startsEnd; start += 4) {
    const taken = load<usize>(start);
    store<usize>(start, claims);
    claims += taken;
  }
  const gap = f32x4.sub(furthest, nearest);
  const ones = f32x4.splat(1);
  const spread = f32x4.extract_lane(gap, 0) > 0 ? gap : ones;
  const owns = i32x4.splat(own);
  for (let member = 0, facts = first; facts < last; member++, facts += bytes) {
    const farness = f32x4.div(f32x4.sub(v128.load32_splat(facts), nearest), spread);
    const isOwn = v128.and(i32x4.eq(v128.load32_splat(facts, LABEL), owns), ones);
    const stimulation = f32x4.extract_lane(f32x4.abs(f32x4.sub(isOwn, farness)), 0);
    const start = load<usize>(starts + (load<usize>(facts, LABEL) << 2));
    store<u64>(start + load<usize>(facts, SEAT), claimOf(stimulation, member));
  }
}

/** Moves the members whose numbers are listed to the front. Only the first must keep its place in the list. */
function renumber(size: i32, list: usize, count: i32): void {
  if (count === size) {
    copy(0, size);
    copy(load<i32>(list), 0);
    copy(size, load<i32>(list));
    return;
  }
  for (let place = 0; place < count; place++) copy(load<i32>(list + ((<usize>place) << 2)), size + place);
  memory.copy(memberAt(0), memberAt(size), <usize>count * memberBytes);
}

/**
 * Returns how many survive. They are numbered from 0, the most stimulated of class `own` first. Works in the room of
 * 2 x `size` + `classCount` more members.
 */
export function compete(size: i32, own: i32, classCount: i32, ownBudget: f32, otherBudget: f32): i32 {
  const claims = memberAt(2 * size);
  const list = claims + ((<usize>size) << 3);
  const starts = list + ((<usize>size) << 2);
  fileClaims(size, own, classCount, starts, claims);
  let survivors = 0;
  let totalDistance: f32 = 0;
  lowestMean = 1;
  for (let turn = 0; turn < classCount; turn++) {
    const label = own + turn - (own + turn < classCount ? 0 : classCount);
    const start = load<usize>(starts + ((<usize>label) << 2));
    const end = grant(start, load<usize>(starts + ((<usize>label) << 2), 4), turn === 0 ? ownBudget : otherBudget);
    if (end === start) continue;
    if (turn === 0) moveRichestFirst(start, end);
    let total: f32 = 0;
    for (let at = start; at < end; at += 8) {
      const member = ~load<i32>(at);
      store<f32>(factsOf(member), stimulationAt(at), STIMULATION);
      total += stimulationAt(at);
      totalDistance += distanceOf(member);
      store<i32>(list + ((<usize>survivors) << 2), member);
      survivors++;
    }
    lowestMean = min(lowestMean, total / <f32>((end - start) >> 3));
  }
  renumber(size, list, survivors);
  survivorDistance = totalDistance / <f32>survivors;
  return survivors;
}
