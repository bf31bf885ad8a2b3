import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { adoptClassifier, adoptDetector } from '../../src/estimators/own-models.js';
import { isTunable } from '../../src/estimators/search.js';
import { drawFromRange, parseRange, spreadOverRange } from '../../src/evaluation/number-range.js';
import {
  airs2,
  crossValidate,
  defineClassifier,
  defineMeasure,
  defineTableDetector,
  integer,
  knn,
  knnDetector,
  logistic,
  real,
  runExperiment,
  stide,
} from '../../src/index.js';
import { MODELS } from '../../src/models/registry.js';

const random = new Random('search');
const labels = Array.from({ length: 60 }, (_, row) => (row % 2 ? 'odd' : 'even'));
const rows = labels.map((label) => [random.gaussian() + (label === 'odd' ? 2 : 0), random.gaussian()]);

/** A classifier that records the parameters of each fit, and always gives the first class the probability `share`. */
function recorder(params, extra = {}) {
  const seen = [];
  const factory = defineClassifier({
    name: 'recorder',
    summary: '',
    citation: '',
    params,
    space: { scale: 'none', nominal: 'codes' },
    fit(_, given) {
      seen.push(given);
      return given.share ?? 0.5;
    },
    scorer: (share) => (matrix) =>
      Float64Array.from({ length: 2 * matrix.rows }, (_, at) => (at % 2 ? 1 - share : share)),
    ...extra,
  });
  return { factory, tried: (key) => [...new Set(seen.map((given) => given[key]))] };
}

const rate = real({ summary: '', default: 0.5, min: 0, max: 1000, tune: 'log:0.001..1000' });
const count = integer({ summary: '', default: 1, min: 1, max: 100 });

describe('a range', () => {
  const range = (text, isInteger?) => parseRange('x', text, isInteger);

  test.each([
    ['1..9', { low: 1, high: 9, isLog: false, isInteger: true }],
    ['1.0..9', { low: 1, high: 9, isInteger: false }],
    ['0..1', { isInteger: false }],
    ['-2.5..-.5', { low: -2.5, high: -0.5 }],
    ['log:1e-3..1e2', { low: 0.001, high: 100, isLog: true, isInteger: false }],
  ])('%s is read', (text, expected) => expect(range(text)).toMatchObject(expected));

  test.each(['3', '1...5', '1..', '../data', 'a..b', '1..2..3'])('%s is none', (text) =>
    expect(range(text)).toBeUndefined(),
  );

  test('on a log scale gives each order of magnitude its share', () => {
    expect(spreadOverRange(range('log:0.01..100'), 5)).toEqual([0.01, 0.1, 1, 10, 100]);
    expect([0, 0.25, 0.5].map((share) => drawFromRange(range('log:0.01..100'), share))).toEqual([0.01, 0.1, 1]);
  });

  test('of integers draws both ends as often as the middle', () => {
    const draws = [0, 0.33, 0.34, 0.66, 0.67, 0.999].map((share) => drawFromRange(range('1..3'), share));
    expect(draws).toEqual([1, 1, 2, 2, 3, 3]);
  });

  test('that is narrow keeps the digits that tell its values apart', () => {
    expect(spreadOverRange(range('0.9991..0.9993'), 3)).toEqual([0.9991, 0.9992, 0.9993]);
  });

  test.each([
    [{ k: '9..1' }, 'from a lower number to a higher one'],
    [{ k: '0..5' }, 'k must be a whole number from 1'],
    [{ k: '1.5..5' }, 'k must be a whole number'],
    [{ k: 'log:0..5' }, 'must start above 0'],
    [{ k: '1..5', tune: 'none' }, 'needs tune=grid or tune=random'],
    [{ distance: '1..5' }, 'distance'],
    [{ tune: 'random', tuneMetric: 'mccc' }, 'mcc'],
  ])('%o is refused', (given, message) => expect(() => knn(given)).toThrow(message));
});

describe('a search', () => {
  test('over a range makes tuneTrials distinct trials inside it', () => {
    const { factory, tried } = recorder({ rate });
    const model = factory({ rate: '2..3', tuneTrials: 7 });
    expect(model.params).toMatchObject({ rate: '2..3', tune: 'random' });
    expect(model.fit(rows, labels).trials).toBe(7);
    expect(tried('rate').filter((value) => value >= 2 && value <= 3)).toHaveLength(7);
  });

  test('tries each integer of a short range once', () => {
    const { factory, tried } = recorder({ count });
    expect(factory({ count: '3..6' }).fit(rows, labels).trials).toBe(4);
    expect(tried('count')).toEqual([3, 4, 5, 6]);
  });

  test("of a model's own ranges starts with its defaults, and keeps them unless another trial is better", () => {
    const { factory, tried } = recorder({ rate });
    expect(factory({ tune: 'random', tuneTrials: 5 }).fit(rows, labels).params.rate).toBe(0.5);
    expect(tried('rate')).toHaveLength(5);
  });

  test('as a grid divides its ranges to fit the budget', () => {
    const { factory, tried } = recorder({ rate, count });
    expect(factory({ rate: '0..1', count: '1/2', tune: 'grid', tuneTrials: 11 }).fit(rows, labels).trials).toBe(10);
    expect(tried('rate')).toEqual([0, 0.25, 0.5, 0.75, 1]);
  });

  test('draws again for a combination that the model refuses', () => {
    const { factory, tried } = recorder({ rate }, { check: (given) => (given.rate > 1 ? 'too fast' : undefined) });
    expect(factory({ rate: '0..10', tuneTrials: 6 }).fit(rows, labels).trials).toBe(6);
    expect(Math.max(...tried('rate'))).toBeLessThanOrEqual(1);
    expect(() => factory({ rate: '2..10' }).fit(rows, labels)).toThrow('too fast');
  });

  test('gives a variant with one more parameter the same values of the others', () => {
    const [original, variant] = [recorder({ rate }), recorder({ count: { ...count, tune: '1..100' }, rate })];
    for (const { factory } of [original, variant]) factory({ tune: 'random', tuneTrials: 6 }).fit(rows, labels);
    expect(variant.tried('rate')).toEqual(original.tried('rate'));
  });

  const share = real({ summary: '', default: 0.5, min: 0, max: 1 });
  const mostlyCommon = rows.map((_, row) => (row % 5 ? 'common' : 'rare'));

  test.each(['logLoss', 'brier'])('by %s looks for the lowest', (tuneMetric) => {
    const { factory } = recorder({ share });
    expect(factory({ share: [0.99, 0.8, 0.6], tuneMetric }).fit(rows, mostlyCommon).params.share).toBe(0.8);
  });

  test("goes by a user's own measure", () => {
    defineMeasure({
      key: 'missedRare',
      heading: 'Missed',
      explanation: '',
      lowerIsBetter: true,
      needs: ['positive'],
      compute: ({ outcomes, positive }) => outcomes[positive].fn,
    });
    const choose = (tuneMetric) =>
      recorder({ share })
        .factory({ share: [0.9, 0.1], tuneMetric })
        .fit(rows, mostlyCommon).params.share;
    expect(['accuracy', 'missedRare'].map(choose)).toEqual([0.9, 0.1]);
  });

  test('by a measure that the data cannot give is refused', async () => {
    const model = knn({ k: '1..3', tuneMetric: 'popt' });
    expect(() => model.fit(rows, labels)).toThrow('--effort');
    await expect(crossValidate(model, { rows, labels })).rejects.toThrow('--effort');
  });

  const tableModels = MODELS.filter(({ kind }) => kind === 'classifier' || kind === 'table-detector');

  test('has something to choose in every table model but majority, all of it legal', () => {
    const fixed = tableModels.filter(({ definition }) => !isTunable(definition));
    expect(fixed.map(({ definition }) => definition.name)).toEqual(['majority']);
    for (const factory of tableModels) expect(factory({ tune: 'grid' }).params.tune).toBe('grid');
  });

  test('reaches the immune parameters', () => {
    expect(airs2({ tune: 'random' }).params.affinityThresholdScalar).toContain('..');
  });
});

describe('undeclared parameters', () => {
  const given = [];
  const cutAt = (options) => {
    given.push(options);
    return {
      fit: () => ({
        predict: (own) => own.map(([x]) => (x > options.cut ? 'odd' : 'even')),
      }),
    };
  };

  test('are searched, and reach the model as numbers', () => {
    const { params, trials } = adoptClassifier(cutAt)({ cut: '-10.0..10', tuneTrials: 30 }).fit(rows, labels);
    expect(trials).toBe(30);
    expect(Math.abs(params.cut - 1)).toBeLessThan(1);
    expect(given.every(({ cut }) => typeof cut === 'number')).toBe(true);
  });

  test('are lists only where every part is a number or a word, and tune=none leaves them alone', () => {
    const trialsOf = (params) => adoptClassifier(cutAt)({ cut: 1, ...params }).fit(rows, labels).trials;
    expect(trialsOf({ rule: 'gini/entropy', deep: 'true/false' })).toBe(4);
    expect(trialsOf({ file: 'data/a.csv', folder: '/tmp', up: '../b' })).toBe(1);
    expect(trialsOf({ layers: [8, 4], tune: 'none' })).toBe(1);
    expect(given.at(-1)).toEqual({ cut: 1, layers: [8, 4] });
  });

  test('tell a range of integers from one of real numbers, so that a stored job of one is not taken for the other', () => {
    const cuts = ['1..9', '1.0..9'];
    expect(cuts.map((cut) => adoptClassifier(cutAt)({ cut }).params.cut)).toEqual(cuts);
  });
});

describe("a detector's search", () => {
  // Only the second column tells an anomaly, and its row's number is in the third.
  const isAnomaly = Array.from({ length: 80 }, (_, row) => row % 8 === 0);
  const table = { rows: isAnomaly.map((is, row) => [random.next(), random.next() + 2 * is, row]), labels: isAnomaly };

  test("is scored on the training rows' anomalies, fits on none of them, and sees no test row", async () => {
    const [fitted, scored] = [new Set(), []];
    const numbersOf = ({ rows, values }) => Array.from({ length: rows }, (_, row) => values[3 * row + 2]);
    const oneColumn = defineTableDetector({
      name: 'one-column',
      summary: '',
      citation: '',
      params: { column: integer({ summary: '', default: 0, min: 0, max: 1 }) },
      space: { scale: 'none', nominal: 'codes' },
      fit(normal, { column }) {
        for (const row of numbersOf(normal)) fitted.add(row);
        return column;
      },
      scorer: (column) => (matrix) => {
        scored.push(numbersOf(matrix));
        return Float64Array.from({ length: matrix.rows }, (_, row) => matrix.values[3 * row + column]);
      },
    });
    const folds = isAnomaly.map((_, row) => (row < 60 ? -1 : 0));
    const result = await crossValidate(oneColumn({ column: '0..1' }), table, { folds });
    expect(result).toMatchObject({ tuned: [{ column: 1 }], trials: 2, metrics: { auc: { mean: 1 } } });
    expect([...fitted].filter((row) => isAnomaly[row] || row >= 60)).toEqual([]);
    expect(Math.max(...scored.slice(0, -1).flat())).toBeLessThan(60);
  });

  test('reaches undeclared parameters', async () => {
    const oneColumn = ({ column }) => ({ fit: () => ({ score: (own) => own.map((row) => row[column]) }) });
    const { tuned } = await crossValidate(adoptDetector(oneColumn)({ column: '0/1' }), table, { folds: 2 });
    expect(tuned).toEqual([{ column: 1 }, { column: 1 }]);
  });

  test('is refused where training has no anomaly to score it on', async () => {
    const model = knnDetector({ k: '1..5' });
    expect(() => model.fit(rows)).toThrow('labelled anomalies');
    await expect(crossValidate(model, table, { trainNormal: 0.5 })).rejects.toThrow('labelled anomalies');
    expect(() => stide({ n: '3..6' })).toThrow('use a grid in an experiment file');
  });
});

describe('a study', () => {
  const run = async (models, data = { rows, labels }) => {
    const { results, datasets } = await runExperiment(
      { datasets: [data], models, protocol: { folds: 2 } },
      { jobs: 1 },
    );
    const trials = Object.fromEntries(results.map(({ model, trials }) => [model, trials]));
    return { trials, cautions: (datasets[0].cautions ?? []).join(' '), notes: datasets[0].notes.join(' ') };
  };

  test("gives each model's trials, and says when tuned models stand against untuned ones", async () => {
    const { trials, cautions } = await run(['knn:k=1..4', 'logistic', 'majority']);
    expect(trials).toEqual({ knn: 4, logistic: 1, majority: 1 });
    expect(cautions).toContain('Tuned: knn:k=1..4 (4 trials). Untuned: logistic. ');
  });

  test('says that every model has a setting only if the labelled ones have it too', async () => {
    const notesWith = async (name) => (await run(['knn:k=3', 'airs2:k=3', { name, label: 'mine' }])).notes;
    expect(await notesWith('airs1:k=3')).toContain('Every model has k=3.');
    expect(await notesWith('airs1:k=1')).toContain('Every model without a label of its own has k=3.');
  });

  test('says when budgets differ', async () => {
    expect((await run(['knn:k=1/3', logistic({ tune: 'random', tuneTrials: 3 })])).cautions).toContain(
      'unequal budgets',
    );
  });

  test.each([
    [['knn', 'logistic']],
    [['knn:tune=random,tuneTrials=4', 'immunos1:tune=random,tuneTrials=4', 'majority']],
  ])('says nothing of %o', async (models) => expect((await run(models)).cautions).toBe(''));

  test('says that named models get no tuned threshold, only for a rare class and where none is set', async () => {
    const rare = { rows, labels: rows.map((_, row) => row % 6 === 1) };
    expect((await run(['knn'], rare)).notes).toContain('-m knn:threshold=mcc');
    expect((await run(['knn:threshold=mcc', 'logistic:threshold=none'], rare)).notes).not.toContain('rare');
    expect((await run(['knn'])).notes).not.toContain('rare');
  });
});
