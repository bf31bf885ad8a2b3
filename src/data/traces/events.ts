/** Events as the rows of a table, or as JSON Lines. */
import { UserError } from '../../core/errors.js';
import { isMissing } from '../cell-policy.js';
import { chooseDelimiter, readDelimited } from '../tables/formats/delimited.js';
import { parseRecords } from '../tables/formats/json-lines.js';
import { errorAt, quoteSome } from '../tables/sheet.js';
import { holdsLists, type Role, type Slot, slotOf } from './event-fields.js';
import type { OpenFile } from './files.js';
import type { TraceOptions } from './format-names.js';
import { eventSink } from './kernel-events.js';
import { checkedCall, contentOf, splitNames } from './plain.js';
import { type CallSink, type CallSource, processNamer, UNNAMED } from './sink.js';

export type EventFormat = 'table' | 'json-lines';

interface EventRecord {
  line: number;
  cells: Iterable<readonly [field: string, cell: string]>;
}

/** A title or a tracer's banner may stand above the header. */
const SEARCHED_LINES = 5;
const LONGEST_HEADER = 5_000;
/** Bounds the memory of a stream whose keys are data. */
const REMEMBERED_FIELDS = 10_000;
const DIRECTIONS = new Map(Object.entries({ '>': '>', '<': '<', enter: '>', entry: '>', exit: '<' }));

const isJsonObject = (line: string): boolean => /^\{\s*"[^"]*"\s*:.*\}$/.test(line);
const fieldsIn = (line: string): string[] =>
  line.split(/[,;\t|]/.test(line) ? /[,;\t|]/ : /\s+/).map((field) => field.replaceAll('"', '').trim());

/** The position of a header that names a field of calls, or -1. Calls recur, and the name of their field does not. */
function headerAt(head: readonly string[], given: TraceOptions): number {
  const first = head.findIndex((line) => contentOf(line) !== '');
  return head.slice(0, first + SEARCHED_LINES).findIndex((line, at) => {
    const fields = fieldsIn(line.slice(0, LONGEST_HEADER).replace(/^# /, '').trim());
    // Most of a trace's calls are repeats.
    if (new Set(fields).size < fields.length / 2) return false;
    const call = fields.find((field) => slotOf(field, given)?.role === 'call');
    if (call === undefined || given.call !== undefined) return call !== undefined;
    const next = head.slice(at + 1).filter((other) => contentOf(other) !== '' && other !== line);
    if (next.some((other) => fieldsIn(other).includes(call))) return false;
    if (fields.some((field) => slotOf(field, given)?.role === 'process')) return true;
    return at === first && next.length > 0 && (fields.length === 1 || /[,;\t|]/.test(line));
  });
}

export function eventFormatOf(head: readonly string[], given: TraceOptions): EventFormat | undefined {
  if (head.slice(0, SEARCHED_LINES).some((line) => isJsonObject(line.trim()))) return 'json-lines';
  return headerAt(head, given) >= 0 ? 'table' : undefined;
}

/** The names of the fields, as far as the opening lines show them. */
export function fieldsOf(head: readonly string[], format: EventFormat): string[] {
  if (format === 'table') return fieldsIn(head[headerAt(head, {})]);
  return Array.from(head.find(isJsonObject)?.matchAll(/"([^"]+)"\s*:/g) ?? [], ([, key]) => key);
}

export function eventSource(format: EventFormat, file: OpenFile, sink: CallSink, given: TraceOptions): CallSource {
  const slots = new Map<string, Slot | undefined>();
  const [report, processOn] = [eventSink(sink, false), processNamer()];
  let event: Partial<Record<Role, string>> = {};
  let callField = '';
  let line = 0;
  let isTraceARow: boolean | undefined;
  /** The lines that the table reader has taken, and not yet given back as rows. */
  let [held, firstHeld] = [[] as string[], 1];

  function choose({ cells }: EventRecord): void {
    const ranks: Partial<Record<Role, number>> = {};
    event = {};
    for (const [field, cell] of cells) {
      const slot = slots.has(field) ? slots.get(field) : slotOf(field, given);
      if (slots.size < REMEMBERED_FIELDS) slots.set(field, slot);
      if (!slot || slot.rank >= (ranks[slot.role] ?? Infinity) || isMissing(cell.trim())) continue;
      [event[slot.role], ranks[slot.role]] = [cell.trim(), slot.rank];
      if (slot.role === 'call') callField = field;
    }
  }

  function checkFields(): void {
    for (const role of ['call', 'process'] as const) {
      if ((role === 'process' && given.process === undefined) || [...slots.values()].some((s) => s?.role === role))
        continue;
      const problem =
        given[role] === undefined ? 'no field has a usual name for a call' : `no field is called "${given[role]}"`;
      throw new UserError(`${file.name}: ${problem}. Give --${role} and one of ${quoteSome([...slots.keys()])}.`);
    }
  }

  function reportCalls(cell: string): void {
    const calls = /^\w+$/.test(cell) ? [cell] : splitNames(cell).map((call) => checkedCall(call, file.name, line));
    isTraceARow ??= calls.length > 1 || holdsLists(callField);
    const process =
      isTraceARow && event.process === undefined ? (event.name ?? line) : processOn(event.host, event.process);
    for (const call of calls) report(process, call, DIRECTIONS.get(event.direction?.toLowerCase() ?? ''));
    if (isTraceARow && event.process === undefined) sink.end(process);
  }

  async function* holding(): AsyncGenerator<string[]> {
    for await (const batch of file.batches) {
      held = held.concat(batch);
      yield batch;
    }
  }

  return {
    origin() {
      const text = held[line - firstHeld] ?? '';
      const parent = processOn(event.host, event.parent);
      return {
        line,
        text,
        time: timeAsWritten(event.time, text),
        parent: event.parent && parent !== UNNAMED ? parent : undefined,
      };
    },
    async *feed() {
      const records = format === 'table' ? tableRecords(holding(), file, given) : parseRecords(holding(), file.name);
      let isChecked = false;
      for await (const batch of records) {
        for (const record of batch) {
          line = record.line;
          choose(record);
          if (event.call !== undefined) reportCalls(event.call);
        }
        if (!isChecked && line >= file.head.length && slots.size > 0) {
          checkFields();
          isChecked = true;
        }
        [held, firstHeld] = [[], firstHeld + held.length];
        yield;
      }
      if (!isChecked) checkFields();
    },
  };
}

/** A count of nanoseconds has more digits than a number of JSON keeps. */
function timeAsWritten(time: string | undefined, text: string): string | undefined {
  return text.match(/\d{16,}/g)?.find((digits) => String(Number(digits)) === time) ?? time;
}

async function* tableRecords(
  batches: AsyncIterable<string[]>,
  { name, head }: OpenFile,
  given: TraceOptions,
): AsyncGenerator<EventRecord[]> {
  const at = headerAt(head, given);
  const header = head[at].replace(/^# /, '');
  const delimiter = chooseDelimiter([header], undefined);
  const fields = fieldsIn(header.trim());
  const needed = fields.findLastIndex((field) => slotOf(field, given)) + 1;
  for await (const rows of readDelimited(batches, delimiter, name)) {
    yield rows.flatMap(({ line, cells }) => {
      const isRepeat = cells.every((cell, column) => cell.trim() === fields[column]);
      if (line <= at + 1 || isRepeat || /^(?:# |```)/.test(cells[0]) || cells.every((cell) => cell.trim() === ''))
        return [];
      // Between spaces, the arguments at the end of a line make more cells.
      if (
        cells.length < needed ||
        (delimiter !== ' ' && cells.slice(fields.length).some((cell) => cell.trim() !== ''))
      ) {
        throw errorAt(name, line, `expected ${fields.length} cells, found ${cells.length}.`);
      }
      return { line, cells: fields.map((field, column) => [field, cells[column] ?? ''] as const) };
    });
  }
}
