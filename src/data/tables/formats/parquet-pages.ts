/**
 * Reads a Parquet column chunk, a page at a time. hyparquet decodes the values, but it ignores checksums and trusts
 * every size and count, so on a damaged page it can loop for ever or fill the memory. Each page is checked first.
 */
import { brotliDecompressSync, crc32, gunzipSync } from 'node:zlib';
import type { ColumnMetaData, Compressors, DecodedArray } from 'hyparquet';
import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { convert } from 'hyparquet/src/convert.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import type { ColumnDecoder, PageHeader } from 'hyparquet/src/types.js';
import { checkLimit, LIMITS } from '../../../core/limits.js';
import { checkValues, countPresent, readerOf } from './parquet-encodings.js';

/** The most that a codec can expand its input. Zstandard and Brotli have no useful bound, so they get gzip's. */
const LARGEST_RATIO: Record<string, number> = { SNAPPY: 32, LZ4: 256, LZ4_RAW: 256 };
const GZIP_RATIO = 1032;
/** A page of repeated values may pass that ratio, if it stays within this many bytes a row and one longest line. */
const ROW_BYTES = 64;

export async function loadCodecs(): Promise<Compressors> {
  const { compressors, decompressZstd } = await import('hyparquet-compressors');
  return {
    ...compressors,
    GZIP: (input, length) => gunzipSync(input, { maxOutputLength: length }),
    BROTLI: (input, length) => brotliDecompressSync(input, { maxOutputLength: length }),
    // Without a buffer, it allocates whatever window the frame asks for.
    ZSTD: (input, length) => decompressZstd(input, new Uint8Array(length)),
  };
}

/** The values of each data page, with null where one is missing. */
export function* readPages(bytes: Uint8Array, chunk: ColumnMetaData, decoder: ColumnDecoder): Generator<DecodedArray> {
  const reader = readerOf(bytes);
  let dictionary: DecodedArray | undefined;
  for (let rowsLeft = Number(chunk.num_values); rowsLeft > 0; ) {
    const header = parquetHeader(reader);
    const page = unpackPage(bytes.subarray(reader.offset), header, rowsLeft, decoder);
    const { num_values: count, encoding } = layoutOf(header);
    const isDictionary = header.type === 'DICTIONARY_PAGE';
    if (!(count >= 0 && (isDictionary || count <= rowsLeft))) throw new Error('a page has more values than its column');
    const isChecksummed = header.crc !== undefined;
    if (isDictionary) checkValues(page, count, 'PLAIN', decoder.element, isChecksummed);
    else {
      const isIndexes = encoding?.endsWith('_DICTIONARY');
      if (isIndexes ? !dictionary : encoding !== 'PLAIN' && !chunk.encodings.includes(encoding)) {
        throw new Error("a page's encoding is not its column's");
      }
      const { present, values } = splitLevels(bytes.subarray(reader.offset), page, header, decoder);
      checkValues(values, present, encoding, decoder.element, isChecksummed);
    }
    const unpacked = { ...decoder, compressors: { [decoder.codec]: () => page } };
    const { data = [] } = readPage(reader, header, unpacked, dictionary, 0);
    if (isDictionary) dictionary = convert(data, decoder);
    else {
      if (data.length !== count || (Array.isArray(data) && data.includes(undefined))) {
        throw new Error('a page has values that are not in its dictionary');
      }
      rowsLeft -= count;
      yield data;
    }
  }
}

function layoutOf({ type, data_page_header, data_page_header_v2, dictionary_page_header }: PageHeader) {
  const layouts = {
    DATA_PAGE: data_page_header,
    DATA_PAGE_V2: data_page_header_v2,
    DICTIONARY_PAGE: dictionary_page_header,
    INDEX_PAGE: undefined,
  };
  const layout = layouts[type];
  if (!layout) throw new Error("a page's header is broken");
  return layout;
}

/** Verifies the page that `rest` starts with, and decompresses it. Version 2 keeps its levels apart, uncompressed. */
function unpackPage(
  rest: Uint8Array,
  header: PageHeader,
  rows: number,
  { codec, compressors }: ColumnDecoder,
): Uint8Array {
  const { compressed_page_size: storedBytes, data_page_header_v2: v2, crc } = header;
  const levelBytes = v2 ? v2.repetition_levels_byte_length + v2.definition_levels_byte_length : 0;
  const size = header.uncompressed_page_size - levelBytes;
  if (!(levelBytes >= 0 && levelBytes <= storedBytes && storedBytes <= rest.length && size >= 0)) {
    throw new Error('a page does not fit in its column');
  }
  if (crc !== undefined && crc32(rest.subarray(0, storedBytes)) !== crc >>> 0) {
    throw new Error('a page fails its checksum');
  }
  const stored = rest.subarray(levelBytes, storedBytes);
  const mostBytes = Math.max(
    stored.length * (LARGEST_RATIO[codec] ?? GZIP_RATIO),
    rows * ROW_BYTES + LIMITS.lineLength,
  );
  if (size > mostBytes) throw new Error('a page would unpack to far more than its rows need');
  checkLimit('heldBytes', size, 'bytes in one page');
  if (size === 0) return stored.subarray(0, 0);
  return decompressPage(stored, size, v2?.is_compressed === false ? 'UNCOMPRESSED' : codec, compressors);
}

/** An optional column's pages open with definition levels, which say which rows have a value. */
function splitLevels(
  stored: Uint8Array,
  page: Uint8Array,
  header: PageHeader,
  { element }: ColumnDecoder,
): { present: number; values: Uint8Array } {
  const { num_values: count } = layoutOf(header);
  const isOptional = element.repetition_type === 'OPTIONAL';
  const v2 = header.type === 'DATA_PAGE_V2' ? header.data_page_header_v2 : undefined;
  if (v2) {
    const levels = stored.subarray(v2.repetition_levels_byte_length).subarray(0, v2.definition_levels_byte_length);
    const present = isOptional ? countPresent(levels, count) : count;
    if (present !== count - v2.num_nulls || !(v2.num_rows >= 0)) throw new Error('a page miscounts its missing values');
    return { present, values: page };
  }
  if (!isOptional) return { present: count, values: page };
  const end = 4 + readerOf(page).view.getUint32(0, true);
  if (end > page.length) throw new Error('a page is shorter than its levels');
  return { present: countPresent(page.subarray(4, end), count), values: page.subarray(end) };
}
