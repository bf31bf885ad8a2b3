import { UserError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Column } from '../../core/table.js';
import { categorise } from './categories.js';
import { type ColumnValues, listedColumns, type RawColumn, type RawTable } from './cells.js';
import { readWordsAsNumbers, typeOf } from './column-types.js';
import type { TableOptions } from './options.js';
import { listSome, matchNames, namesOf } from './sheet.js';

const TILE = { rows: 256, columns: 64 };

export interface Feature {
  column: Column;
  /** One for each file. */
  parts: RawColumn[];
  /** For each file, each entry's number or category. */
  values: ColumnValues[];
}

/** For each column of the first table but its target, that column in every table that has it. */
export function shareColumns(
  tables: RawTable[],
  targets: (RawColumn | undefined)[],
  options: TableOptions,
  notes: string[],
): RawColumn[][] {
  const candidates = tables.map(({ columns }, index) => columns.filter((cells) => cells !== targets[index]));
  const names = candidates.map((columns) => namesOf(columns.map(({ field }) => field)));
  const shared = candidates[0].map((cells) => [cells]);
  for (let index = 1; index < tables.length; index++) {
    const [first, table] = [tables[0], tables[index]];
    const named = matchNames(names[0], names[index]);
    const [kind, otherKind] = [first, table].map(({ fields }) => fields[0].unnamed);
    const isOneNumbered = (kind === 'numbered') !== (otherKind === 'numbered') && named.includes(-1);
    const byPosition = kind === 'all' || otherKind === 'all' || isOneNumbered;
    if (byPosition && first.fields.length !== table.fields.length) {
      const widths = `${first.file} has ${first.fields.length} columns and ${table.file} has ${table.fields.length}`;
      throw new UserError(`${widths}. Without a header in each, they cannot be matched.`);
    }
    const positions = byPosition ? [...names[0].keys()] : named;
    for (const [column, position] of positions.entries()) {
      if (position >= 0) shared[column].push(candidates[index][position]);
    }
    const unwanted = new Set(listedColumns(table, [options.ignore]));
    const matched = new Set(positions);
    const extra = names[index].filter((_, at) => !matched.has(at) && !unwanted.has(candidates[index][at]));
    const lacking = names[0].filter((_, column) => positions[column] < 0);
    if (lacking.length > 0) notes.push(`Left out, as ${table.file} lacks them: ${listSome(lacking)}.`);
    if (extra.length > 0) notes.push(`Left out, as ${first.file} lacks them: ${listSome(extra)}.`);
  }
  return shared;
}

/**
 * A column that is constant within each file is left out. If the files differ, it would only name the file. With
 * `trainsOnFirst`, the first file alone decides that and the type, as it does for a model that is trained and saved.
 */
export function readFeature(
  parts: RawColumn[],
  options: TableOptions,
  notes: string[],
  { keepsConstant, trainsOnFirst }: { keepsConstant: boolean; trainsOnFirst: boolean },
): Feature | 'constant' {
  const { name, ticksPerSecond } = parts[0].field;
  const deciding = trainsOnFirst ? parts.slice(0, 1) : parts;
  const hasGaps = (known: number, { rows }: RawColumn): boolean => known > 0 && known < rows;
  const isConstant = deciding.every((cells) => cells.variety(2) < 2 && !hasGaps(cells.filled, cells));
  const isAlikeInAll = (): boolean => new Set(deciding.flatMap((cells) => cells.textsOf([0]))).size === 1;
  if (isConstant && !(keepsConstant && parts[0].filled > 0 && isAlikeInAll())) return 'constant';
  // A model remembers the user's words for "missing", or it would take -999 for a number when it predicts.
  const named = {
    name,
    ...(options.missing && { missing: options.missing }),
    ...(ticksPerSecond && { ticksPerSecond }),
  };
  if (typeOf(deciding, notes) === 'numeric') {
    const seen = new Set(deciding.flatMap((cells) => [...cells.distinctNumbers(3)]));
    const isFlag = seen.size === 2 && seen.has(0) && seen.has(1);
    const column: Column = { ...named, type: 'numeric', ...(isFlag && { isFlag }) };
    for (const cells of parts) readWordsAsNumbers(cells, column, notes);
    const values = parts.map((cells) => cells.numbers);
    const numeric: Feature = { column, parts, values };
    if (isConstant) return numeric;
    const numbers = deciding.map((cells) => cells.distinctNumbers(2));
    if (numbers.every(({ size }, at) => size < 2 && !hasGaps(parts[at].numberCount, parts[at]))) return 'constant';
    const [only, other] = new Set(numbers.flatMap((distinct) => [...distinct]));
    if (other !== undefined) return numeric;
    // One number and blanks say "present" or "missing", which filling the blanks with the mean would erase.
    const levels = [...new Set([only, ...parts.flatMap((cells) => [...cells.distinctNumbers(LIMITS.categories)])])];
    const levelOf = new Map(levels.map((value, level) => [value, level]));
    const codes = values.map((column) => Int32Array.from(column, (value) => levelOf.get(value) ?? -1));
    return { column: { ...named, type: 'nominal', categories: levels.map(String) }, parts, values: codes };
  }
  const categories = categorise(parts, 'categories', options.keepCase);
  const isOneCategory = categories.names.length < 2 && !parts.some((cells) => hasGaps(cells.filled, cells));
  if (isOneCategory && !keepsConstant) return 'constant';
  notes.push(...categories.notes);
  return { column: { ...named, type: 'nominal', categories: categories.names }, parts, values: categories.codes };
}

/** The given rows of one file, row by row. */
export function featureMatrix(features: readonly Feature[], file: number, rows: Int32Array): Float64Array {
  const width = features.length;
  const matrix = new Float64Array(rows.length * width);
  // Copying a tile at a time keeps the part being written in the cache, and few columns of a sparse file filled out.
  for (let left = 0; left < width; left += TILE.columns) {
    const sources = features
      .slice(left, left + TILE.columns)
      .map(({ parts, values }) => parts[file].byRow(values[file]));
    for (let top = 0; top < rows.length; top += TILE.rows) {
      const bottom = Math.min(rows.length, top + TILE.rows);
      sources.forEach((source, at) => {
        const missing = source instanceof Int32Array ? -1 : Number.NaN;
        for (let row = top; row < bottom; row++) {
          const value = source[rows[row]];
          if (value !== 0) matrix[row * width + left + at] = value === missing ? Number.NaN : value;
        }
      });
    }
  }
  return matrix;
}
