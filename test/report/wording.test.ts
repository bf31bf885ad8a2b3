import { describe, expect, test } from 'vitest';
import { summarise } from '../../src/evaluation/summary.js';
import { clusteringText } from '../../src/report/clustering.js';
import { simulationFiles, studyFiles } from '../../src/report/files.js';
import { verdicts } from '../../src/report/risk/text.js';
import { comparisonCautions } from '../../src/report/simulation.js';
import { outcomeTable } from '../../src/report/tables/outcomes.js';
import { around, byPath, dataset, drawable, orderedStudy, result, simulationOf, studyOf, textsOf } from './studies.js';

const pageOf = async (study) =>
  byPath(await studyFiles(study))
    ['report.html'].replace(/<(style|script|svg|nav).*?<\/\1>|<[^>]*>/gs, ' ')
    .replace(/\s+/g, ' ');

describe("a study's page", () => {
  test('counts data under several protocols once, and gives each line its protocol', async () => {
    const study = orderedStudy(['iris', 'iris (2)'], { a: 0.9 });
    expect(await pageOf(study)).toMatch(/1 model on 2 data sets, by .* iris a has accuracy \S+ iris \(2\) /);
    Object.assign(study.datasets[1], { checksum: study.datasets[0].checksum, protocol: '30% holdout' });
    expect(await pageOf(study)).toMatch(
      /on 1 data set under 2 protocols, .* iris \(2\) a has accuracy \S+ 30% holdout\./,
    );
  });

  test('speaks of several splits only where there are several', async () => {
    const pageFor = (values) => pageOf(studyOf([dataset('d')], [result('d', 'a', values, drawable())]));
    expect(await pageFor([0.9, 0.8, 0.7])).toContain('ROC curves SVG From the predictions of 3 splits together.');
    const single = await pageFor([0.9]);
    expect(single).toContain('ROC curves SVG From one set of test predictions.');
    expect(single).not.toMatch(/splits together|Means over/);
  });

  test('names the models that a chart of cells has no place for', async () => {
    const results = [null, 5, 50].map((cells, at) => result('d', 'abc'[at], [0.9 - at / 10], { cells }));
    expect(await pageOf(studyOf([dataset('d')], results))).toContain('It has no place for a, with no cells kept.');
  });

  test('explains the parameters that were set, with the initials that a chart gives them', async () => {
    const results = [0.1, 0.2].map((clonalFactor) => {
      const params = { clonalFactor, remainderRatio: 0.5, generations: 10 };
      return result('d', `clonalg:clonalFactor=${clonalFactor},remainderRatio=0.5`, around(0.9, clonalFactor), {
        params,
        details: { given: { clonalFactor, remainderRatio: 0.5 } },
      });
    });
    const words = await pageOf(studyOf([dataset('d')], results));
    expect(words).toMatch(/ clonalFactor \(cF\) Parameter of clonalg: \w.* remainderRatio \(rR\) Parameter of clonalg/);
    expect(words).not.toContain('generations Parameter');
  });
});

describe('a simulation', () => {
  test('warns that its variants are compared without a test, or on one seed', () => {
    const compared = simulationOf(['a', 'b']);
    expect(comparisonCautions(compared)).toEqual([expect.stringContaining('No difference here is tested')]);
    expect(comparisonCautions({ runs: compared.runs.slice(0, 2) })).toEqual([expect.stringContaining('one run')]);
    expect(comparisonCautions(simulationOf([undefined]))).toEqual([]);
  });

  test.each([
    [{ a: [0.01985], b: [0.002232] }, ['0.01985', '0.00223']],
    [{ a: [4.254, 4.254 + 1e-11], b: [4.2, 4.3] }, ['4.254 ± 0.000', '4.250 ± 0.071']],
    [{ a: [20000, 20000], b: [64, 64] }, ['20,000 ± 0', '64 ± 0']],
    [{ a: [64000, 66001] }, ['65,001 ± 1,415', '64,000', '66,001']],
  ])('gives a row of outcomes one number of decimals: %j', (values, expected) => {
    const runs = Object.entries(values).flatMap(([variant, own]) =>
      own.map((x, seed) => ({ seed, variant, outcome: { x } })),
    );
    const [[, ...cells]] = outcomeTable({ scenario: 'flu', runs }).rows;
    expect(cells.map(({ text, sd }) => (sd ? `${text} ± ${sd}` : text))).toEqual(expected);
  });

  test('does not call the range of three runs a band of percentiles', async () => {
    const page = byPath(await simulationFiles(simulationOf(['a'])))['report.html'];
    expect(page).toContain('The mean of 3 runs, in a band from the least to the most.');
  });

  test("has a legend for a variant, and none that only repeats a series' key", async () => {
    const textsFor = async (variant) =>
      textsOf(byPath(await simulationFiles(simulationOf([variant])))['charts/virions.svg']);
    expect(await textsFor('treated')).toContain('treated');
    expect((await textsFor(undefined)).filter((text) => text === 'virions')).toHaveLength(1);
  });
});

test('a clustering is judged against chance, and one cluster is not judged', () => {
  const agreement = { purity: 0.9, adjustedRandIndex: 0.01 };
  const textFor = (clusters) => clusteringText({ assignments: Array(10), cells: Array(4), clusters, agreement });
  expect(textFor([{ rows: 6 }, { rows: 4 }])).toMatch(/2 clusters of 6 and 4 rows\. .* is 0\.010, where 0 is chance/);
  expect(textFor([{ rows: 10 }])).toMatch(/^The network has 4 cells for 10 rows, all in one cluster\./);
});

test.each([
  [[1, 2, 3, 4, 5, 6, 7, 8], /higher at 8 of 8 dates\.$/],
  [[9, -5, 8, -4, 7, 1, 2, -3], /higher at 5 of 8 dates\. The lead in AUC and recall may be chance/],
  [[5, 6, 7], /may be chance/],
  [[-1, -2, 1], /the model does no better than size here\.$/],
])('a backtest with gains of %j points over size says how far to trust them', (gains, expected) => {
  const results = [gains, gains.map(() => 0)].map((own) => {
    const values = own.map((gain) => 0.5 + gain / 100);
    const summary = summarise(values);
    return { metrics: { auc: summary, recallAt20: summary }, splits: { auc: values, recallAt20: values } };
  });
  expect(verdicts({ model: 'logistic', backtest: { snapshots: gains, results } })[0]).toMatch(expected);
});
