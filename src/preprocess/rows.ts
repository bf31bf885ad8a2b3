import { argMax, countEach } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { checkLimit } from '../core/limits.js';
import { type Column, type Features, type Target, UNSEEN_CATEGORY } from '../core/table.js';

/** `null`, `undefined`, NaN, `''`, `'?'` and `'NA'` are missing. */
export type Value = number | string | boolean | null | undefined;

/** Values by position, or by column name. */
export type Row = ArrayLike<Value> | Readonly<Record<string, Value>>;

/** Plain rows, or a table from `loadTable`. */
export type Rows = readonly Row[] | Features;

export type Label = string | number | boolean;

const isPositional = (row: Row): row is ArrayLike<Value> => Array.isArray(row) || ArrayBuffer.isView(row);

export const isFeatures = (rows: Rows): rows is Features => (rows as Features)?.values instanceof Float64Array;

function isMissing(value: Value): value is null | undefined {
  if (typeof value === 'string') return /^\s*(\?|NA)?\s*$/.test(value);
  return value === null || value === undefined || Number.isNaN(value);
}

const isNumeric = (value: Value): boolean => typeof value !== 'boolean' && Number.isFinite(Number(value));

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
  return names.map((name, index) => {
    let numbers = 0;
    let words = 0;
    for (const row of rows) {
      const value = valueAt(row, index, name);
      if (isMissing(value)) continue;
      if (typeof value === 'number' || isNumeric(value)) numbers++;
      else words++;
    }
    // A few words among numbers are mistakes, which reading the column as numbers will name.
    if (words === 0 || numbers > words) return { name, type: 'numeric' };
    const known = rows.map((row) => valueAt(row, index, name)).filter((value) => !isMissing(value));
    const categories = [...new Set(known.map(String))].sort();
    checkLimit('categories', categories.length, `categories in column "${name}"`);
    return { name, type: 'nominal', categories };
  });
}

/** Rows as features with the given columns. Objects and tables are matched by name, arrays by position. */
export function toFeatures(rows: Rows, columns: readonly Column[]): Features {
  if (isFeatures(rows)) return rows.columns === columns ? rows : toFeatures(toRecords(rows), columns);
  checkRows(rows);
  checkLimit('values', rows.length * columns.length, 'values');
  const codes = columns.map((column) =>
    column.type === 'nominal' ? new Map(column.categories.map((category, code) => [category, code])) : undefined,
  );
  const values = new Float64Array(rows.length * columns.length);
  let at = 0;
  for (const [index, row] of rows.entries()) {
    checkShape(row, index, columns);
    for (let column = 0; column < columns.length; column++) {
      const value = valueAt(row, column, columns[column].name);
      const categories = codes[column];
      if (isMissing(value)) values[at++] = Number.NaN;
      else if (typeof value === 'object')
        throw new UserError(`Row ${index + 1}, column "${columns[column].name}" holds an object or a list.`);
      else if (categories !== undefined) values[at++] = categories.get(String(value)) ?? UNSEEN_CATEGORY;
      else if (isNumeric(value)) values[at++] = Number(value);
      else
        throw new UserError(`Row ${index + 1}, column "${columns[column].name}": "${value}" is not a finite number.`);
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

/** Features as plain rows: numbers, category names, and null for missing. */
export function toPlainRows({ columns, rows, values }: Features): (number | string | null)[][] {
  return Array.from({ length: rows }, (_, row) =>
    columns.map((column, index) => {
      const value = values[row * columns.length + index];
      if (Number.isNaN(value)) return null;
      return column.type === 'numeric' ? value : (column.categories[value] ?? null);
    }),
  );
}

function toRecords(features: Features): Row[] {
  return toPlainRows(features).map((row) =>
    Object.fromEntries(row.map((value, at) => [features.columns[at].name, value])),
  );
}

/** Numbers the distinct labels in sorted order. Of two classes, the rarer is positive unless another is named. */
export function toTarget<L extends Label>(
  given: ArrayLike<L>,
  rows: number,
  positive?: L,
): { target: Target; classes: L[] } {
  if (given?.length !== rows) throw new UserError(`There are ${rows} rows but ${given?.length ?? 'no'} labels.`);
  const list = Array.from(given);
  const absent = list.findIndex((label) => label === null || label === undefined || Number.isNaN(label));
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
