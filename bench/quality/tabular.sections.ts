/** The classifiers on the tabular suite, the classic tables and the defect sets. */
import { mean } from '../../src/core/arrays.js';
import type { Classifier } from '../../src/estimators/classifier.js';
import { gradientBoosting, logistic, naiveBayes, randomForest, repertoire, svm } from '../../src/models/index.js';
import { type Group, HELD_OUT, onReferenceFolds, peerFigures } from '../reference-tables.js';
import { type Figures, meanFigures, onSuiteFolds, peerOnSuite, suiteTables } from '../tabular-suite.js';
import { printTable, type Section } from './section.js';

/** Each baseline, with the peer in PEERS.tsv that it should match. */
const SUITE_BASELINES: [Classifier, string][] = [
  [gradientBoosting(), 'lightgbm'],
  [randomForest(), 'random-forest'],
  [svm(), 'svm'],
];

const ABLATIONS = [{ rounds: 0 }, { memory: 'none' }, { memory: 'none', rounds: 0 }] as const;

type Column = [heading: string, byTable: Map<string, Figures>];

async function onSuite(heading: string, model: Classifier): Promise<Column> {
  const byTable = new Map<string, Figures>();
  for (const { name } of suiteTables()) byTable.set(name, await onSuiteFolds(model, name));
  return [heading, byTable];
}

const peerColumn = (peer: string): Column => [`${peer} (peer)`, peerOnSuite(peer)];

/** Each table's figures, and then their means over each part of the suite that a model finished. */
function printSuite(columns: Column[]): void {
  const tables = suiteTables();
  const names = tables.map(({ name }) => name);
  const catBoost = peerOnSuite('catboost');
  const parts = {
    all: names,
    "CatBoost's": names.filter((name) => catBoost.has(name)),
  };
  const cell = (byTable: Column[1], part: string[]) => {
    const finished = part.flatMap((name) => byTable.get(name) ?? []);
    if (finished.length < part.length) return '';
    const { accuracy, logLoss, seconds } = meanFigures(finished);
    return `${accuracy.toFixed(4)}, ${logLoss.toFixed(4)}, ${seconds.toFixed(2)}`;
  };
  const line = (label: string, part: string[]) => [label, ...columns.map(([, byTable]) => cell(byTable, part))];
  printTable(
    ['Accuracy, log loss, CPU seconds a fold', ...columns.map(([heading]) => heading)],
    [
      ...tables.map(({ name, rows }) => line(`${name}, ${rows} rows`, [name])),
      ...Object.entries(parts).map(([label, part]) => line(`**${label}, ${part.length} tables**`, part)),
    ],
  );
}

type ReferenceFigures = ReturnType<typeof peerFigures>;

async function onGroup(model: Classifier, group: Group): Promise<ReferenceFigures> {
  const figures = [];
  for (const { name } of peerFigures(group, 'random-forest')) figures.push(await onReferenceFolds(model, group, name));
  return figures;
}

function printGroup(metric: 'accuracy' | 'auc' | 'mcc', columns: Record<string, ReferenceFigures>): void {
  const all = Object.values(columns);
  const line = (label: string, counts: (name: string) => boolean) => [
    label,
    ...all.map((sets) => mean(sets.filter(({ name }) => counts(name)).map((set) => set[metric]))),
  ];
  printTable(
    [metric, ...Object.keys(columns)],
    [
      ...all[0].map((set) => line(set.name, (name) => name === set.name)),
      line('**all**', () => true),
      line('**check**', (name) => HELD_OUT.includes(name)),
    ],
  );
}

async function printClassic(models: Record<string, Classifier>, peers: string[]): Promise<void> {
  printGroup('accuracy', await columnsOf('tabular', models, peers));
}

async function printDefects(models: Record<string, Classifier>, peers: string[]): Promise<void> {
  const columns = await columnsOf('defects', models, peers);
  printGroup('auc', columns);
  printGroup('mcc', columns);
}

async function columnsOf(group: Group, models: Record<string, Classifier>, peers: string[]) {
  const columns: Record<string, ReferenceFigures> = {};
  for (const [heading, model] of Object.entries(models)) columns[heading] = await onGroup(model, group);
  for (const peer of peers) columns[`${peer} (scikit-learn)`] = peerFigures(group, peer);
  return columns;
}

export const sections: Section[] = [
  {
    name: 'tabular/suite',
    page: 'docs/repertoire.md',
    async measure() {
      const peers = ['catboost', 'lightgbm', 'random-forest', 'svm'].map(peerColumn);
      const own = [await onSuite('repertoire', repertoire()), await onSuite('gradient-boosting', gradientBoosting())];
      printSuite([...own, ...peers]);
    },
  },
  {
    name: 'tabular/classic',
    page: 'docs/repertoire.md',
    measure: () => printClassic({ repertoire: repertoire() }, ['random-forest']),
  },
  {
    name: 'tabular/defects',
    page: 'docs/repertoire.md',
    measure: () => printDefects({ repertoire: repertoire({ threshold: 'mcc' }) }, ['random-forest-tuned']),
  },
  {
    name: 'tabular/ablation',
    page: 'docs/repertoire.md',
    async measure() {
      const columns = [];
      for (const params of ABLATIONS) {
        const settings = Object.entries(params).map((setting) => setting.join('='));
        columns.push(await onSuite(settings.join(), repertoire(params)));
      }
      printSuite(columns);
    },
  },
  ...SUITE_BASELINES.map(([model, peer]) => ({
    name: `tabular/baselines/${model.definition.name}`,
    page: 'docs/baselines.md',
    measure: async () => printSuite([await onSuite(model.definition.name, model), peerColumn(peer)]),
  })),
  {
    name: 'tabular/baselines/reference-folds',
    page: 'docs/baselines.md',
    async measure() {
      const models = { 'naive-bayes': naiveBayes(), logistic: logistic(), 'random-forest': randomForest() };
      const peers = Object.keys(models);
      await printClassic(models, peers);
      const tuned = randomForest({ threshold: 'mcc' });
      await printDefects({ ...models, 'random-forest:threshold=mcc': tuned }, [...peers, 'random-forest-tuned']);
    },
  },
];
