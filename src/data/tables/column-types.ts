import { sum } from '../../core/arrays.js';
import type { UserError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Column } from '../../core/table.js';
import { isBoolean, isPlaceholder, openEndedNumber, valueReader } from '../cell-policy.js';
import type { RawColumn, Word } from './cells.js';
import { isNumber } from './numbers.js';
import { errorAt, type Field, listSome, quote } from './sheet.js';

/** A column of codes has at most this many different numbers; one of measurements has more. */
export const FEW = 12;

const straysOf = (cells: RawColumn): Word[] => cells.words.filter(({ text }) => !isPlaceholder(text));
const total = (words: Word[]): number => sum(words.map(({ count }) => count));

/** Numeric unless words prevail. A column of numbers with stray words is refused, since either reading may be wrong. */
export function typeOf(parts: readonly RawColumn[], notes: string[]): 'numeric' | 'nominal' {
  if (parts.some((cells) => cells.isText)) return 'nominal';
  const { name, declared } = parts[0].field;
  const numberCount = sum(parts.map((cells) => cells.numberCount));
  const strays = parts.flatMap(straysOf);
  if (strays.length === 0 && numberCount > 0) return 'numeric';
  const values = parts.flatMap((cells) => [...cells.distinctNumbers(LIMITS.categories)]);
  if (strays.every(({ text }) => isBoolean(text)) && values.every((value) => value === 0 || value === 1))
    return 'nominal';
  const areCodes = new Set(values).size <= FEW && values.every(Number.isInteger);
  const wordCount = total(strays);
  const areStrays =
    declared === 'numeric' ||
    strays.every(({ text }) => isNumber(text)) ||
    (numberCount >= wordCount &&
      (!areCodes || wordCount < numberCount / 10 || strays.every(({ count }) => count === 1))) ||
    (!areCodes && values.length > strays.length);
  if (!areStrays) {
    if (numberCount > 0) notes.push(`Column ${quote(name)} mixes numbers and words, and is read as categories.`);
    return 'nominal';
  }
  for (const { file, field, words } of parts) {
    const isOpenEnded = (text: string): boolean => !Number.isNaN(openEndedNumber(text, field.decimal));
    const stray = words.find(({ text }) => !isPlaceholder(text) && !isOpenEnded(text));
    if (stray) throw notANumber(file, field, stray);
  }
  return 'numeric';
}

/** Reads a numeric column's words as a fitted model does: as missing, as 0 or 1, or as a bound. */
export function readWordsAsNumbers(cells: RawColumn, column: Column, notes: string[]): void {
  const { file, field, words, numbers, wordCodes } = cells;
  if (!wordCodes) return;
  const read = valueReader(column, { decimal: field.decimal });
  const meant = words.map((word) => {
    const number = read(word.text);
    if (number === undefined) throw notANumber(file, field, word);
    return number;
  });
  const [gap, number] = [true, false].map((isGap) => meant.findIndex((value) => Number.isNaN(value) === isGap));
  if (gap >= 0) notes.push(`Column ${quote(field.name)}: ${quote(words[gap].text)} is read as a missing value.`);
  if (number < 0) return;
  const examples = words.flatMap(({ text }, at) => (Number.isNaN(meant[at]) ? [] : `${quote(text)} as ${meant[at]}`));
  notes.push(`Column ${quote(field.name)} is read as numbers, with ${listSome(examples)}.`);
  for (const entry of numbers.keys()) if (wordCodes[entry] > 0) numbers[entry] = meant[wordCodes[entry] - 1];
  cells.numberCount += total(words.filter((_, at) => !Number.isNaN(meant[at])));
}

export function notANumber(
  file: string,
  field: Field,
  { text, line }: Pick<Word, 'text' | 'line'>,
  canRetype = true,
): UserError {
  const ways = isNumber(text) && !field.declared ? ['--decimal if the file has another decimal mark'] : [];
  ways.push(`--missing ${quote(text)} if it means "no value"`);
  if (canRetype) ways.push(`--nominal ${quote(field.name)} if the column holds categories`);
  const problem = `${quote(text)} is not a number. Correct it, or give ${ways.join(', or ')}.`;
  return errorAt(file, line, problem, field.name);
}
