import { readFileSync, writeFileSync } from 'node:fs';
import { brotliCompressSync, constants } from 'node:zlib';
import { zipSync } from 'fflate';
import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import { isUserError } from '../../src/core/errors.js';
import { loadTable, readBatches } from '../../src/data/tables/load.js';
import { scratchFile } from '../support/cli.js';
import { csvOf, loadText, npyOf, parquetOf, rowsOf, workbookOf, zipOf } from '../support/tables.js';

const ROWS = Array.from({ length: 40 }, (_, row) => [(row % 7) / 4, (row * row) % 11, row % 2]);
const GRID = [['a', 'b', 'label'], ...ROWS];
const ARRAYS = {
  'X.npy': npyOf(Float64Array.from(ROWS.flatMap((row) => row.slice(0, 2))), [40, 2]),
  'y.npy': npyOf(
    Float64Array.from(ROWS, (row) => row[2]),
    [40],
  ),
};
const storedZipOf = (files) => Buffer.from(zipSync(files, { level: 0 }));
const STORED_CSV = storedZipOf({ 'a.csv': Buffer.from(csvOf(GRID)) });
const parquet = (name) => readFileSync(`test/fixtures/parquet/${name}.parquet`);

/** The table that each of 200 seeded single-bit flips loads as. One that is refused must be refused as bad input. */
async function loadFlipped(content) {
  const [path, random] = [scratchFile('data', ''), seedrandom.alea('flips')];
  const loaded: unknown[] = [];
  for (let flip = 0; flip < 200; flip++) {
    const [bytes, bit] = [Buffer.from(content), Math.floor(random() * 8 * content.length)];
    bytes[bit >> 3] ^= 1 << (bit & 7);
    writeFileSync(path, bytes);
    await loadTable(path).then(
      (table) => loaded.push(contentOf(table)),
      (error) => expect(isUserError(error), `bit ${bit}: ${error}`).toBe(true),
    );
  }
  return loaded;
}

const contentOf = (table) => [table.columns, table.target.name, rowsOf(table)];

test.each([
  ['a zip', zipOf({ 'a.csv': csvOf(GRID), 'notes.txt': 'x,y\n1,a\n2,b\n' })],
  ['an uncompressed zip', STORED_CSV],
  ['.npz', storedZipOf(ARRAYS)],
  ['compressed .npz', zipOf(ARRAYS)],
  ['a workbook', workbookOf({ A: GRID })],
  ["pandas' Parquet", parquet('pandas')],
  ['Parquet in other codecs and encodings', parquet('arrow')],
])('of 200 single-bit flips in %s, none loads as other data', async (_, content) => {
  const sound = contentOf(await loadText(content));
  const loaded = await loadFlipped(content);
  for (const table of loaded) expect(table).toEqual(sound);
  expect(loaded.length).toBeLessThan(150);
});

test.each([
  ["polars'", parquet('polars')],
  ['uncompressed', parquetOf(GRID, { codec: 'UNCOMPRESSED' })],
])('%s Parquet without checksums loads or is refused after each flip', async (_, content) => {
  expect((await loadFlipped(content)).length).toBeLessThan(200);
});

/** Overwrites the bytes at `offset` from the last place where `found` is. */
function edited(content, found, bytes, offset = 0) {
  const copy = Buffer.from(content);
  copy.write(bytes, copy.lastIndexOf(found, undefined, 'latin1') + offset, 'latin1');
  return copy;
}

const inSheet = (from, to) => workbookOf({ A: GRID }, (xml) => xml.replace(from, to));
const MERGES = `</sheetData><mergeCells>${'<mergeCell ref="A2:A41"/>'.repeat(9)}</mergeCells>`;
/** Its one page has indexes into a dictionary of two: their width, 1, and then a run of 40 zeros. */
const RUNS = parquetOf([['a'], ...Array(40).fill(['yes']), ...Array(200).fill(['no'])], { codec: 'UNCOMPRESSED' });

/** The file with its Arrow schema changed. */
function withArrowSchema(content, change) {
  const [text] = /\/{5}[\w+/=]+/.exec(content.toString('latin1'));
  const length = 4 * Math.ceil((8 + Buffer.from(text, 'base64').readInt32LE(4)) / 3);
  const schema = Buffer.from(text.slice(0, length), 'base64');
  return edited(content, text, Buffer.from(change(schema)).toString('base64'));
}
/** A field's table has a byte for whether it is nullable, and then its type, of which 18 is a duration. */
const retyped = (type) => withArrowSchema(parquet('durations'), (schema) => edited(schema, '\x01\x12', type, 1));

const BOMB = parquetOf([['a'], ['x'.repeat(20_000_000)]], {
  codec: 'BROTLI',
  statistics: false,
  compressors: { BROTLI: (bytes) => brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } }) },
});

test.each([
  ['a changed cell in a zip', edited(STORED_CSV, '0.25', 'x'), /a\.csv fails its checksum/],
  ['a renamed array', edited(storedZipOf(ARRAYS), 'y.npy', 'z'), /z\.npy has two names/],
  ['a hidden array', edited(storedZipOf(ARRAYS), 'PK\x05\x06', '\x01', 10), /miscounts its files/],
  ['a changed Parquet page', edited(parquet('arrow'), 'noyesno', 'on'), /"label": a page fails its checksum/],
  ['a renamed Parquet column', edited(parquet('arrow'), 'count', 'm'), /disagree about the column count/],
  ['a duration that turns into text', retyped('\x05'), /has two types/],
  ['a duration that turns into an integer', retyped('\x02'), /Arrow schema is broken/],
  ['a run of two billion values', edited(RUNS, '\x01\x50\x00', '\xfe\xff\xff\xff\x0f', 1), /do not match its header/],
  ['a page that unpacks to 20 MB for one row', BOMB, /far more than its rows need/],
  ['strings of no length', zipOf({ 'X.npy': npyOf(new Uint8Array(), [9e6, 20], '<U0') }), /"X" cannot be read/],
  ['a lone cell far below', inSheet('</sheetData>', '<row r="900000"><c r="C900000"><v>1</v></c></row>$&'), /C900000/],
  ['a row far below its cells', inSheet('<row r="41">', '<row r="900000">'), /address of a cell/],
  ['overlapping merged cells', inSheet('</sheetData>', MERGES), /merged cells overlap/],
])('%s is refused by its cause', async (_, content, message) => {
  await expect(loadText(content)).rejects.toThrow(message);
});

test('a damaged zip gives no rows to predict', async () => {
  const long = storedZipOf({ 'a.csv': Buffer.from(csvOf([GRID[0], ...Array(500).fill(ROWS).flat()])) });
  const batches = readBatches(scratchFile('a.zip', edited(long, '0.25', '9')), [{ name: 'a', type: 'numeric' }]);
  await expect(batches.next()).rejects.toThrow('fails its checksum');
});
