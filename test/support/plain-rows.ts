import { Random } from '../../src/core/random.js';

export function gaussianRows(count, width, { seed = 1, centre = 0 } = {}) {
  const random = new Random('gaussian rows', seed);
  return Array.from({ length: count }, () => Array.from({ length: width }, () => centre + random.gaussian()));
}

/** Points on the unit circle, evenly spaced. */
export function ringRows(count) {
  const angle = (index) => (2 * Math.PI * index) / count;
  return Array.from({ length: count }, (_, index) => [Math.cos(angle(index)), Math.sin(angle(index))]);
}

export const column = (...values) => values.map((value) => [value]);
