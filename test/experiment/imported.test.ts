import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { planExperiment } from '../../src/experiment/plan.js';
import { runExperiment } from '../../src/index.js';
import { prepareStudy } from '../../src/library/run-study.js';
import { scratchFile, scratchFolder } from '../support/cli.js';
import { csvOf } from '../support/tables.js';

/** The chance of `bad`, the positive class, in each of 24 rows. It is wrong in a few. */
const CHANCES = Array.from({ length: 24 }, (_, row) => (((row * 7) % 24) + 0.5) / 24);
const labelOf = (chance, row) => (chance > 0.6 !== (row % 5 === 0 && row < 12) ? 'bad' : 'good');
const modules = (name = 'modules.csv', rename = String) =>
  scratchFile(
    name,
    csvOf([
      ['loc', 'x', 'label'],
      ...CHANCES.map((p, row) => [10 + ((row * 5) % 11), row % 7, rename(labelOf(p, row))]),
    ]),
  );
const folds = () => scratchFile('folds.txt', CHANCES.map((_, row) => row % 2).join('\n'));
const decided = (p) => (p > 0.5 ? 'bad' : 'good');
const logit = (p) => Math.log(p / (1 - p));

async function imported(names, scoresOf, { predict = decided, task = 'classification', source = modules() } = {}) {
  const lines = CHANCES.map((p, row) => [row % 2, row + 1, predict(p, row), ...scoresOf(p, row)]);
  const file = scratchFile('theirs.csv', csvOf([['fold', 'row', 'predicted', ...names], ...lines]));
  const study = await runExperiment({ task, datasets: [{ source, foldsFile: folds() }], models: [file] });
  const [{ metrics, details }, { notes, cautions = [] }] = [study.results[0], study.datasets[0]];
  const figures = Object.fromEntries(['auc', 'logLoss', 'brier', 'popt'].map((key) => [key, metrics[key]?.mean]));
  return { figures, details, notes: notes.join('\n'), cautions: cautions.filter((text) => text.includes('theirs')) };
}

test.each([
  [['score'], (p) => [p]],
  [['score:good'], (p) => [1 - p]],
  [['prob_good', 'prob_bad'], (p) => [1 - p, p]],
  [['.pred_bad', '.pred_good'], (p) => [p, 1 - p]],
  [['good', 'bad'], (p) => [1 - p, p]],
  [['probGood', 'probBad'], (p) => [1 - p, p]],
  [['p_good'], (p) => [1 - p]],
  [['y_prob'], (p) => [p]],
  [['P(good)', 'P(bad)'], (p) => [1 - p, p]],
  [['bad_prob', 'good_prob'], (p) => [p, 1 - p]],
])('the columns %j are read as the probabilities', async (names, scoresOf) => {
  const { figures, notes, cautions } = await imported(names, scoresOf);
  const losses = CHANCES.map((p, row) => -Math.log(labelOf(p, row) === 'bad' ? p : 1 - p));
  expect(figures.logLoss).toBeCloseTo(losses.reduce((a, b) => a + b) / 24, 10);
  expect(figures.popt).toBeGreaterThan(0.5);
  expect([notes.includes('theirs'), cautions]).toEqual([false, []]);
});

test("a network's two logits rank the rows as their softmax does", async () => {
  const shift = (row) => 3 * (row % 5);
  const logits = await imported(['score:good', 'score:bad'], (p, row) => [shift(row), shift(row) + logit(p)]);
  const { figures } = await imported(['score'], (p) => [p]);
  expect([logits.figures.auc, logits.figures.logLoss ?? null, logits.cautions]).toEqual([figures.auc, null, []]);
});

test('a column that only starts like a score is not read as one', async () => {
  const { cautions } = await imported(['p_value'], (p) => [p]);
  expect(cautions.join()).toContain('"p_value" went unread');
});

test('each split may have a threshold of its own', async () => {
  const predict = (p, row) => (p > (row % 2 ? 0.1 : 0.8) ? 'bad' : 'good');
  expect((await imported(['score'], (p) => [p], { predict })).cautions).toEqual([]);
});

test.each([
  ["the other class's", ['score'], (p) => [1 - p], {}, /mostly lower where "bad" is predicted.*name it "score:good"/],
  ['swapped', ['score:good', 'score:bad'], (p) => [p, 1 - p], {}, /may be swapped/],
  ["the predicted class's", ['score'], (p) => [Math.max(p, 1 - p)], {}, /the predicted class's probability/],
  ['named for no class', ['prob_0', 'prob_1'], (p) => [1 - p, p], {}, /has "prob_0", "prob_1".*no "score:bad"/],
  ["a detector's, upside down", ['score'], (p) => [-p], { task: 'detection' }, /negate it/],
])('scores that are %s are refused', async (_, names, scoresOf, settings, message) => {
  await expect(imported(names, scoresOf, settings)).rejects.toThrow(message);
});

test('True is the class 1, and p1 its probability', async () => {
  const source = modules('modules.csv', (label) => +(label === 'bad'));
  const flags = await imported(['p0', 'p1'], (p) => [1 - p, p], {
    source,
    predict: (p) => (p > 0.5 ? 'True' : 'False'),
  });
  expect(flags.figures.logLoss).toBeCloseTo((await imported(['score'], (p) => [p])).figures.logLoss, 10);
});

test('one score under both names gets a caution', async () => {
  expect((await imported(['prob_good', 'prob_bad'], (p) => [p, p])).cautions.join()).toContain('rank no row above');
});

test('a few contradictions get a caution', async () => {
  const { cautions } = await imported(['score'], (p, row) => [row === 0 ? 0.6 : p]);
  expect(cautions).toEqual([expect.stringMatching(/"score" of .* contradicts "predicted": in 1 of \d+ pairs/)]);
});

test('one class predicted everywhere against its scores gets a caution', async () => {
  const { cautions } = await imported(['score'], (p) => [0.6 + p / 3], { predict: () => 'good' });
  expect(cautions).toEqual([expect.stringContaining('favours the class that is not predicted')]);
});

test('of three classes, the predicted one must have the top score', async () => {
  const source = scratchFile(
    'three.csv',
    csvOf([['x', 'label'], ...CHANCES.map((_, row) => [row % 5, 'abc'[row % 3]])]),
  );
  const run = (names) =>
    imported(names, (_, row) => [0, 1, 2].map((at) => (at === row % 3 ? 0.6 : 0.2)), {
      source,
      predict: (_, row) => 'abc'[row % 3],
    });
  expect((await run(['score:a', 'score:b', 'score:c'])).cautions).toEqual([]);
  await expect(run(['score:b', 'score:a', 'score:c'])).rejects.toThrow('in 16 of 24 rows another class has a higher');
});

test.each([
  ['logits', ['score'], (p) => [logit(p)]],
  ['logits that lie within 0 and 1 in one split', ['score'], (p, row) => [row % 2 ? p : logit(p)]],
  ['percentages', ['score:bad', 'score:good'], (p) => [100 * p, 100 - 100 * p]],
])('%s keep their AUC, and get no measure that needs a probability', async (_, names, scoresOf) => {
  const [{ figures, details, notes }, sound] = [await imported(names, scoresOf), await imported(['score'], (p) => [p])];
  expect(figures).toEqual({ auc: sound.figures.auc, logLoss: null, brier: null, popt: null });
  expect([details.reliability, notes]).toEqual([undefined, expect.stringContaining('theirs gives no probabilities')]);
});

test('hard answers get none either, and a column that is not read is named', async () => {
  const { figures, notes, cautions } = await imported(['risk'], (p) => [p]);
  expect(figures).toMatchObject({ logLoss: null, brier: null, popt: null });
  expect([notes, cautions]).toEqual([expect.stringContaining('has no scores'), [expect.stringContaining('"risk"')]]);
  expect((await imported(['score', 'took'], (p) => [p, 3])).notes).toContain('"took" went unread');
});

async function exported(comparison) {
  const out = scratchFolder();
  const study = await (await prepareStudy(await planExperiment({ comparisons: [comparison] }), { out })).run();
  return { study, pathsOf: (kind) => study.datasets.map(({ files }) => join(out, files[kind])) };
}

test("a tab in a class's name survives the export", async () => {
  const comparison = {
    datasets: [{ source: modules('tabs.csv', (label) => `so\t${label}`), delimiter: ',' }],
    protocol: { folds: 2 },
  };
  const { study, pathsOf } = await exported({ ...comparison, models: ['knn'] });
  const { results } = await runExperiment({ ...comparison, models: pathsOf('predictions') });
  expect([results[0].confusion.labels, results[0].metrics]).toEqual([
    ['so\tbad', 'so\tgood'],
    study.results[0].metrics,
  ]);
});

describe.each([
  ['versions', ['cat-1.0', 'cat-1.1', 'cat-1.2'], ['cat-1.0'], 'cat-1.1'],
  ['projects', ['cat-1.0', 'dog-1.0', 'elk-1.0'], ['dog-1.0', 'elk-1.0'], 'cat-1.0'],
])('across %s', (across, names, training, tested) => {
  test("the splits name each row's release, and predictions come back under the tested one's name", async () => {
    const comparison = { datasets: names.map((name) => modules(`${name}.csv`)), protocol: { across } };
    const { pathsOf } = await exported({ ...comparison, models: ['majority'] });
    const splits = pathsOf('splits').map((path) => parse(readFileSync(path), { columns: true }));
    const rowsOf = (set, dataset) => CHANCES.map((_, row) => `${set} ${dataset} ${row + 1}`);
    expect(splits[0].map(({ set, dataset, row }) => `${set} ${dataset} ${row}`)).toEqual([
      ...training.flatMap((name) => rowsOf('train', name)),
      ...rowsOf('test', tested),
    ]);

    const fileOf = (name, keys, lines) =>
      scratchFile(
        `${name}.csv`,
        csvOf([[...keys, 'predicted'], ...lines.map((line) => [...keys.map((key) => line[key]), line.actual])]),
      );
    const inOneFile = [fileOf('oracle', Object.keys(splits[0][0]), splits.flat())];
    const tests = splits.map((lines) => lines.filter(({ set }) => set === 'test'));
    for (const models of [inOneFile, tests.map((lines) => fileOf(lines[0].dataset, ['row'], lines))]) {
      const { results } = await runExperiment({ ...comparison, models });
      expect(results.map(({ metrics }) => metrics.accuracy.mean)).toEqual(splits.map(() => 1));
    }
  });
});
