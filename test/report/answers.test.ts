import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { summarise } from '../../src/evaluation/summary.js';
import { answersOf, answerText, intrusionsText } from '../../src/report/answers.js';
import { compareModels } from '../../src/report/comparisons.js';
import { studyFiles } from '../../src/report/files.js';
import { formatStudy } from '../../src/report/study.js';
import { around, byPath, dataset, explainedStudy, failed, orderedStudy, result, studyOf } from './studies.js';

const answerOf = (study) => answersOf(study, compareModels(study))[0];
const studyFrom = (valuesByModel, overrides = {}) =>
  studyOf(
    [dataset('d', overrides)],
    Object.entries(valuesByModel).map(([label, values]) => result('d', label, values, { baseline: label === 'base' })),
  );

describe("a data set's line", () => {
  test.each([
    [
      { a: [0.9, 0.92, 0.91], base: [0.5, 0.51, 0.52] },
      'a leads with accuracy 91.0%, 40.0 points ahead of base (baseline).',
      'significant',
    ],
    [{ a: [0.9, 0.7], b: [0.7, 0.88] }, 'a leads with accuracy 80.0%, 1.0 points ahead of b.', 'may be chance'],
    [{ a: [0.9, 0.7], b: [0.7, 0.8999] }, 'a leads with accuracy 80.0%, under 0.1 points ahead of b.', 'may be chance'],
    [{ a: [0.9], b: [0.8] }, 'a leads with accuracy 90.0%, 10.0 points ahead of b.', 'not tested'],
    [
      { a: [0.9], b: [0.9], c: [0.9], d: [0.9], e: [0.1] },
      'a, b and 2 more share the lead, with accuracy 90.0%.',
      'tied',
    ],
    [
      { a: [0.9], b: [0.9], c: [0.9], base: [0.9] },
      'a, base (baseline) and 2 more share the lead, with accuracy 90.0%.',
      'tied',
    ],
    [{ a: [0.9] }, 'a has accuracy 90.0%.', undefined],
  ])('for %j', (values, text, certainty) => {
    const answer = answerOf(studyFrom(values));
    expect([answerText(answer), answer.lead?.certainty]).toEqual([text, certainty]);
  });

  test('calls no lead significant while a rival further down may be as good', () => {
    const close = { a: around(0.9, 'a', 0.001), b: around(0.88, 'b', 0.001) };
    expect(answerOf(studyFrom(close)).lead.certainty).toBe('significant');
    const erratic = [1, 0.6, 1, 0.7, 1, 0.9, 1, 0.6, 1, 0.9];
    expect(answerOf(studyFrom({ ...close, erratic })).lead.certainty).toBe('may be chance');
  });

  test('gives a lead above 0 where lower is better', () => {
    const study = studyFrom({ a: [0.2], b: [0.5] }, { rankBy: 'logLoss', variesTestData: false });
    for (const { metrics } of study.results) metrics.logLoss = metrics.f1;
    expect(answerText(answerOf(study))).toBe('a leads with log loss 0.200, 0.300 ahead of b.');
  });

  test('lets no model lead that failed on some split', () => {
    const study = studyOf([dataset('d')], [result('d', 'a', [1], { errors: ['out of cheese'] }), failed('d', 'b')]);
    expect(answerText(answerOf(study))).toBe('No model has a full result for accuracy.');
  });

  test('says what the leader of a stream did, in units', () => {
    const study = studyFrom({ a: [0.8] });
    expect(intrusionsText(answerOf(study))).toEqual([]);
    const add = (metrics) => {
      for (const [key, value] of Object.entries(metrics)) study.results[0].metrics[key] = summarise([value]);
      return intrusionsText(answerOf(study))[0];
    };
    expect(add({ falseAlarmsPer1000: 12.345, detectionDelay: 2 })).toBe(
      'a flagged 80.0% of the non-self events, with 12.3 false alarms in 1,000 events. Its mean delay, in events, was 2.',
    );
    expect(add({ falseAlarmsPerDay: 4, intrusionsFound: 6 / 7 })).toContain('4 false alarms a day. It found 85.7% of');
  });
});

describe('the terminal', () => {
  test('names every model of a tie, in the summary and in the verdict', async () => {
    const study = studyFrom({ a: [0.9, 0.7], base: [0.7, 0.9], c: [0.1, 0.2] });
    expect(await formatStudy(study, 'table', { isSummary: true })).toMatch(/^d +a and base \* .* tied\n\* Baseline/m);
    expect(await formatStudy(study, 'table')).toContain('a shares the best mean accuracy with base.');
  });

  test('shows thresholds, what a search chose and the columns that matter', async () => {
    const text = await formatStudy(explainedStudy(), 'table');
    expect(text).toMatch(/^first +1\.25 +5\.0 +10\.0 +80\.0$/m);
    expect(text).toMatch(/^first +k=3 +2 of 3\nfirst +k=5 +1 of 3$/m);
    expect(text).toMatch(/how much worse accuracy gets when a column is shuffled, in points\nColumn +first +second/);
    expect(text).toMatch(/^width +30\.0 ± 2\.0 +1\.0 ± 2\.0\nheight +1\.0 ± 2\.0 +30\.0 ± 2\.0$/m);
  });

  test('says when support counts a row more than once', async () => {
    const textFor = (details) => formatStudy(studyOf([dataset('d')], [result('d', 'a', [1, 1], { details })]), 'table');
    expect(await textFor({ testsPerRow: 3 })).toContain('each row was tested 3 times');
    expect(await textFor({ testsPerRow: 1 })).not.toContain('Counts are');
  });

  test('gives each of 100 data sets a line in two tables, and keeps every warning', async () => {
    const names = Array.from({ length: 100 }, (_, at) => `project-${at}`);
    const study = orderedStudy(names, { 'naive-bayes:threshold=mcc': 0.9, 'random-forest:trees=500': 0.8, knn: 0.7 });
    for (const at of [3, 7]) study.datasets[at].cautions = ['The target is a guess.'];
    study.results.push(failed('project-9', 'mine'));
    study.passedOver = [{ name: 'tiny', reason: 'too few rows.' }];
    const text = await formatStudy(study, 'table');
    const lines = text.split('\n');
    expect(lines.filter((line) => line.startsWith('project-50 '))).toEqual([
      expect.stringMatching(/naive-bayes:threshold=mcc +\d\d\.\d +\d+\.\d +significant$/),
      expect.stringMatching(/^project-50( +\d\d\.\d){3}$/),
    ]);
    expect(lines.length).toBeLessThan(250);
    expect(lines.filter(({ length }) => length > 100)).toEqual([]);
    expect(lines).toEqual(
      expect.arrayContaining([
        'project-3 and project-7: The target is a guess.',
        'project-9: mine failed in 1 job: out of cheese',
        'Passed over tiny: too few rows.',
      ]),
    );
    expect((await formatStudy(study, 'md')).match(/### Leaderboard/g)).toHaveLength(100);
  });
});

test("the summary's own file has the cautions too", async () => {
  const files = byPath(await studyFiles(explainedStudy()));
  expect(files['tables/summary.md']).toContain('The anomalies are staged.');
});

test('every format shows a caution beside the figures', async () => {
  for (const format of ['table', 'md', 'latex', 'json'])
    expect(await formatStudy(explainedStudy(), format), format).toContain('The anomalies are staged.');
  expect(parse(await formatStudy(explainedStudy(), 'csv'), { columns: true })[0].cautions).toBe(
    'The anomalies are staged.',
  );
});
