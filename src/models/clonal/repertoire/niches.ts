/** Divides shape space into niches, so that a read-out over one cell a row stays linear in the rows. */
import { concatenate, gather, range } from '../../../core/arrays.js';
import type { Random } from '../../../core/random.js';

export interface Points {
  rows: number;
  width: number;
  values: Float32Array;
}

/** A niche's number, or a plane with a territory on each side. */
export type Territory = number | { normal: Float64Array; level: number; below: Territory; above: Territory };

/** A niche answers for its residents. Its guests are the nearest rows beyond its borders, which it also learns from. */
export interface Members {
  residents: Int32Array;
  guests: Int32Array;
}

const AXIS_ROWS = 128;
const AXIS_STEPS = 6;

/** Halves the rows across their widest direction until each part, with its guests, fits in `size`. */
export function divideIntoNiches(
  points: Points,
  size: number,
  random: Random,
): { territory: Territory; niches: Members[] } {
  const niches: Members[] = [];
  const divide = (residents: Int32Array, guests: Int32Array, remoteness: Float64Array, parts: number): Territory => {
    if (parts === 1) return niches.push({ residents, guests: guests.slice(0, size - residents.length) }) - 1;
    const normal = widestDirection(points, residents, random);
    const everyone = concatenate([residents, guests]);
    const heights = new Float64Array(everyone.length);
    for (let at = 0; at < everyone.length; at++) heights[at] = heightOf(points, everyone[at], normal);
    const order = ascending(heights.subarray(0, residents.length));
    const lowerParts = parts >> 1;
    const cut = Math.round((residents.length * lowerParts) / parts);
    const level = (heights[order[cut - 1]] + heights[order[cut]]) / 2;
    const side = (own: Int32Array, others: Int32Array, sign: number, sideParts: number) => {
      const outsiders = concatenate([others, range(guests.length).map((guest) => residents.length + guest)]);
      const gaps = new Float64Array(outsiders.length);
      for (let at = 0; at < outsiders.length; at++) {
        const earlier = at < others.length ? 0 : remoteness[at - others.length];
        gaps[at] = earlier + Math.max(0, sign * (heights[outsiders[at]] - level)) ** 2;
      }
      const nearest = ascending(gaps).subarray(0, Math.max(size, own.length));
      return divide(
        gather(everyone, own),
        gather(everyone, gather(outsiders, nearest)),
        gather(gaps, nearest),
        sideParts,
      );
    };
    const [lower, upper] = [order.subarray(0, cut), order.subarray(cut)];
    return {
      normal,
      level,
      below: side(lower, upper, 1, lowerParts),
      above: side(upper, lower, -1, parts - lowerParts),
    };
  };
  const parts = points.rows <= 2 * size ? 1 : Math.ceil((2 * points.rows) / size);
  return { territory: divide(range(points.rows), new Int32Array(), new Float64Array(), parts), niches };
}

export function nicheOf(territory: Territory, points: Points, row: number): number {
  let part = territory;
  while (typeof part !== 'number') part = heightOf(points, row, part.normal) > part.level ? part.above : part.below;
  return part;
}

function heightOf({ width, values }: Points, row: number, normal: Float64Array): number {
  let height = 0;
  for (let column = 0; column < width; column++) height += values[row * width + column] * normal[column];
  return height;
}

/** Positions from the lowest value up. Packing each beside its 32-bit value lets the native sort do the work. */
function ascending(values: Float64Array): Int32Array {
  const keys = new Float64Array(values);
  const words = new Int32Array(keys.buffer);
  for (let at = 0; at < keys.length; at++) words[2 * at] = at;
  keys.sort();
  return range(keys.length).map((at) => words[2 * at]);
}

/** The first principal axis of a sample, roughly, by power iteration. */
function widestDirection({ width, values }: Points, rows: Int32Array, random: Random): Float64Array {
  const drawn = range(AXIS_ROWS).map(() => random.pick(rows));
  const sample = { rows: AXIS_ROWS, width, values: gather(values, drawn, width) };
  let axis = Float64Array.from({ length: width }, () => random.gaussian());
  const heights = new Float64Array(AXIS_ROWS);
  for (let step = 0; step < AXIS_STEPS; step++) {
    let middle = 0;
    for (let row = 0; row < AXIS_ROWS; row++) {
      heights[row] = heightOf(sample, row, axis);
      middle += heights[row] / AXIS_ROWS;
    }
    const next = new Float64Array(width);
    for (let row = 0, at = 0; row < AXIS_ROWS; row++) {
      for (let column = 0; column < width; column++) next[column] += (heights[row] - middle) * sample.values[at++];
    }
    const length = Math.hypot(...next) || 1;
    axis = next.map((value) => value / length);
  }
  return axis;
}
