/** The trace detectors on whole traces. */
import { mean } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import type { FittedTraceDetector, TraceDetector } from '../../src/estimators/trace-detector.js';
import { rocAuc } from '../../src/evaluation/ranking.js';
import { length, ngram, randomDetectors, rChunk, rContiguous, stide, traceRepertoire } from '../../src/models/index.js';
import {
  IS_REPORTED,
  type LabelledTraces,
  languages,
  suite,
  TRACE_SETS,
  type Trace,
  UNM_PROGRAMS,
  unmFolds,
} from '../trace-suite.js';
import { printTable, type Section } from './section.js';

const DETECTORS: TraceDetector[] = [traceRepertoire(), stide(), ngram(), length()];
const HEADINGS = DETECTORS.map(({ definition }) => `\`${definition.name}\``);

function aucOf(model: FittedTraceDetector, { normal, anomalous }: Omit<LabelledTraces, 'self'>): number {
  const labels = [...normal.map(() => 0), ...anomalous.map(() => 1)];
  return rocAuc(model.score([...normal, ...anomalous]), labels) ?? Number.NaN;
}

const aucsOn = (set: LabelledTraces, detectors = DETECTORS): number[] =>
  detectors.map((detector) => aucOf(detector.fit(set.self), set));

async function auc(): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const [name, load] of Object.entries(TRACE_SETS)) {
    const set = await load();
    const models = DETECTORS.map((detector) => detector.fit(set.self));
    rows.push([name, ...models.map((model) => aucOf(model, set))]);
    const isReported = IS_REPORTED[name];
    if (!isReported) continue;
    const half = { normal: set.normal.filter(isReported), anomalous: set.anomalous.filter(isReported) };
    rows.push([`${name}, report half`, ...models.map((model) => aucOf(model, half))]);
  }
  for (const program of UNM_PROGRAMS) {
    const folds = (await unmFolds(program)).map((fold) => aucsOn(fold));
    rows.push([`UNM ${program}`, ...DETECTORS.map((_, at) => mean(folds.map((fold) => fold[at])))]);
  }
  rows.push(['English against Tagalog', ...aucsOn(await languages())]);
  printTable(['ROC AUC', ...HEADINGS], rows);
}

const SMALL = 100;
const BAD_SHARE = 0.01;

/** Means of three draws: with few training traces, and with some anomalous ones moved into training. */
async function hardTraining(): Promise<void> {
  const detectors = DETECTORS.slice(0, 3);
  const rows: (string | number)[][] = [];
  for (const [name, load] of Object.entries(TRACE_SETS)) {
    if (/snd-cert [12]/.test(name)) continue;
    const set = await load();
    const bad = Math.min(Math.round(BAD_SHARE * set.self.length), set.anomalous.length >> 2);
    const overDraws = (vary: (random: Random) => LabelledTraces): number[] => {
      const draws = [1, 2, 3].map((seed) => aucsOn(vary(new Random(seed)), detectors));
      return detectors.map((_, at) => mean(draws.map((draw) => draw[at])));
    };
    rows.push([
      name,
      ...overDraws((random) => ({ ...set, self: random.shuffle([...set.self]).slice(0, SMALL) })),
      ...overDraws((random) => {
        const anomalous = random.shuffle([...set.anomalous]);
        return { ...set, self: [...set.self, ...anomalous.splice(0, bad)], anomalous };
      }),
    ]);
  }
  const headings = [`${SMALL} traces`, '1% bad'].flatMap((part) =>
    HEADINGS.slice(0, 3).map((name) => `${name}, ${part}`),
  );
  printTable(['ROC AUC', ...headings], rows);
}

const TRAININGS: Record<string, (self: Trace[]) => Trace[]> = {
  'as given': (self) => self,
  twice: (self) => [...self, ...self],
};

async function falseAlarms(): Promise<void> {
  const rows: string[][] = [];
  for (const [name, load] of Object.entries({ ...TRACE_SETS, BGL: suite('bgl') })) {
    if (/snd-cert [12]/.test(name)) continue;
    const { self, normal, anomalous } = await load();
    const cell = (flag: (traces: Trace[]) => boolean[]): string =>
      [normal, anomalous].map((traces) => (100 * mean(flag(traces).map(Number))).toFixed(1)).join(', ');
    for (const [way, vary] of Object.entries(TRAININGS)) {
      const models = DETECTORS.slice(0, 3).map((detector) => detector.fit(vary(self)));
      const byScore = cell((traces) => models[0].score(traces).map((score) => score > models[0].threshold));
      rows.push([`${name}, ${way}`, ...models.map((model) => cell((traces) => model.predict(traces))), byScore]);
    }
  }
  printTable(
    ['False alarms and recall, %, where 5% was asked', ...HEADINGS.slice(0, 3), `${HEADINGS[0]}, score alone`],
    rows,
  );
}

async function negativeSelection(): Promise<void> {
  const [words, sendmail] = [await languages(), await TRACE_SETS['snd-cert 3']()];
  const exact = (detector: TraceDetector, set: LabelledTraces): number =>
    aucOf(detector.fit(set.self, { alphabet: [...new Set(Object.values(set).flat(2))] }), set);
  const [random, uniform] = aucsOn(sendmail, [randomDetectors(), randomDetectors({ draw: 'uniform' })]);
  const rows = [
    ['English against Tagalog', '`r-contiguous:n=10,r=3`', exact(rContiguous({ n: 10, r: 3 }), words)],
    ['snd-cert, test file 3', '`r-contiguous`', exact(rContiguous(), sendmail)],
    ['snd-cert, test file 3', '`r-chunk`', exact(rChunk(), sendmail)],
    ['snd-cert, test file 3', '`random-detectors`', random],
    ['snd-cert, test file 3', '`random-detectors:draw=uniform`', uniform],
  ];
  printTable(['Data', 'Model', 'AUC'], rows);
}

export const sections: Section[] = [
  { name: 'traces/auc', page: 'docs/traces.md', measure: auc },
  { name: 'traces/hard-training', page: 'docs/traces.md', measure: hardTraining },
  { name: 'traces/false-alarms', page: 'docs/traces.md', measure: falseAlarms },
  { name: 'traces/negative-selection', page: 'docs/negative-selection.md', measure: negativeSelection },
];
