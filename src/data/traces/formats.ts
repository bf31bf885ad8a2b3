import { auditParser, isAuditLine } from './audit.js';
import { contentOf, isPidCall, type PlainFormat, plainParser } from './plain.js';
import type { CallSink, LineParser } from './sink.js';
import { isStraceLine, StraceParser } from './strace.js';

export type TraceFormat = 'strace' | 'audit' | PlainFormat;

/** Fewer lines than this could as well be traces of two calls. */
const CONVINCING_PAIRS = 5;

export const linesWithContent = (lines: readonly string[]): string[] =>
  lines.map(contentOf).filter((line) => line !== '');

/** The format of a file's opening lines, where they leave no doubt. The rest is settled for all files together. */
export function recogniseAlone(head: readonly string[]): TraceFormat | undefined {
  if (head.some(isStraceLine)) return 'strace';
  if (head.some(isAuditLine)) return 'audit';
  const lines = linesWithContent(head);
  return lines.length >= CONVINCING_PAIRS && isPidCall(lines) ? 'pid-call' : undefined;
}

export function parserFor(format: TraceFormat, source: string, sink: CallSink): LineParser {
  if (format === 'strace') return new StraceParser(sink);
  return format === 'audit' ? auditParser(sink) : plainParser(format, source, sink);
}

/** What the numbers that a format's parser reports stand for. */
export const unitOf = (format: TraceFormat): 'line' | 'pid' =>
  format === 'names' || format === 'characters' ? 'line' : 'pid';
