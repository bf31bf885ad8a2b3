/**
 * The messages between a pool and its processes. They travel on a pipe of their own, each behind its length, because
 * Node also sends messages on its built-in channel (under `--watch`), and a fit cannot pause to receive from that one.
 */
import { readSync, writeSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';

export type Message =
  // To a process. It keeps the data for later calls.
  | { type: 'data'; data: unknown }
  | { type: 'call'; work: string; input: unknown }
  // From a process.
  | { type: 'ready' }
  | { type: 'done'; value: unknown }
  | { type: 'failed'; message: string; isUserError: boolean }
  /** The pool ends the process after this call. */
  | { type: 'retire' }
  // During a shared fit.
  | { type: 'reached'; count: number }
  | { type: 'compute'; start: number; length: number }
  | { type: 'pieces'; start: number; pieces: unknown[] };

/** The pipe's file descriptor in the child. */
export const PIPE = 3;

const HEAD_BYTES = 4;
const LARGE_ARRAY = 2 ** 17;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

const mapValues = (record: Record<string, unknown>, change: (value: unknown) => unknown) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));

const bytesOf = ({ buffer, byteOffset, byteLength }: Float64Array) => new Uint8Array(buffer, byteOffset, byteLength);

/** The bytes to write. A data set's large arrays follow its message uncopied, since a table may fill most of memory. */
export function encode(message: Message): Uint8Array[] {
  const arrays: Uint8Array[] = [];
  const outline = (value: unknown): unknown => {
    if (isRecord(value)) return mapValues(value, outline);
    if (!(value instanceof Float64Array) || value.length < LARGE_ARRAY) return value;
    arrays.push(bytesOf(value));
    return { pipedLength: value.length };
  };
  const body = serialize(message.type === 'data' ? outline(message) : message);
  const head = Buffer.alloc(HEAD_BYTES);
  head.writeUInt32LE(body.length);
  return [Buffer.concat([head, body]), ...arrays];
}

/** @internal For the pool. */
export async function* messagesFrom(pipe: AsyncIterable<Buffer>): AsyncGenerator<Message> {
  let [chunks, size, wanted] = [[] as Buffer[], 0, HEAD_BYTES];
  for await (const chunk of pipe) {
    chunks.push(chunk);
    size += chunk.length;
    while (size >= wanted) {
      const bytes = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
      wanted = HEAD_BYTES + bytes.readUInt32LE();
      chunks = [bytes];
      if (size < wanted) break;
      yield deserialize(bytes.subarray(HEAD_BYTES, wanted));
      [chunks, size, wanted] = [[bytes.subarray(wanted)], size - wanted, HEAD_BYTES];
    }
  }
}

/** For a child process. Blocks until the message is written. */
export function send(message: Message): void {
  for (const bytes of encode(message)) for (let at = 0; at < bytes.length; ) at += writeSync(PIPE, bytes, at);
}

/** For a child process. Blocks until a message arrives. */
export function receive(): Message {
  const length = fill(Buffer.alloc(HEAD_BYTES)).readUInt32LE();
  const message: Message = deserialize(fill(Buffer.allocUnsafeSlow(length)));
  return message.type === 'data' ? (withArrays(message) as Message) : message;
}

function withArrays(outline: unknown): unknown {
  if (!isRecord(outline)) return outline;
  if (typeof outline.pipedLength !== 'number') return mapValues(outline, withArrays);
  const array = new Float64Array(outline.pipedLength);
  fill(bytesOf(array));
  return array;
}

function fill<Bytes extends Uint8Array>(bytes: Bytes): Bytes {
  for (let at = 0; at < bytes.length; ) {
    const count = readSync(PIPE, bytes.subarray(at));
    if (count === 0) throw new Error('The pool has closed its pipe.');
    at += count;
  }
  return bytes;
}
