import { describe, expect, test } from 'vitest';
import { loadAlignedTables, loadTable, readBatches } from '../../src/data/tables/load.js';
import { alignTables } from '../../src/tasks/tables/aligned-tables.js';
import { scratchFile } from '../support/cli.js';
import { cycle, featuresOf, loadColumns, rowsOf, textOf } from '../support/tables.js';

const x = (i) => (i * 37) % 101;
const label = (i) => 'ab'[x(i) % 2];
const csv = (values) => scratchFile('a.csv', textOf({ v: cycle(values), x, label }, 40));
const arff = (values) => {
  const rows = textOf({ v: cycle(values), x, label }, 40).replace(/.*\n/, '');
  const header = `@relation r\n@attribute v {${values}}\n@attribute x numeric\n@attribute label {a,b}\n@data\n`;
  return scratchFile('a.arff', header + rows);
};
const fileOf = (values) => (values.csv ? csv(values.csv) : arff(values.arff));
const firstColumn = (table, rows) =>
  rowsOf(table)
    .slice(0, rows)
    .map(([value]) => value);

describe('--test and predict', () => {
  const tested = async (files) => (await loadAlignedTables(files, {}, true))[1];
  const predicted = async ([train, held]) =>
    (await readBatches(held, (await loadTable(train)).columns).next()).value.features;

  test.each([
    ['1 as True', { csv: ['True', 'False'] }, { csv: [1, 0] }, ['True', 'False']],
    ['1.0 as TRUE', { csv: ['TRUE', 'FALSE'] }, { csv: ['1.0', '0.0', ''] }, ['TRUE', 'FALSE', null]],
    ['true as 1', { csv: [1, 0] }, { csv: ['true', 'FALSE'] }, [1, 0]],
    ['yes as 1', { csv: [1, 0] }, { csv: ['yes', 'No'] }, [1, 0]],
    ['Y as 1', { csv: [1, 0, ''] }, { csv: ['Y', 'N'] }, [1, 0]],
    ['t as yes', { csv: ['yes', 'no'] }, { csv: ['t', 'f'] }, ['yes', 'no']],
    [
      "pandas' durations as seconds",
      { csv: [5, 6] },
      { csv: ['0 days 00:01:30', '1 days 00:00:00.5'] },
      [90, 86_400.5],
    ],
    ['a bound as a number', { csv: [5, 6] }, { csv: ['<1', '20+'] }, [0.5, 20]],
    ['NA as a declared category', { arff: ['NA', 'EU'] }, { csv: ['NA', 'EU'] }, ['NA', 'EU']],
    ['numbers as declared categories', { arff: [1, 2, 3] }, { csv: ['2.0', 3] }, ['2', '3']],
    ['a declared NA as missing', { csv: ['AS', 'EU', 'NA'] }, { arff: ['NA', 'EU'] }, [null, 'EU']],
    ['declared categories as numbers', { csv: [1, 2, 3] }, { arff: [2, 3] }, [2, 3]],
  ])('both read %s', async (_, train, held, values) => {
    for (const read of [tested, predicted])
      expect(firstColumn(await read([train, held].map(fileOf)), values.length)).toEqual(values);
  });

  test('both refuse a word where training had numbers', async () => {
    for (const read of [tested, predicted]) {
      await expect(read([csv([1, 0]), csv(['high', 'low'])])).rejects.toThrow('"high" is not a number');
      await expect(read([csv([0, 1, 2]), csv(['N', 2])])).rejects.toThrow('"N" is not a number');
    }
  });

  test('neither takes a letter for a truth value among other categories', async () => {
    const files = [csv(['y', 'n', 'g']), csv(['t', 'n'])];
    expect([firstColumn(await tested(files), 2), firstColumn(await predicted(files), 2)]).toEqual([
      ['t', 'n'],
      [undefined, 'n'],
    ]);
  });
});

test('True and 1 in one column are one category, and y and t are two', async () => {
  const categoriesOf = async (values) => (await loadTable(csv(values))).columns[0].categories;
  expect(await categoriesOf(['True', 'False', 'True', 'False', 1, 0])).toEqual(['False', 'True']);
  expect(await categoriesOf(['y', 'n', 't', 'f'])).toHaveLength(4);
});

test('a minus after a fraction makes it negative, but a grade stays a category', async () => {
  expect(firstColumn(await loadTable(csv(['1.50-', '2.25'])), 2)).toEqual([-1.5, 2.25]);
  expect(firstColumn(await loadTable(csv(['2-', '2', '3-'])), 1)).toEqual(['2-']);
});

test('open-ended values among numbers keep their order, with a note', async () => {
  const numbers = Array.from({ length: 20 }, (_, at) => at + 1);
  const table = await loadTable(csv(['<1', '>20', '<0.05', '>=20', ...numbers]));
  expect([firstColumn(table, 5), table.notes]).toEqual([
    [0.5, 20.5, 0.045, 20, 1],
    [expect.stringContaining('"<1" as 0.5')],
  ]);
  const { value } = await readBatches(csv(['<1', '>20']), table.columns).next();
  expect(value.notes).toEqual([expect.stringContaining('"<1" as 0.5')]);
  await expect(loadTable(csv(['<1', 'many', ...numbers]))).rejects.toThrow('"many" is not a number');
});

describe('--time', () => {
  const load = (written, name = 'at') =>
    loadColumns({ [name]: cycle(written.map((text) => JSON.stringify(text))), x, label }, { time: name });

  test.each([
    ['numbers', '4', '30', '100'],
    ['decimals', '0.125', '0.25', '0.5'],
    ['hundredths', '3.12', '3.4', '3.87'],
    ['decimals of one width', '1.05', '1.10', '1.90'],
    ['typed decimals', '1.05', '1.25', '1.50', '1.6'],
    ['releases', '1.1', '1.9', '1.10'],
    ['releases without a 1.1', '1.2', '1.9', '1.10'],
    ['releases of three numbers', '1.2.9', '1.2.10', '1.10.11'],
    ['tags', 'v1.9', 'v2.0-rc1', 'v2.0'],
    ['zones', '2024-03-01T11:00:00+02:00', '2024-03-01 10:00', '2024-03-01 06:00:00 -0500', '2024-03-02'],
    ['day first', '13/1/2024', '1/2/2024', '1/3/2024'],
    ['month first', '1/2/2024 12:05 AM', '1/2/2024 9:05', '1/2/2024 1:05:00 PM', '1/13/2024'],
    ['named months', '9 Feb 2024', '05-Mar-24', 'April 1, 2024', '2 Sept 2024'],
    ['months', '2023-12', '2024-01', '2024-02'],
    ['git', 'Fri Mar 10 01:00:00 2023 +0200', 'Thu Mar 9 23:30:00 2023 +0000', 'Sat Apr 1 00:00:00 2023 -0700'],
    ['date', 'Thu Mar  9 23:30:00 UTC 2023', 'Fri Mar 10 01:00:00 UTC 2023', 'Sat Apr  1 00:00:00 UTC 2023'],
    ['RFC 2822', 'Fri, 10 Mar 2023 09:00:00 +0200', 'Fri, 10 Mar 2023 08:00:00 GMT', '10 Mar 2023 04:00 EST'],
    ['Apache', '10/Mar/2023:09:00:00 +0200', '[10/Mar/2023:08:00:00 +0000]', '01/Apr/2023:00:00:00 +0000'],
    ["Apache's errors", '[Fri Mar 10 09:00:00.000002 2023]', '[Sat Apr 01 00:00:00.000001 2023]'],
    ['American date', 'Fri 10 Mar 2023 08:00:00 PM EST', 'Fri 10 Mar 2023 05:30:00 PM PST'],
    ['Oracle and Kibana', '10-Mar-23 01.00.00.000000 PM', 'Mar 10, 2023 @ 14:00:00.000'],
    ['Log4j', '2023-03-10 00:00:00,090', '2023-03-10 00:00:00,100', '10 Mar 2023 00:00:01,000'],
    ['compact microseconds', ...[1, 2, 3].map((n) => `20230310T000000.00000${n}Z`)],
    ['Go', '2024-01-01 09:00:00.1 +0000 UTC', '2024-01-01 11:00:00 +0100 CET'],
    ['prose', 'March 3rd, 2024', 'March 21, 2024 at 5:00 PM', '2nd of April 2024'],
    ['SAS, Exif and file names', '03MAR2024:10:00:00', '2024:03:21 10:00:00', '2024-04-02_10-00-00'],
    ['months in words', 'Dec 2023', 'January 2024', '02/2024'],
    ['quarters', 'Q4 2023', '2024Q1', '2024-Q2'],
    ['branches of a project with a digit', 'log4j-1.9.x', 'log4j-1.10.x', 'log4j-2.0.x'],
    ['builds', 'my-lib-1.9+7', 'my-lib-1.10-SNAPSHOT', 'my-lib-1.10.Final'],
    ['releases that start like a date', '10.9.0', '10.11.12', '11.0.0'],
    ['microseconds', ...[1, 2, 10].map((n) => `2023-03-10 00:00:00.${String(n).padStart(6, '0')}`)],
    ['nanoseconds', ...[1, 2, 3].map((n) => `2023-03-10T00:00:00.00000000${n}Z`)],
    ['Unix nanoseconds', '1700000000000000001', '1700000000000000002', '1700000000000000003'],
  ])('orders %s', async (_, first, second, ...later) => {
    const { times, ignored } = await load([second, first, ...later]);
    const inOrder = [times[1], times[0], ...times.slice(2, 2 + later.length)];
    expect(inOrder.slice(1).map((time, at) => time > inOrder[at])).not.toContain(false);
    expect(ignored).toEqual([{ name: 'at', reason: 'time order' }]);
  });

  test('takes 1.11 after 1.9 where the rows or the name say so', async () => {
    const lastIsLatest = ({ times }) => times[2] > times[0];
    const sorted = (written) => loadColumns({ at: (i) => written[Math.floor(i / 30)], x, label }, { time: 'at' });
    const [rising, falling] = [await sorted(['1.8', '1.9', '1.11']), await sorted(['1.11', '1.9', '1.8'])];
    expect([rising.times[89] > rising.times[0], falling.times[0] > falling.times[30]]).toEqual([true, true]);
    expect(lastIsLatest(await load(['1.9', '1.8', '1.11'], 'git_tag'))).toBe(true);
    expect(lastIsLatest(await load(['0.5', '0.75', '0.25'], 'stage'))).toBe(false);
  });

  test("reads Spark's 21/12/30 with the year first, and a spreadsheet's with the day first", async () => {
    const logged = ['21/12/30 09:00:00', '21/12/31 08:00:00', '22/01/01 07:00:00'];
    expect((await load(logged)).times[2]).toBe(Date.UTC(2022, 0, 1, 7));
    const typed = ['30/12/21 09:00:00', '01/01/22 07:00:00', '31/12/21 08:00:00'];
    expect((await load(typed)).times[1]).toBe(Date.UTC(2022, 0, 1, 7));
  });

  test.each([
    ['Jan  9 09:00:00', 'Jan 10 08:00:00', 'Feb 29 00:00:00'],
    ['9:30:00,001', '09:30:00,002', '1:00 PM'],
  ])('orders %s, which lacks a day or a year, only if the rows are in order', async (...written) => {
    const { times } = await load(written);
    expect([times[0] < times[1], times[1] < times[2]]).toEqual([true, true]);
    await expect(load(written.toReversed())).rejects.toThrow('may be before or after');
  });

  test('gives one instant one time, however it is written', async () => {
    const { times } = await load(['2023-03-10T02:00:00.50+02:00', 'Fri, 10 Mar 2023 00:00:00.5 GMT']);
    expect([...new Set(times)]).toEqual([Date.UTC(2023, 2, 10) + 500]);
  });

  test.each([
    [['1/2/2024', '3/1/2024'], /day or the month first/],
    [['21/12/31 08:00:00', '21/12/30 09:00:00', '22/01/01 07:00:00'], /day or the year first/],
    [['1.11', '1.9', '1.12'], /"1.11" in "at" follows "1.9" as a release number, but comes before it as a decimal/],
    [['1', ''], /data row 2 has no value in the time column/],
    [['spring', 'summer'], /"spring", which is no number, date/],
    [['2024-01-31', '2024-02-31'], /"2024-02-31", which is no date/],
    [['2024-01-31', '45000'], /"45000", which is no date/],
  ])('refuses %j', async (written, message) => {
    await expect(load(written)).rejects.toThrow(message);
  });

  test('is not needed to leave such dates out, and releases are no dates', async () => {
    const git = cycle(['Fri Mar 10 01:00:00 2023 +0200', 'Sat Mar 11 01:00:00 2023 +0200']);
    const table = await loadColumns({
      git,
      build: cycle(['1.2.10', '1.2.11']),
      age: cycle(['May 12', 'June 30']),
      label,
    });
    expect(featuresOf(table)).toEqual(['build', 'age']);
  });
});

test('tables that were read one by one agree on their booleans and classes', async () => {
  const train = await loadColumns({ v: cycle(['True', 'False', 'False']), x, label: cycle(['yes', 'no']) });
  const held = await loadColumns({ v: cycle(['t', 'f', 'f']), x, label: cycle([1, 0]) });
  expect(rowsOf(alignTables([train, held])[1])).toEqual(rowsOf(train));
});
