/** A Parquet file, or the parts of one table in a folder. */
import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import type { Compressors, ParquetParsers } from 'hyparquet';
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { sum } from '../../../core/arrays.js';
import { messageOf, UserError } from '../../../core/errors.js';
import { checkLimit } from '../../../core/limits.js';
import { type Block, type Field, nameFields, namesOf, quote, quoteSome, type Run, type Sheet } from '../sheet.js';
import {
  type ByteSource,
  type Footer,
  type RowGroup,
  readFooter,
  type StoredColumn,
  startOfChunk,
} from './parquet-footer.js';
import { loadCodecs, readPages } from './parquet-pages.js';
import { sheetOfBlocks } from './typed.js';

export interface ParquetPart {
  /** What messages call it. */
  file: string;
  /** A path, or the bytes. */
  content: string | Buffer;
  /** The columns that its `key=value` folders give it. */
  keys?: Map<string, string>;
}

interface OpenPart extends Footer {
  file: string;
  source: ByteSource;
  keys: Map<string, string>;
  named: Map<string, StoredColumn>;
}

const PANDAS_UNNAMED_INDEX = /^__index_level_\d+__$/;

export async function readParquet(given: ParquetPart[], file: string): Promise<Sheet> {
  const parts = given.map(openPart);
  const names = sharedColumns(parts);
  const fields = nameFields(names.map((name) => name.replace(PANDAS_UNNAMED_INDEX, ''))).map(
    (field, at): Field => ({
      ...field,
      declared: parts
        .map(({ named, pandasTypes }) => named.get(names[at])?.declared ?? pandasTypes.get(names[at]))
        .find(Boolean),
      ticksPerSecond: parts[0].named.get(names[at])?.ticksPerSecond,
      ...(PANDAS_UNNAMED_INDEX.test(names[at]) && { role: 'aside' }),
    }),
  );
  const codecs = await loadCodecs();

  async function* runsOf(part: OpenPart, group: RowGroup): AsyncGenerator<Run> {
    for (const [column, name] of names.entries()) {
      const stored = part.named.get(name);
      if (!stored) yield { column, values: Array(group.rows).fill(part.keys.get(name)) };
      else if (stored.declared === 'nested') yield { column, values: { length: group.rows } };
      else for (const values of readChunk(part, group, stored, codecs)) yield { column, values };
    }
  }
  async function* blocks(): AsyncGenerator<Block> {
    for (const part of parts) {
      for (const group of part.groups) if (group.rows > 0) yield { rows: group.rows, runs: runsOf(part, group) };
    }
  }
  const timed = namesOf(parts[0].columns.filter(({ ticksPerSecond }) => ticksPerSecond));
  const notes = timed.length > 0 ? [`Durations and times of day are read as seconds: ${quoteSome(timed)}.`] : [];
  const rows = sum(parts.flatMap(({ groups }) => groups.map((group) => group.rows)));
  return sheetOfBlocks({ file, fields, notes }, rows, blocks());
}

function damaged(file: string, error: unknown, column?: string): UserError {
  const place = column === undefined ? '' : `column ${quote(column)}: `;
  return new UserError(`${file} is a Parquet file that is damaged or cannot be read (${place}${messageOf(error)}).`);
}

function openPart({ file, content, keys = new Map() }: ParquetPart): OpenPart {
  try {
    const source = sourceOf(content);
    const footer = readFooter(source);
    return { ...footer, file, source, keys, named: new Map(footer.columns.map((column) => [column.name, column])) };
  } catch (error) {
    throw damaged(file, error);
  }
}

/** A file is open only during a read, since a folder may have more parts than a process has descriptors. */
function sourceOf(content: string | Buffer): ByteSource {
  if (typeof content !== 'string') {
    return { size: content.length, read: (start, length) => content.subarray(start, start + length) };
  }
  return {
    size: statSync(content).size,
    read(start, length) {
      checkLimit('heldBytes', length, 'bytes in one piece');
      const [bytes, descriptor] = [Buffer.allocUnsafeSlow(length), openSync(content, 'r')];
      try {
        return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
      } finally {
        closeSync(descriptor);
      }
    },
  };
}

/**
 * The names of the table's columns. pandas saves its index last and lists a folder's keys last, which is where a label
 * is looked for, so both come first here. It stores an unnamed index only in the parts whose rows are not a range.
 */
function sharedColumns(parts: OpenPart[]): string[] {
  const isEverywhere = (name: string): boolean => parts.every(({ named }) => named.has(name));
  const dropped = new Set(namesOf(parts[0].columns).filter((name) => !isEverywhere(name)));
  const [names, ...others] = parts.map(({ columns, keys, named }) => {
    const ordered = namesOf(columns.toSorted((a, b) => Number(b.isIndex) - Number(a.isIndex)));
    const kept = ordered.filter(
      (name) => !PANDAS_UNNAMED_INDEX.test(name) || (parts[0].named.has(name) && !dropped.has(name)),
    );
    return [...[...keys.keys()].filter((key) => !named.has(key)), ...kept];
  });
  const first = new Set(names);
  for (const [at, other] of others.entries()) {
    const own = new Set(other);
    const odd = [...names.filter((name) => !own.has(name)), ...other.filter((name) => !first.has(name))];
    if (odd.length === 0) continue;
    const files = `${parts[0].file} and ${parts[at + 1].file}`;
    throw new UserError(`${files} are not parts of one table: only one has ${quoteSome(odd)}. Name one file.`);
  }
  return names;
}

function* readChunk(
  { file, source }: OpenPart,
  { chunks }: RowGroup,
  { name, schemaPath, ticksPerSecond }: StoredColumn,
  compressors: Compressors,
): Generator<ArrayLike<unknown>> {
  try {
    const chunk = chunks.get(name);
    if (!chunk) throw new Error('it has no pages');
    const { type, codec, path_in_schema: pathInSchema, total_compressed_size: size } = chunk;
    const decoder = { pathInSchema, type, element: schemaPath[1].element, schemaPath, codec, compressors, parsers };
    for (const values of readPages(source.read(startOfChunk(chunk), Number(size)), chunk, decoder)) {
      yield ticksPerSecond
        ? Array.from<unknown, unknown>(values, (ticks) => (ticks === null ? null : Number(ticks) / ticksPerSecond))
        : values;
    }
  } catch (error) {
    throw damaged(file, error, name);
  }
}

const utf8 = new TextDecoder();

/** ISO 8601, with the digits beyond the millisecond that a Date would lose. */
function timeOfNanoseconds(nanoseconds: bigint): string {
  const rest = ((nanoseconds % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const time = new Date(Number((nanoseconds - rest) / 1_000_000n)).toJSON() ?? '';
  return rest === 0n ? time : time.replace('Z', `${String(rest).padStart(6, '0').replace(/000$/, '')}Z`);
}

const parsers: ParquetParsers = {
  ...DEFAULT_PARSERS,
  // Bytes need not be text: a hash is read as its hexadecimal digits.
  stringFromBytes: (bytes) => bytes && (isUtf8(bytes) ? utf8.decode(bytes) : Buffer.from(bytes).toString('hex')),
  timestampFromMicroseconds: (microseconds) => timeOfNanoseconds(microseconds * 1000n),
  timestampFromNanoseconds: timeOfNanoseconds,
};
