import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import type { Random } from '../../../dist/core/random.js';
import {
  BURST,
  connectsElsewhere,
  type Daemon,
  HOST,
  type Mix,
  repeat,
  type Site,
  textOf,
  writePages,
} from './daemon.js';

async function withRedis<Result>({ port }: Site, use: (client: Redis) => Promise<Result>): Promise<Result> {
  const client = new Redis({ host: HOST, port, retryStrategy: () => null });
  try {
    return await use(client);
  } finally {
    client.disconnect();
  }
}

/** For a command that is answered with an error, or not at all. */
const attempt = (site: Site, command: string, ...words: (string | number)[]) =>
  withRedis(site, (client) => client.call(command, ...words).catch(() => {}));

function redisRequest(client: Redis, mix: Mix, random: Random): Promise<unknown> {
  const key = random.integer(200);
  return mix<() => Promise<unknown>>([
    () => client.set(`text${key}`, textOf(random, 100_000)),
    () => client.get(`text${key}`),
    () => client.del(`text${key}`),
    () => client.incr(`count${key}`),
    () => client.set(`brief${key}`, 1, 'PX', 200),
    () => client.hset(`hash${key % 10}`, key, textOf(random, 500)),
    () => client.hgetall(`hash${key % 10}`),
    () => client.multi().lpush('list', key).ltrim('list', 0, 99).exec(),
    () => client.mget(Array.from({ length: 5 }, (_, step) => `text${key + step}`)),
  ])();
}

export const redis: Daemon = {
  name: 'redis',
  prepare({ folder, port }) {
    const settings = [`bind ${HOST}`, `port ${port}`, 'save ""', 'io-threads 2', 'aclfile users.acl'];
    writePages(folder);
    writeFileSync(join(folder, 'users.acl'), '');
    writeFileSync(join(folder, 'redis.conf'), `${settings.join('\n')}\nenable-module-command local\n`);
    return ['redis-server', join(folder, 'redis.conf')];
  },
  ready: /Ready to accept/,
  visit: (site, mix, random) =>
    withRedis(site, async (client) => {
      const requests = 1 + random.integer(20);
      await repeat(requests, () => redisRequest(client, mix, random));
      return requests;
    }),
  stop: (site) => attempt(site, 'SHUTDOWN', 'NOSAVE'),
  novelties: {
    child: { sign: () => /\b(?:clone3?|fork)\(/, stage: (site) => attempt(site, 'BGSAVE') },
    file: { sign: () => /openat\(.*O_CREAT/, stage: (site) => attempt(site, 'CONFIG', 'REWRITE') },
    // The file is text, so redis reads it and loads nothing.
    read: {
      sign: () => /openat\(.*notes\.txt/,
      stage: (site) => attempt(site, 'MODULE', 'LOAD', join(site.folder, 'private/notes.txt')),
    },
    port: {
      sign: connectsElsewhere,
      async stage(site) {
        await attempt(site, 'SET', 'moved', 1);
        await attempt(site, 'MIGRATE', HOST, site.otherPort, 'moved', 0, 500);
      },
    },
    burst: {
      sign: () => /openat\(.*users\.acl/,
      async stage(site) {
        rmSync(join(site.folder, 'users.acl'));
        await withRedis(site, (client) => repeat(BURST, () => client.call('ACL', 'LOAD').catch(() => {})));
      },
    },
  },
};
