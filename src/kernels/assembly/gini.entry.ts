// Exact best splits by Gini impurity, for one table at a time.
import { MEMBER, Member, node } from './gini-node';
import { sweepChains, sweepHistogram } from './gini-sweeps';
import { take } from './heap';

/** With more bins than this to read for each row of the node, chains are faster than a histogram. */
const BINS_PER_ROW: u64 = 8;

let rowCount: u32 = 0;
let classCount: u32 = 0;
/** The sample, arranged so that each node is one stretch of it. */
let members: usize = 0;
let spareMembers: usize = 0;
let classWeights: usize = 0;
let slots: usize = 0;
let histogram: usize = 0;
let heads: usize = 0;
let links: usize = 0;
let occupiedRanks: usize = 0;
let occupiedWords: usize = 0;

/** Returns the address of the node's weight in each class. */
export function startTable(rows: u32, classes: u32, minLeaf: f64): usize {
  rowCount = rows;
  classCount = classes;
  node.minLeaf = minLeaf;
  node.slotWeights = take(8 * classes + 8);
  node.leftWeights = take(8 * classes + 8);
  members = take(MEMBER * rows);
  spareMembers = take(MEMBER * rows);
  classWeights = take(4 * classes);
  slots = take(4 * classes);
  histogram = take(4 * <usize>BINS_PER_ROW * rows);
  heads = take(4 * rows);
  links = take(4 * rows);
  occupiedRanks = take((rows >> 3) + 8);
  occupiedWords = take((rows >> 9) + 8);
  return classWeights;
}

export function takeSample(labels: usize, copies: usize): i32 {
  let size = 0;
  for (let row: u32 = 0; row < 4 * rowCount; row += 4) {
    const member = changetype<Member>(members + MEMBER * size);
    member.row = row;
    member.label = load<u32>(labels + row);
    member.weight = load<u32>(copies + row);
    size += <i32>(member.weight > 0);
  }
  return size;
}

export function enterNode(first: u32, last: u32): i32 {
  const start = members + MEMBER * first;
  const end = members + MEMBER * last;
  const firstLabel = changetype<Member>(start).label;
  let other = start;
  while (other < end && changetype<Member>(other).label === firstLabel) other += MEMBER;
  if (other === end) return firstLabel;
  node.start = start;
  node.end = end;
  node.bestFeature = -1;
  node.bestPurity = 0;
  weighClasses(start, end);
  return -1;
}

function weighClasses(start: usize, end: usize): void {
  const weights = classWeights;
  for (let at: usize = 0; at < 4 * classCount; at += 16) v128.store(weights + at, i32x4.splat(0));
  for (let at = start; at < end; at += MEMBER) {
    const member = changetype<Member>(at);
    store<u32>(weights + 4 * member.label, load<u32>(weights + 4 * member.label) + member.weight);
  }
  let slotCount: u32 = 0;
  let total: i64 = 0;
  let squares: i64 = 0;
  for (let at: usize = 0; at < 4 * classCount; at += 4) {
    const weight = <i64>load<i32>(weights + at);
    store<u32>(slots + at, slotCount);
    store<f64>(node.slotWeights + 8 * slotCount, <f64>weight);
    slotCount += <u32>(weight > 0);
    total += weight;
    squares += weight * weight;
  }
  for (let at = start; at < end; at += MEMBER) {
    const member = changetype<Member>(at);
    member.slot = load<u32>(slots + 4 * member.label);
  }
  node.slotCount = slotCount;
  node.weight = <f64>total;
  node.squaredWeights = <f64>squares;
}

/** Returns how many ranks of the feature the node holds. */
export function tryFeature(feature: i32, ranks: usize, rankCount: u32): i32 {
  for (let at: usize = 0; at < 8 * node.slotCount; at += 16) v128.store(node.leftWeights + at, f64x2.splat(0));
  const rows = <u64>((node.end - node.start) / MEMBER);
  const shift = 32 - clz((rankCount - 1) >> 6);
  const bandedRanks = <u64>((((rankCount - 1) >> shift) + 1) << shift);
  const binsPerRank = <u64>((node.slotCount + 1) & ~1);
  // A band of several ranks has empty ones to read too.
  const binsToRead = shift === 0 ? min(rows, bandedRanks) * binsPerRank : 4 * bandedRanks * binsPerRank;
  return binsToRead <= BINS_PER_ROW * rows && bandedRanks * binsPerRank <= BINS_PER_ROW * rowCount
    ? sweepHistogram(feature, ranks, shift, histogram)
    : sweepChains(feature, ranks, heads, links, occupiedRanks, occupiedWords);
}

export function bestFeature(): i32 {
  return node.bestFeature;
}

/** How much the best cut lowers the node's Gini impurity, times the node's weight. */
export function bestGain(): f64 {
  return node.bestPurity - node.squaredWeights / node.weight;
}

export function bestLowRank(): u32 {
  return node.bestLowRank;
}

export function bestHighRank(): u32 {
  return node.bestHighRank;
}

export function partition(ranks: usize): u32 {
  const lowRank = node.bestLowRank;
  let lower = node.start;
  let upper = spareMembers;
  for (let at = lower, end = node.end; at < end; at += MEMBER) {
    const member = v128.load(at);
    // Writing to both sides avoids a branch that cannot be predicted.
    const step = MEMBER * <usize>(load<u32>(ranks + changetype<Member>(at).row) > lowRank);
    v128.store(lower, member);
    v128.store(upper, member);
    lower += MEMBER - step;
    upper += step;
  }
  for (let from = spareMembers, to = lower; from < upper; from += MEMBER, to += MEMBER) v128.store(to, v128.load(from));
  return <u32>((lower - members) / MEMBER);
}
