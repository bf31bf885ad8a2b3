/** What a run and its workers keep on the server. All of it expires, and the run can put any of it back. */
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { Redis } from 'ioredis';
import { sha256 } from '../../../storage/stored.js';
import type { Job, JobData, JobResult } from '../../../tasks/task.js';

export const QUEUE_NAME = 'aisbench';

/** How long a run's keys last after its last heartbeat. */
export const LIFETIME_SECONDS = 60;

export const aliveKey = (run: string): string => `aisbench:alive:${run}`;

/** A list of packed replies. */
export const outcomesKey = (run: string): string => `aisbench:outcomes:${run}`;

export const OUTCOME_FORMAT = { format: 'aisbench outcome', version: 1 };

/** A worker's answer. A failure is its message alone in every release, so that the refusal of another one is understood. */
export interface Reply {
  id?: string;
  outcome: JobResult | string;
}

export interface Order {
  run: string;
  version: string;
  build: string;
  job: Omit<Job, 'data'>;
  data: DataAddress;
  timeLimit: number;
}

export interface DataAddress {
  hash: string;
  chunks: number;
}

/** A stream's file travels with it, since workers share no disk. */
export interface Parcel {
  data: JobData;
  file?: { name: string; bytes: Uint8Array };
}

const CHUNK_BYTES = 8 * 2 ** 20;

const chunkKeys = ({ hash, chunks }: DataAddress): string[] =>
  Array.from({ length: chunks }, (_, chunk) => `aisbench:data:${hash}:${chunk}`);

export function wrap(data: JobData): { address: DataAddress; bytes: Buffer } {
  const { path } = data;
  const bytes = serialize(
    path === undefined
      ? { data }
      : { data: { ...data, path: undefined }, file: { name: basename(path), bytes: readFileSync(path) } },
  );
  return { address: { hash: sha256(bytes), chunks: Math.ceil(bytes.length / CHUNK_BYTES) }, bytes };
}

/** Renews the data's lifetime, uploading what the server lacks. False if the server then does not hold all of it. */
export async function offer(redis: Redis, parcels: ReturnType<typeof wrap>[]): Promise<boolean> {
  for (const { address, bytes } of parcels) {
    for (const [chunk, key] of chunkKeys(address).entries()) {
      if (await redis.expire(key, LIFETIME_SECONDS)) continue;
      await redis.set(key, bytes.subarray(chunk * CHUNK_BYTES, (chunk + 1) * CHUNK_BYTES), 'EX', LIFETIME_SECONDS);
    }
  }
  const keys = parcels.flatMap(({ address }) => chunkKeys(address));
  return keys.length === 0 || (await redis.exists(keys)) === keys.length;
}

/** Undefined if the server has lost the data. */
export async function collect(redis: Redis, address: DataAddress): Promise<Parcel | undefined> {
  const chunks = await Promise.all(chunkKeys(address).map((key) => redis.getBuffer(key)));
  if (!chunks.every((chunk) => chunk !== null)) return undefined;
  const bytes = Buffer.concat(chunks);
  if (sha256(bytes) !== address.hash) throw new Error('The data on the queue does not match its hash.');
  return deserialize(bytes);
}
