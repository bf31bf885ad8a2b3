import KNN from 'ml-knn';
import { expect, test } from 'vitest';
import { knn } from '../../../src/models/baseline/knn.js';
import { leaveOneOutScores } from '../../../src/models/nearest-cells.js';
import { overlappingClasses, pointsOf } from '../../support/points.js';

const column = (...values) => values.map((value) => [value]);

test('scores are the votes, plus half a vote shared by inverse distance', () => {
  const fitted = knn({ k: 3, scale: 'none' }).fit(column(1, 2, 4, 8), ['a', 'b', 'b', 'a']);
  // From 0 the inverse distances are 8, 4, 2 and 1 eighths, of which a has 9 and b has 6.
  const [a, b] = fitted.score([[0]])[0];
  expect(a).toBeCloseTo((1 + 9 / 30) / 3.5, 12);
  expect(b).toBeCloseTo((2 + 6 / 30) / 3.5, 12);
  expect(fitted.explain([0]).map(({ cell, response }) => [fitted.cells.centres[cell], response])).toEqual([
    [1, 1 / 2],
    [2, 1 / 3],
    [4, 1 / 5],
  ]);
});

test('every row tied with the k-th votes, even when scaling rounds their distances apart', () => {
  const fitted = knn({ k: 1 }).fit(column(0, 2, 4, 4, 7, 7), ['a', 'a', 'b', 'b', 'a', 'a']);
  expect(fitted.predict([[3]])).toEqual(['b']);
  expect(fitted.explain([3])).toHaveLength(3);
});

test('a tied vote goes to the nearer class, then to the more frequent, whatever the order of the rows', () => {
  expect(knn({ k: 2 }).fit(column(0, 10), ['a', 'b']).predict(column(4, 6))).toEqual(['a', 'b']);
  const answer = (labels) =>
    knn({ k: 1 })
      .fit(column(2, 2), labels)
      .predict([[2]]);
  expect(answer(['bug', 'clean'])).toEqual(answer(['clean', 'bug']));
  expect(
    knn({ k: 1 })
      .fit(column(2, 2, 9), ['bug', 'clean', 'clean'])
      .predict([[2]]),
  ).toEqual(['clean']);
});

test('it predicts as ml-knn does, in a batch or a row at a time', () => {
  const { rows, labels } = overlappingClasses(400);
  const isA = labels.map((label) => +(label === 'a'));
  const queries = overlappingClasses(150, 'queries').rows;
  const fit = () => knn({ scale: 'none' }).fit(rows, isA);
  expect(fit().predict(queries)).toEqual(new KNN(rows, isA, { k: 5 }).predict(queries));
  const streamed = fit();
  expect(queries.flatMap((query) => streamed.score([query]))).toEqual(fit().score(queries));
});

test('the distance decides which row is nearest', () => {
  const nearest = (distance) =>
    knn({ k: 1, scale: 'none', distance })
      .fit(
        [
          [3, 3],
          [0, 5],
        ],
        ['diagonal', 'axis'],
      )
      .predict([[0, 0]])[0];
  expect(['euclidean', 'chebyshev', 'manhattan', 'hamming'].map(nearest)).toEqual([
    'diagonal',
    'diagonal',
    'axis',
    'axis',
  ]);
});

test('a row has no say in its own held-out score', () => {
  const cells = { ...pointsOf(column(0, 5)), labels: Int32Array.of(0, 1), classCount: 2, distance: 'euclidean', k: 3 };
  expect([...leaveOneOutScores(cells)]).toEqual([0, 1, 1, 0]);
});
