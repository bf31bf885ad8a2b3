import { Random } from '../../src/core/random.js';
import { summarise } from '../../src/evaluation/summary.js';
import { sha256 } from '../../src/storage/stored.js';

const SHOWN = ['accuracy', 'precision', 'recall', 'f1', 'mcc', 'auc'];

export function dataset(name, overrides = {}) {
  return {
    name,
    task: 'classification',
    description: '100 rows, 4 features.',
    checksum: sha256(name),
    protocol: '10-fold stratified cross-validation',
    variesTestData: true,
    testTrainRatio: 1 / 9,
    rankBy: 'accuracy',
    shown: SHOWN,
    notes: [],
    ...overrides,
  };
}

/** A result whose every metric has the given values on its splits. */
export function result(name, label, values, { details = {}, classes = ['no', 'yes'], ...overrides } = {}) {
  return {
    dataset: name,
    model: label.split(':')[0],
    label,
    baseline: false,
    params: { k: 3 },
    metrics: Object.fromEntries(SHOWN.map((key) => [key, summarise(values)])),
    pooled: { accuracy: 0.9, precision: 0.875, recall: 0.8, f1: 0.836, mcc: 0.75 },
    perClass: classes.map((own) => ({ label: own, support: 50, precision: 0.9, recall: 0.8, f1: 0.847 })),
    confusion: { labels: classes, counts: classes.map((_, row) => classes.map((_, at) => (row === at ? 45 : 5))) },
    cells: 46,
    seconds: { fit: 0.004, predict: 0.001 },
    details: { given: {}, splits: Object.fromEntries(SHOWN.map((key) => [key, values])), ...details },
    ...overrides,
  };
}

export function studyOf(datasets, results) {
  const jobs = { run: 10 * results.length, reused: 0, failed: results.flatMap(({ errors }) => errors ?? []).length };
  return { title: 'A study', version: '1.2.3', settings: { seed: 1 }, datasets, results, jobs };
}

/** Ten values scattered about `centre`. */
export function around(centre, seed, spread = 0.02) {
  const random = new Random(1, seed);
  return Array.from({ length: 10 }, () => centre + spread * random.gaussian());
}

/** Models that keep their order, given by their mean scores, on every data set. */
export function orderedStudy(names, scores, spread = 0.02) {
  return studyOf(
    names.map((name) => dataset(name)),
    names.flatMap((name) =>
      Object.entries(scores).map(([label, score]) => result(name, label, around(score, name + label, spread))),
    ),
  );
}

export function failed(name, label) {
  return result(name, label, [], { errors: ['out of cheese'], pooled: {}, cells: null });
}

export const AWKWARD_NAMES = [
  ...['<script>', '=1+1', 'a_b&c|d', '__proto__', 'constructor', '[0].x \\input{y}%'],
  ...['</svg><img src=x onerror="window.ran=1">', 'red\x1b[31m\x9b\n\0', "it's $& ]]>"],
];

/** Everything that a chart can be drawn from. */
export function drawable(given = {}, axes = ['width', 'height']) {
  const points = around(0.5, 'points', 0.2).map((x, index) => ({ x, y: index / 10, label: index % 2 }));
  const curve = [0, 0.1, 0.5, 1].map((x) => [x, Math.sqrt(x)]);
  return {
    details: {
      given,
      roc: curve,
      precisionRecall: curve,
      scoreHistogram: { edges: [0, 1, 2], normal: [9, 1], anomalous: [1, 4], threshold: 1 },
      cellMap: { axes, rows: points, cells: [{ x: 0.5, y: 0.5, radius: 0.1 }] },
    },
    timeline: { events: [100, 200, 300], metrics: { recall: [null, 0.5, 0.9] } },
  };
}

/** Each awkward name as a data set, a model, a class, a column and a parameter's value. */
export function awkwardStudy() {
  const names = ['<script>', '../../<SCRIPT>'];
  const results = names.flatMap((name) =>
    AWKWARD_NAMES.map((label, place) =>
      result(name, label, around(0.9 - place / 20, label), {
        ...drawable({ 'a.b[0]': label }, [label, '__proto__']),
        model: 'mine',
        classes: AWKWARD_NAMES,
      }),
    ),
  );
  const datasets = names.map((name) => dataset(name, { description: AWKWARD_NAMES.join(' '), notes: AWKWARD_NAMES }));
  return { ...studyOf(datasets, results), title: '</title><script>', settings: { names: AWKWARD_NAMES } };
}

/** Three runs of each variant, two of which clear. */
export function simulationOf(variants) {
  const runs = [1, 2, 3].flatMap((seed) =>
    variants.map((variant) => ({
      seed,
      ...(variant && { variant }),
      outcome: { cleared: seed < 3, clearedAt: seed < 3 ? 10 * seed : null },
      series: { time: [0, 1, 2], virions: [seed, 2 * seed, 3 * seed] },
    })),
  );
  const charts = [{ title: 'Virions', x: 'time', y: ['virions'] }];
  return { scenario: 'flu', summary: 'a virus grows', citation: 'None', params: { rate: 2 }, charts, runs };
}

/** Two detectors, with everything that explains a result. */
export function explainedStudy() {
  const results = ['first', 'second'].map((label, place) =>
    result('d', label, around(0.9 - place / 10, label), {
      threshold: 1.25,
      falseAlarmRate: { asked: 0.05, obtained: 0.1 },
      pooled: { recall: 0.8, specificity: 0.9 },
      tuned: [{ k: 5 }, { k: 3 }, { k: 3 }],
      importance: (place ? ['height', 'width'] : ['width', 'height']).map((column, at) => ({
        column,
        mean: at ? 0.01 : 0.3,
        sd: 0.02,
      })),
      details: {
        roc: [0, 0.1, 1].map((x) => [x, x ** (0.1 + place / 2)]),
        reliability: [0.1, 0.5, 0.9].map((predicted) => ({ predicted, observed: predicted, count: 30 })),
        mistakes: [{ row: 7, id: `${label}.js`, actual: 'yes', predicted: 'no', score: 0.125, wrong: 2, tested: 3 }],
      },
    }),
  );
  const about = { cautions: ['The anomalies are staged.'], notes: ['Left out: serial.'] };
  return studyOf([dataset('d', about)], results);
}

export const byPath = (files) =>
  Object.fromEntries(files.map(({ path, content }) => [path, [content].flat().join('')]));
export const textsOf = (svg) => svg.match(/(?<=<text[^>]*>)[^<]+/g);
