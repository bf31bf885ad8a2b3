/** Evidence that columns hold the answer, alone or as a set. It is measured in nats: minus the log of a chance. */
import { countEach, sum } from '../../../core/arrays.js';
import { groupBy } from '../../../core/group.js';
import type { Column } from '../../../core/table.js';
import type { ColumnValues } from '../cells.js';
import { mentionsKind, mentionsLabel, namesIdentifier } from './names.js';

/**
 * Where a column's name suggests a leak, chance must be under 1 in 1,000. Otherwise it takes about 30 rows of two
 * equal classes, since small tables are full of coincidences.
 */
export const ENOUGH = { named: Math.log(1000), unnamed: 20 };

/** The labels of all the files together, with -1 for a row without one. */
export class JointLabels {
  /** The rows of each class. */
  readonly sizes: Int32Array;
  /** Minus the log of each class's share. */
  readonly surprise: Float64Array;

  constructor(
    readonly labels: Int32Array,
    classCount: number,
    readonly positive?: number,
  ) {
    this.sizes = countEach(labels, classCount);
    const total = sum(this.sizes);
    this.surprise = Float64Array.from(this.sizes, (size) => Math.log(total / Math.max(1, size)));
  }

  /** The evidence in predicting every label, less the cost of picking `chosen` columns from `among`. */
  evidenceOfAll(chosen = 0, among = 0): number {
    const ways = sum(Array.from({ length: chosen }, (_, at) => Math.log((among - at) / (at + 1))));
    return sum(this.surprise.map((nats, label) => nats * (this.sizes[label] - 1))) - ways;
  }

  /**
   * The evidence that each of at most `most` values has one label; undefined if one has two. Being missing counts as a
   * value, unless the others cover every class, as those of a copy with gaps do.
   */
  determinedBy(values: ColumnValues, most = Infinity): number | undefined {
    const [labelOf, gap] = [new Map<number, number>(), gapIn(values)];
    let [total, ofGaps] = [0, 0];
    for (let row = 0; row < values.length; row++) {
      const [label, known] = [this.labels[row], labelOf.get(values[row])];
      if (label < 0) continue;
      if (known === undefined) {
        if (labelOf.set(values[row], label).size > most) return undefined;
      } else if (Object.is(values[row], gap)) ofGaps += known === label ? this.surprise[label] : Number.NaN;
      else if (known === label) total += this.surprise[label];
      else return undefined;
    }
    if (!Number.isNaN(ofGaps)) return total + ofGaps;
    labelOf.delete(gap);
    return new Set(labelOf.values()).size === this.sizes.filter(Boolean).length ? total : undefined;
  }
}

const gapIn = (values: ColumnValues): number => (values instanceof Int32Array ? -1 : Number.NaN);

/** How a column's values lie over the classes. */
export interface Pattern {
  /** Each class's value, if no class has two. */
  ofClass?: number[];
  /** Set if the column has one resting value outside one class. `rows` are those with another value. */
  marks?: { label: number; rows: number[] };
}

export function patternOf(column: Column, values: ColumnValues, { labels, sizes, positive }: JointLabels): Pattern {
  const firsts = new Array<number>(sizes.length);
  let varied = -1;
  for (let row = 0; row < labels.length; row++) {
    const label = labels[row];
    if (label < 0 || label === varied) continue;
    firsts[label] ??= values[row];
    if (Object.is(firsts[label], values[row])) continue;
    if (varied >= 0) return {};
    varied = label;
  }
  const steady = firsts.filter((_, label) => label !== varied);
  const rest = steady[Object.is(steady[1] ?? null, steady[2]) ? 1 : 0];
  const [label, other] = firsts.flatMap((value, at) => (at === varied || !Object.is(value, rest) ? at : []));
  const ofClass = varied < 0 ? firsts : undefined;
  if (label === undefined || other !== undefined || (ofClass && steady.length === 2)) return { ofClass };
  const rows: number[] = [];
  for (let row = 0; row < labels.length; row++)
    if (labels[row] === label && !Object.is(values[row], rest)) rows.push(row);
  // Other numbers are a measurement, which may well be stuck or missing in one class.
  const isFlag = column.type === 'nominal' || rows.every((row) => values[row] === values[rows[0]]);
  const isAmount = rest === 0 && label === (positive ?? label) && rows.every((row) => values[row] > 0);
  return isFlag || isAmount ? { ofClass, marks: { label, rows } } : {};
}

/** Whether one column renames the classes or divides them or, under a label's name, joins or nearly copies them. */
export function restatesAlone(
  column: Column,
  values: ColumnValues,
  answers: JointLabels,
  { ofClass, isEcho, separates }: Pattern & { isEcho: boolean; separates: boolean },
): keyof typeof ENOUGH | undefined {
  const finer = answers.determinedBy(values, values.length / 2) ?? 0;
  // Fractions are measurements, unless each class has just one, as a standardised copy of the label does.
  if (!ofClass && ((finer === 0 && !separates) || values.some((value) => value % 1))) return undefined;
  const distinct = new Set(values.filter((_, row) => answers.labels[row] >= 0));
  const [isNominal, areFew] = [column.type === 'nominal', distinct.size <= answers.sizes.length];
  const isLabel = isEcho || mentionsLabel(column.name);
  if (finer >= ENOUGH.named && (isLabel || mentionsKind(column.name) || namesIdentifier(column.name))) return 'named';
  // Under any other name a coarser column is a trait, as feathers are of birds.
  const isCoarser = ofClass && distinct.size > 1 && answers.evidenceOfAll() >= ENOUGH.named;
  if (isLabel && (isCoarser || (separates && (isNominal || areFew)))) return 'named';
  // More numbers than classes are a measurement, and being blank in one class is a fact about the rows.
  const isCode = distinct.has(Number.NaN) ? distinct.size === answers.sizes.length + 1 : areFew;
  const isRenaming = column.type === 'nominal' ? column.categories.length > 1 : isCode;
  return finer >= ENOUGH.unnamed && isRenaming ? 'unnamed' : undefined;
}

/** The columns that spell every class as a set, with at least `enough` evidence. */
export function findSets<Item extends Pattern>(items: Item[], answers: JointLabels, enough: number): Item[] {
  const classes = [...answers.sizes.keys()].filter((label) => answers.sizes[label] > 0);
  const isProven = (set: Item[]): boolean => answers.evidenceOfAll(set.length, items.length) >= enough;
  // Columns that are the same throughout each class and together tell them all: a one-hot, binary or effect code.
  const flags = items.filter(({ ofClass }) => ofClass && new Set(classes.map((label) => ofClass[label])).size > 1);
  const words = new Set(classes.map((label) => flags.map(({ ofClass }) => ofClass?.[label]).join()));
  const isCode = classes.length > 2 && words.size === classes.length && isProven(flags);

  // Columns whose OR is a class, as failure modes make a failure, for all classes or all but one.
  const rowsOf = ({ marks }: Item): number[] => marks?.rows ?? [];
  const largestFirst = items.filter(({ marks }) => marks).sort((a, b) => rowsOf(b).length - rowsOf(a).length);
  const covers = [...groupBy(largestFirst, ({ marks }) => marks?.label ?? -1)].flatMap(([label, markers]) => {
    const covered = new Set<number>();
    const needed = markers.filter(
      (item) => covered.size < rowsOf(item).reduce((all, row) => all.add(row), covered).size,
    );
    // A mode that occurs only beside others is a leak all the same.
    const isMode = (item: Item) => needed.length > 1 && rowsOf(item).length * answers.surprise[label] >= ENOUGH.named;
    return covered.size === answers.sizes[label] ? { needed, all: [...needed, ...markers.filter(isMode)] } : [];
  });
  const isCover = covers.length >= classes.length - 1 && isProven(covers.flatMap(({ needed }) => needed));
  return [...(isCode ? flags : []), ...(isCover ? covers.flatMap(({ all }) => all) : [])];
}
