/** Tells a file's format, and connects it to its parser. */
import { UserError } from '../../core/errors.js';
import type { TraceLayout } from '../../core/traces.js';
import { quote } from '../tables/sheet.js';
import { auditParser, isAuditLine } from './audit.js';
import { type EventFormat, eventFormatOf, eventSource } from './events.js';
import type { OpenFile } from './files.js';
import {
  FORMAT_NAMES,
  isPlainFormat,
  type PlainFormat,
  TRACE_FORMATS,
  type TraceFormat,
  type TraceOptions,
} from './format-names.js';
import { checkIsText, checkIsTraces } from './not-traces.js';
import { contentOf, plainParser } from './plain.js';
import { readingsBeside } from './plain-layout.js';
import { type CallSink, type CallSource, type LineParser, withoutColour } from './sink.js';
import { isStraceLine, StraceParser } from './strace.js';
import { isSysdigLine, sysdigParser } from './sysdig.js';
import { isTraceeJson, isTraceeTable, traceeParser } from './tracee.js';
import { tracerOf, tracerParser } from './tracers.js';

/** What a fitted model knows of the traces that it was trained on. */
export interface TrainedOn {
  symbols: readonly string[];
  layout?: TraceLayout;
}

export interface ReadingOptions extends TraceOptions {
  /** The model that will score the traces. */
  model?: TrainedOn;
}

/** A format, with the fields to read if it is one of events. */
export type Reading = ReadingOptions & { traceFormat: TraceFormat };

export const linesWithContent = (lines: readonly string[]): string[] =>
  lines.map(contentOf).filter((line) => line !== '');

const namesFields = ({ call, process }: TraceOptions): boolean => call !== undefined || process !== undefined;

/** The format whose signature is in a file's opening lines. Plain files have none. */
export function formatBySignature(head: readonly string[], fields: TraceOptions = {}): TraceFormat | undefined {
  // The commonest case, and often in thousands of files.
  if (linesWithContent(head).every((line) => /^[\d ]+$/.test(line)) && !head[0]?.startsWith('#')) return undefined;
  // A traced program may print JSON, and an event may quote a line of auditd.
  if (head.some(isStraceLine)) return 'strace';
  const starts = head.map((line) => withoutColour(line.slice(0, 2_000)).trimEnd());
  if (starts.some(isTraceeTable) || (!namesFields(fields) && starts.some(isTraceeJson))) return 'tracee';
  const events = eventFormatOf(head, fields);
  if (events) return events;
  if (head.some(isAuditLine)) return 'auditd';
  return starts.some(isSysdigLine) ? 'sysdig' : tracerOf(starts);
}

/** The fields that the user names, or else those that the model was trained with, if this file has them. */
export function withRememberedFields(head: readonly string[], options: ReadingOptions): ReadingOptions {
  const { call, process } = options.model?.layout ?? {};
  const isIn = (field?: string): boolean => {
    const name = field?.split('.').at(-1)?.toLowerCase() ?? '';
    return head.some((line) => line.toLowerCase().includes(name));
  };
  const applies = namesFields({ call, process }) && !namesFields(options) && isIn(call) && isIn(process);
  return applies && eventFormatOf(head, { call, process }) ? { ...options, call, process } : options;
}

/** Tells the formats of the files of one command. Its first plain files settle the layout that later ones are expected in. */
export class FormatChooser {
  private plain: PlainFormat | undefined;

  constructor(private readonly options: ReadingOptions) {
    const { traceFormat, model } = options;
    if (traceFormat !== undefined && !TRACE_FORMATS.includes(traceFormat)) {
      throw new UserError(
        `There is no trace format ${quote(String(traceFormat))}. Choose ${TRACE_FORMATS.join(', ')}.`,
      );
    }
    this.plain = [traceFormat, model?.layout?.plain].find(isPlainFormat);
  }

  get layout(): TraceLayout {
    return { plain: this.plain, call: this.options.call, process: this.options.process };
  }

  /** `neighbours` are the files that were opened with this one, itself among them. */
  choose(file: OpenFile, neighbours: readonly OpenFile[] = [file]): Reading {
    const options = withRememberedFields(file.head, this.options);
    if (isPlainFormat(options.traceFormat)) checkIsText(file.head, file.name);
    const traceFormat =
      options.traceFormat ?? formatBySignature(file.head, options) ?? this.plainLayout(file, neighbours);
    if (traceFormat === 'table' && eventFormatOf(file.head, options) !== 'table') refuseFields(file, options);
    return { ...options, traceFormat };
  }

  private plainLayout(file: OpenFile, neighbours: readonly OpenFile[]): PlainFormat {
    const lines = linesWithContent(file.head);
    if (lines.length === 0) return this.plain ?? 'names';
    if (namesFields(this.options)) refuseFields(file, this.options);
    if (this.plain === undefined) {
      const plainFiles = neighbours.filter(({ head }) => formatBySignature(head) === undefined);
      this.plain = this.onlyReading(
        file,
        plainFiles.flatMap(({ head }) => linesWithContent(head)),
      );
    }
    return this.onlyReading(file, lines);
  }

  private onlyReading(file: OpenFile, lines: readonly string[]): PlainFormat {
    const readings = readingsBeside(lines, this.plain, this.options.model?.symbols);
    const own = linesWithContent(file.head);
    // Traces that are read as a model's own were, may look like a table.
    if (readings[0] !== this.options.model?.layout?.plain || !this.knowsFirstCall(own[0])) {
      checkIsTraces(own, readings.at(-1) === 'characters' ? 'characters' : readings[0], file.name);
    }
    if (readings.length === 1) return readings[0];
    const ways = readings.map((format) => `${FORMAT_NAMES[format]} (--trace-format ${format})`).join(', or ');
    throw new UserError(`${file.name} reads in two ways: ${ways}. Say which. It starts with ${quote(own[0])}.`);
  }

  private knowsFirstCall(line: string): boolean {
    return this.options.model?.symbols.includes(line.split(/[\s,;]/, 1)[0]) ?? false;
  }
}

function refuseFields({ name, head }: OpenFile, { call }: TraceOptions): never {
  const wanted = call === undefined ? 'a field of calls: give --call too' : `the field "${call}"`;
  const [first = ''] = linesWithContent(head);
  throw new UserError(`${name} has no header that names ${wanted}. It starts with ${quote(first)}.`);
}

/** Reads a file into `sink`. */
export function callSource(file: OpenFile, sink: CallSink, reading: Reading): CallSource {
  const { traceFormat: format, model } = reading;
  if (format === 'table' || format === 'json-lines') return eventSource(format, file, sink, reading);
  const parser = lineParser(format, file, sink, model?.symbols ?? []);
  let [line, text] = [0, ''];
  const linesOfProcess = new Map<number, number>();
  /** The number of a merged line in its own file. */
  function countOwnLine(): number {
    const process = Number.parseInt(text, 10);
    const number = (linesOfProcess.get(process) ?? 0) + 1;
    linesOfProcess.set(process, number);
    return number;
  }
  return {
    origin(process) {
      const known = parser.describe?.(process, text) ?? {};
      return { line: known.line ?? line, text: known.text ?? text, time: known.time, parent: known.parent };
    },
    async *feed() {
      for await (const batch of file.batches) {
        for (text of batch) {
          line = file.files ? countOwnLine() : line + 1;
          parser.read(text, line);
        }
        yield;
      }
      parser.finish?.();
      yield;
    },
  };
}

function lineParser(
  format: Exclude<TraceFormat, EventFormat>,
  file: OpenFile,
  sink: CallSink,
  known: readonly string[],
): LineParser {
  if (format === 'strace') return new StraceParser(sink);
  if (format === 'auditd') return auditParser(sink, known);
  if (format === 'sysdig') return sysdigParser(sink);
  if (format === 'tracee') return traceeParser(file.name, sink);
  return isPlainFormat(format) ? plainParser(format, file, sink) : tracerParser(format, sink);
}

/** What the IDs that a format's parser reports stand for. */
export function unitOf(format: TraceFormat): 'line' | 'pid' {
  return format === 'names' || format === 'named-lines' || format === 'characters' ? 'line' : 'pid';
}
