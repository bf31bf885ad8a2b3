/** The 32 tables of suites/tabular, or of suites/check/tabular, in the reference folder, with their folds and the peers' figures on them. */
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { mean, range } from '../src/core/arrays.js';
import { selectRows } from '../src/core/table.js';
import { readFolds } from '../src/data/tables/folds.js';
import { loadTable } from '../src/data/tables/load.js';
import type { Classifier } from '../src/estimators/classifier.js';
import { referencePath } from './quality/section.js';

/** Means over a table's folds. `seconds` is CPU time, to fit and to predict. */
export interface Figures {
  accuracy: number;
  logLoss: number;
  seconds: number;
}

/** The peers' log losses were measured with probabilities no lower than this. */
const LEAST_PROBABILITY = 1e-4;

export const suitePath = (suite: string, file: string) => referencePath(`suites/${suite}/${file}`);
export const readRecords = (suite: string, file: string) =>
  parse<Record<string, string>>(readFileSync(suitePath(suite, file)), { columns: true, delimiter: '\t', quote: false });

export function suiteTables(suite = 'tabular'): { name: string; rows: number }[] {
  return readRecords(suite, 'SOURCES.tsv').map(({ name, rows }) => ({ name, rows: Number(rows) }));
}

/** By table. A table that the peer did not finish is absent. */
export function peerOnSuite(peer: string, suite = 'tabular'): Map<string, Figures> {
  const records = readRecords(suite, 'PEERS.tsv').filter(({ model }) => model === peer);
  return new Map(
    records.map(({ dataset, accuracy, logLoss, seconds }) => [
      dataset,
      { accuracy: Number(accuracy), logLoss: Number(logLoss), seconds: Number(seconds) },
    ]),
  );
}

export function meanFigures(all: readonly Figures[]): Figures {
  const meanOf = (key: keyof Figures) => mean(all.map((figures) => figures[key]));
  return { accuracy: meanOf('accuracy'), logLoss: meanOf('logLoss'), seconds: meanOf('seconds') };
}

export async function onSuiteFolds(model: Classifier, name: string, suite = 'tabular'): Promise<Figures> {
  const table = await loadTable(suitePath(suite, `${name}.csv.gz`), { target: 'class' });
  const folds = await readFolds(suitePath(suite, `${name}.folds`));
  const classCount = table.target.classes.length;
  const rowsWhere = (holds: (row: number) => boolean) => selectRows(table, range(table.rows).filter(holds));
  const onFold = (fold: number): Figures => {
    const training = rowsWhere((row) => folds[row] !== fold);
    const test = rowsWhere((row) => folds[row] === fold);
    const started = process.cpuUsage();
    const { predicted, scores } = model.fit(training, { seed: fold + 1 }).classify(test);
    const { user, system } = process.cpuUsage(started);
    const labels = [...test.target.labels];
    return {
      accuracy: mean(labels.map((label, row) => Number(predicted[row] === label))),
      logLoss: mean(
        labels.map((label, row) => -Math.log(Math.max(LEAST_PROBABILITY, scores[row * classCount + label]))),
      ),
      seconds: (user + system) / 1e6,
    };
  };
  return meanFigures([...new Set(folds)].map(onFold));
}
