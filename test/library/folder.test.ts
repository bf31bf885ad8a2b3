import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runExperiment } from '../../src/index.js';
import { readReport } from '../../src/library/folder.js';
import { pack } from '../../src/storage/stored.js';
import { scratchFile, scratchFolder } from '../support/cli.js';
import { command } from '../support/command.js';

function onGivenFolds(repeats) {
  const foldsFile = scratchFile('folds.txt', Array.from({ length: 208 }, (_, row) => row % 5).join('\n'));
  return runExperiment({
    datasets: [{ source: 'sonar', foldsFile }],
    models: ['knn:k=1', 'knn:k=15'],
    protocol: { repeats },
  });
}

const pOf = ({ comparisons }) => comparisons.withinDatasets[0].standings[1].test.p;

test('repeats of a folds file add no certainty, also in a study of format 1', async () => {
  const [once, repeated] = [await onGivenFolds(1), await onGivenFolds(4)];
  expect(pOf(repeated)).toBeCloseTo(pOf(once), 10);

  const folder = scratchFolder();
  const study = { ...repeated, datasets: repeated.datasets.map(({ testSets: _, ...dataset }) => dataset) };
  writeFileSync(join(folder, 'study.json'), pack({ format: 'aisbench study', version: 1 }, { study }));
  expect(pOf(JSON.parse(await (await readReport(folder)).format('json')))).toBeCloseTo(pOf(once), 10);
});

test.each([
  ['plain', 'bug'],
  ['quoted', 'a "bad" one'],
  ['long', 'a'.repeat(70)],
  ['second', 'worse'],
])('a study of format 2 keeps its positive class, under a %s name', async (_kind, name) => {
  const lines = Array.from(
    { length: 20 },
    (_, row) => `${row},${row < 6 ? `"${name.replaceAll('"', '""')}"` : 'good'}`,
  );
  const source = scratchFile('modules.csv', ['x,class', ...lines].join('\n'));
  const found = await runExperiment({
    datasets: [{ source, positive: name }],
    models: ['knn'],
    protocol: { folds: 2 },
  });
  const study = { ...found, datasets: found.datasets.map(({ positive: _, ...dataset }) => dataset) };
  const folder = scratchFolder();
  writeFileSync(join(folder, 'study.json'), pack({ format: 'aisbench study', version: 2 }, { study }));
  expect(JSON.parse(await (await readReport(folder)).format('json')).datasets[0].positive).toBe(name);
});

test("a module's measure keeps its heading and direction in a report that is drawn without the module", async () => {
  const measure = scratchFile(
    'missed.mjs',
    `export default { key: 'missed', heading: 'Rows missed', explanation: 'Wrong answers.', lowerIsBetter: true,
      compute: ({ outcomes }) => outcomes.reduce((all, { fn }) => all + fn, 0) };`,
  );
  const out = scratchFolder();
  const first = await command(['compare', 'iris', '-m', 'majority', '-m', 'knn', '--metrics', measure, '--out', out]);
  writeFileSync(measure, '');
  expect((await command(['report', out])).stdout).toBe(first.stdout);
  expect(first.stdout).toMatch(/Rows missed[\s\S]*knn has the best/);
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain('Wrong answers.');
});
