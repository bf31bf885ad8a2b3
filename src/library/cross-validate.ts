import { UserError } from '../core/errors.js';
import { checkOptions } from '../core/options.js';
import { resolveParams } from '../core/params.js';
import { seedParam } from '../core/random.js';
import type { Classifier } from '../estimators/classifier.js';
import type { TableDetector } from '../estimators/table-detector.js';
import { PROTOCOL_PARAMS, type Protocol } from '../evaluation/protocols.js';
import { planExperiment } from '../experiment/plan.js';
import { runPlan } from '../experiment/run.js';
import type { Comparison } from '../experiment/spec.js';
import { taskNameOf } from '../tasks/registry.js';
import { type CheckedMetric, type MetricInput, type TableInput, toTable } from './inputs.js';
import type { OwnKey, Result } from './results.js';

export interface CrossValidateOptions<Metric extends MetricInput = MetricInput>
  extends Omit<Protocol, 'folds'>,
    Pick<Comparison, 'importance'> {
  metrics?: readonly CheckedMetric<Metric>[];
  /** How many folds, or each row's fold number. */
  folds?: number | ArrayLike<number>;
  /** Trains on all the data and tests on this. */
  test?: TableInput;
  seed?: number;
}

/**
 * Evaluates one model in this thread, with the same splits and results as `aisbench compare` or `detect`.
 * @example
 * const { metrics } = await crossValidate(airs2({ k: 3 }), await loadTable('iris'), { folds: 10, seed: 1 });
 * console.log(metrics.accuracy.mean);
 */
export async function crossValidate<Metric extends MetricInput = never>(
  model: Classifier | TableDetector,
  data: TableInput,
  options: CrossValidateOptions<Metric> = {},
): Promise<Result<OwnKey<Metric>>> {
  if (typeof model?.fitRows !== 'function')
    throw new UserError(
      'crossValidate needs a model such as airs2() or rnsa(). For traces and streams, use runExperiment.',
    );
  const schema = { ...PROTOCOL_PARAMS, seed: seedParam };
  checkOptions('crossValidate', options, [...Object.keys(schema), 'test', 'metrics', 'importance']);
  const { seed = 1, test, metrics, importance, folds: asked, ...rest } = options;
  if (metrics !== undefined && !Array.isArray(metrics))
    throw new UserError('The option metrics of crossValidate must be a list.');
  const folds = asked && typeof asked === 'object' ? toFolds(asked) : undefined;
  const protocol = { ...rest, folds: folds ? undefined : (asked as number | undefined) };
  resolveParams({ name: 'crossValidate', params: schema }, { ...protocol, seed });
  const datasets = [{ loaded: { table: toTable(data), test: test && toTable(test), folds } }];
  const comparison = { task: taskNameOf(model.kind), datasets, models: [model], protocol, metrics, importance };
  const { results } = await runPlan(await planExperiment({ seed, comparisons: [comparison] }), {});
  const { details: _, ...result } = results[0];
  if (result.errors) throw new UserError(result.errors[0]);
  return result as Result<OwnKey<Metric>>;
}

/** A conversion alone would turn names into 0 and cut fractions, and so merge folds. */
function toFolds(given: ArrayLike<number>): Int32Array {
  const folds = Int32Array.from(given);
  const row = folds.findIndex((fold, at) => fold !== Number(given[at]));
  if (row >= 0) throw new UserError(`The fold of row ${row + 1} must be a whole number, not "${given[row]}".`);
  return folds;
}
