/** The standing among the methods whose errors TabArena (Erickson et al., 2025) publishes. */
import { clamp, mean, range } from '../../src/core/arrays.js';
import { selectRows } from '../../src/core/table.js';
import { readFolds } from '../../src/data/tables/folds.js';
import { loadTable } from '../../src/data/tables/load.js';
import type { Classifier } from '../../src/estimators/classifier.js';
import { rocAuc, scoresOfClass } from '../../src/evaluation/ranking.js';
import { gradientBoosting, repertoire } from '../../src/models/index.js';
import { readRecords, suitePath } from '../tabular-suite.js';
import { type Estimate, overDatasets } from './differences.js';
import { printTable } from './section.js';

const SUITE = 'check/arena';
const REFERENCE = 'CAT (default)';
const SHOWN = [
  'TA-TABPFN-3 (default)',
  'REALMLP_GPU (tuned + ensemble)',
  'CAT (tuned + ensemble)',
  REFERENCE,
  'GBM (default)',
  'RF (default)',
];
/** The tasks whose source tables are in no set that shaped `repertoire`. */
const UNSEEN = [
  ...['bank-marketing', 'blood-transfusion-service-center', 'credit_card_clients_default'],
  ...['in_vehicle_coupon_recommendation', 'maternal_health_risk', 'website_phishing'],
];

const CAVEAT = `The tasks are rebuilt from public copies of their source tables. The split follows TabArena's recipe, but could
not be compared with OpenML's own files, and each task has only that one split. All but the unseen tasks' tables also shaped
repertoire. So this is an estimate, not an entry on the leaderboard.\n`;

/** TabArena's error: 1 - AUC with two classes, else log loss. */
async function errorOn(model: Classifier, task: string): Promise<number> {
  const table = await loadTable(suitePath(SUITE, `${task}.csv.gz`), { target: 'target' });
  const folds = await readFolds(suitePath(SUITE, `${task}.folds`));
  const [training, test] = [-1, 0].map((fold) =>
    selectRows(
      table,
      range(table.rows).filter((row) => folds[row] === fold),
    ),
  );
  const { scores } = model.fit(training).classify(test);
  const { labels, classes } = test.target;
  if (classes.length === 2) return 1 - (rocAuc(scoresOfClass(scores, 2, 1), labels) ?? Number.NaN);
  return mean(Array.from(labels, (label, row) => -Math.log(scores[row * classes.length + label])));
}

export async function printArena(): Promise<void> {
  const published = new Map<string, Map<string, number>>();
  for (const { dataset, method, error } of readRecords(SUITE, 'PUBLISHED.tsv')) {
    published.set(method, (published.get(method) ?? new Map()).set(dataset, Number(error)));
  }
  const tasks = [...(published.get(REFERENCE)?.keys() ?? [])];
  const errors = new Map(published);
  const own = [repertoire(), gradientBoosting()];
  for (const model of own) {
    const byTask = new Map<string, number>();
    for (const task of tasks) byTask.set(task, await errorOn(model, task));
    errors.set(model.definition.name, byTask);
  }
  const errorOf = (method: string, task: string) => errors.get(method)?.get(task) ?? Number.NaN;
  const shareBeaten = (method: string, task: string) =>
    mean(
      [...published.keys()]
        .filter((other) => other !== method)
        .map((other) => Number(errorOf(method, task) < errorOf(other, task))),
    );
  const names = own.map(({ definition }) => definition.name);
  printTable(
    ['Error', ...names, REFERENCE, 'Share that repertoire beats'],
    tasks.map((task) => [
      task,
      ...[...names, REFERENCE].map((method) => errorOf(method, task)),
      shareBeaten('repertoire', task),
    ]),
    4,
  );

  const withInterval = ({ value, interval }: Estimate, text: (value: number) => string) =>
    `${text(value)} (${interval.map(text).join(' to ')})`;
  for (const [label, part] of Object.entries({ All: tasks, Unseen: tasks.filter((task) => UNSEEN.includes(task)) })) {
    const sharesOf = (method: string) => part.map((task) => shareBeaten(method, task));
    const logRatiosOf = (method: string) =>
      part.map((task) => Math.log(errorOf(method, task) / errorOf(REFERENCE, task)));
    printTable(
      [
        `${label} ${part.length} tasks, with 95% intervals`,
        `Share that it beats of the ${published.size} published methods (less itself)`,
        'Published methods with a larger share',
        `Error over ${REFERENCE}'s, geometric mean`,
      ],
      [...names, ...SHOWN].map((method) => [
        method,
        withInterval(overDatasets(sharesOf(method)), (share) => `${(100 * clamp(share, 0, 1)).toFixed(0)}%`),
        `${[...published.keys()].filter((other) => mean(sharesOf(other)) > mean(sharesOf(method))).length}`,
        withInterval(overDatasets(logRatiosOf(method)), (logRatio) => Math.exp(logRatio).toFixed(3)),
      ]),
    );
  }
  console.log(CAVEAT);
}
