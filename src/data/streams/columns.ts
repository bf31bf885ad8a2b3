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

export interface StreamColumns {
  kind: StreamKind;
  label: number;
  /** -1 where the file has no such column. */
  time: number;
  signals: number[];
  /** `bits` is how many a cell holds, if the column holds bits. */
  features: { column: number; bits: number }[];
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

export function assignColumns(sheet: Sheet, rows: SheetRow[], options: TableOptions, kind?: StreamKind): StreamColumns {
  const { file, fields } = sheet;
  if (fields[0].unnamed === 'all') {
    throw new UserError(`${file} needs a header, which tells the time, the signals and the label from the features.`);
  }
  const names = fields.map(({ name }) => plainName(name));
  const cellsOf = (column: number) => rows.map(({ cells }) => cells[column].trim());
  const filledOf = (column: number) => cellsOf(column).filter((cell) => !isGap(cell));
  function given(name: string): number {
    if (findField(fields, name) < 0) throw unknownField(sheet, name);
    return findField(fields, name);
  }

  const usualLabel = [...TARGET_NAMES, ...LIKELY_TARGET_NAMES].find((name) => name !== 'y' && names.includes(name));
  const withRole = (role: Field['role']): number[] => [...fields.keys()].filter((at) => fields[at].role === role);
  const [stated] = options.target === undefined ? withRole('target') : [given(options.target)];
  const label = stated ?? (usualLabel ? names.indexOf(usualLabel) : names.length - 1);
  const ignored = [...(options.ignore?.map(given) ?? []), ...withRole('aside')];
  const time = names.findIndex((name, column) => TIME_NAME.test(name) && !ignored.includes(column));
  if (time >= 0) checkOldestFirst(filledOf(time), sheet, time);
  // The deterministic dendritic cell has no PAMP signal, so a file may leave that one out.
  const named = SIGNAL_NAMES.map((signal) =>
    names.findIndex((name, column) => name === signal && !ignored.includes(column)),
  );
  const signals = named[1] >= 0 && named[2] >= 0 ? named : [];

  const others = [...names.keys()].filter((column) => column !== label && !signals.includes(column));
  const isDated = time >= 0 && !Number.isNaN(unixTimeOf(filledOf(time)[0] ?? '', fields[time].decimal));
  const roles = { label, time, isDated, signals };
  const namesOf = (columns: number[]) => columns.map((column) => fields[column].name);
  const candidates = others.filter((column) => !ignored.includes(column));
  const connection = kind === 'text' ? undefined : findConnection(candidates, names, cellsOf);
  if (!connection && findConnection([...candidates, label], names, cellsOf)?.columns.includes(label))
    throw new UserError(`${file} has connections but no labels. Add a column "label" that says self or non-self.`);
  if (connection) {
    const leftOut = namesOf(others.filter((column) => !connection.columns.includes(column)));
    return { ...roles, kind: kind ?? 'bits', features: [], connection, leftOut };
  }

  const isLeftOut = (column: number) =>
    ignored.includes(column) ||
    TIME_NAME.test(names[column]) ||
    POSITION_NAME.test(names[column]) ||
    (column === 0 && fields[0].unnamed === 'alone') ||
    filledOf(column).every(isDate);
  const leftOut = others.filter(isLeftOut);
  const features = others
    .filter((column) => !leftOut.includes(column))
    .map((column) => ({ column, bits: bitsInCell(filledOf(column), fields[column].decimal) }));
  if (features.length === 0)
    throw new UserError(`${file} has no column of bits, numbers or text beside ${quote(fields[label].name)}.`);

  // By majority, so that one stray word among numbers is refused and does not make the stream text.
  const holdsText = ({ column, bits }: (typeof features)[number]) =>
    bits === 0 && 2 * filledOf(column).filter(isNumber).length < filledOf(column).length;
  const holdsBits = ({ column, bits }: (typeof features)[number]) =>
    bits > 1 || (bits > 0 && !cellsOf(column).some(isGap));
  const [text, numeric] = [features.find(holdsText), features.find((feature) => !holdsText(feature))];
  if (kind === undefined && text && numeric) {
    const [words, numbers] = [text, numeric].map(({ column }) => quote(fields[column].name));
    const ways = `Leave one sort out with ${basename(file)}:ignore=COLUMN+COLUMN, or read all as words with kind=text`;
    throw new UserError(`${file}: ${words} holds text and ${numbers} holds numbers. ${ways}.`);
  }
  kind ??= text ? 'text' : features.every(holdsBits) ? 'bits' : 'numbers';
  // Neighbouring bits matter to contiguous matching, so columns numbered as in b0, b1, ... go by their numbers.
  const numberOf = ({ column }: { column: number }) => Number(/\d+$/.exec(names[column]));
  if (new Set(features.map(({ column }) => names[column].replace(/\d+$/, ''))).size === 1) {
    features.sort((first, second) => numberOf(first) - numberOf(second));
  }
  return { ...roles, kind, features, leftOut: namesOf(leftOut) };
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
