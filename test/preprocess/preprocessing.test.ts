import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countEach } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { fitPreprocessing, toMatrix } from '../../src/preprocess/preprocessing.js';
import { resample } from '../../src/preprocess/resample.js';
import { neutralOrder } from '../../src/preprocess/row-order.js';
import { toFeatures, toTrainingFeatures } from '../../src/preprocess/rows.js';

function transform(training, rows, scale, nominal = 'codes') {
  const features = toTrainingFeatures(training.map((value) => [value]));
  const { preprocessing } = fitPreprocessing(features, { scale, nominal }, undefined, {
    labels: new Int32Array(features.rows),
  });
  return Array.from(
    toMatrix(
      preprocessing,
      toFeatures(
        rows.map((value) => [value]),
        features.columns,
      ),
    ).values,
  );
}

const near = (values) => values.map((value) => expect.closeTo(value, 12));

test.each(['standard', 'minmax', 'rank', 'log', 'asinh'])('%s scaling of a constant column only shifts it', (scale) => {
  expect(transform([0.1, 0.1, 0.1], [1.1], scale)).toEqual(near([1]));
  expect(transform([0.3, 0.1 + 0.2], [1.3], scale)).toEqual(near([1]));
});

test('each scaling gives the values worked out by hand, inside the training range and beyond it', () => {
  expect(transform([2, 4, 6], [2, 5, 10], 'minmax')).toEqual(near([0, 0.75, 2]));
  expect(transform([1, 3], [1, 5], 'standard')).toEqual(near([-1, 3]));
  expect(transform([0, 99], [0, 9, 99, -9], 'log')).toEqual(near([0, 0.5, 1, -0.5]));
  expect(transform([0, 1, 1, 100], [0, 0.5, 1, 100, 200], 'rank')).toEqual(near([0, 0.25, 0.5, 1, 2]));
  // The standard deviation is 1.5, and the mean absolute deviation 0.75.
  const unit = 2 * Math.sqrt(1.5 * 0.75);
  expect(transform([-3, 0, 0, 0, 0, 0, 0, 3], [0, -9], 'asinh')).toEqual(near([0, Math.asinh(-9 / unit)]));
  expect(transform([5, 5, 5, 9], [9], 'asinh')).toEqual(near([Math.asinh(1)]));
});

test('unscaled values stay apart however large they are, as nanosecond times must', () => {
  expect(transform([1.7e18, 1.8e18], [1.7e18, 1.9e18], 'none')).toEqual([1.7e18, 1.9e18]);
});

test('a missing number takes the training mean', () => {
  expect(transform([1, null, 5], [null, Number.NaN, '?', ' '], 'none')).toEqual([3, 3, 3, 3]);
});

test('missing is a category of its own, and an unseen category equals no other', () => {
  expect(transform(['b', 'a', null], ['a', 'b', null, 'new'], 'none')).toEqual([0, 1, 2, 3]);
  expect(transform(['b', 'a', null], ['b', null, 'new'], 'none', 'one-hot')).toEqual([0, 1, 0, 0, 0, 1, 0, 0, 0]);
});

test('plain rows that cannot be read are refused by row and column', () => {
  expect(() => toTrainingFeatures([[1, 2], [3]])).toThrow('Row 2 has 1 values');
  expect(() => toTrainingFeatures([[1], [2], ['oops']])).toThrow('Row 3, column "x1": "oops"');
  expect(() => toTrainingFeatures([{ a: 1 }, { b: 1 }])).toThrow('Row 2 has no column "a"');
  expect(() => toTrainingFeatures([[[1]]])).toThrow('an object or a list');
  expect(() => toTrainingFeatures([1, 2])).toThrow('array of arrays');
  expect(() => toTrainingFeatures([])).toThrow('no values');
});

const unbalanced = {
  rows: 7,
  width: 2,
  values: Float64Array.from([0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 10, 1, 20, 2]),
  levels: Int32Array.from([0, 3]),
  names: ['x', 'kind'],
  labels: Int32Array.from([0, 0, 0, 0, 0, 1, 1]),
  classCount: 2,
  positive: 1,
};

test('SMOTE fills the rare class with rows between its own, keeping categories whole', () => {
  const { labels, values } = resample(unbalanced, 'smote', new Random(1));
  expect(Array.from(countEach(labels, 2))).toEqual([5, 5]);
  const rare = [...labels.keys()]
    .filter((row) => labels[row] === 1)
    .map((row) => [values[2 * row], values[2 * row + 1]]);
  expect(rare.filter(([x]) => x > 10 && x < 20)).toHaveLength(3);
  for (const [x, kind] of rare) expect(kind).toBe(x < 15 ? 1 : 2);
});

test('undersampling keeps as many of each class as the rarest has', () => {
  expect(Array.from(countEach(resample(unbalanced, 'undersample', new Random(1)).labels, 2))).toEqual([2, 2]);
});

test('rows come out in one order however they went in', () => {
  const row = fc.tuple(
    fc.constantFrom(-1.5, 0, 2, null),
    fc.integer({ min: 0, max: 30 }),
    fc.integer({ min: 0, max: 2 }),
  );
  const ordered = (rows) => {
    const labels = Int32Array.from(rows, (values) => values[2]);
    const features = toTrainingFeatures(rows.map((values) => values.slice(0, 2)));
    return Array.from(neutralOrder(features, new Random(1), labels), (index) => rows[index]);
  };
  const property = fc.property(fc.array(row, { minLength: 1, maxLength: 300, size: 'max' }), (rows) => {
    expect(ordered(new Random(2).shuffle([...rows]))).toEqual(ordered(rows));
    expect(new Set(ordered(rows)).size).toBe(rows.length);
  });
  fc.assert(property, { seed: 1 });
});
