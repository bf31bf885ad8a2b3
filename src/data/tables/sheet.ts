import { UserError, unknownChoice } from '../../core/errors.js';
import { checkLimit } from '../../core/limits.js';
import type { CellStyle } from '../cell-policy.js';
import type { DecimalMark } from './numbers.js';
import type { TableOptions } from './options.js';
import { fold, plainName } from './spellings.js';

export interface SheetOptions extends TableOptions {
  /** Columns that the file should have, which show where its header is. */
  expectedNames?: readonly string[];
}

export interface SheetRow {
  /** Where the row starts in its file, from 1. */
  line: number;
  cells: string[];
}

/** Without `columns`, it has every cell. */
export interface SparseRow extends SheetRow {
  /** The column of each cell. */
  columns?: number[];
}

/** The next values of one column: numbers, text, booleans, dates, or nothing where one is missing. */
export interface Run {
  column: number;
  values: ArrayLike<unknown>;
}

/** Some rows of a file that keeps its columns apart. */
export interface Block {
  rows: number;
  runs: AsyncIterable<Run>;
}

export interface Field {
  /** Unique within its sheet. */
  name: string;
  /** Set when the file gave the column no name: `alone` if it names others, `numbered` if its format has no names. */
  unnamed?: 'alone' | 'all' | 'numbered';
  /** The type that the file gives. */
  declared?: 'numeric' | 'nominal' | 'string' | 'date' | 'nested';
  /** Set where the file or a profile says that this is the label, or that it is no feature. */
  role?: 'target' | 'aside';
  /** Why a profile leaves it out, unless it is the target. */
  reason?: string;
  /** Why it may be a leak, though no profile applies. */
  doubt?: string;
  /** Set where a profile says that it flags or counts defects. */
  marksDefects?: boolean;
  /** Set for a duration or time of day that the file holds in ticks, and that is read in seconds. */
  ticksPerSecond?: number;
  /** Unset when nothing shows it. */
  decimal?: DecimalMark;
}

/** A file of any format as named columns of text. Every row has one cell for each field. */
export interface Sheet {
  /** What messages call the file. */
  file: string;
  fields: Field[];
  batches: AsyncIterable<SheetRow[]>;
  /** The same data as the file keeps it, if that is typed or sparse. Read either this or the batches. */
  typed?: { rows: number; blocks: AsyncIterable<Block> };
  sparse?: { omitted: readonly string[]; batches: AsyncIterable<SparseRow[]> };
  /** A guess from a text file's size, so that its columns need not grow while it is read. */
  likelyRows?: number;
  /** The lines of a text file once more. A pipe has none, as it can be read only once. */
  rereadLines?(): AsyncIterable<string[]>;
  /** Grows while the batches are read. */
  notes: string[];
}

export function checkSize({ file, fields }: { file: string; fields: { length: number } }, rows: number): void {
  checkLimit('columns', fields.length, `or more columns in ${file}`);
  checkLimit('rows', rows, `or more rows in ${file}`);
  checkLimit('values', rows * fields.length, `or more values in ${file}`);
}

export function textOfValue(value: unknown): string {
  if (value instanceof Date) return value.toJSON() ?? '';
  return Number.isNaN(value) ? '' : String(value ?? '');
}

export function styleOf({ decimal, declared }: Field, { missing, notMissing }: TableOptions): CellStyle {
  return { decimal, missing, notMissing, isDeclared: declared === 'nominal' };
}

export function errorAt(file: string, line: number, problem: string, column?: string): UserError {
  return new UserError(`${file}, line ${line}${column === undefined ? '' : `, column ${quote(column)}`}: ${problem}`);
}

/** A user's text, short enough for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 57)}...` : text);
}

/** The first few of a user's names, for a message. */
export function listSome(names: readonly string[], show: (name: string) => string = String): string {
  return names.slice(0, 10).map(show).join(', ') + (names.length > 10 ? ` and ${names.length - 10} more` : '');
}

export const quoteSome = (names: readonly string[]): string => listSome(names, quote);

/** Gives a repeated name a number, as in `name`, `name.2`, and an empty one its position. */
export function nameFields(names: readonly string[]): Field[] {
  const repeats = new Map<string, number>();
  const taken = new Set<string>();
  const unnamed = names.some((name) => name.trim() !== '') ? 'alone' : 'all';
  return names.map((written, index) => {
    const given = written.normalize().replace(/\s+/g, ' ').trim();
    const stem = given || `column${index + 1}`;
    let name = stem;
    while (taken.has(name)) {
      repeats.set(stem, (repeats.get(stem) ?? 1) + 1);
      name = `${stem}.${repeats.get(stem)}`;
    }
    taken.add(name);
    return given ? { name } : { name, unnamed };
  });
}

/** The feature of that number in a format without names. */
export const numberedField = (number: number): Field => ({ name: `x${number}`, unnamed: 'numbered' });

/**
 * For each wanted name, its position in `names`, or -1. An exact match comes first, then one in another letter case,
 * then one with other spaces and punctuation. No position is given twice.
 */
export function matchNames(wanted: readonly string[], names: readonly string[]): number[] {
  const found = wanted.map(() => -1);
  const free = new Set(names.keys());
  for (const keyOf of [String, fold, plainName]) {
    const positions = new Map([...free].reverse().map((position) => [keyOf(names[position]), position]));
    wanted.forEach((name, index) => {
      const position = found[index] < 0 ? positions.get(keyOf(name)) : undefined;
      if (position !== undefined && keyOf(name) !== '' && free.delete(position)) found[index] = position;
    });
    if (!found.includes(-1)) break;
  }
  return found;
}

/** The position of a column that the user gave by name or by number, or -1. */
export function findField(fields: readonly Field[], given: string): number {
  const [named] = matchNames([given], namesOf(fields));
  return named < 0 && /^\d+$/.test(given) && Number(given) <= fields.length ? Number(given) - 1 : named;
}

export function unknownField({ file, fields }: Pick<Sheet, 'file' | 'fields'>, given: string): UserError {
  return new UserError(`${file}: ${unknownChoice('column', given, namesOf(fields)).message}`);
}

export function namesOf(named: readonly { name: string }[]): string[] {
  return named.map(({ name }) => name);
}
