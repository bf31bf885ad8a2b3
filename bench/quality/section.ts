import { resolve } from 'node:path';

/** Some of the manual's quality figures, and how to measure them. */
export interface Section {
  /** What `--only` matches, as in `tabular/ablation`. */
  name: string;
  /** The page that shows the figures. */
  page: string;
  /** Set where it needs no reference folder. */
  standsAlone?: boolean;
  /** Prints its tables as it goes. */
  measure(): Promise<void>;
}

/** A path in the reference folder, which holds `data/`, `reference/` and `suites/`. */
export const referencePath = (path: string): string => resolve(process.env.AISBENCH_REFERENCE_DIR ?? '.', path);

/** Prints a Markdown table, as the manual has it. */
export function printTable(columns: string[], rows: (string | number)[][], digits = 3): void {
  const lines = [columns, columns.map((_, at) => (at === 0 ? '---' : '---:')), ...rows];
  const text = (cell: string | number) => (typeof cell === 'number' ? cell.toFixed(digits) : cell);
  console.log(`${lines.map((cells) => `| ${cells.map(text).join(' | ')} |`).join('\n')}\n`);
}
