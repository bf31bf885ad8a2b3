/** Estimates a table's size after preprocessing, so that one that is too large is refused before any work. */
import { countEach, gather, sum } from '../core/arrays.js';
import type { MatrixFormat } from '../core/matrix.js';
import type { ParamValues } from '../core/params.js';
import type { LabelledFeatures } from '../core/table.js';
import { checkResampledSize } from './resample.js';
import { checkEncodedSize } from './steps/one-hot.js';
import { boundsCategories, hasManyCategories, MOST_INDICATORS } from './steps/rare-categories.js';
import { countEncodedClasses } from './steps/target-encoding.js';
import { AUTO_COLUMNS, isTooWide } from './steps/useful-columns.js';

/**
 * Refuses a model whose rows would pass the limit on values once they are encoded or resampled. Where a step will
 * choose among the columns, it is taken to choose the narrowest, so that no job that could run is refused.
 */
export function checkPreparedSize(
  table: LabelledFeatures,
  { train, test }: { train: Int32Array; test: Int32Array },
  { nominal }: MatrixFormat,
  { keepColumns, maxCorrelation = 'none', resample }: ParamValues,
): void {
  const { columns, target } = table;
  const sizes = countEach(gather(target.labels, train), target.classes.length).filter((size) => size > 0);
  // Only a classifier's steps see the labels, and only it has `keepColumns`.
  const leanings = keepColumns !== undefined && boundsCategories(nominal) ? countEncodedClasses(sizes.length) : 0;
  const widths = columns.map((column, at) => {
    if (column.type === 'numeric') return maxCorrelation === 'none' ? 1 : 0;
    return (nominal === 'one-hot' ? countIndicators(table, at) : 1) + (hasManyCategories(column) ? leanings : 0);
  });
  const kept = [...columns.keys()]
    .sort((a, b) => widths[a] - widths[b])
    .slice(0, fewestKept(keepColumns, train.length, columns.length));
  const keptWidths = kept.map((at) => widths[at]);
  checkEncodedSize(
    Math.max(train.length, test.length),
    keptWidths,
    kept.map((at) => columns[at]),
  );
  if (resample === 'smote') checkResampledSize(sizes, sum(keptWidths), target.name);
}

function fewestKept(keepColumns: unknown, rows: number, width: number): number {
  if (typeof keepColumns === 'number') return keepColumns;
  if (keepColumns === 'useful') return 1;
  return keepColumns === 'auto' && isTooWide(rows, width) ? AUTO_COLUMNS : width;
}

function countIndicators({ columns, rows, values }: LabelledFeatures, at: number): number {
  const column = columns[at];
  if (column.type === 'numeric') return 1;
  if (!hasManyCategories(column)) return column.categories.length;
  const sizes = new Int32Array(column.categories.length);
  for (let place = at; place < values.length; place += columns.length) if (values[place] >= 0) sizes[values[place]]++;
  return 1 + sizes.filter((size) => size >= rows / MOST_INDICATORS).length;
}
