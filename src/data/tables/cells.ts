import { range } from '../../core/arrays.js';
import type { TableSource } from '../catalog/table-source.js';
import { MissingValues } from '../cell-policy.js';
import { parseNumber } from './numbers.js';
import type { TableOptions } from './options.js';
import type { Profile } from './profiles.js';
import { type Field, findField, type Sheet, type SheetRow, styleOf, textOfValue } from './sheet.js';

export interface Word {
  text: string;
  count: number;
  /** Where it first occurs. */
  line: number;
}

/** A whole file, before its columns have types and roles. */
export interface RawTable extends Pick<Sheet, 'file' | 'fields' | 'notes'>, Pick<TableSource, 'name' | 'cautions'> {
  rows: number;
  columns: RawColumn[];
  profile?: Profile;
}

/** Numbers with NaN, or categories with -1, where a value is missing. */
export type ColumnValues = Float64Array | Int32Array;

/**
 * One column's cells, each a number, a word or missing. A file is read once, so the type is settled afterwards.
 * There is an entry for each row, except in a sparse file: there the last entry stands for all rows that have none.
 */
export class RawColumn {
  /** By entry, and NaN where the cell is not a number. */
  numbers = new Float64Array(8);
  /** By entry, one more than the index into `words`, or 0 where the cell is not a word. Made for the first word. */
  wordCodes?: Int32Array;
  readonly words: Word[] = [];
  /** Known at the `end`. */
  rows = 0;
  numberCount = 0;
  wordCount = 0;
  /** Set when there were too many different words to keep. */
  overflowed = false;
  /** Each entry as written, for a column that may name the rows. Its numbers and words cannot give that back. */
  texts?: string[];
  /** By entry, the numbers padded with zeros, in a column that may hold labels: there `1.10` is not `1.1`, nor `007` `7`. */
  paddedNumbers?: Map<number, string>;
  /** The words that were read as missing. */
  readonly missingWords: string[] = [];
  private entries = 0;
  /** In a sparse file, each entry's row. */
  private entryRows?: Int32Array;
  private readonly codeOfCell = new Map<string, number>();
  private readonly missing: MissingValues;

  constructor(
    readonly field: Field,
    readonly file: string,
    /** Whether digits are a category's name, and not a number. */
    readonly isText: boolean,
    private readonly mostWords: number,
    private readonly options: TableOptions,
  ) {
    this.missing = new MissingValues(styleOf(field, options));
  }

  /** Adds the next row's cell, or one that stands for `count` rows. */
  add(cell: string, line: number, count = 1): void {
    if (this.entries === this.numbers.length) this.reserve(2 * this.entries);
    const entry = this.entries++;
    this.texts?.push(cell);
    let code = this.wordCodes && this.wordCount > this.numberCount ? this.codeOfCell.get(cell) : undefined;
    const value = this.isText || code !== undefined ? Number.NaN : parseNumber(cell, this.field.decimal);
    if (!Number.isNaN(value) && !this.missing.hasNumber(value)) {
      this.numbers[entry] = value;
      this.numberCount += count;
      if (this.paddedNumbers && hasLostDigits(cell, value)) this.paddedNumbers.set(entry, cell);
      return;
    }
    this.numbers[entry] = Number.NaN;
    if (!Number.isNaN(value)) return;
    code ??= this.codeOfCell.get(cell) ?? this.addWord(cell, line);
    if (code === 0) return;
    this.wordCodes ??= new Int32Array(this.numbers.length);
    this.wordCodes[entry] = code;
    this.words[code - 1].count += count;
    this.wordCount += count;
  }

  /** Adds the next rows' cells at one place. Plain numbers, as most cells are, skip the checks of `add`. */
  addFrom(rows: readonly SheetRow[], place: number): void {
    if (this.entries + rows.length > this.numbers.length) this.reserve(2 * (this.entries + rows.length));
    const { numbers, missing } = this;
    const { decimal } = this.field;
    let at = 0;
    if (!this.isText && !this.texts && !this.paddedNumbers && this.wordCount <= this.numberCount) {
      for (const first = this.entries; at < rows.length; at++) {
        const value = parseNumber(rows[at].cells[place], decimal);
        if (Number.isNaN(value) || missing.hasNumber(value)) break;
        numbers[first + at] = value;
      }
      this.entries += at;
      this.numberCount += at;
    }
    for (; at < rows.length; at++) this.add(rows[at].cells[place], rows[at].line);
  }

  /** Adds the next rows of a typed file, for which room was reserved. Its numbers need not pass through text. */
  addValues(values: ArrayLike<unknown>): void {
    const { numbers, missing, isText } = this;
    for (let at = 0; at < values.length; at++) {
      const value = values[at];
      const number = typeof value === 'number' ? value : typeof value === 'bigint' ? Number(value) : Number.NaN;
      if (!isText && !this.texts && Number.isFinite(number) && !missing.hasNumber(number)) {
        numbers[this.entries++] = number + 0;
        this.numberCount++;
      } else this.add(textOfValue(value), this.entries + 1);
    }
  }

  /** Adds a cell of a sparse file, in a later row than the last one. */
  addAt(row: number, cell: string, line: number): void {
    this.entryRows ??= new Int32Array(this.numbers.length);
    this.add(cell, line);
    this.entryRows[this.entries - 1] = row;
  }

  /** `omitted` is the cell of the rows for which a sparse file gave none. */
  end(rows: number, omitted = ''): this {
    this.rows = rows;
    const written = this.entries;
    if (written < rows) this.add(omitted, 1, rows - written);
    this.entryRows = written < rows ? (this.entryRows?.subarray(0, written) ?? new Int32Array()) : undefined;
    this.numbers = this.numbers.subarray(0, this.entries);
    return this;
  }

  /** Values by entry as values by row. */
  byRow<Values extends ColumnValues>(byEntry: Values): Values {
    const { entryRows } = this;
    if (!entryRows) return byEntry;
    const values = new (byEntry.constructor as new (length: number) => Values)(this.rows);
    if (byEntry[entryRows.length] !== 0) values.fill(byEntry[entryRows.length]);
    for (let entry = 0; entry < entryRows.length; entry++) values[entryRows[entry]] = byEntry[entry];
    return values;
  }

  /** How many cells are not missing. */
  get filled(): number {
    return this.numberCount + this.wordCount;
  }

  /** How many different values there are, with numbers counted up to `most`. */
  variety(most: number): number {
    return this.distinctNumbers(most).size + this.words.length;
  }

  /** A column like this one with other values, one for each row. */
  derive(isText: boolean, values: Iterable<string | number>): RawColumn {
    const derived = new RawColumn({ ...this.field, decimal: '.' }, this.file, isText, this.mostWords, this.options);
    for (const value of values) derived.add(String(value), derived.entries + 1);
    return derived.end(this.rows);
  }

  /** The cells of these rows as text, which is empty where one is missing. */
  textsOf(rows: ArrayLike<number> = range(this.rows)): string[] {
    const entries = this.byRow(range(this.entries));
    return Array.from(rows, (row) => this.textOf(entries[row]));
  }

  /** The different numbers, up to `most` of them. */
  distinctNumbers(most: number): Set<number> {
    const seen = new Set<number>();
    for (let entry = 0; entry < this.entries && seen.size < Math.min(most, this.numberCount); entry++) {
      if (!Number.isNaN(this.numbers[entry])) seen.add(this.numbers[entry]);
    }
    return seen;
  }

  reserve(entries: number): void {
    if (entries <= this.numbers.length) return;
    const resized = <Values extends ColumnValues>(values: Values, room: Values): Values => {
      room.set(values);
      return room;
    };
    this.numbers = resized(this.numbers, new Float64Array(entries));
    this.wordCodes &&= resized(this.wordCodes, new Int32Array(entries));
    this.entryRows &&= resized(this.entryRows, new Int32Array(entries));
  }

  private textOf(entry: number): string {
    const written = this.texts?.[entry] ?? this.paddedNumbers?.get(entry);
    if (written !== undefined) return written.trim();
    const value = this.numbers[entry];
    return Number.isNaN(value) ? (this.words[(this.wordCodes?.[entry] ?? 0) - 1]?.text ?? '') : String(value);
  }

  private addWord(cell: string, line: number): number {
    if (this.overflowed) return this.missing.wordOf(cell) === undefined ? 0 : this.words.length;
    // A slice would keep the whole chunk of the file that it came from in memory.
    const copy = structuredClone(cell);
    const text = this.missing.wordOf(copy);
    const code = text === undefined ? 0 : this.words.push({ text, count: 0, line });
    this.codeOfCell.set(copy, code);
    if (code === 0) this.missingWords.push(copy.trim());
    this.overflowed = this.words.length > this.mostWords;
    if (this.overflowed) this.texts ??= [...Array.from({ length: this.entries - 1 }, (_, at) => this.textOf(at)), cell];
    return code;
  }
}

/** Whether a cell has digits that its number has lost: zeros before it, or after a fraction, or those of a long code. */
const hasLostDigits = (cell: string, value: number): boolean =>
  cell.length > 1 &&
  (/^\s*-?0\d/.test(cell) || (Number.isInteger(value) ? !Number.isSafeInteger(value) : cell.trimEnd().endsWith('0')));

/** The columns of a table that the user listed in some options. */
export function listedColumns(table: RawTable, lists: readonly (string | string[] | undefined)[]): RawColumn[] {
  return lists.flatMap((names) => names ?? []).flatMap((name) => table.columns[findField(table.fields, name)] ?? []);
}
