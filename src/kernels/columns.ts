import { heap } from './heap.js';
import { poolKernel } from './pool.generated.js';

/** Of each column's known values; all are 0 if it has none. */
export interface ColumnSummary {
  low: Float64Array;
  high: Float64Array;
  means: Float64Array;
  counts: Int32Array;
}

export interface ColumnSpread extends ColumnSummary {
  /** The sums of squared deviations from the means. */
  squares: Float64Array;
}

type Matrix = { rows: number; width: number; values: Float64Array };

/** The kernel's figures for two columns, in 64-bit words: see assembly/columns.ts. */
const [LOW, HIGH, TOTAL, COUNT, PAIR_WORDS] = [0, 2, 4, 6, 8];
/** The same places, while squares are added up. */
const [MEAN, CEILING] = [LOW, HIGH];
/** Rows pass through the kernel in batches of about this many values, which stay in the cache. */
const BATCH_VALUES = 4096;

/**
 * A summary of each group of rows, or of them all as one group. It skips NaN, and is exactly the same in any order of
 * the rows.
 */
export function summariseColumns(matrix: Matrix, groups?: Int32Array, groupCount = 1): ColumnSummary[] {
  const { width } = matrix;
  const { figures, placeOf, sweep } = findExtremes(matrix, groups, groupCount);
  sweep(poolKernel().addUp);

  return Array.from({ length: groupCount }, (_, group) => {
    const summary = {
      low: new Float64Array(width),
      high: new Float64Array(width),
      means: new Float64Array(width),
      counts: new Int32Array(width),
    };
    for (let column = 0; column < width; column++) {
      const at = placeOf(group, column);
      const count = heap().integers[(figures.byteOffset >> 2) + 2 * (at + COUNT)];
      if (count === 0) continue;
      summary.counts[column] = count;
      // Adding 0 turns -0 into 0, whichever came first.
      summary.low[column] = figures[at + LOW] + 0;
      summary.high[column] = figures[at + HIGH] + 0;
      summary.means[column] = figures[at + LOW] + figures[at + TOTAL] / count;
    }
    return summary;
  });
}

/** Only the `low` and `high` of that summary, of all the rows, which takes half the time. */
export function extremesOfColumns(matrix: Matrix): Pick<ColumnSummary, 'low' | 'high'> {
  const { figures, placeOf } = findExtremes(matrix, undefined, 1);
  const [low, high] = [new Float64Array(matrix.width), new Float64Array(matrix.width)];
  for (let column = 0; column < matrix.width; column++) {
    const at = placeOf(0, column);
    if (figures[at + LOW] > figures[at + HIGH]) continue;
    low[column] = figures[at + LOW] + 0;
    high[column] = figures[at + HIGH] + 0;
  }
  return { low, high };
}

/** Like `summariseColumns`, with the sums of squares, for a matrix without NaN. */
export function spreadOfColumns(matrix: Matrix, groups: Int32Array, groupCount: number): ColumnSpread[] {
  const summaries = summariseColumns(matrix, groups, groupCount);
  const { figures, placeOf, sweep } = startFigures(matrix, groups, groupCount);
  for (const [group, { low, high, means }] of summaries.entries()) {
    for (let column = 0; column < matrix.width; column++) {
      figures[placeOf(group, column) + MEAN] = means[column];
      figures[placeOf(group, column) + CEILING] = 2 * matrix.rows * (high[column] - low[column]) ** 2;
    }
  }
  sweep(poolKernel().addUpSquares);
  return summaries.map((summary, group) => ({
    ...summary,
    squares: summary.means.map((_, column) => figures[placeOf(group, column) + TOTAL]),
  }));
}

function findExtremes(matrix: Matrix, groups: Int32Array | undefined, groupCount: number) {
  const started = startFigures(matrix, groups, groupCount);
  const { figures, sweep } = started;
  for (let pair = 0; pair < figures.length; pair += PAIR_WORDS) {
    figures[pair + LOW] = figures[pair + LOW + 1] = Infinity;
    figures[pair + HIGH] = figures[pair + HIGH + 1] = -Infinity;
  }
  sweep(poolKernel().widenExtremes);
  return started;
}

/** Zeroed figures in the kernel's memory. `sweep` hands every row to one of the kernel's passes over them. */
function startFigures({ rows, width, values }: Matrix, groups: Int32Array | undefined, groupCount: number) {
  const batchRows = Math.min(rows, Math.ceil(BATCH_VALUES / Math.max(1, width)));
  const groupWords = Math.ceil(width / 2) * PAIR_WORDS;
  const { address } = heap().lease(8 * (groupCount * groupWords + batchRows * (width + 1) + 1));
  const figures = new Float64Array(heap().floats.buffer, address, groupCount * groupWords).fill(0);
  const batch = new Float64Array(figures.buffer, address + figures.byteLength, batchRows * width + 1);
  const batchGroups = new Int32Array(figures.buffer, batch.byteOffset + batch.byteLength, batchRows).fill(0);
  return {
    figures,
    placeOf: (group: number, column: number) => group * groupWords + (column >> 1) * PAIR_WORDS + (column & 1),
    sweep(pass: ReturnType<typeof poolKernel>['addUp']) {
      for (let first = 0; first < rows; first += batchRows) {
        const end = Math.min(rows, first + batchRows);
        batch.set(values.subarray(first * width, end * width));
        if (groups) batchGroups.set(groups.subarray(first, end));
        pass(batch.byteOffset, batchGroups.byteOffset, end - first, width, address, 2 * rows);
      }
    },
  };
}
