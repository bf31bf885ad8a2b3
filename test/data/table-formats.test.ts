import { gzipSync } from 'node:zlib';
import { parquetMetadata } from 'hyparquet';
import { ByteWriter } from 'hyparquet-writer';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { describe, expect, test } from 'vitest';
import { loadAlignedTables, readBatches } from '../../src/data/tables/load.js';
import { aisbenchJson, scratchFile } from '../support/cli.js';
import { csvOf, loadText, npyOf, parquetOf, rowsOf, workbookOf, zipOf } from '../support/tables.js';

const NAMES = ['x1', 'x2', 'x3', 'label'];
const ROWS = Array.from({ length: 40 }, (_, i) => [
  (i % 7) / 4,
  i % 5 ? 0 : -1 - i,
  i < 38 ? 0 : i,
  Number(i % 3 === 0),
]);
const GRID = [NAMES, ...ROWS];
const CSV = csvOf(GRID);
const X = ROWS.map((row) => row.slice(0, 3));
const Y = ROWS.map((row) => row[3]);
const pairsOf = (row, pair) => row.flatMap((value, at) => (value === 0 ? [] : pair(at, value)));
const libsvmOf = (rows) => rows.map((row) => [row[3], ...pairsOf(row.slice(0, 3), (at, x) => `${at + 1}:${x}`)]);
const ARFF = `@relation r\n${NAMES.map((name) => `@attribute ${name} ${name === 'label' ? '{0,1}' : 'real'}\n`).join('')}`;
const npzOf = (arrays) => zipOf(Object.fromEntries(Object.entries(arrays).map(([name, npy]) => [`${name}.npy`, npy])));
const MATRIX = npyOf(Float64Array.from(X.flat()), [40, 3]);
const LABELS = npyOf(BigInt64Array.from(Y, BigInt), [40], '<i8');

const FILES = {
  Parquet: parquetOf(GRID),
  'Parquet in row groups': parquetOf(GRID, { rowGroupSize: 7 }),
  'gzipped Parquet': gzipSync(parquetOf(GRID)),
  '.npz': npzOf({ X: MATRIX, y: LABELS }),
  '.npz in Fortran order': npzOf({
    y: npyOf(Float32Array.from(Y), [40, 1], '<f4'),
    X: npyOf(Float64Array.from([0, 1, 2].flatMap((at) => X.map((row) => row[at]))), [40, 3], '<f8', true),
  }),
  '.npz with its labels in one row': npzOf({ X: MATRIX, y: npyOf(Float64Array.from(Y), [1, 40]) }),
  '.npz with strings and other arrays': npzOf({
    data: MATRIX,
    target: npyOf(Uint32Array.from(Y.flatMap((label) => [48 + label, 0])), [40], '<U2'),
    about: npyOf(new Uint8Array(5), [3], '|O'),
  }),
  '.npy': npyOf(Float64Array.from(ROWS.flat()), [40, 4]),
  'a zip': zipOf({ 'README.txt': 'About, it\n', 'set/a.csv': CSV, '__MACOSX/set/._a.csv': '\0' }),
  'a zip of Parquet': zipOf({ a: parquetOf(GRID) }),
  'a zip of a workbook': zipOf({ 'a.xlsx': workbookOf({ A: GRID }) }),
  LIBSVM: `# made by hand\n${csvOf(libsvmOf(ROWS), ' ')}`,
  'sparse ARFF': `${ARFF}@data\n${ROWS.map((row) => `{${pairsOf(row, (at, x) => `${at} ${x}`)}}\n`).join('')}`,
  KEEL: `${ARFF}@inputs x1, x2, x3\n@outputs label\n@data\n${csvOf(ROWS, ', ')}`,
  Orange: csvOf([NAMES, ['c', 'continuous', '', '0 1'], ['', '', '', 'class'], ...ROWS], '\t'),
  'Orange below a title': csvOf([['Set'], NAMES, [], ['c', 'c', 'c', 'd'], ['', '', '', 'class'], ...ROWS], '\t'),
  'Orange without flags': csvOf([NAMES, ['c', 'c', 'c', 'd'], ['', '', '', ''], ...ROWS], '\t'),
  'Orange with prefixes below a title': csvOf([['Set'], ['x1', 'x2', 'x3', 'cD#label'], ...ROWS]),
  'Orange with prefixes': csvOf([['C#x1', 'C#x2', 'x3', 'cD#label'], ...ROWS]),
};

async function predictionRows(content, names = NAMES.slice(0, 3)) {
  const columns = names.map((name) => ({ name, type: 'numeric' }));
  const values: number[] = [];
  for await (const { features } of readBatches(scratchFile('data', content), columns)) values.push(...features.values);
  return values;
}

describe.each(Object.entries(FILES))('%s', (_, content) => {
  test('gives the table that CSV gives', async () => {
    const [table, expected] = [await loadText(content), await loadText(CSV)];
    expect([rowsOf(table), table.target.positive]).toEqual([rowsOf(expected), 1]);
  });

  test('tests a CSV file, and gives its rows to predict', async () => {
    const [, testing] = await loadAlignedTables([scratchFile('a.csv', CSV), scratchFile('b', content)]);
    expect([...testing.values]).toEqual(X.flat());
    if (content !== FILES['.npy']) expect(await predictionRows(content)).toEqual(X.flat());
  });
});

test.each(['Parquet', '.npz', 'LIBSVM', 'Orange'])('%s is read from standard input by the command line', (format) => {
  expect(aisbenchJson(['inspect', '-'], { input: FILES[format] })).toMatchObject({ rows: 40, classes: { 0: 26 } });
});

test('columns without names are matched to named ones by their order', async () => {
  const named = scratchFile('a.csv', csvOf([['a', 'b', 'c', 'class'], ...ROWS]));
  const [, testing] = await loadAlignedTables([named, scratchFile('b.npz', FILES['.npz'])]);
  expect([[...testing.values], await predictionRows(FILES['.npz'], ['a', 'b', 'c'])]).toEqual([X.flat(), X.flat()]);
});

test('rows that end in a time of day are not LIBSVM', async () => {
  const rows = ROWS.map((row) => [row[0], row[3], '2024-01-01 10:30']);
  expect((await loadText(csvOf(rows), { target: '2' })).ignored).toEqual([{ name: 'column3', reason: 'dates' }]);
});

test('a feature that a second LIBSVM file never mentions is 0 there', async () => {
  const few = csvOf(libsvmOf(ROWS.slice(0, 9)), ' ');
  const [, testing] = await loadAlignedTables([scratchFile('a', FILES.LIBSVM), scratchFile('b', few)]);
  expect([[...testing.values], await predictionRows(few)]).toEqual([X.slice(0, 9).flat(), X.slice(0, 9).flat()]);
});

test("Parquet's types and pandas' index keep their meaning", async () => {
  const pandas = {
    index_columns: ['__index_level_0__'],
    columns: [
      { field_name: 'code', pandas_type: 'categorical' },
      { field_name: 'month', numpy_type: 'period[M]' },
    ],
  };
  const rows = ROWS.map((_, i) => [
    i % 3,
    i % 2 ? `${i}.5` : '?',
    i ? i > 9 : null,
    new Date(i),
    600 + i,
    [i],
    'ab'[i % 2],
    99 - i,
  ]);
  const grid = [['code', 'text', 'flag', 'seen', 'month', 'list', 'kind', '__index_level_0__'], ...rows];
  const table = await loadText(parquetOf(grid, { kvMetadata: [{ key: 'pandas', value: JSON.stringify(pandas) }] }));
  expect(rowsOf(table).slice(0, 2)).toEqual([
    ['0', null, null, 'a'],
    ['1', 1.5, 'false', 'b'],
  ]);
  expect([table.ids[1], table.ignored.slice(1).map(({ reason }) => reason)]).toEqual([
    '98',
    ['dates', 'dates', 'lists or records'],
  ]);
});

test("Parquet's bytes are text where they can be, and otherwise still name the rows", async () => {
  const rows = ROWS.map(([x, , , y], i) => [Uint8Array.of(0xff, i), x, new Uint8Array(Buffer.from(y ? 'sí' : 'no'))]);
  const { ids, target } = await loadText(parquetOf([['hash', 'x', 'label'], ...rows]));
  expect([ids[1], target.classes]).toEqual(['ff01', ['no', 'sí']]);
});

test("Orange's flags give the roles, and rows of single letters are not its header", async () => {
  const header = [
    ['kind', 'note', 'w', 'code'],
    ['d', 's', 'c', 'd'],
    ['class', '', 'ignore', ''],
  ];
  const table = await loadText(csvOf([...header, ['a', 'u', 1, 7], ['b', 'u', 2, '?'], ['a', 'v', 3, 8]], '\t'));
  expect(rowsOf(table).map(String)).toEqual(['7,a', ',b', '8,a']);
  expect((await loadText('first,second,class\nc,t,c\nc,c,c\nt,t,d\n')).rows).toBe(3);
});

test.each([
  ['a.csv', ['cD#kind', 'x', 'y'], 'kind', ['x', 'y']],
  ['a.csv', ['c#kind', 'm#x', 'y'], 'kind', ['y']],
  ['a.tab', ['c#kind', 'x', 'y'], 'kind', ['x', 'y']],
  ['a.csv', ['c#jobs', 'c#pay', 'label'], 'label', ['c#jobs', 'c#pay']],
])("in %s, Orange's prefixes in %j give the target %s", async (name, header, target, features) => {
  const table = await loadText(csvOf([header, ...ROWS.map((_, i) => [i % 2, i % 7, i % 3])]), {}, name);
  expect([table.target.name, table.columns.map((column) => column.name)]).toEqual([target, features]);
});

test("Python's bare NaN and Infinity in JSON Lines are missing", async () => {
  const lines = ['NaN', '-Infinity', 1, 2].map((x, at) => `{"x": ${x}, "class": "${at % 2 ? 'a NaN' : 'b'}"}\n`);
  expect(rowsOf(await loadText(lines.join(''))).map(String)).toEqual([',b', ',a NaN', '1,b', '2,a NaN']);
});

test('--sheet chooses among the tables of a zip', async () => {
  const zip = zipOf({ 'set/a.csv': CSV, 'set/b.csv': csvOf(GRID.slice(0, 9)) });
  await expect(loadText(zip)).rejects.toThrow(/"set\/a.csv", "set\/b.csv". Choose one with --sheet/);
  expect((await loadText(zip, { sheet: 'b.csv' })).rows).toBe(8);
});

describe('in a workbook', () => {
  const gridOf = (cell) => [['x', 'y', 'class'], ...[0, 1, 2, 3].map((i) => [i, cell(i), 'ab'[i % 2]])];
  const read = async (cell, edit?) => {
    const table = await loadText(workbookOf({ A: gridOf(cell) }, edit));
    return [rowsOf(table).map((row) => row[1]), table.notes.join()];
  };

  test.each([
    ['a very hidden sheet', (xml) => xml.replace('name="B"', 'name="B" state="veryHidden"')],
    ['a chart sheet', (xml) => xml.replace(/worksheet(" Target="worksheets\/sheet0)/, 'chartsheet$1')],
  ])('%s does not count', async (_, edit) => {
    expect((await loadText(workbookOf({ B: GRID.slice(0, 5), A: GRID }, edit))).rows).toBe(40);
  });

  test('durations are seconds, and dates are still left out', async () => {
    const seconds = [59, 60, 3600, 200_000];
    const durations = await read((i) => ({ xml: ` s="1"><v>${seconds[i] / 86_400}</v>` }));
    expect(durations).toEqual([seconds, expect.stringContaining('as seconds: "y"')]);
    const dated = await loadText(workbookOf({ A: gridOf((i) => ({ xml: ` s="2"><v>${45_000 + i}</v>` })) }));
    expect(dated.ignored).toEqual([{ name: 'y', reason: 'dates' }]);
  });

  test('merged cells have their value in each row', async () => {
    const merge = (xml) => xml.replace('</sheetData>', '$&<mergeCells><mergeCell ref="B2:B4"/></mergeCells>');
    expect(await read((i) => [5, null, null, 6][i], merge)).toEqual([[5, 5, 5, 6], expect.stringContaining('B2:B4')]);
  });

  test.each([
    [' t="e"><v>#REF!</v>', /errors .* in B3\./],
    ['><f>A3</f><v/>', /formulas without a saved result .* in B3\./],
  ])('the cell %s is missing, with a note', async (xml, note) => {
    expect(await read((i) => (i === 1 ? { xml } : i))).toEqual([[0, null, 2, 3], expect.stringMatching(note)]);
  });

  test('a note in the margin is neither a feature nor the target', async () => {
    const grid = [['x', 'habitat'], ...ROWS.map((row, i) => [row[0], row[3], null, i === 4 ? 'check' : null])];
    const { columns, target } = await loadText(workbookOf({ A: grid }));
    expect([columns.length, target.name]).toEqual([1, 'habitat']);
  });

  test('a far-off cell is refused by its address', async () => {
    const stray = (xml) => xml.replace('</sheetData>', '<row r="90000"><c r="XFD90000"><v>1</v></c></row>$&');
    await expect(read(Number, stray)).rejects.toThrow(/as far off as XFD90000/);
  });
});

const startingWith = (signature) => Buffer.concat([Buffer.from(signature, 'latin1'), Buffer.alloc(300)]);
const NOTHING = new Uint8Array();
const claimingRows = (parquet) => {
  const [metadata, writer, rows] = [parquetMetadata(parquet), new ByteWriter(), 2n ** 27n];
  const [group] = metadata.row_groups;
  for (const { meta_data } of group.columns) Object.assign(meta_data, { num_values: rows, statistics: undefined });
  writeMetadata(writer, { ...metadata, num_rows: rows, row_groups: [{ ...group, num_rows: rows }] });
  return Buffer.concat([parquet.subarray(0, -8 - metadata.metadata_length), writer.getBytes(), Buffer.from('PAR1')]);
};

test.each([
  ['MATLAB', startingWith('MATLAB 5.0 MAT-file'), /a MATLAB file.*scipy.io.loadmat/],
  ['HDF5', startingWith('\x89HDF\r\n'), /an HDF5 file/],
  ['gzipped R data', gzipSync(startingWith('RDX3\nX\n')), /an R data file/],
  ['an old workbook', startingWith('\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1'), /\.xls/],
  ['OpenDocument', zipOf({ 'content.xml': '<a/>' }), /OpenDocument/],
  ['a zip in a zip', zipOf({ 'a.zip': FILES['a zip'] }), /another zip/],
  ['a damaged address', workbookOf({ A: GRID }, (xml) => xml.replace('"A2"', '"Abcdefgh2"')), /address of a cell/],
  ['cut Parquet', FILES.Parquet.subarray(0, 200), /Parquet file that is damaged/],
  ['arrays that are no table', npzOf({ a: MATRIX, b: MATRIX }), /a \(40 x 3\), b \(40 x 3\).*savez/],
  ['too few labels', npzOf({ X: MATRIX, y: npyOf(new Float64Array(3), [3]) }), /not one table/],
  ['a cut array', npzOf({ X: MATRIX.subarray(0, 400), y: LABELS }), /"X" cannot be read \(it is cut short/],
  ['Python objects', npzOf({ X: MATRIX, y: npyOf(NOTHING, [40], '|O') }), /"y" cannot be read.*astype/],
  ['MATLAB version 4', Buffer.from(`00000000280000000300000000000000020000005800`, 'hex'), /is a MATLAB file/],
  ['Matrix Market', '%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 3\n', /Matrix Market.*svmlight/],
  ["pandas' JSON", '{"a":{"0":1,"1":2},"label":{"0":"x","1":"y"}}', /holds JSON/],
  ['several LIBSVM labels', '1,2 1:3\n2 1:4\n', /line 1: "1,2" is several labels/],
  ['a broken LIBSVM pair', '1 1:3\n2 1:4\n1 7\n', /line 3: expected index:value/],
  ['too large an array', npzOf({ X: npyOf(NOTHING, [9e6, 900]) }), /values.*limit is 200,000,000/],
  ['too many Parquet rows', claimingRows(FILES.Parquet), /rows.*limit is 10,000,000/],
  ['too wide a LIBSVM file', Array.from({ length: 20_001 }, (_, i) => `1 ${i}:1\n`).join(''), /the limit is/],
])('%s is refused with its cause', async (_, content, message) => {
  await expect(loadText(content)).rejects.toMatchObject({ name: 'UserError', message: expect.stringMatching(message) });
});
