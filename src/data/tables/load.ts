import { basename } from 'node:path';
import { concatenate, countEach, gather, range } from '../../core/arrays.js';
import { UnsuitableData, UserError } from '../../core/errors.js';
import type { Table, Target } from '../../core/table.js';
import { markSize, withDefaults } from './apply-profile.js';
import { categorise } from './categories.js';
import { listedColumns, type RawColumn, type RawTable } from './cells.js';
import { readEffort } from './effort.js';
import { featureMatrix } from './features.js';
import { withPlaces } from './layout.js';
import type { TableOptions } from './options.js';
import { readRawTable } from './raw-table.js';
import { assignRoles, type Roles, type Use } from './roles/roles.js';
import type { ClassView } from './roles/sides.js';
import { quote } from './sheet.js';
import { readTiming } from './timing.js';

export { type Batch, readBatches } from './batches.js';
export { readFolds } from './folds.js';
export type { TableOptions };

/** A table that may have no label column. */
export type FeatureTable = Omit<Table, 'target'> & { target?: Target };

/** Reads a labelled table from a file, from the catalog, or from standard input for `-`. */
export async function loadTable(source: string, options: TableOptions = {}): Promise<Table> {
  return (await loadAlignedTables([source], options))[0];
}

/** Reads tables that are to train and test each other: all get the same columns, categories and classes. */
export async function loadAlignedTables(
  sources: readonly string[],
  given: TableOptions = {},
  trainsOnFirst = false,
): Promise<Table[]> {
  const raws: RawTable[] = [];
  for (const source of sources) raws.push(await readRawTable(source, given, raws[0]));
  const options = withDefaults(given, raws, raws.length > 1 && !trainsOnFirst);
  const tables = (await assemble(raws, assignRoles(raws, options, 'classes', trainsOnFirst), options)) as Table[];
  const { name, classes } = tables[0].target;
  const occurring = classes.filter((_, label) => tables.some(({ target }) => target.labels.includes(label)));
  if (occurring.length < 2) {
    const problem = `the target ${quote(name)} has one class, ${quote(occurring[0])}, so there is nothing to tell apart`;
    throw new UnsuitableData(`${raws[0].file}: ${problem}. Name another column with --target.`);
  }
  return tables;
}

/**
 * Reads a table whose label column is optional: it counts only if named or of a usual name, and may have one class.
 * For clusters, a gap in the labels costs the labels and not the row.
 */
export async function loadFeatures(
  source: string,
  given: TableOptions = {},
  use: Exclude<Use, 'classes'> = 'detector',
): Promise<FeatureTable> {
  const raws = [await readRawTable(source, given)];
  const options = withDefaults(given, raws);
  const roles = assignRoles(raws, options, use);
  const { target } = roles;
  if (use !== 'clusters' || !target?.labels.codes[0].includes(-1)) return (await assemble(raws, roles, options))[0];
  const gap = `Some rows have no label in ${quote(target.columns[0].field.name)}, so agreement with it is not measured.`;
  return (await assemble(raws, { ...roles, target: undefined, notes: [...roles.notes, gap] }, options))[0];
}

/** One line that says what the reader chose. */
export function describeTable(table: FeatureTable): string {
  const { name, rows, columns, profile, target, targetReason, ignored } = table;
  const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;
  const nominal = columns.filter(({ type }) => type === 'nominal').length;
  const parts = [
    `${count(rows, 'row')}, ${count(columns.length, 'feature')}${nominal > 0 ? ` (${nominal} nominal)` : ''}`,
  ];
  if (profile) parts.push(`profile ${profile}`);
  if (target) {
    const { classes, labels, positive } = target;
    const why = targetReason ? `, as ${targetReason}` : '';
    parts.push(`target ${quote(target.name)} with ${classes.length} class${classes.length === 1 ? '' : 'es'}${why}`);
    if (positive !== undefined) {
      parts.push(`positive ${quote(classes[positive])} (${count(countEach(labels, classes.length)[positive], 'row')})`);
    }
  }
  if (ignored.length > 0) {
    const listed = ignored.slice(0, 6).map((column) => `${column.name} (${column.reason})`);
    parts.push(`left out ${listed.join(', ')}${ignored.length > 6 ? ` and ${ignored.length - 6} more` : ''}`);
  }
  return `${name}: ${parts.join('; ')}`;
}

/** Notes about the shared columns go with the first table. */
async function assemble(raws: RawTable[], roles: Roles, options: TableOptions): Promise<FeatureTable[]> {
  const [{ profile }] = raws;
  const { targetReason, target, features, identifier, ignored, cautions } = roles;
  const rows = raws.map((raw, index) => {
    const all = range(raw.rows);
    if (!target) return all;
    const [codes, { classOf }] = [target.labels.codes[index], target.classification];
    return codes.includes(-1) || classOf.includes(-1) ? all.filter((row) => classOf[codes[row]] >= 0) : all;
  });
  const columns = withPlaces(
    features.map(({ column }) => column),
    raws[0],
    target?.columns[0],
  );
  markSize(columns, profile);
  const timeColumns = raws.flatMap((raw) => listedColumns(raw, [options.time]));
  const times = timeColumns.length > 0 ? (await import('./times.js')).readTimes(timeColumns, rows) : undefined;
  const timing = readTiming(options, times);
  const groupColumns = raws.flatMap((raw) => listedColumns(raw, [options.group]));
  const groups = groupColumns.length > 0 ? numberGroups(groupColumns, rows, options) : undefined;
  const sharedNotes = [...roles.notes, ...(target?.labels.notes ?? []), ...(target?.classification.notes ?? [])];
  return raws.map((raw, index) => {
    const table: FeatureTable = {
      name: raw.name ?? tableName(raw.file),
      columns,
      rows: rows[index].length,
      values: featureMatrix(features, index, rows[index]),
      ...(profile && { profile: profile.name }),
      ...(target && targetReason && { targetReason }),
      ignored,
      notes: [...raw.notes, ...(index === 0 ? sharedNotes : [])],
      cautions: [...raw.cautions, ...cautions],
      ...(rows[index].length < raw.rows && { sourceRows: rows[index] }),
      ...(identifier && { ids: identifier[index].textsOf(rows[index]) }),
      ...(groups && { groups: groups[index] }),
      ...(times && { times: times.values[index] }),
      ...(timing && { timing }),
      ...(options.effort?.length && { effort: readEffort(raw, options.effort, rows[index]) }),
    };
    if (!target) return table;
    const [cells, codes] = [target.columns[index], target.labels.codes[index]];
    const targetOf = ({ classes, classOf, positive }: ClassView): Target => ({
      name: cells.field.name,
      classes,
      labels: gather(classOf, gather(codes, rows[index])),
      ...(positive !== undefined && { positive }),
    });
    const { classification, detection } = target;
    return {
      ...table,
      notes: [...table.notes, ...unlabelledNotes(cells, codes)],
      target: targetOf(classification),
      ...(detection && {
        detection: { target: targetOf(detection), notes: detection === classification ? [] : detection.notes },
      }),
    };
  });
}

function unlabelledNotes({ file, rows, missingWords }: RawColumn, codes: Int32Array): string[] {
  const count = codes.filter((code) => code < 0).length;
  const word = missingWords.find((text) => /\p{L}/u.test(text));
  const way = word === undefined ? '' : ` If ${quote(word)} is a class, give --not-missing ${word}`;
  return count > 0 ? [`${file}: left out ${count} of ${rows} rows for having no label.${way}`] : [];
}

export const tableName = (file: string): string => basename(file).replace(/(?<=.)(\.[a-z]+)?(\.gz|\.zip)?$/i, '');

/** Numbers the groups of all the files together, from 0 without gaps. */
function numberGroups(parts: RawColumn[], rows: Int32Array[], { keepCase }: TableOptions): Int32Array[] {
  const groups = categorise(parts, 'rows', keepCase).codes.map((entries, at) => {
    const codes = gather(parts[at].byRow(entries), rows[at]);
    const gap = codes.indexOf(-1);
    if (gap < 0) return codes;
    const { file, field } = parts[at];
    throw new UserError(
      `${file}: data row ${rows[at][gap] + 1} has no value in the group column ${quote(field.name)}.`,
    );
  });
  const numbers = new Map([...new Set(concatenate(groups).sort())].map((code, number) => [code, number]));
  return groups.map((codes) => codes.map((code) => numbers.get(code) ?? 0));
}
