/** A plain layout would read nearly anything as calls. These are the kinds of file that it must not. */
import { UserError } from '../../core/errors.js';
import { quote } from '../tables/sheet.js';
import type { PlainFormat } from './format-names.js';
import { splitNames } from './plain.js';

const MARKUP = /^(?:<[?!]\w|<\w+(?:\s[^<>]*)?>.*<\/|[{[]$|\{\s*"|\[\s*[{[])/;
const CLOCK = /(?:^|[\s,;|[T])(?:\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d)/;
/** Fewer rows than this can rise, or lack the words of the first, by chance. */
const CONVINCING_ROWS = 8;
const JUDGED_LINES = 200;
const TABLE = 'it looks like a table, where traces are needed';

const isNumeral = (cell: string): boolean => /^-?\d[\d.]*$/.test(cell);

export function checkIsText(lines: readonly string[], file: string): void {
  if (lines.some((line) => line.includes('\0'))) {
    throw new UserError(`${file} is not UTF-8 text. Traces are read from text, so convert or unpack it first.`);
  }
}

/** Refuses opening lines, which have content, that are no traces in that layout. */
export function checkIsTraces(lines: readonly string[], format: PlainFormat, file: string): void {
  if (lines.length === 0) return;
  checkIsText(lines, file);
  const isMarkup =
    format === 'characters' ? /^<\?xml|^<html|"\s*:|^\[\[.*,.*\]\]$/i.test(lines[0]) : MARKUP.test(lines[0]);
  if (isMarkup) throw new UserError(`${file} holds JSON, HTML or XML. Events in JSON need one object on each line.`);
  const problem = format === 'names' || format === 'characters' ? whyRows(lines, format) : undefined;
  if (problem === undefined) return;
  const ways =
    'For one event a row, give it a header such as pid,syscall, or name its columns with --call and --process';
  throw new UserError(
    `${file} fits no trace format, since ${problem}. One line is ${quote(lines.at(-1) ?? '')}. ${ways}. If each line is a trace, give --trace-format names, or named-lines if it starts with the trace's name.`,
  );
}

function whyRows(lines: readonly string[], format: PlainFormat): string | undefined {
  if (lines.filter((line) => CLOCK.test(line)).length > lines.length / 2) return 'its lines hold times';
  if (lines.length < 3) return undefined;
  if (format === 'characters') {
    const widths = new Set(lines.map((line) => line.split(/[,;|]/).length));
    return widths.size === 1 && Math.min(...widths) > 2 ? TABLE : undefined;
  }
  const [first, ...rows] = lines.slice(0, JUDGED_LINES).map(splitNames);
  const width = Math.min(...rows.map(({ length }) => length), 20);
  const columns = Array.from({ length: width }, (_, at) => rows.map((cells) => cells[at]));
  columns.push(rows.map((cells) => cells.at(-1) ?? ''));
  const numeric = columns.filter((column) => column.every(isNumeral));
  if (numeric.length > 0 && columns.some((column) => !column.some(isNumeral))) {
    return `${TABLE}: some of its columns hold numbers, and others names`;
  }
  if (width < 2 || rows.some(({ length }) => length !== first.length)) return undefined;
  const rises = (column: string[]): boolean =>
    column.every((cell, at) => at === 0 || Number(cell) > Number(column[at - 1]));
  if (rows.length >= CONVINCING_ROWS && numeric.some(rises)) return `${TABLE}: one of its columns counts up`;
  const later = new Set(rows.flat());
  const hasHeader = first.every((cell) => !isNumeral(cell) && !later.has(cell));
  return hasHeader && (numeric.length > 0 || rows.length >= CONVINCING_ROWS) ? TABLE : undefined;
}
