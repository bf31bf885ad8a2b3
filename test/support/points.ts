import { Random } from '../../src/core/random.js';

/** Rows as the cell pool takes them. `levels` is 0 for a numeric column, else its number of categories. */
export function pointsOf(rows, levels = rows[0].map(() => 0)) {
  return {
    rows: rows.length,
    width: levels.length,
    values: Float64Array.from(rows.flat()),
    levels: Int32Array.from(levels),
  };
}

export const DISTANCES = ['euclidean', 'manhattan', 'hamming', 'chebyshev'];

export function naiveDistance(distance, levels, a, b) {
  const gaps = a.map((value, i) =>
    levels[i] > 0 || distance === 'hamming' ? +(value !== b[i]) : Math.abs(value - b[i]),
  );
  if (distance === 'chebyshev') return Math.max(...gaps);
  if (distance === 'euclidean') return Math.sqrt(gaps.reduce((total, gap) => total + gap * gap, 0));
  return gaps.reduce((total, gap) => total + gap, 0);
}

/** Three overlapping Gaussian classes in four columns. */
export function overlappingClasses(count, seed = 'classes') {
  const random = new Random(seed);
  const labels = Array.from({ length: count }, (_, row) => 'abc'[row % 3]);
  const rows = labels.map((_, row) => [0, 1, 2, 3].map((column) => random.gaussian() + (column === row % 3 ? 2.5 : 0)));
  return { rows, labels };
}

export function accuracyOf(fitted, { rows, labels }) {
  return fitted.predict(rows).filter((label, row) => label === labels[row]).length / rows.length;
}
