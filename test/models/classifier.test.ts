import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { kFold, leaveOneOut } from 'ml-cross-validation';
import { expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { selectFeatures, selectRows } from '../../src/core/table.js';
import {
  airs2,
  asMljs,
  crossValidate,
  defineClassifier,
  integer,
  knn,
  knnDetector,
  load,
  loadTable,
  logistic,
  save,
} from '../../src/index.js';
import { toPlainRows } from '../../src/preprocess/rows.js';
import { MODEL_FORMAT } from '../../src/storage/formats.js';
import { pack } from '../../src/storage/stored.js';
import { scratchFolder } from '../support/cli.js';

const iris = await loadTable('iris');

/** A classifier that records the matrix it is given. */
function spy() {
  const seen = { trained: [], scored: [] };
  const factory = defineClassifier({
    name: 'spy',
    summary: '',
    citation: '',
    params: { knob: integer({ summary: '', default: 1, min: 1, max: 9 }) },
    space: { scale: 'minmax', nominal: 'codes' },
    fit(training) {
      seen.trained.push(Array.from(training.values).sort((a, b) => a - b));
      return training.classCount;
    },
    scorer: (classCount) => (rows) => {
      seen.scored.push(Array.from(rows.values));
      return new Float64Array(rows.rows * classCount).fill(1 / classCount);
    },
  });
  return { seen, factory };
}

test('imputing and scaling are fitted on the training fold alone', async () => {
  const { seen, factory } = spy();
  const data = { rows: [[0], [10], [null], [1000], [null]], labels: ['a', 'b', 'a', 'b', 'a'] };
  await crossValidate(factory(), data, { folds: [-1, -1, -1, 0, 0] });
  expect(seen).toEqual({ trained: [[0, 0.5, 1]], scored: [[100, 0.5]] });
});

test('a search, a tuned threshold and resampling never see a test row', async () => {
  const { seen, factory } = spy();
  const rows = Array.from({ length: 24 }, (_, row) => [row < 20 ? row : 1000]);
  const model = factory({ scale: 'none', knob: [1, 2], threshold: 'mcc', resample: 'smote' });
  await crossValidate(
    model,
    { rows, labels: rows.map((_, row) => row % 4 === 0) },
    { folds: rows.map(([x]) => (x < 20 ? -1 : 0)) },
  );
  expect(seen.scored.pop()).toEqual([1000, 1000, 1000, 1000]);
  expect(seen.trained.length).toBeGreaterThan(10);
  expect(Math.max(...seen.trained.flat(), ...seen.scored.flat())).toBeLessThan(20);
});

test("score columns follow the data set's classes, and a class unseen in training scores 0", () => {
  const model = knn({ k: 1 }).fit(selectRows(iris, [0, 1, 100, 101]));
  expect(model.classes).toEqual(['setosa', 'versicolor', 'virginica']);
  expect(model.score(selectFeatures(iris, [50, 51, 52])).map((scores) => scores[1])).toEqual([0, 0, 0]);
});

test('labels come back in the type that they were given in', () => {
  expect(
    knn({ k: 1 })
      .fit([[0], [1]], [10, 2])
      .predict([[0], [1]]),
  ).toEqual([10, 2]);
  expect(
    knn()
      .fit([[0], [1]], [true, true])
      .predict([[5]]),
  ).toEqual([true]);
});

test('objects and tables are matched by column name', () => {
  const model = knn().fit(iris);
  const names = iris.columns.map(({ name }) => name);
  const records = toPlainRows(iris).map((row) =>
    Object.fromEntries(names.map((name, at) => [name, row[at]]).reverse()),
  );
  expect(model.predict(records)).toEqual(model.predict(iris));
});

test('a search picks the value that does best inside the training data', () => {
  // Stripes three rows wide: one neighbour sees them, and many do not.
  const rows = Array.from({ length: 120 }, (_, row) => [Math.floor(row / 3) + (row % 3) / 10]);
  const labels = rows.map(([x]) => Math.floor(x) % 2);
  expect(knn({ k: [9, 1, 7] }).fit(rows, labels).params.k).toBe(1);
  expect(knn({ k: '9/1', tune: 'random' }).fit(rows, labels).params.k).toBe(1);
  expect(knn({ tune: 'grid' }).fit(rows, labels).params.k).toBeLessThanOrEqual(3);
  expect(() => knn({ k: [1, 3], tune: 'none' })).toThrow('needs tune=grid');
});

test.each([{ threshold: 'mcc' }, { threshold: 0.15 }, { resample: 'smote' }, { resample: 'undersample' }])(
  '%o finds more of a rare class',
  async (params) => {
    const random = new Random(1);
    const labels = Array.from({ length: 600 }, (_, row) => row % 12 === 0);
    const data = { rows: labels.map((isRare) => [random.gaussian() + 1.2 * isRare]), labels };
    const recall = async (given) => (await crossValidate(logistic(given), data)).pooled.recall;
    expect(await recall(params)).toBeGreaterThan((await recall({})) + 0.15);
  },
);

test("a nearest-neighbour detector's threshold comes from leave-one-out scores", () => {
  const threshold = (falseAlarmRate) =>
    knnDetector({ k: 1, scale: 'none', falseAlarmRate }).fit([[0], [1], [5]]).threshold;
  expect([0, 0.5, 0.75].map(threshold)).toEqual([4, 1, 1]);
});

test('classifiers run inside ml-cross-validation, whose leave-one-out agrees with ours', async () => {
  const [rows, labels] = [toPlainRows(iris), Array.from(iris.target.labels)];
  expect(kFold(asMljs(airs2), rows, labels, { k: 3 }, 5).getAccuracy()).toBeGreaterThan(0.85);
  const { metrics } = await crossValidate(knn(), iris, { leaveOut: 1 });
  expect(metrics.accuracy).toEqual({ mean: leaveOneOut(asMljs(knn), rows, labels, {}).getAccuracy(), sd: null, n: 1 });
});

test("a detector given a labelled table learns only the table's normal rows", async () => {
  expect(knnDetector().fit(await loadTable('breast-cancer')).cellCount).toBe(357);
  expect(() => knnDetector().fit(iris)).toThrow('Name the normal class');
});

test('a model file that is cut, edited, foreign or from the future is refused by cause', async () => {
  const path = join(scratchFolder(), 'model.json');
  await save(knn().fit(iris), path);
  const text = readFileSync(path, 'utf8');
  const loadAs = (content) => {
    writeFileSync(path, content);
    return load(path);
  };
  await expect(loadAs(text.slice(0, 500))).rejects.toThrow('cut short');
  await expect(loadAs(text.replace('"k":5', '"k":6'))).rejects.toThrow('checksum does not match');
  await expect(loadAs(pack(MODEL_FORMAT, { ...knn().fit(iris).snapshot, state: {} }))).rejects.toThrow(
    'does not hold a whole knn model',
  );
  await expect(loadAs('{"name":"a package"}')).rejects.toThrow('is not an aisbench model file');
  await expect(loadAs(text.replace(/"version":\d+/, '"version":99'))).rejects.toThrow('format version 99');
  expect((await loadAs(`\uFEFF${JSON.stringify(JSON.parse(text), null, 2)}`)).params.k).toBe(5);
});

test("a user's own model loads only when its factory is passed in", async () => {
  const { factory } = spy();
  const path = join(scratchFolder(), 'model.json');
  await save(factory().fit([[1], [2]], ['a', 'b']), path);
  await expect(load(path)).rejects.toThrow('a model of your own, spy');
  expect((await load(path, factory)).score([[1]])).toEqual([[0.5, 0.5]]);
});
