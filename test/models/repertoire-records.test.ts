/** The `repertoire` classifier on tables of records: copied rows and interacting categories. */
import { describe, expect, test } from 'vitest';
import { mean } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { load, save } from '../../src/index.js';
import { repertoire } from '../../src/models/index.js';
import { scratchFile } from '../support/cli.js';

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const accuracy = (model, { rows, labels }) =>
  mean(model.predict(rows).map((label, at) => Number(label === labels[at])));
const certainty = (model, rows) => mean(model.score(rows).map((scores) => Math.max(...scores)));
const joined = (...parts) => ({
  rows: parts.flatMap(({ rows }) => rows),
  labels: parts.flatMap(({ labels }) => labels),
});
const first = (count, { rows, labels }) => ({ rows: rows.slice(0, count), labels: labels.slice(0, count) });
const fit = ({ rows, labels }, options = {}, params = {}) => repertoire(params).fit(rows, labels, options);

function randomLabels(count, seed, rowOf = (random) => times(4, () => random.gaussian())) {
  const random = new Random(seed);
  return { rows: times(count, () => rowOf(random)), labels: times(count, () => random.integer(2)) };
}

describe('the memory of copies', () => {
  const data = randomLabels(300, 'train');

  test('recalls the class of a training row where copies agreed, and stays at chance on new rows', async () => {
    const model = fit(joined(data, first(60, data)));
    expect(accuracy(model, data)).toBe(1);
    const fresh = randomLabels(1_000, 'test');
    expect(accuracy(model, fresh)).toBeLessThan(0.55);
    expect(certainty(model, fresh.rows)).toBeLessThan(0.62);

    const path = scratchFile('model.json', '');
    await save(model, path);
    expect((await load(path)).score(data.rows)).toEqual(model.score(data.rows));
  });

  test('is not kept without copies, where copies disagreed, or with memory=none', () => {
    const relabelled = first(60, { ...data, labels: data.labels.map((label) => 1 - label) });
    expect(fit(data).snapshot.state.copies).toBeUndefined();
    expect(fit(joined(data, relabelled)).snapshot.state.copies).toBeUndefined();
    expect(fit(joined(data, data), {}, { memory: 'none' }).snapshot.state.copies).toBeUndefined();
  });

  test('does not trust chance matches because a table of flags was given twice', () => {
    const flags = randomLabels(300, 'flags', (random) => times(8, () => random.integer(2)));
    const groups = times(600, (row) => row % 300);
    expect(fit(joined(flags, flags), { groups }).snapshot.state.copies?.trust ?? 0).toBeLessThan(0.2);
  });

  test('has no part in the held-out scores', () => {
    const { rows, labels } = joined(data, data);
    const groups = Int32Array.from(rows, (_, row) => row % 300);
    const matrix = {
      rows: 600,
      width: 4,
      values: Float64Array.from(rows.flat()),
      labels: Int32Array.from(labels),
      classCount: 2,
      groups,
    };
    const { definition, params } = repertoire();
    const { state, scores } = definition.fitHoldingOut(matrix, params, new Random(1));
    expect(state.copies.trust).toBeGreaterThan(0.9);
    expect(mean(labels.map((label, row) => Number(scores[2 * row + label] > 0.5)))).toBeLessThan(0.6);
  });

  test('matches rows whose column of many categories is target-encoded', () => {
    const owned = randomLabels(300, 'owners', (random) => [random.gaussian(), `owner ${random.integer(100)}`]);
    expect(accuracy(fit(joined(owned, first(60, owned))), owned)).toBe(1);
  });
});

describe('pairs of categories', () => {
  const effect = (...key) => new Random(...key).gaussian();
  function records(count, seed, labelOf) {
    const random = new Random(seed);
    const rows = times(count, () => [
      `shop ${random.integer(15)}`,
      `day ${random.integer(7)}`,
      `item ${random.integer(15)}`,
    ]);
    return { rows, labels: rows.map((row) => Number(labelOf(row, random))) };
  }
  const pairsOf = (model) => model.snapshot.preprocessing.names.filter((name) => name.includes('*'));
  const interacting = ([shop, , item]) => effect(shop, item) > 0;

  test('are learned where neither column says anything alone', async () => {
    const model = fit(records(1_500, 'train', interacting));
    const fresh = records(500, 'test', interacting);
    expect(pairsOf(model)).toHaveLength(1);
    expect(accuracy(model, fresh)).toBeGreaterThan(0.95);

    const rows = [...fresh.rows, ['new shop', 'day 1', 'item 1'], [null, 'day 1', null]];
    const path = scratchFile('model.json', '');
    await save(model, path);
    expect((await load(path)).score(rows)).toEqual(model.score(rows));
  });

  test.each([
    ['add up', ([shop, , item], random) => random.chance(1 / (1 + Math.exp(2 - 2 * effect(shop) - 2 * effect(item))))],
    ['say nothing', (_, random) => random.chance(0.5)],
  ])('are left out where the columns %s', (_, labelOf) => {
    expect(pairsOf(fit(records(3_000, 'train', labelOf), {}, { memory: 'none', cells: 4 }))).toEqual([]);
  });

  test('are not found in the random labels of groups', () => {
    const data = records(150, 'train', (_, random) => random.chance(0.5));
    const groups = times(1_500, (row) => row % 150);
    expect(pairsOf(fit(joined(...times(10, () => data)), { groups }, { memory: 'none', cells: 4 }))).toEqual([]);
  });
});

test('the discriminant takes part where many classes share one covariance', () => {
  const sample = (count, seed) => {
    const random = new Random(seed);
    const labels = times(count, (row) => row % 20);
    return {
      rows: labels.map((label) => times(12, (column) => new Random(label, column).gaussian() + random.gaussian())),
      labels,
    };
  };
  const { snapshot } = fit(sample(200, 'train'));
  const { rows, labels } = sample(600, 'test');
  const logLoss = (discriminantWeight) => {
    const state = { ...snapshot.state, stacking: { ...snapshot.state.stacking, discriminantWeight } };
    const model = repertoire.restore({ ...snapshot, state });
    return mean(model.score(rows).map((scores, row) => -Math.log(scores[model.classes.indexOf(labels[row])])));
  };
  expect(logLoss(snapshot.state.stacking.discriminantWeight)).toBeLessThan(0.9 * logLoss(0));
});
