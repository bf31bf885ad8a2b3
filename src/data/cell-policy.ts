/** The one policy for missing cells and for the spellings of a category, for files and the library's plain rows. */
import { checkLimit } from '../core/limits.js';
import { type Column, UNSEEN_CATEGORY } from '../core/table.js';
import { type DecimalMark, parseNumber } from './tables/numbers.js';
import { fold } from './tables/spellings.js';

/** `null`, `undefined`, NaN, infinities and the words that are missing in a file, such as `''` and `'NA'`, are missing. */
export type Value = number | string | boolean | null | undefined;

/** What a file or its user says about a column's cells. */
export interface CellStyle {
  decimal?: DecimalMark;
  /** More values that mean "missing". */
  missing?: readonly string[];
  /** Words that would be missing, but are values here. */
  notMissing?: readonly string[];
  /** The file lists the column's categories, so they are taken as they are. */
  isDeclared?: boolean;
}

const MISSING = new Set(['', ...'? NA N/A n/a NaN nan NAN NULL null #N/A <NA> \\N'.split(' ')]);

/** Whether a trimmed cell is missing in any column. */
export function isMissing(cell: string): boolean {
  return MISSING.has(cell);
}

/** Words that stand for a gap among numbers, but may be a category elsewhere. No model can use an infinity. */
export function isPlaceholder(word: string): boolean {
  return /^(?:[-–—.?]+|none|null|nil|nan|n\.?\/?a\.?|missing|#[a-z/0]+[!?])$/i.test(word) || isInfinity(word);
}

const isInfinity = (word: string): boolean =>
  /^[-+−]?(?:inf(?:inity)?|∞)$/i.test(word) || Math.abs(Number(word)) === Infinity;

/** Tells which of a column's cells are missing. */
export class MissingValues {
  private readonly words: Set<string>;
  private readonly numbers: number[];

  constructor(private readonly style: CellStyle = {}) {
    const { missing = [], decimal } = style;
    this.words = new Set(missing.map((word) => word.trim()));
    this.numbers = missing.map((word) => parseNumber(word, decimal)).filter((value) => !Number.isNaN(value));
  }

  hasNumber(value: number): boolean {
    return this.numbers.length > 0 && this.numbers.includes(value);
  }

  /** A cell's text without padding, or undefined if it is missing. */
  wordOf(cell: string): string | undefined {
    const { isDeclared, notMissing } = this.style;
    const word = isDeclared ? cell : cell.replaceAll('\0', '').trim();
    if (word === '' || this.words.has(word)) return undefined;
    return isDeclared || !isMissing(word) || notMissing?.includes(word) ? word : undefined;
  }
}

/**
 * What makes two spellings one category. Some files end each row with a full stop, and a column of codes with a gap
 * comes back from pandas as `1.0`, `2.0`. Other digits stay as written: the versions `1.1` and `1.10` differ.
 */
export function categoryKey(text: string): string {
  return wholeCode(fold(text).replace(/(?<=[^.])\.$/, ''));
}

const wholeCode = (text: string): string => text.replace(/^\+?(-?\d+)(?:\.0+|,00?)?$/, '$1');

export interface MergedSpellings {
  /** Sorted, so that neither the order of the rows nor the file format shows. */
  names: string[];
  /** A spelling's index into `names`. */
  indexOf(text: string): number;
  /** A spelling that is read as another, if there is one. */
  example?: { rare: string; usual: string };
}

/** `true` or `false` for a word that spells one of them in a file, a database or a programming language. */
function truthOf(word: string): boolean | undefined {
  const key = categoryKey(word);
  return /^(?:1|true|t|yes|y)$/.test(key) || (/^(?:0|false|f|no|n)$/.test(key) ? false : undefined);
}

/** Letters and `no` could be categories of their own beside 0 and 1, but these words cannot. */
export const isBoolean = (word: string): boolean => /^(?:true|false)$/i.test(word);

/**
 * Spellings that differ only in letter case, spacing or Unicode form are one category, under the commonest of them. So
 * are `True` and `1` in a column of booleans.
 */
export function mergeSpellings(given: Iterable<[text: string, count: number]>, keepCase = false): MergedSpellings {
  const counts = [...given];
  const texts = counts.map(([text]) => text);
  const isFlag = (text: string): boolean => /^[01]$/.test(wholeCode(text));
  const mixesBooleans = texts.every((text) => isBoolean(text) || isFlag(text)) && texts.some(isFlag);
  const keyOf = (text: string): string =>
    mixesBooleans ? String(truthOf(text)) : keepCase ? wholeCode(text.normalize()) : categoryKey(text);
  const spellings = new Map<string, Map<string, number>>();
  for (const [written, count] of counts) {
    const text = wholeCode(written.normalize());
    const variants = spellings.get(keyOf(text)) ?? new Map<string, number>();
    spellings.set(keyOf(text), variants.set(text, (variants.get(text) ?? 0) + count));
  }
  const sorted = [...spellings].sort(([a], [b]) => compareNames(a, b));
  const ranked = sorted.map(([, variants]) =>
    [...variants].sort((a, b) => b[1] - a[1] || compareNames(b[0], a[0])).map(([text]) => text),
  );
  const indexOfKey = new Map(sorted.map(([key], index) => [key, index]));
  const merged = ranked.find((variants) => variants.length > 1);
  return {
    names: ranked.map(([commonest]) => commonest),
    indexOf: (text) => indexOfKey.get(keyOf(text)) ?? -1,
    example: merged && { usual: merged[0], rare: merged[1] },
  };
}

/** Numbers by value, then words by code unit, which is the same in every locale. */
function compareNames(a: string, b: string): number {
  const [x, y] = [Number(a), Number(b)];
  return Number(Number.isNaN(x)) - Number(Number.isNaN(y)) || x - y || (a < b ? -1 : a > b ? 1 : 0);
}

/**
 * Finds the category that a word spells: as written, in another spelling, as the same number or, where the categories
 * are true and false, as the same truth value. Else UNSEEN_CATEGORY.
 */
export function categoryFinder(categories: readonly string[], decimal?: DecimalMark): (word: string) => number {
  const indexBy = (keyOf: (name: string) => unknown, names = categories): Map<unknown, number> =>
    new Map(names.map((name, index) => [keyOf(name), index]));
  const [exact, folded, numbered] = [String, categoryKey, parseNumber].map((keyOf) => indexBy(keyOf));
  numbered.delete(Number.NaN);
  const truths = indexBy(truthOf, folded.size <= 2 ? categories : []);
  if (truths.has(undefined) || truths.size < folded.size) truths.clear();
  return (word) =>
    exact.get(word) ??
    folded.get(categoryKey(word)) ??
    numbered.get(parseNumber(word, decimal)) ??
    truths.get(truthOf(word)) ??
    UNSEEN_CATEGORY;
}

/**
 * The number for an open-ended value such as `20+` or `<1`, or NaN. A strict bound moves by half of its last digit, so
 * that `<1` is 0.5 and stays apart from 1.
 */
export function openEndedNumber(word: string, decimal?: DecimalMark): number {
  const [, sign = '', bound = word.endsWith('+') ? word.slice(0, -1) : ''] = /^([<>]=?|[≤≥])(.+)$/.exec(word) ?? [];
  const digits = new RegExp(`[${decimal ?? '.'}](\\d+)`).exec(bound)?.[1].length ?? 0;
  const step = (sign === '<' ? -0.5 : sign === '>' ? 0.5 : 0) / 10 ** (digits + (bound.endsWith('%') ? 2 : 0));
  return Number((parseNumber(bound, decimal) + step).toPrecision(15));
}

const isAbsent = (value: Value): value is null | undefined =>
  value === null || value === undefined || (typeof value === 'number' && !Number.isFinite(value));

/**
 * Reads cells against a known column: a number, a category's index, UNSEEN_CATEGORY, or NaN where the cell is missing.
 * In a numeric column, booleans and open-ended values are numbers, as are `yes` and `no` in a flag, and `onWord` is told
 * of them. Any other word gives undefined, and the caller refuses it with its place.
 */
export function valueReader(
  column: Column,
  style: CellStyle = {},
  onWord?: (word: string, number: number) => void,
): (value: Value) => number | undefined {
  // The column's own categories say whether `NA` is one, whatever this file declares.
  const words = [...(column.missing ?? []), ...(style.missing ?? [])];
  const missing = new MissingValues({ ...style, isDeclared: false, missing: words });
  if (column.type === 'numeric') {
    return (value) => {
      if (isAbsent(value)) return Number.NaN;
      const number = typeof value === 'number' ? value : parseNumber(String(value), style.decimal);
      if (!Number.isNaN(number)) return missing.hasNumber(number) ? Number.NaN : number;
      const word = missing.wordOf(String(value));
      if (word === undefined || isPlaceholder(word)) return Number.NaN;
      const truth = column.isFlag || isBoolean(word) ? truthOf(word) : undefined;
      const meant = truth === undefined ? openEndedNumber(word, style.decimal) : Number(truth);
      if (Number.isNaN(meant)) return undefined;
      onWord?.(word, meant);
      return meant;
    };
  }
  const exact = new Map(column.categories.map((name, index) => [name, index]));
  const find = categoryFinder(column.categories, style.decimal);
  return (value) => {
    if (isAbsent(value)) return Number.NaN;
    const known = exact.get(String(value)) ?? exact.get(String(value).trim());
    if (known !== undefined) return known;
    const word = missing.wordOf(String(value));
    return word === undefined ? Number.NaN : find(word);
  };
}

/** The type and the categories of a column of plain values, where `valueAt` gives each row's. */
export function inferColumn(name: string, rows: number, valueAt: (row: number) => Value): Column {
  const asNumber = valueReader({ name, type: 'numeric' });
  let [numbers, words] = [0, 0];
  for (let row = 0; row < rows; row++) {
    const value = valueAt(row);
    const number = asNumber(value);
    if (Number.isNaN(number)) continue;
    if (typeof value === 'number' || !Number.isNaN(parseNumber(String(value)))) numbers++;
    else words++;
  }
  // A few words among numbers are mistakes, which reading the column as numbers will name.
  if (words === 0 || numbers > words) return { name, type: 'numeric' };
  const missing = new MissingValues();
  const counts = new Map<string, number>();
  for (let row = 0; row < rows; row++) {
    const value = valueAt(row);
    const word = isAbsent(value) ? undefined : missing.wordOf(String(value));
    if (word !== undefined) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const { names: categories } = mergeSpellings(counts);
  checkLimit('categories', categories.length, `categories in column "${name}"`);
  return { name, type: 'nominal', categories };
}
