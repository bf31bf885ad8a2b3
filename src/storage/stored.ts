/** The envelope of everything aisbench stores: JSON with a format name, a version and a checksum. */
import { createHash } from 'node:crypto';
import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs';
import { UserError } from '../core/errors.js';
import type { Migration } from './migrations/migration.js';

const ARRAY_TYPES = {
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8Array,
};

export function sha256(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

export async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

const bytesOf = (view: ArrayBufferView): Buffer => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

/** The SHA-256 of plain data, with typed arrays hashed as they lie in memory. */
export function checksumOf(data: unknown): string {
  const hash = createHash('sha256');
  const outline = JSON.stringify(data, (_key, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    hash.update(bytesOf(value));
    return [value.constructor.name, value.byteLength];
  });
  return hash.update(outline).digest('hex');
}

/** JSON has no typed arrays, infinities or NaN, so these become `{ $: type, value }`. */
function encode(_key: string, value: unknown): unknown {
  if (typeof value === 'number') return Number.isFinite(value) ? value : { $: 'number', value: String(value) };
  if (value === null || ['string', 'boolean', 'undefined'].includes(typeof value)) return value;
  if (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) return value;
  const type = (value as object).constructor?.name;
  if (ArrayBuffer.isView(value) && type in ARRAY_TYPES) return { $: type, value: bytesOf(value).toString('base64') };
  throw new UserError(`Only plain data can be stored, not a ${type}.`);
}

function decode(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(decode);
  const { $: type, value: text } = value as { $?: string; value: string };
  if (type === 'number') return Number(text);
  if (type !== undefined && Object.hasOwn(ARRAY_TYPES, type)) {
    // The copy gives the array a buffer of its own, aligned for its type.
    return new ARRAY_TYPES[type as keyof typeof ARRAY_TYPES](new Uint8Array(Buffer.from(text, 'base64')).buffer);
  }
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, decode(member)]));
}

export interface StoredFormat {
  /** As in "aisbench model". */
  format: string;
  version: number;
  /** From version 1 to 2, from 2 to 3, and so on. */
  migrations?: readonly Migration[];
}

export function pack({ format, version }: StoredFormat, data: unknown): string {
  const body = JSON.stringify(data, encode);
  return `{"format":${JSON.stringify(format)},"version":${version},"sha256":"${sha256(body)}","data":${body}}\n`;
}

/** The data that `pack` was given, migrated to the format's version. `source` names the file in a refusal. */
export function unpack({ format, version, migrations = [] }: StoredFormat, text: string, source: string): unknown {
  let envelope: { format?: unknown; version?: unknown; sha256?: unknown; data?: unknown } | null;
  try {
    envelope = JSON.parse(text.trim());
  } catch {
    throw new UserError(`${source} is not an ${format} file, or it is cut short: it is not valid JSON.`);
  }
  if (envelope?.format !== format) throw new UserError(`${source} is not an ${format} file.`);
  const stored = Number(envelope.version);
  if (stored !== version && !(stored - 1 in migrations)) {
    throw new UserError(
      `${source} has format version ${envelope.version}, and this aisbench reads up to ${version}. Upgrade aisbench.`,
    );
  }
  if (envelope.sha256 !== sha256(JSON.stringify(envelope.data ?? null))) {
    throw new UserError(`${source} is damaged or was edited: its checksum does not match.`);
  }
  const data = decode(envelope.data);
  try {
    for (const migrate of migrations.slice(stored - 1)) migrate(data);
  } catch (cause) {
    throw new UserError(`${source} lacks part of what format ${stored} holds.`, { cause });
  }
  return data;
}

const OPENING_BYTES = 200;

/** Whether a file opens as `pack` opens one of this format, in any version. Only its start is read. */
export function isStoredAs({ format }: StoredFormat, path: string): boolean {
  const opening = /^\s*\{\s*"format":\s*"([^"]*)",\s*"version":\s*\d+,\s*"sha256":\s*"[\da-f]{64}",\s*"data":/;
  return opening.exec(openingOf(path))?.[1] === format;
}

/** The first bytes of an ordinary file, as text. */
export function openingOf(path: string): string {
  if (!statSync(path).isFile()) return '';
  const start = Buffer.alloc(OPENING_BYTES);
  const file = openSync(path, 'r');
  try {
    readSync(file, start);
  } finally {
    closeSync(file);
  }
  return start.toString();
}
