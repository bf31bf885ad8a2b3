/** `predict --explain` and `--importance` on wide tables, and `predict` on several cores. */
import { resolve } from 'node:path';
import { type Case, isReading, type Outcome, type PeerCase, type Target } from '../case.js';
import { tableFile } from '../inputs/table-files.js';
import { options, sized } from '../options.js';
import { command, commandWithOutput } from '../run/ours.js';
import { prepared, projectPath } from '../run/scratch.js';
import { besideOlder, runStudy } from './defaults.js';
import { speedTarget } from './table-peers.js';

const CAP = 900;
const [ROWS, WIDTH] = [sized(2000, 60), sized(120, 20)];
const LEAST_GAINS = { explain: 8, importance: 2, predict: 2 };
const LEAST_AGREEMENT = 0.95;
const MOST_GROWTH = 15;

const MODELS = { classifier: [], detector: ['--detector', '--ignore', 'class'], airs2: ['-m', 'airs2'] };
type Kind = keyof typeof MODELS;
const KINDS: Kind[] = ['classifier', 'detector'];

const table = (width: number, sample?: string, rows = ROWS) => tableFile({ rows, width, classes: 2, sample });

const modelFile = (kind: Kind, width: number, checkout = projectPath('.')): Promise<string> =>
  prepared(`${kind}-${width}${checkout === options.older ? '-older' : ''}.json`, async (path) => {
    const ran = await commandWithOutput(
      ['train', await table(width), ...MODELS[kind], '-o', path],
      { cap: CAP },
      checkout,
    );
    if (!isReading(ran)) throw new Error(`aisbench train: ${JSON.stringify(ran)}`);
  });

/** The older build's `predict` has no --jobs, and uses one core. */
const oneCore = (checkout: string) => (resolve(checkout) === options.older ? [] : ['--jobs', 1]);

/** The reading's `digest` lists each row's first reason. */
async function explain(model: string, data: string, checkout = projectPath('.')): Promise<Outcome> {
  const ran = await commandWithOutput(
    ['predict', model, data, '--explain', ...oneCore(checkout)],
    { cap: CAP },
    checkout,
  );
  if (!isReading(ran)) return ran;
  const { output, ...reading } = ran;
  const rows = output.trim().split('\n').slice(1);
  return { ...reading, digest: rows.map((row) => /(\w+) = /.exec(row)?.[1]).join() };
}

const agreeingTarget: Target = {
  goal: `${speedTarget(LEAST_GAINS.explain).goal}, with the same first column in ${100 * LEAST_AGREEMENT}% of rows`,
  check(sides) {
    const [ours, older] = [sides.ours, sides.peer].map(({ digest = '' }) => digest.split(','));
    const agreement = ours.filter((column, row) => column === older[row]).length / older.length;
    const { measured, met } = speedTarget(LEAST_GAINS.explain).check(sides);
    return { measured: `${measured}, ${(100 * agreement).toFixed(1)}%`, met: met && agreement >= LEAST_AGREEMENT };
  },
};

const growthTarget: Target = {
  goal: `ten times the columns cost at most ${MOST_GROWTH}x`,
  check: ({ small, large }) => ({
    measured: `${(large.seconds / small.seconds).toFixed(1)}x`,
    met: large.seconds <= MOST_GROWTH * small.seconds,
  }),
};

export const EXPLANATION_PEER_CASES: PeerCase[] = [
  // Both builds explain one model, which the older build trained.
  ...KINDS.map((kind) =>
    besideOlder(
      'defaults',
      `predict --explain with the default ${kind}, 2,000 x 120`,
      [],
      async (checkout) => explain(await modelFile(kind, WIDTH, options.older), await table(WIDTH, 'test'), checkout),
      agreeingTarget,
    ),
  ),
  besideOlder(
    'defaults',
    'compare --importance, 5,000 x 120, three splits',
    [],
    async (checkout) => {
      const data = await table(WIDTH, undefined, sized(5000, 60));
      return runStudy(checkout, ['compare', data, '--holdout', '0.1', '--repeats', '3', '--importance']);
    },
    speedTarget(LEAST_GAINS.importance),
  ),
  besideOlder(
    'defaults',
    'predict with airs2, 100,000 x 20',
    [],
    async (checkout) => {
      const words = ['predict', await modelFile('airs2', 20, checkout), await table(20, 'test', sized(100_000, 200))];
      return command([...words, ...oneCore(checkout)], { cap: CAP }, checkout);
    },
    speedTarget(LEAST_GAINS.predict),
  ),
];

export const EXPLANATION_CASES: Case[] = [
  ...KINDS.map((kind): Case => {
    const at = async (width: number) =>
      explain(await modelFile(kind, width), await table(width, 'test', sized(500, 20)));
    return {
      section: 'explanations',
      name: `predict --explain with the default ${kind}, 120 and 1,200 columns`,
      target: growthTarget,
      measure: async () => ({ small: await at(WIDTH), large: await at(10 * WIDTH) }),
    };
  }),
  ...[['compare'], ['detect', '-m', 'repertoire', '--positive', 'c1']].map(
    ([verb, ...flags]): Case => ({
      section: 'explanations',
      name: `${verb} --importance, 120 and 1,200 columns`,
      target: growthTarget,
      async measure() {
        const at = async (width: number) =>
          runStudy(projectPath('.'), [verb, await table(width), ...flags, '--holdout', '0.1', '--importance']);
        return { small: await at(WIDTH), large: await at(10 * WIDTH) };
      },
    }),
  ),
  {
    section: 'explanations',
    name: 'predict --explain on two cores, 5,000 x 120',
    alone: true,
    target: {
      goal: 'faster by the clock than on one core',
      check: ({ ours, peer }) => {
        const gain = (peer.wallSeconds ?? 0) / (ours.wallSeconds ?? Infinity);
        return { measured: `${gain.toFixed(1)}x`, met: gain > 1 };
      },
    },
    async measure() {
      const words = ['predict', await modelFile('detector', WIDTH), await table(WIDTH, 'test', sized(5000, 60))];
      const on = (jobs: number) => command([...words, '--explain', '--jobs', jobs], { cap: CAP });
      return { peer: await on(1), ours: await on(2) };
    },
  },
];
