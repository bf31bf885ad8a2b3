import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rankingCurves, reliabilityCurve, scoreHistogram } from '../../src/evaluation/curves.js';
import { defineMeasure } from '../../src/evaluation/measures/define.js';
import { directionOf } from '../../src/evaluation/measures/descriptions.js';
import { classificationEvidence, confusionEvidence, measureAll } from '../../src/evaluation/measures/evidence.js';
import { averagePrecision, detectionAt, rank, rocAuc } from '../../src/evaluation/ranking.js';
import { summarise } from '../../src/evaluation/summary.js';
import { falseAlarmThreshold, mccThreshold } from '../../src/evaluation/thresholds.js';

const metricsOf = (counts, positive) =>
  measureAll(confusionEvidence({ labels: counts.map((_, label) => `${label}`), counts }, positive));
const near = (values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expect.closeTo(value, 10)]));

test('two-class metrics match a case worked out by hand', () => {
  expect(
    metricsOf(
      [
        [50, 10],
        [5, 35],
      ],
      1,
    ),
  ).toMatchObject(
    near({
      accuracy: 0.85,
      precision: 35 / 45,
      recall: 35 / 40,
      specificity: 50 / 60,
      f1: 70 / 85,
      balancedAccuracy: (35 / 40 + 50 / 60) / 2,
      mcc: 1700 / Math.sqrt(45 * 40 * 60 * 55),
      kappa: (0.85 - 0.51) / 0.49,
      pf: 1 / 6,
      gMean: Math.sqrt((35 / 40) * (50 / 60)),
    }),
  );
});

test('with three classes the averages are macro, and a class never predicted has precision 0', () => {
  expect(
    metricsOf([
      [2, 0, 0],
      [0, 2, 0],
      [1, 1, 0],
    ]),
  ).toMatchObject(near({ precision: 4 / 9, recall: 2 / 3, f1: 1.6 / 3, mcc: 12 / Math.sqrt(24 * 18) }));
});

test('MCC is 0 for a constant prediction, and does not overflow on large counts', () => {
  expect(
    metricsOf(
      [
        [1, 0],
        [1, 0],
      ],
      1,
    ),
  ).toMatchObject({ mcc: 0, precision: null, recall: 0 });
  expect(
    metricsOf(
      [
        [60_000, 20_000],
        [20_000, 60_000],
      ],
      1,
    ).mcc,
  ).toBeCloseTo(0.5, 12);
});

test('AUC is undefined when the truth has one class, and such splits are counted, not averaged as 0', () => {
  const truth = { classes: ['a', 'b'], labels: Int32Array.of(0, 0, 0), positive: 1 };
  const scores = Float64Array.of(0.9, 0.1, 0.5, 0.5, 0.2, 0.8);
  expect(measureAll(classificationEvidence(truth, { scores, predicted: Int32Array.of(0, 0, 1) }))).toMatchObject({
    auc: null,
    recall: null,
    mcc: null,
  });
  expect(summarise([1, null, 0.5])).toEqual({ mean: 0.75, sd: Math.sqrt(0.125), n: 2 });
  expect(summarise([null])).toEqual({ mean: null, sd: null, n: 0 });
});

test('AUC equals the share of pairs that are ordered rightly', () => {
  const rows = fc.array(fc.tuple(fc.integer({ min: -3, max: 3 }), fc.integer({ min: 0, max: 1 })), { maxLength: 40 });
  const property = fc.property(rows, (pairs) => {
    const [low, high] = [0, 1].map((label) => pairs.filter((pair) => pair[1] === label).map(([score]) => score));
    const wins = high.flatMap((a) => low.map((b) => (Math.sign(a - b) + 1) / 2));
    const auc = rocAuc(
      pairs.map(([score]) => score),
      pairs.map(([, label]) => label),
    );
    expect(auc).toEqual(wins.length === 0 ? null : expect.closeTo(wins.reduce((a, b) => a + b) / wins.length, 12));
  });
  fc.assert(property, { seed: 1 });
});

test('MCC and kappa stay within -1 and 1, and ignore which class is called positive', () => {
  const count = fc.integer({ min: 1, max: 1e6 });
  const property = fc.property(count, count, count, count, (a, b, c, d) => {
    const [one, other] = [
      metricsOf(
        [
          [a, b],
          [c, d],
        ],
        1,
      ),
      metricsOf(
        [
          [d, c],
          [b, a],
        ],
        1,
      ),
    ];
    expect(Math.max(Math.abs(one.mcc), Math.abs(one.kappa))).toBeLessThanOrEqual(1);
    expect(other).toMatchObject(near({ mcc: one.mcc, kappa: one.kappa, recall: one.specificity }));
  });
  fc.assert(property, { seed: 1 });
});

test('average precision and detection rates follow the ranking', () => {
  const ranking = rank([0.9, 0.8, 0.7, 0.6, 0.5], [1, 0, 1, 0, 0]);
  expect(averagePrecision(ranking)).toBeCloseTo((1 + 2 / 3) / 2, 12);
  expect([detectionAt(ranking, 0.1), detectionAt(ranking, 1 / 3)]).toEqual([0.5, 1]);
});

test('a false-alarm threshold lets no more than the chosen share of normal scores past', () => {
  const scores = Array.from({ length: 100 }, (_, index) => 100 - index);
  expect([0, 0.05, 0.29].map((rate) => falseAlarmThreshold(scores, rate))).toEqual([100, 96, 72]);
});

test('the MCC threshold lies between separable classes, and is absent for useless scores', () => {
  const labels = Int32Array.of(0, 0, 0, 1, 1);
  expect(mccThreshold(Float64Array.of(0, 0.1, 0.2, 0.3, 0.4), labels, 1)).toBeCloseTo(0.25, 12);
  expect(mccThreshold(new Float64Array(5).fill(0.4), labels, 1)).toBeUndefined();
});

const evidenceOf = (labels, rows) =>
  classificationEvidence(
    { classes: rows[0].map((_, label) => `${label}`), labels: Int32Array.from(labels) },
    {
      scores: Float64Array.from(rows.flat()),
      predicted: Int32Array.from(rows, (row) => row.indexOf(Math.max(...row))),
    },
  );
const twoClasses = (labels, scores) =>
  evidenceOf(
    labels,
    scores.map((score) => [1 - score, score]),
  );
const reviewed = (labels, lines, scores) =>
  measureAll({ ...twoClasses(labels, scores), effort: Float64Array.from(lines) });

test('Popt is 1 for the best order, 0 for the worst and a half for no order', () => {
  const measure = (...scores) => reviewed([1, 1, 0], [16, 16, 64], scores);
  expect(measure(1, 1, 0)).toMatchObject(near({ popt: 1, recallAt20: 0.5, ifa: 0 }));
  expect(measure(0, 0, 1)).toMatchObject(near({ popt: 0, recallAt20: 0, ifa: 1 }));
  expect(measure(0.25, 0.25, 1)).toMatchObject(near({ popt: 0.5, recallAt20: 1 / 3, ifa: 1 / 3 }));
});

test.each([
  ['a module that crosses the budget does not count', [1, 1, 0], [15, 6, 79], [0.9, 0.3, 0.1], 0.5],
  ['one that ends on it does, though 0.07 + 0.13 is above 0.2', [1, 1, 0], [7, 13, 80], [0.9, 0.9, 0.1], 1],
  ['reading stops at the first that does not fit', [1, 1, 0], [30, 1, 69], [0.9, 0.01, 0.1], 0],
  ['two of seven tied modules fit', [1, 0, 0, 0, 0, 0, 0, 0], [8, 8, 8, 8, 8, 8, 8, 44], Array(8).fill(0.5), 2 / 7],
])('recall at 20%% counts whole modules: %s', (_, labels, lines, scores, recall) => {
  expect(reviewed(labels, lines, scores).recallAt20).toBeCloseTo(recall, 12);
});

test('a precision-recall curve starts at recall 0, even when the top score is shared', () => {
  const { precisionRecall } = rankingCurves(rank([1, 1, 1, 0], [1, 1, 0, 1]));
  expect(precisionRecall.slice(0, 2)).toEqual([
    [0, 0.6667],
    [0.6667, 0.6667],
  ]);
});

test('a histogram counts outliers apart, but not a class that merely lies far away', () => {
  const [normal, anomalous] = [0, 50].map((least) => Array.from({ length: 20 }, (_, at) => least + at / 19));
  const histogramOf = (...extra) =>
    scoreHistogram(
      Float64Array.from([...normal, ...anomalous, ...extra]),
      Int32Array.from([...normal.map(() => 0), ...[...anomalous, ...extra].map(() => 1)]),
      [25],
    );
  const none = { normal: 0, anomalous: 0 };
  expect(histogramOf().outliers).toMatchObject({ below: none, above: none });
  const { edges, outliers, ...counts } = histogramOf(1e6, Infinity);
  expect([edges[0], edges.at(-1), counts.anomalous.at(-1)]).toEqual([0, 51, 20]);
  expect(outliers).toMatchObject({ below: none, above: { normal: 0, anomalous: 2, furthest: Infinity } });
});

test('modules are read in order of score per line, in any unit of effort', () => {
  for (const unit of [1, 1e-3]) {
    const lines = [10, 5, 85].map((count) => count * unit);
    expect(reviewed([1, 0, 0], lines, [0.5, 0.3, 0.9])).toMatchObject(near({ recallAt20: 1, ifa: 1 }));
  }
  expect(reviewed([0, 0], [1, 2], [0.1, 0.2])).toMatchObject({ popt: null, recallAt20: null, ifa: null });
});

test('log loss and the Brier score match cases worked out by hand', () => {
  expect(measureAll(twoClasses([1, 0], [0.8, 0.4]))).toMatchObject(
    near({ logLoss: -Math.log(0.8 * 0.6) / 2, brier: (0.04 + 0.16) / 2 }),
  );
  expect(
    measureAll(
      evidenceOf(
        [0, 2],
        [
          [0.5, 0.25, 0.25],
          [1, 0, 0],
        ],
      ),
    ),
  ).toMatchObject(near({ logLoss: -Math.log(0.5e-15) / 2, brier: (0.375 + 2) / 2 }));
});

test('a reliability curve sets each tenth of the probabilities against how often they came true', () => {
  const { probabilities, actual } = twoClasses([0, 1, 1, 1], [0.12, 0.18, 0.95, 1]);
  expect(reliabilityCurve(probabilities, actual, 1)).toEqual([
    { predicted: 0.15, observed: 0.5, count: 2 },
    { predicted: 0.975, observed: 1, count: 2 },
  ]);
});

test("a user's measure is computed where its needs are met, and a faulty one is refused", () => {
  const cost = {
    key: 'cost',
    heading: 'Cost',
    explanation: 'A miss costs ten false alarms.',
    lowerIsBetter: true,
    needs: ['positive'],
    compute: ({ outcomes, positive }) => 10 * outcomes[positive].fn + outcomes[positive].fp,
  };
  const measures = [defineMeasure(cost)];
  expect(measureAll(twoClasses([1, 0, 1], [0.1, 0.9, 0.9]), measures)).toEqual({ cost: 11 });
  expect(measureAll(evidenceOf([0], [[1, 0, 0]]), measures)).toEqual({});
  expect(directionOf('cost')).toBe(-1);
  expect(() => defineMeasure({ ...cost, key: 'mcc' })).toThrow("built-in measure's key");
  expect(() => defineMeasure({ ...cost, needs: ['scores'] })).toThrow('scores');
  expect(() => defineMeasure({ ...cost, lowerisbetter: true })).toThrow('lowerisbetter');
  expect(() => measureAll(twoClasses([1], [1]), [{ ...cost, compute: () => '1' }])).toThrow('number or null');
});
