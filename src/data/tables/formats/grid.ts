import { sum } from '../../../core/arrays.js';
import { UserError } from '../../../core/errors.js';
import { peek } from '../../input.js';
import { type DecimalMark, markShownBy } from '../numbers.js';
import { errorAt, type Field, nameFields, quote, type Sheet, type SheetOptions, type SheetRow } from '../sheet.js';
import { usualWidth } from './delimited.js';
import { findHeader } from './header.js';
import { findOrangeHeader, prefixedFields } from './orange.js';

/** The layout and the number format are judged from this many opening rows, or fewer of a very wide table. */
const OPENING_ROWS = 1000;
const OPENING_CELLS = 1_000_000;
/** This many numbers that agree settle a column's decimal mark. */
const ENOUGH_VOTES = 10;

const isFilled = (cell: string): boolean => cell.trim() !== '';

/** Finds the table in rows of bare cells, as a text file or a workbook gives them. */
export async function sheetOfGrid(
  grid: AsyncIterable<SheetRow[]>,
  file: string,
  options: SheetOptions,
  delimiter?: string,
): Promise<Sheet> {
  const [head, batches] = await peek(withoutEmptyRows(grid), (seen) => {
    const rows = sum(seen.map((batch) => batch.length));
    return rows > OPENING_ROWS || (rows > 100 && rows * seen[seen.length - 1][0].cells.length > OPENING_CELLS);
  });
  const opening = head.flat().slice(0, OPENING_ROWS);
  if (opening.length === 0) throw new UserError(`${file} is empty.`);
  const orange = options.header === false ? undefined : findOrangeHeader(opening, file);
  const { header, start } = orange ?? findHeader(opening, options, file);
  const data = opening.slice(start);
  const names = columnNames(header, data);
  const fields = orange?.fields ?? prefixedFields(names, file) ?? nameFields(names);
  chooseDecimalMarks(fields, data, file, options.decimal, delimiter);

  const skipped = opening.slice(0, orange ? opening.indexOf(orange.header) : start).filter((row) => row !== header);
  const notes = header ? [] : [`${file} has no header, so its columns are named column1 to column${fields.length}.`];
  if (skipped.length > 0) {
    notes.push(`${file}: skipped what is not data, on line ${skipped.map(({ line }) => line).join(', ')}.`);
  }
  const firstLine = start > 0 ? opening[start - 1].line + 1 : 1;
  return { file, fields, notes, batches: dataRows(batches, { file, fields, notes }, firstLine, header) };
}

async function* withoutEmptyRows(batches: AsyncIterable<SheetRow[]>): AsyncGenerator<SheetRow[]> {
  for await (const batch of batches) {
    const rows = batch.filter(({ cells }) => cells.some(isFilled) && !cells[0].startsWith('```'));
    if (rows.length > 0) yield rows;
  }
}

function columnNames(header: SheetRow | undefined, data: SheetRow[]): string[] {
  const used = (row: SheetRow): number => row.cells.findLastIndex(isFilled) + 1;
  const width = usualWidth(data);
  const regular = data.filter(({ cells }) => cells.length === width);
  const usedWidth = Math.max(0, ...regular.map(used));
  if (!header) return Array(usedWidth).fill('');
  // NumPy writes its header as a comment, and R writes no name above its row names.
  const names = [header.cells[0].replace(/^# /, ''), ...header.cells.slice(1)];
  if (names[0] === '#' && names.length === width + 1) return names.slice(1);
  const hasRowNames = names.length > 1 && names.length === usedWidth - 1 && regular.length === data.length;
  const rowNames = new Set(data.map(({ cells }) => cells[0]).filter((cell) => !markShownBy(cell)));
  if (hasRowNames && rowNames.size === data.length) return ['', ...names];
  return names.slice(0, Math.max(used(header), usedWidth));
}

/** Each column's decimal mark is a majority vote of its numbers, or of the whole file's if they show none. */
function chooseDecimalMarks(
  fields: Field[],
  rows: SheetRow[],
  file: string,
  given: DecimalMark | undefined,
  delimiter: string | undefined,
): void {
  if (given) {
    for (const field of fields) field.decimal = given;
    return;
  }
  const doubts: { row: SheetRow; column: number }[] = [];
  const votes = fields.map((_, column) => {
    let forPoint = 0;
    for (const row of rows) {
      const mark = markShownBy(row.cells[column] ?? '');
      if (mark === 'either') doubts.push({ row, column });
      else if (mark) forPoint += mark === '.' ? 1 : -1;
      if (Math.abs(forPoint) === ENOUGH_VOTES) break;
    }
    return forPoint;
  });
  const markOf = (vote: number): DecimalMark | undefined => (vote > 0 ? '.' : vote < 0 ? ',' : undefined);
  const usual = markOf(sum(votes)) ?? (delimiter === ',' ? '.' : undefined);
  fields.forEach((field, column) => {
    field.decimal = markOf(votes[column]) ?? usual;
  });
  const doubt = doubts.find(
    ({ row, column }) => !fields[column].decimal && (delimiter === ';' || row.cells[column].includes(',')),
  );
  if (doubt) {
    const { row, column } = doubt;
    const problem = `${quote(row.cells[column])} may have a decimal mark or a thousands separator.`;
    throw errorAt(file, row.line, `${problem} Give --decimal . or --decimal ,`, fields[column].name);
  }
}

/** Leaves out comments, repeats of the header and a last row of totals, and refuses a row of another width. */
async function* dataRows(
  batches: AsyncIterable<SheetRow[]>,
  { file, fields, notes }: Omit<Sheet, 'batches'>,
  firstLine: number,
  header: SheetRow | undefined,
): AsyncGenerator<SheetRow[]> {
  const width = fields.length;
  const isHeader = (cells: string[]): boolean =>
    cells[0] === header?.cells[0] && cells.every((cell, column) => cell === header.cells[column]);
  const fitted = (row: SheetRow): SheetRow => {
    const { line, cells } = row;
    if (cells.length === width) return row;
    if (cells.length > width && !cells.slice(width).some(isFilled)) return { line, cells: cells.slice(0, width) };
    const hint =
      cells.length > width ? 'Quote cells that hold the delimiter' : 'Leave a missing value as an empty cell';
    throw errorAt(file, line, `expected ${width} cells, found ${cells.length}. ${hint}, or give --delimiter.`);
  };
  // Only the last row can be totals, so a candidate is held back until another row follows.
  let totals: SheetRow | undefined;
  for await (const batch of batches) {
    const rows: SheetRow[] = [];
    for (const row of batch) {
      const { line, cells } = row;
      if (line < firstLine || (cells.length !== width && cells[0].startsWith('#'))) continue;
      if (isHeader(cells) && !/^[\d\s]*$/.test(cells[0] + cells[width - 1])) continue;
      if (totals) rows.push(fitted(totals));
      totals = looksLikeTotals(cells, width) ? row : undefined;
      if (!totals) rows.push(fitted(row));
    }
    yield rows;
  }
  if (totals) notes.push(`${file}: skipped the totals on line ${totals.line}.`);
}

function looksLikeTotals(cells: string[], width: number): boolean {
  return /^\s*(?:(?:grand )?totals?|sum)\s*(?::\s*)?$/i.test(cells[0]) && cells.filter(isFilled).length < width;
}
