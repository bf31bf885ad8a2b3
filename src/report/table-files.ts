import type { PrintedTable } from './document.js';

export type TableKind =
  | ('summary' | 'results' | 'pooled' | 'per-class' | 'confusion' | 'data' | 'parameters')
  | ('mistakes' | 'thresholds' | 'attack-types' | 'search' | 'importance' | 'calibration')
  | ('tests' | 'ranks' | 'scores' | 'pairs');

/** A table with a LaTeX file of its own. The CSV and the Markdown file hold all tables of its kind. */
export interface FiledTable extends PrintedTable {
  kind: TableKind;
  name: string;
}

export function tablePath(name: string, extension: 'csv' | 'md' | 'tex'): string {
  return `tables/${name}.${extension}`;
}
