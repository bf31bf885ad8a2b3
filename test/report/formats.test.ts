import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { formatSimulation } from '../../src/report/simulation.js';
import { formatStudy } from '../../src/report/study.js';
import { around, awkwardStudy, dataset, failed, orderedStudy, result, simulationOf, studyOf } from './studies.js';

const alone = (...results) => studyOf([dataset('d')], results);
const widest = (text) => Math.max(...text.split('\n').map(({ length }) => length));

describe('the terminal table', () => {
  test('shows the protocol, means with their sd, cells, time and which models are baselines', async () => {
    const study = alone(result('d', 'airs2', [0.9, 1]), result('d', 'knn', [0.7, 0.8], { baseline: true }));
    const text = await formatStudy(study, 'table');
    expect(text).toMatch(/^d: 10-fold stratified cross-validation\n/);
    expect(text).toMatch(/^airs2 +95\.0 ?± ?7\.1 .* 0\.950 ?± ?0\.071 +46 +5\.0 ms$/m);
    expect(text).toMatch(/^knn \* +75\.0/m);
    expect(text).toMatch(/^no +45 +5$/m);
    expect(text).toMatch(/^yes +90\.0 +80\.0 +84\.7 +50$/m);
  });

  test('fits 100 columns with long labels and 26 classes, and loses no column', async () => {
    const classes = Array.from({ length: 26 }, (_, index) => `a class with a long name ${index}`);
    const label = 'clonalg:clonalFactor=0.1,remainderRatio=0.1,generations=100';
    const text = await formatStudy(alone(result('d', label, around(0.5, 'a', 0.3), { classes })), 'table');
    expect(widest(text)).toBeLessThanOrEqual(100);
    expect(text).toContain(label);
    expect(text.match(/ 45\b/g)).toHaveLength(26);
  });

  test('lines up names in wide characters', async () => {
    const text = await formatStudy(alone(result('d', 'knn', [1], { classes: ['欠陥あり', 'no'] })), 'table');
    expect(text).toContain('欠陥あり        45   5\nno               5  45');
  });

  test('gives n where a metric was undefined on some splits', async () => {
    const partial = result('d', 'knn', [0.5, 0.6, 0.7]);
    partial.metrics.precision = { mean: 0.25, sd: 0.1, n: 2 };
    const text = await formatStudy(alone(partial), 'table');
    expect(text).toMatch(/25\.0 ?± ?10\.0†/);
    expect(text).toContain('precision of knn (n = 2)');
  });

  test('shows a failed model as failed, with the reason and no figures', async () => {
    const text = await formatStudy(alone(result('d', 'knn', [0.5, 0.6]), failed('d', 'mine')), 'table');
    expect(text).toMatch(/^mine \(failed\)$/m);
    expect(text).toContain('mine failed in 1 job: out of cheese');
  });

  test('has a confusion matrix for each of a few results, and otherwise for the best of each data set', async () => {
    const matrices = async (names) =>
      (await formatStudy(orderedStudy(names, { a: 0.9, b: 0.8 }), 'table')).match(/(?<=Confusion matrix of )\w/g);
    expect(await matrices(['x'])).toEqual(['a', 'b']);
    expect(await matrices(['x', 'y', 'z'])).toEqual(['a', 'a', 'a']);
  });

  test("ends in mean ranks, with each model's wins, ties, losses and Cliff's delta against the first, and its Scott-Knott rank", async () => {
    const text = await formatStudy(orderedStudy([...'uvwxyz'], { a: 0.9, b: 0.5 }), 'table');
    expect(text).toMatch(/^b +2\.00 +\d\d\.\d +0\/0\/6 +-1\.00 large +0\.031 +2$/m);
  });
});

test('LaTeX opens a quotation with an opening quote', async () => {
  const study = alone(result('d', 'the "best" 5" model', [0.9, 1]));
  expect(await formatStudy(study, 'latex')).toContain('the ``best" 5" model');
});

test('JSON holds the results without their details, the jobs, the data sets and the comparisons', async () => {
  const study = orderedStudy(['x', 'y'], { a: 0.9, b: 0.8 });
  const json = JSON.parse(await formatStudy(study, 'json'));
  expect(json.results).toEqual(study.results.map(({ details: _, ...rest }) => rest));
  expect(json).toMatchObject({ jobs: study.jobs, datasets: study.datasets });
  expect(json.comparisons.withinDatasets).toHaveLength(2);
  expect(json.comparisons.acrossDatasets).toHaveLength(1);
});

test('CSV is one rectangle of exact figures, where a negative number is no formula', async () => {
  const study = alone(result('d', 'knn', [-0.123456789]), failed('d', 'mine'));
  const [good, bad] = parse(await formatStudy(study, 'csv'), { columns: true });
  expect(good).toMatchObject({ label: 'knn', mcc: '-0.123456789', mcc_sd: '', mcc_n: '1', baseline: 'false' });
  expect(bad).toMatchObject({ mcc: '', fit_seconds: '', failed_jobs: '1', error: 'out of cheese' });
});

test('the best figure is bold in Markdown and LaTeX, and a long LaTeX table can break across pages', async () => {
  const study = alone(result('d', 'a', [0.9]), result('d', 'b', [0.8]));
  expect(await formatStudy(study, 'md')).toMatch(/\| a \| \*\*90\.0\*\* .*\n\| b \| 80\.0 /);
  expect(await formatStudy(study, 'latex')).toContain('a & \\textbf{90.0} &');
  const many = Array.from({ length: 50 }, (_, index) => result('d', `m${index}`, [0.5]));
  expect(await formatStudy(alone(...many), 'latex')).toMatch(/\nm0 &.*\(continued\).*\nm49 &/s);
});

test('a LaTeX column has the same decimals throughout, true minus signs, and a dash where a figure is undefined', async () => {
  const results = [0, 1, 2].map((at) => result('d', `m${at}`, [0.5], { seconds: { fit: 10 ** -at, predict: 0 } }));
  for (const [at, mean] of [-0.5, 12.3, null].entries()) results[at].metrics.ifa = { mean, sd: null, n: 1 };
  const text = await formatStudy(studyOf([dataset('d', { shown: ['ifa'] })], results), 'latex');
  expect(text.match(/^m\d .* ms/gm)).toEqual([
    'm0 & \\textbf{$-$0.5} & 46 & 1000.0 ms',
    'm1 & 12.3 & 46 & 100.0 ms',
    'm2 & -- & 46 & 10.0 ms',
  ]);
});

describe("users' names stay text", () => {
  test.each(['table', 'json', 'csv', 'md', 'latex'])('no control character reaches the %s output', async (format) => {
    expect(await formatStudy(awkwardStudy(), format)).not.toMatch(/[^\P{Cc}\n]/u);
  });

  test('in CSV', async () => {
    const names = parse(await formatStudy(awkwardStudy(), 'csv'), { columns: true }).map((row) => row.label);
    expect(names).toEqual(expect.arrayContaining(["'=1+1", '<script>', 'a_b&c|d', '__proto__']));
  });

  test('in Markdown', async () => {
    const text = await formatStudy(awkwardStudy(), 'md');
    expect(text).not.toContain('<');
    expect(text).toContain('| &lt;script&gt; |');
    expect(text).toContain('| a\\_b&amp;c\\|d |');
  });

  test('in LaTeX', async () => {
    const text = await formatStudy(awkwardStudy(), 'latex');
    expect(text).toContain('\n\\textless{}script\\textgreater{} &');
    expect(text).toContain('\na\\_b\\&c\\textbar{}d &');
    expect(text).toContain('\n{[}0{]}.x \\textbackslash{}input\\{y\\}\\% &');
  });
});

describe('a simulation', () => {
  test('is summarised for each variant, over the runs where an outcome is defined', async () => {
    const text = await formatSimulation(simulationOf(['quick', 'slow']), 'table');
    expect(text).toMatch(/^Outcome +quick +slow$/m);
    expect(text).toMatch(/^cleared +2 of 3 +2 of 3$/m);
    expect(text).toMatch(/^cleared at +15\.00 ± 7\.07 \(n = 2\)/m);
  });

  test("escapes a variant's name in CSV", async () => {
    expect(await formatSimulation(simulationOf(['=a,b']), 'csv')).toMatch(
      /^seed,variant,time,virions\n1,"'=a,b",0,1\n/,
    );
  });

  test('has its series as CSV, and everything as JSON', async () => {
    const simulation = simulationOf([undefined]);
    expect(await formatSimulation(simulation, 'csv')).toMatch(/^seed,time,virions\n1,0,1\n1,1,2\n1,2,3\n2,0,2\n/);
    expect(JSON.parse(await formatSimulation(simulation, 'json'))).toEqual(simulation);
  });
});
