import { UserError } from '../../core/errors.js';
import type { Column, Table, Target } from '../../core/table.js';
import { categoryFinder } from '../../data/cell-policy.js';
import { toFeatures } from '../../preprocess/rows.js';

/** Gives tables that were read one by one the first one's columns, and all their categories and classes. */
export function alignTables(tables: readonly Table[]): Table[] {
  const [first] = tables;
  if (tables.some(({ groups }) => groups)) {
    throw new UserError(
      'Tables that were read one by one number their groups apart. Give their paths, with the group.',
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

/** What is normal in the first table is so in all, and a class that it lacks is anomalous. */
function detectionAsIn({ target, detection }: Table, aligned: Target): Table['detection'] {
  if (!detection) return undefined;
  const { labels, positive = 1 } = detection.target;
  const sides = new Int32Array(aligned.classes.length).fill(positive);
  for (const [row, label] of target.labels.entries()) sides[label] = labels[row];
  return { ...detection, target: { ...detection.target, labels: aligned.labels.map((label) => sides[label]) } };
}

/** The known names, then those that are no other spelling of one of them, as `1` is of `True`. */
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
