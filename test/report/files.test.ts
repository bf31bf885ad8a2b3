import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { thinned } from '../../src/report/charts/thinning.js';
import { withoutUndrawn } from '../../src/report/charts/undrawn.js';
import { scaleOfLines } from '../../src/report/charts/vega.js';
import { FIXED_PATHS, simulationFiles, studyFiles } from '../../src/report/files.js';
import {
  around,
  awkwardStudy,
  byPath,
  dataset,
  drawable,
  failed,
  orderedStudy,
  result,
  simulationOf,
  studyOf,
  textsOf,
} from './studies.js';

const chartsOf = (files) => files.flatMap(({ path }) => /^charts\/(.*)\.svg$/.exec(path)?.[1] ?? []);

test('a study gets every chart that it has data for', async () => {
  const results = ['a', 'b'].map((label, place) =>
    result('d', label, around(0.8, label), { ...drawable(), cells: 5 + place, seconds: { fit: place, predict: 1 } }),
  );
  expect(chartsOf(await studyFiles(studyOf([dataset('d')], results)))).toEqual(
    ['spread-accuracy', 'confusion', 'timeline-recall', 'roc', 'precision-recall', 'time-accuracy', 'cells-accuracy']
      .concat(['scores-a', 'scores-b', 'map-a', 'map-b'])
      .map((name) => `d-10-fold-cv-${name}`),
  );
});

test('one model on one split gets only what applies', async () => {
  const files = await studyFiles(studyOf([dataset('d')], [result('d', 'knn', [0.9])]));
  expect(chartsOf(files)).toEqual(['d-10-fold-cv-confusion']);
  expect(byPath(files)['report.html']).not.toMatch(/Across|t-test|NaN|\bundefined[^.]/);
  expect(byPath(files)['report.html']).toContain(dataset('d').checksum);
});

test('the fixed paths are written even when every job failed', async () => {
  const files = byPath(await studyFiles(studyOf([dataset('d')], [failed('d', 'a'), failed('d', 'b')])));
  expect(Object.keys(files)).toEqual(expect.arrayContaining([...FIXED_PATHS]));
  expect(files['report.html']).toContain('2 jobs failed');
});

test('a heat map holds the other parameters fixed, so a control changes none of its cells', async () => {
  const point = (given, score) => result('d', `m:${Object.values(given)}`, [score], { details: { given } });
  const grid = [1, 2, 10].flatMap((a) => [1, 2].map((b) => point({ a, b }, a / 100 + b / 10)));
  const files = await studyFiles(studyOf([dataset('d')], [point({ a: 1, b: 1, k: 0 }, 0.99), ...grid]));
  const texts = textsOf(byPath(files)['charts/d-10-fold-cv-grid-accuracy-m-a-b-k-3.svg']);
  expect(texts.join(' ')).toContain(' 1 2 10 a ');
  expect(texts).toEqual(expect.arrayContaining(['11.0', '21.0', '12.0', '22.0', '20.0', '30.0']));
});

test("a control with other values than the grid's does not change its axes", async () => {
  const point = (given) => result('d', `m:${Object.values(given)}`, [0.5], { details: { given } });
  const grid = [1, 2].flatMap((x) => [1, 2].map((y) => point({ x, y })));
  const files = await studyFiles(studyOf([dataset('d')], [point({ x: 5, y: 1, k: 0 }), ...grid]));
  const grids = files.map(({ path }) => path).filter((path) => path.includes('-grid-'));
  expect(grids).toEqual(['charts/d-10-fold-cv-grid-accuracy-m-x-y-k-3.svg']);
});

test('a run of the same model that searched is no part of its grid', async () => {
  const point = (given, more) => result('d', `m:${Object.values(given)}`, [0.5], { details: { given }, ...more });
  const searched = point({ a: '1..9', tuneFolds: 2 }, { tuned: [{ a: 4 }] });
  const files = await studyFiles(studyOf([dataset('d')], [searched, ...[1, 2, 3].map((a) => point({ a }))]));
  const grids = files.map(({ path }) => path).filter((path) => path.includes('-grid-'));
  expect(grids).toEqual(['charts/d-10-fold-cv-grid-accuracy-m-a.svg']);
});

test('a sensitivity map has the means over data sets and marks the best of those, which neither data set has', async () => {
  const scores = { x: [0.9, 0.8, 0.1, 0.2], y: [0.1, 0.7, 0.9, 0.2] };
  const results = Object.entries(scores).flatMap(([name, own]) =>
    own.map((score, at) => result(name, `m:${at}`, [score], { details: { given: { a: at % 2, b: at >> 1 } } })),
  );
  const files = byPath(await studyFiles(studyOf([dataset('x'), dataset('y')], results)));
  const svg = files['charts/classification-10-fold-cv-sensitivity-accuracy-m-a-b.svg'];
  expect(textsOf(svg).join(' ')).toContain('75.0 50.0 50.0 20.0');
  const outlines = [...svg.matchAll(/<path d="M([\d.]+),([\d.]+)h[^>]*stroke-width="3"/g)];
  expect(outlines.map(([, x, y]) => [x > 0, y > 0])).toEqual([[true, false]]);
  expect(files['report.html']).toContain('The best is marked: a=1, b=0, with 75.0%.');
});

test('every row, caption, chart and file name says its protocol, and so no two of them are alike', async () => {
  const study = orderedStudy([...'wxyz'], { a: 0.9, b: 0.7, c: 0.5 });
  for (const own of study.datasets.slice(2)) own.across = 'versions';
  const files = Object.entries(byPath(await studyFiles(study)));
  const ofKind = (pattern) => files.filter(([path]) => pattern.test(path) && path !== 'tables/data.tex');
  for (const [path, content] of ofKind(/\.(tex|svg)$/)) {
    const words = path.endsWith('svg') ? textsOf(content).join(' ').replaceAll('- ', '-') : content;
    expect(path).toMatch(/10-fold-cv|across-versions/);
    expect(words, path).toContain(path.includes('across') ? 'across versions' : '10-fold stratified cross-validation');
  }
  for (const [path, content] of ofKind(/\.csv$/)) {
    const protocols = new Set(parse(content, { columns: true }).map(({ protocol }) => protocol));
    expect([...protocols], path).toEqual(['10-fold stratified cross-validation', 'across versions']);
  }
});

test('below six distinct data sets, no table or chart gives Scott-Knott ranks, and every caption counts a copy once', async () => {
  const filesOf = async (copies) => {
    const study = orderedStudy([...'uvwxyz'], { a: 0.9, b: 0.5 });
    for (const copy of study.datasets.slice(1, 1 + copies)) copy.checksum = study.datasets[0].checksum;
    return byPath(await studyFiles(study));
  };
  const groupsOf = (files) => parse(files['tables/ranks.csv'], { columns: true }).map((row) => row.scott_knott_group);
  const [six, five] = [await filesOf(0), await filesOf(1)];
  expect([groupsOf(six), groupsOf(five)]).toEqual([
    ['1', '2'],
    ['', ''],
  ]);
  expect(six['tables/ranks.md']).toContain('| Scott-Knott rank |');
  expect(five['tables/ranks.md']).not.toContain('| Scott-Knott rank |');
  expect(five['tables/ranks.md']).toMatch(/Data: 5 classification data sets.*need six data sets/s);
  expect(five['tables/scores.md']).toContain('u and v hold the same data');
  expect(five['report.html']).toContain('Across 5 classification data sets');
  expect(five['report.html']).not.toMatch(/6 classification data sets|colour changes/);
});

test('the critical-difference diagram joins only models that cannot be told apart', async () => {
  const study = orderedStudy([...'stuvwxyz'], { a: 0.9, b: 0.7, c: 0.5 });
  const svg = byPath(await studyFiles(study))['charts/classification-10-fold-cv-critical-difference-accuracy.svg'];
  expect(textsOf(svg).slice(0, 7)).toEqual(['CD = 1.17', '1', '2', '3', 'a (1.00)', 'b (2.00)', 'c (3.00)']);
  expect(svg.match(/stroke-linecap/g)).toHaveLength(2);
});

test('awkward names give safe, distinct paths, stay text, and give the same bytes twice', async () => {
  const files = await studyFiles(awkwardStudy());
  expect(await studyFiles(awkwardStudy())).toEqual(files);
  expect(Object.keys(byPath(files))).toHaveLength(files.length);
  for (const { path, content } of files) {
    expect(path).toMatch(/^(charts\/|tables\/)?[a-z0-9][a-z0-9-]*\.[a-z]+$/);
    expect(content, path).not.toMatch(/[^\P{Cc}\n]/u);
    if (/(svg|html|md|tex)$/.test(path)) expect(content, path).not.toMatch(/<script>|<img/);
    if (path.endsWith('csv')) expect(parse(content).flat(), path).not.toContain('=1+1');
  }
  expect(textsOf(byPath(files)['charts/script-10-fold-cv-confusion.svg'])).toEqual(
    expect.arrayContaining(['&lt;script&gt;', '=1+1', 'a_b&amp;c|d', '__proto__', '[0].x \\input{y}%']),
  );
});

test.each([
  [1, 1000],
  [100, 10],
])('the page for %i data sets by %i models stays under 10 MB, and says what it leaves out', async (sets, models) => {
  const names = Array.from({ length: sets }, (_, index) => `set ${index}`);
  const results = names.flatMap((name) =>
    Array.from({ length: models }, (_, k) => result(name, `m:k=${k}`, around(0.8, name + k), drawable({ k }))),
  );
  const files = byPath(
    await studyFiles(
      studyOf(
        names.map((name) => dataset(name)),
        results,
      ),
    ),
  );
  expect(Buffer.byteLength(files['report.html'])).toBeLessThan(10e6);
  expect(files['report.html']).toMatch(sets > 1 ? /drawn for the first \d of 100 data sets/ : /best 20 of 1,000 are/);
  expect(parse(files['tables/results.csv'])).toHaveLength(1001);
});

test('a simulation gets its page, outcomes, series and charts', async () => {
  const files = byPath(await simulationFiles(simulationOf(['<script>', 'slow'])));
  expect(Object.keys(files)).toEqual([
    ...FIXED_PATHS,
    'tables/results.tex',
    'series.json',
    'series.csv',
    'charts/virions.svg',
  ]);
  expect(files['tables/results.csv']).toMatch(/^seed,variant,cleared,clearedAt\n1,<script>,true,10\n/);
  expect(textsOf(files['charts/virions.svg'])).toEqual(expect.arrayContaining(['&lt;script&gt;', 'slow']));
  expect(files['report.html']).toContain('The mean of 3 runs');
});

test('runs that stop at different times are drawn apart, not averaged', async () => {
  const simulation = simulationOf([undefined]);
  simulation.runs[0].series = { time: [0], virions: [1] };
  expect(byPath(await simulationFiles(simulation))['report.html']).toContain('A line for each of 3 runs');
});

test('thinning a long line keeps its ends and its spikes', () => {
  const points = Array.from({ length: 100_000 }, (_, x) => [x, { 777: 9, 54321: -9 }[x] ?? 0]);
  const kept = thinned(points, ([, y]) => y).map(([x]) => x);
  expect(kept.length).toBeLessThan(510);
  expect(kept).toEqual(expect.arrayContaining([0, 777, 54321, 99_999]));
});

test('dropping what no chart has room for leaves the report as it was', async () => {
  const results = [...'abcdefghij'].map((label, place) =>
    result('d', label, around(0.9 - place / 50, label), drawable()),
  );
  const study = studyOf([dataset('d')], results);
  const lighter = withoutUndrawn(study);
  expect(lighter.results.filter(({ details }) => details.cellMap)).toHaveLength(4);
  expect(await studyFiles(lighter)).toEqual(await studyFiles(study));
});

test('an axis includes zero unless that would flatten the lines', () => {
  const heights = [
    [840, 930],
    [-930, -840],
    [10, 80],
    [-1, 1],
    [80, 80],
  ];
  expect(heights.map((line) => scaleOfLines(line).zero)).toEqual([false, false, true, true, true]);
});
