/** The cost of reading a module or a commit: one column, or the sum of several, whether or not they are features. */
import { UserError } from '../../core/errors.js';
import { listedColumns, type RawTable } from './cells.js';
import { typeOf } from './column-types.js';
import type { Feature } from './features.js';
import { matchNames, quote } from './sheet.js';

/** The names in `la+ld` or `la,ld`, unless one of the `columns` is called just that. */
export function effortNames(effort: string | readonly string[] = [], columns: readonly string[]): string[] {
  return [effort]
    .flat()
    .flatMap((text) => (matchNames([text], columns)[0] >= 0 ? text : text.split(/[+,]/).map((name) => name.trim())));
}

/** Whether a table has all these columns, as whole numbers. Copies of a data set may have them scaled or as ratios. */
export function countLines(table: RawTable, names: string | string[]): boolean {
  const counts = listedColumns(table, [names]).filter(
    ({ numbers, wordCount, numberCount }) =>
      wordCount === 0 && numberCount > 0 && !numbers.some((value) => value < 0 || value % 1),
  );
  return counts.length === [names].flat().length;
}

/** The effort of the given rows. A missing part counts as 0. */
export function readEffort(table: RawTable, names: string | string[], rows: Int32Array): Float64Array {
  const sums = new Float64Array(rows.length);
  for (const cells of listedColumns(table, [names])) {
    const numbers = cells.byRow(cells.numbers);
    if (typeOf([cells], []) !== 'numeric' || numbers.some((value) => value < 0)) {
      throw new UserError(`${table.file}: the effort ${quote(cells.field.name)} must hold numbers, none below 0.`);
    }
    for (let at = 0; at < rows.length; at++) sums[at] += numbers[rows[at]] || 0;
  }
  return sums;
}

/** Shows the `size` baseline what to rank by, if it can see every part of the effort. */
export function markEffort(table: RawTable, features: readonly Feature[], names?: string | string[]): void {
  const columns = listedColumns(table, [names]).map(
    (cells) => features.find(({ parts }) => parts[0] === cells)?.column,
  );
  if (columns.every((column) => column?.type === 'numeric')) for (const column of columns) column.isSize = true;
}
