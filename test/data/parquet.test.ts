import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadTable, readBatches } from '../../src/data/tables/load.js';
import { scratchFolder } from '../support/cli.js';
import { commandJson } from '../support/command.js';
import { loadText, parquetOf, rowsOf } from '../support/tables.js';

const fixture = (name) => `test/fixtures/parquet/${name}.parquet`;
const EXPECTED = Array.from({ length: 30 }, (_, row) => [
  row % 7 === 3 ? null : row / 4,
  (row * row) % 11,
  ['10', '20', 'NA'][row % 3],
  (row % 5) * 30,
  (row % 4) * 60,
  row % 2 ? 'yes' : 'no',
]);

async function firstBatch(name, columns) {
  for await (const batch of readBatches(fixture(name), columns)) return batch;
}

test.each(['pandas', 'polars', 'arrow'])('%s keeps its categories, and its durations are seconds', async (writer) => {
  const table = await loadTable(fixture(writer));
  expect(rowsOf(table)).toEqual(EXPECTED);
  expect(table.notes).toContain('Durations and times of day are read as seconds: "wait", "opens".');
});

test('a model gets durations in seconds too', async () => {
  const batch = await firstBatch('polars', [{ name: 'wait', type: 'numeric' }]);
  expect(batch?.features.values).toEqual(Float64Array.from(EXPECTED, (row) => Number(row[3])));
});

test('timestamps keep their nanoseconds', async () => {
  const batch = await firstBatch('times', []);
  expect(batch?.identifiers.rows.flat()).toEqual([
    '1970-01-01T00:00:00.000000001Z',
    '1970-01-01T00:00:00.001001Z',
    '1969-12-31T23:59:59.999999999Z',
  ]);
});

test('a damaged name does not hide the Arrow schema', async () => {
  const bytes = readFileSync(fixture('polars'));
  bytes.write('B', bytes.indexOf('ARROW:schema'));
  expect(rowsOf(await loadText(bytes))).toEqual(EXPECTED);
});

describe('a folder', () => {
  const part = (...xs) => parquetOf([['x', 'label'], ...xs.map((x) => [x, x % 2 ? 'a' : 'b'])]);
  function folderOf(files) {
    const folder = join(scratchFolder(), 'sales.parquet');
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    return folder;
  }

  test('is one table, in the order of the numbers of its parts', async () => {
    const turned = parquetOf([
      ['label', 'x'],
      ['a', 9],
    ]);
    const parts = { 'part-10.parquet': turned, 'part-2.parquet': part(4, 7), '_temporary/0.parquet': part(1) };
    const folder = folderOf({ ...parts, _SUCCESS: '', '.part-2.parquet.crc': 'crc', 'README.md': 'About' });
    const table = await loadTable(`${folder}/`);
    expect([table.name, ...rowsOf(table).map(String)]).toEqual(['sales', '4,b', '7,a', '9,a']);
    expect(table.notes.slice(0, 2).join()).toMatch(/2 Parquet files read as one table.*passed over "README.md"/);
    expect((await commandJson(['inspect', folder])).rows).toBe(3);
  });

  test('has a column for each key, also where the parts have no ending', async () => {
    const folder = folderOf({
      'site=a%2Fb/shift=2/000000_0': part(4, 7),
      'site=a%2Fb/shift=10/000000_0': part(5),
      'site=__HIVE_DEFAULT_PARTITION__/shift=2/000000_0': part(8),
    });
    const rows = rowsOf(await loadTable(folder, { target: 'label', keep: ['site', 'shift'] }));
    expect(rows.map(String)).toEqual([',2,8,b', 'a/b,2,4,b', 'a/b,2,7,a', 'a/b,10,5,a']);
  });

  test.each([
    ['parts with other columns', { 'b.parquet': parquetOf([['y'], [1]]) }, /not parts of one table.*"x", "label", "y"/],
    ['a cut part', { 'b.parquet': part(1).subarray(0, 50) }, /b\.parquet is a Parquet file that is damaged/],
    ['an empty part', { 'b.parquet': '' }, /b\.parquet is a Parquet file that is damaged/],
    ['a Delta log', { '_delta_log/0.json': '{}' }, /may hold deleted rows/],
  ])('with %s is refused', async (_, files, message) => {
    await expect(loadTable(folderOf({ 'a.parquet': part(1, 2), ...files }))).rejects.toThrow(message);
  });

  test('of traces is no table', async () => {
    const folder = folderOf({ 'run=1/a.txt': 'open read read close\n', 'b.txt': 'open write write close\n' });
    await expect(loadTable(folder)).rejects.toThrow('this is a folder');
  });
});
