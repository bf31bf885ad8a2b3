import { mean, sum } from '../core/arrays.js';
import type { Result, Study } from '../core/study.js';
import { ratio } from '../evaluation/confusion.js';
import { directionOf } from '../evaluation/measures/descriptions.js';
import type { AnyMeasure } from '../evaluation/measures/measure.js';
import { areProbabilities } from '../evaluation/measures/probabilities.js';
import { summarise } from '../evaluation/summary.js';
import type { Dataset, JobResult, ModelEntry } from '../tasks/task.js';

/** A model's result from its job on each split, with the jobs' notes and the parameters that had no effect in any. */
export function resultOf(
  name: string,
  dataset: Dataset,
  model: ModelEntry,
  measures: readonly AnyMeasure[],
  jobs: readonly JobResult[],
): { result: Study['results'][number]; notes: string[]; idle: string[] } {
  const finished = jobs.filter(({ error }) => error === undefined);
  const errors = jobs.flatMap(({ error }) => error ?? []);
  const { details, ...scores } = dataset.score(jobs, measures);
  const tuned = finished.flatMap((result) => (result.tuned ? [result.tuned] : []));
  const trials = summarise(finished.map((result) => result.trials ?? null)).mean;
  const threshold = summarise(finished.map((result) => result.threshold ?? null)).mean;
  const expected = summarise(finished.map((result) => result.expectedFalseAlarmRate ?? null)).mean;
  const meanSeconds = (step: 'fit' | 'predict') => mean(finished.map(({ seconds }) => seconds[step])) || 0;
  const result = {
    dataset: name,
    model: model.name,
    label: model.label,
    baseline: model.baseline ?? false,
    params: model.params,
    ...scores,
    cells: summarise(finished.map(({ cells }) => cells ?? null)).mean,
    ...(model.imported && { imported: true as const }),
    seconds: { fit: meanSeconds('fit'), predict: meanSeconds('predict') },
    ...(tuned.length > 0 && { tuned }),
    ...(trials !== null && { trials }),
    ...(threshold !== null && { threshold }),
    ...falseAlarmsOf(model.params, scores.confusion, expected),
    ...(finished[0]?.importance && { importance: importanceOf(dataset, finished) }),
    ...(model.python?.versions && {
      python: { versions: model.python.versions, seeds: jobs.map(({ seed }) => seed ?? null) },
    }),
    ...(errors.length > 0 && { errors }),
    details: { given: model.settings, ...details, cellMap: jobs[0].cellMap },
  };
  const idle = Object.entries(finished[0]?.idle ?? {}).filter(([key]) => finished.every((job) => job.idle?.[key]));
  const notes = [
    ...finished.flatMap((job) => job.notes ?? []),
    ...idle.map(([key, why]) => `${key} has no effect here: ${why}.`),
    ...withheldNotes(dataset, model, finished),
  ];
  return { result, notes, idle: idle.map(([key]) => key) };
}

/** A user's model, or a file of predictions, may give margins or no scores at all. */
function withheldNotes({ truth }: Dataset, { label }: ModelEntry, finished: readonly JobResult[]): string[] {
  const width = truth?.scoresPerRow ?? 1;
  return width > 1 && finished.some(({ answers }) => answers && !areProbabilities(answers.scores, width))
    ? [`${label} gives no probabilities, so the measures that need them, such as log loss and Popt, are withheld.`]
    : [];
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
