import { expect, test } from 'vitest';
import { defineMeasure, runExperiment } from '../../src/index.js';
import { aisbenchJson, scratchFile } from '../support/cli.js';

// The worse the predictions, the higher it is, so only a search that goes by it picks the worse value.
const mistakes = (key) => `export default {
  key: '${key}', heading: 'Mistakes', explanation: '',
  compute: ({ outcomes }) => outcomes.reduce((total, { fn }) => total + fn, 0),
};`;

const guess = `export default ({ rule }) => ({
  fit(known, labels) {
    const gaps = (row) => known.map((other) => Math.abs(other[6] - row[6]));
    const nearest = (row) => gaps(row).indexOf(Math.min(...gaps(row)));
    return { predict: (rows) => rows.map((row) => labels[rule === 'nearest' ? nearest(row) : 0]) };
  },
});`;

test("a search in another process goes by the user's own measure", () => {
  const [measure, model] = [scratchFile('mistakes.mjs', mistakes('mistakes')), scratchFile('guess.mjs', guess)];
  const models = ['knn:k=1/999', `${model}:rule=nearest/first`].flatMap((one) => ['-m', `${one},tuneMetric=mistakes`]);
  const { results } = aisbenchJson(['compare', 'wine', ...models, '--metrics', measure, '--folds', '2', '--jobs', '2']);
  expect(results.flatMap(({ tuned }) => tuned.map((chosen) => chosen.k ?? chosen.rule)).sort()).toEqual([
    999,
    999,
    'first',
    'first',
  ]);
});

test('a measure that a program hands over keeps the search in its process, which a module cannot do', async () => {
  const compute = ({ outcomes }) => outcomes[0].fn + outcomes[1].fn + outcomes[2].fn;
  const missed = defineMeasure({ key: 'missed', heading: 'Missed', explanation: '', compute });
  const study = (model) =>
    runExperiment({
      datasets: ['wine'],
      models: [`${model},tuneMetric=missed`],
      metrics: [missed],
      protocol: { folds: 2 },
      timeLimit: 60,
    });
  expect((await study('knn:k=1/999')).results[0].tuned).toEqual([{ k: 999 }, { k: 999 }]);
  await expect(study(`${scratchFile('guess.mjs', guess)}:rule=nearest/first`)).rejects.toThrow("that measure's module");
});
