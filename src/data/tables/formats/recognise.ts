/** The content tells the format, and only that format's reader is loaded. */
import { statSync } from 'node:fs';
import { sum } from '../../../core/arrays.js';
import { UserError } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import { isUnpackedFile, peek, readWhole, splitLines, unpacked } from '../../input.js';
import { quote, type Sheet, type SheetOptions } from '../sheet.js';
import { refuseKnownBinary, refuseKnownZip, SIGNATURE_BYTES } from './binary.js';
import { startsAsParquet } from './parquet-folder.js';
import { chooseMember, tablesAmong } from './zip.js';

export interface TableBytes {
  /** What messages call it. */
  file: string;
  /** The name whose ending may tell the format. */
  ending: string;
  /** From the start. Only a file or a zip's member can be read twice. */
  bytes(): AsyncGenerator<Uint8Array>;
  /** Set for a file on disk. */
  path?: string;
  isInZip?: boolean;
  /** Collects what must be done once the sheet is no longer read. */
  closers: (() => unknown)[];
}

const NEWLINE = 10;
const OPENING_LINES = 60;
const OPENING_CHARACTERS = 4_000_000;
/** By default pandas writes a whole table on one line, with each column's values under the numbers of their rows. */
const PANDAS_JSON = /^\{"[^"]*":\{"\d+":/;
const FORMATS =
  'Tables are read from CSV, TSV, ARFF, KEEL, Orange, LIBSVM, JSON Lines, Parquet, .npz and .xlsx files, and from zips';

export async function readAnyFormat(input: TableBytes, options: SheetOptions): Promise<Sheet> {
  const { file, path } = input;
  const chunks = input.bytes();
  input.closers.push(() => chunks.return(undefined));
  const [head, bytes] = await peek(chunks, (seen) => sum(seen.map(({ length }) => length)) >= SIGNATURE_BYTES);
  const start = Buffer.concat(head).subarray(0, SIGNATURE_BYTES);
  const startsWith = (signature: string): boolean => start.toString('latin1').startsWith(signature);
  /** These formats have their table of contents at the end. */
  const whole = async () => (path !== undefined && (await isUnpackedFile(path)) ? path : readWhole(bytes, file));

  if (startsWith('PK\x03\x04') || startsWith('PK\x05\x06')) return readZip(await whole(), input, options);
  if (startsAsParquet(start))
    return (await import('./parquet.js')).readParquet([{ file, content: await whole() }], file);
  if (startsWith('\x93NUMPY')) return (await import('./numpy.js')).readNumpy([{ name: '', bytes }], file);
  refuseKnownBinary(start, file);
  const sheet = await readText(splitLines(bytes, file, options.encoding), input, options);
  if (path === undefined && !input.isInZip) return sheet;
  if (path !== undefined && (await isSurelyWithinLimits(path, sheet))) {
    return { ...sheet, likelyRows: likelyRows(statSync(path).size, head[0], sheet) };
  }
  return { ...sheet, rereadLines: () => splitLines(input.bytes(), file, options.encoding) };
}

/** Each cell of a dense file takes at least a byte, which spares most files a count of their lines. */
async function isSurelyWithinLimits(path: string, { sparse, fields }: Sheet): Promise<boolean> {
  const mostBytes = Math.min(LIMITS.values, LIMITS.rows * fields.length);
  return !sparse && statSync(path).size <= mostBytes && (await isUnpackedFile(path));
}

/** By the length of the opening lines, with room for later ones to be shorter. */
function likelyRows(size: number, opening: Uint8Array, { fields }: Sheet): number {
  const lines = opening.filter((byte) => byte === NEWLINE).length;
  return Math.ceil(size * Math.min((1.1 * lines) / opening.length, 1 / fields.length));
}

async function readZip(content: string | Buffer, input: TableBytes, options: SheetOptions): Promise<Sheet> {
  const { file, closers } = input;
  const { openZip, verifyFirst } = await import('../../zip.js');
  const { members, close } = await openZip(content, file);
  closers.push(close);
  const paths = members.map(({ name }) => name);
  if (paths.includes('xl/workbook.xml')) return (await import('./xlsx.js')).readWorkbook(members, file, options);
  refuseKnownZip(paths, file);
  if (paths.length > 0 && paths.every((name) => name.endsWith('.npy'))) {
    for (const member of members) await verifyFirst(member);
    const arrays = members.map(({ name, bytes }) => ({ name: name.replace(/^.*\/|\.npy$/g, ''), bytes: bytes() }));
    closers.push(...arrays.map((array) => () => array.bytes.return(undefined)));
    return (await import('./numpy.js')).readNumpy(arrays, file);
  }
  if (input.isInZip) throw new UserError(`${file} holds another zip. Unpack it first.`);
  const tables = tablesAmong(members);
  const isOnly = tables.length === 1;
  const table = isOnly ? tables[0] : chooseMember(tables, file, options.sheet);
  await verifyFirst(table);
  const { name, bytes } = table;
  const sheet = await readAnyFormat(
    { file, ending: name, bytes: () => unpacked(bytes(), file), isInZip: true, closers },
    isOnly ? options : { ...options, sheet: undefined },
  );
  if (isOnly && members.length > 1) sheet.notes.unshift(`${file}: the table is read from ${quote(name)}.`);
  return sheet;
}

async function readText(text: AsyncIterable<string[]>, input: TableBytes, options: SheetOptions): Promise<Sheet> {
  const { file, ending } = input;
  const [head, lines] = await peek(
    text,
    (seen) => seen.flat().length >= OPENING_LINES || sum(seen.flat().map(({ length }) => length)) > OPENING_CHARACTERS,
  );
  const opening = head.flat();
  const first = opening.find((line) => /^\s*[^\s%`]/.test(line)) ?? '';
  const isRecord = /^\s*\{\s*".*\}\s*$/.test(first) && !(opening.length === 1 && PANDAS_JSON.test(first));
  if (/\.(jsonl|ndjson)(\.gz)?$/i.test(ending) || isRecord) {
    return (await import('./json-lines.js')).readJsonLines(lines, file);
  }
  checkIsTableText(opening, file);
  if (/\.arff(\.gz)?$/i.test(ending) || /^\s*@(relation|attribute)\b/i.test(first)) {
    return (await import('./arff.js')).readArff(lines, file);
  }
  if (options.delimiter === undefined && (/\.(lib)?svm(\.gz)?$/i.test(ending) || looksLikeLibsvm(opening))) {
    return (await import('./libsvm.js')).readLibsvm(lines, file, options);
  }
  const [{ chooseDelimiter, readDelimited }, { sheetOfGrid }] = await Promise.all([
    import('./delimited.js'),
    import('./grid.js'),
  ]);
  const delimiter = chooseDelimiter(opening, options.delimiter);
  return sheetOfGrid(readDelimited(lines, delimiter, file), file, options, delimiter);
}

/** A label, several as a mistake, or none; then `index:value` pairs. */
const LIBSVM_ROW = /^(?:[^\s:;,]+|\d+(?:,\d+)+|\d+:\S+)(?:\s+(?:\d+|qid):[^\s:,;]+)*$/;
const COMMENT_OR_LONG_TAIL = /(?:#|```).*|(?<=^.{200,})\s.*/s;

/** Whether the first row and most others fit. A lone word above them would be a header. */
function looksLikeLibsvm(lines: readonly string[]): boolean {
  const starts = lines.slice(0, OPENING_LINES).map((line) => line.slice(0, 300).replace(COMMENT_OR_LONG_TAIL, ''));
  const rows = starts.map((start) => start.trim()).filter((row) => row !== '');
  const fitting = rows.filter((row) => LIBSVM_ROW.test(row));
  const hasPairs = fitting.some((row) => /\s\d+:/.test(row));
  return hasPairs && fitting[0] === rows[0] && 2 * fitting.length > rows.length && /^[-+\d]|\s/.test(rows[0]);
}

function checkIsTableText(lines: string[], file: string): void {
  const start = lines.slice(0, OPENING_LINES).join('\n').slice(0, 2000);
  if (start.split('\0').length > 1 + start.length / 20) {
    throw new UserError(`${file} is not UTF-8 text. ${FORMATS}; for UTF-16 text, give --encoding utf-16.`);
  }
  if (/^\s*(?:<[!?]|<html|(?:\[\s*)?\{\s*"|\[\s*\[)/i.test(start)) {
    throw new UserError(`${file} holds JSON, HTML or XML. ${FORMATS}.`);
  }
}
