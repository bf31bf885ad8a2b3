import { mean, sum } from '../core/arrays.js';
import type { Result, Study } from '../core/study.js';
import { classReports, ratio } from '../evaluation/confusion.js';
import { directionOf } from '../evaluation/measures/descriptions.js';
import { confusionEvidence, measureAll } from '../evaluation/measures/evidence.js';
import { summarise } from '../evaluation/summary.js';
import type { Dataset, JobResult } from '../tasks/task.js';
import type { Outcome } from './job.js';
import type { PlannedDataset } from './plan.js';
import type { PlannedModel } from './plan-models.js';

export type DetailedResult = Study['results'][number];

/** `outcomes` follows the data set's splits. */
export function resultOf(
  { summary, measures }: PlannedDataset,
  dataset: Dataset,
  model: PlannedModel,
  outcomes: readonly Outcome[],
): DetailedResult {
  const results = outcomes.map((outcome) => (typeof outcome === 'string' ? undefined : outcome));
  const finished = results.filter((result) => result !== undefined);
  const errors = outcomes.filter((outcome) => typeof outcome === 'string');
  const { evidence, confusion, focus, extras, details } = dataset.score(results);
  const metrics = evidence.map((one) => one && measureAll(one(), measures));
  const splits = measures.map(({ key }) => [key, metrics.map((values) => values?.[key] ?? null)] as const);
  const tuned = finished.flatMap((result) => (result.tuned ? [result.tuned] : []));
  const threshold = summarise(finished.map((result) => result.threshold ?? null)).mean;
  const expected = summarise(finished.map((result) => result.expectedFalseAlarmRate ?? null)).mean;
  const meanSeconds = (step: 'fit' | 'predict') => mean(finished.map(({ seconds }) => seconds[step])) || 0;
  return {
    dataset: summary.name,
    model: model.name,
    label: model.label,
    baseline: model.baseline,
    params: model.params,
    metrics: Object.fromEntries(splits.map(([key, values]) => [key, summarise(values)])),
    pooled: measureAll(confusionEvidence(confusion, focus), measures),
    perClass: classReports(confusion),
    confusion,
    cells: summarise(finished.map(({ cells }) => cells ?? null)).mean,
    ...(model.imported && { imported: true }),
    seconds: { fit: meanSeconds('fit'), predict: meanSeconds('predict') },
    ...(tuned.length > 0 && { tuned }),
    ...(threshold !== null && { threshold }),
    ...falseAlarmsOf(model.params, confusion, expected),
    ...(finished[0]?.importance && { importance: importanceOf(dataset, finished) }),
    ...extras,
    ...(errors.length > 0 && { errors }),
    details: { given: model.settings, splits: Object.fromEntries(splits), ...details, cellMap: results[0]?.cellMap },
  };
}

/** Over the splits, largest first. */
function importanceOf({ importance }: Dataset, finished: readonly JobResult[]): Result['importance'] {
  const rows = ('columns' in importance ? importance.columns : []).map((column, at) => {
    const falls = finished.map((result) => result.importance?.[at] ?? Number.NaN);
    const { mean, sd } = summarise(falls.map((fall) => (Number.isNaN(fall) ? null : fall)));
    return { column, mean, sd };
  });
  return rows.sort((a, b) => (b.mean ?? -Number.MAX_VALUE) - (a.mean ?? -Number.MAX_VALUE));
}

/** Only a detector is asked for a false-alarm rate, and its first class is the normal one. */
function falseAlarmsOf(
  { falseAlarmRate: asked }: Result['params'],
  { counts: [normal] }: Result['confusion'],
  expected: number | null = null,
) {
  return (
    typeof asked === 'number' && {
      falseAlarmRate: { asked, ...(expected !== null && { expected }), obtained: ratio(normal[1], sum(normal)) },
    }
  );
}

/** Orders results by a metric, with failed and undefined ones last. */
export function bestFirst(metric: string): (a: Result, b: Result) => number {
  const sign = -directionOf(metric);
  const badness = ({ metrics }: Result) => sign * (metrics[metric].mean ?? sign * Number.MAX_VALUE);
  return (a, b) => Number('errors' in a) - Number('errors' in b) || badness(a) - badness(b);
}
