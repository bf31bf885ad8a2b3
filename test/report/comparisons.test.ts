import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { compareModels } from '../../src/report/comparisons.js';
import { around, dataset, orderedStudy, result, studyOf } from './studies.js';

const names = (count) => Array.from({ length: count }, (_, index) => `d${index}`);

function within(valuesByModel, overrides = {}) {
  const results = Object.entries(valuesByModel).map(([label, values]) => result('d', label, values));
  return compareModels(studyOf([dataset('d', overrides)], results)).withinDatasets[0];
}

describe('on one data set', () => {
  const clear = { a: around(0.9, 'a'), b: around(0.5, 'b') };

  test('the words separate a real lead from one that may be chance, and never call models equal', () => {
    const { verdict } = within({ ...clear, c: around(0.885, 'c') });
    expect(verdict).toMatch(/significantly better than b \(.*Holm/);
    expect(verdict).toMatch(/cannot be told apart from [ac], which does not show that they are equal/);
  });

  test('nothing is claimed from splits that all test the same data', () => {
    expect(within(clear, { variesTestData: false })).toMatchObject({
      standings: [],
      verdict: expect.stringContaining('chance'),
    });
  });

  test('a lead that never varies gets no p-value of 0', () => {
    const { standings, verdict } = within({ a: [0.9, 0.8], b: [0.89, 0.79] });
    expect(standings[1].test).toBeNull();
    expect(verdict).not.toContain('significantly');
  });

  test('an interval stops at 100%, and a tie for the lead is called a tie', () => {
    const values = [1, 1, 0.9];
    const { standings, verdict } = within({ a: values, b: values });
    expect(standings[0].interval).toEqual([expect.closeTo(0.801, 3), 1]);
    expect(verdict).toMatch(/^a shares the best mean accuracy/);
  });

  test('only splits where both models are defined are paired', () => {
    const { standings } = within({ a: [0.9, null, 0.8, 0.7], b: [0.5, 0.1, null, 0.5] });
    expect(standings[1].difference).toBeCloseTo(-0.3);
  });

  test('among 12 equally good models, a difference is claimed in under 5% of studies', () => {
    const random = new Random(1, 'equal models');
    const noise = () => Array.from({ length: 10 }, () => random.gaussian());
    const verdicts = names(400).map(
      () => within(Object.fromEntries(names(12).map((label) => [label, noise()])), { testTrainRatio: 0 }).verdict,
    );
    expect(verdicts.filter((verdict) => verdict.includes('significantly')).length).toBeLessThan(20);
  });
});

describe('across data sets', () => {
  const across = (study) => compareModels(study).acrossDatasets;

  test("two models get Wilcoxon's test, which needs six data sets", () => {
    const verdict = (count) => across(orderedStudy(names(count), { a: 0.9, b: 0.5 }))[0].verdict;
    expect(verdict(5)).toContain('cannot be told apart from b (Wilcoxon signed-rank test, p = 0.063)');
    expect(verdict(6)).toContain('significantly better than b (Wilcoxon signed-rank test, p = 0.031)');
  });

  test('a study that is too small for its reference says how many data sets it needs', () => {
    const study = (count) => ({ ...orderedStudy(names(count), { a: 0.9, b: 0.7, c: 0.5 }), reference: 'a' });
    expect(across(study(6))[0].verdict).toContain('that takes 7.');
    expect(across(study(7))[0].verdict).toMatch(/b and c are significantly worse\.$/);
  });

  test("more get Friedman's test, and Nemenyi's only if that finds a difference", () => {
    const verdict = (count) => across(orderedStudy(names(count), { a: 0.9, b: 0.7, c: 0.5 }))[0].verdict;
    expect(verdict(2)).toContain('cannot be told from chance (Friedman test, p = 0.135)');
    expect(verdict(8)).toMatch(/better than c \(Nemenyi.* 1\.17\)\. It cannot be told apart from b/);
    expect(verdict(8)).toContain("The tests disagree on b: by Wilcoxon's");
    expect(verdict(6)).not.toContain('disagree');
  });

  test('only the same task and metric are compared, over models with a full result on every data set', () => {
    const study = orderedStudy(names(5), { a: 0.9, b: 0.7, c: 0.6, d: 0.5 });
    study.datasets[3].task = 'detection';
    study.datasets[4].rankBy = 'mcc';
    study.results[2].errors = ['one job failed'];
    study.results.splice(7, 1);
    expect(across(study)).toMatchObject([
      { datasets: names(3), models: [{ label: 'a' }, { label: 'b' }], leftOut: ['c', 'd'] },
    ]);
  });
});

test('where lower is better, the lowest model leads', () => {
  const study = orderedStudy(names(6), { high: 0.9, low: 0.1 });
  for (const own of study.datasets) own.rankBy = 'pf';
  for (const { metrics, details } of study.results) [metrics.pf, details.splits.pf] = [metrics.f1, details.splits.f1];
  const { withinDatasets, acrossDatasets } = compareModels(study);
  expect(withinDatasets[0].verdict).toMatch(/^low has .* significantly better than high/);
  expect(withinDatasets[0].standings[0].scottKnottGroup).toBe(1);
  expect(acrossDatasets[0].pairs).toMatchObject([{ model: 'low', wins: 6, losses: 0 }]);
});

describe('the same test data counts once', () => {
  test('repeats of the same folds are no more certain than one', () => {
    const once = { a: around(0.9, 'a'), b: around(0.87, 'b') };
    const tenTimes = (values) => Array.from({ length: 10 }, () => values).flat();
    const repeated = within({ a: tenTimes(once.a), b: tenTimes(once.b) }, { testSets: tenTimes([...once.a.keys()]) });
    expect(repeated.standings[1].test.p).toBeCloseTo(within(once).standings[1].test.p, 12);
  });

  test('a data set under several names is one data set', () => {
    const across = (checksumOf) => {
      const datasets = names(8).map((name, at) => dataset(name, { checksum: checksumOf(at) }));
      const results = names(8).flatMap((name) => [result(name, 'a', [0.9, 0.8]), result(name, 'b', [0.7, 0.6])]);
      return compareModels(studyOf(datasets, results)).acrossDatasets[0];
    };
    expect(across(String)).toMatchObject({ distinct: 8, pairs: [{ wins: 8, wilcoxonP: 2 / 2 ** 8 }] });
    expect(across((at) => String(at % 2))).toMatchObject({ distinct: 2, pairs: [{ wins: 2, wilcoxonP: 0.5 }] });
  });
});

test("Cliff's delta needs only one figure for each data set", () => {
  const scores = { a: [0.9, 0.5, 0.8, 0.4], b: [0.91, 0.49, 0.81, 0.39], c: [0.6, 0.1, 0.45, 0.2] };
  const datasets = names(4).map((name) => dataset(name, { variesTestData: false }));
  const results = Object.entries(scores).flatMap(([label, own]) =>
    own.map((score, at) => result(`d${at}`, label, [score])),
  );
  const [{ pairs }] = compareModels(studyOf(datasets, results)).acrossDatasets;
  expect(pairs.find(({ model, other }) => model === 'a' && other === 'c')).toMatchObject({
    cliffsDelta: (13 - 3) / 16,
    magnitude: 'large',
  });
  expect(pairs[0]).toMatchObject({ cliffsDelta: 0, magnitude: 'negligible' });
});

describe('Scott-Knott ranks', () => {
  /** Data sets and splits differ in difficulty, and each model adds its skill and noise of its own. */
  function noisyStudy(seed, skills, datasets) {
    const random = new Random(seed, 'study');
    const results = names(datasets).flatMap((name) => {
      const difficulty = around(0.7 + 0.1 * random.gaussian(), `${seed} ${name}`, 0.03);
      const splitsOf = (skill) => difficulty.map((level) => level + skill + 0.03 * random.gaussian());
      return skills.map((skill, model) => result(name, `m${model}`, splitsOf(skill)));
    });
    return compareModels(
      studyOf(
        names(datasets).map((name) => dataset(name)),
        results,
      ),
    );
  }
  const ranksOf = (models) => models.map(({ scottKnottGroup }) => scottKnottGroup);
  const seeds = Array.from({ length: 200 }, (_, seed) => seed);

  test.each([2, 4, 13])('part %i equally good models in at most 10%% of 200 studies', (models) => {
    const studies = seeds.map((seed) => noisyStudy(seed, Array(models).fill(0), 8));
    const countSplit = (modelsOf) => studies.filter((study) => ranksOf(modelsOf(study)).includes(2)).length;
    expect(countSplit(({ acrossDatasets }) => acrossDatasets[0].models)).toBeLessThanOrEqual(20);
    expect(countSplit(({ withinDatasets }) => withinDatasets[0].standings)).toBeLessThanOrEqual(20);
  });

  test('part a clearly worse model from twelve others on eight data sets, and none on five', () => {
    const skills = [...Array(12).fill(0), -0.2];
    const { acrossDatasets, withinDatasets } = noisyStudy(1, skills, 8);
    expect(ranksOf(acrossDatasets[0].models)).toEqual([...Array(12).fill(1), 2]);
    expect(ranksOf(withinDatasets[0].standings)).toEqual([...Array(12).fill(1), 2]);
    expect(new Set(ranksOf(noisyStudy(1, skills, 5).acrossDatasets[0].models))).toEqual(new Set([1]));
  });

  test('need a significant test as well as an effect, and an effect as well as a test', () => {
    const ranks = (a, b) => ranksOf(within({ a, b }).standings);
    expect(ranks([0.9, 1, 0.8, 0.95], [0.95, 0.8, 0.85, 0.85])).toEqual([1, 1]);
    const spread = around(0.7, 'spread', 0.1);
    expect(
      ranks(
        spread,
        around(0, 'gap', 0.0001).map((gap, at) => spread[at] - 0.002 - gap),
      ),
    ).toEqual([1, 1]);
  });

  test('part models whose difference never varies, given splits enough', () => {
    const ranks = (splits) => ranksOf(within({ a: Array(splits).fill(1), b: Array(splits).fill(0.5) }).standings);
    expect([ranks(10), ranks(3)]).toEqual([
      [1, 2],
      [1, 1],
    ]);
  });
});

test('every measure that was asked for is tested, the ranking one first', () => {
  const study = orderedStudy(names(6), { a: 0.9, b: 0.5 });
  for (const own of study.datasets) own.askedMetrics = ['accuracy', 'pf'];
  for (const { metrics, details } of study.results) [metrics.pf, details.splits.pf] = [metrics.f1, details.splits.f1];
  const { withinDatasets, acrossDatasets } = compareModels(study);
  expect(withinDatasets.map(({ metric, standings }) => metric + standings[0].label)).toEqual([
    ...Array(6).fill('accuracya'),
    ...Array(6).fill('pfb'),
  ]);
  expect(acrossDatasets.map(({ verdict }) => verdict.split(' over ')[0])).toEqual([
    'a has the best mean rank by accuracy',
    'b has the best mean rank by pf',
  ]);
});

describe('a reference', () => {
  const study = orderedStudy(names(8), { a: 0.9, 'b:k=3': 0.7, c: 0.7, d: 0.5 });

  test('is what each model is tested against, with a correction for those tests alone', () => {
    const {
      withinDatasets: [{ standings, verdict }],
      acrossDatasets: [{ pairs }],
    } = compareModels({ ...study, reference: 'b' });
    expect(standings[0].difference).toBeCloseTo(0.2, 1);
    expect(standings.find(({ label }) => label === 'b:k=3').test).toBeNull();
    expect(verdict).toMatch(
      /reference, b:k=3 .*: a is significantly better; d is significantly worse; c cannot be told/,
    );
    expect(pairs.map(({ model, other }) => model + other)).toEqual(['ab:k=3', 'cb:k=3', 'db:k=3']);
    expect(pairs[0].adjustedP).toBeCloseTo((3 * 2) / 2 ** 8, 12);
  });

  test('gives way to the leader where it has no result, and the words say so', () => {
    const [within] = compareModels({ ...study, reference: 'e' }).withinDatasets;
    expect(within.verdict).toMatch(/^a has .* The reference, e, has no full result here\.$/);
  });
});

test('each protocol has its own comparison, also where only the data shows that there were several', () => {
  const protocolsOf = (aboutOf) => {
    const study = orderedStudy(names(4), { a: 0.9, b: 0.5 });
    study.datasets.forEach((own, at) => void Object.assign(own, aboutOf(at)));
    return compareModels(study).acrossDatasets.map(({ protocol }) => protocol);
  };
  const protocol = (at) => (at < 2 ? 'folds' : 'holdout');
  expect(protocolsOf((at) => ({ protocol: protocol(at), askedProtocol: protocol(at) }))).toEqual(['folds', 'holdout']);
  expect(protocolsOf((at) => ({ protocol: protocol(at), checksum: String(at % 2) }))).toEqual(['folds', 'holdout']);
  expect(protocolsOf((at) => ({ protocol: protocol(at) }))).toEqual(['folds or holdout']);
});
