import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { aisbench, aisbenchJson, scratchFile, scratchFolder } from '../support/cli.js';

const LIBRARY = new URL('../../dist/index.js', import.meta.url).href;
const ML_KNN = pathToFileURL(createRequire(import.meta.url).resolve('ml-knn')).href;
const moduleOf = (code) => scratchFile('model.mjs', code);
const resultOf = (model, ...args) => aisbenchJson(['compare', 'iris', '-m', model, ...args]).results[0];

test('ml-knn joins a comparison with its own options', () => {
  const path = moduleOf(`export { default } from '${ML_KNN}';`);
  expect(resultOf(`${path}:k=5`).metrics.accuracy.mean).toBeGreaterThan(0.93);
  expect(resultOf(`${path}:k=130`).metrics.accuracy.mean).toBeLessThan(0.9);
});

test('an mljs class with train gets numbers, even where the table has categories and gaps', () => {
  const path = moduleOf(`export default class {
    train(rows, labels) { if (!rows.flat().every(Number.isFinite)) throw new Error('not numbers'); this.label = labels[0]; }
    predict(rows) { return rows.map(() => this.label); }
  }`);
  const table = scratchFile('mixed.csv', 'x,kind,label\n1.5,a,p\n,b,q\n3.5,a,p\n4.2,,q\n');
  expect(aisbenchJson(['compare', table, '-m', path, '--folds', '2']).results[0].metrics.accuracy.mean).toBe(0.5);
});

test('a fit and predict model gets raw rows and labels, and its scores give the AUC', () => {
  const path = moduleOf(`export default ({ cut }) => ({
    fit: () => ({
      classes: ['virginica', 'versicolor', 'setosa'],
      predict: (rows) => rows.map((row) => (row[2] < cut ? 'setosa' : 'virginica')),
      score: (rows) => rows.map((row) => [row[2], -Math.abs(row[2] - 4.2), -row[2]]),
    }),
  });`);
  const { confusion, metrics, params } = resultOf(`${path}:cut=2.5`);
  expect([params.cut, confusion.counts]).toEqual([
    2.5,
    [
      [50, 0, 0],
      [0, 0, 50],
      [0, 0, 50],
    ],
  ]);
  expect(metrics.auc.mean).toBeGreaterThan(0.97);
});

test('a module may export a model of the library', () => {
  const path = moduleOf(`import { knn } from '${LIBRARY}'; export default knn;`);
  expect(resultOf(`${path}:k=3`).metrics).toEqual(resultOf('knn:k=3').metrics);
});

test('a fit and score model joins a comparison of detectors, and is given a threshold', () => {
  const path = moduleOf('export default { fit: () => ({ score: (rows) => rows.map((row) => -row[2]) }) };');
  const [{ metrics, pooled }] = aisbenchJson(['detect', 'iris', '--positive', 'setosa', '-m', path]).results;
  expect([metrics.auc.mean, pooled.recall]).toEqual([1, 1]);
});

test.each([
  ['throws', "throw new Error('out of luck')", 'out of luck'],
  ['exits', 'process.exit(3)', 'exited'],
  ['never ends', 'for (;;);', 'time limit of 4 s'],
  ['invents a label', "return { predict: (rows) => rows.map(() => 'rose') }", 'predict returned "rose"'],
])('a model that %s is shown as failed, and the others finish', (_what, body, message) => {
  const path = moduleOf(`export default { fit() { ${body} } };`);
  const limit = message.includes('limit') ? ['--time-limit', '4'] : [];
  const { status, stdout, stderr } = aisbench([
    'compare',
    'iris',
    '-m',
    'knn',
    '-m',
    path,
    '--folds',
    '2',
    '--format',
    'json',
    ...limit,
  ]);
  const { results, jobs } = JSON.parse(stdout);
  expect([status, jobs.failed, stderr]).toEqual([1, 2, expect.stringContaining(message)]);
  expect(results[0]).toMatchObject({ model: 'knn', metrics: { accuracy: { n: 2 } } });
  expect(results[1]).toMatchObject({
    errors: [expect.any(String), expect.any(String)],
    metrics: { accuracy: { mean: null, n: 0 } },
  });
});

test('what a model prints stays out of the results', () => {
  const path = moduleOf(
    "console.log('loading'); export default { fit(_, labels) { console.log('fitting'); return { predict: (rows) => rows.map(() => labels[0]) }; } };",
  );
  const { stdout, stderr } = aisbench(['compare', 'iris', '-m', path, '--format', 'json']);
  expect(JSON.parse(stdout).jobs.failed).toBe(0);
  expect(stderr).toMatch(/loading[\s\S]*fitting/);
});

test('a module that is missing, broken or no model is refused before any work', () => {
  for (const [path, message] of [
    ['./absent.js', 'no model file'],
    [moduleOf('export default {'), 'does not load'],
    [moduleOf('export const x = 1;'), 'must export by default'],
  ]) {
    expect(aisbench(['compare', 'iris', '-m', path])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  }
});

test('stored jobs are redone when a file that the module imports changes', () => {
  const folder = scratchFolder();
  const [model, answer] = ['model.mjs', 'answer.mjs'].map((name) => join(folder, name));
  writeFileSync(
    model,
    "import answer from './answer.mjs'; export default { fit: () => ({ predict: (rows) => rows.map(() => answer) }) };",
  );
  const runWith = (label) => {
    writeFileSync(answer, `export default '${label}';`);
    return aisbenchJson(['compare', 'iris', '-m', model, '--folds', '2', '--out', join(folder, 'out')]).jobs.reused;
  };
  expect(['setosa', 'setosa', 'virginica'].map(runWith)).toEqual([0, 2, 0]);
});

test('a saved model of a module runs only with --allow-model, even under the name of a built-in one', () => {
  const path = moduleOf(`import { defineClassifier } from '${LIBRARY}';
    export default defineClassifier({ name: 'knn', summary: '', citation: '', params: {}, space: { scale: 'none', nominal: 'codes' },
      fit: ({ classes }) => ({ scores: classes.map((name) => Number(name === 'virginica')) }),
      scorer: ({ scores }) => ({ rows }) => Float64Array.from({ length: 3 * rows }, (_, at) => scores[at % 3]) });`);
  const saved = join(scratchFolder(), 'saved.json');
  expect(aisbench(['train', 'iris', '-m', path, '-o', saved]).status).toBe(0);
  expect(aisbench(['predict', saved, 'iris'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--allow-model'),
  });
  expect(aisbenchJson(['predict', saved, 'iris', '--allow-model', path])[0].prediction).toBe('virginica');
});
