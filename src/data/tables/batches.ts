import { UserError } from '../../core/errors.js';
import { type Column, type Features, UNSEEN_CATEGORY } from '../../core/table.js';
import { MissingValues } from './cells.js';
import { notANumber } from './column-types.js';
import { parseNumber } from './numbers.js';
import { openSheet } from './open.js';
import type { TableOptions } from './options.js';
import { type Field, matchNames, namesOf, quote, type Sheet } from './sheet.js';
import { categoryKey, isPlaceholder } from './words.js';

export interface Batch {
  features: Features;
  /** The file's other columns, as text. */
  identifiers: { names: string[]; rows: string[][] };
  /** What the reader did that the user should know and has not been told with an earlier batch. */
  notes: string[];
}

type CellReader = (cell: string, line: number) => number;

/**
 * Reads rows against a fitted model's columns, in constant memory. Columns and categories match by name, in any order
 * or letter case. A category that the model never saw becomes UNSEEN_CATEGORY.
 */
export async function* readBatches(
  source: string,
  columns: readonly Column[],
  options: TableOptions = {},
): AsyncGenerator<Batch> {
  const sheet = await openSheet(source, { ...options, expectedNames: namesOf(columns) });
  try {
    yield* batchesOf(sheet, columns, options);
  } finally {
    await sheet.close();
  }
}

async function* batchesOf(sheet: Sheet, columns: readonly Column[], options: TableOptions): AsyncGenerator<Batch> {
  const { file, fields, notes } = sheet;
  const positions = locateColumns(sheet, columns);
  const readers = columns.map((column, at) => cellReader(column, fields[positions[at]], file, options));
  const used = new Set(positions);
  const others = [...fields.keys()].filter((position) => !used.has(position));
  const names = others.map((position) => fields[position].name);
  let isEmpty = true;
  for await (const rows of sheet.batches) {
    if (rows.length === 0) continue;
    isEmpty = false;
    const values = new Float64Array(rows.length * columns.length);
    let filled = 0;
    for (const { cells, line } of rows) {
      for (let at = 0; at < readers.length; at++) values[filled++] = readers[at](cells[positions[at]], line);
    }
    yield {
      features: { columns, rows: rows.length, values },
      identifiers: { names, rows: rows.map(({ cells }) => others.map((position) => cells[position].trim())) },
      notes: notes.splice(0),
    };
  }
  if (isEmpty) throw new UserError(`${file} has no rows of data.`);
}

function locateColumns({ file, fields, notes }: Sheet, columns: readonly Column[]): number[] {
  const hasHeader = fields[0]?.unnamed !== 'all';
  if (!hasHeader && fields.length === columns.length) {
    notes.push(`The columns of ${file} are taken in the model's order.`);
    return [...columns.keys()];
  }
  const positions = matchNames(namesOf(columns), namesOf(fields));
  const lacking = columns.filter((_, at) => positions[at] < 0);
  if (lacking.length === 0) return positions;
  const list = (named: readonly { name: string }[]): string =>
    namesOf(named.slice(0, 10)).map(quote).join(', ') + (named.length > 10 ? ', ...' : '');
  throw new UserError(
    hasHeader
      ? `${file} has no column ${list(lacking)}, which the model needs. It has ${list(fields)}.`
      : `${file} has ${fields.length} columns and no header, and the model takes ${columns.length}: ${list(columns)}. Add a header.`,
  );
}

function cellReader(column: Column, field: Field, file: string, options: TableOptions): CellReader {
  const missing = new MissingValues(field, options.missing);
  if (column.type === 'numeric') {
    return (cell, line) => {
      const value = parseNumber(cell, field.decimal);
      if (!Number.isNaN(value)) return missing.hasNumber(value) ? Number.NaN : value;
      const text = missing.wordOf(cell);
      if (text === undefined || isPlaceholder(text)) return Number.NaN;
      throw notANumber(file, field, { text, line }, false);
    };
  }
  const indexBy = (keyOf: (name: string) => string | number): Map<string | number, number> =>
    new Map(column.categories.map((name, index) => [keyOf(name), index]));
  const [exact, folded, numbered] = [String, categoryKey, parseNumber].map(indexBy);
  numbered.delete(Number.NaN);
  return (cell) => {
    const word = exact.has(cell) ? cell : missing.wordOf(cell);
    if (word === undefined) return Number.NaN;
    return (
      exact.get(word) ??
      folded.get(categoryKey(word)) ??
      numbered.get(parseNumber(word, field.decimal)) ??
      UNSEEN_CATEGORY
    );
  };
}
