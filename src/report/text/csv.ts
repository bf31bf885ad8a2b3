import { stringify } from 'csv-stringify/sync';
import type { Cell } from '../document.js';
import { printable } from '../words.js';

/** Figures are written in full, and shares as fractions. Text that a spreadsheet would run gets a leading quote. */
export function renderCsv(columns: readonly string[], rows: readonly (Cell | number | null)[][]): string {
  const field = (cell: Cell | number | null) => {
    if (typeof cell === 'string') return printable(cell);
    return typeof cell === 'object' ? cell?.value : cell;
  };
  return stringify(
    [columns, ...rows].map((row) => row.map(field)),
    { escape_formulas: true },
  );
}
