/** Orange's headers: a row of types and one of flags below the names, or both before each name, as in `cD#iris`. */
import { type Field, nameFields, type SheetRow } from '../sheet.js';

const TYPES = new Map<string, Field['declared']>([
  ...['c', 'continuous', 'n', 'numeric'].map((type) => [type, 'numeric'] as const),
  ...['d', 'discrete', 'categorical', 's', 'string', 'text'].map((type) => [type, 'string'] as const),
  ...['t', 'time'].map((type) => [type, 'date'] as const),
]);
const FLAG = /^(?:c|class|i|ignore|m|meta|w|weight|.+=.*)$/;
const PREFIXED = /^([cimw][CDST]?|[CDST][cimw]?)#(\S.*)$/;

const wordsOf = (cell = ''): string[] => cell.split(/(?<!\\) /).filter((word) => word.trim() !== '');

/** How far down a title may push the header. */
const SEARCHED_ROWS = 10;

export interface OrangeHeader {
  header: SheetRow;
  /** Unset where prefixes describe the columns. */
  fields?: Field[];
  /** The position of the first row of data. */
  start: number;
}

/** Undefined unless `rows`, none of them empty, open with such a header. */
export function findOrangeHeader(rows: SheetRow[], file: string): OrangeHeader | undefined {
  const flagged = rows.slice(0, SEARCHED_ROWS).findIndex(({ cells }) => cells.includes('class') && areFlags(cells));
  const prefixed = prefixedFields(rows[0].cells, file) && { header: rows[0], start: 1 };
  return readThreeRows(rows, Math.max(0, flagged - 2)) ?? prefixed;
}

const areFlags = (cells: string[]): boolean => cells.every((cell) => wordsOf(cell).every((word) => FLAG.test(word)));

/** Undefined unless the names have prefixes. In one, a small letter is a flag and a capital is a type. */
export function prefixedFields(names: string[], file: string): Field[] | undefined {
  const parts = names.map((name) => PREFIXED.exec(name.trim()));
  const prefixes = parts.map((part) => part?.[1] ?? '');
  // One letter may belong to an ordinary name, such as `C#jobs`, unless the file has Orange's own ending.
  const letters = prefixes.join('');
  const isProof = new Set(letters).size > 1 || /[A-Z]{2}/.test(letters) || /\.tab(?:\.gz|\.zip)?$/i.test(file);
  if (letters === '' || !isProof) return undefined;
  return nameFields(names.map((name, at) => parts[at]?.[2] ?? name)).map((field, at) =>
    described(field, /[A-Z]/.exec(prefixes[at])?.[0].toLowerCase(), /[a-z]/.exec(prefixes[at])?.[0]),
  );
}

function readThreeRows(rows: SheetRow[], first: number): OrangeHeader | undefined {
  const [header, types, third] = rows.slice(first, first + 3);
  if (!third) return undefined;
  const isKeyword = (cell: string): boolean => TYPES.has(cell.trim());
  if (!types.cells.every((cell) => isKeyword(cell) || wordsOf(cell).length !== 1)) return undefined;
  const flags = areFlags(third.cells) ? third.cells : undefined;
  // Rows of single letters may be data, but flags leave some cells empty, or their whole line.
  const hasGaps = flags
    ? header.cells.some((_, at) => wordsOf(flags[at]).length === 0)
    : third.line - types.line > types.line - header.line;
  if (!flags?.includes('class') && !(hasGaps && types.cells.some(isKeyword))) return undefined;
  const names = header.cells.slice(0, header.cells.findLastIndex((name) => name.trim() !== '') + 1);
  const fields = nameFields(names).map((field, at) => described(field, types.cells[at]?.trim(), flags?.[at]));
  return { header, fields, start: first + (flags ? 3 : 2) };
}

/** A type that is none of the words lists the column's categories. Orange never learns from free text. */
function described(field: Field, type = '', flags = ''): Field {
  const has = (pattern: RegExp): boolean => wordsOf(flags).some((flag) => pattern.test(flag));
  const isAside = has(/^(?:i|ignore|m|meta|w|weight)$/) || /^(?:s|string|text)$/.test(type);
  return {
    ...field,
    declared: type === '' ? undefined : (TYPES.get(type) ?? 'string'),
    role: isAside ? 'aside' : has(/^c(?:lass)?$/) ? 'target' : undefined,
  };
}
