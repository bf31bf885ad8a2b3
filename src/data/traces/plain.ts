import { UserError } from '../../core/errors.js';
import { type CallSink, type LineParser, UNNAMED } from './sink.js';

/**
 * The layouts of a file that holds nothing but calls: `PID call` on each line, one call on each line, or one trace on
 * each line, as names or as one character a call.
 */
export type PlainFormat = 'pid-call' | 'call-lines' | 'names' | 'characters';

const PID_CALL = /^(\d{1,9})[\s,;]+([\w-]+)[\s,;]*$/;
const PID_HEADER = /^"?(?:pid|process\w*)\b/i;
const SEPARATORS = /[\s,;"']+/;
const NAME = /^[\p{L}\p{M}\p{N}_.:$@/+=<>#?-]{1,200}$/u;
const FRACTION = /^-?\d+\.0*[1-9]\d*$/;
const LIST = /^"?\w+"?(?:[,;]"?\w+"?)+[,;]*$/;
const COMMON_CALL =
  /^(?:read|write|open|openat|close|mmap2?|munmap|mprotect|brk|execve|exit|exit_group|ioctl|futex|poll|\w*stat\w*)$/i;

/** A line's content, or '' for a blank line or a comment. A lone `#` may be a call, so a comment needs its space. */
export function contentOf(line: string): string {
  const content = line.trim();
  return content.startsWith('# ') ? '' : content;
}

function share(lines: readonly string[], holds: (line: string) => boolean): number {
  return lines.filter(holds).length / lines.length;
}

/** Whether nearly all of these lines, which have content, are `PID call`. */
export function isPidCall(lines: readonly string[]): boolean {
  const rows = lines.filter((line) => !PID_HEADER.test(line));
  return rows.length > 1 && share(rows, (line) => PID_CALL.test(line)) >= 0.9;
}

export const areCharacters = (symbols: readonly string[]): boolean =>
  symbols.every((symbol) => [...symbol].length === 1);

/** A row of a table, which as characters would pass for a trace. */
const holdsFraction = (line: string): boolean =>
  /[,;]/.test(line) && line.split(/[,;]/).some((cell) => FRACTION.test(cell));

/** The layout of lines that have content. `known` are the calls of the model that will score them. */
export function recognisePlain(lines: readonly string[], known: readonly string[] = []): PlainFormat {
  if (isPidCall(lines)) return 'pid-call';
  const isList = (line: string): boolean =>
    /\s/.test(line) || (line.includes(',') && LIST.test(line)) || holdsFraction(line);
  const lists = lines.filter(isList);
  const words = lines.filter((line) => !isList(line));
  // Traces of a single call are words too, so the two kinds are weighed by their length.
  if (lists.join('').length >= words.join('').length) return 'names';
  const areNumbers = share(words, (word) => /^\d{1,3}$/.test(word)) >= 0.9 && words.some((word) => /[2-9]/.test(word));
  if (areNumbers || share(words, (word) => COMMON_CALL.test(word)) >= 0.2) {
    return lists.length > words.length / 20 ? 'names' : 'call-lines';
  }
  return areCharacters(known) ? 'characters' : 'names';
}

export const splitNames = (content: string): string[] => content.split(SEPARATORS).filter((name) => name !== '');

export function plainParser(format: PlainFormat, source: string, sink: CallSink): LineParser {
  const refuse = (lineNumber: number, text: string, problem: string): never => {
    throw new UserError(`${source}, line ${lineNumber}: "${text.slice(0, 40)}" ${problem}.`);
  };
  const checked = (name: string, lineNumber: number): string => {
    if (FRACTION.test(name)) refuse(lineNumber, name, 'is no call. This looks like a table, where traces are needed');
    return NAME.test(name) ? name : refuse(lineNumber, name, 'is not the name or number of a call');
  };

  const readers: Record<PlainFormat, (content: string, lineNumber: number) => void> = {
    'pid-call'(content, lineNumber) {
      const pair = PID_CALL.exec(content);
      if (pair !== null) sink.call(Number(pair[1]), pair[2]);
      else if (!PID_HEADER.test(content)) refuse(lineNumber, content, 'is not "PID call", as the other lines are');
    },
    'call-lines'(content, lineNumber) {
      sink.call(UNNAMED, checked(content, lineNumber));
    },
    names(content, lineNumber) {
      // The usual line needs neither the slower split nor a check of each name.
      const isPlain = !/[^\w ]| {2}/.test(content);
      const names = isPlain ? content.split(' ') : splitNames(content).map((name) => checked(name, lineNumber));
      for (const name of names) sink.call(lineNumber, name);
      sink.end(lineNumber);
    },
    characters(content, lineNumber) {
      if (/[\s\p{Cc}\uFFFD]/u.test(content)) {
        refuse(
          lineNumber,
          content,
          'holds a space or a control character, where other lines have one character a call',
        );
      }
      for (const character of content.normalize()) sink.call(lineNumber, character);
      sink.end(lineNumber);
    },
  };
  return {
    read(line, lineNumber) {
      const content = contentOf(line);
      if (content !== '') readers[format](content, lineNumber);
    },
  };
}
