import { UserError } from '../core/errors.js';
import { checkOptions, checkPath } from '../core/options.js';
import type { Table } from '../core/table.js';
import { loadTable as readTable, type TableOptions } from '../data/tables/load.js';
import type { TableOptionsInput } from './inputs.js';

/**
 * Reads a labelled table from a file such as CSV, ARFF, Parquet or .xlsx, from the catalog, or from standard input for `-`.
 * @example
 * const iris = await loadTable('iris');
 * const modules = await loadTable('metrics.csv', { target: 'bugs', ignore: ['author'] });
 */
export async function loadTable(source: string, options?: TableOptionsInput): Promise<Table> {
  checkPath('loadTable', source, 'the path or catalog name of a table');
  return readTable(source, options && (await readTableOptions('loadTable', options)));
}

/** The table options of a library call, checked as an experiment file's are. `others` are the call's further keys. */
export async function readTableOptions(
  call: string,
  options: object,
  others: readonly string[] = [],
): Promise<TableOptions> {
  const [v, { tableOptionsSchema }] = [await import('valibot'), await import('../data/tables/options-schema.js')];
  checkOptions(call, options, [...others, ...Object.keys(tableOptionsSchema.entries)]);
  const parsed = v.safeParse(v.object(tableOptionsSchema.entries), options);
  if (parsed.success) return parsed.output;
  throw new UserError(`The option ${v.getDotPath(parsed.issues[0])} of ${call}: ${parsed.issues[0].message}.`);
}
