import { describe, expect, test, vi } from 'vitest';
import { range } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { shapleyValues } from '../../src/evaluation/shapley.js';
import { knnDetector, logistic, majority, repertoire, repertoireDetector } from '../../src/index.js';
import { MODELS } from '../../src/models/registry.js';
import { toFeatures, toTrainingFeatures } from '../../src/preprocess/rows.js';
import { aisbench, aisbenchJson, scratchFile } from '../support/cli.js';
import { command } from '../support/command.js';
import { csvOf } from '../support/samples.js';

const named = (kind) => MODELS.filter((model) => model.kind === kind).map((model) => [model.definition.name, model]);

/** `price` decides the class: about 1,000 or about 5,000. */
function orders(count, seed) {
  const random = new Random(seed);
  const labels = Array.from({ length: count }, (_, row) => (row % 2 ? 'dear' : 'cheap'));
  const rows = labels.map((label) => ({
    weight: random.gaussian(),
    shop: random.chance(0.8) ? 'north' : 'south',
    price: Math.round((label === 'dear' ? 5000 : 1000) + 200 * random.gaussian()),
  }));
  return { rows, labels };
}

const { rows, labels } = orders(120, 1);
const cheap = rows.filter((_, row) => labels[row] === 'cheap');
const dearRow = { weight: 0.3, shop: 'north', price: 5100 };

test('Shapley values are exact for columns that act alone or in pairs, across batches', () => {
  const width = 300;
  const row = Array.from({ length: width }, (_, column) => column);
  const score = ({ rows: count, values }) =>
    Float64Array.from(
      { length: count },
      (_, at) => values[at * width + 1] * values[at * width + 6] + 2 * values[at * width + 9],
    );
  const contrast = { baseline: new Float64Array(width), read: (scores, at) => scores[at] };
  const effects = shapleyValues(toTrainingFeatures([row, row]), [contrast, contrast], score);
  const wanted = row.map((column) => ({ 1: 3, 6: 3, 9: 18 })[column] ?? 0);
  expect([...effects]).toEqual([...wanted, ...wanted]);
});

describe('of many columns', () => {
  /** Explains a weighted sum of a row of ones, and counts the rows that were scored. */
  function explainSum(weights, used) {
    let scored = 0;
    const score = ({ rows: count, values }) => {
      scored += count;
      return Float64Array.from({ length: count }, (_, at) =>
        weights.reduce((total, weight, column) => total + weight * values[at * weights.length + column], 0),
      );
    };
    const contrast = { baseline: new Float64Array(weights.length), read: (scores, at) => scores[at] };
    const effects = shapleyValues(toTrainingFeatures([weights.map(() => 1)]), [contrast], score, used);
    return { found: Object.fromEntries([...effects.entries()].filter(([, effect]) => effect > 0)), scored };
  }

  test.each([100, 1000])('the strongest of %i are found among noise, and measured exactly', (width) => {
    const strong = { 3: 64, 41: 48, 77: 32 };
    const { found, scored } = explainSum(
      Array.from({ length: width }, (_, at) => strong[at] ?? (at % 2 ? 0.25 : -0.25)),
    );
    expect(found).toEqual(strong);
    expect(scored).toBeLessThan(100);
  });

  test('equal effects do not draw the search through them all', () => {
    const { found, scored } = explainSum(new Array(1000).fill(1));
    expect(Object.values(found)).toEqual([1, 1, 1, 1, 1]);
    expect(scored).toBeLessThan(200);
  });

  test('a column that counts only together with two others is found, whichever order shows it', () => {
    // A product of three is credited to the first and last of them in each order, so the orders disagree.
    const width = 200;
    const score = ({ rows: count, values }) =>
      Float64Array.from(
        { length: count },
        (_, at) => values[at * width + 1] * values[at * width + 50] * values[at * width + 90],
      );
    const contrast = { baseline: new Float64Array(width), read: (scores, at) => scores[at] };
    const row = toTrainingFeatures([new Array(width).fill(1)]);
    const effects = shapleyValues(row, [contrast], score);
    expect(effects.filter((effect) => effect > 0)).toHaveLength(3);
    expect(effects).toEqual(shapleyValues(row, [contrast], score, new Set([1, 50, 90])));
  });

  test('those that the model does not use are skipped, and a few that it uses are all measured', () => {
    const weights = Array.from({ length: 100 }, (_, at) => (at < 8 ? 1 + at : 0));
    const { found, scored } = explainSum(weights, new Set([0, 1, 2, 3, 4, 5, 6, 7]));
    expect(Object.values(found)).toEqual(weights.slice(0, 8));
    expect(scored).toBeLessThan(40);
  });

  test.each([repertoire, repertoireDetector])("a row's reasons and cells do not depend on its batch", (factory) => {
    const random = new Random(2);
    const wide = Array.from({ length: 60 }, () => Array.from({ length: 24 }, () => random.gaussian()));
    const model = factory().fit(...(factory === repertoire ? [wide, wide.map(([a, b]) => a > b)] : [wide]));
    const some = wide.slice(0, 6).map((row) => row.map((value) => 2 * value));
    expect(model.reasons(some)).toEqual(some.flatMap((row) => model.reasons([row])));
    expect(model.firingsOf(toFeatures(some, model.columns))).toEqual(some.map((row) => model.explain(row)));
  });
});

describe("the repertoire's updated scores", () => {
  /** Twins make contrasts, and a small `nicheSize` makes paths cross between niches. */
  function wideTable(count, seed) {
    const random = new Random(seed);
    const table = Array.from({ length: count }, () => {
      const values = Array.from({ length: 10 }, () => random.gaussian());
      const twins = values.map((value) => value + 0.3 * random.gaussian());
      return [...values, ...twins, random.pick(['a', 'b', 'c']), random.chance(0.2) ? null : random.gaussian()];
    });
    return { table, classes: table.map(([a, b]) => (a * b > 0.2 ? 'same' : a > 0 ? 'high' : 'low')) };
  }
  const { table, classes } = wideTable(200, 3);
  const fresh = wideTable(6, 4).table;

  /** The strongest effects by their definition, with every step of every order scored afresh. */
  function everyStepScored(model, row) {
    const features = toFeatures([row], model.columns);
    const [{ baseline, read }] = model.contrast(features, model.scoreFeatures(features)).contrasts;
    const random = new Random('shapley');
    const orders = [0, 1].map(() => random.shuffle(range(row.length)));
    const effects = row.map(() => 0);
    for (const order of orders.flatMap((own) => [own, own.toReversed()])) {
      const values = baseline.slice();
      const figure = () => read(model.scoreFeatures({ ...features, values }), 0);
      for (const column of order) {
        effects[column] -= figure() / 4;
        values[column] = features.values[column];
        effects[column] += figure() / 4;
      }
    }
    return Object.fromEntries(effects.map((effect, column) => [model.columns[column].name, effect]));
  }

  test.each(['both', 'none'])('give the effects of scoring every step, with memory=%s', (memory) => {
    const model = repertoire({ memory, nicheSize: 40, cells: 320 }).fit(table, classes);
    const scored = vi.spyOn(model, 'scoreFeatures');
    const reasons = model.reasons(fresh);
    // Only the prediction: no row was left to the search.
    expect(scored.mock.calls.map(([features]) => features.rows)).toEqual([6]);
    for (const [at, row] of fresh.entries()) {
      const wanted = everyStepScored(model, row);
      expect(reasons[at][0].effect).toBeCloseTo(Math.max(...Object.values(wanted)), 3);
      for (const { column, effect } of reasons[at]) expect(effect).toBeCloseTo(wanted[column], 3);
    }
  });

  test.each([
    ['drift', (scores) => scores.map((score, point) => score + point)],
    ['are not numbers', (scores) => scores.with(3, Number.NaN)],
  ])('are not used if they %s', (_, spoil) => {
    const features = toTrainingFeatures([Array.from({ length: 20 }, (_, column) => column + 1)]);
    const score = ({ rows: count, values }) => Float64Array.from({ length: count }, (_, at) => values[at * 20 + 4]);
    const contrast = { baseline: new Float64Array(20), figure: 5, read: (scores, at) => scores[at] };
    const along = (path) => {
      const scores = [0];
      for (const column of path.columns) scores.push(column === 4 ? 5 - scores.at(-1) : scores.at(-1));
      return Float64Array.from(scores);
    };
    const pathScorer = {
      scoresPerRow: 1,
      score: (_rows, _baselines, paths) => paths.map((path) => spoil(along(path))),
    };
    expect(shapleyValues(features, [contrast], score, undefined, pathScorer)).toEqual(new Float64Array(20).with(4, 5));
  });

  test('an enormous value does not spoil the effects', () => {
    const model = repertoire({ nicheSize: 40, cells: 320 }).fit(table, classes);
    const row = fresh[0].with(0, 1e30);
    const [[first]] = model.reasons([row]);
    expect(first.effect).toBeCloseTo(everyStepScored(model, row)[first.column], 3);
  });
});

describe('the deciding column comes first, in the units of the data', () => {
  test.each(named('classifier').filter(([name]) => !['majority', 'size'].includes(name)))(
    'classifier %s',
    (_, factory) => {
      const [[first]] = factory().fit(rows, labels).reasons([dearRow]);
      expect(first).toMatchObject({ column: 'price', value: 5100, rival: 'cheap' });
      expect(Math.abs(first.expected - 1000)).toBeLessThan(100);
    },
  );

  test.each(named('table-detector'))('detector %s', (_, factory) => {
    const [[first]] = factory().fit(cheap).reasons([dearRow]);
    expect(first).toMatchObject({ column: 'price', value: 5100 });
    expect(Math.abs(first.expected - 1000)).toBeLessThan(400);
  });
});

test('a new category and a missing value are named as they were given', () => {
  const [[shop], [price]] = knnDetector()
    .fit(cheap)
    .reasons([
      { weight: 0, shop: 'moon', price: 1000 },
      { weight: 0, shop: 'north', price: null },
    ]);
  expect(shop).toMatchObject({ column: 'shop', value: 'moon', expected: 'north' });
  expect(price).toMatchObject({ column: 'price', value: null });
});

test("a row's reasons do not depend on its batch, and a model that reads no column gives none", () => {
  const model = logistic().fit(rows, labels);
  expect(model.reasons(rows.slice(0, 5))).toEqual(rows.slice(0, 5).flatMap((row) => model.reasons([row])));
  expect(model.reasons([])).toEqual([]);
  expect(majority().fit(rows, labels).reasons([dearRow])).toEqual([[]]);
});

test('predict --explain words the reasons, and places cells in the units of the data', async () => {
  const [data, model] = [scratchFile('orders.csv', csvOf({ rows, labels })), scratchFile('model.json', '')];
  await command(['train', data, '-m', 'ainet', '-o', model, '--force']);
  const input = 'weight,shop,price\n0.3,north,5100\n';
  expect(aisbench(['predict', model, '--explain'], { input }).stdout).toMatch(/,price = 5100 \(cheap: \d{3,4}\)/);
  const [{ cells }] = aisbenchJson(['predict', model, '--explain'], { input });
  expect(cells[0].at.shop).toBe('north');
  expect(Math.abs(cells[0].at.price - 5000)).toBeLessThan(600);
});
