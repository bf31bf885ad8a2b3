// Finds the cells nearest to a query. A find is one 64-bit key, distance above cell number, so that keys compare as
// finds do: equal distances go to the lower cell, with or without a tree.
import {
  blockBytes,
  COLUMN_BYTES,
  LANES,
  measureBoxes,
  measureCells,
  radiiOf,
  useQuery,
  work,
  workPerBlock,
} from './blocks';
import { EUCLIDEAN, finished, norm, width } from './norms';
import { countAt, levelOffset, topLevel } from './tree';

/** Sixteen distances for each level of the tree. */
const MEASURED = memory.data(8 * 64, 16);
const LEAST = memory.data(64, 16);
const LEVELS = memory.data(8 * 4, 4);

const NEAREST_FIRST: i32 = 2;

/** Cells in all, and how many of the first are in the tree. */
let size: i32 = 0;
let indexed: i32 = 0;
let toSurface: bool = false;
/** The best `wanted` keys as a max-heap, followed by those that may yet tie with the worst of them. */
let keys: usize = 0;
let wanted: i32 = 0;
let found: i32 = 0;
let slack: f32 = 0;
/** Nothing further than this can be in the answer. */
let bound: f32 = 0;
let treeWork: i32 = 0;

/** What the tree's part of the last search cost, as a share of measuring every cell in the tree. */
export function treeCost(): f64 {
  return <f64>treeWork / (<f64>workPerBlock() * <f64>(indexed >> 4));
}

/** What the last search measured, as a share of every column of every cell. */
export function shareMeasured(): f64 {
  return <f64>work / (<f64>width * <f64>((size + LANES - 1) >> 4));
}

/** The share of the columns that the last query had to measure. */
export function queryDensity(): f64 {
  return <f64>workPerBlock() / <f64>width;
}

/** Turns a float's bits into an integer of the same order, and back. */
function ordered(bits: i32): i32 {
  return bits ^ ((bits >> 31) & 0x7fffffff);
}

function distanceOf(key: i64): f32 {
  return reinterpret<f32>(ordered(<i32>(key >> 32)));
}

function keyAt(index: i32): i64 {
  return load<i64>(keys + ((<usize>index) << 3));
}

function setKey(index: i32, key: i64): void {
  store<i64>(keys + ((<usize>index) << 3), key);
}

function siftDown(key: i64, index: i32, count: i32): void {
  for (let child = 2 * index + 1; child < count; child = 2 * index + 1) {
    child += <i32>(child + 1 < count) & <i32>(keyAt(child + 1) > keyAt(child));
    if (keyAt(child) < key) break;
    setKey(index, keyAt(child));
    index = child;
  }
  setKey(index, key);
}

function heapify(count: i32): void {
  for (let index = (count >> 1) - 1; index >= 0; index--) siftDown(keyAt(index), index, count);
}

function tightenBound(): void {
  bound = distanceOf(keyAt(0)) * (1 + slack);
}

function offer(distance: f32, cell: i32): void {
  let key = ((<i64>ordered(reinterpret<i32>(distance))) << 32) | <i64>cell;
  if (found < wanted) {
    setKey(found++, key);
    if (found < wanted) return;
    heapify(wanted);
    tightenBound();
    return;
  }
  const worst = keyAt(0);
  if (key < worst) {
    siftDown(key, 0, wanted);
    tightenBound();
    key = worst;
  }
  if (slack > 0 && distanceOf(key) <= bound) setKey(found++, key);
}

/** A bit for each of the 16 distances that is within `reach`. */
function lanesWithin(measured: usize, reach: f32): i32 {
  const limit = f32x4.splat(reach);
  const first = i16x8.narrow_i32x4_s(f32x4.le(v128.load(measured), limit), f32x4.le(v128.load(measured, 16), limit));
  const last = i16x8.narrow_i32x4_s(f32x4.le(v128.load(measured, 32), limit), f32x4.le(v128.load(measured, 48), limit));
  return i8x16.bitmask(i8x16.narrow_i16x8_s(first, last));
}

function leastOf(measured: usize): f32 {
  const first = f32x4.pmin(v128.load(measured), v128.load(measured, 16));
  const four = f32x4.pmin(first, f32x4.pmin(v128.load(measured, 32), v128.load(measured, 48)));
  const two = f32x4.pmin(four, v128.shuffle<f32>(four, four, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmin(two, v128.shuffle<f32>(two, two, 1, 0, 3, 2)), 0);
}

function firstLanes(count: i32): i32 {
  return (1 << min(count, LANES)) - 1;
}

function subtractRadii(measured: usize, block: usize): void {
  const radii = radiiOf(block);
  for (let at: usize = 0; at < COLUMN_BYTES; at += 16) {
    v128.store(measured + at, f32x4.sub(finished(norm, v128.load(measured + at)), v128.load(radii + at)));
  }
}

/** `numbers` holds the cell number of each place, or is 0 when places are cell numbers. */
function searchBlock(blocks: usize, index: i32, numbers: usize): void {
  const block = blocks + <usize>index * blockBytes;
  measureCells(block, MEASURED);
  if (toSurface) subtractRadii(MEASURED, block);
  const cells = size - index * LANES;
  let lanes = lanesWithin(MEASURED, bound) & firstLanes(cells);
  // Where only the nearest cell is wanted, the others of a full block need no offer.
  if (lanes !== 0 && wanted === 1 && slack === 0 && cells >= LANES) lanes = lanesWithin(MEASURED, leastOf(MEASURED));
  for (; lanes !== 0; lanes &= lanes - 1) {
    const distance = load<f32>(MEASURED + ((<usize>ctz(lanes)) << 2));
    const place = index * LANES + ctz(lanes);
    if (distance <= bound) offer(distance, numbers === 0 ? place : load<i32>(numbers + ((<usize>place) << 2)));
  }
}

function nearestLane(measured: usize, lanes: i32): i32 {
  let nearest = i32.MAX_VALUE;
  for (; lanes !== 0; lanes &= lanes - 1) {
    nearest = min(nearest, (ordered(load<i32>(measured + ((<usize>ctz(lanes)) << 2))) & ~15) | ctz(lanes));
  }
  return nearest & 15;
}

/** Visits the nearer boxes first, which tightens the bound soonest. */
function searchBoxes(tree: usize, level: i32, index: i32): void {
  const start = load<usize>(LEVELS + ((<usize>level) << 2));
  if (level === 0) {
    searchBlock(start, index, tree);
    return;
  }
  const lows = start + <usize>index * 2 * blockBytes;
  const measured = MEASURED + <usize>level * COLUMN_BYTES;
  measureBoxes(lows, lows + blockBytes, measured);
  if (toSurface) subtractRadii(measured, lows + blockBytes);
  let lanes = firstLanes(countAt(indexed, level) - index * LANES) & lanesWithin(measured, bound);
  for (let visits = 0; lanes !== 0; visits++) {
    // Once the nearest blocks have set the bound, the rest are read faster in the order in which they lie.
    const lane = level === 1 && visits >= NEAREST_FIRST ? ctz(lanes) : nearestLane(measured, lanes);
    searchBoxes(tree, level - 1, index * LANES + lane);
    lanes &= ~(1 << lane) & lanesWithin(measured, bound);
  }
}

/** Measures the blocks that their `bounds` do not rule out. The nearest come first, to tighten the bound soonest. */
function searchScreened(blocks: usize, bounds: usize): void {
  const count = (size + LANES - 1) >> 4;
  const end = bounds + ((<usize>((count + LANES - 1) & -LANES)) << 2);
  // No comparison with NaN holds, so it marks a block that is done with, or that does not exist.
  for (let at = bounds + ((<usize>count) << 2); at < end; at += 4) store<f32>(at, NaN);
  for (let lane: usize = 0; lane < COLUMN_BYTES; lane += 16) {
    let least = f32x4.splat(Infinity);
    for (let at = bounds + lane; at < end; at += COLUMN_BYTES) least = f32x4.pmin(least, v128.load(at));
    v128.store(LEAST + lane, least);
  }
  // `wanted` of these blocks, or all 16, are within this reach.
  let lanes = firstLanes(count);
  for (let rank = min(wanted, min(count, LANES)); rank > 1; rank--) lanes &= ~(1 << nearestLane(LEAST, lanes));
  searchWithin(blocks, bounds, end, load<f32>(LEAST + ((<usize>nearestLane(LEAST, lanes)) << 2)));
  searchWithin(blocks, bounds, end, Infinity);
}

function searchWithin(blocks: usize, bounds: usize, end: usize, reach: f32): void {
  for (let group = bounds; group < end; group += COLUMN_BYTES) {
    for (let lanes = lanesWithin(group, min(reach, bound)); lanes !== 0; lanes &= lanes - 1) {
      const at = group + ((<usize>ctz(lanes)) << 2);
      if (load<f32>(at) <= bound) searchBlock(blocks, <i32>((at - bounds) >> 2), 0);
      store<f32>(at, NaN);
    }
  }
}

/** Drops what the final bound rules out, then heap-sorts the rest into pairs of cell number and distance. */
function writeAnswer(): i32 {
  let count = 0;
  for (let index = 0; index < found; index++) if (distanceOf(keyAt(index)) <= bound) setKey(count++, keyAt(index));
  heapify(count);
  for (let last = count - 1; last >= 0; last--) {
    const worst = keyAt(0);
    siftDown(keyAt(last), 0, last);
    setKey(last, worst);
    const distance = distanceOf(worst);
    store<f32>(keys + ((<usize>last) << 3), isSquared() ? sqrt(distance) : distance, 4);
  }
  return count;
}

function isSquared(): bool {
  return norm === EUCLIDEAN && !toSurface;
}

/**
 * Writes to `out` the `count` nearest cells within `reach`, and any others within a factor 1 + `tolerance` of the last.
 * Returns how many. The first `treeCells`, in whole blocks, are looked up in `tree`. Unless `bounds` is 0, it holds
 * what the screen found for this query, and takes the place of the tree.
 */
export function search(
  point: usize,
  blocks: usize,
  cells: i32,
  tree: usize,
  treeCells: i32,
  out: usize,
  count: i32,
  reach: f32,
  tolerance: f32,
  surface: bool,
  bounds: usize,
): i32 {
  useQuery(point);
  indexed = treeCells;
  size = cells;
  toSurface = surface;
  keys = out;
  wanted = count;
  found = 0;
  slack = isSquared() ? 2 * tolerance : tolerance;
  bound = isSquared() ? largestSquare(reach) : reach;
  if (bounds !== 0) {
    searchScreened(blocks, bounds);
    return writeAnswer();
  }
  if (indexed > 0) {
    const top = topLevel(indexed);
    for (let level = 0; level <= top; level++)
      store<usize>(LEVELS + ((<usize>level) << 2), tree + levelOffset(indexed, level));
    searchBoxes(tree, top, 0);
    treeWork = work;
  }
  for (let index = indexed >> 4; index * LANES < size; index++) searchBlock(blocks, index, 0);
  return writeAnswer();
}

/** The largest number whose rounded root is within `reach`, so that a cell is within its own reported distance. */
function largestSquare(reach: f32): f32 {
  if (reach < 0) return reach;
  let bits = reinterpret<i32>(reach * reach);
  while (sqrt(reinterpret<f32>(bits + 1)) <= reach) bits++;
  return reinterpret<f32>(bits);
}
