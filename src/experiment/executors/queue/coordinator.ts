import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { VERSION } from '../../../core/package.js';
import { unpack } from '../../../storage/stored.js';
import type { Job, JobData, JobResult } from '../../../tasks/task.js';
import { failedJob } from '../../job.js';
import { buildId } from '../../store.js';
import type { Executor } from '../executor.js';
import { connect, type Log, loadQueueLibraries, type QueueConnection } from './connection.js';
import {
  aliveKey,
  LIFETIME_SECONDS,
  type Order,
  OUTCOME_FORMAT,
  offer,
  outcomesKey,
  QUEUE_NAME,
  type Reply,
  wrap,
} from './messages.js';

const POLL_MS = 25;
const RESTORE_MS = 2_000;
const PATIENCE_MS = 5_000;
/** A restart can lose freshly uploaded data once. Repeated losses mean that the server is evicting it. */
const MOST_LOST_UPLOADS = 3;

export async function startCoordinator(address: string, log: Log): Promise<Executor> {
  const connection = await connect(address, log);
  const { Queue } = await loadQueueLibraries();
  const queue = new Queue<Order>(QUEUE_NAME, { connection: connection.redis });
  queue.on('error', connection.report);
  return new Coordinator(connection, queue, log);
}

interface Pending {
  order: Order;
  data: JobData;
  isSent: boolean;
  settle(outcome: JobResult): void;
  abandon(cause: unknown): void;
}

/**
 * Hands jobs to workers. It trusts the server to keep nothing: every few seconds it puts back whatever data and
 * unanswered jobs are missing. A job is deterministic, so one that runs twice does no harm.
 */
class Coordinator implements Executor {
  readonly concurrency = 512;
  private readonly id = randomUUID();
  private readonly build = buildId();
  private readonly pending = new Map<string, Pending>();
  private readonly parcels = new Map<JobData, ReturnType<typeof wrap>>();
  private readonly redis: Redis;
  private refusal: unknown;
  private ordered = 0;
  private lostUploads = 0;
  private isOpen = true;
  private isAnswered = false;

  constructor(
    private readonly connection: QueueConnection,
    private readonly queue: Queue<Order>,
    log: Log,
  ) {
    this.redis = connection.redis;
    connection.refused.catch((cause) => {
      this.refusal = cause;
      for (const { abandon } of this.pending.values()) abandon(cause);
    });
    void this.serve();
    setTimeout(
      () => this.isAnswered || log('No job has come back yet. Jobs wait for "aisbench worker --queue URL".'),
      PATIENCE_MS,
    ).unref();
  }

  async run({ data, ...job }: Job, timeLimit: number): Promise<JobResult> {
    if (this.refusal) throw this.refusal;
    const parcel = this.parcels.get(data) ?? wrap(data);
    this.parcels.set(data, parcel);
    const order = { run: this.id, version: VERSION, build: this.build, job, data: parcel.address, timeLimit };
    const id = `${this.id}-${this.ordered++}`;
    const outcome = await new Promise<JobResult>((settle, abandon) =>
      this.pending.set(id, { order, data, isSent: false, settle, abandon }),
    );
    this.pending.delete(id);
    return outcome;
  }

  async close(): Promise<void> {
    this.isOpen = false;
    // The keys expire anyway, so a failure here must not cost the results.
    if (this.redis.status === 'ready') await this.redis.del(aliveKey(this.id), outcomesKey(this.id)).catch(() => {});
    this.redis.disconnect();
  }

  private async serve(): Promise<void> {
    let restoredAt = performance.now();
    for (await sleep(0); this.isOpen; await sleep(POLL_MS)) {
      try {
        await this.receive();
        const restores = performance.now() - restoredAt > RESTORE_MS;
        if (restores) restoredAt = performance.now();
        await this.send([...this.pending].filter(([, { isSent }]) => restores || !isSent));
        if (restores) await this.giveUpOnFailed();
      } catch (error) {
        this.connection.report(error);
      }
    }
  }

  private async receive(): Promise<void> {
    for (const message of (await this.redis.lpop(outcomesKey(this.id), this.concurrency)) ?? []) {
      const { id = '', outcome } = unpack(OUTCOME_FORMAT, message, "A worker's answer") as Reply;
      this.isAnswered = true;
      this.pending.get(id)?.settle(typeof outcome === 'string' ? failedJob(outcome) : outcome);
    }
  }

  /** The queue ignores a job whose id it already holds. */
  private async send(jobs: [string, Pending][]): Promise<void> {
    if (jobs.length === 0) return;
    await this.redis.set(aliveKey(this.id), 1, 'EX', LIFETIME_SECONDS);
    const needed = new Set([...this.pending.values()].map(({ data }) => data));
    for (const data of this.parcels.keys()) if (!needed.has(data)) this.parcels.delete(data);
    if (!(await offer(this.redis, [...this.parcels.values()]))) {
      if (++this.lostUploads < MOST_LOST_UPLOADS) return;
      return this.connection.giveUp('it has too little memory, and evicts the data; raise its maxmemory');
    }
    this.lostUploads = 0;
    const opts = { removeOnComplete: true, removeOnFail: { age: LIFETIME_SECONDS } };
    const unanswered = jobs.filter(([id]) => this.pending.has(id));
    await this.queue.addBulk(
      unanswered.map(([jobId, { order }]) => ({ name: 'job', data: order, opts: { ...opts, jobId } })),
    );
    for (const [, job] of jobs) job.isSent = true;
  }

  /** The queue itself fails a job on which several workers have died. */
  private async giveUpOnFailed(): Promise<void> {
    for (const job of await this.queue.getFailed())
      this.pending.get(job?.id ?? '')?.settle(failedJob(job.failedReason));
  }
}
