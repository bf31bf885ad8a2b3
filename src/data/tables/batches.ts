import { UserError } from '../../core/errors.js';
import { type Column, type Features, UNSEEN_CATEGORY } from '../../core/table.js';
import { valueReader } from '../cell-policy.js';
import { notANumber } from './column-types.js';
import { locateColumns } from './layout.js';
import { openSheet } from './open.js';
import type { TableOptions } from './options.js';
import { type Field, namesOf, quote, type Sheet, styleOf } from './sheet.js';
import { inUnitOf, type TimedColumn } from './ticks.js';

export interface Batch {
  features: Features;
  /** A cell of the features as it was written. */
  textOf(row: number, column: number): string;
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
  const readers = columns.map((column, at) => cellReader(column, fields[positions[at]], sheet, options));
  if (columns.some((column: TimedColumn, at) => column.takesTicks && fields[positions[at]].ticksPerSecond))
    notes.push(
      "This model is from an earlier version, so it is given them in the file's own unit, as it learned them.",
    );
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
      textOf: (row, at) => inUnitOf(columns[at], fields[positions[at]], rows[row].cells[positions[at]].trim()),
      identifiers: { names, rows: rows.map(({ cells }) => others.map((position) => cells[position].trim())) },
      notes: notes.splice(0),
    };
  }
  if (isEmpty) throw new UserError(`${file} has no rows of data.`);
}

function cellReader(column: Column, field: Field, { file, notes }: Sheet, options: TableOptions): CellReader {
  let isWordNoted = false;
  const read = valueReader(column, styleOf(field, options), (word, number) => {
    if (!isWordNoted) notes.push(`Column ${quote(field.name)} is read as numbers, with ${quote(word)} as ${number}.`);
    isWordNoted = true;
  });
  let isNoted = column.type === 'numeric';
  return (cell, line) => {
    const value = read(inUnitOf(column, field, cell));
    if (value === undefined) throw notANumber(file, field, { text: cell.trim(), line }, false);
    if (!isNoted && value === UNSEEN_CATEGORY) {
      const problem = `${quote(cell.trim())} was not in the training data, and counts as none of its categories`;
      notes.push(`${file}, line ${line}, column ${quote(field.name)}: ${problem}. So does any other new value.`);
      isNoted = true;
    }
    return value;
  };
}
