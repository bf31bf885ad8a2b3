/** The reference tables with their folds, and scikit-learn's figures on them, below AISBENCH_REFERENCE_DIR. */
import { readFileSync } from 'node:fs';
import { readFolds } from '../src/data/tables/folds.js';
import { loadTable } from '../src/data/tables/load.js';
import { crossValidate } from '../src/library/cross-validate.js';
import { referencePath } from './quality/section.js';

export type Group = 'tabular' | 'defects' | 'oneclass';

/** The sets that had no part in choosing the design or defaults of the `repertoire` classifier. */
export const HELD_OUT = ['credit-g', 'ionosphere', 'pendigits', 'soybean', 'wine', 'ant-1.7', 'jedit-4.3', 'PC1'];

function dataPath(group: Group, name: string): string {
  if (group === 'defects') return name.includes('-') ? `defects/ck/${name}.csv` : `defects/nasa/${name}.arff`;
  return `${group}/${name}.${group === 'tabular' ? 'arff' : 'csv'}`;
}

/** One entry for each of a group's data sets. A figure that the peer lacks is NaN. */
export function peerFigures(group: Group, peer: string) {
  return readFileSync(referencePath('reference/baselines.tsv'), 'utf8')
    .split('\n')
    .map((line) => line.split('\t'))
    .filter((row) => row[0] === group && row[2] === peer)
    .map(([, name, , ...figures]) => {
      const [accuracy, mcc, auc] = [0, 1, 2].map((at) => Number.parseFloat(figures[at]));
      return { name, accuracy, mcc, auc };
    });
}

export async function onReferenceFolds(
  model: Parameters<typeof crossValidate>[0],
  group: Group,
  name: string,
  seed = 1,
) {
  const folds = await readFolds(referencePath(`reference/folds/${group}-${name}.txt`));
  const table = await loadTable(referencePath(`data/${dataPath(group, name)}`));
  const { metrics } = await crossValidate(model, table, { folds, seed });
  const [accuracy, mcc, auc] = [metrics.accuracy, metrics.mcc, metrics.auc].map((metric) => metric?.mean ?? Number.NaN);
  return { name, accuracy, mcc, auc };
}
