import { describe, expect, test, vi } from 'vitest';
import { mean, range } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { classificationEvidence } from '../../src/evaluation/measures/evidence.js';
import { defineClassifier, knn, repertoire, repertoireDetector } from '../../src/index.js';
import { MODELS } from '../../src/models/registry.js';
import { LineagePool } from '../../src/models/repertoire/table-detector/lineage.js';
import { toFeatures } from '../../src/preprocess/rows.js';
import { permutationImportance } from '../../src/tasks/tables/importance.js';
import { answerShuffled } from '../../src/tasks/tables/shuffled-answers.js';

const WIDTH = 20;

/** Numbers, a twin of one, counts that make distances tie, categories and gaps. Column 0 decides most. */
function sample(seed, count) {
  const random = new Random(seed);
  const rows = Array.from({ length: count }, () => {
    const values = Array.from({ length: 4 }, () => random.gaussian());
    return [
      ...values,
      values[1] + 0.3 * random.gaussian(),
      ...Array.from({ length: 8 }, () => random.integer(3)),
      ...Array.from({ length: 6 }, () => random.pick(['a', 'b', 'c'])),
      random.chance(0.2) ? null : random.gaussian(),
    ];
  });
  return { rows, labels: rows.map(([a, b]) => (a < -0.3 ? 0 : b > 0 ? 1 : 2)) };
}

const [training, testing] = [sample(1, 150), sample(2, 30)];
const smallRepertoire = (params = {}) => repertoire({ nicheSize: 40, cells: 160, ...params });
const fit = (factory, { rows, labels } = training) =>
  factory.kind === 'classifier' ? factory.fit(rows, labels) : factory.fit(rows);

/** The largest error of the updated scores on the way from one row to another and back, as a share of any above 1. */
function largestError(model, from, to) {
  const columns = new Random(3).shuffle(range(WIDTH));
  const path = { columns: Int32Array.of(...columns, ...columns), ends: range(2 * WIDTH + 1) };
  const stops = [from];
  for (const [step, column] of path.columns.entries())
    stops.push(stops[step].with(column, (step < WIDTH ? to : from)[column]));
  const [row, baseline, all] = [[to], [from], stops].map((rows) => toFeatures(rows, model.columns));
  const [updated] = model.scoreAlong(row, baseline, [path]);
  return Math.max(...model.scoreFeatures(all).map((real, at) => Math.abs(real - updated[at]) / Math.max(1, real)));
}

describe.each([
  ...MODELS.filter(({ definition }) => definition.pathScorer && definition.name !== 'repertoire').map((model) => [
    `the ${model.kind} ${model.definition.name}`,
    model(),
  ]),
  ['knn by Manhattan distance', knn({ distance: 'manhattan' })],
  ['knn by Hamming distance, with many ties', knn({ distance: 'hamming', k: 1 })],
  ['repertoire', smallRepertoire()],
  ['the detector repertoire', repertoireDetector({ quorum: 8 })],
])('the updated scores of %s are those worked out afresh', (_, factory) => {
  const model = fit(factory);
  const [first, second] = testing.rows;
  test.each([
    ['between new rows', first, second],
    ['between training rows', training.rows[0], training.rows[7]],
    ['with a new category', first, second.with(14, 'new')],
    ['after a vast value', first, second.with(0, 1e9)],
  ])('%s', (_, from, to) => expect(largestError(model, from, to)).toBeLessThan(1e-4));
});

test('repertoire recalls a copy of a training row anywhere on a path', () => {
  const rows = training.rows.slice(0, 60).flatMap((row) => [row, row, row]);
  const model = fit(smallRepertoire(), { rows, labels: rows.map((_, row) => Math.floor(row / 3) % 2) });
  expect(model.snapshot.state.copies).toBeDefined();
  expect(largestError(model, testing.rows[0], rows[0])).toBeLessThan(1e-4);
});

describe('the repertoire detector with one column shuffled at a time', () => {
  /** The largest relative error of the updated scores, and the share of them that were rebuilt from the cells. */
  function shuffle(params, rows) {
    const model = fit(repertoireDetector({ quorum: 8, ...params }));
    const features = toFeatures(rows, model.columns);
    const random = new Random(5);
    const shuffles = Array.from(range(WIDTH), (column) => ({ column, donors: random.shuffle(range(rows.length)) }));
    const [unshuffled, answer] = [model.detect(features), (some) => model.detect(some)];
    const scoresOf = (answering) =>
      answerShuffled(features, unshuffled, answering, shuffles).flatMap(({ scores }) => [...scores]);
    const real = scoresOf({ answer });
    const rebuild = vi.spyOn(LineagePool.prototype, 'rebuild');
    const updated = scoresOf({ answer, answerAlong: model.detectAlong });
    const rebuilt = rebuild.mock.calls.length / (model.params.lineages * real.length);
    rebuild.mockRestore();
    return { error: Math.max(...real.map((score, at) => Math.abs(updated[at] / score - 1))), rebuilt };
  }

  test.each([
    ['new rows', {}, testing.rows],
    ['training rows', {}, training.rows.slice(0, 30)],
    [
      'lineages that see some of the columns and rows',
      { lineages: 3, featureShare: 0.7, lineageSize: 60 },
      testing.rows,
    ],
    [
      'a vast value, which one row loses and another gains',
      { lineageSize: 24 },
      testing.rows.with(0, testing.rows[0].with(2, 3000)),
    ],
  ])('updates most scores, to those worked out afresh: %s', (_, params, rows) => {
    const { error, rebuilt } = shuffle(params, rows);
    expect(error).toBeLessThan(1e-4);
    expect(rebuilt).toBeLessThan(0.2);
  });

  test('is scored afresh if it has no more columns than neighbours', () => {
    expect(fit(repertoireDetector({ quorum: WIDTH })).detectAlong).toBeUndefined();
  });
});

test('a distance that is no sum over the columns is not updated', () => {
  expect(fit(knn({ distance: 'chebyshev' })).answerAlong).toBeUndefined();
});

test.each([
  ['vast numbers', knn({ scale: 'none' }), (random) => 1e200 * random.gaussian()],
  ['constants', smallRepertoire(), () => 1],
])('a model trained on %s explains a wide row without updates', (_, factory, draw) => {
  const random = new Random(4);
  const rows = training.rows.map((row) => row.map(() => draw(random)));
  const model = factory.fit(rows, training.labels);
  expect(model.answerAlong).toBeUndefined();
  expect(model.reasons([rows[0].map((value) => 2 * value)])).toHaveLength(1);
});

test('a variant that scores in its own way does not inherit the updates of the vote', () => {
  const variant = defineClassifier({ ...knn.definition, scorer: (state) => knn.definition.scorer({ ...state, k: 1 }) });
  expect(fit(variant()).answerAlong).toBeUndefined();
});

describe('importance from updated scores', () => {
  function importance(model, importanceBy, answerAlong) {
    const features = toFeatures(testing.rows, model.columns);
    const labels = Int32Array.from(testing.labels, (label) => model.classes.indexOf(label));
    const answer = vi.fn((rows) => model.answer(rows));
    const falls = permutationImportance(
      { importanceBy, seed: 1, split: { repeat: 0, fold: 0 } },
      features,
      model.answer(features),
      { answer, answerAlong, usedColumns: model.usedColumns },
      (answers) => classificationEvidence({ classes: ['0', '1', '2'], labels }, answers),
    );
    return { falls: [...falls], predictions: answer.mock.calls.length };
  }

  test.each([
    ['knn', 'accuracy', knn()],
    ['knn on half of the columns', 'auc', knn({ keepColumns: 10 })],
    ['a calibrated repertoire', 'logLoss', smallRepertoire({ calibrate: 'sigmoid' })],
  ])('is that of scoring every row afresh, and needs no prediction: %s, by %s', (_, measure, factory) => {
    const model = fit(factory);
    const { falls } = importance(model, measure);
    expect(falls[0]).toBeGreaterThan(0.02);
    expect(importance(model, measure, model.answerAlong)).toEqual({
      falls: falls.map((fall) => expect.closeTo(fall, 4)),
      predictions: 0,
    });
  });

  test('is the fall in accuracy when each column is shuffled by hand, and 0 for a column that is dropped', () => {
    const model = fit(knn({ keepColumns: 10 }));
    const { rows, labels } = testing;
    const accuracy = (some) => mean(model.predict(some).map((label, row) => Number(label === labels[row])));
    const random = new Random(1, 'importance', 0, 0);
    const byHand = Array.from(range(WIDTH), (column) => {
      const donors = random.shuffle(range(rows.length));
      return accuracy(rows) - accuracy(rows.map((row, at) => row.with(column, rows[donors[at]][column])));
    });
    for (const answerAlong of [model.answerAlong, undefined])
      expect(importance(model, 'accuracy', answerAlong).falls).toEqual(byHand.map((fall) => expect.closeTo(fall, 9)));
  });

  test('is not taken from a row whose scores drift', () => {
    const model = fit(knn());
    const drifting = (...paths) =>
      model.answerAlong(...paths).map(({ scores, predicted }) => ({
        scores: scores.map((score, at) => score + at / 100),
        predicted: predicted.fill(0),
      }));
    expect(importance(model, 'accuracy', drifting).falls).toEqual(importance(model, 'accuracy').falls);
  });
});
