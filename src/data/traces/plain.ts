import { errorAt, quote } from '../tables/sheet.js';
import type { OpenFile } from './files.js';
import type { PlainFormat } from './format-names.js';
import { type CallSink, type LineParser, type ProcessId, UNNAMED } from './sink.js';

export const PID_CALL = /^(\d{1,9})[\s,;]+([\w-]+)[\s,;]*$/;
export const PID_HEADER = /^"?(?:pid|process\w*)\b/i;
const SEPARATORS = /[\s,;"']+|^\[|\]$/;
/** `blk_7,5 22 11`: one mark after the name, and none between the calls. */
export const NAMED_LINE = /^"?([^\s,;"]{1,200})"?(?: *[,;\t]|: )(?: *")?([^,;"\t]*)"?[,;]*$/;
/** The same mark after the name as between the calls. Only `--trace-format` can say that the first field is a name. */
const LOOSELY_NAMED_LINE = /^"?([^\s,;"]{1,200})"?[\s,;]+(.*)$/;
export const EMPTY_ROW = /^[,;]+$/;
const BANNER = /^Attach(?:ing|ed) \d+ probes?\b/;
export const NAME = /^[\p{L}\p{M}\p{N}_.:$@/+=<>#?-]{1,200}$/u;
export const FRACTION = /^-?\d+\.0*[1-9]\d*$/;
/** A line's content, or '' for a blank line or a comment. A lone `#` may be a call, so a comment needs its space. */
export function contentOf(line: string): string {
  const content = line.trim();
  return content.startsWith('# ') || BANNER.test(content) ? '' : content;
}

export const splitNames = (content: string): string[] => content.split(SEPARATORS).filter((name) => name !== '');

function refuseLine(source: string, lineNumber: number, text: string, problem: string): never {
  throw errorAt(source, lineNumber, `${quote(text.slice(0, 40))} ${problem}.`);
}

export function checkedCall(name: string, source: string, lineNumber: number): string {
  if (FRACTION.test(name)) {
    refuseLine(source, lineNumber, name, 'is no call. This looks like a table, where traces are needed');
  }
  return NAME.test(name) ? name : refuseLine(source, lineNumber, name, 'is not the name or number of a call');
}

/** One mark after the name, and another between the calls. */
export const provesName = (line: string): boolean => /\S\s+\S/.test(NAMED_LINE.exec(line)?.[2] ?? '');

export function plainParser(format: PlainFormat, { name: source, head }: OpenFile, sink: CallSink): LineParser {
  const namedLine = format === 'named-lines' && head.map(contentOf).some(provesName) ? NAMED_LINE : LOOSELY_NAMED_LINE;
  const refuse = (lineNumber: number, text: string, problem: string): never =>
    refuseLine(source, lineNumber, text, problem);
  const checked = (name: string, lineNumber: number): string => checkedCall(name, source, lineNumber);
  function readTrace(id: ProcessId, content: string, lineNumber: number): void {
    // The usual line needs neither the slower split nor a check of each name.
    const isPlain = !/[^\w ]| {2}/.test(content);
    const names = isPlain ? content.split(' ') : splitNames(content).map((name) => checked(name, lineNumber));
    for (const name of names) sink.call(id, name);
    sink.end(id);
  }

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
      readTrace(lineNumber, content, lineNumber);
    },
    'named-lines'(content, lineNumber) {
      if (EMPTY_ROW.test(content)) return;
      const [, id, calls] =
        NAMED_LINE.exec(content) ??
        namedLine.exec(content) ??
        refuse(lineNumber, content, 'is not "id,call call ...", as the other lines are');
      const isHeader = lineNumber === 1 && /^(?:[a-z_]*id|name|trace|label)$/i.test(id) && !/\s/.test(calls.trim());
      if (!isHeader && calls.trim() !== '') readTrace(id, calls.trim(), lineNumber);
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
