// The competition for resources among a brood's members. Nothing is sorted, and the loops over all members do not branch.
import { copy, distanceOf, factsOf, LABEL, memberAt, memberBytes, STIMULATION } from './members';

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

/** A weighted quickselect: moves to the front the richest claims, down to the one that exhausts the budget. */
function grant(start: usize, end: usize, budget: f32): usize {
  let total: f32 = 0;
  for (let at = start; at < end; at += 8) total += stimulationAt(at);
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

/** Writes the claims class by class from `claims`, and leaves in `ends` the address where each class's end. */
function fileClaims(size: i32, own: i32, classCount: i32, ends: usize, claims: usize): void {
  for (let label = 0; label < classCount; label++) store<usize>(ends + ((<usize>label) << 2), 0);
  let nearest = v128.load32_splat(factsOf(0));
  let furthest = nearest;
  const first = factsOf(0);
  const last = factsOf(size);
  for (let facts = first; facts < last; facts += memberBytes) {
    nearest = f32x4.pmin(nearest, v128.load32_splat(facts));
    furthest = f32x4.pmax(furthest, v128.load32_splat(facts));
    const end = ends + (load<usize>(facts, LABEL) << 2);
    store<usize>(end, load<usize>(end) + 8);
  }
  for (let end = ends; end < ends + ((<usize>classCount) << 2); end += 4) {
    const bytes = load<usize>(end);
    store<usize>(end, claims);
    claims += bytes;
  }
  const low = f32x4.extract_lane(nearest, 0);
  const spread = f32x4.extract_lane(furthest, 0) - low;
  for (let member = 0, facts = first; member < size; member++, facts += memberBytes) {
    const label = load<i32>(facts, LABEL);
    const farness = spread > 0 ? (load<f32>(facts) - low) / spread : <f32>0;
    const end = ends + ((<usize>label) << 2);
    store<u64>(load<usize>(end), claimOf(abs(<f32>(<i32>(label === own)) - farness), member));
    store<usize>(end, load<usize>(end) + 8);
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
  const ends = list + ((<usize>size) << 2);
  fileClaims(size, own, classCount, ends, claims);
  let survivors = 0;
  let totalDistance: f32 = 0;
  lowestMean = 1;
  for (let turn = 0; turn < classCount; turn++) {
    const label = own + turn - (own + turn < classCount ? 0 : classCount);
    const start = label === 0 ? claims : load<usize>(ends + ((<usize>(label - 1)) << 2));
    const end = grant(start, load<usize>(ends + ((<usize>label) << 2)), turn === 0 ? ownBudget : otherBudget);
    if (end === start) continue;
    let richest = start;
    for (let at = start; at < end; at += 8) richest = select<usize>(at, richest, load<u64>(at) > load<u64>(richest));
    swap(start, richest);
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
