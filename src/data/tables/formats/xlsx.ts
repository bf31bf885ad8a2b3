import { zipSync } from 'fflate';
import { readSheet } from 'read-excel-file/node';
import { sum } from '../../../core/arrays.js';
import { messageOf, UserError, unknownChoice } from '../../../core/errors.js';
import { checkLimit } from '../../../core/limits.js';
import { readWhole } from '../../input.js';
import type { Member } from '../../zip.js';
import {
  findField,
  namesOf,
  quote,
  quoteSome,
  type Sheet,
  type SheetOptions,
  type SheetRow,
  textOfValue,
} from '../sheet.js';
import { sheetOfGrid } from './grid.js';
import { hasBrokenAddress, placeOf, type SheetPart, type Survey, sheetParts, surveySheet } from './xlsx-parts.js';

/**
 * read-excel-file allocates every cell up to the last one with a value. Beyond this many, they must be in proportion to
 * the sheet's XML: one for each character, which allows a table that is about 97% empty.
 */
const FREE_CELLS = 4_000_000;
const MOST_CELLS = 20_000_000;
/** A row's array takes the memory of this many cells, however short it is. */
const SHORTEST_ROW = 16;
/** Excel keeps a duration or a time of day as a date just after its first day. */
const LONGEST_DURATION_MS = 1000 * 86_400_000;

/** Reads the chosen sheet, or the only one that holds a table. */
export async function readWorkbook(members: Member[], file: string, options: SheetOptions): Promise<Sheet> {
  const wanted = members.filter(({ name }) => /\.(?:xml|rels)$/.test(name));
  checkLimit('workbookBytes', sum(wanted.map(({ size }) => size)), `bytes in the workbook ${file}, once unpacked`);
  const parts = new Map<string, Buffer>();
  for (const { name, bytes } of wanted) parts.set(name, await readWhole(bytes(), file));
  const textOf = (path: string): string => String(parts.get(path) ?? '');
  const { position, survey, xml } = chooseSheet(sheetParts(textOf), file, options.sheet);
  const refuse = (error: unknown): never => {
    throw new UserError(`${file} cannot be read as an .xlsx workbook (${messageOf(error)}). Save the table as CSV.`);
  };
  if (hasBrokenAddress(xml)) refuse('the address of a cell is damaged');
  checkExtent(survey, xml.length, file);
  // The reader does not bound what it unpacks and can wait forever on a damaged zip, so it gets a fresh one.
  const repacked = Buffer.from(zipSync(Object.fromEntries(parts), { level: 0 }));
  const grid: unknown[][] = await readSheet(repacked, position).catch(refuse);
  if (!fillMerged(grid, survey.merges)) refuse('its merged cells overlap');
  const epoch = /date1904=["']1/.test(textOf('xl/workbook.xml')) ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
  const durations = convertDurations(grid, epoch);

  const { decimal = '.' } = options;
  async function* rows(): AsyncGenerator<SheetRow[]> {
    yield grid.flatMap((values, index) =>
      values.some((value) => value !== null)
        ? { line: index + 1, cells: values.map((value) => cellOf(value, decimal)) }
        : [],
    );
  }
  const sheet = await sheetOfGrid(rows(), file, { ...options, decimal });
  sheet.notes.push(...notesOn(survey).map((note) => `${file}: ${note}.`));
  const names = namesOf(durations.flatMap((column) => sheet.fields[column] ?? []));
  if (names.length > 0) sheet.notes.push(`Durations and times of day are read as seconds: ${quoteSome(names)}.`);
  return sheet;
}

function chooseSheet(parts: SheetPart[], file: string, chosen: string | undefined): SheetPart & { survey: Survey } {
  const sheets = parts.map((part) => ({ ...part, survey: surveySheet(part.xml) }));
  if (sheets.length === 0) throw new UserError(`${file} is a workbook without a sheet of cells.`);
  if (chosen !== undefined) {
    const sheet = sheets[findField(sheets, chosen)];
    if (!sheet) throw unknownChoice(`sheet of ${file}`, chosen, namesOf(sheets));
    return sheet;
  }
  const tables = sheets.filter(({ survey }) => placeOf(survey.lowest).row > 1 && placeOf(survey.rightmost).column > 1);
  if (tables.length > 1) {
    const names = namesOf(tables).map(quote).join(', ');
    throw new UserError(`${file} has tables on several sheets: ${names}. Choose one with --sheet.`);
  }
  return tables[0] ?? sheets[0];
}

function checkExtent({ lowest, rightmost }: Survey, characters: number, file: string): void {
  const [{ row }, { column }] = [placeOf(lowest), placeOf(rightmost)];
  if (row * column <= MOST_CELLS && row * Math.max(column, SHORTEST_ROW) <= FREE_CELLS + characters) return;
  const places = [...new Set([lowest, rightmost])].join(' and ');
  throw new UserError(`${file} has cells as far off as ${places}. Clear those outside the table, or save it as CSV.`);
}

/**
 * Copies a merged cell's value downwards only: a title that was merged across the columns would pass for their names.
 * False if the merges cover more cells than there are.
 */
function fillMerged(grid: unknown[][], merges: string[]): boolean {
  let cellsLeft = grid.length * (grid[0]?.length ?? 0);
  for (const merge of merges) {
    const [first, last = first] = merge.split(':').map(placeOf);
    const value = grid[first.row - 1]?.[first.column - 1];
    if (value === undefined || value === null) continue;
    const below = grid.slice(first.row, last.row);
    cellsLeft -= below.length;
    if (cellsLeft < 0) return false;
    for (const row of below) row[first.column - 1] ??= value;
  }
  return true;
}

/** Turns the columns of durations into seconds, and gives their positions. */
function convertDurations(grid: unknown[][], epoch: number): number[] {
  const isDuration: boolean[] = [];
  for (const row of grid) {
    row.forEach((value, column) => {
      if (value instanceof Date)
        isDuration[column] = (isDuration[column] ?? true) && +value - epoch < LONGEST_DURATION_MS;
    });
  }
  const columns = isDuration.flatMap((holdsDurations, column) => (holdsDurations ? column : []));
  for (const row of grid) {
    for (const column of columns) {
      // The reader rounds down to a millisecond, which can make 59.999 of 60.
      if (row[column] instanceof Date) row[column] = Math.round((+row[column] - epoch) / 10) / 100;
    }
  }
  return columns;
}

function notesOn({ errors, uncalculated, merges }: Survey): string[] {
  const some = ([first, ...others]: string[]): string =>
    first + (others.length > 0 ? ` and ${others.length} more` : '');
  const recalculate = 'To get the results, open the workbook in a spreadsheet and save it';
  return [
    errors.length > 0 && `errors such as #DIV/0! are read as missing values, in ${some(errors)}`,
    uncalculated.length > 0 &&
      `formulas without a saved result are read as missing values, in ${some(uncalculated)}. ${recalculate}`,
    merges.length > 0 && `merged cells give their value to each row of their first column, in ${some(merges)}`,
  ].filter((note) => note !== false);
}

/** Numbers are written with the same decimal mark as those that were typed as text. */
function cellOf(value: unknown, decimal: string): string {
  return typeof value === 'number' ? String(value).replace('.', decimal) : textOfValue(value);
}
