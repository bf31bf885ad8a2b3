import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { countJobs, planExperiment } from '../../src/experiment/plan.js';
import { runPlan } from '../../src/experiment/run.js';
import { crossValidate, defineMeasure, knn, knnDetector, loadTable, runExperiment, train } from '../../src/index.js';
import { scratchFile, scratchFolder } from '../support/cli.js';

/** `signal` decides the class, and `share` of the rows are bugs. */
function table(rows, seed, share = 0.5, noiseColumns = 2) {
  const random = new Random(seed);
  const noise = (make) => Array.from({ length: noiseColumns }, (_, column) => make(column));
  const lines = Array.from({ length: rows }, (_, row) => {
    const isBug = row < share * rows;
    const signal = (2 * Number(isBug) + 2.2 * random.next()).toFixed(3);
    return [...noise(() => random.next().toFixed(3)), signal, isBug ? 'bug' : 'clean'];
  });
  return [[...noise((column) => `noise${column}`), 'signal', 'class'], ...lines].join('\n');
}

function folderOf(files) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

const labelsOf = ({ results }) => results.map(({ label }) => label).sort();

test('the library runs streams and trace detection', async () => {
  const stream = await runExperiment({ task: 'stream', datasets: ['whd-humoral'], models: ['online-bayes'] });
  const traces = await runExperiment({ task: 'detection', datasets: ['tar-traces'], models: ['stide'] });
  expect(stream.results[0].timeline.events.length).toBeGreaterThan(1);
  expect(traces.results[0].metrics.auc.mean).toBeGreaterThan(0.9);
});

test('tables in memory give the same test figures as their files', async () => {
  const folder = folderOf({ 'a.csv': table(60, 1), 'b.csv': table(40, 2) });
  const [source, test] = ['a.csv', 'b.csv'].map((name) => join(folder, name));
  const { results } = await runExperiment({ datasets: [{ source, test }], models: ['knn'] });
  const inMemory = await crossValidate(knn(), await loadTable(source), { test: await loadTable(test) });
  expect(inMemory.metrics).toEqual(results[0].metrics);
});

test('a pattern of releases is ranked by one measure and compared, although only some have a rare class', async () => {
  const shares = { 'app-1.10.csv': 0.5, 'app-1.9.csv': 0.5, 'app-1.2.csv': 0.15 };
  const folder = folderOf(
    Object.fromEntries(Object.entries(shares).map(([name, share], at) => [name, table(60, at, share)])),
  );
  const study = await runExperiment({ datasets: [join(folder, 'app-*.csv')], protocol: { across: 'versions' } });
  expect(study.datasets.map(({ name, rankBy }) => [name, rankBy])).toEqual([
    ['app-1.2 → app-1.9', 'mcc'],
    ['app-1.9 → app-1.10', 'mcc'],
  ]);
  const [{ models, pairs, leftOut }] = study.comparisons.acrossDatasets;
  expect([leftOut, models.at(-1).label]).toEqual([[], 'majority']);
  // Two data sets are too few for a Scott-Knott boundary.
  expect(models.at(-1).scottKnottGroup).toBe(1);
  expect(pairs.find(({ other }) => other === 'majority').cliffsDelta).toBe(1);
});

test('tests within and across versions meet the same rows, and so are compared apart', async () => {
  const folder = folderOf({ 'app-1.csv': table(30, 1), 'app-2.csv': table(30, 2), 'app-3.csv': table(30, 3) });
  const within = { datasets: [join(folder, '*.csv')], models: ['knn', 'majority'] };
  const { comparisons } = await runExperiment({
    comparisons: [within, { ...within, protocol: { across: 'versions' } }],
  });
  expect(comparisons.acrossDatasets.map(({ datasets }) => datasets.length)).toEqual([3, 2]);
});

test.each([
  ['training', 0.15, 0.5],
  ['test', 0.5, 0.15],
])('train then predict equals a comparison when only the %s table has a rare class', async (_side, first, second) => {
  // One column varies in the test table alone.
  const withColumn = (text, depthOf) =>
    text
      .split('\n')
      .map((line, at) => `${at === 0 ? 'depth' : depthOf(at)},${line}`)
      .join('\n');
  const folder = folderOf({
    'a.csv': withColumn(table(120, 1, first), () => 1),
    'b.csv': withColumn(table(80, 2, second), (at) => at % 3),
  });
  const [source, test, out] = ['a.csv', 'b.csv', 'out'].map((name) => join(folder, name));
  const [model, tested] = [await train(source, { seed: 3 }), await loadTable(test)];
  const { datasets } = await runExperiment({ seed: 3, datasets: [{ source, test }] }, { out });
  const lines = readFileSync(join(out, 'predictions/a-to-b.csv'), 'utf8').split('\n');
  const exported = lines
    .filter((line) => line.startsWith('repertoire,'))
    .map((line) => line.split(',').slice(6).join());
  const scores = model.score(tested);
  expect(datasets[0].description).toContain('depth (constant)');
  expect(model.params.threshold).toBe(first < 0.3 ? 'mcc' : 'none');
  expect(exported).toEqual(model.predict(tested).map((label, row) => [label, ...scores[row]].join()));
});

test('labels show what differs, or what the user calls a model', async () => {
  const run = (models) => runExperiment({ datasets: ['iris'], models, protocol: { folds: 2 } });
  const shared = await run(['knn:scale=rank,k=3', 'knn:scale=rank,k=5', { name: 'majority', label: 'Guess' }]);
  expect(labelsOf(shared)).toEqual(['Guess', 'knn:k=3', 'knn:k=5']);
  expect(shared.datasets[0].notes.join()).toContain('has scale=rank');
  expect(labelsOf(await run([knn({ k: 3 }), knn()]))).toEqual(['knn', 'knn:k=3']);
  await expect(
    run([
      { name: 'knn', label: 'A' },
      { name: 'nsa', label: 'A' },
    ]),
  ).rejects.toThrow('would be called A');
});

test('a label drops a setting where it had no effect, and the model is still compared across data sets', async () => {
  const study = await runExperiment({
    datasets: ['iris', scratchFile('two.csv', table(40, 1))],
    models: ['knn:threshold=mcc', 'majority:tuneTrials=3'],
    protocol: { folds: 2 },
  });
  expect(labelsOf(study)).toEqual(['knn', 'knn:threshold=mcc', 'majority', 'majority']);
  expect(study.datasets[0].notes).toContain('threshold has no effect here: it needs exactly two classes.');
  expect(study.comparisons.acrossDatasets[0].leftOut).toEqual([]);
});

test("a measure of one's own ranks the models, and the study keeps its description", async () => {
  const about = { key: 'mistakes', heading: 'Mistakes', explanation: 'Wrong answers.', lowerIsBetter: true };
  const mistakes = defineMeasure({
    ...about,
    compute: ({ outcomes }) => outcomes.reduce((all, { fn }) => all + fn, 0),
  });
  const study = await runExperiment({ datasets: ['iris'], models: ['majority', 'knn'], metrics: [mistakes] });
  expect(study.measures).toEqual([about]);
  expect([study.results[1].model, study.results[1].metrics.mistakes.mean]).toEqual(['majority', 10]);
});

test('effort measures say that a table has no size column', async () => {
  const source = scratchFile('bugs.csv', table(30, 1));
  await expect(runExperiment({ datasets: [source], metrics: ['popt'] })).rejects.toThrow('no size column');
  const { datasets } = await runExperiment({ datasets: [source, { source, effort: 'noise0' }], models: ['majority'] });
  expect(datasets.map(({ notes, shown }) => [notes.join().includes('no size column'), shown.includes('popt')])).toEqual(
    [
      [true, false],
      [false, true],
    ],
  );
});

test('a table too small for the protocol is named and passed over, unless it is alone', async () => {
  const tiny = scratchFile('tiny.csv', table(6, 1));
  const run = (datasets) => runExperiment({ datasets, models: ['majority'], protocol: { folds: 10 } });
  const { passedOver, results } = await run([tiny, 'iris']);
  expect([passedOver, results.length]).toEqual([[{ name: 'tiny', reason: expect.stringContaining('10 folds') }], 1]);
  await expect(run([tiny])).rejects.toThrow('10 folds');
});

test('trainNormal tests on the other normal rows and on every anomaly', async () => {
  const datasets = [scratchFile('few.csv', table(100, 1, 0.2))];
  const { results } = await runExperiment({
    task: 'detection',
    datasets,
    models: ['knn'],
    protocol: { trainNormal: 0.75 },
  });
  expect(results[0].perClass.map(({ support }) => support)).toEqual([20, 20]);
  await expect(runExperiment({ datasets, protocol: { trainNormal: 0.5 } })).rejects.toThrow('does not apply');
});

test('a study holds only some of its data sets, and notices one that changes before its turn', async () => {
  const text = table(1_000, 1, 0.5, 399);
  const datasets = ['a', 'b', 'c'].map((name) => scratchFile(`${name}.csv`, text));
  const plan = () =>
    planExperiment({ comparisons: [{ datasets, models: [knn({ k: 1 })], protocol: { holdout: 0.02 } }] });
  const [first, second] = [await plan(), await plan()];
  expect(first.benchmarks.map(({ held }) => held !== undefined)).toEqual([true, true, false]);
  const { results } = await runPlan(first, {});
  expect(results[2].metrics).toEqual(results[0].metrics);
  writeFileSync(datasets[2], table(50, 2));
  await expect(runPlan(second, {})).rejects.toThrow('c changed while the study ran');
});

test('unknown options and keys are refused by name', async () => {
  await expect(crossValidate(knn(), await loadTable('iris'), { fold: 3 })).rejects.toThrow('Did you mean "folds"');
  await expect(runExperiment({ datasets: ['iris'], model: ['knn'] })).rejects.toThrow('Did you mean "models"');
  await expect(runExperiment({ datasets: ['iris'] }, { output: 'x' })).rejects.toThrow('Did you mean "out"');
  await expect(train('iris', { modle: 'knn' })).rejects.toThrow('Did you mean "model"');
  await expect(loadTable('iris', { traget: 'x' })).rejects.toThrow('Did you mean "target"');
});

test.each([
  ['classification', 'classifier', 0.5],
  ['detection', 'table-detector', 0.2],
])('in %s, importance puts the deciding column first for every model that learns it', async (task, kind, share) => {
  const { MODELS } = await import('../../src/models/registry.js');
  const models = MODELS.filter((model) => model.kind === kind && model.definition.name !== 'size');
  const datasets = [scratchFile('signal.csv', table(240, 1, share))];
  const study = await runExperiment({ task, datasets, models, protocol: { holdout: 0.4 }, importance: true });
  const learners = study.results.filter(({ metrics }) => metrics.auc.mean > 0.75);
  expect(learners.length).toBeGreaterThanOrEqual(models.length - 1);
  expect(learners.map(({ model, importance }) => [model, importance[0].column])).toEqual(
    learners.map(({ model }) => [model, 'signal']),
  );
});

test('importance costs at most one more prediction for each row and column', async () => {
  let predictions = 0;
  const counting = () => ({
    fit: (_rows, labels) => ({
      predict(rows) {
        predictions += rows.length;
        return rows.map(() => labels[0]);
      },
    }),
  });
  await runExperiment({ datasets: ['iris'], models: [counting], protocol: { folds: 3 }, importance: true });
  // A row that the shuffle gives its own value again needs none.
  expect(predictions).toBeLessThanOrEqual(150 * (1 + 4));
  expect(predictions).toBeGreaterThan(150 * (1 + 3));
});

test("the limit on jobs counts each data set's own models and splits", async () => {
  const many = {
    datasets: ['iris'],
    models: [{ name: 'knn', grid: { k: Array.from({ length: 100 }, (_, k) => k + 1) } }],
  };
  const long = { datasets: ['wine'], models: ['majority'], protocol: { bootstrap: 20_000 } };
  expect(countJobs(await planExperiment({ comparisons: [many, long] }))).toBe(21_000);
  await expect(planExperiment({ comparisons: [{ ...long, models: many.models }] })).rejects.toThrow('2,000,000 jobs');
});

test("a group's member without a size column does without effort, or is passed over if that ranks", async () => {
  const run = (metrics) =>
    runExperiment({ datasets: ['bundled'], models: ['majority'], metrics, protocol: { holdout: 0.3 } });
  const [byMcc, byPopt] = [await run(['mcc', 'popt']), await run(['popt'])];
  expect([byMcc.passedOver, byMcc.datasets.find(({ name }) => name === 'sonar').shown]).toEqual([undefined, ['mcc']]);
  expect(byPopt.passedOver).toContainEqual({ name: 'sonar', reason: expect.stringContaining('no size column') });
  expect(byPopt.datasets.map(({ name }) => name)).toContain('mongoose-5.10');
});

test('a test table in memory keeps the sides of the training table, whichever class is rarer in it', async () => {
  const load = (share) =>
    loadTable(
      scratchFile(
        't.csv',
        table(50, share * 10, share)
          .replaceAll('bug', '-1')
          .replaceAll('clean', '1'),
      ),
    );
  const { perClass, metrics } = await crossValidate(knnDetector(), await load(0.2), { test: await load(0.8) });
  expect([perClass.map(({ support }) => support), metrics.auc.mean > 0.8]).toEqual([[10, 40], true]);
});
