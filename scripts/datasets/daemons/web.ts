/** Three web servers under the same load: Python's, with a thread for each connection, one in Node, and nginx. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import {
  BURST,
  connectsElsewhere,
  type Daemon,
  HOST,
  PAGES,
  post,
  repeat,
  request,
  type Site,
  textOf,
  writePages,
} from './daemon.js';

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

export const web: Daemon = {
  name: 'web',
  prepare({ folder, port, usualPort }) {
    writePages(folder);
    return ['python3', '-B', beside('web-server.py'), String(port), String(usualPort)];
  },
  ready: /Ready to accept/,
  async visit(site, mix, random) {
    const page = `/pages/${random.integer(PAGES)}.html`;
    await mix([
      ...Array(4).fill(() => request(site, page)),
      () => request(site, page, { method: 'HEAD' }),
      () => request(site, '/pages/'),
      () => request(site, '/absent'),
      () => post(site, '/count', textOf(random, 50_000)),
      () => post(site, '/spool', textOf(random, 50_000)),
      () => post(site, '/backend'),
    ])();
    return 1;
  },
  stop: (site) => post(site, '/stop'),
  novelties: {
    child: { sign: () => /execve\(.*true/, stage: (site) => post(site, '/child') },
    file: { sign: () => /openat\(.*upload\.bin/, stage: (site) => post(site, '/file') },
    read: { sign: () => /openat\(.*notes\.txt/, stage: (site) => request(site, '/private/notes.txt') },
    port: { sign: connectsElsewhere, stage: (site) => post(site, '/port', String(site.otherPort)) },
    // Normal load asks for the same absent page, so only the rate is new.
    burst: { sign: () => /openat\(.*absent/, stage: (site) => repeat(BURST, () => request(site, '/absent')) },
  },
};

export const node: Daemon = {
  ...web,
  name: 'node',
  prepare({ folder, port, usualPort }) {
    writePages(folder);
    return [process.execPath, beside('web-server.mjs'), String(port), String(usualPort)];
  },
};

async function signalNginx({ folder }: Site, signal: NodeJS.Signals): Promise<void> {
  process.kill(Number(readFileSync(join(folder, 'nginx.pid'), 'utf8')), signal);
  await sleep(1_000);
}

export const nginx: Daemon = {
  ...web,
  name: 'nginx',
  prepare({ folder, port, usualPort, otherPort }) {
    const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path tmp/${use};`);
    const settings = `
      daemon off; worker_processes 2; pid nginx.pid; error_log stderr notice;
      events {}
      http {
        access_log access.log; sendfile on; ${temporary.join(' ')}
        server {
          listen ${HOST}:${port}; root ${folder}; autoindex on;
          location = /count { return 200; }
          location ~ ^/(spool|backend)$ { proxy_pass http://${HOST}:${usualPort}; }
          location = /port { proxy_pass http://${HOST}:${otherPort}; }
          location = /upload.bin { dav_methods PUT; }
        }
      }`;
    writePages(folder);
    mkdirSync(join(folder, 'tmp'));
    writeFileSync(join(folder, 'nginx.conf'), settings);
    return ['nginx', '-p', folder, '-e', 'stderr', '-c', 'nginx.conf'];
  },
  ready: /start worker process \d/,
  stop: (site) => signalNginx(site, 'SIGTERM'),
  novelties: {
    ...web.novelties,
    // A reload starts new workers.
    child: { sign: () => /\bclone3?\(/, stage: (site) => signalNginx(site, 'SIGHUP') },
    file: {
      sign: () => /upload\.bin"/,
      stage: (site) => request(site, '/upload.bin', { method: 'PUT', body: 'text' }),
    },
  },
};
