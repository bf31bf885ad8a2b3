import type { Redis } from 'ioredis';
import { messageOf, UserError } from '../../../core/errors.js';
import { parseQueueAddress } from './address.js';

export type Log = (text: string) => void;

/** BullMQ and its client are optional dependencies. */
export async function loadQueueLibraries() {
  try {
    // Awaited one by one, which is how a user's bundler can tell that they may be absent.
    const { Queue, Worker } = await import('bullmq');
    const { Redis } = await import('ioredis');
    return { Queue, Worker, Redis };
  } catch {
    throw new UserError('A queue needs two optional packages. Install them with: npm install bullmq ioredis');
  }
}

export interface QueueConnection {
  redis: Redis;
  /** Rejects with the cause after a permanent error, one that retrying cannot fix. */
  refused: Promise<never>;
  /** Passes a permanent error to `refused`. Temporary ones, such as a lost connection, are ignored. */
  report(error: unknown): void;
  giveUp(cause: string): void;
}

/** The replies of a server that is starting or busy, and will answer later. */
const PASSING = /^(LOADING|BUSY|TRYAGAIN|UNBLOCKED|NOSCRIPT|MASTERDOWN|ERR max number of clients)/;

const PATIENCE_MS = 15_000;

const CLUSTER = 'it is a Redis Cluster, whose slots the queue cannot span; use a single server';
const REPLICA = 'it is a read-only replica';

function causeOf(error: unknown, db = 0): string {
  const { previousErrors } = error as { previousErrors?: unknown[] };
  const message = messageOf(previousErrors?.[0] ?? error).replace(/\.$/, '');
  if (/^(WRONGPASS|NOAUTH)/.test(message)) return 'the password is wrong or missing, or the user is unknown';
  if (/DB index is out of range/.test(message)) return `it has no database ${db}`;
  if (/^(CROSSSLOT|MOVED|CLUSTERDOWN)|in cluster mode/.test(message)) return CLUSTER;
  if (/\bOOM\b/.test(message)) return `it has too little memory; raise its maxmemory (${message})`;
  if (/NOPERM|\bACL\b/.test(message)) return `its ACL forbids a command that the queue needs (${message})`;
  if (/READONLY/.test(message)) return REPLICA;
  return message || 'nothing answers there';
}

/** Connects once or refuses; after that it reconnects for ever. Messages name only the host, never a password. */
export async function connect(address: string, log: Log): Promise<QueueConnection> {
  const { server, options } = parseQueueAddress(address);
  const { Redis } = await loadQueueLibraries();
  let state: 'starting' | 'up' | 'down' = 'starting';
  const redis = new Redis({
    ...options,
    lazyConnect: true,
    enableReadyCheck: false,
    maxRetriesPerRequest: null,
    retryStrategy: () => (state === 'starting' ? null : 500),
  });
  let giveUp: QueueConnection['giveUp'] = () => {};
  const refused = new Promise<never>((_, reject) => {
    giveUp = (cause) => reject(new UserError(`Cannot use the queue at ${server}: ${cause}.`));
  });
  const report = (error: unknown) => {
    const isLasting = (error as Error)?.name === 'ReplyError' && !PASSING.test(messageOf(error));
    if (isLasting || state === 'starting') giveUp(causeOf(error, options.db));
  };
  redis.on('error', report);
  const silence = setTimeout(
    () => giveUp('it does not answer; rediss:// is for a server with TLS, and redis:// for one without'),
    PATIENCE_MS,
  );
  try {
    await Promise.race([refused, checkServer(redis, giveUp).catch(report)]);
  } catch (error) {
    redis.disconnect();
    throw error;
  } finally {
    clearTimeout(silence);
  }
  state = 'up';
  redis.on('reconnecting', () => {
    if (state === 'up') log(`Lost the queue at ${server}. Trying again.`);
    state = 'down';
  });
  redis.on('ready', () => {
    state = 'up';
    log(`The queue at ${server} is back.`);
  });
  return { redis, refused, report, giveUp };
}

async function checkServer(redis: Redis, giveUp: QueueConnection['giveUp']): Promise<void> {
  await redis.connect();
  // BullMQ needs INFO too.
  const info = await redis.info();
  if (/^cluster_enabled:1/m.test(info)) giveUp(CLUSTER);
  if (/^role:slave/m.test(info)) giveUp(REPLICA);
}
