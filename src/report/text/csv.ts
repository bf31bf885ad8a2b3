import { stringify } from 'csv-stringify/sync';
import type { Figure, PrintedCell } from '../document.js';
import { printable } from '../phrases.js';

type CsvValue = PrintedCell | number | boolean | null | undefined;
export type CsvRecord = Record<string, CsvValue>;

const CAST = { string: inert, boolean: String, object: (figure: object) => String((figure as Figure).value ?? '') };

/** Figures are written in full. Text that a spreadsheet would run gets a leading quote. */
export function renderCsv(columns: readonly string[], rows: readonly CsvValue[][]): string {
  // `inert` spells line ends out, so no field need be searched for one.
  return stringify([columns, ...rows], { cast: CAST, quote_record_delimiter: false });
}

/** Each row as CSV, with no line end. No field holds the separator, since `inert` spells it out. */
export function csvLines(rows: (string | number | undefined)[][]): string[] {
  return stringify(rows, { cast: CAST, record_delimiter: '\0', quoted_match: /[\r\n]/, eof: false }).split('\0');
}

/** csv-stringify's own escaping takes a label such as -1 for a formula, and lifting it cell by cell is slow. */
export function inert(given: string): string {
  const text = printable(given);
  return /^[=+\-@\t\r＝＋－＠]/.test(text) && !/^[+-]\d*\.?\d+$/.test(text) ? `'${text}` : text;
}

/** One column for each key of any record. */
export function renderRecords(records: readonly CsvRecord[]): string {
  const keys = new Set<string>();
  for (const record of records) for (const key in record) keys.add(key);
  const columns = [...keys];
  return renderCsv(
    columns,
    records.map((record) => columns.map((key) => record[key])),
  );
}
