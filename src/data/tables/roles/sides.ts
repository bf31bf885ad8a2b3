/** Which classes are positive, and which a detector may learn as normal. */
import { countEach, range } from '../../../core/arrays.js';
import { UserError, unknownChoice } from '../../../core/errors.js';
import { categoryFinder } from '../../cell-policy.js';
import type { RawColumn } from '../cells.js';
import { listOf, type TableOptions } from '../options.js';
import { matchNames, quote, quoteSome } from '../sheet.js';
import { isNormalName, polarityOf } from '../spellings.js';
import type { Labels } from './labels.js';
import { namesDefects } from './names.js';

/** The classes of the labels, as one use of them sees them. */
export interface ClassView {
  classes: string[];
  /** For each class of the labels, its index into `classes`, or -1 if its rows are left out. */
  classOf: Int32Array;
  positive?: number;
  notes: string[];
}

export interface TargetRole {
  /** One for each table. */
  columns: RawColumn[];
  labels: Labels;
  classification: ClassView;
  /** With the normal class first. Unset where neither the user nor the names say what is normal. */
  detection?: ClassView;
}

export function chooseSides(
  name: string,
  labels: Labels,
  options: TableOptions,
): Omit<TargetRole, 'columns' | 'labels'> {
  const { names } = labels;
  const all = [...names.keys()];
  const counts = countEach(labels.codes[0], names.length);
  const positives = findClasses('positive', options.positive, names);
  const negatives = labels.isSplit ? [0] : findClasses('negative', options.negative, names);
  const except = (chosen: number[]): number[] => all.filter((code) => !chosen.includes(code));
  const asWritten = (positive?: number): ClassView => ({
    classes: names,
    classOf: range(all.length),
    positive,
    notes: [],
  });

  if (negatives.length > 0) {
    const view = twoSides(names, negatives, positives.length > 0 ? positives : except(negatives));
    return { classification: all.length > 2 ? view : asWritten(except(negatives)[0]), detection: view };
  }
  if (all.length === 1) return { classification: asWritten(positives[0]) };
  if (all.length === 2 && positives.length < 2) {
    const anomalous = positives[0] ?? anomalousOfTwo(name, names, counts);
    const detection = twoSides(names, [1 - anomalous], [anomalous]);
    if (positives.length === 0 && counts[anomalous] > counts[1 - anomalous]) {
      const way = `If they are the normal ones, give --negative ${quote(names[anomalous])}`;
      detection.notes.push(`Most rows are ${quote(names[anomalous])}, which is read as anomalous. ${way}.`);
    }
    return { classification: asWritten(positives[0] ?? positiveOfTwo(names, counts)), detection };
  }
  const classification = positives.length > 1 ? twoSides(names, except(positives), positives) : asWritten(positives[0]);
  const named = except(positives).filter((code) => isNormalName(names[code]));
  const normal = named.length > 0 || positives.length === 0 ? named : except(positives);
  if (normal.length === 0 || normal.length === all.length) return { classification };
  const detection = twoSides(names, normal, except(normal));
  if (except(normal).length > positives.length) {
    const way = 'To test on some alone, give both --negative and --positive';
    detection.notes.push(`${list(names, normal)} is read as normal, and every other class as anomalous. ${way}.`);
  } else if (normal.length > 1) {
    detection.notes.push(`Read as normal: ${list(names, normal)}. If only some are, name them with --negative.`);
  }
  return { classification, detection };
}

const list = (names: string[], codes: number[]): string => quoteSome(codes.map((code) => names[code]));

/** A comma separates classes, unless the whole is a class's name. */
function findClasses(side: string, given: TableOptions['positive'], names: string[]): number[] {
  const byValue = categoryFinder(names);
  const find = (label: string): number => (byValue(label) >= 0 ? byValue(label) : matchNames([label], names)[0]);
  const labels = [given ?? []].flat().flatMap((label) => (byValue(String(label)) >= 0 ? String(label) : listOf(label)));
  const unknown = labels.find((label) => find(label) < 0);
  if (unknown !== undefined) throw unknownChoice(`${side} class`, unknown, names);
  return [...new Set(labels.map(find))].sort((a, b) => a - b);
}

function twoSides(names: string[], negatives: number[], positives: number[]): ClassView {
  const both = positives.filter((code) => negatives.includes(code));
  if (both.length > 0) throw new UserError(`${list(names, both)} cannot be both positive and negative.`);
  if (names.length > 1 && Math.min(negatives.length, positives.length) === 0) {
    throw new UserError(
      `Every class is ${positives.length > 0 ? 'positive' : 'negative'}, which leaves nothing to tell apart.`,
    );
  }
  const classOf = range(names.length).map((code) => (negatives.includes(code) ? 0 : positives.includes(code) ? 1 : -1));
  const neither = [...names.keys()].filter((code) => classOf[code] < 0);
  const joined = (codes: number[]): string => codes.map((code) => names[code]).join(' or ');
  const nameOf = (own: number[], other: number[]): string =>
    own.length > other.length && neither.length === 0 ? `not ${joined(other)}` : joined(own);
  return {
    classes: positives.length > 0 ? [nameOf(negatives, positives), nameOf(positives, negatives)] : names,
    classOf,
    positive: positives.length > 0 ? 1 : undefined,
    notes:
      neither.length > 0 ? [`Left out the rows of ${list(names, neither)}, as neither positive nor negative.`] : [],
  };
}

/** The defective, anomalous or rarer class. */
function positiveOfTwo(names: string[], counts: Int32Array): number {
  // A letter or digit speaks only beside its opposite: 1 and 0 do, but 1 and 2 or x and y do not.
  const polarities = names.map(polarityOf);
  const [first, second] = polarities.map((polarity, at) => (names[at].length > 1 || polarities[1 - at] ? polarity : 0));
  return (second - first || counts[0] - counts[1]) >= 0 ? 1 : 0;
}

function anomalousOfTwo(column: string, names: string[], counts: Int32Array): number {
  // scikit-learn marks outliers -1, and others mark them 1.
  if (names.includes('-1') && !namesDefects(column)) return counts[0] < counts[1] ? 0 : 1;
  const positive = positiveOfTwo(names, counts);
  const flagsNormal = isNormalName(column.replace(/^is[\s_]?/i, '')) && /^(?:1|y|yes|t|true)$/i.test(names[positive]);
  return flagsNormal ? 1 - positive : positive;
}
