// The binned rows that boosted trees are grown on or applied to, and how a split divides them.
// A tree is a run of words in preorder. A leaf is the word LEAF. A split is its feature, and then which bins go left:
// of a numeric feature, the first bin plus 256 times the count, wrapping around; of a nominal one, a bit for each of 128.
import { fillMoves, pickedFirst } from './compaction';
import { take } from './heap';

export const LEAF: i32 = -1;
export const MISSING_BIN: u32 = 255;

@unmanaged
class Table {
  rows: u32;
  /** Bytes in a list of one word for each row: a whole number of vectors. */
  stride: usize;
  width: u32;
  /** How many classes have scores. Of two classes, the second needs none. */
  outputs: u32;
  /** Bytes in a row's scores: one word, or a whole number of vectors, whose spare lanes are never read. */
  rowBytes: usize;
  /** Addresses. Features x rows, a byte each. */
  bins: usize;
  /** An i32 for each feature: its number of bins, negated if it is nominal. */
  binCounts: usize;
  /** Rows x outputs, in log odds. */
  scores: usize;
}

export const table = changetype<Table>(memory.data(offsetof<Table>(), 16));

/** Sets each row's scores to the `priors`, and returns their address. */
export function startTable(rows: u32, width: u32, outputs: u32, bins: usize, binCounts: usize, priors: usize): usize {
  table.rows = rows;
  table.stride = 4 * ((rows + 3) & ~3);
  table.width = width;
  table.outputs = outputs;
  table.rowBytes = outputs === 1 ? 4 : 4 * ((outputs + 3) & ~3);
  table.bins = bins;
  table.binCounts = binCounts;
  table.scores = takeScores();
  for (let row: u32 = 0; row < rows; row++) {
    for (let at: usize = 0; at < 4 * outputs; at += 4)
      store<f32>(table.scores + row * table.rowBytes + at, load<f32>(priors + at));
  }
  fillMoves();
  return table.scores;
}

/** Room for rows x outputs numbers, and for reading a vector at the last. */
export function takeScores(): usize {
  return take((table.rowBytes >> 2) * table.stride + 16);
}

export function binCountOf(feature: u32): i32 {
  return load<i32>(table.binCounts + 4 * feature);
}

export function splitBytes(split: usize): usize {
  return binCountOf(load<u32>(split)) > 0 ? 8 : 20;
}

/** Room for a list of rows, and `table.stride` bytes further for its partitions. */
export function takeRowList(): usize {
  return take(2 * table.stride + 16);
}

/**
 * Copies a list of row numbers `shift` bytes further, with the rows that go left at the front. Returns the address where
 * the others start.
 */
export function partition(split: usize, start: usize, end: usize, shift: usize): usize {
  const bins = table.bins + load<u32>(split) * table.rows;
  const isNumeric = binCountOf(load<u32>(split)) > 0;
  const rule = v128.load(split, 4);
  const first = v128.load8_splat(split, 4);
  const last = i8x16.splat(load<i8>(split, 5) - 1);
  const seven = i8x16.splat(7);
  const powers = i32x4(0x08040201, <i32>0x80402010, 0, 0);
  let left = start + shift;
  let right = end + shift;
  // Four rows are written to both sides at once, while there is room between the sides for that.
  for (; start + 32 <= end; start += 16) {
    let four = v128.load8_splat(bins + load<u32>(start));
    four = v128.load8_lane(bins + load<u32>(start, 4), four, 1);
    four = v128.load8_lane(bins + load<u32>(start, 8), four, 2);
    four = v128.load8_lane(bins + load<u32>(start, 12), four, 3);
    let goLeft = i8x16.le_u(i8x16.sub(four, first), last);
    if (!isNumeric) {
      const bit = i8x16.swizzle(powers, v128.and(four, seven));
      goLeft = i8x16.eq(bit, v128.and(bit, i8x16.swizzle(rule, i8x16.shr_u(four, 3))));
    }
    const pattern = <u32>i8x16.bitmask(goLeft) & 15;
    const moved = inline.always(pickedFirst(v128.load(start), pattern));
    v128.store(left, moved);
    v128.store(right - 16, moved);
    left += 4 * popcnt(pattern);
    right -= 16 - 4 * popcnt(pattern);
  }
  for (; start < end; start += 4) {
    const row = load<u32>(start);
    const bin = <u32>load<u8>(bins + row);
    const goesLeft = isNumeric
      ? <u32>(((bin - load<u8>(split, 4)) & 255) < load<u8>(split, 5))
      : (load<u32>(split + 4 * (bin >> 5), 4) >> bin) & 1;
    store<u32>(left, row);
    store<u32>(right - 4, row);
    left += 4 * goesLeft;
    right -= 4 - 4 * goesLeft;
  }
  return left;
}

/** Adds a leaf's steps, one for each output, to the scores of the listed rows. */
export function addToScores(steps: usize, start: usize, end: usize): void {
  const rowBytes = table.rowBytes;
  const scores = table.scores;
  const lone = load<f32>(steps);
  for (let at = start; at < end; at += 4) {
    const own = scores + rowBytes * load<u32>(at);
    if (rowBytes === 4) store<f32>(own, load<f32>(own) + lone);
    else
      for (let to: usize = 0; to < rowBytes; to += 16)
        v128.store(own + to, f32x4.add(v128.load(own + to), v128.load(steps + to)));
  }
}

let nextWord: usize = 0;
let nextLeaf: usize = 0;

/** Adds the steps of the trees in a run of words to every row's scores. */
export function applyTrees(words: usize, wordsEnd: usize, leaves: usize): void {
  const list = takeRowList();
  nextWord = words;
  nextLeaf = leaves;
  while (nextWord < wordsEnd) {
    for (let row: u32 = 0, rows = table.rows; row < rows; row++) store<u32>(list + 4 * row, row);
    applyNode(list, list + 4 * table.rows, table.stride);
  }
}

function applyNode(start: usize, end: usize, shift: usize): void {
  const node = nextWord;
  if (load<i32>(node) === LEAF) {
    addToScores(nextLeaf, start, end);
    nextWord += 4;
    nextLeaf += 4 * table.outputs;
    return;
  }
  nextWord += splitBytes(node);
  const middle = partition(node, start, end, shift);
  applyNode(start + shift, middle, 0 - shift);
  applyNode(middle, end + shift, 0 - shift);
}
