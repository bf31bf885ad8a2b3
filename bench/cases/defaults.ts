/** What a user who sets nothing waits for, on public data, beside the build that `--older` names. */
import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { mean } from '../../dist/core/arrays.js';
import type { Result } from '../../dist/core/study.js';
import { isReading, type MeanTarget, type Outcome, type PeerCase, type Target } from '../case.js';
import { withPublicData } from '../inputs/reference.js';
import { tableFile } from '../inputs/table-files.js';
import { options, sized } from '../options.js';
import { commandWithOutput, probe } from '../run/ours.js';
import { projectPath } from '../run/scratch.js';
import { speedTarget } from './table-peers.js';

const CAP = 900;

const suiteTable = (name: string, suite = 'tabular') =>
  ['csv.gz', 'folds'].map((end) => `suites/${suite}/${name}.${end}`);

const TABLES = {
  JM1: 'data/defects/nasa/JM1.arff',
  adult: 'suites/tabular/adult.csv.gz',
  splice: 'suites/tabular/splice.csv.gz',
  'cnae-9': 'suites/tabular/cnae-9.csv.gz',
};

/** How many times as fast as in version 0.1.0 these must be. */
const LEAST_GAINS = { clonalg: 4, airs2: 2.5, ainet: 2.5 };
const LEAST_LINE_UP_GAIN = 4;
const LEAST_LOADING_GAIN = 1.4;
const LARGE_CSV = { rows: sized(535_000, 2000), width: 20, classes: 2 };
const FIRST_LINE_UP = [
  ...['repertoire', 'airs2', 'clonalg', 'csca', 'immunos99', 'ainet', 'nsa'],
  ...['random-forest', 'logistic', 'knn', 'naive-bayes', 'majority', 'size'],
];

/** `measure` gets the folder of a built checkout, and the files' full paths. */
export function besideOlder(
  section: string,
  name: string,
  paths: string[],
  measure: (checkout: string, files: string[]) => Promise<Outcome>,
  target?: Target,
): PeerCase {
  return {
    section,
    name,
    work: name,
    peer: 'older build',
    target,
    measure: () =>
      withPublicData(paths, async (files) => ({
        peer: options.older ? await measure(options.older, files) : { missing: '--older is not given' },
        ours: await measure(projectPath('.'), files),
      })),
  };
}

/** A whole command. Its quality is the mean over the models. */
export async function runStudy(checkout: string, words: string[]): Promise<Outcome> {
  const ran = await commandWithOutput([...words, '--jobs', 1, '--format', 'json'], { cap: CAP }, checkout);
  if (!isReading(ran)) return ran;
  const { output, ...reading } = ran;
  const results: Result[] = JSON.parse(output).results;
  const measure = words[0] === 'compare' ? 'accuracy' : 'auc';
  return { ...reading, [measure]: mean(results.flatMap(({ metrics }) => metrics[measure]?.mean ?? [])) };
}

const modelCases = (model: string): PeerCase[] =>
  Object.entries(TABLES).map(([table, path]) =>
    besideOlder('defaults', `${model} on ${table}`, [path], (checkout, [dataFile]) =>
      probe('crossValidated', { checkout, model, dataFile }, CAP),
    ),
  );

export const DEFAULT_MEANS: MeanTarget[] = Object.entries(LEAST_GAINS).map(([model, least]) => ({
  name: `defaults: ${model}`,
  cases: modelCases(model),
  least,
}));

function listed(folder: string): string[] {
  const { AISBENCH_REFERENCE_DIR: root } = process.env;
  return root && existsSync(resolve(root, folder)) ? readdirSync(resolve(root, folder)).sort() : [];
}

const namesIn = (suite: string): string[] =>
  listed(`suites/${suite}`).flatMap((file) => file.match(/^(.+)\.folds$/)?.[1] ?? []);

const referenceTables = (group: string, folder: string): string[][] =>
  listed(`data/${folder}`).map((file) => [
    `data/${folder}/${file}`,
    `reference/folds/${group}-${file.replace(/\.\w+$/, '')}.txt`,
  ]);

function tableLineUp(verb: string, paths: string[]): PeerCase {
  const name = `${verb} ${paths[0].split('/')[0]}/${basename(paths[0])}`;
  return besideOlder('line-ups', name, paths, (checkout, [data, folds]) =>
    runStudy(checkout, [verb, data, '--folds-file', folds]),
  );
}

function traceLineUp(name: string): PeerCase {
  const folder = `suites/traces/${name}`;
  const paths = ['train', 'normal', 'anomalous'].map((part) =>
    join(folder, listed(folder).find((file) => file.startsWith(part)) ?? part),
  );
  return besideOlder('line-ups', `detect suites/${name}`, paths, (checkout, [self, normal, anomalous]) =>
    runStudy(checkout, ['detect', '--self', self, '--normal', normal, '--anomalous', anomalous]),
  );
}

export const DEFAULT_CASES: PeerCase[] = [
  besideOlder(
    'defaults',
    'the line-up of 0.1.0 on JM1',
    [TABLES.JM1],
    (checkout, [data]) =>
      runStudy(checkout, ['compare', data, ...FIRST_LINE_UP.flatMap((model) => ['-m', `${model}:threshold=mcc`])]),
    speedTarget(LEAST_LINE_UP_GAIN),
  ),
  besideOlder(
    'defaults',
    'loading a 75 MB CSV',
    [],
    async (checkout) => probe('loaded', { checkout, dataFile: await tableFile(LARGE_CSV) }, CAP),
    speedTarget(LEAST_LOADING_GAIN),
  ),
  ...DEFAULT_MEANS.flatMap(({ cases }) => cases),
  ...[
    ...namesIn('tabular').map((name) => suiteTable(name)),
    ...referenceTables('tabular', 'tabular'),
    ...referenceTables('defects', 'defects/nasa'),
    ...referenceTables('defects', 'defects/ck'),
  ].map((paths) => tableLineUp('compare', paths)),
  ...[
    ...namesIn('oneclass').map((name) => suiteTable(name, 'oneclass')),
    ...referenceTables('oneclass', 'oneclass'),
  ].map((paths) => tableLineUp('detect', paths)),
  ...listed('suites/traces')
    .filter((name) => !name.includes('.'))
    .map(traceLineUp),
];
