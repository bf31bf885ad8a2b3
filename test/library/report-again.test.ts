import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { runExperiment } from '../../src/index.js';
import { readReport } from '../../src/library/folder.js';
import { STUDY_FORMAT } from '../../src/storage/formats.js';
import { pack, unpack } from '../../src/storage/stored.js';
import { byPath } from '../report/studies.js';
import { scratchFile, scratchFolder } from '../support/cli.js';
import { command } from '../support/command.js';

const models = ['majority', 'naive-bayes', { name: 'knn:k=3', label: '=nearest, "three"' }];

async function run(experiment) {
  const out = scratchFolder();
  return { out, study: await runExperiment({ datasets: ['sonar'], models, ...experiment }, { out, jobs: 1 }) };
}

const jsonOf = async (out, revision) => JSON.parse(await (await readReport(out, revision)).format('json'));
const scoresOf = ({ results }) => results.map(({ label, metrics }) => ({ label, metrics }));
const recordsOf = (path) => parse(readFileSync(path), { columns: true });

const costModule = (needs = ['positive', 'rankings']) =>
  scratchFile(
    'cost.mjs',
    `export default { key: 'cost', heading: 'Cost', explanation: 'Misses cost ten.', lowerIsBetter: true,
      needs: ${JSON.stringify(needs)},
      compute: ({ outcomes, positive, rankings }) => 10 * outcomes[positive].fn + rankings[0].cuts[0] };`,
  );

/** Takes from a folder's study what format 2 did not store. */
function asFormat2(out) {
  const path = join(out, 'study.json');
  const { study } = unpack(STUDY_FORMAT, readFileSync(path, 'utf8'), path);
  for (const dataset of study.datasets) {
    for (const key of ['positive', 'askedMetrics', 'fingerprint']) delete dataset[key];
  }
  for (const { details } of study.results) delete details.mistakeCount;
  writeFileSync(path, pack({ ...STUDY_FORMAT, version: 2 }, { study }));
}

describe('other measures from a stored study', () => {
  test.each([
    ['folds', { protocol: { folds: 3, repeats: 2 } }],
    ['pooled predictions', { protocol: { leaveOut: 1 }, models: ['majority', 'naive-bayes'] }],
    ['a detector', { task: 'detection', datasets: ['ionosphere'], models: ['knn', 'rnsa'], protocol: { folds: 2 } }],
  ])('equal those of a run that asks for them, under %s and in both formats', async (_, experiment) => {
    const metrics = [costModule(), 'auc'];
    const { out } = await run(experiment);
    const asked = await runExperiment({ datasets: ['sonar'], models, ...experiment, metrics }, { jobs: 1 });
    rmSync(join(out, 'store', 'jobs'), { recursive: true });
    const again = await jsonOf(out, { metrics });
    expect([scoresOf(again), again.comparisons]).toEqual([scoresOf(asked), asked.comparisons]);
    asFormat2(out);
    expect(scoresOf(await jsonOf(out, { metrics }))).toEqual(scoresOf(asked));
  });

  test('are refused by name where no data set allows them, and left out where only some do', async () => {
    const { out } = await run({ datasets: ['iris', 'sonar'], protocol: { folds: 2 } });
    await expect(readReport(out, { metrics: ['popt'] })).rejects.toThrow(/^popt cannot be computed.*effort/);
    await expect(readReport(out, { metrics: [costModule(['effort'])] })).rejects.toThrow(/^cost cannot be computed/);
    await expect(readReport(out, { metrics: ['AUC'] })).rejects.toThrow('Did you mean "auc"?');
    const { datasets } = await jsonOf(out, { metrics: ['pf', 'auc'] });
    expect(datasets.map(({ rankBy }) => rankBy)).toEqual(['auc', 'pf']);
    expect(datasets[0].notes).toContain('It cannot be measured by pf.');
  });
});

test('mistakes.csv has every wrong prediction, the page counts them, and a later report has the same bytes', async () => {
  const { out } = await run({ protocol: { folds: 3 } });
  const keyOf = ({ model, label = model, row }) => `${label} ${row}`;
  const wrong = recordsOf(join(out, 'predictions/sonar.csv')).filter(({ actual, predicted }) => actual !== predicted);
  expect(recordsOf(join(out, 'tables/mistakes.csv')).map(keyOf).sort()).toEqual(wrong.map(keyOf).sort());
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain('Worst mistakes of majority: 10 of 97');
  for (const [path, content] of Object.entries(byPath(await (await readReport(out)).files())))
    expect(content, path).toBe(readFileSync(join(out, path), 'utf8'));
});

test('changed predictions are not used, and the report says what it lacks', async () => {
  const { out } = await run({ protocol: { folds: 2 } });
  const path = join(out, 'predictions/sonar.csv');
  writeFileSync(path, readFileSync(path, 'utf8').replace(/[^\n]*\n$/, ''));
  const notes = [];
  const report = await readReport(out, { metrics: ['auc'], onNote: (text) => notes.push(text) });
  expect(notes).toEqual(['predictions/sonar.csv is missing or was changed, so it is not used.']);
  expect(byPath(await report.files())['report.html']).toContain('the others cannot be listed');
  await expect(readReport(out, { metrics: [costModule()] })).rejects.toThrow('cost cannot be computed');
});

test('--reference works in a run and in a later report, and a wrong one stops the run before it starts', async () => {
  const out = scratchFolder();
  const compare = (...more) =>
    command(['compare', 'iris', '-m', 'knn:k=1', '-m', 'knn:k=9', '-m', 'majority', '--folds', '3', ...more]);
  expect((await compare('--reference', 'majority', '--out', out)).stdout).toContain(
    'Each model against majority by accuracy',
  );
  const { stdout } = await command(['report', out, '--reference', 'knn:k=9', '--metrics', 'mcc,auc']);
  expect(stdout).toMatch(/against knn:k=9 by MCC.*against knn:k=9 by AUC/s);
  expect(await compare('--reference', 'knn')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('could be knn:k=1 and'),
  });
  expect((await compare('--reference', 'majorty')).stderr).toMatch(/^[^\n]*Did you mean "majority"/);
});

describe('the same table counts once', () => {
  const rows = Array.from({ length: 40 }, (_, row) => [
    (row * 7) % 23,
    ['red', 'green', 'blue'][(row % 7) % 3],
    row % 3 ? 'no' : 'yes',
  ]);
  const csvOf = (header, own) => scratchFile('table.csv', [header, ...own].join('\n'));
  const distinctWith = async (other) => {
    const datasets = ['iris', csvOf('size,colour,class', rows), other];
    const experiment = { datasets, models: ['knn', 'majority'], protocol: { folds: 2 } };
    return (await runExperiment(experiment, { jobs: 1 })).comparisons.acrossDatasets[0].distinct;
  };

  test('with other spellings, and its columns and rows in another order', async () => {
    const respelt = rows.map(([size, colour, label]) => [
      label === 'no' ? 1 : 0,
      [...colour].reverse().join(''),
      `${size}.0`,
    ]);
    expect(await distinctWith(csvOf('class,Farbe,Größe', respelt.reverse()))).toBe(2);
  });

  test('but not with one value changed, or with its labels on other rows', async () => {
    expect(await distinctWith(csvOf('size,colour,class', rows.with(0, [0.5, ...rows[0].slice(1)])))).toBe(3);
    expect(
      await distinctWith(
        csvOf(
          'size,colour,class',
          rows.map((row, at) => row.with(2, rows.at(at - 1)[2])),
        ),
      ),
    ).toBe(3);
  });
});
