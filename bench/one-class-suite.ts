/** ADBench's tables in the reference folder, each split into normal rows to train on and rows to test. */
import { gather, range } from '../src/core/arrays.js';
import { selectFeatures } from '../src/core/table.js';
import { readFolds } from '../src/data/tables/folds.js';
import { loadTable } from '../src/data/tables/load.js';
import { readRecords, suitePath } from './tabular-suite.js';

export async function* oneClassSuite(suite = 'oneclass') {
  const peers = readRecords(suite, 'PEERS.tsv').filter(({ model }) => model === 'isolation-forest');
  for (const { dataset: name, auc } of peers) {
    const table = await loadTable(suitePath(suite, `${name}.csv.gz`), { target: 'label', positive: 'anomaly' });
    const folds = await readFolds(suitePath(suite, `${name}.folds`));
    const [train, test] = [-1, 0].map((fold) => range(table.rows).filter((row) => folds[row] === fold));
    const labels = gather(table.target.labels, test).map((label) => Number(label === table.target.positive));
    yield { name, peerAuc: Number(auc), self: selectFeatures(table, train), test: selectFeatures(table, test), labels };
  }
}
