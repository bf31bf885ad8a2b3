import { gather } from './arrays.js';
import { type Grouping, selectGrouping } from './grouping.js';
import type { Shareable } from './pieces.js';

export type Column = {
  name: string;
  /** The user's own values for "missing". */
  missing?: readonly string[];
  /** @internal Preprocessing made it from the training rows' classes. */
  fromLabels?: boolean;
} & (
  | {
      type: 'numeric';
      /** Set where the user names it as the cost of reading a module, or a part of that. */
      isSize?: boolean;
      /** Set where its values are 0 and 1, which another file may write as `no` and `yes`. */
      isFlag?: boolean;
    }
  | { type: 'nominal'; categories: string[] }
);

/** Raw feature rows. */
export interface Features extends Grouping {
  columns: readonly Column[];
  rows: number;
  /** Row-major. A nominal value is its category's index, or UNSEEN_CATEGORY; NaN is missing. */
  values: Float64Array;
}

/** A nominal value that is none of its column's categories, in rows read against a fitted model's columns. */
export const UNSEEN_CATEGORY = -1;

export interface Target {
  name: string;
  /** Only classes that occur, in an order that does not depend on the order of the rows. */
  classes: string[];
  /** Each row's index into `classes`. */
  labels: Int32Array;
  /** The defective, anomalous or rarer class. Set when there are two classes, or when the user names one. */
  positive?: number;
}

export interface LabelledFeatures extends Features, Shareable {
  target: Target;
  /** Each row's cost of reading, where the user named it. Otherwise that is the size column, if there is one. */
  effort?: Float64Array;
}

/** A labelled data set, as read from a file or the catalog. */
export interface Table extends LabelledFeatures {
  name: string;
  /** The family of public files that it was read as. */
  profile?: string;
  /** Why the target was chosen, unless the user, the file or the profile gave it. */
  targetReason?: string;
  /** Columns left out of the features. */
  ignored: { name: string; reason: string }[];
  /** What the reader did that the user should know, a sentence each. */
  notes: string[];
  /** What bears on whether a figure from this table can be trusted. Every output shows these beside the figures. */
  cautions: string[];
  /** The classes as normal (0) and anomalous (1), where it is known which are which, and notes on that reading. */
  detection?: { target: Target; notes: string[] };
  /** Each row's text in the column that names the rows, if there is one. */
  ids?: string[];
  /** Each row's place among its file's rows of data, from 0, if some of them were left out. */
  sourceRows?: Int32Array;
}

export function selectFeatures(data: Features, rows: ArrayLike<number>): Features {
  const { columns, values } = data;
  const { groups, times, timing } = selectGrouping(data, data.rows, rows);
  return { columns, rows: rows.length, values: gather(values, rows, columns.length), groups, times, timing };
}

export function selectRows(data: LabelledFeatures, rows: ArrayLike<number>): LabelledFeatures {
  const { columns, values, groups, times, timing } = selectFeatures(data, rows);
  const target = { ...data.target, labels: gather(data.target.labels, rows) };
  return { columns, rows: rows.length, values, groups, times, timing, target };
}

const SIZE_NAMES = (
  'loc loctotal totalloc tloc sloc nloc linesofcode numberoflinesofcode ckoonumberoflinesofcode countlinecode ' +
  'lloc sumloctotal tlocsum lines size'
).split(' ');

/** The numeric column that the user named as a module's size, or else the one of its lines of code, or -1. */
export function findSizeColumn(columns: readonly { name: string; type?: string; isSize?: boolean }[]): number {
  const named = columns.findIndex(({ isSize }) => isSize);
  const plain = columns.map(({ name, type }) => (type === 'nominal' ? '' : name.toLowerCase().replace(/[^a-z]/g, '')));
  return [named, ...SIZE_NAMES.map((name) => plain.indexOf(name))].find((index) => index >= 0) ?? -1;
}

/** The columns whose sum is a module's size: several where the user gave a sum. */
export function findSizeColumns(columns: readonly Column[]): number[] {
  const named = columns.flatMap((column, index) => ('isSize' in column ? index : []));
  return named.length > 0 ? named : [findSizeColumn(columns)].filter((index) => index >= 0);
}
