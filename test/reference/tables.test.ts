import { existsSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { fetchEntry, selectEntries } from '../../src/data/catalog/fetch.js';
import { isOnDisk, locateTraceSet } from '../../src/data/catalog/locate.js';
import { loadFeatures, loadTable } from '../../src/data/tables/load.js';
import { readTraces } from '../../src/data/traces/read.js';
import { scratchFolder } from '../support/cli.js';
import { referencePath } from '../support/reference.js';
import { rowsOf } from '../support/tables.js';

const described = readFileSync(referencePath('data/README.md'), 'utf8').matchAll(
  /^\| `((?:tabular|defects|oneclass)\/.*?)` \| (\d+) x (\d+) \| `(\w+)`.*?; (?:(\d+) classes|positive .*?\((\d+)\))/gm,
);
const TABLES = Array.from(described, (match) => match.slice(1));
const format = (name) => referencePath(`data/formats/${name}`);

test('the public tables are all described', () => {
  expect(TABLES).toHaveLength(30);
});

test.each(TABLES)('%s loads with no option', async (path, rows, width, name, classes, positives) => {
  const { target, columns, ignored } = await loadTable(referencePath(`data/${path}`));
  expect([target.labels.length, columns.length + ignored.length + 1, target.name]).toEqual([+rows, +width, name]);
  expect(target.classes).toHaveLength(Number(classes ?? 2));
  expect(target.labels.filter((label) => label === target.positive)).toHaveLength(Number(positives ?? 0));
  expect(ignored).toHaveLength(path.includes('/ck/') ? 3 : Number(/tabular.(ionosphere|segment)/.test(path)));
});

test.each([
  ['equinox.csv', 324, 15, 'bugs'],
  ['bug-subcounts.csv', 60, 2, 'bugs'],
  ['count-beside-label.csv', 60, 2, 'isDefective'],
  ['jira.csv', 60, 2, 'RealBug'],
  ['pre-and-post.csv', 200, 6, 'post'],
  ['label-copy.csv', 40, 1, 'label'],
  ['epoch-time.csv', 60, 1, 'label'],
  ['orange.tab', 30, 2, 'kind'],
  ['keel.dat', 30, 2, 'Kind'],
  ['dense.svm', 40, 3, 'label'],
  ['37_Stamps.npz', 340, 9, 'y'],
  ['chart.xlsx', 30, 2, 'class'],
  ['durations.xlsx', 30, 5, 'class'],
])('%s has %d rows, %d features and the target %s', async (name, ...expected) => {
  const { rows, columns, target } = await loadTable(referencePath(`cases/tables/${name}`));
  expect([rows, columns.length, target.name]).toEqual(expected);
});

test.each([
  ['scipy-missing.arff', {}, 2, [null, null]],
  ['scipy-quoted_nominal.arff', {}, 2, [44, 'no']],
  ['scipy-quoted_nominal_spaces.arff', {}, 1, [24, '  yes']],
  ['scipy-test5.arff', {}, 1, [-0.1, -0.2, -0.3, -0.4, 'class2']],
  ['weka-InstancesTest.arff', { ignore: ['1', '4'] }, 19, ['r', 4.3, 'd', 0]],
  ['weka-FilterTest.arff', { ignore: ['1', '4'] }, 20, ['b', 0, 'a', 3.4]],
  ['liac-issue69.arff', {}, 0, ['"mean"', '\\"mean\\"', '"mean"', '0']],
  ['spectrum-escaped_quotes.csv', { target: 'b' }, 0, [1, 'ha "ha" ha']],
  ['spectrum-newlines.csv', { nominal: ['a'] }, 1, ['Once upon \na time', 5, 6]],
  ['spectrum-empty.csv', {}, 1, [2, '3', '4']],
  ['spectrum-utf8.csv', { target: 'c' }, 1, [4, 5, 'ʤ']],
])('%s is read as written', async (name, options, row, values) => {
  expect(rowsOf(await loadFeatures(format(name), options))[row]).toEqual(values);
});

test.each([
  ['scipy-nodata.arff', /scipy-nodata.arff has no rows/],
  ['scipy-test7.arff', /scipy-test7.arff.*dates/],
  ['scipy-test9.arff', /scipy-test9.arff.*relational/],
  ['spectrum-comma_in_quotes.csv', /comma_in_quotes.csv: the target "zip" has one class/],
])('%s is refused by name', async (name, message) => {
  await expect(loadTable(format(name))).rejects.toThrow(message);
});

test('every pinned sum matches its file, and all of ADFA-LD is unpacked', async () => {
  const cache = scratchFolder();
  vi.stubEnv('AISBENCH_CACHE', cache);
  const mirrored = selectEntries(['all']).filter(
    ({ group, path }) => group !== 'bundled' && (!path || existsSync(referencePath(`data/${path}`))),
  );
  expect(mirrored.length).toBeGreaterThan(25);
  for (const entry of mirrored) {
    await fetchEntry(entry, { cache, from: referencePath('data') });
    expect(isOnDisk(entry)).toBe(true);
  }
  const parts = await Promise.all(Object.values(locateTraceSet('adfa-ld')).map((paths) => readTraces(paths)));
  expect(parts.map(({ traces }) => traces.length)).toEqual([833, 4372, 746]);
});
