import { argMax, countEach } from '../../core/arrays.js';
import type { LabelledMatrix } from '../../core/matrix.js';

/** Each class's share of the training rows. */
export function classPriors({ labels, classCount, rows }: LabelledMatrix): Float64Array {
  return Float64Array.from(countEach(labels, classCount), (count) => count / rows);
}

/** Turns the log odds in `scores[start..end)` into probabilities. */
export function softmax(scores: Float64Array, start: number, end: number): void {
  const highest = scores[start + argMax(scores, start, end)];
  let total = 0;
  for (let index = start; index < end; index++) {
    scores[index] = Math.exp(scores[index] - highest);
    total += scores[index];
  }
  for (let index = start; index < end; index++) scores[index] /= total;
}
