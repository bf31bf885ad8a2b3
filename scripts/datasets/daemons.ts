/** Records servers and a shell script with strace, on loopback and under a seeded, harmless load. Needs Linux. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { sum } from '../../dist/core/arrays.js';
import { Random } from '../../dist/core/random.js';
import {
  BURST,
  connectsElsewhere,
  type Daemon,
  HOST,
  type Mix,
  NOVELTIES,
  type NoveltyName,
  PAGES,
  type Site,
  writePages,
} from './daemons/daemon.js';
import { postgres } from './daemons/postgres.js';
import { redis } from './daemons/redis.js';
import { apache, lighttpd, nginx, node, web } from './daemons/web.js';

interface Load {
  requests: number;
  clients: number;
  /** If so, each kind of request is made up to three times as often, or as seldom, as in training. */
  isOtherMix?: boolean;
  novelty?: NoveltyName;
}

export interface Program {
  name: string;
  /** Writes one recording, or one for each run, into the folder `output`. */
  record(site: Site, output: string, load: Load, random: Random): Promise<void>;
  sign(site: Site, novelty: NoveltyName): RegExp;
}

function mixOf({ isOtherMix }: Load, random: Random): (own: Random) => Mix {
  const weights: number[] = [];
  return (own) => (requests) => {
    while (weights.length < requests.length) weights.push(isOtherMix ? 3 ** random.between(-1, 1) : 1);
    const drawn = own.next() * sum(weights);
    return requests.find((_, kind) => sum(weights.slice(0, kind + 1)) > drawn) ?? requests[0];
  };
}

function serving(daemon: Daemon): Program {
  /** Clients come side by side, and now and then pause. */
  async function makeRequests(site: Site, load: Load, mix: (own: Random) => Mix, random: Random): Promise<void> {
    let made = 0;
    const client = async (own: Random): Promise<void> => {
      while (made < load.requests / 2) {
        const more = await daemon.visit(site, mix(own), own);
        made += more;
        if (own.chance(0.1)) await sleep(own.between(0, 50));
      }
    };
    await Promise.all(Array.from({ length: load.clients }, (_, number) => client(random.fork(number))));
  }

  /** One life of the server, from start to stop. A novelty is staged half way. */
  async function record(site: Site, output: string, load: Load, random: Random): Promise<void> {
    const words = ['-f', '-tt', '-o', join(output, 'run.strace'), ...daemon.prepare(site)];
    const strace = spawn('strace', words, { cwd: site.folder, stdio: ['ignore', 'pipe', 'pipe'], detached: true });
    const ended = once(strace, 'close');
    const mix = mixOf(load, random.fork('mix'));
    try {
      await new Promise((ready, fail) => {
        for (const stream of [strace.stdout, strace.stderr]) {
          stream.on('data', (text) => daemon.ready.test(text) && ready(true));
        }
        ended.then(() => fail(new Error(`${daemon.name} did not start.`)), fail);
      });
      await makeRequests(site, load, mix, random.fork('before'));
      if (load.novelty) await daemon.novelties[load.novelty].stage(site);
      await makeRequests(site, load, mix, random.fork('after'));
      await daemon.stop(site);
      await ended;
    } finally {
      // The whole group, as strace alone would let go of the server and leave it running.
      if (strace.pid !== undefined && strace.exitCode === null) process.kill(-strace.pid, 'SIGKILL');
    }
  }
  return { name: daemon.name, record, sign: (site, novelty) => daemon.novelties[novelty].sign(site) };
}

const stagedInScript = (site: Site): Record<NoveltyName, [command: string, sign: RegExp]> => ({
  child: ['base64 settings > /dev/null', /execve\(.*base64/],
  file: ['cat settings > out/copy', /openat\(.*out\/copy/],
  read: ['cat private/notes.txt > /dev/null', /openat\(.*notes\.txt/],
  port: [`printf 'GET / HTTP/1.0\\r\\n\\r\\n' > /dev/tcp/${HOST}/${site.otherPort}`, connectsElsewhere(site)],
  // Every normal run fails to open this file once.
  burst: [`cat ${'overrides '.repeat(BURST)} 2> /dev/null || true`, /openat\(.*overrides/],
});

/** One run of a script stands for this many requests to a server. */
const REQUESTS_A_RUN = 100;

/** A nightly job, which is called as `FILE PORT JOBS PAGE...` and runs the command in `STAGED` half way. */
const batchJob = (name: string, file: string): Program => ({
  name,
  async record(site, output, { requests, clients, isOtherMix, novelty }, random) {
    const path = fileURLToPath(new URL(`daemons/${file}`, import.meta.url));
    const env = { PATH: '/usr/local/bin:/usr/bin:/bin', STAGED: novelty ? stagedInScript(site)[novelty][0] : '' };
    writePages(site.folder);
    for (const name of ['tmp', 'out']) mkdirSync(join(site.folder, name));
    writeFileSync(join(site.folder, 'settings'), 'level=9\n');
    for (let run = 0; run < requests / REQUESTS_A_RUN; run++) {
      const all = random.shuffle(Array.from({ length: PAGES }, (_, page) => `${page}.html`));
      const pages = all.slice(0, 2 + random.integer(isOtherMix ? 18 : 6));
      const words = ['-f', '-tt', '-o', join(output, `${run}.strace`), 'bash', path, site.usualPort, clients, ...pages];
      await promisify(execFile)('strace', words.map(String), { cwd: site.folder, env });
    }
  },
  sign: (site, novelty) => stagedInScript(site)[novelty][1],
});

export const PROGRAMS = [
  ...[redis, web, nginx, node, postgres, apache, lighttpd].map(serving),
  batchJob('script', 'report.sh'),
  batchJob('git', 'history.sh'),
  batchJob('sqlite', 'ledger.sh'),
];

async function listener(): Promise<Server> {
  const server = createServer((request, response) => request.resume().on('end', () => response.end('ok')));
  await once(server.listen(0, HOST), 'listening');
  return server;
}

/** Each is a folder of recordings. */
export interface Recordings {
  train: string;
  /** Under other mixes of requests, with fewer clients and with more. */
  normal: string[];
  /** `sign` is a regular expression for the line that an alert should quote. */
  staged: { name: NoveltyName; folder: string; sign: string }[];
}

/** Records `requests` requests to train on, ten times as many of normal load, and each novelty, below `folder`. */
export async function recordProgram(program: Program, folder: string, requests: number, seed = 1): Promise<Recordings> {
  const listeners = await Promise.all([listener(), listener(), listener()]);
  const [port, usualPort, otherPort] = listeners.map((server) => (server.address() as AddressInfo).port);
  await once(listeners[0].close(), 'close');
  const home = mkdtempSync(join(tmpdir(), 'aisbench-daemon-'));
  const site = { folder: join(home, 'site'), port, usualPort, otherPort };
  async function take(part: string, load: Load): Promise<string> {
    const output = resolve(folder, program.name, part);
    rmSync(site.folder, { recursive: true, force: true });
    for (const path of [output, site.folder]) mkdirSync(path, { recursive: true });
    // Started by root, nginx and PostgreSQL work as other users.
    chmodSync(home, 0o755);
    chmodSync(site.folder, 0o777);
    await program.record(site, output, load, new Random(seed, part));
    return output;
  }
  try {
    const recordings: Recordings = { train: await take('train', { requests, clients: 4 }), normal: [], staged: [] };
    for (const [clients, times] of [
      [1, 2],
      [12, 8],
    ]) {
      recordings.normal.push(
        await take(`normal-${clients}`, { requests: times * requests, clients, isOtherMix: true }),
      );
    }
    for (const name of NOVELTIES) {
      const folder = await take(name, { requests: 100, clients: 4, novelty: name });
      recordings.staged.push({ name, folder, sign: program.sign(site, name).source });
    }
    return recordings;
  } finally {
    for (const server of listeners.slice(1)) server.close().closeAllConnections();
    rmSync(home, { recursive: true });
  }
}
