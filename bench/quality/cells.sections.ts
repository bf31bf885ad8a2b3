/** The cell classifiers on the tabular suite, with and without a learned distance, and beside the Weka plug-in if it is installed. */
import { mean } from '../../src/core/arrays.js';
import { formatNamedParams } from '../../src/core/params.js';
import { readFolds } from '../../src/data/tables/folds.js';
import { loadTable } from '../../src/data/tables/load.js';
import { crossValidate } from '../../src/library/cross-validate.js';
import { findModel } from '../../src/models/registry.js';
import { isReading } from '../case.js';
import { runWeka } from '../peers/peers.js';
import { onReferenceFolds } from '../reference-tables.js';
import { meanFigures, onSuiteFolds, suiteTables } from '../tabular-suite.js';
import { printTable, referencePath, type Section } from './section.js';

/** The tables that the published AIRS figures are for. */
const CLASSIC = ['iris', 'ionosphere', 'diabetes', 'sonar'];
const FOLDS = 10;

const WEKA_TWINS = {
  clonalg: 'clonalg.CLONALG',
  airs2: 'airs.AIRS2',
  airs1: 'airs.AIRS1',
  nsa: undefined,
  csca: 'clonalg.CSCA',
  immunos1: 'immunos.Immunos1',
  immunos2: 'immunos.Immunos2',
  immunos99: 'immunos.Immunos99',
  ainet: undefined,
  knn: undefined,
};
const NAMES = Object.keys(WEKA_TWINS) as (keyof typeof WEKA_TWINS)[];

async function wekaAccuracy(twin: string | undefined, table: string): Promise<number | undefined> {
  if (twin === undefined) return undefined;
  const ran = await runWeka(`weka.classifiers.immune.${twin}`, [], {
    dataFile: referencePath(`data/tabular/${table}.arff`),
    foldsFile: referencePath(`reference/folds/tabular-${table}.txt`),
    folds: FOLDS,
  });
  return (isReading(ran) && ran.accuracy) || undefined;
}

const atDefaults = (name: string) => findModel(['classifier'], name)();
const percent = (share: number): string => (100 * share).toFixed(1);

async function onSuite(name: string, params = {}) {
  const figures = [];
  for (const table of suiteTables())
    figures.push(await onSuiteFolds(findModel(['classifier'], name)(params), table.name));
  return meanFigures(figures);
}

const WEKA_THRESHOLDS = { affinityThresholdScalar: 0.2, stimulationThreshold: 0.9, initialCells: 1 };
/** From our rules to the plug-in's, one at a time. */
const AIRS_RULES = [
  {},
  { onStall: 'continue' },
  { onStall: 'continue', vote: 'cells' },
  { onStall: 'continue', vote: 'cells', stimulation: 'rescaled' },
];

export const sections: Section[] = [
  {
    name: 'cells/classic',
    page: 'docs/classifiers.md',
    async measure() {
      const rows = [];
      for (const name of NAMES) {
        const cells = [];
        for (const table of CLASSIC) {
          const { accuracy } = await onReferenceFolds(atDefaults(name), 'tabular', table);
          const peer = await wekaAccuracy(WEKA_TWINS[name], table);
          cells.push(peer === undefined ? percent(accuracy) : `${percent(accuracy)} (${percent(peer)})`);
        }
        rows.push([`\`${name}\``, ...cells]);
      }
      printTable(['Accuracy % (Weka)', ...CLASSIC], rows);
    },
  },
  {
    name: 'cells/suite',
    page: 'docs/classifiers.md',
    async measure() {
      const rows = [];
      for (const name of NAMES) {
        const [plain, learned] = [await onSuite(name), await onSuite(name, { distance: 'learned' })];
        const slowdown = `${(learned.seconds / plain.seconds).toFixed(1)}x`;
        rows.push([`\`${name}\``, percent(plain.accuracy), percent(learned.accuracy), slowdown]);
      }
      printTable(['Mean accuracy %', 'Default', '`distance=learned`', 'CPU time'], rows);
    },
  },
  {
    name: 'cells/tuned',
    page: 'docs/classifiers.md',
    async measure() {
      const rows = [];
      for (const name of ['clonalg', 'airs2'])
        rows.push([`\`${name}\``, percent((await onSuite(name, { distance: 'learned', tune: 'random' })).accuracy)]);
      printTable(['Mean accuracy %', '`distance=learned,tune=random`'], rows);
    },
  },
  {
    name: 'cells/airs-rules',
    page: 'docs/classifiers.md',
    async measure() {
      const table = await loadTable(referencePath('data/tabular/segment.arff'));
      const folds = await readFolds(referencePath('reference/folds/tabular-segment.txt'));
      const rows = [];
      for (const rules of AIRS_RULES) {
        const model = findModel(['classifier'], 'airs2')({ ...WEKA_THRESHOLDS, ...rules });
        const runs = [];
        for (const seed of [1, 2, 3]) runs.push(await crossValidate(model, table, { folds, seed }));
        const accuracy = mean(runs.map(({ metrics }) => metrics.accuracy.mean ?? Number.NaN));
        const cells = mean(runs.map((run) => run.cells ?? Number.NaN));
        rows.push([formatNamedParams({ name: 'airs2', params: rules }), percent(accuracy), cells.toFixed(0)]);
      }
      const peer = await wekaAccuracy(WEKA_TWINS.airs2, 'segment');
      printTable(
        ['Model', 'Accuracy %', 'Cells'],
        [...rows, ['Weka AIRS2', peer === undefined ? '' : percent(peer), '']],
      );
    },
  },
];
