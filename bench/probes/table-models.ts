/** Fitting and predicting, with the imputing and scaling that they include. A detector takes one class for normal. */
import { argMax, countEach, mean, range } from '../../dist/core/arrays.js';
import { parseNamedParams } from '../../dist/core/params.js';
import { Random } from '../../dist/core/random.js';
import { type LabelledFeatures, selectFeatures, selectRows } from '../../dist/core/table.js';
import { loadTable, readFolds } from '../../dist/data/tables/load.js';
import type { Classified } from '../../dist/evaluation/out-of-fold.js';
import { rocAuc } from '../../dist/evaluation/ranking.js';
import { findModel } from '../../dist/models/registry.js';
import type { Classifier } from '../../src/estimators/classifier.js';
import type { TableDetector } from '../../src/estimators/table-detector.js';
import { type TableShape, tableOf } from '../inputs/tables.js';
import type { CrossValidation } from '../peers/peers.js';
import { type Finding, timed, warmUp } from './timing.js';

export interface TableModel {
  kind: 'classifier' | 'table-detector';
  /** `name` or `name:key=value,key=value`. */
  model: string;
}

interface Trial {
  train: LabelledFeatures;
  test: LabelledFeatures;
}

/** The warm-up is the Weka driver's. */
const BESIDE_PEERS = { sampleRows: 500, warmUp: 1, reading: 0.5 };

export function configured<Kind extends TableModel['kind']>(kind: Kind, model: string) {
  const { name, params } = parseNamedParams(model);
  return { factory: findModel([kind], name), params };
}

const rowsWhere = (data: LabelledFeatures, keep: (row: number) => boolean) =>
  selectRows(data, range(data.rows).filter(keep));

async function runTrials(
  { kind, model }: TableModel,
  trials: Trial[],
  sample: LabelledFeatures,
  least?: { warmUp: number; reading: number },
): Promise<Finding> {
  const { factory, params } = configured(kind, model);
  // The shipped declarations leave out `classify` and `detect`, which spare the timing an array for each row.
  const learner = factory(params) as unknown as Classifier | TableDetector;
  const { labels, classes } = trials[0].train.target;
  const normal = argMax(countEach(labels, classes.length));
  const workOf = ({ train, test }: Trial): (() => Classified) => {
    if (learner.kind === 'classifier') return () => learner.fit(train).classify(test);
    const self = selectFeatures(
      train,
      range(train.rows).filter((row) => train.target.labels[row] === normal),
    );
    return () => learner.fit(self).detect(test);
  };
  // Each pass gets a copy, as each fold is a new object. V8 would specialise on a single one, and then compile again.
  await warmUp(() => {
    const copy = rowsWhere(sample, () => true);
    return workOf({ train: copy, test: copy })();
  }, least?.warmUp);
  const works = trials.map(workOf);
  const { seconds, value: answers } = await timed(() => works.map((work) => work()), least?.reading);

  const quality = answers.map(({ predicted, scores }, at) => {
    const truth = trials[at].test.target.labels;
    if (kind === 'classifier') return mean(truth.map((label, row) => Number(label === predicted[row])));
    return 1 - (rocAuc(scores, truth, normal) ?? Number.NaN);
  });
  return { seconds: seconds / trials.length, [kind === 'classifier' ? 'accuracy' : 'auc']: mean(quality) };
}

export function syntheticTable(request: TableModel & { shape: TableShape; testRows: number }): Promise<Finding> {
  const { shape, testRows } = request;
  const trial = { train: tableOf(shape), test: tableOf({ ...shape, rows: testRows, sample: 'test' }) };
  return runTrials(request, [trial], tableOf({ ...shape, rows: Math.min(shape.rows, 200) }));
}

/** Means over the same folds that a peer's driver runs. */
export async function publicTable(request: TableModel & CrossValidation): Promise<Finding> {
  const table = await loadTable(request.dataFile);
  const foldOf = await readFolds(request.foldsFile);
  const trials = [...new Set(foldOf.toSorted())].slice(0, request.folds).map((fold) => ({
    train: rowsWhere(table, (row) => foldOf[row] !== fold),
    test: rowsWhere(table, (row) => foldOf[row] === fold),
  }));
  const sample = selectRows(table, new Random(1).sample(table.rows, BESIDE_PEERS.sampleRows));
  return runTrials(request, trials, sample, BESIDE_PEERS);
}
