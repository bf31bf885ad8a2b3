/** The headline figures, on the suites of suites/check. No design may be chosen by them. */
import { mean, range } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { rocAuc } from '../../src/evaluation/ranking.js';
import {
  gradientBoosting,
  isolationForest,
  knnDetector,
  length,
  ngram,
  repertoire,
  repertoireDetector,
  rnsa,
  stide,
  traceRepertoire,
  vDetector,
} from '../../src/models/index.js';
import { oneClassSuite } from '../one-class-suite.js';
import { type Figures, onSuiteFolds, peerOnSuite, suiteTables } from '../tabular-suite.js';
import { CHECK_TRACE_SETS } from '../trace-suite.js';
import { printArena } from './arena.js';
import { describeDifference, pairedDifference } from './differences.js';
import { printTable, type Section } from './section.js';

async function tabular(): Promise<void> {
  const suite = 'check/tabular';
  const names = suiteTables(suite).map(({ name }) => name);
  const columns: [string, Map<string, Figures>][] = [];
  for (const model of [repertoire(), gradientBoosting()]) {
    const byTable = new Map<string, Figures>();
    for (const name of names) byTable.set(name, await onSuiteFolds(model, name, suite));
    columns.push([model.definition.name, byTable]);
  }
  for (const peer of ['catboost', 'lightgbm', 'random-forest', 'svm']) {
    columns.push([`${peer} (peer)`, peerOnSuite(peer, suite)]);
  }
  for (const key of ['accuracy', 'logLoss'] as const) {
    const valuesOf = (byTable: Map<string, Figures>, tables: string[]) =>
      tables.map((name) => byTable.get(name)?.[key] ?? Number.NaN);
    printTable(
      [key, ...columns.map(([heading]) => heading)],
      names.map((name) => [name, ...columns.flatMap(([, byTable]) => valuesOf(byTable, [name]))]),
    );
    printTable(
      [`Mean ${key}`, 'Tables', 'Its mean', 'repertoire on the same', 'Difference (95% interval)'],
      columns.slice(1).map(([heading, byTable]) => {
        const finished = names.filter((name) => byTable.has(name));
        const [ours, theirs] = [columns[0][1], byTable].map((one) => valuesOf(one, finished));
        return [
          heading,
          `${finished.length}`,
          mean(theirs),
          mean(ours),
          pairedDifference(ours, theirs, key === 'logLoss'),
        ];
      }),
    );
  }
}

async function oneClass(): Promise<void> {
  const detectors = [repertoireDetector(), knnDetector(), vDetector(), rnsa(), isolationForest()];
  const headings = [...detectors.map(({ definition }) => definition.name), 'isolation-forest (peer)'];
  const tables: { name: string; aucs: number[]; falseAlarms: number[] }[] = [];
  for await (const { name, peerAuc, self, test, labels } of oneClassSuite('check/oneclass')) {
    const answers = detectors.map((detector) => detector.fit(self).detect(test));
    const aucs = [...answers.map(({ scores }) => rocAuc(scores, labels) ?? Number.NaN), peerAuc];
    const falseAlarms = answers.map(({ predicted }) => mean(predicted.filter((_, row) => labels[row] === 0)));
    tables.push({ name, aucs, falseAlarms });
  }
  printTable(
    ['AUC', ...headings],
    tables.map(({ name, aucs }) => [name, ...aucs]),
  );
  const aucsOf = (at: number) => tables.map(({ aucs }) => aucs[at]);
  printTable(
    ['Model', 'Mean AUC', 'False alarms at a target of 0.05', 'repertoire less it (95% interval)'],
    headings.map((heading, at) => [
      heading,
      mean(aucsOf(at)),
      at < detectors.length ? mean(tables.map(({ falseAlarms }) => falseAlarms[at])) : '',
      at > 0 ? pairedDifference(aucsOf(0), aucsOf(at)) : '',
    ]),
  );
}

const RESAMPLES = 1_000;

/** Two sets are too few for an interval over sets, so each gets a percentile bootstrap over its test traces. */
async function traces(): Promise<void> {
  const detectors = [traceRepertoire(), ngram(), stide(), length()];
  for (const [name, load] of Object.entries(CHECK_TRACE_SETS)) {
    const { self, normal, anomalous } = await load();
    const labels = [...normal.map(() => 0), ...anomalous.map(() => 1)];
    const models = detectors.map((detector) => detector.fit(self));
    const scores = models.map((model) => model.score([...normal, ...anomalous]));
    const aucsOn = (places: Int32Array) =>
      scores.map(
        (own) =>
          rocAuc(
            Array.from(places, (place) => own[place]),
            labels,
          ) ?? Number.NaN,
      );
    const random = new Random(name);
    const every = range(labels.length);
    const draw = (place: number) =>
      labels[place] ? normal.length + random.integer(anomalous.length) : random.integer(normal.length);
    const resampled = Array.from({ length: RESAMPLES }, () => aucsOn(every.map(draw)));
    const aucs = aucsOn(every);
    const counts = `${self.length} to train on, ${normal.length} normal and ${anomalous.length} anomalous to test`;
    printTable(
      [`${name}: ${counts}`, 'AUC', 'False alarms', 'Recall', 'repertoire less it (95% interval)'],
      models.map((model, at) => {
        const sorted = Float64Array.from(resampled, (own) => own[0] - own[at]).sort();
        const interval = [0.025, 0.975].map((share) => sorted[Math.floor(share * RESAMPLES)]);
        const flagged = (some: string[][]) => mean(model.predict(some).map(Number));
        const difference = at > 0 ? describeDifference({ value: aucs[0] - aucs[at], interval }) : '';
        return [model.snapshot.name, aucs[at], flagged(normal), flagged(anomalous), difference];
      }),
    );
  }
}

export const sections: Section[] = [
  { name: 'check/tabular', page: 'docs/repertoire.md', measure: tabular },
  { name: 'check/arena', page: 'docs/repertoire.md', measure: printArena },
  { name: 'check/oneclass', page: 'docs/detectors.md', measure: oneClass },
  { name: 'check/traces', page: 'docs/traces.md', measure: traces },
];
