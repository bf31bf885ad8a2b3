import { UserError } from '../../core/errors.js';
import type { Column, Table, Target } from '../../core/table.js';
import { categoryFinder } from '../../data/cell-policy.js';
import { toFeatures } from '../../preprocess/rows.js';

/** Gives tables that were read one by one the first one's columns, and all their categories and classes. */
export function alignTables(tables: readonly Table[]): Table[] {
  const [first] = tables;
  if (tables.some(({ groups }) => groups)) {
    throw new UserError(
      'Groups cannot be matched between tables that were loaded separately. Give their paths and the group option instead.',
    );
  }
  const columns = first.columns.map((column): Column => {
    if (column.type === 'numeric') return column;
    const namesakes = tables.flatMap((table) => table.columns.filter(({ name }) => name === column.name));
    const categories = namesakes.flatMap((other) => (other.type === 'nominal' ? other.categories : []));
    return { ...column, categories: withNewNames(column.categories, categories) };
  });
  const targets = alignTargets(tables.map(({ target }) => target));
  return tables.map((table, index) => ({
    ...table,
    ...toFeatures(table, columns),
    target: targets[index],
    detection: detectionAsIn(first, targets[index]),
  }));
}

/** The first table's normal classes are normal in all tables. A class that it lacks is anomalous. */
function detectionAsIn({ target, detection }: Table, aligned: Target): Table['detection'] {
  if (!detection) return undefined;
  const { labels, positive = 1 } = detection.target;
  const sides = new Int32Array(aligned.classes.length).fill(positive);
  for (const [row, label] of target.labels.entries()) sides[label] = labels[row];
  return { ...detection, target: { ...detection.target, labels: aligned.labels.map((label) => sides[label]) } };
}

/** The known names, then the new ones. Another spelling of a known name, such as `1` for `True`, is not new. */
function withNewNames(known: string[], names: string[]): string[] {
  const find = categoryFinder(known);
  return [...known, ...new Set(names.filter((name) => find(name) < 0))];
}

/** The first one's classes keep their numbers. */
function alignTargets(targets: readonly Target[]): Target[] {
  const classes = withNewNames(
    targets[0].classes,
    targets.flatMap((target) => target.classes),
  );
  const [findFirst, find] = [targets[0].classes, classes].map((names) => categoryFinder(names));
  return targets.map((target) => {
    const codes = target.classes.map((name) => (findFirst(name) >= 0 ? findFirst(name) : find(name)));
    return { ...targets[0], classes, labels: target.labels.map((label) => codes[label]) };
  });
}
