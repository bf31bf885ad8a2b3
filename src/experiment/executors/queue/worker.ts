import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import type { Redis } from 'ioredis';
import { VERSION } from '../../../core/package.js';
import { parseNamedParams } from '../../../core/params.js';
import { pack } from '../../../storage/stored.js';
import { withTemporary } from '../../../storage/temporary.js';
import type { JobResult, PythonClass } from '../../../tasks/task.js';
import { failedJob } from '../../job.js';
import { isPythonName, parsePythonName } from '../../python/name.js';
import { buildId } from '../../store.js';
import { hashModule } from '../../user-module.js';
import { type Executor, poolExecutor } from '../executor.js';
import { ProcessPool } from '../pool/pool.js';
import { connect, type Log, loadQueueLibraries } from './connection.js';
import {
  aliveKey,
  collect,
  LIFETIME_SECONDS,
  type Order,
  OUTCOME_FORMAT,
  outcomesKey,
  type Parcel,
  QUEUE_NAME,
  type Reply,
} from './messages.js';

export interface WorkerOptions {
  /** How many jobs run at once. */
  jobs: number;
  /** The only modules and Python classes that jobs may use. */
  allowedModules: readonly string[];
}

/** Takes jobs from a queue until the process ends or the server gives a permanent error. */
export async function serveQueue(address: string, { jobs, allowedModules }: WorkerOptions, log: Log): Promise<void> {
  const modules = new Map(allowedModules.map(allow));
  const { redis, refused, report } = await connect(address, log);
  const processes = poolExecutor(new ProcessPool(), jobs);
  const run = orderRunner(redis, processes, modules);
  const { Worker } = await loadQueueLibraries();
  // Jobs run in other processes, so this one is always free to renew a short lock; a dead worker's job is retaken quickly.
  const options = {
    connection: redis,
    concurrency: jobs,
    lockDuration: 5_000,
    stalledInterval: 2_500,
    maxStalledCount: 3,
    runRetryDelay: 1_000,
  };
  const worker = new Worker<Order>(
    QUEUE_NAME,
    async ({ id, data: order }) => {
      const outcome = await run(order).catch((error: unknown) => {
        report(error);
        return failedJob(error);
      });
      if (outcome === undefined) return;
      log(`${order.job?.model?.name}: ${outcome.error ?? 'done'}`);
      const reply: Reply = { id, outcome: outcome.error ?? outcome };
      const key = outcomesKey(order.run);
      await redis.multi().rpush(key, pack(OUTCOME_FORMAT, reply)).expire(key, LIFETIME_SECONDS).exec();
    },
    options,
  );
  // A lost connection or lock only means that the run sends the job again.
  worker.on('error', report).on('failed', (_job, error) => report(error));
  try {
    await Promise.race([refused, worker.waitUntilReady().catch(report)]);
    log(`Waiting for jobs, to run ${jobs} at a time.`);
    await refused;
  } finally {
    await Promise.allSettled([worker.close(true), processes.close()]);
    redis.disconnect();
  }
}

/** An order gives undefined if its run has ended, or the server has lost its data: a live run then sends both again. */
function orderRunner(redis: Redis, executor: Executor, modules: ReadonlyMap<string, string>) {
  const build = buildId();
  let latest: { hash: string; parcel: Parcel } | undefined;
  return async (order: Order): Promise<JobResult | undefined> => {
    if (order.version !== VERSION || order.build !== build) {
      const [ours, theirs] = [{ version: VERSION, build }, order].map((v) => `${v.version} (${v.build?.slice(0, 8)})`);
      throw new Error(`A worker of aisbench ${ours} refused a job of ${theirs}. Install the same version everywhere.`);
    }
    const job = withOwnModule(order.job, modules);
    if (!(await redis.exists(aliveKey(order.run)))) return undefined;
    const parcel = latest?.hash === order.data.hash ? latest.parcel : await collect(redis, order.data);
    if (!parcel) return undefined;
    latest = { hash: order.data.hash, parcel };
    const { data, file } = parcel;
    // A path from the queue is never opened: a job's file is the copy written here.
    data.path = undefined;
    if (!file) return executor.run({ ...job, data }, order.timeLimit);
    return withTemporary(mkdtempSync(join(tmpdir(), 'aisbench-')), (folder) => {
      const path = join(folder, basename(file.name));
      writeFileSync(path, file.bytes);
      return executor.run({ ...job, data: { ...data, path } }, order.timeLimit);
    });
  };
}

/** What a job calls the model, and where this worker has it: a module's hash and path, or a class and its folder. */
function allow(given: string): [key: string, path: string] {
  if (!isPythonName(given)) return [hashModule(resolve(given)), resolve(given)];
  const python = parsePythonName(parseNamedParams(given).name);
  return [keyOfClass(python), python.folder];
}

const keyOfClass = ({ module, name }: PythonClass): string => `python:${module}.${name}`;

/** A path from the queue is never opened: a job picks among the models that this worker was started with. */
function withOwnModule(job: Order['job'], modules: ReadonlyMap<string, string>): Order['job'] {
  const { module, measure, python, name } = job.model;
  const ownCopy = ({ hash }: { hash: string }, what: string) => {
    const path = modules.get(hash);
    if (path !== undefined && hashModule(path) === hash) return { path, hash };
    throw new Error(
      `A worker refused ${what}. Start each worker with --allow-model and an identical copy of that file.`,
    );
  };
  const model = {
    ...job.model,
    ...(module && { module: ownCopy(module, name) }),
    ...(measure && { measure: ownCopy(measure, `the measure that ${name} is tuned by`) }),
  };
  if (!python) return { ...job, model };
  const folder = modules.get(keyOfClass(python));
  if (folder !== undefined) return { ...job, model: { ...model, python: { ...python, folder } } };
  throw new Error(`A worker refused ${name}. Start each worker with --allow-model ${name}.`);
}
