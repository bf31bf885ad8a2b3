import { expect, test } from 'vitest';
import { runExperiment } from '../../src/index.js';

const bySize = (rows) => rows.map(([loc]) => (loc > 10 ? 'bug' : 'clean'));
const rows = Array.from({ length: 30 }, (_, at) => ({ loc: at + 1, churn: (at * 7) % 5 }));
const labels = rows.map((_, at) => (at % 3 === 2 || at > 24 ? 'bug' : 'clean'));

test('a model with only predict has no log loss, Brier score or Popt, and those with scores keep theirs', async () => {
  const hard = () => ({ fit: () => ({ predict: bySize }) });
  const sure = () => ({
    fit: () => ({ predict: bySize, score: (test) => bySize(test).map((label) => (label === 'bug' ? [1, 0] : [0, 1])) }),
  });
  const calibrated = { name: hard, label: 'calibrated', params: { calibrate: 'sigmoid' } };
  const { results, datasets } = await runExperiment({
    datasets: [{ rows, labels }],
    models: [hard, sure, calibrated, 'majority', 'knn:k=1'],
    protocol: { folds: 2 },
  });
  const of = (name) => results.find(({ label }) => label === name).metrics;
  for (const key of ['logLoss', 'brier', 'popt']) {
    const withheld = results.filter(({ metrics }) => metrics[key].mean === null);
    expect(withheld.map(({ label }) => label)).toEqual(['hard']);
  }
  expect([of('hard').auc, of('hard').mcc]).toEqual([of('sure').auc, of('sure').mcc]);
  expect(datasets[0].notes.filter((note) => note.includes('withheld'))).toEqual([
    expect.stringMatching(/^hard gives no/),
  ]);
});

test('a search by log loss is refused for a model with only predict, unless it is calibrated', async () => {
  const hard = ({ size }) => ({
    fit: () => ({ predict: (test) => test.map(([loc]) => (loc > size ? 'bug' : 'clean')) }),
  });
  const search = async (params) => {
    const models = [{ name: hard, params: { size: [100, 24], tuneMetric: 'logLoss', tuneFolds: 2, ...params } }];
    return (await runExperiment({ datasets: [{ rows, labels }], models, protocol: { folds: 2 } })).results[0];
  };
  expect(JSON.stringify((await search({})).errors)).toMatch(/needs probabilities.*calibrate=sigmoid/);
  for (const params of [{ calibrate: 'sigmoid' }, { tuneMetric: 'auc' }])
    expect((await search(params)).errors).toBeUndefined();
});
