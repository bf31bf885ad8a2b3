import { CsvError, type Options, parse } from 'csv-parse/sync';
import { UserError } from '../../../core/errors.js';
import { checkLimit, LIMITS } from '../../../core/limits.js';
import { isNumber } from '../numbers.js';
import { errorAt, type SheetRow } from '../sheet.js';

/** In order of preference: a file that splits well at tabs or semicolons may have commas in its numbers. */
const DELIMITERS = ['\t', ';', '|', ',', ' '];
const DELIMITER_NAMES = new Map([
  ['tab', '\t'],
  ['\\t', '\t'],
  ['space', ' '],
  ['comma', ','],
  ['semicolon', ';'],
]);
const DIALECT: Options = {
  record_delimiter: '\n',
  relax_quotes: true,
  relax_column_count: true,
  skip_empty_lines: true,
};
const TRIAL_LINES = 60;
const TRIAL_CELLS = 50;

/** The delimiter that the user gave, that an Excel `sep=` line gives, or that splits the opening lines best. */
export function chooseDelimiter(lines: string[], given: string | undefined): string {
  if (given !== undefined) {
    const delimiter = DELIMITER_NAMES.get(given.toLowerCase()) ?? given;
    if (/^[^"\r\n]$/.test(delimiter)) return delimiter;
    throw new UserError(`The delimiter must be one character, tab or space, not "${given}".`);
  }
  const announced = /^"?sep=([^"])"?$/i.exec(lines[0] ?? '');
  if (announced) return announced[1];
  const trial = lines.filter((line) => line.trim() !== '' && !line.startsWith('# ')).slice(0, TRIAL_LINES);
  let [best, bestScore] = [',', 0];
  const candidates = DELIMITERS.filter((candidate) => trial.some((line) => line.includes(candidate)));
  if (candidates.length === 1 && candidates[0] === best) return best;
  const splitsEvenly = (delimiter: string): boolean =>
    trialRows(trial, delimiter).every(({ cells }, _, [first]) => cells.length === first.cells.length);
  for (const delimiter of candidates) {
    // Dates such as git's are full of spaces and numbers, but the header above them is not.
    if (delimiter === ' ' && bestScore > 0 && splitsEvenly(best) && !splitsEvenly(' ')) continue;
    const score = tidiness(trialRows(trial, delimiter)) - (delimiter === ' ' ? 0.25 : 0);
    if (score > bestScore) [best, bestScore] = [delimiter, score];
  }
  return best;
}

/** Quoted cells are only blanked, since the trial may end inside one or hold the very line that is broken. */
function trialRows(lines: string[], delimiter: string): SheetRow[] {
  const blanked = lines.map((line) => tidy(line.replace(/"[^"]*"/g, '0'), delimiter));
  return parse(blanked.join('\n'), { ...DIALECT, delimiter, quote: false }).map((cells, line) => ({ line, cells }));
}

/** The share of rows that have the usual number of cells, plus the share of their cells that are numbers. */
function tidiness(rows: SheetRow[]): number {
  const width = usualWidth(rows.filter(({ cells }) => cells.length > 1));
  const regular = rows.filter(({ cells }) => cells.length === width);
  if (regular.length === 0) return 0;
  const cells = regular.slice(-10).flatMap((row) => row.cells.slice(0, TRIAL_CELLS));
  return (regular.length / rows.length) * (1 + cells.filter(isNumber).length / cells.length);
}

/** The commonest number of cells in a row; on a tie, the one that comes first. */
export function usualWidth(rows: readonly SheetRow[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

/** Splits lines into rows of cells. A quoted cell may span lines, and so batches. */
export async function* readDelimited(
  batches: AsyncIterable<string[]>,
  delimiter: string,
  file: string,
): AsyncGenerator<SheetRow[]> {
  let waiting: string[] = [];
  let firstLine = 1;
  let [length, lengthToRetryAt] = [0, 0];
  for await (const lines of batches) {
    for (const line of lines) {
      waiting.push(line);
      length += line.length + 1;
    }
    // Waiting for twice the text keeps the cost of a quote that never closes linear.
    if (length < lengthToRetryAt) continue;
    const rows = parseLines(waiting, firstLine, delimiter, file);
    if (rows) {
      yield rows;
      firstLine += waiting.length;
      [waiting, length] = [[], 0];
    } else if (length > LIMITS.lineLength) break;
    lengthToRetryAt = Math.min(2 * length, LIMITS.lineLength);
  }
  const rows = parseLines(waiting, firstLine, delimiter, file);
  if (rows) return yield rows;
  const opening = waiting.findLastIndex((line) => line.split('"').length % 2 === 0);
  throw errorAt(file, firstLine + Math.max(0, opening), 'a quote opens here and is never closed.');
}

/** Undefined when the lines end inside a quoted cell. */
function parseLines(written: string[], firstLine: number, delimiter: string, file: string): SheetRow[] | undefined {
  const lines = written.map((line) => tidy(line, delimiter));
  const text = `${lines.join('\n')}\n`;
  const hasQuotes = text.includes('"');
  // Trimming costs a third of the speed, and the parser needs it only to find a padded quote.
  const trim = hasQuotes && (delimiter === '\t' ? / "|" / : /[ \t]"|"[ \t]/).test(text);
  const bytes = Buffer.from(text);
  // ASCII reads the same as Latin-1, whose cells become strings sooner.
  const encoding = bytes.length === text.length ? 'latin1' : 'utf8';
  let records: string[][];
  try {
    records = parse(bytes, { ...DIALECT, delimiter, trim, quote: hasQuotes, encoding });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code === 'CSV_QUOTE_NOT_CLOSED') return undefined;
    const problem = 'text follows a closing quote. Inside a quoted cell, write each quote twice.';
    throw errorAt(file, firstLine + Number(error.lines) - 1, problem);
  }
  // The parser's own line numbers would halve its speed.
  const spansLines = hasQuotes && records.length < lines.length;
  let next = 0;
  return records.map((cells) => {
    while (lines[next] === '') next++;
    const line = firstLine + next;
    next += spansLines ? cells.join('').split('\n').length : 1;
    if (cells.length > LIMITS.columns) checkLimit('columns', cells.length, `columns in ${file}`);
    return { line, cells };
  });
}

/** Empties a blank line, and makes one delimiter of a run of spaces. */
function tidy(line: string, delimiter: string): string {
  if (delimiter !== ' ') return line.trim() === '' ? '' : line;
  return line.trim().replace(/("[^"]*")|[ \t]+/g, (_, quoted?: string) => quoted ?? ' ');
}
