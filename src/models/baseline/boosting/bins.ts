/** Turns each value into one of 256 bins, so that a split is found from a histogram. */

import type { FeatureMatrix } from '../../../core/matrix.js';
import type { Paths } from '../../../core/paths.js';
import { inPieces } from '../../../core/pieces.js';

/** See kernels/assembly/boost-table.ts. */
const [MISSING_BIN, MOST_CATEGORIES] = [255, 128];
/** More rows than this hardly move a quantile. */
const QUANTILE_ROWS = 20_000;

/** For each numeric column, the highest value of each bin but the last. A nominal column has none. */
export type BinEdges = Float64Array[];

export interface BinnedRows {
  rows: number;
  /** Each column's bins. */
  columns: Uint8Array[];
  /** Each column's number of bins, negated if it is nominal. */
  binCounts: Int32Array;
}

export function fitBinEdges(matrix: FeatureMatrix): BinEdges {
  const { rows, width, values, levels } = matrix;
  const count = Math.min(rows, QUANTILE_ROWS);
  const known = new Float64Array(count);
  return inPieces(matrix, width, (column) => {
    let size = 0;
    for (let drawn = 0; levels[column] === 0 && drawn < count; drawn++) {
      const value = values[Math.floor((drawn * rows) / count) * width + column];
      if (!Number.isNaN(value)) known[size++] = value;
    }
    return edgesOf(known.subarray(0, size).sort());
  });
}

/** Each value has a bin of its own while there are enough. Else the bins share the rows evenly. */
function edgesOf(sorted: Float64Array): Float64Array {
  let gapsLeft = 0;
  for (let row = 1; row < sorted.length; row++) gapsLeft += Number(sorted[row] > sorted[row - 1]);
  const edges: number[] = [];
  for (let row = 1, start = 0; row < sorted.length && edges.length + 1 < MISSING_BIN; row++) {
    const [low, high] = [sorted[row - 1], sorted[row]];
    if (low === high) continue;
    const binsLeft = MISSING_BIN - edges.length;
    const share = (sorted.length - start) / binsLeft;
    const isNextCommon = sorted[row + Math.ceil(share)] === high;
    if (gapsLeft-- >= binsLeft && row - start < share && !isNextCommon) continue;
    const halfway = low / 2 + high / 2;
    edges.push(halfway < high ? halfway : low);
    start = row;
  }
  return Float64Array.from(edges);
}

/** A category that training never saw has the bin after the others. */
export function binRows(matrix: FeatureMatrix, edges: BinEdges): BinnedRows {
  const { rows, width, values, levels } = matrix;
  const binCounts = levels.map((count, column) =>
    count > 0 ? -Math.min(count + 1, MOST_CATEGORIES) : edges[column].length + 1,
  );
  const columns = inPieces(matrix, width, (column) => {
    const bins = new Uint8Array(rows);
    const own = edges[column];
    for (let row = 0; row < rows; row++) {
      const value = values[row * width + column];
      bins[row] = levels[column] > 0 ? Math.min(value, -binCounts[column] - 1) : binOf(value, own);
    }
    return bins;
  });
  return { rows, columns, binCounts };
}

/** The stops of each path as binned rows. Only its two ends are binned, and a column is then runs of their two bins. */
export function* binPaths({ rows, baselines, paths }: Paths, edges: BinEdges): Generator<BinnedRows> {
  const [from, to] = [baselines, rows].map((matrix) => binRows(matrix, edges));
  for (const [path, { columns: changes, ends }] of paths.entries()) {
    const room = new Uint8Array(rows.width * ends.length);
    const columns = from.columns.map((bins, at) =>
      room.subarray(at * ends.length, (at + 1) * ends.length).fill(bins[path]),
    );
    for (let stop = 0, change = 0; stop < ends.length; stop++) {
      for (; change < ends[stop]; change++) {
        const column = changes[change];
        columns[column].fill(from.columns[column][path] + to.columns[column][path] - columns[column][stop], stop);
      }
    }
    yield { rows: ends.length, columns, binCounts: from.binCounts };
  }
}

function binOf(value: number, edges: Float64Array): number {
  if (Number.isNaN(value)) return MISSING_BIN;
  let bin = 0;
  for (let span = edges.length + 1; span > 1; span -= span >> 1) {
    bin += (span >> 1) * Number(edges[bin + (span >> 1) - 1] < value);
  }
  return bin;
}
