/** Which column holds the labels. */
import { UserError } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import { listedColumns, type RawColumn, type RawTable } from '../cells.js';
import { notANumber } from '../column-types.js';
import type { TableOptions } from '../options.js';
import { findField, quote, unknownField } from '../sheet.js';
import { isNormalName, isVerdict, plainName, polarityOf } from '../spellings.js';
import { countsDefects, isOfDefects, isSplitByValue, readLabels } from './labels.js';
import { echoTest, isClassName, isKindName, isLabelName, isOutcomeName, mentionsKind, tellsOutcome } from './names.js';
import { JointLabels } from './restating.js';
import { holdsDates, holdsMarginNotes, namesRows } from './row-names.js';

export interface TargetChoice {
  cells: RawColumn;
  /** Why it was chosen, unless the user, the file or a profile gave it. */
  reason?: string;
  /** Columns that could as well be the label, likeliest first. */
  rivals?: RawColumn[];
  isWeak?: boolean;
}

/** What a column's name, values and place add to its claim to be the label. */
const CLAIM = { labelName: 6, outcomeName: 4, unfit: 3, hint: 2, last: 2, lastNumbers: 1, normalClass: 1 };
/** A column whose claim is this close to the best one makes the choice a guess. An equal claim is refused. */
const DOUBT = 4;

const nameOf = ({ field }: RawColumn): string => field.name;
const holdsClasses = (cells: RawColumn): boolean =>
  countsDefects(cells) || (!whyNotClasses(cells) && cells.variety(LIMITS.classes + 1) <= LIMITS.classes);
const holdsNormalClass = (cells: RawColumn) =>
  cells.words.some(({ text }) => isNormalName(text)) && holdsClasses(cells);
const holdsSeveralNumbers = (cells: RawColumn): boolean => cells.wordCount === 0 && cells.variety(3) > 2;
/** As the kind of attack has, if it is blank for normal rows. */
const hasManyGaps = ({ filled, rows }: RawColumn): boolean => filled < 0.95 * rows;

/** The column that the user, the file or a profile gives, or else the best claim. Unless `isNeeded`, last is not enough. */
export function findTarget(table: RawTable, options: TableOptions, isNeeded: boolean): TargetChoice | undefined {
  if (options.target !== undefined) {
    const cells = table.columns[findField(table.fields, options.target)];
    if (!cells) throw unknownField(table, options.target);
    return { cells };
  }
  const taken = new Set(listedColumns(table, [options.ignore, options.group, options.time, options.effort]));
  const free = table.columns.filter((cells) => !taken.has(cells) && !holdsMarginNotes(cells));
  const declared = free.filter(({ field }) => field.role === 'target');
  if (declared.length > 1) throw conflict(table, declared);
  if (declared.length > 0) return { cells: declared[0] };
  const candidates = free.filter(({ field }) => field.role !== 'aside' && !field.reason);
  const last = candidates.at(-1);
  if (!last) return undefined;
  const hasX = candidates.some((cells) => plainName(nameOf(cells)) === 'x');
  const isLastFit = holdsClasses(last) || isSplitByValue(last, options);
  const claims = candidates.map((cells, at) => {
    const [name, isLast] = [nameOf(cells), cells === last];
    const byName = hasX && plainName(name) === 'y' ? 0 : claimOfName(cells);
    const isHinted = isLast ? mentionsKind(name) : /label$/.test(plainName(name)) || (at === 0 && isKindName(name));
    const byHint =
      isHinted && holdsClasses(cells) ? CLAIM.hint : !isLast && holdsNormalClass(cells) ? CLAIM.normalClass : 0;
    const byPlace = isLast && isLastFit ? (holdsSeveralNumbers(last) ? CLAIM.lastNumbers : CLAIM.last) : 0;
    return { cells, byName, isNamed: byName > 0 || isHinted, claim: (byName || byHint) + byPlace };
  });
  // Intrusion data often has no header, and may follow the label with a number.
  const ending = candidates.slice(last.field.unnamed === 'all' && holdsSeveralNumbers(last) ? -2 : -1);
  const isJudged = ending.some(holdsNormalClass) || isVerdict(last.words.map(({ text }) => text));
  if (!isNeeded && !isJudged && claims.every(({ byName }) => byName === 0)) return undefined;

  // A constant column decides nothing, if another with a label's name varies.
  const hasVaried = claims.some(({ cells, byName }) => byName > 0 && cells.variety(2) > 1);
  const [top, ...others] = claims
    .filter(({ cells, claim }) => !(hasVaried && claim > 0 && cells.variety(2) < 2))
    .sort((a, b) => b.claim - a.claim || b.byName - a.byName);
  // The refusal then says what is wrong with the last column.
  if (top.byName === 0 && !isLastFit) return { cells: last };
  // Among many flags, only one at an end of the table stands out as an outcome.
  const flags = candidates.filter((cells) => cells !== top.cells && cells.variety(3) === 2);
  const ends = [candidates[Number(namesRows(candidates[0], true))], candidates.at(-2)];
  // Beside several classes, so does a lone yes or no in the first column, whatever its name.
  const leads = !flags[1] && top.cells.variety(3) > 2 && ends[0]?.words.every(({ text }) => polarityOf(text));
  const outcomes = flags.filter(
    (cells) => (leads && cells === ends[0]) || (tellsOutcome(nameOf(cells)) && (!flags[2] || ends.includes(cells))),
  );
  const isRival = ({ cells, claim }: typeof top): boolean =>
    (top.claim - claim <= DOUBT && (claim > 0 || !holdsSeveralNumbers(cells))) ||
    (top.byName < CLAIM.labelName && outcomes.includes(cells));
  const close = others.filter((other) => isRival(other) && holdsClasses(other.cells));
  const echoes = echoTest(nameOf(top.cells), [], countsDefects(top.cells));
  const tied = close.filter(
    ({ cells, claim, byName }) => claim === top.claim && (byName || !echoes(nameOf(cells))) && !agree(cells, top.cells),
  );
  if (tied.length > 0) throw conflict(table, [top.cells, ...tied.map(({ cells }) => cells)]);
  const isFuller = ({ cells, byName }: typeof top) => byName > 0 && !hasManyGaps(cells) && agree(cells, top.cells);
  const { cells, isNamed } = (hasManyGaps(top.cells) && close.find(isFuller)) || top;

  const place = cells === last ? `is the last column${last === table.columns.at(-1) ? '' : ' that could be one'}` : '';
  const name = countsDefects(cells) ? 'is named like a count of defects' : isNamed && "has a label's name";
  const reason = `it ${[name, place].filter(Boolean).join(' and ') || 'holds a normal class'}`;
  return { cells, reason, rivals: close.map((other) => other.cells), isWeak: top.claim < CLAIM.outcomeName };
}

function claimOfName(cells: RawColumn): number {
  const name = nameOf(cells);
  // Over unfit values a label's name still counts, so that the refusal says what is wrong with them.
  if ((isLabelName(name) || isClassName(name)) && !namesRows(cells, false)) {
    return !holdsClasses(cells) ? CLAIM.unfit : isLabelName(name) ? CLAIM.labelName : CLAIM.outcomeName;
  }
  if (!(isOutcomeName(name) || isOfDefects(cells)) || !holdsClasses(cells)) return 0;
  return holdsSeveralNumbers(cells) || countsDefects(cells) ? CLAIM.hint : CLAIM.outcomeName;
}

/** A rival that is not among the `features`, as a copy of the target is not, casts no doubt. */
export function guessCautions(
  { cells, reason, rivals = [], isWeak }: TargetChoice,
  features: Set<RawColumn>,
): string[] {
  const others = rivals.filter((rival) => features.has(rival)).slice(0, 3);
  const doubt = others[0] ? `, but ${others.map(nameOf).map(quote).join(' or ')} could as well be the label` : '';
  const way = 'Confirm or change it with --target';
  return isWeak || doubt ? [`The target ${quote(nameOf(cells))} is a guess: ${reason}${doubt}. ${way}.`] : [];
}

/** Whether one column's classes are the other's, or a finer division of them. */
function agree(...columns: RawColumn[]): boolean {
  const read = columns.map((cells) => readLabels([cells], {}));
  const [a, b] = read.map(({ codes, names }) => new JointLabels(codes[0], names.length));
  return a.determinedBy(b.labels) !== undefined || b.determinedBy(a.labels) !== undefined;
}

export function conflict({ file, columns }: RawTable, rivals: RawColumn[], remark = ''): UserError {
  const listed = columns.filter((cells) => rivals.includes(cells)).map((cells) => quote(nameOf(cells)));
  const choice = `the target could be ${listed.slice(0, 10).join(' or ')}. Choose one with --target.`;
  return new UserError(`${file}: ${choice} ${remark}`.trim());
}

/** Refuses a column of measurements or names as the target, and points to columns that would do. */
export function checkTarget(table: RawTable, target: RawColumn, options: TableOptions): void {
  const { words, wordCount, numberCount } = target;
  const areStrays = words.length === wordCount ? numberCount > 2 * wordCount : numberCount > 20 * wordCount;
  if (wordCount > 0 && areStrays) throw notANumber(table.file, target.field, words[0]);
  const cause = countsDefects(target) || isSplitByValue(target, options) ? undefined : whyNotClasses(target);
  if (!cause) return;
  const variety = (cells: RawColumn): number => cells.variety(LIMITS.classes + 1);
  const others = table.columns.filter((cells) => !whyNotClasses(cells) && variety(cells) > 1);
  const fewest = others.sort((a, b) => variety(a) - variety(b)).slice(0, 3);
  const hint = fewest.length > 0 ? `, such as ${fewest.map((cells) => quote(nameOf(cells))).join(' or ')}` : '';
  const name = quote(nameOf(target));
  const override = cause.startsWith('is continuous')
    ? `, or give --nominal ${name} if its numbers are classes, or --negative 0 if it is a count`
    : '';
  const problem = `${table.file}: the target ${name} ${cause}. Name a column of classes with --target${hint}${override}.`;
  // What the reader did may be why it is empty.
  throw new UserError([problem, ...(target.filled === 0 ? table.notes : [])].join(' '));
}

function whyNotClasses(cells: RawColumn): string | undefined {
  const { filled } = cells;
  if (filled === 0) return 'is empty';
  if (holdsDates(cells)) return 'holds dates';
  const values = [...cells.distinctNumbers(LIMITS.classes + 1)];
  const span = Math.max(...values) - Math.min(...values) + 1;
  const isContinuous = values.every(Number.isInteger)
    ? (values.length > 10 && values.length > filled / 3) || (values.length > 30 && span > 1.1 * values.length)
    : values.length > 10 || (values.length > 2 && values.length > filled / 2);
  const count = values.length > LIMITS.classes ? `over ${LIMITS.classes.toLocaleString('en')}` : values.length;
  if (isContinuous) return `is continuous (${count} different numbers), and only classes can be predicted`;
  const isNames = cells.words.length > 5 && cells.words.length > 0.9 * filled;
  return isNames ? 'has a different value in nearly every row' : undefined;
}
