import { Random } from '../../src/core/random.js';
import { summarise } from '../../src/evaluation/metrics.js';

const SHOWN = ['accuracy', 'precision', 'recall', 'f1', 'mcc', 'auc'];

export function dataset(name, overrides = {}) {
  return {
    name,
    task: 'classification',
    description: '100 rows, 4 features.',
    checksum: 'ab'.repeat(32),
    protocol: '10-fold stratified cross-validation',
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
