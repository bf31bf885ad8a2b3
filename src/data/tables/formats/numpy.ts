/** NumPy's arrays: a matrix of features and a vector of labels in an .npz file, or one matrix in an .npy file. */
import { type NpyArray, parse } from 'npyjs';
import { isUserError, messageOf, UserError } from '../../../core/errors.js';
import { checkLimit } from '../../../core/limits.js';
import { peek } from '../../input.js';
import {
  type Block,
  checkSize,
  nameFields,
  namesOf,
  numberedField,
  quote,
  quoteSome,
  type Run,
  type Sheet,
} from '../sheet.js';
import { sheetOfBlocks } from './typed.js';

export interface ArrayFile {
  name: string;
  bytes: AsyncIterable<Uint8Array>;
}

interface StoredArray extends Omit<NpyArray, 'data'> {
  name: string;
  rows: number;
  /** Values in a row. */
  width: number;
  read(): Promise<ArrayLike<unknown>>;
}

/** Enough for the header of any array of plain values. Its data starts at a multiple of 16. */
const HEADER_BYTES = 1024;
/** A block's columns are picked from rows that stay in the cache. */
const BLOCK_VALUES = 200_000;
const MATRIX_NAME = /^(?:x|data|features)$/i;
const LABELS_NAME = /^(?:y|labels?|targets?)$/i;

export async function readNumpy(files: ArrayFile[], file: string): Promise<Sheet> {
  const arrays: StoredArray[] = [];
  for (const array of files) arrays.push(await openArray(array, file));
  const { matrix, labels } = chooseArrays(arrays, file);
  checkSize({ file, fields: { length: matrix.width } }, matrix.rows);
  const names = Array<string>(matrix.width).fill('');
  // A lone matrix is like a text file without a header: its last column may be the label.
  const fields = matrix.name ? names.map((_, column) => numberedField(column + 1)) : nameFields(names);
  if (labels) fields.push({ name: labels.name, role: 'target' });

  async function* blocks(): AsyncGenerator<Block> {
    const [features, classes] = [await matrix.read(), await labels?.read()];
    async function* runs(start: number, rows: number): AsyncGenerator<Run> {
      for (let column = 0; column < matrix.width; column++) {
        yield { column, values: pickColumn(matrix, features, column, start, rows) };
      }
      if (labels && classes) yield { column: matrix.width, values: pickColumn(labels, classes, 0, start, rows) };
    }
    const step = Math.ceil(BLOCK_VALUES / fields.length);
    for (let start = 0; start < matrix.rows; start += step) {
      const rows = Math.min(step, matrix.rows - start);
      yield { rows, runs: runs(start, rows) };
    }
  }
  const unused = namesOf(arrays.filter((array) => array !== matrix && array !== labels));
  const notes = unused.length > 0 ? [`${file}: passed over the arrays ${quoteSome(unused)}.`] : [];
  return sheetOfBlocks({ file, fields, notes }, matrix.rows, blocks());
}

function chooseArrays(arrays: StoredArray[], file: string): { matrix: StoredArray; labels?: StoredArray } {
  const narrowed = (some: StoredArray[], name: RegExp): StoredArray[] =>
    some.some((array) => name.test(array.name)) ? some.filter((array) => name.test(array.name)) : some;
  const wide = arrays.filter(({ shape, width, name }) => (shape.length > 1 && width > 1) || MATRIX_NAME.test(name));
  const [matrix, ...otherMatrices] = narrowed(wide, MATRIX_NAME);
  const vectors = arrays.filter(
    (array) => array !== matrix && ((array.rows === matrix?.rows && array.width === 1) || LABELS_NAME.test(array.name)),
  );
  const [labels, ...otherLabels] = narrowed(vectors, LABELS_NAME);
  const fits = !labels || (labels.rows === matrix?.rows && labels.width === 1);
  if (matrix?.shape.length <= 2 && fits && otherMatrices.length + otherLabels.length === 0) return { matrix, labels };
  const listed = arrays.slice(0, 10).map(({ name, shape }) => `${name || 'an array'} (${shape.join(' x ')})`);
  const way = 'Save a matrix with a row for each label, as numpy.savez(path, X=X, y=y)';
  throw new UserError(`${file} holds ${listed.join(', ')}, which is not one table. ${way}.`);
}

/** Reads only as far as the array's shape, until its values are asked for. */
async function openArray({ name, bytes }: ArrayFile, file: string): Promise<StoredArray> {
  const refuse = (error: unknown): never => {
    if (isUserError(error)) throw error;
    const what = name ? `the array ${quote(name)}` : 'the array';
    const way = 'Save it as plain numbers or strings, such as with astype(float) or astype(str)';
    throw new UserError(`${file}: ${what} cannot be read (${messageOf(error)}). ${way}.`);
  };
  const [head, chunks] = await peek(bytes, (seen) => Buffer.concat(seen).length >= HEADER_BYTES);
  const start = new Uint8Array(Buffer.concat(head).subarray(0, HEADER_BYTES));
  // The library reads strings only up to the size of the call stack, so it is given their characters as numbers.
  const [descr, characters] = /'<U(\d+)'/.exec(Buffer.from(start).toString('latin1')) ?? [];
  const asNumbers = (content: Uint8Array<ArrayBuffer>): NpyArray => {
    const buffer = Buffer.from(content.buffer);
    if (descr) buffer.write("'<u4'".padEnd(descr.length), buffer.indexOf(descr));
    return parse(content.buffer);
  };
  let header: NpyArray;
  try {
    header = asNumbers(start);
  } catch (error) {
    // An array that is not used, such as one of names as Python objects, must not stop the others.
    if (!MATRIX_NAME.test(name) && !LABELS_NAME.test(name) && !/^(?:arr_\d+)?$/.test(name))
      return { name, shape: [], dtype: 'u1', fortranOrder: false, rows: 0, width: 0, read: async () => refuse(error) };
    return refuse(error);
  }
  const { shape, dtype, fortranOrder } = header;
  if (dtype.startsWith('c') || Number(characters) === 0 || !shape.every((size) => Number.isInteger(size) && size >= 0))
    refuse(`its type is ${dtype}`);
  // SciPy reads a MATLAB vector as a matrix of one row.
  const [rows = 0, ...others] = LABELS_NAME.test(name) && shape.length === 2 && shape[0] === 1 ? [shape[1]] : shape;
  const width = others.reduce((product, size) => product * size, 1);
  const valueBytes = Number(dtype.slice(1)) * Number(characters ?? 1);

  async function read(): Promise<ArrayLike<unknown>> {
    const size = start.indexOf(0x0a, 10) + 1 + rows * width * valueBytes;
    checkLimit('heldBytes', size, `bytes in an array of ${file}`);
    const content = new Uint8Array(size);
    let filled = 0;
    for await (const chunk of chunks) {
      if (filled + chunk.length > size) throw new Error('it is longer than its shape');
      content.set(chunk, filled);
      filled += chunk.length;
    }
    if (filled < size) throw new Error('it is cut short');
    const { data } = asNumbers(content);
    return characters ? stringsOf(data as Uint32Array, Number(characters)) : (data as Float64Array);
  }
  return { name, shape, dtype, fortranOrder, rows, width, read: () => read().catch(refuse) };
}

function stringsOf(codes: Uint32Array, length: number): string[] {
  return Array.from({ length: codes.length / length }, (_, at) =>
    String.fromCodePoint(...codes.subarray(at * length, (at + 1) * length).filter((code) => code > 0)),
  );
}

function pickColumn(array: StoredArray, values: ArrayLike<unknown>, column: number, start: number, rows: number) {
  const [rowStep, columnStep] = array.fortranOrder ? [1, array.rows] : [array.width, 1];
  const picked: unknown[] = new Array(rows);
  for (let row = 0; row < rows; row++) picked[row] = values[(start + row) * rowStep + column * columnStep];
  return picked;
}
