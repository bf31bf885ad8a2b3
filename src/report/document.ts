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
export type Cell = string | Figure;

/** A table as data, which every format renders. Its first column names the rows. */
export interface Table {
  title: string;
  columns: string[];
  rows: Cell[][];
  notes?: string[];
}

/** A string is a paragraph. */
export type Block = string | { heading: string } | Table;

export type DocumentFormat = 'table' | 'md' | 'latex';
export type OutputFormat = DocumentFormat | 'json' | 'csv';

export function isNumericColumn({ rows }: Table, column: number): boolean {
  return rows.some((row) => typeof row[column] === 'object');
}

export function textOf(cell: Cell): string {
  return typeof cell === 'string' ? cell : `${cell.text}${cell.sd ? ` ± ${cell.sd}` : ''}${cell.mark ?? ''}`;
}
