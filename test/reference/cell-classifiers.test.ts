import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mean } from '../../src/core/arrays.js';
import { loadTable } from '../../src/data/tables/load.js';
import { TRAINING_ONLY } from '../../src/evaluation/protocols.js';
import { crossValidate } from '../../src/library/cross-validate.js';
import { knn } from '../../src/models/baseline/knn.js';
import { airs1 } from '../../src/models/clonal/airs1.js';
import { airs2 } from '../../src/models/clonal/airs2.js';
import { clonalg } from '../../src/models/clonal/clonalg.js';
import { nsa } from '../../src/models/negative/nsa.js';
import { referencePath } from '../support/reference.js';

const PEER_SETS = ['iris', 'ionosphere', 'diabetes', 'sonar', 'segment', 'letter'];
const OTHER_SETS = ['wine', 'glass', 'breast-w', 'vehicle', 'pendigits', 'credit-g', 'vote', 'soybean'];
const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

const referenceFolds = (name) =>
  readFileSync(referencePath(`reference/folds/tabular-${name}.txt`), 'utf8')
    .trim()
    .split(/\s+/)
    .map(Number);

async function accuracy(model, name, seed = 1, folds = referenceFolds(name)) {
  const table = await loadTable(referencePath(`data/tabular/${name}.arff`));
  return 100 * (await crossValidate(model, table, { folds, seed })).metrics.accuracy.mean;
}

/** Prints the figures, and returns their mean. */
async function meanOf(label, runs) {
  const figures = await Promise.all(runs);
  console.log(label, figures.map((figure) => figure.toFixed(1)).join(' '), 'mean', mean(figures).toFixed(1));
  return mean(figures);
}

test.each([
  ['airs2', 82.6, airs2],
  ['airs1', 80, airs1],
  ['clonalg', 82, clonalg],
  ['nsa', 82.6, nsa],
])('%s at its defaults beats %d on the sets that the peers were measured on', async (name, bar, factory) => {
  expect(
    await meanOf(
      name,
      PEER_SETS.map((set) => accuracy(factory(), set)),
    ),
  ).toBeGreaterThan(bar);
});

test("knn is within a point of scikit-learn's 86.7 on the 14 tabular sets", async () => {
  const runs = [...PEER_SETS, ...OTHER_SETS].map((set) => accuracy(knn(), set));
  expect(await meanOf('knn', runs)).toBeGreaterThanOrEqual(85.7);
});

test('nsa reaches 90% on iris for each of ten seeds', async () => {
  const runs = SEEDS.map((seed) => accuracy(nsa(), 'iris', seed));
  await meanOf('nsa on iris', runs);
  expect(Math.min(...(await Promise.all(runs)))).toBeGreaterThanOrEqual(90);
});

test.each([
  ['iris', 96, undefined],
  ['ionosphere', 95.6, Array.from({ length: 351 }, (_, row) => (row < 200 ? TRAINING_ONLY : 0))],
  ['diabetes', 74.2, undefined],
  ['sonar', 84.9, 13],
])('tuned airs2 comes within 2 points of the published figure on %s, %d', async (name, published, folds) => {
  // Nested searches on the last two take a quarter of a minute for each seed.
  const seeds = ['diabetes', 'sonar'].includes(name) ? SEEDS.slice(0, 3) : SEEDS;
  const runs = seeds.map((seed) =>
    accuracy(airs2({ k: [1, 3, 7, 15], distance: ['euclidean', 'manhattan'] }), name, seed, folds),
  );
  expect(await meanOf(`tuned airs2 on ${name}`, runs)).toBeGreaterThanOrEqual(published - 2);
});
