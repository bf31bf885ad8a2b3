/** Which column of a stream file plays which part, judged from the opening rows. */
import { basename } from 'node:path';
import { UserError } from '../../core/errors.js';
import { SIGNAL_NAMES, type StreamKind } from '../../core/stream.js';
import { isMissing, isPlaceholder } from '../cell-policy.js';
import { isDate } from '../tables/date-forms.js';
import { dateReader } from '../tables/dates.js';
import { isNumber, parseNumber } from '../tables/numbers.js';
import type { TableOptions } from '../tables/options.js';
import { type Field, findField, quote, type Sheet, type SheetRow, unknownField } from '../tables/sheet.js';
import { LIKELY_TARGET_NAMES, plainName, TARGET_NAMES } from '../tables/spellings.js';
import { type ConnectionColumns, findConnection } from './connections.js';

const TIME_NAME = /^(time|timestamp|date|datetime|ts)$/;
const POSITION_NAME = /^(generation|id|uuid|eventid|messageid|index|row|unnamed0)$/;
const ISO_DATE = /^\d{4}-\d\d-\d\d/;

interface Feature {
  column: number;
  /** How many bits a cell holds; 0 for numbers or text. */
  bits: number;
}

export interface StreamColumns {
  kind: StreamKind;
  label: number;
  /** -1 where the file has no such column. */
  time: number;
  signals: number[];
  features: Feature[];
  /** In place of `features`, in a file of network connections. */
  connection?: ConnectionColumns;
  /** Whether the time column holds dates or Unix times. */
  isDated: boolean;
  leftOut: string[];
}

export const isGap = (cell: string): boolean => isMissing(cell.trim()) || isPlaceholder(cell.trim());

/** 0, 1, true or false as a number, and NaN for anything else. */
export function parseBit(cell: string, decimal?: '.' | ','): number {
  const value = parseNumber(cell, decimal);
  if (value === 0 || value === 1) return value;
  const word = cell.trim().toLowerCase();
  return word === 'true' ? 1 : word === 'false' ? 0 : Number.NaN;
}

/** The opening rows of a file, by column. */
interface Sample {
  sheet: Sheet;
  /** The columns' names, without case or punctuation. */
  names: string[];
  cellsOf(column: number): string[];
  /** Its cells without the gaps. */
  filledOf(column: number): string[];
}

export function assignColumns(sheet: Sheet, rows: SheetRow[], options: TableOptions, kind?: StreamKind): StreamColumns {
  const { file, fields } = sheet;
  if (fields[0].unnamed === 'all') {
    throw new UserError(`${file} needs a header, which tells the time, the signals and the label from the features.`);
  }
  const names = fields.map(({ name }) => plainName(name));
  const cellsOf = (column: number) => rows.map(({ cells }) => cells[column].trim());
  const sample: Sample = {
    sheet,
    names,
    cellsOf,
    filledOf: (column) => cellsOf(column).filter((cell) => !isGap(cell)),
  };
  const { ignored, ...roles } = findRoles(sample, options);
  const { label, signals } = roles;
  const others = [...names.keys()].filter((column) => column !== label && !signals.includes(column));
  const candidates = others.filter((column) => !ignored.includes(column));
  const allBut = (used: number[]) =>
    others.filter((column) => !used.includes(column)).map((column) => fields[column].name);

  const connection = kind === 'text' ? undefined : findConnection(candidates, names, cellsOf);
  if (connection)
    return { ...roles, kind: kind ?? 'bits', features: [], connection, leftOut: allBut(connection.columns) };
  if (findConnection([...candidates, label], names, cellsOf)?.columns.includes(label))
    throw new UserError(`${file} has connections but no labels. Add a column "label" that says self or non-self.`);

  const used = candidates.filter((column) => !marksPosition(sample, column));
  if (used.length === 0)
    throw new UserError(`${file} has no column of bits, numbers or text beside ${quote(fields[label].name)}.`);
  const features = inNumberedOrder(used, names).map((column) => ({
    column,
    bits: bitsInCell(sample.filledOf(column), fields[column].decimal),
  }));
  return { ...roles, kind: kind ?? kindOf(sample, features), features, leftOut: allBut(used) };
}

/** The columns of the label, the time and the signals, and those that the user or the file sets aside. */
function findRoles({ sheet, names, filledOf }: Sample, options: TableOptions) {
  const { fields } = sheet;
  function given(name: string): number {
    if (findField(fields, name) < 0) throw unknownField(sheet, name);
    return findField(fields, name);
  }
  const withRole = (role: Field['role']): number[] => [...fields.keys()].filter((at) => fields[at].role === role);

  const usualLabel = [...TARGET_NAMES, ...LIKELY_TARGET_NAMES].find((name) => name !== 'y' && names.includes(name));
  const [stated] = options.target === undefined ? withRole('target') : [given(options.target)];
  const label = stated ?? (usualLabel ? names.indexOf(usualLabel) : names.length - 1);
  const ignored = [...(options.ignore?.map(given) ?? []), ...withRole('aside')];
  const time = names.findIndex((name, column) => TIME_NAME.test(name) && !ignored.includes(column));
  if (time >= 0) checkOldestFirst(filledOf(time), sheet, time);
  const isDated = time >= 0 && !Number.isNaN(unixTimeOf(filledOf(time)[0] ?? '', fields[time].decimal));
  const [pamp, danger, safe] = SIGNAL_NAMES.map((signal) =>
    names.findIndex((name, column) => name === signal && !ignored.includes(column)),
  );
  // The deterministic dendritic cell has no PAMP signal, so a file may leave that one out.
  const signals = danger >= 0 && safe >= 0 ? [pamp, danger, safe] : [];
  return { label, time, isDated, signals, ignored };
}

/** Whether a column says only when or where in the file an event is. An empty one says nothing, and counts too. */
function marksPosition({ sheet, names, filledOf }: Sample, column: number): boolean {
  return (
    TIME_NAME.test(names[column]) ||
    POSITION_NAME.test(names[column]) ||
    (column === 0 && sheet.fields[0].unnamed === 'alone') ||
    filledOf(column).every(isDate)
  );
}

/** Neighbouring bits matter to contiguous matching, so columns numbered as in b0, b1, ... go by their numbers. */
function inNumberedOrder(columns: number[], names: readonly string[]): number[] {
  const stems = new Set(columns.map((column) => names[column].replace(/\d+$/, '')));
  const numberOf = (column: number) => Number(/\d+$/.exec(names[column]));
  return stems.size === 1 ? columns.toSorted((a, b) => numberOf(a) - numberOf(b)) : columns;
}

function kindOf({ sheet: { file, fields }, cellsOf, filledOf }: Sample, features: readonly Feature[]): StreamKind {
  // By majority, so that one stray word among numbers is refused and does not make the stream text.
  const holdsText = ({ column, bits }: Feature) =>
    bits === 0 && 2 * filledOf(column).filter(isNumber).length < filledOf(column).length;
  const holdsBits = ({ column, bits }: Feature) => bits > 1 || (bits > 0 && !cellsOf(column).some(isGap));
  const [text, numeric] = [features.find(holdsText), features.find((feature) => !holdsText(feature))];
  if (text && numeric) {
    const [words, numbers] = [text, numeric].map(({ column }) => quote(fields[column].name));
    const ways = `Leave one sort out with ${basename(file)}:ignore=COLUMN+COLUMN, or read all as words with kind=text`;
    throw new UserError(`${file}: ${words} holds text and ${numbers} holds numbers. ${ways}.`);
  }
  return text ? 'text' : features.every(holdsBits) ? 'bits' : 'numbers';
}

/** 1 for a column of single bits, the length for one of equally long bit strings, and otherwise 0. */
function bitsInCell(cells: string[], decimal?: '.' | ','): number {
  const { length } = cells[0];
  const areStrings = length > 1 && cells.every((cell) => cell.length === length && /^[01]+$/.test(cell));
  if (areStrings && (length > 4 || cells.some((cell) => cell[0] === '0'))) return length;
  return Number(cells.every((cell) => !Number.isNaN(parseBit(cell, decimal))));
}

const readDate = dateReader();

/** Seconds since 1970, from an ISO date (in UTC unless it says otherwise) or Unix time from 1973 on; otherwise NaN. */
export function unixTimeOf(cell: string, decimal?: '.' | ','): number {
  if (ISO_DATE.test(cell)) {
    const { minute, seconds } = readDate(cell);
    return minute / 1000 + seconds;
  }
  const number = parseNumber(cell, decimal);
  return [number, number / 1000].find((seconds) => seconds >= 1e8 && seconds < 1e10) ?? Number.NaN;
}

/** Only numbers and ISO dates have an order that is certain. */
function checkOldestFirst(cells: string[], { file, fields }: Sheet, column: number): void {
  const times = cells.map((cell) =>
    ISO_DATE.test(cell) ? unixTimeOf(cell) : parseNumber(cell, fields[column].decimal),
  );
  if (times[0] > times[times.length - 1] && times.every((time, row) => row === 0 || time <= times[row - 1])) {
    const name = quote(fields[column].name);
    throw new UserError(
      `${file}: ${name} runs backwards. Events are taken in the file's order, so put the oldest first.`,
    );
  }
}
