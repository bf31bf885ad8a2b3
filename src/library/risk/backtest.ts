/** Ranks the files at past snapshots with what was known then, and scores that against the fixes that followed. */
import { gather, range, sum } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import type { Table } from '../../core/table.js';
import { dayOf } from '../../data/git/history.js';
import type { SplitRecipe } from '../../evaluation/protocols.js';
import { rowsKnownAt } from '../../evaluation/splits.js';
import { planExperiment } from '../../experiment/plan.js';
import { type RunOptions, runPlan } from '../../experiment/run.js';
import type { ModelSpec } from '../../experiment/spec.js';
import type { Backtest } from '../../report/risk/ranking.js';

/** Four years: enough to average over, and still about the project as it is now. */
const SNAPSHOTS = 8;
const METRICS = ['auc', 'recallAt20'];

/** Of each class, to learn from. */
export const FEWEST_ROWS = 10;

export const hasOfEachClass = (labels: Int32Array, fewest: number): boolean =>
  Math.min(sum(labels), labels.length - sum(labels)) >= fewest;

/** Null where no snapshot has both a past to learn from and fixes to find. */
export async function backtest(
  table: Table & { times: Float64Array },
  model: ModelSpec['name'],
  seed: number,
  options: Pick<RunOptions, 'jobs' | 'onProgress'>,
): Promise<Backtest | null> {
  const { times, timing, target } = table;
  const rows = range(table.rows);
  const splits = [...new Set(times)]
    .slice(-SNAPSHOTS)
    .map((time) => ({
      time,
      train: rowsKnownAt(time, times, timing, rows),
      test: rows.filter((row) => times[row] === time),
    }))
    .filter(({ train }) => hasOfEachClass(gather(target.labels, train), FEWEST_ROWS))
    .filter(({ test }) => hasOfEachClass(gather(target.labels, test), 1));
  if (splits.length === 0) return null;

  const recipes = splits.map(
    ({ train, test }, fold): SplitRecipe => ({ type: 'rows', repeat: 0, fold, train: [...train], test: [...test] }),
  );
  const listed = { recipes, description: 'backtest', poolsPredictions: false, notes: [] };
  const baseline = { name: 'size', label: 'size alone' };
  const comparison = {
    datasets: [{ loaded: { table, listed } }],
    models: [{ name: model }, baseline],
    metrics: METRICS,
  };
  const { results } = await runPlan(await planExperiment({ seed, comparisons: [comparison] }), options);
  const failed = results.find(({ errors }) => errors);
  if (failed) throw new UserError(`${failed.label} failed in the backtest: ${failed.errors?.[0]}`);

  const picked = <Value>(byKey: Record<string, Value>) => Object.fromEntries(METRICS.map((key) => [key, byKey[key]]));
  return {
    snapshots: splits.map(({ time, test }) => ({
      date: dayOf(time),
      files: test.length,
      fixed: sum(gather(target.labels, test)),
    })),
    results: results
      .sort((a, b) => Number(a.label === baseline.label) - Number(b.label === baseline.label))
      .map(({ model, label, metrics, details }) => ({
        model,
        label,
        metrics: picked(metrics),
        splits: picked(details.splits),
      })),
  };
}
