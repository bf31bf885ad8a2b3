// Gradient-boosted trees with a step for every class in each leaf, for one table at a time.
import { measureErrors, withholdErrors } from './boost-errors';
import { draw, findSplit, search, startSearches } from './boost-splits';
import { CLASS_BYTES, readStrip, takeStrip } from './boost-strip';
import { addToScores, LEAF, partition, splitBytes, table, takeRowList, takeScores } from './boost-table';
import { take } from './heap';
import { laneSum } from './linear-tile';

export { applyTrees, startTable } from './boost-table';

/** In log odds, before the learning rate. Newton's step is far too long for a class that seemed impossible. */
const LONGEST_STEP: f32 = 4;

let labels: usize = 0;
let errors: usize = 0;
let misses: usize = 0;
let strip: usize = 0;
let sketches: usize = 0;
let importances: usize = 0;
/** Four signs for each output, of which three project its errors. */
let projections: usize = 0;
/** Lists of rows: those that choose the splits, and the others, which are only carried down to the leaves. */
let sample: usize = 0;
let others: usize = 0;
let learningRate: f32 = 0;
let nextWord: usize = 0;
let nextLeaf: usize = 0;

export function startGrowing(labelsAt: usize, seed: u32, rate: f32, featureCount: u32, penalty: f32): void {
  labels = labelsAt;
  learningRate = rate;
  search.features = featureCount;
  search.penalty = penalty;
  errors = takeScores();
  misses = take(table.stride);
  strip = takeStrip();
  sketches = take(4 * table.stride);
  projections = take(16 * table.outputs);
  importances = take(table.stride);
  sample = takeRowList();
  others = takeRowList();
  startSearches(seed);
}

/** Readies the next tree. Returns the log loss of the listed rows, which it will not learn from. */
export function measure(withheld: usize, withheldEnd: usize): f64 {
  measureErrors(labels, errors, misses, strip);
  return withholdErrors(errors, misses, withheld, withheldEnd);
}

/** Grows a tree and adds its steps to the scores. Returns the bytes written to `words`. */
export function growTree(sampleSize: f32, depth: u32, words: usize, leaves: usize): usize {
  nextWord = words;
  nextLeaf = leaves;
  const size = drawSample(sampleSize, sketchErrors());
  growNode(sample, sample + 4 * size, others, others + 4 * (table.rows - size), table.stride, depth);
  return nextWord - words;
}

/** The address after the last tree's last leaf. */
export function leavesEnd(): usize {
  return nextLeaf;
}

/**
 * Projects the errors at random (Iosipoi and Vakhrushev, SketchBoost, 2022). For each four rows it writes four vectors:
 * the projections, and the curvatures. Returns the total size of the errors.
 */
function sketchErrors(): f32 {
  const outputs = table.outputs;
  const stride = table.stride;
  const scale = <f32>Math.sqrt(outputs === 1 ? 1.0 / 3 : 1.0 / 6);
  for (let at: usize = 0; at < 16 * outputs; at += 4) {
    // Up to four classes, these signs are rows of a Hadamard matrix, and lose nothing.
    const isNegative = outputs <= 4 ? popcnt<u32>((at >> 4) & (((at >> 2) & 3) + 1)) & 1 : draw(2);
    store<f32>(projections + at, isNegative ? -scale : scale);
  }
  const one = f32x4.splat(1);
  const half = f32x4.splat(outputs === 1 ? 1 : 0.5);
  let total = f32x4.splat(0);
  for (let row: usize = 0, sketch = sketches; row < stride; row += 16, sketch += 64) {
    if (row % CLASS_BYTES === 0) readStrip(strip, errors, <u32>row >> 2);
    let first = f32x4.splat(0);
    let second = first;
    let third = first;
    let curvature = first;
    let size = first;
    for (
      let at = strip + (row % CLASS_BYTES), sign = projections, end = sign + 16 * outputs;
      sign < end;
      at += CLASS_BYTES, sign += 16
    ) {
      const error = v128.load(at);
      const gap = f32x4.abs(error);
      first = f32x4.add(first, f32x4.mul(error, v128.load32_splat(sign)));
      second = f32x4.add(second, f32x4.mul(error, v128.load32_splat(sign, 4)));
      third = f32x4.add(third, f32x4.mul(error, v128.load32_splat(sign, 8)));
      curvature = f32x4.add(curvature, f32x4.mul(gap, f32x4.sub(one, gap)));
      size = f32x4.pmax(size, gap);
    }
    v128.store(sketch, first);
    v128.store(sketch, second, 16);
    v128.store(sketch, third, 32);
    v128.store(sketch, f32x4.mul(curvature, half), 48);
    v128.store(importances + row, f32x4.sqrt(size));
    total = f32x4.add(total, f32x4.sqrt(size));
  }
  return laneSum(total);
}

/** Draws rows with a chance that grows with their errors, and weighs each sketch against it. Returns how many it drew. */
function drawSample(sampleSize: f32, totalSize: f32): u32 {
  const one = f32x4.splat(1);
  const gain = f32x4.splat(sampleSize / max<f32>(totalSize, 1e-20));
  const least = f32x4.splat(1e-10);
  // Four xorshift streams. The factors set them far apart.
  let bits = i32x4.mul(i32x4.splat(draw(0xffffffff) | 1), i32x4(0x7feb352d, 0x2c1b3c6d, 0x297a2d39, 0x1b873593));
  const certain = f32x4.splat(<f32>(1 << 24));
  let drawn = sample;
  let passed = others;
  for (let first: u32 = 0, rows = table.rows; first < rows; first += 4) {
    const chance = f32x4.pmin(one, f32x4.mul(gain, v128.load(importances + 4 * first)));
    bits = v128.xor(bits, i32x4.shl(bits, 13));
    bits = v128.xor(bits, i32x4.shr_u(bits, 17));
    bits = v128.xor(bits, i32x4.shl(bits, 5));
    const picks = i32x4.bitmask(f32x4.lt(f32x4.convert_i32x4_s(i32x4.shr_u(bits, 8)), f32x4.mul(chance, certain)));
    for (let lane: u32 = 0, lanes = min<u32>(4, rows - first); lane < lanes; lane++) {
      const step = 4 * ((picks >> lane) & 1);
      store<u32>(drawn, first + lane);
      store<u32>(passed, first + lane);
      drawn += step;
      passed += 4 - step;
    }
    const weight = f32x4.div(one, f32x4.pmax(chance, least));
    const sketch = sketches + 16 * first;
    const a = f32x4.mul(weight, v128.load(sketch));
    const b = f32x4.mul(weight, v128.load(sketch, 16));
    const c = f32x4.mul(weight, v128.load(sketch, 32));
    // No curvature is 0, so that a bin with none is empty.
    const d = f32x4.pmax(least, f32x4.mul(weight, v128.load(sketch, 48)));
    const lowAb = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
    const lowCd = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
    const highAb = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
    const highCd = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
    v128.store(sketch, v128.shuffle<f32>(lowAb, lowCd, 0, 1, 4, 5));
    v128.store(sketch, v128.shuffle<f32>(lowAb, lowCd, 2, 3, 6, 7), 16);
    v128.store(sketch, v128.shuffle<f32>(highAb, highCd, 0, 1, 4, 5), 32);
    v128.store(sketch, v128.shuffle<f32>(highAb, highCd, 2, 3, 6, 7), 48);
  }
  return <u32>((drawn - sample) >> 2);
}

function growNode(start: usize, end: usize, othersStart: usize, othersEnd: usize, shift: usize, depth: u32): void {
  const split = nextWord;
  if (depth === 0 || end - start < 8 || !findSplit(split, sketches, start, end)) {
    growLeaf(start, end, othersStart, othersEnd);
    return;
  }
  nextWord += splitBytes(split);
  const middle = partition(split, start, end, shift);
  const othersMiddle = partition(split, othersStart, othersEnd, shift);
  growNode(start + shift, middle, othersStart + shift, othersMiddle, 0 - shift, depth - 1);
  growNode(middle, end + shift, othersMiddle, othersEnd + shift, 0 - shift, depth - 1);
}

/** Newton's step for each class, from all the leaf's rows, sampled or not. It may write three words past the last step. */
function growLeaf(start: usize, end: usize, othersStart: usize, othersEnd: usize): void {
  store<i32>(nextWord, LEAF);
  nextWord += 4;
  const longest = f32x4.splat(LONGEST_STEP);
  for (let four: usize = 0; four < table.rowBytes; four += 16) {
    v128.store(TOTALS, f32x4.splat(0));
    v128.store(TOTALS, f32x4.splat(0), 16);
    addUpErrors(errors + four, start, end);
    addUpErrors(errors + four, othersStart, othersEnd);
    const newton = f32x4.div(
      f32x4.neg(v128.load(TOTALS)),
      f32x4.add(v128.load(TOTALS, 16), f32x4.splat(search.penalty)),
    );
    const step = f32x4.pmax(f32x4.neg(longest), f32x4.pmin(longest, newton));
    v128.store(nextLeaf + four, f32x4.mul(f32x4.splat(learningRate), step));
  }
  addToScores(nextLeaf, start, end);
  addToScores(nextLeaf, othersStart, othersEnd);
  nextLeaf += 4 * table.outputs;
}

/** The total errors of four classes, and their total curvatures. */
const TOTALS = memory.data(32, 16);

function addUpErrors(own: usize, start: usize, end: usize): void {
  const rowBytes = table.rowBytes;
  let slope = f32x4.splat(0);
  let curvature = slope;
  for (let at = start; at < end; at += 4) {
    const error = v128.load(own + rowBytes * load<u32>(at));
    slope = f32x4.add(slope, error);
    curvature = f32x4.add(curvature, f32x4.sub(f32x4.abs(error), f32x4.mul(error, error)));
  }
  v128.store(TOTALS, f32x4.add(v128.load(TOTALS), slope));
  v128.store(TOTALS, f32x4.add(v128.load(TOTALS, 16), curvature), 16);
}
