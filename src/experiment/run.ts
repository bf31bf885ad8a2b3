import { VERSION } from '../core/package.js';
import type { Study } from '../core/study.js';
import type { Dataset, Job } from '../tasks/task.js';
import { type Answered, type Benchmark, batchesOf } from './benchmark.js';
import { type ScheduleOptions, Scheduler } from './executors/schedule.js';
import { nameOfLive, replaceLive } from './live.js';
import { countJobs, type Plan } from './plan.js';
import { EXPERIMENT_PARAMS } from './spec.js';
import type { ResultStore } from './store.js';

export interface RunOptions extends ScheduleOptions {
  /** Where finished jobs are kept, so that a rerun does only what is missing. */
  store?: ResultStore;
  onProgress?(progress: Progress): void;
  /** Receives each data set's predictions, once all its jobs are done. */
  onAnswers?(benchmark: Benchmark, dataset: Dataset, models: Answered[]): void | Promise<void>;
}

export interface Progress {
  done: number;
  total: number;
  /** What is counted, if not jobs. */
  unit?: string;
  /** The data set and model of the first job that is not done. */
  current: string;
}

/** Runs a planned experiment. A job that fails is recorded in its result, and the others go on. */
export async function runPlan(plan: Plan, options: RunOptions): Promise<Study> {
  const { experiment, measures, passedOver } = plan;
  const { seed = 1, timeLimit = EXPERIMENT_PARAMS.timeLimit.default } = experiment;
  const { store, onProgress, onAnswers } = options;
  const study: Study = {
    title: experiment.title ?? 'aisbench results',
    version: VERSION,
    settings: replaceLive({ ...experiment, seed, timeLimit }, nameOfLive),
    ...(measures.length > 0 && { measures }),
    ...(experiment.reference !== undefined && { reference: experiment.reference }),
    datasets: [],
    ...(passedOver.length > 0 && { passedOver }),
    results: [],
    jobs: { run: 0, reused: 0, failed: 0 },
  };
  const [counts, total] = [study.jobs, countJobs(plan)];
  const scheduler = new Scheduler(plan.pool, timeLimit, options);

  async function runBatch(batch: readonly Benchmark[]): Promise<void> {
    const waiting = new Map<Job, Benchmark>();
    for (const benchmark of batch) {
      benchmark.keepsAnswers = onAnswers !== undefined;
      for (const job of await benchmark.start(seed, store !== undefined)) {
        const stored = store?.read(job);
        if (!stored) waiting.set(job, benchmark);
        else {
          benchmark.record(job, stored);
          counts.reused++;
        }
      }
    }
    const jobs = [...waiting.keys()];
    let oldest = 0;
    const showProgress = () => {
      while (oldest < jobs.length && !waiting.has(jobs[oldest])) oldest++;
      if (oldest === jobs.length) return;
      const current = `${waiting.get(jobs[oldest])?.summary.name}, ${jobs[oldest].model.label}`;
      onProgress?.({ done: counts.run + counts.reused, total, current });
    };
    showProgress();
    await scheduler.run(jobs, (job, result) => {
      if (result.error === undefined) store?.write(job, result);
      else counts.failed++;
      waiting.get(job)?.record(job, result);
      waiting.delete(job);
      counts.run++;
      showProgress();
    });
    for (const benchmark of batch) {
      const { summary, results, dataset, answered } = benchmark.finish();
      study.datasets.push(summary);
      study.results.push(...results);
      await onAnswers?.(benchmark, dataset, answered);
    }
  }

  try {
    for (const batch of batchesOf(plan.benchmarks)) await runBatch(batch);
  } finally {
    await scheduler.close();
  }
  return study;
}
