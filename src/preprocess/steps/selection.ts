/** What the steps that drop columns share. They learn the places of the columns that stay. */
import { countClasses, countEach, gather, range, sum } from '../../core/arrays.js';
import type { Step, StepInput } from './step.js';

export const keepingColumns: Pick<Step<Int32Array>, 'apply' | 'keepsInput' | 'columns' | 'undo'> = {
  apply(kept, { rows, width, values }) {
    const narrow = new Float64Array(rows * kept.length);
    for (let start = 0, to = 0; start < values.length; start += width) {
      for (let place = 0; place < kept.length; place++) narrow[to++] = values[start + kept[place]];
    }
    return { rows, width: kept.length, values: narrow };
  },
  keepsInput: true,
  columns: (kept, before) => Array.from(kept, (column) => before[column]),
  undo: (kept, { column, value }) => ({ column: kept[column], value }),
};

/**
 * Each column's dependence on the class, as a z-score: Pearson's chi-squared test on its
 * categories or quantile bins, made normal by the Wilson-Hilferty cube root. A constant column gets -Infinity.
 */
export function relevanceOfColumns(training: StepInput, labels: Int32Array): Float64Array {
  const classSizes = countEach(labels, countClasses(labels));
  return Float64Array.from(training.columns, (own, column) => {
    const values = training.readColumn(column);
    const counts =
      own.type === 'nominal'
        ? countByCategory(values, own.categories.length, labels, classSizes.length)
        : countByBin(values, labels, classSizes);
    return chiSquaredDeviate(counts, classSizes, labels.length);
  });
}

/** `counts` are bins x classes. */
function chiSquaredDeviate(counts: Int32Array, classSizes: Int32Array, rows: number): number {
  const classCount = classSizes.length;
  let [squares, bins] = [0, 0];
  for (let start = 0; start < counts.length; start += classCount) {
    const size = sum(counts.subarray(start, start + classCount));
    if (size === 0) continue;
    bins++;
    for (let label = 0; label < classCount; label++) {
      const expected = (size * classSizes[label]) / rows;
      squares += (counts[start + label] - expected) ** 2 / expected;
    }
  }
  const freedom = (bins - 1) * (classCount - 1);
  if (freedom === 0) return Number.NEGATIVE_INFINITY;
  return (Math.cbrt(squares / freedom) - 1 + 2 / (9 * freedom)) / Math.sqrt(2 / (9 * freedom));
}

/** Bin 0 holds the missing values. */
function countByCategory(values: Float64Array, categories: number, labels: Int32Array, classCount: number): Int32Array {
  const counts = new Int32Array((1 + categories) * classCount);
  for (let row = 0; row < values.length; row++) {
    counts[(values[row] >= 0 ? 1 + values[row] : 0) * classCount + labels[row]]++;
  }
  return counts;
}

const MOST_BINS = 10;

/** Bin 0 holds the missing values, and bin 1 the zeros, which are most of a wide table. */
function countByBin(values: Float64Array, labels: Int32Array, classSizes: Int32Array): Int32Array {
  const classCount = classSizes.length;
  const counts = new Int32Array((2 + MOST_BINS) * classCount);
  counts.set(classSizes, classCount);
  const others: number[] = [];
  for (let row = 0; row < values.length; row++) {
    if (values[row] === 0) continue;
    counts[classCount + labels[row]]--;
    if (Number.isNaN(values[row])) counts[labels[row]]++;
    else others.push(row);
  }
  const edges = quantileEdges(gather(values, others).sort());
  for (const row of others) {
    let bin = 0;
    while (bin < edges.length && values[row] >= edges[bin]) bin++;
    counts[(2 + bin) * classCount + labels[row]]++;
  }
  return counts;
}

/** Where each bin but the first begins. Equal values go to the bin of their middle rank. */
function quantileEdges(sorted: Float64Array): number[] {
  const bins = Math.min(MOST_BINS, Math.round(Math.sqrt(sorted.length) / 2));
  const edges: number[] = [];
  for (let start = 0, end = 1, last = 0; start < sorted.length; start = end++) {
    while (sorted[end] === sorted[start]) end++;
    const bin = Math.floor((bins * (start + end)) / (2 * sorted.length));
    if (start > 0 && bin > last) edges.push(sorted[start]);
    last = bin;
  }
  return edges;
}

/** The columns from the most relevant down; the first of equals first. */
export const byRelevance = (relevance: Float64Array): Int32Array =>
  range(relevance.length).sort((a, b) => relevance[b] - relevance[a] || a - b);
