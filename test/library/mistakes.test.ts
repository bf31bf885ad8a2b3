/** Wrong calls from JavaScript, which no compiler stops. */
import { expect, test } from 'vitest';
import {
  crossValidate,
  knn,
  load,
  loadTable,
  runExperiment,
  save,
  stide,
  train,
  UserError,
  verify,
} from '../../src/index.js';

const MODEL_FILE = 'test/fixtures/formats/v2/durations-model.json';
const data = { rows: [[1], [2], [8], [9]], labels: ['a', 'a', 'b', 'b'] };
const fitted = knn().fit(data.rows, data.labels);

test.each([
  ['a parameter without its name', () => knn(1), /knn takes its parameters by name/],
  ['the same for a trace detector', () => stide(3), /stide takes its parameters by name/],
  ['fractions as folds', () => crossValidate(knn(), data, { folds: [0, 1, 0.5, 1] }), /row 3 .* not "0.5"/],
  ['names as folds', () => crossValidate(knn(), data, { folds: [1, 'b', 1, 'c'] }), /row 2 .* not "b"/],
  ['one measure that is not in a list', () => crossValidate(knn(), data, { metrics: 'auc' }), /must be a list/],
  ['a name as the test table', () => crossValidate(knn(), data, { test: 'iris' }), /loadTable/],
  ['a fitted model in a study', () => runExperiment({ datasets: ['iris'], models: [fitted] }), /already fitted/],
  ['a fitted model to train', () => train('iris', { model: fitted }), /already fitted/],
  ['rows as the source of train', () => train(data), /train needs the path/],
  ['rows as the source of loadTable', () => loadTable(data.rows), /loadTable needs the path/],
  ['no file to save to', () => save(fitted), /save needs the path/],
  ["a module's path in place of its export", () => load(MODEL_FILE, './mine.mjs'), /not its path/],
  ['no folder to verify', () => verify(), /verify needs the path/],
  ['an empty output folder name', () => runExperiment({ datasets: [data], models: ['knn'] }, { out: '' }), /is empty/],
])('%s is refused', async (_mistake, call, message) => {
  const outcome = (async () => call())();
  await expect(outcome).rejects.toThrow(UserError);
  await expect(outcome).rejects.toThrow(message);
});

test('fold numbers may be text, as they are when read from a file', async () => {
  const { metrics } = await crossValidate(knn({ k: 1 }), data, { folds: ['0', '1', '0', '1'] });
  expect(metrics.accuracy).toEqual({ mean: 1, sd: 0, n: 2 });
});
