/** A figure as people read it, with the exact number behind it for CSV and sorting. */
export interface Figure {
  text: string;
  value: number | null;
  sd?: string;
  /** A sign that a note under the table explains. */
  mark?: string;
  best?: boolean;
}

/** Strings are text whatever they hold: each format escapes them. */
export type PrintedCell = string | Figure;

/** A table as data, which every format renders. Its first column names the rows. */
export interface PrintedTable {
  title: string;
  columns: string[];
  rows: PrintedCell[][];
  notes?: string[];
  /** Its data and protocol, which a page or a terminal gives in a heading and an exported table needs in its caption. */
  about?: string;
  /** Its LaTeX label, and the name of its file. */
  name?: string;
}

export function captionOf({ title, about }: Pick<PrintedTable, 'title' | 'about'>): string {
  return about ? `${title}. ${about}` : title;
}

/** A string is a paragraph. */
export type DocumentPart = string | { heading: string } | PrintedTable;

export type DocumentFormat = 'table' | 'md' | 'latex';
export type OutputFormat = DocumentFormat | 'json' | 'csv';

export function isNumericColumn({ rows }: PrintedTable, column: number): boolean {
  return rows.some((row) => typeof row[column] === 'object');
}

export function textOf(cell: PrintedCell): string {
  return typeof cell === 'string' ? cell : `${cell.text}${cell.sd ? ` ± ${cell.sd}` : ''}${cell.mark ?? ''}`;
}
