import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { strokesOf } from '../../src/report/charts/lines.js';
import { shortNames } from '../../src/report/charts/names.js';
import { PLOT } from '../../src/report/charts/vega.js';
import { simulationFiles, studyFiles } from '../../src/report/files.js';
import { byPath, dataset, explainedStudy, orderedStudy, result, simulationOf, studyOf, textsOf } from './studies.js';

const wordsOf = (html) => html.replace(/<(style|script|svg|nav).*?<\/\1>|<[^>]*>/gs, ' ').replace(/\s+/g, ' ');
const pageOf = async (study) => wordsOf(byPath(await studyFiles(study))['report.html']);

describe("a study's page", async () => {
  const files = byPath(await studyFiles(explainedStudy()));
  const words = wordsOf(files['report.html']);

  test('opens with the answer and its caution', () => {
    expect(words.slice(0, 250)).toMatch(
      / d first leads with accuracy \d\d\.\d%, \d+\.\d points ahead of second\. The anomalies are staged\. significant /,
    );
  });

  test('shows the notes, thresholds, searches, importance and mistakes, which files hold too', () => {
    for (const text of [
      'Left out: serial.',
      'first 1.25 5.0 10.0 80.0',
      'first k=3 2 of 3',
      'first.js yes no 0.125 2 of 3',
    ])
      expect(words).toContain(text);
    const firstOf = (name) => parse(files[`tables/${name}.csv`], { columns: true })[0];
    expect(firstOf('mistakes')).toMatchObject({ label: 'first', row: '7', id: 'first.js', wrong: '2' });
    expect(firstOf('thresholds')).toMatchObject({ false_alarms_asked: '0.05', false_alarms_obtained: '0.1' });
    expect(firstOf('search')).toMatchObject({ split: '1', parameter: 'k', value: '5' });
    expect(firstOf('importance')).toMatchObject({ column: 'width', mean: '0.3' });
    expect(textsOf(files['charts/d-10-fold-cv-importance-accuracy-second.svg']).join()).toContain('height,width');
    expect(textsOf(files['charts/d-10-fold-cv-reliability.svg'])).toContain('Probability given to the positive class');
  });

  test('marks the false-alarm rate asked for and obtained on the ROC curve', () => {
    const svg = files['charts/d-10-fold-cv-roc.svg'];
    const xOf = (pattern) => Number(pattern.exec(svg)[1]) / PLOT.width;
    expect(xOf(/<line transform="translate\(([\d.]+),[^>]*dasharray="4,3"/)).toBeCloseTo(0.05);
    expect(xOf(/mark-symbol role-mark[^>]*><path transform="translate\(([\d.]+),/)).toBeCloseTo(0.1);
  });

  test('gives figures and a sentence on calibration', async () => {
    const study = explainedStudy();
    study.results[0].details.reliability = [
      { predicted: 0.1, observed: 0.1, count: 30 },
      { predicted: 0.9, observed: 0.5, count: 10 },
    ];
    const text = await pageOf(study);
    expect(text).toMatch(
      /of first are off by 10\.0 points .* 10 predictions of about 90\.0%, of which 50\.0% came true/,
    );
    expect(text).toContain('first 10.0 30.0 20.0 second 0.0 50.0 50.0');
  });

  test('has each term of its table headings in its glossary', () => {
    const page = files['report.html'];
    const terms = page.match(/(?<=<dt>)[^<]+/g).flatMap((term) => term.toLowerCase().split(/, | \(/));
    const headings = page.match(/<th scope="col".*?<\/th>/g).map((heading) => wordsOf(heading).trim().toLowerCase());
    const plain =
      /^(model|data set|best|is it real\?|column|identifier|actual|predicted|score|wrong in|class|no|yes|first|second|chosen|parameters|difference|mean probability %|came true %|anomalies found %)$/;
    expect(
      headings.filter((text) => !plain.test(text) && !terms.some((term) => term.length > 1 && text.includes(term))),
    ).toEqual([]);
  });

  test('explains the measures that it shows, and no others', () => {
    expect(words).toMatch(/Glossary .* MCC Matthews correlation/);
    expect(words).not.toContain('Brier');
  });
});

test('every table and chart links a file that is written', async () => {
  const studies = [explainedStudy(), orderedStudy(['x', 'y'], { a: 0.9, b: 0.7, c: 0.5 })];
  for (const files of await Promise.all([
    ...studies.map((study) => studyFiles(study)),
    simulationFiles(simulationOf(['a'])),
  ])) {
    const page = byPath(files)['report.html'];
    const linked = page.match(/(?<=href=")[^#"]+/g);
    expect(Object.keys(byPath(files))).toEqual(expect.arrayContaining(linked));
    const openings = page.match(/(<div class="table">|<figure>).*?(<table|<svg)/g);
    expect(openings.filter((opening) => !opening.includes('href'))).toEqual([]);
  }
});

test("a link to a data set's predictions is relative, whatever the file's name", async () => {
  const study = studyOf([dataset('d', { files: { predictions: 'predictions/a:b #1.csv' } })], [result('d', 'm', [1])]);
  expect(byPath(await studyFiles(study))['report.html']).toContain('href="predictions/a%3Ab%20%231.csv"');
});

test('the importance table has the columns that matter to any model, the worst included', async () => {
  const columns = Array.from({ length: 40 }, (_, at) => `column${at}`);
  const results = Array.from({ length: 9 }, (_, model) => {
    const order = model < 8 ? columns : columns.toReversed();
    const importance = order.map((column, place) => ({ column, mean: 0.5 ** place / (model + 1), sd: 0 }));
    return result('d', `m${model}`, [0.9 - model / 20], { importance });
  });
  const text = byPath(await studyFiles(studyOf([dataset('d')], results)))['tables/importance.md'];
  expect(text.match(/column\d+/g)).toEqual(expect.arrayContaining(['column0', 'column2', 'column39', 'column37']));
  expect(text).toMatch(/\| m8 \|.*Shown are 10 of 40 columns/s);
});

test('histograms are of the best detectors, baselines included, and name their outliers', async () => {
  const outliers = {
    below: { normal: 0, anomalous: 0, furthest: 0 },
    above: { normal: 1, anomalous: 3, furthest: 90 },
  };
  const scoreHistogram = { edges: [0, 1, 2], normal: [9, 1], anomalous: [1, 4], threshold: 1, outliers };
  const results = [...'abcde'].map((label, place) =>
    result('d', label, [0.9 - place / 10], { baseline: place === 0, details: { scoreHistogram } }),
  );
  const words = await pageOf(studyOf([dataset('d')], results));
  expect(words.match(/(?<=Anomaly scores of )\w/g)).toEqual([...'abcd']);
  expect(words).toContain(
    '1 normal and 3 anomalous above 2, as far as 90. Only the best 4 of 5 such charts are drawn.',
  );
});

test('a model with several settings counts once', async () => {
  expect(await pageOf(orderedStudy(['x'], { a: 0.9, 'a:k=1': 0.8, b: 0.7 }))).toContain(
    '2 models in 3 settings, on 1 data set',
  );
});

test('the runs of a stream are credited to the paired test', async () => {
  const study = orderedStudy(['x'], { a: 0.9, b: 0.8 });
  Object.assign(study.datasets[0], { task: 'stream', testTrainRatio: 0 });
  const words = await pageOf(study);
  expect(words).toContain('Intervals and p-values are from the paired t-test');
  expect(words).not.toMatch(/resampled|split/);
});

test('each of 20 models has one colour of its own, on every data set', async () => {
  const labels = Array.from({ length: 20 }, (_, at) => `m${at}`);
  const orders = [labels, labels.toReversed(), [...labels.slice(6), ...labels.slice(0, 6)]];
  const results = orders.flatMap((order, at) =>
    order.map((label, place) => result(`d${at}`, label, [1 - place / 50], { details: { roc: [[0, place / 20]] } })),
  );
  const files = byPath(
    await studyFiles(
      studyOf(
        [0, 1, 2].map((at) => dataset(`d${at}`)),
        results,
      ),
    ),
  );
  const keys = [0, 1, 2].flatMap((at) => [
    ...files[`charts/d${at}-10-fold-cv-roc.svg`].matchAll(/role-legend-symbol.*? stroke="([^"]+)".*?>(m\d+)</g),
  ]);
  const count = (keyOf) => new Set(keys.map(keyOf)).size;
  expect([count(([, colour]) => colour), count(([, , name]) => name), count(([, ...both]) => both.join())]).toEqual([
    20, 20, 20,
  ]);
});

describe('lines', () => {
  const line = (...heights) => ({ name: '', colour: '', curves: [heights.map((y, x) => ({ x, y }))] });

  test('that run together get other widths and dashes, and the rest stay plain', () => {
    const [under, over, apart] = strokesOf([line(1, 1, 0), line(1, 1, 1), line(0, 0.5, 0.7)]);
    expect(under.width).toBeGreaterThan(over.width);
    expect(over.dash[1]).toBeGreaterThan(0);
    expect(apart).toEqual({ width: over.width, dash: under.dash });
  });

  test('that are equal are named', async () => {
    const page = byPath(await simulationFiles(simulationOf(['quick', 'slow'])))['report.html'];
    expect(page).toContain('The lines of quick and slow are equal.');
  });
});

test('shortened names keep the part that tells them apart', () => {
  const long = (middle) => `measurement_of_the_long_sensor_${middle}_in_the_northern_hall_of_the_plant`;
  const names = shortNames([long(1), long(2), 'short', 'clonalg:clonalFactor=0.05,remainderRatio=0.5']);
  expect(names).toEqual([
    expect.stringContaining('_1_'),
    expect.stringContaining('_2_'),
    'short',
    'clonalg:cF=0.05,rR=0.5',
  ]);
  const alike = ['a', 'b'].flatMap((first) => [1, 2].map((second) => long(`${first}${'_'.repeat(40)}${second}`)));
  expect(new Set(shortNames(alike)).size).toBe(4);
  expect(Math.max(...shortNames(alike).map(({ length }) => length))).toBeLessThanOrEqual(36);
});

describe("a simulation's page", () => {
  test('opens with its conclusion, and titles its axes', async () => {
    const simulation = { ...simulationOf([undefined]), conclusion: 'The virus won.' };
    Object.assign(simulation.charts[0], { xTitle: 'Time, hours', yTitle: 'Virions in a litre' });
    const files = byPath(await simulationFiles(simulation));
    expect(wordsOf(files['report.html'])).toMatch(/^ flu flu The virus won\./);
    expect(textsOf(files['charts/virions.svg'])).toEqual(expect.arrayContaining(['Time, hours', 'Virions in a litre']));
  });

  test('ends a line where its outcome says', async () => {
    const run = { seed: 1, outcome: { at: 1 }, series: { time: [0, 1, 900], virions: [1, 2, 2] } };
    const charts = [{ title: 'Virions', x: 'time', y: ['virions'], until: 'at' }];
    const files = byPath(await simulationFiles({ ...simulationOf([]), charts, runs: [run] }));
    expect(textsOf(files['charts/virions.svg']).join()).toMatch(/^0,1,time/);
  });

  test('draws the mean of each few steps where it is asked to', async () => {
    const run = { seed: 1, outcome: {}, series: { time: [1, 2, 3, 4], virions: [-900, 902, -900, 904] } };
    const charts = [{ title: 'Virions', x: 'time', y: ['virions'], stepsAPoint: 2 }];
    const files = byPath(await simulationFiles({ ...simulationOf([]), charts, runs: [run] }));
    expect(textsOf(files['charts/virions.svg']).join()).toMatch(/^2,3,4,time,0,1,2,virions/);
  });

  test('counts the runs that are left, where variants lose them', async () => {
    const simulation = simulationOf(['quick', 'slow']);
    simulation.runs[0].series = { time: [0], virions: [1] };
    const files = byPath(await simulationFiles(simulation));
    expect(files['report.html']).toContain('The mean of those of the 3 runs that are still going');
    expect(textsOf(files['charts/runs-still-going.svg']).join()).toContain('time,2,3,Runs');
  });
});
