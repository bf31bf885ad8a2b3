import { argMax } from '../../core/arrays.js';

const STRETCHES = 250;

/** Keeps the ends of a long line and the lowest and highest point of each stretch, so that no spike is lost. */
export function thinned<Point>(points: readonly Point[], heightOf: (point: Point) => number): readonly Point[] {
  if (points.length <= 2 * STRETCHES) return points;
  const heights = points.map(heightOf);
  const depths = heights.map((height) => -height);
  const length = Math.ceil(points.length / STRETCHES);
  const kept = new Set([0, points.length - 1]);
  for (let start = 0; start < points.length; start += length) {
    const end = Math.min(points.length, start + length);
    kept.add(start + argMax(heights, start, end)).add(start + argMax(depths, start, end));
  }
  return points.filter((_, index) => kept.has(index));
}
