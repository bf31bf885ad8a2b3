import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { reconstruct } from '../../src/models/repertoire/table-detector/reconstruction.js';
import { repertoireDetector } from '../../src/models/repertoire/table-detector/repertoire.js';
import { gaussianRows } from '../support/plain-rows.js';
import { pointsOf } from '../support/points.js';

const close = (values, digits = 3) => values.map((value) => expect.closeTo(value, digits));

describe('locally linear reconstruction', () => {
  // From the point, the neighbours lie at (-1, 2) and (3, 2).
  const offsets = Float64Array.of(-1, 2, 3, 2);

  test('finds the nearest point on the line through two neighbours', () => {
    const { weights, residuals, localityCost } = reconstruct(offsets, 2, { locality: 0, ridge: 1e-6 });
    expect([...weights, ...residuals, localityCost]).toEqual(close([0.75, 0.25, 0, 2, 0]));
  });

  test('gives the plain mean under a vast ridge', () => {
    expect([...reconstruct(offsets, 2, { locality: 0, ridge: 1e15 }).residuals]).toEqual(close([1, 2], 6));
  });

  test('charges for leaning on distant neighbours', () => {
    // The penalised Gram matrix is [[10, 1], [1, 26]].
    const { weights, localityCost } = reconstruct(offsets, 2, { locality: 1, ridge: 1e-6 });
    expect([...weights, localityCost]).toEqual(close([25 / 34, 9 / 34, (5 * 25 ** 2 + 13 * 9 ** 2) / 34 ** 2]));
  });
});

describe('the repertoire detector', () => {
  const related = gaussianRows(400, 3).map(([a, b, noise]) => [a, b, a + b + noise / 50, a - b, 2 * a + b]);

  test('flags usual values that break a relation between columns', () => {
    const rows = [0, 1].map((error) => [0.5, -0.5, error, 1, 0.5]);
    expect(repertoireDetector().fit(related).predict(rows)).toEqual([false, true]);
  });

  function effectsOn(rows, row, levels) {
    const { definition, params } = repertoireDetector();
    const matrix = (values) => ({ ...pointsOf(values), ...(levels && { levels: Int32Array.from(levels) }) });
    return definition.columnEffects(definition.fit(matrix(rows), params, new Random(1)))(matrix([row]));
  }

  test.each([2, 1e9])('blames only the column that was set to %d, and says what belongs there', (wrong) => {
    const { effects, expected } = effectsOn(related, [0.5, -0.5, 0, wrong, 0.5]);
    expect([...effects]).toEqual(close([0, 0, 0, 1, 0], 1));
    expect([...expected]).toEqual(close([0.5, -0.5, 0, 1, 0.5], 1));
  });

  test('expects the category that the other columns imply', () => {
    const rows = related.map((row) => [...row, Number(row[0] > 0)]);
    const { effects, expected } = effectsOn(rows, [1, 0, 1, 1, 2, 0], [0, 0, 0, 0, 0, 2]);
    expect(effects[5]).toBeGreaterThan(0.9);
    expect(expected[5]).toBe(1);
  });

  test('cells see their share of the features, and those that explain a row see what is wrong with it', () => {
    const model = repertoireDetector({ lineages: 16, featureShare: 0.5, lineageSize: 30 }).fit(gaussianRows(50, 12));
    const { count, centres } = model.cells;
    expect(count).toBe(16 * 30);
    expect(centres.filter(Number.isNaN)).toHaveLength(count * 6);
    const firings = model.explain(Array.from({ length: 12 }, (_, feature) => (feature === 7 ? 50 : 0)));
    expect(firings).toHaveLength(3);
    for (const { cell } of firings) expect(centres[cell * 12 + 7]).not.toBeNaN();
  });
});

test('once a wrong category is left out, it has no say among tied cells', () => {
  const random = new Random(5);
  const letters = ['a', 'b', 'c', 'd'];
  const noise = () => Array.from({ length: 8 }, () => random.pick(letters));
  const normal = Array.from({ length: 800 }, (_, row) => [...new Array(3).fill(letters[row % 4]), ...noise()]);
  const model = repertoireDetector().fit(normal);
  // What the second reason explains of the error that the first leaves.
  const shares = Array.from({ length: 20 }, noise).map((rest) =>
    model
      .reasons(['b', 'c', 'd'].map((wrong) => [wrong, 'a', 'a', ...rest]))
      .filter(([first, second]) => first.column === 'x1' && second)
      .map(([first, second]) => second.effect / (1 - first.effect)),
  );
  const compared = shares.filter(({ length }) => length > 1);
  expect(compared.length).toBeGreaterThan(3);
  for (const own of compared) expect(own).toEqual(close(own.map(() => own[0])));
});
