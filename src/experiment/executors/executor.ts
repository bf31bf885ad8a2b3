import type { Job, JobResult } from '../../tasks/task.js';
import { failedJob, runJob } from '../job.js';
import type { ProcessPool } from './pool/pool.js';

/** Runs jobs: in this process, in the process pool, or through a queue. */
export interface Executor {
  /** How many jobs `run` may be given at once. */
  concurrency: number;
  /** A job that fails gives a result with `error`. This rejects only when no job can be run any more. */
  run(job: Job, timeLimitSeconds: number): Promise<JobResult>;
  close(): Promise<void>;
}

/** Costs nothing to start, but cannot stop a job at its time limit. */
export const runInProcess = (job: Job): Promise<JobResult> => runJob(job).catch(failedJob);

export function poolExecutor(pool: ProcessPool, concurrency: number): Executor {
  return {
    concurrency,
    run: ({ data, ...job }, timeLimit) =>
      pool.run<JobResult>({ work: 'job', input: job, data, timeLimit }).catch(failedJob),
    close: () => pool.close(),
  };
}
