import { Script } from 'node:vm';
import { messageOf } from '../core/errors.js';
import { type Job, runJob } from './job.js';
import type { Entry } from './plan.js';
import type { Outcome } from './result.js';

/** Starting threads costs about this much, in milliseconds, once their cold compilers are counted. */
const WORTH_THREADS = 400;
const SMALL_TABLE = 100_000;

const CALL = new Script('globalThis[Symbol.for("aisbench.job")]()');

/**
 * Runs jobs on the main thread for as long as the whole run looks too small to be worth starting threads. A job that
 * turns out to be long is cut off, to be run again where the time limit can stop it.
 */
export class InlineRunner {
  private spent = 0;
  private done = 0;

  constructor(private readonly timeLimitSeconds: number) {}

  /** Undefined when this job and the `remaining` others should go to threads. */
  run({ trial: { workload }, model }: Entry, job: Job, remaining: number): Outcome | undefined {
    const isSmall =
      (workload.kind === 'classification' || workload.kind === 'detection') &&
      workload.table.values.length <= SMALL_TABLE;
    const expected = (this.spent / this.done) * remaining;
    // A user's module may exit or hang, so it always gets a thread.
    if (!isSmall || job.model.module || (this.spent > WORTH_THREADS / 4 && expected > WORTH_THREADS)) return undefined;
    const started = process.cpuUsage();
    Reflect.set(globalThis, Symbol.for('aisbench.job'), () => runJob(job, workload, model));
    try {
      return CALL.runInThisContext({ timeout: Math.ceil(Math.min(2 * WORTH_THREADS, 1000 * this.timeLimitSeconds)) });
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? undefined : messageOf(error);
    } finally {
      this.spent += process.cpuUsage(started).user / 1e3;
      this.done++;
    }
  }
}
