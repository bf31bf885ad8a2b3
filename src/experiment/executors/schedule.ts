import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job, JobResult } from '../../tasks/task.js';
import { EXPERIMENT_PARAMS } from '../spec.js';
import { type Executor, poolExecutor, runInProcess } from './executor.js';
import type { ProcessPool } from './pool/pool.js';

/** Starting processes costs about this much, in milliseconds, including the warm-up of their JIT compilers. */
const WORTH_PROCESSES = 500;
/** Sending a job and its result costs about this much. */
const SENDING_A_JOB = 1;
const SMALL_TABLE = 100_000;

export interface ScheduleOptions {
  /** How many jobs run at once; one for each core by default. */
  jobs?: number;
  /** Runs the jobs in place of local processes. */
  startExecutor?(): Promise<Executor>;
}

/** Decides where each job runs. It starts processes only when it must, so that a small run is quick. */
export class Scheduler {
  private executor: Promise<Executor> | undefined;
  private spentInProcess = 0;
  private doneInProcess = 0;
  /** The milliseconds that another process would spend on Python's imports, as measured when the model was checked. */
  private pythonStart: number;

  constructor(
    private readonly pool: ProcessPool,
    private readonly timeLimit: number,
    private readonly options: ScheduleOptions,
  ) {
    this.pythonStart = options.startExecutor ? 0 : pool.slowestCall;
  }

  /** `finish` is called as each job ends. */
  async run(jobs: readonly Job[], finish: (job: Job, result: JobResult) => void): Promise<void> {
    let next = 0;
    while (next < jobs.length && this.staysInProcess(jobs[next], jobs.length - next)) {
      const [job, started, cpu] = [jobs[next++], performance.now(), process.cpuUsage()];
      finish(job, await runInProcess(job));
      // On a busy machine the clock also counts time spent waiting for a core, which more processes would not save.
      const { user, system } = process.cpuUsage(cpu);
      this.spentInProcess += Math.min(performance.now() - started, (user + system) / 1000);
      this.doneInProcess++;
    }
    if (next === jobs.length) return;
    this.executor ??= this.startExecutor();
    const executor = await this.executor;
    const takeJobs = async () => {
      while (next < jobs.length) {
        const job = jobs[next++];
        finish(job, await (job.model.live ? runInProcess(job) : executor.run(job, this.timeLimit)));
      }
    };
    const [first, started] = [next, performance.now()];
    const firstLane = takeJobs();
    // One Python is running already. Others start only if the jobs that are left would take far longer than their imports.
    const otherLanes = async () => {
      while (this.pythonStart > 0 && next < jobs.length) {
        await Promise.race([firstLane, sleep(this.pythonStart / 2, undefined, { ref: false })]);
        const timeLeft = ((performance.now() - started) / (next - first)) * (jobs.length - next);
        if (timeLeft > 2 * this.pythonStart) this.pythonStart = 0;
      }
      await Promise.all(Array.from({ length: executor.concurrency - 1 }, takeJobs));
    };
    await Promise.all([firstLane, otherLanes()]).finally(() => {
      next = jobs.length;
    });
  }

  async close(): Promise<void> {
    await this.pool.close();
    await this.executor?.then(
      (executor) => executor.close(),
      () => {},
    );
  }

  private async startExecutor(): Promise<Executor> {
    const { startExecutor, jobs = availableParallelism() } = this.options;
    return startExecutor?.() ?? poolExecutor(this.pool, jobs);
  }

  private staysInProcess({ model, data: { size = Infinity } }: Job, left: number): boolean {
    if (model.live) return true;
    const mustBeStoppable = this.timeLimit < EXPERIMENT_PARAMS.timeLimit.default;
    if (
      this.executor ||
      this.options.startExecutor ||
      mustBeStoppable ||
      model.module ||
      model.python ||
      size > SMALL_TABLE
    ) {
      return false;
    }
    const gain = (this.spentInProcess / this.doneInProcess - SENDING_A_JOB) * left;
    // The first jobs run cold, so with many left it pays to time more of them.
    const trial = Math.max(WORTH_PROCESSES / 4, (SENDING_A_JOB * left) / 10);
    return this.spentInProcess < trial || gain < WORTH_PROCESSES;
  }
}
