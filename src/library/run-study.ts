import type { Study } from '../core/study.js';
import { checkReference } from '../evaluation/statistics/reference.js';
import type { Plan } from '../experiment/plan.js';
import { type RunOptions, runPlan } from '../experiment/run.js';
import { ResultStore } from '../experiment/store.js';
import { listMistakes } from '../tasks/scoring.js';
import { PathNames } from './record/paths.js';

export interface StudyOptions extends Pick<RunOptions, 'jobs' | 'onProgress'> {
  /** A folder for the report, the predictions and the splits. Jobs that it already holds are not run again. */
  out?: string;
  /** Sends the jobs to workers, as in `redis://host:6379`. */
  queue?: string;
  /** Is told of downloads, and of troubles with the queue. */
  onNote?(text: string): void;
}

/**
 * The one path of the commands and the library from a plan to a study. The folder is checked first, so `run` starts
 * only what can be kept; `write` then draws the report.
 */
export async function prepareStudy(
  plan: Plan,
  { out, queue, onNote = () => {}, ...options }: StudyOptions,
): Promise<{ run(): Promise<Study>; write(study: Study): Promise<void> }> {
  checkReference(
    plan.benchmarks.map(({ models }) => models.map((entry) => ({ ...entry, model: entry.name }))),
    plan.experiment.reference,
  );
  const startExecutor =
    queue === undefined
      ? undefined
      : async () => (await import('../experiment/executors/queue/coordinator.js')).startCoordinator(queue, onNote);
  const names = new PathNames(plan);
  for (const { summary } of plan.benchmarks) Object.assign(summary, names.all(summary));
  const run = async (kept?: RunOptions) => names.study(await runPlan(plan, { ...options, startExecutor, ...kept }));
  if (out === undefined) return { run, write: async () => {} };

  const [{ openFolder }, { exportedFiles }] = [await import('./folder.js'), await import('./exported-rows.js')];
  const { record, files: recorded } = await (await import('./record/record.js')).recordStudy(plan, names, out);
  for (const { summary, files } of plan.benchmarks) summary.files = files;
  const folder = openFolder(out, [
    ...plan.benchmarks.flatMap(({ files }) => Object.values(files)),
    ...recorded.map(({ path }) => path),
  ]);
  const onAnswers = namingAnswers(names, (benchmark, dataset, models) => {
    folder.add(exportedFiles(benchmark, dataset, models));
    if (!dataset.truth) return;
    for (const { label, answers } of models)
      folder.mistakes.add(benchmark.summary, label, listMistakes(dataset.truth, benchmark.splits, answers));
  });
  return {
    run: () => run({ onAnswers, store: new ResultStore(out) }),
    write(study) {
      folder.add(recorded);
      return folder.write({ study, record });
    },
  };
}

type AnswerHandler = NonNullable<RunOptions['onAnswers']>;

/** Hands on a data set's answers with no absolute path in its ids or in the models' labels. */
export function namingAnswers(names: PathNames, handle: AnswerHandler): AnswerHandler {
  return (benchmark, { truth, ...dataset }, models) =>
    handle(
      benchmark,
      { ...dataset, truth: truth && { ...truth, ids: truth.ids?.map((id) => names.id(id)) } },
      models.map((model) => ({ ...model, label: names.text(model.label) })),
    );
}
