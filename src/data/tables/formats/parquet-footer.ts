/**
 * A Parquet file's footer: its columns, and where their pages are. No checksum covers the footer, but it states most
 * things twice, so damage shows as a contradiction.
 */
import { isDeepStrictEqual } from 'node:util';
import type { ColumnMetaData, FileMetaData, SchemaElement, SchemaTree } from 'hyparquet';
import { parquetMetadata, parquetSchema } from 'hyparquet/src/metadata.js';
import { getPhysicalColumns } from 'hyparquet/src/schema.js';
import { sum } from '../../../core/arrays.js';
import type { Field } from '../sheet.js';
import { type ArrowField, type ArrowSchema, readArrowSchema } from './arrow-schema.js';

export interface ByteSource {
  size: number;
  read(start: number, length: number): Buffer;
}

export interface StoredColumn {
  name: string;
  declared: Field['declared'];
  /** Whether pandas saved it as the frame's index. */
  isIndex: boolean;
  /** Set for durations and times of day. */
  ticksPerSecond?: number;
  schemaPath: SchemaTree[];
}

export interface RowGroup {
  rows: number;
  /** By the name of the column. */
  chunks: Map<string, ColumnMetaData>;
}

export interface Footer {
  columns: StoredColumn[];
  groups: RowGroup[];
  /** What pandas says of the frame's columns, which include the keys of a partitioned table. */
  pandasTypes: Map<string, Field['declared']>;
}

interface PandasFrame {
  index: string[];
  types: [name: string, declared: Field['declared']][];
}

interface PandasMetadata {
  index_columns?: unknown[];
  columns?: { field_name?: string; pandas_type?: string; numpy_type?: string }[];
}

/** The footer's length, and then `PAR1`. */
const TAIL_BYTES = 8;
const ARROW_KEY = 'ARROW:schema';
/** The four bytes that open an Arrow message, in Base64. */
const ARROW_MARKER = '/////';
const TICKS_PER_SECOND: Record<string, number> = { TIME_MILLIS: 1e3, TIME_MICROS: 1e6, TIME_NANOS: 1e9 };

export const startOfChunk = (chunk: ColumnMetaData): number =>
  Number(chunk.dictionary_page_offset || chunk.data_page_offset);

export function readFooter({ size, read }: ByteSource): Footer {
  const tail = read(Math.max(0, size - TAIL_BYTES), TAIL_BYTES);
  const length = tail.toString('latin1', 4) === 'PAR1' ? tail.readUInt32LE(0) + TAIL_BYTES : Infinity;
  if (length > size) throw new Error('its footer is missing, as in a file that was cut short');
  const bytes = read(size - length, length);
  const metadata = parquetMetadata(bytes, { geoparquet: false });
  const root = parquetSchema(metadata);
  if (root.count !== metadata.schema.length) throw new Error('its schema has columns that belong nowhere');
  const groups = groupsOf(metadata, root);
  checkLayout(groups, size - length);
  const arrow = arrowSchemaOf(metadata, bytes);
  const { index, types } = pandasFrameOf(metadata, arrow);
  const pandasTypes = new Map(types);
  return { columns: columnsOf(root, arrow?.fields ?? [], index, pandasTypes), groups, pandasTypes };
}

function groupsOf({ row_groups, num_rows, schema }: FileMetaData, root: SchemaTree): RowGroup[] {
  const paths = getPhysicalColumns(root);
  const leaves = schema.filter((element) => !element.num_children);
  const groups = row_groups.map(({ columns, num_rows: rows }) => {
    if (columns.length !== paths.length) throw new Error('a row group has other columns than the schema');
    const chunks = columns.map(({ meta_data: chunk }, at): [string, ColumnMetaData] => {
      const { type, repetition_type } = leaves[at];
      const isFlat = chunk?.path_in_schema.length === 1 && repetition_type !== 'REPEATED';
      if (chunk?.path_in_schema.join('.') !== paths[at] || chunk.type !== type || !repetition_type) {
        throw new Error(`the schema and a row group disagree about the column ${paths[at]}`);
      }
      if (isFlat && chunk.num_values !== rows) throw new Error(`the column ${paths[at]} has another number of rows`);
      return [isFlat ? paths[at] : JSON.stringify(chunk.path_in_schema), chunk];
    });
    return { rows: Number(rows), chunks: new Map(chunks) };
  });
  const counts = groups.map(({ rows }) => rows);
  if (counts.some((rows) => rows < 0) || sum(counts) !== Number(num_rows)) {
    throw new Error('its row groups do not add up to its rows');
  }
  return groups;
}

function checkLayout(groups: RowGroup[], footerStart: number): void {
  const chunks = groups.flatMap(({ rows, chunks }) => (rows > 0 ? [...chunks.values()] : []));
  let end = 0;
  for (const chunk of chunks.sort((a, b) => startOfChunk(a) - startOfChunk(b))) {
    const [start, length] = [startOfChunk(chunk), Number(chunk.total_compressed_size)];
    if (!(start >= end && length >= 0 && start + length <= footerStart)) {
      throw new Error(`the column ${chunk.path_in_schema[0]} overlaps another part of the file`);
    }
    end = start + length;
  }
}

/** Damage can make the schema look absent, which would silently turn categories and durations into plain numbers. */
function arrowSchemaOf({ key_value_metadata: pairs = [] }: FileMetaData, footer: Buffer): ArrowSchema | undefined {
  const pair = pairs.find(({ key }) => key === ARROW_KEY) ?? pairs.find(({ value }) => value?.startsWith(ARROW_MARKER));
  if (pair?.value === undefined && footer.includes(ARROW_KEY)) throw new Error('its Arrow schema is out of place');
  return pair?.value === undefined ? undefined : readArrowSchema(pair.value);
}

/** pyarrow writes pandas' metadata both in the footer and in the Arrow schema. */
function pandasFrameOf({ key_value_metadata: pairs }: FileMetaData, arrow?: ArrowSchema): PandasFrame {
  const texts = [pairs?.find(({ key }) => key === 'pandas')?.value, arrow?.pandas];
  const [frame = readPandas('{}'), copy = frame] = texts.filter((text) => text !== undefined).map(readPandas);
  if (!isDeepStrictEqual(frame, copy)) throw new Error("its two copies of pandas' metadata disagree");
  return frame;
}

function readPandas(json: string): PandasFrame {
  const { index_columns = [], columns = [] }: PandasMetadata = JSON.parse(json);
  const types: PandasFrame['types'] = [];
  for (const { field_name: name = '', pandas_type: type, numpy_type: held } of columns) {
    if (type === 'categorical') types.push([name, 'nominal']);
    else if (held?.startsWith('period[')) types.push([name, 'date']);
  }
  return { index: index_columns.filter((name) => typeof name === 'string'), types };
}

function columnsOf(
  root: SchemaTree,
  arrowFields: ArrowField[],
  index: string[],
  pandasTypes: Footer['pandasTypes'],
): StoredColumn[] {
  const names = root.children.map(({ element }) => element.name);
  if (new Set(names).size < names.length) throw new Error('two columns have the same name');
  // Fields match by position, as in pyarrow, unless a tool dropped columns and left the Arrow schema as it was.
  const named = new Map(arrowFields.map((field) => [field.name, field]));
  const matched = arrowFields.length === names.length ? arrowFields : names.map((name) => named.get(name));
  return root.children.map((column, at) => {
    const meaning = meaningOf(column.element);
    if (column.element.type === 'INT64' && matched[at]?.name === names[at] && !matched[at].fitsInt64) {
      throw new Error(`the column ${names[at]} has two types`);
    }
    return {
      name: names[at],
      declared: pandasTypes.get(names[at]) ?? declaredType(column, meaning, matched[at]),
      isIndex: index.includes(names[at]),
      ticksPerSecond: TICKS_PER_SECOND[meaning] ?? matched[at]?.ticksPerSecond,
      schemaPath: [root, column],
    };
  });
}

/** What the stored values stand for, spelt as a converted type. Writers give that, a logical type, or both. */
function meaningOf({ name, logical_type: logical, converted_type: converted, scale = 0 }: SchemaElement): string {
  if (!logical?.type) return converted ?? '';
  let meaning: string = logical.type === 'STRING' ? 'UTF8' : logical.type;
  if ('unit' in logical) meaning += `_${logical.unit}`;
  if (logical.type === 'INTEGER') meaning = `${logical.isSigned ? '' : 'U'}INT_${logical.bitWidth}`;
  const isOtherScale = logical.type === 'DECIMAL' && (logical.scale !== scale || converted === undefined);
  const isOtherMeaning = converted !== undefined && converted !== meaning && !/^(?:MAP|LIST)$/.test(meaning);
  if (isOtherScale || isOtherMeaning) throw new Error(`the column ${name} has two types`);
  return meaning;
}

/** Strings are judged by what they hold: one `?` is enough for pandas to save a column of numbers as strings. */
function declaredType({ element, children }: SchemaTree, meaning: string, arrow?: ArrowField): Field['declared'] {
  if (children.length > 0 || element.repetition_type === 'REPEATED') return 'nested';
  if (/JSON|BSON|GEO|INTERVAL/.test(meaning)) return 'nested';
  if (element.type === 'INT96' || /^(?:DATE|TIMESTAMP)/.test(meaning)) return 'date';
  return arrow?.isDictionary || meaning === 'ENUM' ? 'nominal' : undefined;
}
