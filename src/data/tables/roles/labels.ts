/** The classes that a target column holds. */
import { LIMITS } from '../../../core/limits.js';
import { type Categories, categorise } from '../categories.js';
import type { RawColumn } from '../cells.js';
import { parseNumber } from '../numbers.js';
import { listOf, type TableOptions } from '../options.js';
import { quote } from '../sheet.js';
import { polarityOf } from '../spellings.js';
import { namesDefects } from './names.js';

/** Its codes are by row. */
export interface Labels extends Categories {
  /** Set where the classes were made from numbers, so that `negative` is already applied: it is class 0. */
  isSplit?: boolean;
}

const DEFECT_CLASSES = ['clean', 'defective'];

export const isOfDefects = ({ field }: RawColumn): boolean => field.marksDefects ?? namesDefects(field.name);

/** Whether a column counts each module's defects, and is more than a flag. */
export function countsDefects(cells: RawColumn): boolean {
  if (cells.wordCount > 0 || !isOfDefects(cells)) return false;
  const values = [...cells.distinctNumbers(LIMITS.classes)];
  return values.every((value) => Number.isInteger(value) && value >= 0) && values.some((value) => value > 1);
}

/** Whether `negative` alone divides a column of many numbers in two, as 0 does a count. */
export function isSplitByValue(cells: RawColumn, { positive, negative }: TableOptions): boolean {
  const numbers = listOf(negative).map((label) => parseNumber(label));
  const areNumbers = numbers.length > 0 && !numbers.includes(Number.NaN);
  return areNumbers && positive === undefined && cells.wordCount === 0 && cells.variety(3) > 2;
}

/** The classes of the files' target columns. A count of defects means "more than 0". */
export function readLabels(parts: RawColumn[], options: TableOptions): Labels {
  if (parts.some((cells) => isSplitByValue(cells, options)) && parts.every(({ wordCount }) => wordCount === 0)) {
    return splitByValue(parts, listOf(options.negative));
  }
  const counted = parts.find(countsDefects);
  const notes = counted ? [`${quote(counted.field.name)} is a count: more than 0 is read as defective.`] : [];
  const asFlags = parts.map((cells) => (countsDefects(cells) ? flagsOf(cells, notes) : cells));
  const spelt = withSpellings(asFlags);
  const labels = categorise(spelt, 'classes', options.keepCase);
  labels.codes = labels.codes.map((codes, at) => spelt[at].byRow(codes));
  // Files may say the same in other words, such as Y and N in one and true and false in the next.
  const polarities = labels.names.map(polarityOf);
  const asWritten = { ...labels, notes: [...notes, ...labels.notes] };
  if (!(counted || (parts.length > 1 && labels.names.length > 2)) || polarities.includes(0)) return asWritten;
  const used = labels.codes.map((codes) => [...new Set(codes)].filter((code) => code >= 0));
  const isYesOrNo = (codes: number[]): boolean => new Set(codes.map((code) => polarities[code])).size === codes.length;
  if (!used.every(isYesOrNo) || !(counted || used[0].length === 2)) return asWritten;
  const names = counted
    ? DEFECT_CLASSES.filter((name) => polarities.includes(polarityOf(name)))
    : used[0].sort((a, b) => a - b).map((code) => labels.names[code]);
  const renamed = polarities.map((polarity) => names.findIndex((name) => polarityOf(name) === polarity));
  if (labels.names.length > 2) notes.push(`The labels ${labels.names.join(', ')} are read as ${names.join(' and ')}.`);
  return { names, codes: labels.codes.map((codes) => codes.map((code) => renamed[code] ?? -1)), notes };
}

/** A count that was joined on from a list of defects has blanks where others have zeros. */
function flagsOf(counts: RawColumn, notes: string[]): RawColumn {
  const blanksAreZero = counts.filled < counts.rows && !counts.numbers.includes(0);
  if (blanksAreZero) notes.push(`${quote(counts.field.name)} has blanks and no 0, so a blank is read as clean.`);
  const flags = counts.numbers.map((count) => Math.sign(count) || (blanksAreZero ? 0 : count));
  return counts.derive(false, counts.byRow(flags));
}

/** Reads the labels as text where `1.1` and `1.10`, or `007` and `7`, both occur. */
function withSpellings(parts: RawColumn[]): RawColumn[] {
  if (!parts.some((cells) => cells.paddedNumbers?.size)) return parts;
  const written = parts.map((cells) => cells.derive(true, cells.textsOf()));
  const most = LIMITS.classes + 1;
  return written.some((cells, at) => cells.variety(most) > parts[at].variety(most)) ? written : parts;
}

function splitByValue(parts: RawColumn[], negative: string[]): Labels {
  const { name } = parts[0].field;
  const values = negative.map((label) => parseNumber(label));
  const given = values.join(' or ');
  const names = given === '0' && isOfDefects(parts[0]) ? DEFECT_CLASSES : [given, `not ${given}`];
  const codes = parts.map((cells) =>
    Int32Array.from(cells.byRow(cells.numbers), (value) =>
      Number.isNaN(value) ? -1 : Number(!values.includes(value)),
    ),
  );
  return { names, codes, notes: [`${quote(name)}: every number but ${given} is read as positive.`], isSplit: true };
}
