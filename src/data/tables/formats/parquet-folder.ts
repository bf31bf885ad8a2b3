/** A table that Spark, Hive, pyarrow or polars saved as a folder of Parquet parts, perhaps below `key=value` folders. */
import { readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { UserError } from '../../../core/errors.js';
import { counted } from '../../../core/phrases.js';
import { isFile, readBytes } from '../../input.js';
import { quoteSome, type Sheet } from '../sheet.js';

const PARQUET_NAME = /\.(?:parquet|parq|pq)$/i;
/** Markers, checksums and unfinished work, such as `_SUCCESS`, `.part-0.crc` and `_temporary`. */
const BOOKKEEPING = /^(?:\.|_[^=]*$)/;
/** These keep the parts of old versions beside the current ones, and only their logs tell which is which. */
const VERSIONED = /^(?:_delta_log|\.hoodie|.*\.metadata\.json)$/;
const MISSING_KEY = '__HIVE_DEFAULT_PARTITION__';

export const startsAsParquet = (start: Uint8Array): boolean =>
  Buffer.from(start.subarray(0, 4)).toString('latin1') === 'PAR1' && start.includes(0);

export async function isParquetFolder(path: string): Promise<boolean> {
  return (await listFolder(path)).parts.length > 0;
}

/** Undefined unless the path is a folder with Parquet files. */
export async function readParquetFolder(folder: string): Promise<Sheet | undefined> {
  const { parts, others, isVersioned } = await listFolder(folder);
  if (parts.length === 0) return undefined;
  if (isVersioned) {
    const way = 'Read it with its own library, and save it as plain Parquet';
    throw new UserError(`${folder} is a Delta, Hudi or Iceberg table, whose files may hold deleted rows. ${way}.`);
  }
  const { readParquet } = await import('./parquet.js');
  const { compare } = new Intl.Collator('en', { numeric: true });
  const sheet = await readParquet(
    parts.sort(compare).map((part) => ({ file: join(folder, part), content: join(folder, part), keys: keysOf(part) })),
    folder,
  );
  if (others.length > 0) sheet.notes.unshift(`${folder}: passed over ${quoteSome(others)}.`);
  sheet.notes.unshift(`${folder}: ${counted(parts.length, 'Parquet file')} read as one table.`);
  return sheet;
}

/** The parts are the files named as Parquet. Hive gives no endings, so there the first file's content decides. */
async function listFolder(folder: string): Promise<{ parts: string[]; others: string[]; isVersioned: boolean }> {
  const files: string[] = [];
  let isVersioned = false;
  const visit = (below: string): void => {
    for (const entry of readdirSync(join(folder, below), { withFileTypes: true })) {
      isVersioned ||= VERSIONED.test(entry.name);
      if (BOOKKEEPING.test(entry.name)) continue;
      if (entry.isDirectory()) visit(join(below, entry.name));
      else files.push(join(below, entry.name));
    }
  };
  try {
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) visit('');
  } catch (error) {
    const { code, path } = error as NodeJS.ErrnoException;
    if (code !== 'ENOTDIR') throw new UserError(`${path} cannot be listed (${code}).`);
  }
  const named = files.filter((file) => PARQUET_NAME.test(file));
  if (named.length === 0 && files.length > 0 && (await holdsParquet(join(folder, files[0])))) {
    return { parts: files, others: [], isVersioned };
  }
  return { parts: named, others: files.filter((file) => !PARQUET_NAME.test(file)), isVersioned };
}

async function holdsParquet(path: string): Promise<boolean> {
  // Reading from a pipe would take bytes from whoever reads it next.
  if (isFile(path)) for await (const start of readBytes(path)) return startsAsParquet(start);
  return false;
}

function keysOf(part: string): Map<string, string> {
  const pairs = part
    .split(sep)
    .slice(0, -1)
    .map((name) => /^([^=]+)=(.*)$/s.exec(name))
    .filter((pair) => pair !== null);
  return new Map(
    pairs.map(([, key, value]) => [percentDecoded(key), value === MISSING_KEY ? '' : percentDecoded(value)]),
  );
}
