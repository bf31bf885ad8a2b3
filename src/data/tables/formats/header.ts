import { UserError } from '../../../core/errors.js';
import { isMissing, isPlaceholder } from '../../cell-policy.js';
import { isNumber } from '../numbers.js';
import { errorAt, matchNames, type SheetOptions, type SheetRow } from '../sheet.js';
import { fold, plainName, TARGET_NAMES } from '../spellings.js';
import { usualWidth } from './delimited.js';

export interface Opening {
  header?: SheetRow;
  /** The position of the first row of data. */
  start: number;
}

/** How far down a title and export details may push the header. */
const SEARCHED_ROWS = 50;
const PROFILED_ROWS = 40;

const isTargetName = (cell: string): boolean => TARGET_NAMES.includes(plainName(cell));
const filledCells = ({ cells }: SheetRow): string[] => cells.filter((cell) => cell.trim() !== '');
const hasValue = (cell = ''): boolean => !isMissing(cell.trim()) && !isPlaceholder(cell.trim());

/** Finds the header and the first row of data among the opening rows, skipping any title and row of units. */
export function findHeader(rows: SheetRow[], { header: given, expectedNames }: SheetOptions, file: string): Opening {
  if (given === true) return { header: rows[0], start: 1 };
  if (typeof given === 'number') {
    const position = rows.findIndex(({ line }) => line === given);
    if (position < 0) throw new UserError(`${file}: line ${given} is empty or missing, so it cannot be the header.`);
    return { header: rows[position], start: position + 1 };
  }
  const body = new Body(rows);
  const first = Math.max(
    0,
    rows.findIndex((row) => body.isWide(row)),
  );
  if (given === false) return { start: body.dataStart(first) };

  const headings: number[] = [];
  for (let at = first; at < Math.min(rows.length, SEARCHED_ROWS); at++) {
    if (!body.isWide(rows[at]) && !(headings.length > 0 && body.isHeading(rows[at], false))) continue;
    const isExpected =
      expectedNames && headings.length === 0 && !matchNames(expectedNames, rows[at].cells).includes(-1);
    if (!isExpected && !body.isHeading(rows[at], headings.length === 0)) break;
    headings.push(at);
  }
  if (headings.length === 0) {
    if (!body.mayBeHeader(rows[first])) return { start: body.dataStart(first) };
    const { line } = rows[first];
    throw errorAt(file, line, `this may be column names or data. Give --header ${line} or --no-header.`);
  }
  // Group names above the header and units below it have gaps and repeats, where the header has neither.
  const merit = (at: number): number =>
    new Set(filledCells(rows[at])).size + (rows[at].cells.some(isTargetName) ? body.width : 0);
  const best = headings.reduce((a, b) => (merit(b) > merit(a) ? b : a));
  const isDecoration = (at: number): boolean => at === best || body.hasUnits(rows[at]);
  return { header: rows[best], start: (headings.findLast((at) => at >= best && isDecoration(at)) ?? best) + 1 };
}

/** What the data look like, judged from the last of the opening rows. */
class Body {
  readonly width: number;
  private readonly data: SheetRow[];
  private readonly numeric: number[] = [];
  private readonly textual: number[] = [];

  constructor(private readonly rows: SheetRow[]) {
    const several = rows.filter(({ cells }) => cells.length > 1);
    this.width = usualWidth(several.length > 1 ? several : rows);
    this.data = rows.filter(({ cells }) => cells.length === this.width);
    const profiled = this.data.slice(this.data.length > 2 ? 1 : -1).slice(-PROFILED_ROWS);
    for (let column = 0; column < this.width; column++) {
      const values = profiled.map(({ cells }) => cells[column]).filter(hasValue);
      if (values.length > 0)
        (2 * values.filter(isNumber).length >= values.length ? this.numeric : this.textual).push(column);
    }
  }

  /** Whether a row spans the table, as a title or a comment does not. */
  isWide(row: SheetRow): boolean {
    const used = this.numeric.length + this.textual.length;
    if (/^(#|sep=)/i.test(row.cells[0]) && row.cells.length !== this.width) return false;
    const isIndexed = row.cells[0].trim() === '' && row.cells.length === this.width;
    return 2 * (filledCells(row).length + Number(isIndexed)) > used;
  }

  isHeading(row: SheetRow, isFirst: boolean): boolean {
    const cells = this.aligned(row);
    const values = this.numeric.map((column) => cells[column]).filter(hasValue);
    const words = values.filter((cell) => !isNumber(cell)).length;
    const repeated = this.textual.filter((column) => this.recurs(row, column)).length;
    const isDashes = filledCells(row).every((cell) => /^[-–\s]+$/.test(cell));
    if (!isFirst) return isDashes || (words > 0 && words === values.length && repeated === 0);
    if (2 * words > values.length || (words > 0 && 2 * words === values.length && repeated === 0)) return true;
    if (cells.some((cell, column) => isTargetName(cell) && !this.recurs(row, column))) return true;
    // pandas numbers the columns of a frame that has no names.
    const counted = filledCells(row);
    if (counted.length > 2 && counted.every((cell, position) => cell.trim() === String(position))) return true;
    return this.numeric.length === 0 && 2 * repeated < this.textual.length;
  }

  /** Numbers can be names too, such as wavelengths; then the labels below do not include the one in this row. */
  mayBeHeader(row: SheetRow): boolean {
    const labelColumns = this.textual.filter(
      (column) => 4 * new Set(this.data.map(({ cells }) => cells[column])).size <= this.data.length,
    );
    const isNovel = (column: number): boolean => hasValue(row.cells[column]) && !this.recurs(row, column);
    return labelColumns.length > 0 && labelColumns.every(isNovel) && new Set(row.cells).size === row.cells.length;
  }

  /** One word among the numbers could as well be a mistake in the first row of data. */
  hasUnits(row: SheetRow): boolean {
    const isBare = this.textual.every((column) => !hasValue(row.cells[column]));
    return isBare || this.numeric.filter((column) => hasValue(row.cells[column])).length > 1;
  }

  /** Without a header, the rows just above the first wide one are data with gaps if they have a number or a label. */
  dataStart(firstWide: number): number {
    let start = firstWide;
    while (start > 0 && this.isSparseData(this.rows[start - 1])) start--;
    return start;
  }

  private isSparseData(row: SheetRow): boolean {
    const fits = (column: number): boolean => !hasValue(row.cells[column]) || isNumber(row.cells[column]);
    const known = (column: number): boolean => !hasValue(row.cells[column]) || this.recurs(row, column);
    return row.cells.length === this.width && this.numeric.every(fits) && this.textual.every(known);
  }

  /** R writes no name above its row names. */
  private aligned({ cells }: SheetRow): string[] {
    return cells.length === this.width - 1 ? ['', ...cells] : cells;
  }

  private recurs(row: SheetRow, column: number): boolean {
    const value = fold(row.cells[column] ?? '');
    // Concatenated files repeat their header, so copies of this row do not count.
    const isCopy = (other: SheetRow): boolean => other.cells.every((cell, at) => cell === row.cells[at]);
    return value !== '' && this.data.some((other) => fold(other.cells[column] ?? '') === value && !isCopy(other));
  }
}
