/** How to read a table. Every field is optional, and all are plain JSON. */
export interface TableOptions {
  /** The column of class labels, by name or by position from 1. */
  target?: string;
  /** The family of public files to read it as, such as `ck`, or `none`. By default its header decides. */
  profile?: string;
  /** The class that precision, recall and AUC refer to. Several are joined into one, against all the others. */
  positive?: string | string[];
  /** The normal class or classes. Every other class is positive, or is left out if `positive` is given too. */
  negative?: string | string[];
  /** Columns to leave out. */
  ignore?: string[];
  /** Columns to keep although they look like identifiers, dates or the target. */
  keep?: string[];
  /** The column whose values keep rows together in grouped folds. It is not a feature. */
  group?: string;
  /** The column that puts the rows in order of time, so that folds train on the past. It is not a feature. */
  time?: string;
  /** How long after a row's time its label is known, as in `90d`. No fold trains on it before that. */
  gap?: string | number;
  /** Trains only on this stretch of the latest known rows, as in `2y`. */
  window?: string | number;
  /** The cost of reading a module, if not its lines of code under a usual name: a column, or a sum such as `la+ld`. */
  effort?: string | string[];
  /** Columns to read as categories, whatever they hold. */
  nominal?: string[];
  /** More values that mean "missing". */
  missing?: string[];
  /** Words such as `NA` that would be missing, but are a class or a category here. */
  notMissing?: string[];
  /** What separates cells: a character, `tab` or `space`. */
  delimiter?: string;
  decimal?: '.' | ',';
  /** The line that holds the column names, `true` for the first one, or `false` when there is none. */
  header?: boolean | number;
  /** A workbook's sheet or a zip's table, by name or by position from 1. */
  sheet?: string;
  /** The text encoding, when it is not UTF-8. */
  encoding?: string;
  /** Keeps labels and categories apart that differ only in letter case. */
  keepCase?: boolean;
}

/** The labels of `positive` or `negative`, which may be separated by commas. */
export function listOf(labels: string | string[] = []): string[] {
  return [labels].flat().flatMap((text) =>
    String(text)
      .split(',')
      .filter((label) => label.trim() !== ''),
  );
}
