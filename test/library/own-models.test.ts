import { join } from 'node:path';
import KNN from 'ml-knn';
import { expect, test } from 'vitest';
import { defineClassifier, knn, load, loadTable, real, runExperiment, save, train } from '../../src/index.js';
import * as models from '../../src/models/index.js';
import { scratchFile, scratchFolder } from '../support/cli.js';

/** One row in five is rare, and those have the highest x. */
const rare = () =>
  scratchFile(
    'rare.csv',
    [
      'x,class',
      ...Array.from({ length: 100 }, (_, row) => `${(row * 1.01) ** 1.1},${row < 80 ? 'clean' : 'bug'}`),
    ].join('\n'),
  );

const resultOf = async (name, params, source = rare()) =>
  (await runExperiment({ datasets: [source], models: [{ name, params }], protocol: { folds: 2 } })).results[0];

/** Ranks rows perfectly, but never dares to say "bug". */
class Timid {
  fit() {}
  predict = (rows) => rows.map(() => 'clean');
  score = (rows) => rows.map(([x]) => [x / 1000, 1 - x / 1000]);
}

test('threshold works for a plain model', async () => {
  expect((await resultOf(Timid)).pooled.recall).toBe(0);
  const tuned = await resultOf(Timid, { threshold: 'mcc' });
  expect([tuned.label, tuned.pooled.mcc > 0.8]).toEqual(['Timid:threshold=mcc', true]);
});

test.each(['smote', 'undersample'])(
  'resample=%s balances what a plain model and an mljs class get',
  async (resample) => {
    const shares = [];
    const note = (labels) => shares.push(labels.filter((label) => label === labels[0]).length / labels.length);
    const plain = () => ({ fit: (_rows, labels) => note(labels) && new Timid() });
    class Mljs {
      train(_rows, labels) {
        note(labels);
      }
      predict(rows) {
        return rows.map(() => 0);
      }
    }
    for (const model of [plain, Mljs]) await resultOf(model, { resample });
    expect(shares).toEqual([0.5, 0.5, 0.5, 0.5]);
  },
);

test('a model without scores does not show a threshold', async () => {
  expect((await resultOf(KNN, { k: 3, threshold: 'mcc' })).label).toBe('KNN:k=3');
});

test('a plain model gets category names and gaps', async () => {
  const seen = [];
  const spy = () => ({ fit: (rows) => seen.push(...rows) && new Timid() });
  await resultOf(spy, {}, scratchFile('mixed.csv', 'x,kind,class\n1.5,a,bug\n,b,bug\n3.5,,clean\n4.5,a,clean\n'));
  expect(seen.map(String).sort()).toEqual([',b', '1.5,a', '3.5,', '4.5,a']);
});

test('one object, which could remember its folds, is refused', async () => {
  await expect(resultOf(new Timid())).rejects.toThrow('could remember');
});

const constant = {
  name: 'constant',
  summary: '',
  citation: '',
  space: { scale: 'none', nominal: 'codes' },
  fit: () => ({}),
};

test('a parameter that clashes with a common one is refused', async () => {
  const params = { threshold: real({ summary: 'mine', default: 1, min: 0, max: 9 }) };
  expect(() => defineClassifier({ ...constant, params })).toThrow('threshold clashes');
  await expect(resultOf(({ threshold }) => threshold && new Timid(), { threshold: 0.3 })).rejects.toThrow('clashes');
});

test('outputs of the wrong length fail the job', async () => {
  const models = [
    defineClassifier({
      ...constant,
      params: {},
      scorer:
        () =>
        ({ rows }) =>
          new Float64Array(rows),
    }),
    () => ({ fit: () => ({ predict: () => ['bug'] }) }),
    () => ({ fit: () => ({ ...new Timid(), score: (rows) => rows.map(() => [0.2, 0.3, 0.5]) }) }),
  ];
  const errors = await Promise.all(models.map(async (model) => (await resultOf(model)).errors[0]));
  expect(errors).toEqual(
    [/50 scores for 50 rows/, /one label for each/, /one finite number a class/].map((text) =>
      expect.stringMatching(text),
    ),
  );
});

test('scores that are no probabilities give an AUC but no log loss', async () => {
  const margins = () => ({ fit: () => ({ ...new Timid(), score: (rows) => rows.map(([x]) => [x, -x]) }) });
  const { metrics } = await resultOf(margins);
  expect([metrics.auc.mean, metrics.logLoss.mean, metrics.brier.mean]).toEqual([1, null, null]);
});

test('an mljs model is saved and loaded, and one that cannot be says what it lacks', async () => {
  const [path, iris] = [join(scratchFolder(), 'model.json'), await loadTable('iris')];
  const fitted = await train('iris', { model: KNN });
  await save(fitted, path);
  expect((await load(path, KNN)).predict(iris)).toEqual(fitted.predict(iris));
  await expect(load(path)).rejects.toThrow('--allow-model');
  await expect(load(path, knn)).rejects.toThrow('not the classifier knn');
  await expect(save(await train(rare(), { model: Timid }), path)).rejects.toThrow('toJSON');
});

test.each([
  ['classification', 'sonar', models.airs2, models.defineClassifier, { folds: 2 }],
  ['detection', 'sonar', models.rnsa, models.defineTableDetector, { folds: 2 }],
  ['detection', 'tar-traces', models.randomDetectors, models.defineTraceDetector, {}],
  ['stream', 'whd-danger', models.isolationForest, models.defineTableDetector, {}],
])('a renamed model gets the same random draws: %s on %s', async (task, dataset, original, define, protocol) => {
  const renamed = define({ ...original.definition, name: 'renamed' });
  const { results } = await runExperiment({ task, datasets: [dataset], models: [original, renamed], protocol });
  expect(results.map(({ model }) => model)).toContain('renamed');
  expect(results[1].metrics.auc.n).toBeGreaterThan(0);
  expect(results[1].metrics).toEqual(results[0].metrics);
});
