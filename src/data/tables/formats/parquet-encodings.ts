/** Checks that a Parquet page's bytes can hold the values that its header claims. See Encodings.md of the format. */
import type { SchemaElement } from 'hyparquet';
import { deltaBinaryUnpack } from 'hyparquet/src/delta.js';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import type { DataReader, Encoding } from 'hyparquet/src/types.js';
import { checkLimit } from '../../../core/limits.js';

const VALUE_BYTES: Record<string, number> = { BOOLEAN: 1 / 8, INT32: 4, INT64: 8, INT96: 12, FLOAT: 4, DOUBLE: 8 };
/** Writers pad the last bit-packed run: most to 8 values, DuckDB to 256. */
const MOST_PADDING = 1024;

export const readerOf = (bytes: Uint8Array): DataReader => ({
  view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
  offset: 0,
});

function expect(isSound: boolean): void {
  if (!isSound) throw new Error("a page's values do not match its header");
}

/** How many of a flat column's `count` definition levels are 1. */
export function countPresent(bytes: Uint8Array, count: number): number {
  checkRuns(readerOf(bytes), 1, count);
  const levels = new Uint8Array(count);
  readRleBitPackedHybrid(readerOf(bytes), 1, levels, bytes.length);
  let present = 0;
  for (let at = 0; at < count; at++) {
    expect(levels[at] <= 1);
    present += levels[at];
  }
  return present;
}

/**
 * Some writers pad their pages, so spare bytes are allowed, but not in a page with a checksum: its bytes are known to be
 * right, so spare ones mean that its header or the schema, which no checksum covers, is damaged.
 */
export function checkValues(
  bytes: Uint8Array,
  count: number,
  encoding: Encoding,
  { type = 'BYTE_ARRAY', type_length = 0 }: SchemaElement,
  isChecksummed: boolean,
): void {
  const reader = readerOf(bytes);
  if (encoding === 'PLAIN' || encoding === 'BYTE_STREAM_SPLIT') {
    if (type !== 'BYTE_ARRAY') reader.offset = Math.ceil(count * (VALUE_BYTES[type] ?? type_length));
    else for (let at = 0; at < count; at++) reader.offset += 4 + reader.view.getUint32(reader.offset, true);
    expect(
      reader.offset >= count / 8 && (isChecksummed ? reader.offset === bytes.length : reader.offset <= bytes.length),
    );
  } else if (encoding === 'RLE') {
    expect(type === 'BOOLEAN');
    checkRuns(readerOf(bytes.subarray(4)), 1, count);
  } else if (encoding.endsWith('_DICTIONARY')) {
    expect(count === 0 || bytes[0] <= 32);
    checkRuns(readerOf(bytes.subarray(1)), bytes[0], count);
  } else if (encoding === 'DELTA_BINARY_PACKED') {
    expect(type === 'INT32' || type === 'INT64');
    checkDeltaHeader(reader, count);
  } else if (encoding.startsWith('DELTA_')) {
    expect(type.endsWith('BYTE_ARRAY'));
    checkDeltaStrings(reader, count, encoding === 'DELTA_BYTE_ARRAY');
  }
}

/** The hybrid of run-length encoding and bit packing. A run's header is its length, with its kind in the lowest bit. */
function checkRuns(reader: DataReader, bitWidth: number, count: number): void {
  for (let left = count; left > 0; ) {
    const header = readVarInt(reader);
    const isPacked = (header & 1) === 1;
    const length = (header >>> 1) * (isPacked ? 8 : 1);
    expect(length > 0 && length <= left + (isPacked ? MOST_PADDING : 0));
    reader.offset += Math.ceil((isPacked ? length * bitWidth : bitWidth) / 8);
    left -= length;
  }
}

function checkDeltaHeader({ view, offset }: DataReader, count: number): void {
  const reader = { view, offset };
  const [blockSize, miniblocks, total] = [readVarInt(reader), readVarInt(reader), readVarInt(reader)];
  expect(blockSize > 0 && miniblocks > 0 && blockSize % (8 * miniblocks) === 0 && total === count);
}

/** Each string is a prefix of the one before it, if the encoding has prefixes, and a suffix from the page. */
function checkDeltaStrings(reader: DataReader, count: number, hasPrefixes: boolean): void {
  const [prefixes, suffixes] = [new Int32Array(count), new Int32Array(count)];
  for (const lengths of hasPrefixes ? [prefixes, suffixes] : [suffixes]) {
    checkDeltaHeader(reader, count);
    deltaBinaryUnpack(reader, count, lengths);
  }
  let [previous, total] = [0, 0];
  for (let at = 0; at < count; at++) {
    expect(prefixes[at] >= 0 && prefixes[at] <= previous && suffixes[at] >= 0);
    previous = prefixes[at] + suffixes[at];
    total += previous;
    reader.offset += suffixes[at];
  }
  expect(reader.offset <= reader.view.byteLength);
  checkLimit('heldBytes', total, 'bytes in one page');
}
