// An index over a pool: a copy of its cells, ordered as in a k-d tree so that each block is compact, under levels of
// bounding boxes. A box of level 1 encloses one block, a box of level 2 encloses 16 boxes of level 1, and so on.
import { blockBytes, COLUMN_BYTES, cellAt, LANES, mismatch, subtracted, width } from './blocks';

const SPREAD_SAMPLE: i32 = 16;

/** How many cells (level 0) or boxes a level holds. */
export function countAt(size: i32, level: i32): i32 {
  return ((size - 1) >> (level << 2)) + 1;
}

export function topLevel(size: i32): i32 {
  let level = 0;
  while (countAt(size, level) > LANES) level++;
  return level;
}

/** A tree starts with each copy's cell number. Levels follow; boxes take a block of lows, then one of highs. */
export function levelOffset(size: i32, level: i32): usize {
  let offset = <usize>countAt(size, 1) * COLUMN_BYTES;
  for (let below = 0; below < level; below++) {
    offset += <usize>countAt(size, below + 1) * blockBytes * (below === 0 ? 1 : 2);
  }
  return offset;
}

export function treeBytes(size: i32): usize {
  return levelOffset(size, topLevel(size) + 1);
}

/** An entry is a value to order by and a cell number. */
function entryAt(entries: usize, index: i32): usize {
  return entries + ((<usize>index) << 3);
}

/** The column in which a sample of the cells varies most. */
function widestColumn(blocks: usize, entries: usize, start: i32, end: i32, totals: usize): i32 {
  const squares = totals + ((<usize>width) << 2);
  memory.fill(totals, 0, (<usize>width) << 3);
  const step = (end - start) / SPREAD_SAMPLE;
  const first = cellAt(blocks, load<i32>(entryAt(entries, start), 4));
  for (let drawn = 1; drawn < SPREAD_SAMPLE; drawn++) {
    const cell = cellAt(blocks, load<i32>(entryAt(entries, start + drawn * step), 4));
    for (let at: usize = 0; at < (<usize>width) << 2; at += 4) {
      let offset = load<f32>(cell + (at << 4)) - load<f32>(first + (at << 4));
      if (at >= (<usize>subtracted) << 2 && offset !== 0) offset = mismatch;
      store<f32>(totals + at, load<f32>(totals + at) + offset);
      store<f32>(squares + at, load<f32>(squares + at) + offset * offset);
    }
  }
  let widest = 0;
  let widestSpread: f32 = 0;
  for (let column = 0; column < width; column++) {
    const total = load<f32>(totals + ((<usize>column) << 2));
    const spread = load<f32>(squares + ((<usize>column) << 2)) - (total * total) / <f32>SPREAD_SAMPLE;
    if (spread > widestSpread) {
      widest = column;
      widestSpread = spread;
    }
  }
  return widest;
}

/** Moves the entries below `pivot`, or also those equal to it, to the front, without a branch to mispredict. */
function partition(entries: usize, start: i32, end: i32, pivot: f32, orEqual: bool): i32 {
  let front = entryAt(entries, start);
  for (let at = front, last = entryAt(entries, end); at < last; at += 8) {
    const entry = load<u64>(at);
    const value = load<f32>(at);
    store<u64>(at, load<u64>(front));
    store<u64>(front, entry);
    front += (<usize>(<i32>(value < pivot) | (<i32>orEqual & <i32>(value === pivot)))) << 3;
  }
  return <i32>((front - entries) >> 3);
}

/** Quickselect: leaves no entry before `middle` greater than one after it. */
function splitAt(entries: usize, start: i32, end: i32, middle: i32): void {
  while (start < middle && middle < end) {
    const pivot = load<f32>(entryAt(entries, (start + end) >> 1));
    const below = partition(entries, start, end, pivot, false);
    if (middle <= below) end = below;
    else start = below > start ? below : partition(entries, start, end, pivot, true);
  }
}

function arrange(blocks: usize, entries: usize, start: i32, end: i32, scratch: usize): void {
  if (end - start <= LANES) return;
  const column = blocks + <usize>widestColumn(blocks, entries, start, end, scratch) * COLUMN_BYTES;
  for (let at = entryAt(entries, start), last = entryAt(entries, end); at < last; at += 8) {
    store<f32>(at, load<f32>(cellAt(column, load<i32>(at, 4))));
  }
  // Cutting between whole boxes of the level below keeps every box on one side of the cut.
  const shift = topLevel(end - start) << 2;
  const middle = start + (((((end - start - 1) >> shift) + 1) >> 1) << shift);
  splitAt(entries, start, end, middle);
  arrange(blocks, entries, start, middle, scratch);
  arrange(blocks, entries, middle, end, scratch);
}

/** Writes one lane of boxes: the extremes of the first `count` lanes of `lows` and `highs`. */
function enclose(lows: usize, highs: usize, count: i32, box: usize): void {
  for (let column: usize = 0; column < blockBytes; column += COLUMN_BYTES) {
    let low = load<f32>(lows + column);
    let high = load<f32>(highs + column);
    for (let at = column + 4, end = column + ((<usize>count) << 2); at < end; at += 4) {
      low = f32x4.extract_lane(f32x4.pmin(f32x4.splat(low), v128.load32_splat(lows + at)), 0);
      high = f32x4.extract_lane(f32x4.pmax(f32x4.splat(high), v128.load32_splat(highs + at)), 0);
    }
    store<f32>(box + column, low);
    store<f32>(box + blockBytes + column, high);
  }
}

/** `entries` is scratch of 8 bytes a cell. */
export function buildTree(blocks: usize, size: i32, tree: usize, entries: usize): void {
  const copies = tree + levelOffset(size, 0);
  for (let cell = 0; cell < size; cell++) store<i32>(entryAt(entries, cell), cell, 4);
  arrange(blocks, entries, 0, size, copies);
  memory.fill(tree, 0, treeBytes(size));
  for (let place = 0; place < size; place++) {
    const cell = load<i32>(entryAt(entries, place), 4);
    store<i32>(tree + ((<usize>place) << 2), cell);
    const from = cellAt(blocks, cell);
    const to = cellAt(copies, place);
    for (let at: usize = 0; at < blockBytes; at += COLUMN_BYTES) store<f32>(to + at, load<f32>(from + at));
  }
  for (let level = 1; level <= topLevel(size); level++) {
    const below = tree + levelOffset(size, level - 1);
    const boxes = tree + levelOffset(size, level);
    const toHighs: usize = level === 1 ? 0 : blockBytes;
    for (let box = 0; box < countAt(size, level); box++) {
      const lows = below + <usize>box * (blockBytes + toHighs);
      const count = min(LANES, countAt(size, level - 1) - box * LANES);
      enclose(lows, lows + toHighs, count, cellAt(boxes, box) + <usize>(box >> 4) * blockBytes);
    }
  }
}
