import { checkLimit, LIMITS } from '../../core/limits.js';
import { categoryFinder, categoryKey, mergeSpellings } from '../cell-policy.js';
import type { RawColumn } from './cells.js';
import { errorAt, quote } from './sheet.js';

/** One column as categories, over all the files that share it. */
export interface Categories {
  /** Sorted, so that neither the order of the rows nor the file format shows. */
  names: string[];
  /** For each file, each entry's index into `names`, or -1 where it is missing. */
  codes: Int32Array[];
  notes: string[];
}

/** A later file's `2.50` or `1` is the first file's `2.5` or `True`, as it would be for a model trained on that one. */
export function categorise(
  parts: readonly RawColumn[],
  limit: 'categories' | 'classes' | 'rows',
  keepCase = false,
): Categories {
  const { field, file } = parts[0];
  if (limit !== 'rows') parts.forEach(checkEncoding);
  const numbers = parts.map((part) => [...part.distinctNumbers(LIMITS[limit] + 1)]);
  const spellings = parts.map(({ words }, index): Spelling[] => [
    ...numbers[index].map((value): Spelling => [String(value), 1]),
    ...words.map(({ text, count }): Spelling => [text, count]),
  ]);
  const respell = parts.length > 1 ? respeller(spellings[0].map(([text]) => text)) : String;
  const { names, indexOf, example } = mergeSpellings(
    spellings.flat().map(([text, count]) => [respell(text), count]),
    keepCase || parts.some(declaresCaseVariants),
  );
  const count = Math.max(names.length, ...parts.map((part) => (part.overflowed ? part.words.length : 0)));
  checkLimit(limit, count, `or more different values in column ${quote(field.name)} of ${file}`);
  const merged = example && `${quote(example.rare)} is read as ${quote(example.usual)}`;
  const isCase = example && categoryKey(example.rare) === categoryKey(example.usual);
  const way = isCase ? '; --keep-case keeps such spellings apart' : '';
  return {
    names,
    codes: parts.map((part, index) => encode(part, numbers[index], (text) => indexOf(respell(text)))),
    notes: merged ? [`Column ${quote(field.name)}: ${merged}${way}.`] : [],
  };
}

type Spelling = [text: string, count: number];

function respeller(known: string[]): (text: string) => string {
  const find = categoryFinder(known);
  return (text) => {
    const same = known[find(text)] ?? text;
    // Letter case is left to the merging, which notes it or keeps it apart.
    return categoryKey(same) === categoryKey(text) ? text : same;
  };
}

function checkEncoding({ words, file, field }: RawColumn): void {
  // A lost dash between words, as in CICIDS2017's labels, makes no two words the same.
  const broken = words.find(({ text }) => /(?<! )\uFFFD|\uFFFD(?! )/.test(text));
  if (!broken) return;
  const problem = `${quote(broken.text)} is not UTF-8. Save the file as UTF-8, or give --encoding, such as windows-1252.`;
  throw errorAt(file, broken.line, problem, field.name);
}

function declaresCaseVariants({ field, words }: RawColumn): boolean {
  return field.declared === 'nominal' && new Set(words.map(({ text }) => categoryKey(text))).size < words.length;
}

function encode(cells: RawColumn, numbers: number[], indexOf: (text: string) => number): Int32Array {
  const ofWord = [-1, ...cells.words.map(({ text }) => indexOf(text))];
  const ofNumber = new Map(numbers.map((value) => [value, indexOf(String(value))]));
  const codes = new Int32Array(cells.numbers.length);
  for (let entry = 0; entry < codes.length; entry++) {
    const value = cells.numbers[entry];
    codes[entry] = Number.isNaN(value) ? ofWord[cells.wordCodes?.[entry] ?? 0] : (ofNumber.get(value) ?? -1);
  }
  return codes;
}
