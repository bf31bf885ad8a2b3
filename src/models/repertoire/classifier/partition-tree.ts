/** A principal-axis tree whose leaves, the niches, overlap as in a spill tree (Liu, Moore, Gray and Yang, 2004). */
import { concatenate, gather, mean, range } from '../../../core/arrays.js';
import type { Random } from '../../../core/random.js';

export interface TreePoints {
  rows: number;
  width: number;
  values: Float32Array;
}

/** A niche's number, or a plane with a subtree on each side. */
export type Tree = number | { normal: Float64Array; level: number; below: Tree; above: Tree };

/** A niche predicts for the rows inside it. It is also fitted on the overlap: the nearest rows beyond its borders. */
export interface Members {
  inside: Int32Array;
  overlap: Int32Array;
}

export interface Partition {
  tree: Tree;
  niches: Members[];
}

/** Up to this many times `size`, the rows are not divided, since overlapping niches would save little. */
const UNDIVIDED = 2.5;
const AXIS_ROWS = 64;
const AXIS_STEPS = 6;

/** Halves the rows across their widest direction until each part, with its overlap, fits in `size`. */
export function divideIntoNiches(points: TreePoints, size: number, random: Random): Partition {
  const niches: Members[] = [];
  // `remoteness` is each overlap row's squared distance beyond the planes so far.
  const divide = ({ inside, overlap }: Members, remoteness: Float64Array, parts: number): Tree => {
    if (parts === 1) return niches.push({ inside, overlap }) - 1;
    const normal = widestDirection(points, inside, random);
    const everyone = concatenate([overlap, inside]);
    const heights = heightsOf(points, everyone, normal);
    const places = range(everyone.length);
    const overlapPlaces = places.subarray(0, overlap.length);
    const lowerParts = parts >> 1;
    const cut = Math.round((inside.length * lowerParts) / parts);
    const [lower, upper] = splitLowest(places.subarray(overlap.length), heights, cut);
    const level = heights[upper[0]];

    const side = (own: Int32Array, others: Int32Array, sign: number, sideParts: number) => {
      const gaps = remotenessBeyond(heights, level, sign, remoteness);
      const room = sideParts === 1 ? size - own.length : Math.max(size, own.length >> 1);
      const [nearest] = splitLowest(concatenate([overlapPlaces, others]), gaps, room);
      const members = { inside: gather(everyone, own), overlap: gather(everyone, nearest) };
      return divide(members, gather(gaps, nearest), sideParts);
    };
    const below = side(lower, upper, 1, lowerParts);
    return { normal, level, below, above: side(upper, lower, -1, parts - lowerParts) };
  };
  const parts = points.rows <= UNDIVIDED * size ? 1 : Math.ceil((2 * points.rows) / size);
  const everyRow = { inside: range(points.rows), overlap: new Int32Array() };
  return { tree: divide(everyRow, new Float64Array(), parts), niches };
}

/** Each row's niche. */
export function nichesOf(tree: Tree, points: TreePoints): Int32Array {
  return range(points.rows).map((row) => {
    let part = tree;
    while (typeof part !== 'number') part = heightOf(points, row, part.normal) >= part.level ? part.above : part.below;
    return part;
  });
}

function heightOf({ width, values }: TreePoints, row: number, normal: Float64Array): number {
  let height = 0;
  for (let column = 0; column < width; column++) height += values[row * width + column] * normal[column];
  return height;
}

function heightsOf(points: TreePoints, rows: Int32Array, normal: Float64Array): Float64Array {
  const heights = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) heights[at] = heightOf(points, rows[at], normal);
  return heights;
}

/** Adds the squared distance past one more plane to `earlier`, which covers the first rows. */
function remotenessBeyond(heights: Float64Array, level: number, sign: number, earlier: Float64Array): Float64Array {
  const remoteness = new Float64Array(heights.length);
  remoteness.set(earlier);
  for (let at = 0; at < heights.length; at++) {
    const height = sign * (heights[at] - level);
    remoteness[at] += (height * (height + Math.abs(height))) / 2;
  }
  return remoteness;
}

/** Reorders `places` into the `count` with the lowest keys and the rest, lowest first, by quickselect. */
function splitLowest(places: Int32Array, keys: Float64Array, count: number): [Int32Array, Int32Array] {
  for (let low = 0, high = places.length - 1; low < high && count <= high; ) {
    const pivot = keys[places[count]];
    let up = low;
    let down = high;
    while (up <= down) {
      while (keys[places[up]] < pivot) up++;
      while (keys[places[down]] > pivot) down--;
      if (up > down) break;
      const displaced = places[up];
      places[up++] = places[down];
      places[down--] = displaced;
    }
    if (down < count) low = up;
    if (up > count) high = down;
  }
  return [places.subarray(0, count), places.subarray(count)];
}

/** The first principal axis of a sample, roughly, by power iteration. */
function widestDirection(points: TreePoints, rows: Int32Array, random: Random): Float64Array {
  const { width, values } = points;
  const drawn = range(AXIS_ROWS).map(() => random.pick(rows));
  const axis = new Float64Array(width).map(() => random.gaussian());
  for (let step = 0; step < AXIS_STEPS; step++) {
    const heights = heightsOf(points, drawn, axis);
    const middle = mean(heights);
    axis.fill(0);
    for (let at = 0; at < AXIS_ROWS; at++) {
      const start = drawn[at] * width;
      for (let column = 0; column < width; column++) axis[column] += (heights[at] - middle) * values[start + column];
    }
    const length = Math.hypot(...axis) || 1;
    for (let column = 0; column < width; column++) axis[column] /= length;
  }
  return axis;
}
