/** 0, 1, ..., `count` - 1. */
export function range(count: number): Int32Array {
  const indices = new Int32Array(count);
  for (let index = 0; index < count; index++) indices[index] = index;
  return indices;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** The sample variance, with n - 1 as the denominator; 0 for a single value. */
export function variance(values: ArrayLike<number>): number {
  const centre = mean(values);
  let squares = 0;
  for (let index = 0; index < values.length; index++) squares += (values[index] - centre) ** 2;
  return squares / Math.max(1, values.length - 1);
}

/** The position of the first largest value in `values[start..end)`, counted from `start`. */
export function argMax(values: ArrayLike<number>, start = 0, end = values.length): number {
  let best = start;
  for (let index = start + 1; index < end; index++) if (values[index] > values[best]) best = index;
  return best - start;
}

export function dot(left: Float64Array, right: Float64Array): number {
  let total = 0;
  for (let index = 0; index < left.length; index++) total += left[index] * right[index];
  return total;
}

/** Adds `factor` times `source` to `target`, in place. */
export function addScaled(target: Float64Array, source: Float64Array, factor: number): Float64Array {
  for (let index = 0; index < target.length; index++) target[index] += factor * source[index];
  return target;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** One more than the highest label. */
export function countClasses(labels: Int32Array): number {
  return labels.length === 0 ? 0 : labels[argMax(labels)] + 1;
}

/** How often each of 0 to `size` - 1 occurs. */
export function countEach(codes: ArrayLike<number>, size: number): Int32Array {
  const counts = new Int32Array(size);
  for (let index = 0; index < codes.length; index++) counts[codes[index]]++;
  return counts;
}

/** For each of 0 to `size` - 1, the positions where it occurs, in order. */
export function positionsOfEach(codes: ArrayLike<number>, size: number): Int32Array[] {
  const groups = Array.from(countEach(codes, size), (count) => new Int32Array(count));
  const filled = new Int32Array(size);
  for (let index = 0; index < codes.length; index++) groups[codes[index]][filled[codes[index]]++] = index;
  return groups;
}

export type NumberArray = Float64Array | Float32Array | Int32Array | Uint8Array;

/** Copies the given rows of a row-major matrix, or the given items when `width` is 1. */
export function gather<Values extends NumberArray>(values: Values, rows: ArrayLike<number>, width = 1): Values {
  const gathered = new (values.constructor as new (length: number) => Values)(rows.length * width);
  if (width > 1) copyRuns(values, rows, width, gathered);
  else for (let row = 0; row < rows.length; row++) gathered[row] = values[rows[row]];
  return gathered;
}

/** Up to this many values, a loop is quicker than making a view. */
const SHORT_RUN = 48;

/** Each run of rows that follow each other is one block copy. */
function copyRuns(values: NumberArray, rows: ArrayLike<number>, width: number, target: NumberArray): void {
  for (let first = 0, end = 1; first < rows.length; first = end++) {
    while (end < rows.length && rows[end] === rows[end - 1] + 1) end++;
    const from = rows[first] * width;
    const to = first * width;
    const count = (end - first) * width;
    if (count > SHORT_RUN) target.set(values.subarray(from, from + count), to);
    else for (let at = 0; at < count; at++) target[to + at] = values[from + at];
  }
}

/** Joins one or more arrays of the same type. */
export function concatenate<Values extends NumberArray>(parts: readonly Values[]): Values {
  const length = sum(parts.map((part) => part.length));
  const joined = new (parts[0].constructor as new (length: number) => Values)(length);
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}
