import { statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { isUserError, messageOf, UserError } from '../core/errors.js';
import { checkLimit } from '../core/limits.js';

const CHUNK_BYTES = 1 << 16;
/** Each read is a round trip to another thread, so a long file is read several chunks at a time. */
const LARGEST_READ_BYTES = 1 << 20;
const SMALL_FILE_CHARACTERS = 2_000_000;

/** Empty lines and comments. Readers skip them, so they need a limit of their own. */
const FILLER = /^[\s,;|]*(?:$|[#%])/;

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file',
  ENOTDIR: 'no such file',
  EISDIR: 'this is a folder, where a file is needed',
  EACCES: 'permission denied',
  Z_BUF_ERROR: 'the gzip file is cut short',
  Z_DATA_ERROR: 'the gzip file is damaged',
};

export const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** What messages call a path. */
export function inputName(path: string): string {
  return path === '-' ? 'standard input' : path;
}

/** The bytes of a file, or of standard input for `-`, as they arrive. Gzip is unpacked. */
export function readBytes(path: string): AsyncGenerator<Uint8Array> {
  return unpacked(path === '-' ? process.stdin : fileChunks(path), inputName(path));
}

/** Unpacks the bytes if they are gzip. */
export async function* unpacked(bytes: AsyncIterable<Uint8Array>, name: string): AsyncGenerator<Uint8Array> {
  try {
    const [[first], chunks] = await peek(bytes, () => true);
    yield* isGzip(first) ? gunzip(chunks) : chunks;
  } catch (error) {
    if (isUserError(error)) throw error;
    throw new UserError(`${name}: ${CAUSES[(error as { code?: string }).code ?? ''] ?? messageOf(error)}.`);
  }
}

const isGzip = (start?: Uint8Array): boolean => start?.[0] === 0x1f && start[1] === 0x8b;

/** Whether a file is not gzipped, so that it can be read in place. */
export async function isUnpackedFile(path: string): Promise<boolean> {
  for await (const first of fileChunks(path)) return !isGzip(first);
  return true;
}

export async function readWhole(chunks: AsyncIterable<Uint8Array>, name: string): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    checkLimit('heldBytes', size, `or more bytes in ${name}`);
    parts.push(chunk);
  }
  return Buffer.concat(parts);
}

/** The lines of a file or of `-`, in batches as they arrive, without line ends. Empty lines are kept. */
export function readLines(path: string, encoding?: string): AsyncGenerator<string[]> {
  return splitLines(readBytes(path), inputName(path), encoding);
}

/** For a small file that is needed whole. `kind` says what it should be, as in "an experiment file". */
export async function readAllLines(path: string, kind: string): Promise<string[]> {
  const lines: string[] = [];
  let characters = 0;
  for await (const batch of readLines(path)) {
    for (const line of batch) {
      lines.push(line);
      characters += line.length + 1;
    }
    if (characters > SMALL_FILE_CHARACTERS) {
      const limit = SMALL_FILE_CHARACTERS.toLocaleString('en');
      throw new UserError(`${inputName(path)} is too long for ${kind}: the limit is ${limit} characters.`);
    }
  }
  return lines;
}

/** Takes any line ends and drops a byte-order mark. */
export async function* splitLines(
  chunks: AsyncIterable<Uint8Array>,
  name: string,
  encoding = 'utf-8',
): AsyncGenerator<string[]> {
  const decoder = new TextDecoder(encoding);
  let unfinished = '';
  let endedInReturn = false;
  let [count, fillers] = [0, 0];
  for await (const chunk of chunks) {
    let text = decoder.decode(chunk, { stream: true });
    if (text === '') continue;
    if (endedInReturn && text[0] === '\n') text = text.slice(1);
    endedInReturn = text.endsWith('\r');
    const lines = text.split(text.includes('\r') ? /\r\n?|\n/ : '\n');
    lines[0] = unfinished + lines[0];
    checkLimit('lineLength', lines[0].length, `or more characters on line ${count + 1} of ${name}`);
    unfinished = lines.pop() ?? '';
    count += lines.length;
    for (const line of lines) if (FILLER.test(line)) fillers++;
    checkLimit('fillerLines', 2 * fillers - count, `more empty or comment lines than others in ${name}`);
    if (lines.length > 0) yield lines;
  }
  unfinished += decoder.decode();
  if (unfinished !== '') yield [unfinished];
}

/** Reads ahead until `isEnough`. Returns what was read, and the whole sequence from its start. */
export async function peek<Item>(
  source: AsyncIterable<Item>,
  isEnough: (head: Item[]) => boolean,
): Promise<[head: Item[], all: AsyncGenerator<Item>]> {
  const iterator = source[Symbol.asyncIterator]();
  const head: Item[] = [];
  for (let next = await iterator.next(); !next.done; next = await iterator.next()) {
    head.push(next.value);
    if (isEnough(head)) break;
  }
  async function* all(): AsyncGenerator<Item> {
    try {
      yield* head;
      for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
    } finally {
      await iterator.return?.();
    }
  }
  return [head, all()];
}

async function* fileChunks(path: string): AsyncGenerator<Uint8Array> {
  const file = await open(path);
  try {
    for (let size = CHUNK_BYTES; ; ) {
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(size), 0, size);
      if (bytesRead === 0) return;
      for (let at = 0; at < bytesRead; at += CHUNK_BYTES)
        yield buffer.subarray(at, Math.min(at + CHUNK_BYTES, bytesRead));
      if (bytesRead === size) size = Math.min(2 * size, LARGEST_READ_BYTES);
    }
  } finally {
    await file.close();
  }
}

async function* gunzip(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const [{ createGunzip }, { pipeline }] = await Promise.all([import('node:zlib'), import('node:stream')]);
  // A failure reaches the reader through the last stream, which leaves the callback nothing to do.
  yield* pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
}
