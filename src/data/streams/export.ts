import { mkdir } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { UserError } from '../../core/errors.js';
import { type EventStream, SIGNAL_NAMES, STREAM_LABELS, type StreamEvent } from '../../core/stream.js';
import { writeWholeStream } from '../../storage/write-whole.js';
import { CONNECTION_PARTS, formatAddress } from './connections.js';

type FieldValue = string | number | null;

/** Writes rows as text; the first call gets no rows and writes what comes before them. */
type Encoder = (names: string[], rows?: FieldValue[][]) => string;

const jsonLines: Encoder = (names, rows = []) => {
  const keys = names.map((name) => `${JSON.stringify(name)}:`);
  return rows.map((row) => `{${row.map((cell, column) => keys[column] + JSON.stringify(cell)).join(',')}}\n`).join('');
};

async function encoderFor(path: string): Promise<Encoder> {
  const extension = extname(path).toLowerCase();
  if (extension === '.jsonl' || extension === '.ndjson') return jsonLines;
  if (extension !== '.csv') throw new UserError(`${path}: a stream is exported to a .csv or a .jsonl file.`);
  const { stringify } = await import('csv-stringify/sync');
  return (names, rows = [names]) => stringify(rows, { escape_formulas: true });
}

function rowOf(event: StreamEvent, hasSignals: boolean): FieldValue[] {
  const row: FieldValue[] = event.generation === undefined ? [event.time] : [event.time, event.generation];
  const { connection } = event;
  if (connection) row.push(formatAddress(connection.source), formatAddress(connection.destination), connection.port);
  else for (const value of event.antigen) row.push(Number.isNaN(value) ? null : value);
  row.push(...event.texts, ...(hasSignals ? event.signals : []), STREAM_LABELS[Number(event.nonSelf)]);
  return row;
}

/**
 * Writes a stream's events as CSV or JSON Lines, by the path's extension, and returns how many there were. The file
 * appears whole or not at all.
 *
 * @example await exportStream(await openStream('whd-danger', new Random(1)), 'danger.csv');
 */
export async function exportStream(stream: EventStream, path: string): Promise<number> {
  const encode = await encoderFor(path);
  let count = 0;
  async function* text(): AsyncGenerator<string> {
    for await (const events of stream.batches()) {
      if (events.length === 0) continue;
      const position = events[0].generation === undefined ? ['time'] : ['time', 'generation'];
      const features = events[0].connection ? CONNECTION_PARTS : stream.features;
      const names = [...position, ...features, ...(stream.hasSignals ? SIGNAL_NAMES : []), 'label'];
      if (count === 0) yield encode(names);
      count += events.length;
      yield encode(
        names,
        events.map((event) => rowOf(event, stream.hasSignals)),
      );
    }
  }
  await mkdir(dirname(path), { recursive: true });
  await writeWholeStream(path, text());
  return count;
}
