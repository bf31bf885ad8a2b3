import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { airs2, crossValidate, loadTable } from '../../src/index.js';
import { scratchFile, scratchFolder } from '../support/cli.js';
import { command, commandJson } from '../support/command.js';
import { withoutTimes } from '../support/processes.js';
import { csvOf, mixedRows } from '../support/samples.js';

const compare = (...args) => commandJson(['compare', ...args]);

test('the JSON has the documented shape, and the same figures as the library', async () => {
  const { results, jobs } = await compare('iris', '-m', 'airs2:k=3');
  expect(jobs).toEqual({ run: 10, reused: 0, failed: 0 });
  expect(results[0]).toMatchObject({
    dataset: 'iris',
    model: 'airs2',
    params: { k: 3 },
    metrics: { accuracy: { n: 10 }, auc: { n: 10 } },
    confusion: { labels: ['setosa', 'versicolor', 'virginica'] },
    seconds: { fit: expect.any(Number), predict: expect.any(Number) },
  });
  const { metrics, confusion, cells } = await crossValidate(airs2({ k: 3 }), await loadTable('iris'));
  expect(results[0]).toMatchObject({ metrics, confusion, cells });
});

test('one thread and two give identical results, whatever else is compared', async () => {
  const models = ['-m', 'clonalg', '-m', 'airs2', '-m', 'random-forest', '-m', 'nsa'];
  const [one, two] = await Promise.all(
    ['1', '2'].map(async (jobs) => withoutTimes(await compare('sonar', ...models, '--jobs', jobs))),
  );
  expect(two).toEqual(one);
  expect(one).toContainEqual(withoutTimes(await compare('sonar', '-m', 'airs2'))[0]);
});

test("results depend on the seed, and not on a file's name", async () => {
  const copy = scratchFile('renamed.csv', readFileSync('datasets/iris.csv'));
  const metricsOf = async (...args) => (await compare(...args, '-m', 'airs2')).results[0].metrics;
  expect(await metricsOf(copy)).toEqual(await metricsOf('iris'));
  expect(await metricsOf(copy, '--seed', '2')).not.toEqual(await metricsOf('iris'));
});

test('a class with fewer rows than folds gets a note, and its undefined folds are counted', async () => {
  const file = scratchFile('rare.csv', 'x,label\n1.5,0\n2.5,0\n3.1,0\n4.7,0\n5.2,0\n9.9,1\n');
  const { stdout, stderr } = await command(['compare', file, '-m', 'knn', '--folds', '3', '--format', 'json']);
  expect(stderr).toContain('Fewer rows than the 3 folds in class "1"');
  expect(JSON.parse(stdout).results[0].metrics).toMatchObject({ accuracy: { n: 3 }, auc: { n: 1 }, recall: { n: 1 } });
});

test('a rare class ranks by MCC, and gives every model of the line-up a tuned threshold', async () => {
  const { rows, labels } = mixedRows(120, 1);
  const rare = labels.map((label, row) => (row % 5 === 0 ? label : 'clean'));
  const { results } = await compare(scratchFile('modules.csv', csvOf({ rows, labels: rare })), '--folds', '2');
  expect(results.map(({ model }) => model)).toEqual(expect.arrayContaining(['repertoire', 'random-forest', 'size']));
  expect(new Set(results.map(({ params }) => params.threshold))).toEqual(new Set(['mcc']));
  const mccs = results.map(({ metrics }) => metrics.mcc.mean);
  expect(mccs).toEqual(mccs.toSorted((a, b) => b - a));
  expect(results[0].metrics.popt.n).toBe(2);
});

test('a test file, versions and projects are matched by column name', async () => {
  const folder = scratchFolder();
  const files = [60, 50, 40].map((count, version) => {
    const { rows, labels } = mixedRows(count, version);
    const path = join(folder, `v${version}.csv`);
    writeFileSync(
      path,
      csvOf({ rows: version === 1 ? rows.map(({ kind, depth, loc }) => ({ kind, depth, loc })) : rows, labels }),
    );
    return path;
  });
  const tested = async (...args) =>
    (await compare(...args, '-m', 'logistic')).results.map(({ dataset, confusion, metrics }) => {
      expect(metrics.accuracy.mean).toBeGreaterThan(0.85);
      return [dataset, confusion.counts.flat().reduce((a, b) => a + b)];
    });
  expect(await tested(files[0], '--test', files[1])).toEqual([['v0 → v1', 50]]);
  expect(await tested(...files, '--across', 'versions')).toEqual([
    ['v0 → v1', 50],
    ['v1 → v2', 40],
  ]);
  const projects = ['ant', 'ivy', 'poi'].map((name) => join(folder, `${name}.csv`));
  for (const [at, path] of projects.entries()) copyFileSync(files[at], path);
  expect(await tested(...projects, '--across', 'projects')).toEqual([
    ['others → ant', 60],
    ['others → ivy', 50],
    ['others → poi', 40],
  ]);
});

test.each([
  [['--folds', '2'], true],
  [['--holdout', '0.3', '--repeats', '2'], true],
  [['--bootstrap', '1', '--repeats', '2'], true],
  [['--holdout', '0.3'], false],
  [['--leave-out', '1', '--repeats', '2'], false],
  [['--test', 'iris', '--repeats', '2'], false],
])('with %j, whether differences are tested is %s', async (protocol, isTested) => {
  const { comparisons } = await compare('iris', '-m', 'knn', '-m', 'majority', ...protocol);
  expect(comparisons.withinDatasets[0].standings.length > 0).toBe(isTested);
});

test('a folds file decides the splits', async () => {
  const folds = scratchFile('folds.txt', Array.from({ length: 150 }, (_, row) => 1 + Math.floor(row / 50)).join('\n'));
  // Each fold is a whole class, which training then never saw.
  expect((await compare('iris', '-m', 'knn', '--folds-file', folds)).results[0].metrics.accuracy).toEqual({
    mean: 0,
    sd: 0,
    n: 3,
  });
});

test.each([
  [['compare', 'iris', '-m', 'airs'], 'Did you mean "airs1"?'],
  [['compare', 'iris', '-m', 'knn:distance=manhatan'], 'Did you mean "manhattan"?'],
  [['compare', 'iris', '-m', 'stide'], 'stide is a trace detector'],
  [['compare', 'iris', '--folds', 'ten'], '--folds must be a whole number'],
  [['compare', 'iris', '--metrics', 'acuracy'], 'Did you mean "accuracy"?'],
  [['compare', 'no-such-file.csv'], 'no-such-file.csv'],
  [['compare', 'tar-traces'], 'aisbench detect'],
  [['detect', 'iris'], '--positive'],
  [['detect'], '--self'],
  [['detect', 'datasets/traces/self.txt'], 'If it holds traces'],
  [['compare', 'iris', '-m', 'knn,airs2'], '-m knn -m airs2'],
  [['stream', 'whd-humoral', '-m', 'aisec'], 'aisec cannot read whd-humoral'],
])('%j is refused in one message, with status 2', async (args, message) => {
  const { status, stdout, stderr } = await command(args);
  expect([status, stdout, stderr]).toEqual([2, '', expect.stringContaining(message)]);
  expect(stderr.trim().split('\n')).toHaveLength(1);
});

test('detectors are fitted on normal rows alone, at the chosen false-alarm rate', async () => {
  const { results } = await commandJson(['detect', 'breast-cancer', '-m', 'knn', '--false-alarm-rate', '0.2']);
  expect(results[0].confusion.labels).toEqual(['benign', 'malignant']);
  expect(results[0].pooled.pf).toBeCloseTo(0.2, 1);
  expect(results[0].metrics.auc.mean).toBeGreaterThan(0.9);
});

test('detection on traces counts copies and short traces, and gives the AUC without the copies', async () => {
  const self = scratchFile('self.txt', 'open read read close\nopen write close\n');
  const tests = scratchFile('test.txt', 'open read read close\nopen close read\nopen read exec close\nopen\n');
  const labels = scratchFile('labels.txt', '0\n0\n1\n0\n');
  const { stdout, stderr } = await command([
    'detect',
    '--self',
    self,
    '--test',
    tests,
    '--labels',
    labels,
    '-m',
    'stide:n=2',
    '--format',
    'json',
  ]);
  expect(stderr).toContain('1 of 4 test traces are copies');
  expect(stderr).toContain('1 test traces are shorter than a window of 2 calls, and score 0 with stide');
  expect(JSON.parse(stdout).results[0]).toMatchObject({
    copies: 1,
    metrics: { auc: { mean: 2 / 3 }, aucWithoutCopies: { mean: 0.5 } },
  });
});

test('without normal test traces, every third self trace is held out', async () => {
  const self = scratchFile('self.txt', `${'open read close\n'.repeat(5)}open write close\n`);
  const anomalous = scratchFile('bad.txt', 'exec open close\n');
  const [{ confusion, copies }] = (
    await commandJson(['detect', '--self', self, '--anomalous', anomalous, '-m', 'stide:n=2'])
  ).results;
  expect([confusion.counts, copies]).toEqual([
    [
      [1, 1],
      [0, 1],
    ],
    1,
  ]);
});

test('a scenario and the file exported from it give the same stream results', async () => {
  const file = join(scratchFolder(), 'events.csv');
  await command(['simulate', 'whd-humoral:generations=20', '--export', file]);
  const [generated, read] = (await commandJson(['stream', 'whd-humoral:generations=20', file, '-m', 'online-bayes']))
    .results;
  expect(generated.timeline.events.length).toBeGreaterThan(1);
  expect(read.confusion).toEqual(generated.confusion);
});

test('a class that a training fold lacks is never predicted there, and still has its row and column', async () => {
  const file = scratchFile('few.csv', 'x,label\n1.1,a\n1.2,a\n5.1,b\n5.2,b\n9.5,c\n');
  const [{ confusion }] = (await commandJson(['compare', file, '-m', 'knn:k=1', '--folds', '2'])).results;
  expect(confusion.labels).toEqual(['a', 'b', 'c']);
  expect(confusion.counts[2]).toEqual([0, 1, 0]);
});
