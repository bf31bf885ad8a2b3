import { runInThisContext } from 'node:vm';
import { messageOf } from '../core/errors.js';
import { type Job, runJob } from './job.js';
import type { Entry } from './plan.js';
import type { Outcome } from './result.js';

/** Starting threads costs about this much, in milliseconds, once their cold compilers are counted. */
const WORTH_THREADS = 400;
const SMALL_TABLE = 100_000;
const WORK = 'aisbench.inline';

/**
 * The outcomes of the first jobs, run on the main thread for as long as the whole run looks too small to be worth
 * starting threads. A job that turns out to be long is cut off, to be run again where the time limit can stop it.
 */
export function runInline(tasks: readonly { entry: Entry; job: Job }[], timeLimitSeconds: number): Outcome[] {
  const outcomes: Outcome[] = [];
  const started = performance.now();
  Reflect.set(globalThis, Symbol.for(WORK), () => {
    for (const { entry, job } of tasks) {
      const spent = performance.now() - started;
      const expected = (spent / outcomes.length) * (tasks.length - outcomes.length);
      if (!suitsMainThread(entry) || (spent > WORTH_THREADS / 4 && expected > WORTH_THREADS)) return;
      try {
        outcomes.push(runJob(job, entry.trial.workload, entry.model));
      } catch (error) {
        outcomes.push(messageOf(error));
      }
    }
  });
  try {
    const timeout = Math.ceil(Math.min(2 * WORTH_THREADS, 1000 * timeLimitSeconds));
    runInThisContext(`globalThis[Symbol.for('${WORK}')]()`, { timeout });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
  }
  return outcomes;
}

/** A user's module may exit the process, so it always gets a thread. */
function suitsMainThread({ trial: { workload }, reference }: Entry): boolean {
  const isTable = workload.kind === 'classification' || workload.kind === 'detection';
  return isTable && workload.table.values.length <= SMALL_TABLE && !reference.module;
}
