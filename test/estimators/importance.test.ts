import { expect, test } from 'vitest';
import { range } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { classificationEvidence } from '../../src/evaluation/measures/evidence.js';
import { knn, logistic, randomForest } from '../../src/index.js';
import { toFeatures } from '../../src/preprocess/rows.js';
import { permutationImportance } from '../../src/tasks/tables/importance.js';

const [ROWS, WIDTH] = [150, 32];

/** Column 0 decides the class, unless the rare flag in column 20 is set. */
function sample(seed, count) {
  const random = new Random(seed);
  const rows = Array.from({ length: count }, () =>
    Array.from({ length: WIDTH }, () => random.gaussian()).with(20, Number(random.chance(0.06))),
  );
  return { rows, labels: rows.map((row) => Number(row[0] > 0 || row[20] > 0)) };
}

const [training, testing] = [sample(1, 400), sample(2, ROWS)];

/** The importances, the same by shuffling and scoring every row, and the share of those predictions that were made. */
function bothWays(factory, importanceBy) {
  const model = factory.fit(training.rows, training.labels);
  const features = toFeatures(testing.rows, model.columns);
  const truth = {
    classes: ['0', '1'],
    labels: Int32Array.from(testing.labels, (label) => model.classes.indexOf(label)),
  };
  let scored = 0;
  const answer = (rows) => {
    scored += rows.rows;
    return model.classify(rows);
  };
  const falls = permutationImportance(
    { importanceBy, seed: 1, split: { repeat: 0, fold: 0 } },
    features,
    model.classify(features),
    { answer, marginOf: model.marginOf.bind(model), usedColumns: model.usedColumns },
    (answers) => classificationEvidence(truth, answers),
  );
  const accuracy = (rows) => model.predict(rows).filter((label, row) => label === testing.labels[row]).length / ROWS;
  const random = new Random(1, 'importance', 0, 0);
  const plain = Array.from(range(WIDTH), (column) => {
    const donors = random.shuffle(range(ROWS));
    return (
      accuracy(testing.rows) -
      accuracy(testing.rows.map((row, at) => row.with(column, testing.rows[donors[at]][column])))
    );
  });
  return { falls: [...falls], plain, share: scored / (ROWS * WIDTH) };
}

test.each([
  ['logistic', logistic()],
  ['a tuned threshold', logistic({ threshold: 0.2 })],
  ['a forest', randomForest({ trees: 50 })],
])('screening saves predictions and changes no importance by more than a row: %s', (_, factory) => {
  const { falls, plain, share } = bothWays(factory, 'accuracy');
  expect(falls[0]).toBeGreaterThan(0.25);
  for (const [column, fall] of falls.entries()) expect(Math.abs(fall - plain[column])).toBeLessThan(1.5 / ROWS);
  expect(share).toBeLessThan(0.6);
});

test('the vote of one neighbour can always flip, so its importances are exact', () => {
  const { falls, plain } = bothWays(knn({ k: 1 }), 'accuracy');
  expect(falls).toEqual(plain.map((fall) => expect.closeTo(fall, 9)));
});

test('a measure of scores is not screened, but a column that the model dropped is skipped', () => {
  expect(bothWays(logistic(), 'auc').share).toBeGreaterThan(0.95);
  const { falls, share } = bothWays(logistic({ keepColumns: 4 }), 'auc');
  expect(falls.filter((fall) => fall !== 0).length).toBeLessThanOrEqual(4);
  expect(share).toBeLessThanOrEqual(4 / WIDTH);
});
