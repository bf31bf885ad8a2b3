/** Identifiers, dates and other columns whose values show that they are no features. */
import { LIMITS } from '../../../core/limits.js';
import type { RawColumn } from '../cells.js';
import { FEW } from '../column-types.js';
import { isDate } from '../date-forms.js';
import { isNumber } from '../numbers.js';
import { fold } from '../spellings.js';
import { isDateName, isTimeName, mayNameRows, namesIdentifier, namesThings } from './names.js';

export const [IDENTIFIER, RESTATES] = ['identifier', 'restates the target'];
/** How often a file of several releases may name one module. */
const MOST_RELEASES = 20;

/** Why a column, in all the files that share it, is no use as a feature; undefined if it is. */
export function reasonToLeaveOut(parts: readonly RawColumn[], isFirst: boolean): string | undefined {
  if (parts[0].field.declared === 'nested') return 'lists or records';
  const filled = parts.filter((cells) => cells.filled > 0);
  if (filled.length === 0) return 'empty';
  if (parts.every(holdsMarginNotes)) return 'stray cells';
  // In a short file, any column can look like anything.
  const longest = filled.reduce((a, b) => (b.rows > a.rows ? b : a));
  if (holdsDates(longest)) return 'dates';
  if (namesRows(longest, isFirst)) return IDENTIFIER;
  const isFreeText = (cells: RawColumn): boolean => cells.overflowed && cells.wordCount > cells.numberCount;
  return filled.some(isFreeText) ? `over ${LIMITS.categories.toLocaleString('en')} different values` : undefined;
}

/** Whether a column is only a few cells beside the table, with no name above them. */
export const holdsMarginNotes = ({ field, filled, rows }: RawColumn): boolean =>
  field.unnamed === 'alone' && filled <= Math.max(1, rows / 10) && filled < rows;

type Span = readonly [low: number, high: number];

/** A spreadsheet counts days from 1900, and saves the count when a cell has lost its format. These are 1927 to 2119. */
const SERIAL_DAYS: Span = [10_000, 80_000];
const COMPACT_DAYS: Span = [1900_01_01, 2099_12_31];
const COMPACT_SECONDS: Span = [1900_01_01_000000, 2099_12_31_235959];
/** Unix time in seconds, milliseconds, microseconds or nanoseconds. */
const epochSpans = (low: number, high: number): Span[] => [1, 1e3, 1e6, 1e9].map((unit) => [low * unit, high * unit]);
const FROM_1979_TO_2100 = epochSpans(3e8, 4.1e9);
const FROM_1998_TO_2039 = epochSpans(9e8, 2.2e9);
/** As Unix times, numbers within this ratio span a few years. */
const NARROW = 1.1;

export function holdsDates(cells: RawColumn): boolean {
  const { field, words, numbers, numberCount } = cells;
  if (field.declared === 'date' || field.declared === 'nominal') return field.declared === 'date';
  if (numberCount === 0) {
    return words.slice(0, 100).filter(({ text }) => isDate(text)).length > 0.9 * Math.min(100, words.length);
  }
  const isWithin = ([low, high]: Span): boolean => numbers.every((value) => !(value < low || value > high));
  if (isDateName(field.name) && (isWithin(SERIAL_DAYS) || isInOrder(cells))) return true;
  if (isTimeName(field.name)) return [COMPACT_DAYS, COMPACT_SECONDS, ...FROM_1979_TO_2100].some(isWithin);
  // Under any other name only a log's order tells times from other large numbers, and without one a narrow range too.
  if (numbers.length <= 2 * FEW || !FROM_1998_TO_2039.some(isWithin) || mayNameRows(field.name)) return false;
  const spaced = spacedNumbers(cells);
  return isInOrder(cells) || (field.unnamed === 'all' && Math.max(...spaced) < NARROW * Math.min(...spaced));
}

const spacedNumbers = ({ numbers }: RawColumn): number[] =>
  Array.from({ length: 2 * FEW }, (_, at) => numbers[Math.floor((at * numbers.length) / (2 * FEW))]);

/** Whether many different numbers rise or fall through the file. Neighbours may be swapped, as in a log of flows. */
function isInOrder(cells: RawColumn): boolean {
  const spaced = spacedNumbers(cells);
  const runs = (sign: number): boolean => spaced.every((value, at) => at === 0 || sign * (value - spaced[at - 1]) >= 0);
  return new Set(spaced).size > FEW && (runs(1) || runs(-1));
}

/** Whether the values are names or serial numbers, and not categories or measurements. */
export function namesRows(cells: RawColumn, isFirst: boolean): boolean {
  const { field, words, wordCount, numberCount, rows } = cells;
  const hasTellingName = mayNameRows(field.name);
  const isId = namesIdentifier(field.name) || field.unnamed === 'alone';
  if (wordCount > numberCount || (words.length > 2 * FEW && 5 * wordCount > numberCount)) {
    if (words.filter(({ text }) => isNumber(text)).length > words.length / 2 && !cells.isText) return false;
    const areMany = words.length > Math.max(2 * FEW, Math.min(rows / MOST_RELEASES, LIMITS.categories - 1));
    if (areMany && (isId || namesThings(field.name))) return true;
    const areAllDifferent = words.length === wordCount && wordCount > rows / 2;
    if (field.declared === 'nominal') return areAllDifferent && (hasTellingName || rows > 2 * FEW);
    if (cells.overflowed) return hasTellingName;
    return areAllDifferent ? hasTellingName || rows > 4 : words.length > Math.max(2 * FEW, wordCount / 2);
  }
  const isUnnamed = isFirst && field.unnamed === 'all';
  if (!hasTellingName && !isId && !isUnnamed && !/id$/i.test(field.name)) return false;
  const values = [...cells.distinctNumbers(LIMITS.categories)];
  if (values.length < 2 || !values.every(Number.isInteger)) return false;
  // pandas' index starts again in each part of a joined frame, and can then tell the parts apart.
  if ((isFirst && field.unnamed === 'alone' && values.length > FEW) || (hasTellingName && isInOrder(cells)))
    return true;
  const seen = Math.min(rows, LIMITS.categories);
  if (values.length < 0.9 * seen) return false;
  const [low, span] = [Math.min(...values), Math.max(...values) - Math.min(...values) + 1];
  const areSerial = values.every((value, row) => value === low + row) || repeatsTooSeldom(seen, values.length, span);
  if (isId) return areSerial || values.length === seen || low >= 5000;
  // `paid` and `lipid` end like `userid`, so under such a name large numbers prove nothing.
  return (hasTellingName || rows > 2 * FEW) && (areSerial || (isUnnamed && low >= 5000));
}

/** Independent draws from a span repeat about n² / 2 span times (the birthday problem). Serial numbers do not. */
const repeatsTooSeldom = (count: number, distinct: number, span: number): boolean =>
  count ** 2 / (2 * span) > Math.log(1000) + 4 * (count - distinct);

/** An exported stream says when each row came, which would give its label away. */
export function streamPositions(columns: readonly RawColumn[]): RawColumn[] {
  const positions = columns.filter(({ field }) => ['time', 'generation'].includes(fold(field.name)));
  const isLabel = ({ words }: RawColumn): boolean =>
    words.length > 0 && words.every(({ text }) => /^(non-)?self$/i.test(text));
  return positions.length > 0 && columns.some(isLabel) ? positions : [];
}
