import { gather } from '../core/arrays.js';
import type { Column, Features } from '../core/table.js';

/** At this sample size a median's standard error is a sixth of a standard deviation. */
const SAMPLED_ROWS = 63;

/** Up to a few rows of each class, spread evenly over the given ones. Without labels, all rows are of class 0. */
export function sampleEachClass(rows: Int32Array, labels?: Int32Array, classCount = 1): number[][] {
  const samples = Array.from({ length: classCount }, (): number[] => []);
  const stride = Math.ceil(rows.length / (SAMPLED_ROWS * classCount));
  for (let first = 0; first < stride && samples.some(({ length }) => length < SAMPLED_ROWS); first++) {
    for (let at = first; at < rows.length; at += stride) {
      const own = samples[labels ? labels[rows[at]] : 0];
      if (own.length < SAMPLED_ROWS) own.push(rows[at]);
    }
  }
  return samples;
}

/**
 * Gives a snapshot the rows that explanations compare with, one for each sample of training rows. Most models are never
 * explained or saved, so they are worked out when first read.
 */
export function withTypicalRows<Snapshot extends object>(
  snapshot: Snapshot,
  { columns, values }: Features,
  sampled: number[][],
): Snapshot & { typicalRows: Float64Array[] } {
  const samples = sampled.map((rows) => gather(values, Int32Array.from(rows), columns.length));
  let known: Float64Array[] | undefined;
  return {
    ...snapshot,
    get typicalRows() {
      known ??= samples.splice(0).map((sample) => typicalRow(columns, sample));
      return known;
    },
  };
}

/** Each column's median or commonest category, or NaN if that is missing. */
function typicalRow(columns: readonly Column[], sample: Float64Array): Float64Array {
  const own = new Float64Array(sample.length / columns.length);
  return Float64Array.from(columns, ({ type }, column) => {
    for (let row = 0; row < own.length; row++) own[row] = sample[row * columns.length + column];
    return type === 'numeric' ? median(own.sort()) : mode(own.sort());
  });
}

/** NaN sorts last. */
function median(sorted: Float64Array): number {
  let known = sorted.length;
  while (Number.isNaN(sorted[known - 1])) known--;
  return 2 * known < sorted.length ? Number.NaN : sorted[known >> 1];
}

function mode(sorted: Float64Array): number {
  let [commonest, most] = [Number.NaN, 0];
  for (let start = 0, end = 1; start < sorted.length; start = end++) {
    while (Object.is(sorted[end], sorted[start])) end++;
    if (end - start > most) [commonest, most] = [sorted[start], end - start];
  }
  return commonest;
}
