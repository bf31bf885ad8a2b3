/** Web servers under the same load: Python's, with a thread for each connection, one in Node, nginx, Apache and lighttpd. */
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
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

async function signalServer({ folder }: Site, signal: NodeJS.Signals): Promise<void> {
  process.kill(Number(readFileSync(join(folder, 'server.pid'), 'utf8')), signal);
  await sleep(1_000);
}

export const nginx: Daemon = {
  ...web,
  name: 'nginx',
  prepare({ folder, port, usualPort, otherPort }) {
    const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path tmp/${use};`);
    const settings = `
      daemon off; worker_processes 2; pid server.pid; error_log stderr notice;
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
  stop: (site) => signalServer(site, 'SIGTERM'),
  novelties: {
    ...web.novelties,
    // A reload starts new workers.
    child: { sign: () => /\bclone3?\(/, stage: (site) => signalServer(site, 'SIGHUP') },
    file: {
      sign: () => /upload\.bin"/,
      stage: (site) => request(site, '/upload.bin', { method: 'PUT', body: 'text' }),
    },
  },
};

/** Writes the pages, and programs for CGI: `count` and `spool` for normal load, and `child` and `file` for novelties. */
function writeCgiSite(folder: string): void {
  const commands = {
    count: 'wc -c',
    spool: 'part=$(mktemp -p ../tmp); cat > "$part"; rm "$part"',
    child: 'base64',
    file: 'cat > ../upload.bin',
  };
  writePages(folder);
  for (const name of ['cgi', 'tmp']) mkdirSync(join(folder, name));
  chmodSync(join(folder, 'tmp'), 0o777);
  for (const [name, command] of Object.entries(commands)) {
    const text = `#!/bin/sh\nprintf 'Content-Type: text/plain\\n\\n'\n${command}\n`;
    writeFileSync(join(folder, 'cgi', name), text, { mode: 0o755 });
  }
}

const withCgi = {
  ...web,
  stop: (site: Site) => signalServer(site, 'SIGTERM'),
  novelties: {
    ...web.novelties,
    child: { ...web.novelties.child, sign: () => /execve\(.*(?:child|base64)/ },
    // These servers look a file up first, and so never open an absent one.
    burst: { ...web.novelties.burst, sign: () => /stat\w*\(.*absent/ },
  },
};

export const apache: Daemon = {
  ...withCgi,
  name: 'apache',
  prepare({ folder, port, usualPort, otherPort }) {
    const modules = ['mpm_event', 'authz_core', 'alias', 'dir', 'autoindex', 'cgid', 'proxy', 'proxy_http'];
    const settings = `
      ${modules.map((name) => `LoadModule ${name}_module /usr/lib/apache2/modules/mod_${name}.so`).join('\n')}
      ServerName ${HOST}
      Listen ${HOST}:${port}
      User www-data
      Group www-data
      DefaultRuntimeDir ${folder}/tmp
      PidFile ${folder}/server.pid
      ErrorLog "|$cat >&2"
      TransferLog access.log
      DocumentRoot ${folder}
      Options Indexes FollowSymLinks
      ScriptAliasMatch ^/(count|spool|child|file)$ ${folder}/cgi/$1
      ProxyPass /backend http://${HOST}:${usualPort}/
      ProxyPass /port http://${HOST}:${otherPort}/`;
    writeCgiSite(folder);
    writeFileSync(join(folder, 'apache.conf'), settings);
    return ['apache2', '-DFOREGROUND', '-d', folder, '-f', 'apache.conf'];
  },
  ready: /resuming normal operations/,
};

export const lighttpd: Daemon = {
  ...withCgi,
  name: 'lighttpd',
  prepare({ folder, port, usualPort, otherPort }) {
    const proxy = (to: number) => `(("host" => "${HOST}", "port" => ${to}))`;
    const settings = `
      server.modules = ("mod_alias", "mod_accesslog", "mod_cgi", "mod_proxy", "mod_dirlisting")
      server.bind = "${HOST}"
      server.port = ${port}
      server.document-root = "${folder}"
      server.pid-file = "${folder}/server.pid"
      server.upload-dirs = ("${folder}/tmp")
      accesslog.filename = "${folder}/access.log"
      dir-listing.activate = "enable"
      proxy.server = ("/backend" => ${proxy(usualPort)}, "/port" => ${proxy(otherPort)})
      $HTTP["url"] =~ "^/(count|spool|child|file)$" {
        alias.url = ("/" => "${folder}/cgi/")
        cgi.assign = ("" => "")
      }`;
    writeCgiSite(folder);
    writeFileSync(join(folder, 'lighttpd.conf'), settings);
    return ['lighttpd', '-D', '-f', 'lighttpd.conf'];
  },
  ready: /server started/,
};
