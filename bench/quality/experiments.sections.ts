/** The results of the bundled experiments. */
import { mean } from '../../dist/core/arrays.js';
import { type Result, runExperiment } from '../../dist/index.js';
import { prepareWith } from '../run/ours.js';
import { scratchPath } from '../run/scratch.js';
import { printTable, referencePath, type Section } from './section.js';

type Study = Awaited<ReturnType<typeof runExperiment>>;

/** Runs experiments/NAME.yaml, with the `groups` that it needs fetched from the reference folder. */
function experiment(name: string, groups: string[], print: (study: Study) => void): Section {
  return {
    name: `experiments/${name}`,
    page: 'docs/results.md',
    async measure() {
      process.env.AISBENCH_CACHE = scratchPath('catalog');
      if (groups.length > 0) await prepareWith(['datasets', 'fetch', ...groups, '--from', referencePath('data')]);
      const study = await runExperiment(`experiments/${name}.yaml`);
      print(study);
      for (const { verdict } of study.comparisons.acrossDatasets) console.log(`${verdict}\n`);
    },
  };
}

const meanOf = (results: Result<string>[], metric: string): number =>
  mean(results.map(({ metrics }) => metrics[metric].mean ?? Number.NaN));
const percentOf = (results: Result[]): string => (100 * meanOf(results, 'accuracy')).toFixed(1);
const nameOf = ({ model, params, baseline }: Result): string =>
  `\`${model}${params.distance === 'learned' ? ':distance=learned' : ''}\`${baseline ? ' *' : ''}`;
const distinct = <Value>(values: Value[]): Value[] => [...new Set(values)];

/** Each model's cells as a percentage of its training rows, which `knn` keeps all of. */
function cellPercentOf(own: Result[], all: Result[]): string {
  const rowsOf = (name: string) => all.find(({ dataset, model }) => dataset === name && model === 'knn')?.cells;
  const share = mean(own.map(({ dataset, cells }) => (cells ?? Number.NaN) / (rowsOf(dataset) ?? Number.NaN)));
  return 'distance' in own[0].params ? (100 * share).toFixed(0) : '';
}

function printClassic({ results, comparisons }: Study): void {
  const [{ models, friedman }] = comparisons.acrossDatasets;
  const [ours] = models.filter(({ label }) => label === 'repertoire');
  const rows = models.map(({ label, meanRank, scores }) => {
    const own = results.filter((result) => result.label === label);
    const wins = scores.filter((score, at) => score > ours.scores[at]).length;
    return [
      nameOf(own[0]),
      percentOf(own),
      cellPercentOf(own, results),
      meanRank,
      label === ours.label ? '' : String(wins),
    ];
  });
  printTable(['Model', 'Mean accuracy %', 'Cells, % of rows', 'Mean rank', 'Wins'], rows, 2);
  console.log(`Critical difference: ${friedman?.criticalDifference.toFixed(2)}\n`);
}

function printClonalgGrid({ results }: Study): void {
  const valuesOf = (key: string) => distinct(results.map(({ params }) => Number(params[key]))).sort((a, b) => a - b);
  const factors = valuesOf('clonalFactor');
  const rows = valuesOf('remainderRatio').map((ratio) => {
    const own = results.filter(({ params }) => params.remainderRatio === ratio);
    const trained = factors.map((factor) =>
      own.filter(({ params }) => params.generations && params.clonalFactor === factor),
    );
    return [String(ratio), ...[...trained, own.filter(({ params }) => params.generations === 0)].map(percentOf)];
  });
  printTable(['`remainderRatio`', ...factors.map((factor) => `\`clonalFactor\` ${factor}`), 'No generations'], rows);
}

function printAirsTable({ datasets, results }: Study): void {
  const models = ['airs2', 'knn'];
  const percents = (name: string) =>
    models.map((wanted) => percentOf(results.filter(({ dataset, model }) => dataset === name && model === wanted)));
  printTable(
    ['Data', ...models],
    datasets.map(({ name }) => [name, ...percents(name)]),
  );
}

function printDefects({ datasets, results }: Study): void {
  const across = datasets.filter((dataset) => dataset.across).map(({ name }) => name);
  const rows = distinct(results.map(nameOf)).map((name) => {
    const sides = [false, true].map((side) =>
      results.filter((one) => nameOf(one) === name && across.includes(one.dataset) === side),
    );
    const figures = sides.flatMap((own) => ['mcc', 'auc', 'popt'].map((metric) => meanOf(own, metric)));
    return [name, ...figures, cellPercentOf(sides[0], results)];
  });
  rows.sort((a, b) => Number(b[1]) - Number(a[1]));
  printTable(['Model', 'Within: MCC', 'AUC', 'Popt', 'Across: MCC', 'AUC', 'Popt', 'Cells, % of rows'], rows);
}

/** A row for each data set and matching rule, and then the models that have no `r`. */
function printMatchLengths({ datasets, results }: Study): void {
  const [ruled, others] = [true, false].map((hasR) => results.filter(({ params }) => 'r' in params === hasR));
  const lengths = distinct(ruled.map(({ params }) => Number(params.r))).sort((a, b) => a - b);
  const rows = datasets.flatMap(({ name }) =>
    ['r-contiguous', 'r-chunk'].map((rule) => {
      const own = ruled.filter(({ dataset, model }) => dataset === name && model === rule);
      return [
        name,
        `\`${rule}\``,
        ...lengths.map((r) =>
          meanOf(
            own.filter(({ params }) => params.r === r),
            'auc',
          ),
        ),
      ];
    }),
  );
  printTable(['Data', 'Model', ...lengths.map((r) => `r = ${r}`)], rows);
  printTable(
    ['Data', 'Model', 'AUC'],
    others.map((result) => [result.dataset, nameOf(result), meanOf([result], 'auc')]),
  );
}

export const sections: Section[] = [
  experiment('classic', ['tabular'], printClassic),
  experiment('clonalg-grid', [], printClonalgGrid),
  experiment('airs-table', ['diabetes'], printAirsTable),
  experiment('defects', ['nasa', 'ck'], printDefects),
  experiment('call-traces', ['snd-cert'], printMatchLengths),
  experiment('languages', ['languages'], printMatchLengths),
];
