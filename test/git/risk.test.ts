import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crossValidate, logistic, mine, naiveBayes, risk } from '../../src/index.js';
import { riskByFolder } from '../../src/library/risk/folders.js';
import { scratchFile, scratchFolder } from '../support/cli.js';
import { command, commandJson } from '../support/command.js';
import { busyCommits, repositoryOf } from '../support/git.js';

const HOT = ['core/hot0.c', 'core/hot1.c', 'core/hot2.c', 'core/hot3.c'];

test('the files that keep being fixed come first, with their reasons and a backtest beside size', async () => {
  const { files, backtest, fileCount, folders, cautions } = await risk(repositoryOf(busyCommits()), {
    top: 5,
    jobs: 1,
  });
  expect(
    files
      .slice(0, 4)
      .map(({ path }) => path)
      .sort(),
  ).toEqual(HOT);
  expect([files.length, fileCount]).toEqual([5, 30]);
  expect(files[0].reasons.join()).toMatch(/\d+ fixes in/);
  expect(folders.map(({ path, files }) => [path, files])).toEqual([
    ['core/', 4],
    ['util/', 26],
  ]);
  expect(cautions.join()).toContain('proxy');

  // Of the eight snapshots, the first three only gather ten fixed files to learn from.
  expect(backtest.snapshots.map(({ files, fixed }) => [files, fixed])).toEqual(new Array(5).fill([30, 4]));
  const [model, size] = backtest.results;
  expect([model.metrics.auc.mean, size.model]).toEqual([1, 'size']);
  expect(size.metrics.auc.mean).toBeLessThan(0.6);
});

test('a ranking at a date is that of the history up to it, with any classifier', async () => {
  const options = { model: naiveBayes(), jobs: 1 };
  const then = await risk(repositoryOf(busyCommits(1000)), options);
  expect(await risk(repositoryOf(busyCommits()), { ...options, at: '2022-09-30' })).toEqual(then);
  expect(then).toMatchObject({ date: '2022-09-27', model: 'naive-bayes' });
});

test.each([
  [100, {}, 'under 180 days'],
  [1500, { fixPattern: 'crash <b>2<' }, '--fix-pattern'],
])('%i days with %j are too few fixes, so lines times recent commits rank', async (days, options, why) => {
  const { files, model, backtest, cautions } = await risk(repositoryOf(busyCommits(days)), { ...options, top: 30 });
  expect({ model, backtest }).toEqual({ model: null, backtest: null });
  expect(cautions[0]).toMatch(/too few fixes.*lines times recent commits/);
  expect(cautions[0]).toContain(why);
  const ages = busyCommits(days).flatMap(({ day, files: own }) => (files[0].path in own ? [days - day] : []));
  expect(files[0].score).toBeCloseTo(files[0].lines * ages.reduce((sum, age) => sum + 0.5 ** (age / 365), 0), 1);
  expect(files.map(({ score }) => score)).toEqual(files.map(({ score }) => score).sort((a, b) => b - a));
});

test('names and subjects stay text in every output', async () => {
  const hostile = ['=1+1.c', '<img src=x>.c', 'a\u001b[31m\n|b.c', '\\input{x}$_.c'];
  const [repository, out] = [repositoryOf(busyCommits(1500, hostile)), join(scratchFolder(), 'out')];
  const { stdout, status } = await command(['risk', repository, '--out', out, '--jobs', '1']);
  const read = (path) => readFileSync(join(out, path), 'utf8');
  expect(status).toBe(0);
  expect(stdout).toContain('a\\u001b[31m\\u000a|b.c');
  expect(stdout.indexOf('backtest')).toBeLessThan(stdout.indexOf('=1+1.c'));
  expect(
    JSON.parse(read('results.json'))
      .files.slice(0, 4)
      .map(({ path }) => path)
      .sort(),
  ).toEqual(hostile.toSorted());
  expect(read('tables/results.csv')).toMatch(/^'=1\+1\.c,/m);
  expect(read('tables/files.tex')).not.toContain('\\input{');
  for (const path of ['report.html', 'charts/risk-map.svg', 'tables/results.md']) {
    expect(read(path)).toContain('&lt;img src=x');
    expect(read(path)).not.toMatch(/<img|<b>\d/);
    expect(read(path)).not.toContain('\u001b');
  }
  expect((await command(['report', out])).stdout).toBe(stdout);
});

test('compare reads a mined table with no option, as the library does', async () => {
  const [repository, file] = [repositoryOf(busyCommits()), join(scratchFolder(), 'history.csv')];
  expect((await command(['mine', repository, '-o', file])).stderr).toMatch(/240 rows in 8 snapshots.*proxy/s);
  const study = await commandJson(['compare', file, '-m', 'logistic', '--jobs', '1']);
  expect(study.datasets[0].protocol).toContain('a gap of 180 days');
  expect(study.datasets[0].cautions.join()).toContain('proxy');
  expect(study.results[0].metrics).toEqual((await crossValidate(logistic(), await mine(repository))).metrics);
});

test('mine replaces only its own table, and refuses a history with no complete label', async () => {
  const [repository, data] = [repositoryOf(busyCommits(400)), scratchFile('data.csv', 'a,b\n1,2\n')];
  expect(await command(['mine', repository, '-o', data])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--force'),
  });
  const own = scratchFile('own.csv', (await command(['mine', repository])).stdout);
  expect((await command(['mine', repository, '-o', own])).status).toBe(0);
  await expect(mine(repositoryOf(busyCommits(100)))).rejects.toThrow('under 180 days');
});

test('small folders count with their parent, and small files share a tile', () => {
  const file = (path, lines, score = 0.5) => ({ path, lines, score });
  const { folders, tiles } = riskByFolder([
    ...[file('a/b/big.c', 9000, 0.1), file('a/c/one.c', 150), file('a/d/two.c', 150, 0.7)],
    ...[file('x.c', 1, 0.2), file('y/y.c', 2, 0.4)],
  ]);
  expect(folders.map(({ path, files, lines }) => [path, files, lines])).toEqual([
    ['a/', 2, 300],
    ['', 2, 3],
    ['a/b/', 1, 9000],
  ]);
  expect(tiles[1]).toEqual([{ name: '2 small files', lines: 3, score: expect.closeTo(0.3) }]);
});

test('a model that gives only classes cannot rank files', async () => {
  const hard = () => ({ fit: (_rows, labels) => ({ predict: (rows) => rows.map(() => labels[0]) }) });
  await expect(risk(repositoryOf(busyCommits()), { model: hard, jobs: 1 })).rejects.toThrow('calibrate=sigmoid');
});
