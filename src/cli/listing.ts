import type { PrintedTable } from '../report/document.js';
import { renderDocument, renderJson } from '../report/render.js';
import type { Format } from './options.js';
import { print } from './terminal.js';

/** The output of a command that lists or describes things. As CSV, only the first table is printed. */
export interface Listing {
  json: unknown;
  opening?: string;
  tables: PrintedTable[];
}

export async function printListing({ json, opening, tables }: Listing, format: Format): Promise<void> {
  if (format === 'json') return print(renderJson(json, 2));
  if (format !== 'csv') return print(await renderDocument(opening ? [opening, ...tables] : tables, format));
  const { renderCsv } = await import('../report/text/csv.js');
  await print(renderCsv(tables[0].columns, tables[0].rows));
}
