import { argMax, countEach } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import type { Grouping } from '../core/grouping.js';
import { checkLimit } from '../core/limits.js';
import type { Column, Features, Target } from '../core/table.js';
import { inferColumn, type Value, valueReader } from '../data/cell-policy.js';
import { inUnitOf } from '../data/tables/ticks.js';

export type { Value };

/** Any object but a list. */
// biome-ignore lint/suspicious/noExplicitAny: no other index signature accepts rows that are declared with `interface`
type NamedValues = { readonly [column: string]: any; [Symbol.iterator]?: never };

/** Values by position, or by column name. */
export type Row = (object & ArrayLike<Value>) | NamedValues;

/** Plain rows, or a table from `loadTable`. */
export type Rows<Plain extends Row = Row> = readonly Plain[] | Features;

/** Every member of a row to fit on becomes a column, so each must be a value. A row to predict may hold anything more. */
export type TrainingRow<Plain> = Row & (ArrayLike<Value> | { readonly [Key in keyof Plain]: Value });

export type Label = string | number | boolean;

const isPositional = (row: Row): row is ArrayLike<Value> => Array.isArray(row) || ArrayBuffer.isView(row);

export const isFeatures = (rows: Rows): rows is Features => (rows as Features)?.values instanceof Float64Array;

function checkRows(rows: readonly Row[]): void {
  if (!Array.isArray(rows) || rows.some((row) => typeof row !== 'object' || row === null)) {
    throw new UserError('Rows must be an array of arrays or of objects, such as [[5.1, 3.5], [4.9, 3.0]].');
  }
}

const valueAt = (row: Row, index: number, name: string): Value => (isPositional(row) ? row[index] : row[name]);

/** Training rows as features, with each column's type taken from its values. */
export function toTrainingFeatures(rows: Rows): Features {
  if (!isFeatures(rows)) checkRows(rows);
  const features = isFeatures(rows) ? rows : toFeatures(rows, inferColumns(rows));
  if (features.rows === 0 || features.columns.length === 0) throw new UserError('There are no values to fit on.');
  return features;
}

function inferColumns(rows: readonly Row[]): Column[] {
  const first = rows[0] ?? [];
  const names = isPositional(first) ? Array.from(first, (_, index) => `x${index + 1}`) : Object.keys(first);
  checkLimit('columns', names.length, 'columns');
  return names.map((name, index) => inferColumn(name, rows.length, (row) => valueAt(rows[row], index, name)));
}

/** Rows as features with the given columns. Objects and tables are matched by name, arrays by position. */
export function toFeatures(rows: Rows, columns: readonly Column[]): Features {
  if (isFeatures(rows)) return rows.columns === columns ? rows : toFeatures(toRecords(rows, columns), columns);
  checkRows(rows);
  checkLimit('values', rows.length * columns.length, 'values');
  const readers = columns.map((column) => valueReader(column));
  const values = new Float64Array(rows.length * columns.length);
  let at = 0;
  for (const [index, row] of rows.entries()) {
    checkShape(row, index, columns);
    for (let column = 0; column < columns.length; column++) {
      const value = valueAt(row, column, columns[column].name);
      const isPlain = typeof value !== 'object' || value === null;
      const read = isPlain ? readers[column](value) : undefined;
      if (read === undefined) {
        const place = `Row ${index + 1}, column "${columns[column].name}"`;
        throw new UserError(isPlain ? `${place}: "${value}" is not a number.` : `${place} holds an object or a list.`);
      }
      values[at++] = read;
    }
  }
  return { columns, rows: rows.length, values };
}

function checkShape(row: Row, index: number, columns: readonly Column[]): void {
  if (isPositional(row)) {
    if (row.length === columns.length) return;
    throw new UserError(`Row ${index + 1} has ${row.length} values, but there are ${columns.length} columns.`);
  }
  const absent = columns.find(({ name }) => !(name in row));
  if (absent) throw new UserError(`Row ${index + 1} has no column "${absent.name}". Use null for a missing value.`);
}

/** A number, a category's name, or null for a missing value or an unknown category. */
export type PlainValue = number | string | null;

export function toPlainValue(column: Column, value: number): PlainValue {
  if (Number.isNaN(value)) return null;
  return column.type === 'numeric' ? value : (column.categories[value] ?? null);
}

/** What the user gave in one cell, as text. */
export function cellText(rows: Rows, row: number, column: number, name: string): string {
  if (!isFeatures(rows)) return String(valueAt(rows[row], column, name));
  const own = rows.columns.findIndex((one) => one.name === name);
  return String(toPlainValue(rows.columns[own], rows.values[row * rows.columns.length + own]));
}

export function toPlainRows({ columns, rows, values }: Features): PlainValue[][] {
  return Array.from({ length: rows }, (_, row) =>
    columns.map((column, index) => toPlainValue(column, values[row * columns.length + index])),
  );
}

/** The rows of a table, for a model with these `columns`. */
function toRecords(features: Features, columns: readonly Column[]): Row[] {
  const named = new Map(columns.map((column) => [column.name, column]));
  return toPlainRows(features).map((row) =>
    Object.fromEntries(
      features.columns.map((own, at) => [own.name, inUnitOf(named.get(own.name) ?? own, own, row[at])]),
    ),
  );
}

const isAbsent = (label: Label): boolean => label === null || label === undefined || Number.isNaN(label);

/** Numbers the distinct labels in sorted order. Of two classes, the rarer is positive unless another is named. */
export function toTarget<L extends Label>(
  given: ArrayLike<L>,
  rows: number,
  positive?: L,
): { target: Target; classes: L[] } {
  if (given?.length !== rows) throw new UserError(`There are ${rows} rows but ${given?.length ?? 'no'} labels.`);
  const list = Array.from(given);
  const absent = list.findIndex(isAbsent);
  if (absent >= 0) throw new UserError(`Row ${absent + 1} has no label.`);
  const classes = [...new Set(list)].sort((a, b) => (a < b ? -1 : 1));
  checkLimit('classes', classes.length, 'classes');
  if (positive !== undefined && !classes.includes(positive)) throw new UserError(`No row has the label "${positive}".`);
  const codes = new Map(classes.map((label, code) => [label, code]));
  const labels = Int32Array.from(list, (label) => codes.get(label) ?? 0);
  const rarer = classes.length === 2 ? 1 - argMax(countEach(labels, 2)) : undefined;
  return {
    classes,
    target: {
      name: 'label',
      classes: classes.map(String),
      labels,
      positive: positive === undefined ? rarer : codes.get(positive),
    },
  };
}

export interface GroupingOptions {
  /** Each row's group, such as a patient or a host. Rows of one group are held out together. */
  groups?: ArrayLike<Label>;
  /** Each row's time. Rows are then held out only from earlier ones. */
  times?: ArrayLike<number | Date>;
}

/** The same features with the groups and times that a library call gives. */
export function withGrouping<Data extends Features>(data: Data, options: GroupingOptions): Data {
  const grouping: Grouping = {};
  const listOf = <Item>(given: ArrayLike<Item>, what: string): Item[] => {
    if (typeof given === 'object' && given?.length === data.rows) return Array.from(given);
    throw new UserError(`${what} must be a list with one value for each of the ${data.rows} rows.`);
  };
  if (options.groups !== undefined) {
    const numbers = new Map<string, number>();
    grouping.groups = Int32Array.from(listOf(options.groups, 'groups'), (group, row) => {
      if (isAbsent(group)) throw new UserError(`Row ${row + 1} has no group.`);
      if (!numbers.has(String(group))) numbers.set(String(group), numbers.size);
      return numbers.get(String(group)) as number;
    });
  }
  if (options.times !== undefined) {
    grouping.times = Float64Array.from(listOf(options.times, 'times'), (time, row) => {
      if (Number.isFinite(time?.valueOf())) return time.valueOf();
      throw new UserError(`The time of row ${row + 1} must be a number or a Date, not "${time}".`);
    });
  }
  return grouping.groups || grouping.times ? { ...data, ...grouping } : data;
}
