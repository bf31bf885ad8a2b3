import { execFile, execFileSync } from 'node:child_process';
import { chownSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { BURST, connectsElsewhere, type Daemon, HOST, type Site, writePages } from './daemon.js';

/** Sends each statement by itself, over one connection. */
function run({ port }: Site, ...statements: string[]): Promise<unknown> {
  const connection = `host=${HOST} port=${port} user=bench dbname=postgres`;
  return promisify(execFile)('psql', ['-Xq', connection, ...statements.flatMap((statement) => ['-c', statement])]);
}

const SCHEMA = `create table items as select id, md5(id::text) as name from generate_series(1, 5000) id; \
create index on items (id); create table events (item int, note text); create extension dblink;`;

export const postgres: Daemon = {
  name: 'postgres',
  prepare({ folder, port }) {
    // PostgreSQL does not run as root.
    const asOwner = process.getuid?.() === 0 ? ['-u', 'postgres'] : [];
    const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, ...asOwner.slice(1)])));
    const programs = execFileSync('pg_config', ['--bindir'], { encoding: 'utf8' }).trim();
    const [data, options] = [join(folder, 'data'), { uid, gid, cwd: folder }];
    writePages(folder);
    chownSync(folder, uid, gid);
    execFileSync(
      join(programs, 'initdb'),
      ['-D', data, '-U', 'bench', '-A', 'trust', '-N', '--wal-segsize=1'],
      options,
    );
    execFileSync(join(programs, 'postgres'), ['--single', '-D', data, 'postgres'], { ...options, input: SCHEMA });
    const settings = ['work_mem=64kB', 'autovacuum_naptime=5', 'fsync=off'].flatMap((setting) => ['-c', setting]);
    return [...asOwner, join(programs, 'postgres'), '-D', data, '-h', HOST, '-p', `${port}`, '-k', '', ...settings];
  },
  ready: /ready to accept/,
  async visit(site, mix, random) {
    const statements = Array.from({ length: 1 + random.integer(40) }, () => {
      const id = 1 + random.integer(5000);
      return mix([
        ...Array(3).fill(`select * from items where id = ${id}`),
        `update items set name = md5(name) where id = ${id}`,
        `insert into events select ${id}, repeat('x', 200) from generate_series(1, 50)`,
        `delete from events where item % 50 = ${id % 50}`,
        `select name from items order by name offset ${id} limit 1`,
      ]);
    });
    await run(site, ...statements);
    return statements.length;
  },
  async stop({ folder }) {
    process.kill(Number.parseInt(readFileSync(join(folder, 'data/postmaster.pid'), 'utf8'), 10), 'SIGINT');
  },
  novelties: {
    child: { sign: () => /execve\(.*"\/bin\/sh/, stage: (site) => run(site, "copy (select 1) to program 'cat'") },
    file: {
      sign: () => /openat\(.*export\.csv/,
      stage: (site) => run(site, `copy (select 1) to '${site.folder}/export.csv'`),
    },
    read: {
      sign: () => /openat\(.*notes\.txt/,
      stage: (site) => run(site, `select pg_read_file('${site.folder}/private/notes.txt')`),
    },
    port: {
      sign: connectsElsewhere,
      stage: (site) => run(site, `select dblink_connect('host=${HOST} port=${site.otherPort}')`).catch(() => {}),
    },
    burst: {
      sign: () => /openat\(.*absent/,
      stage: (site) => run(site, `select pg_read_file('absent', 0, 1, true) from generate_series(1, ${BURST})`),
    },
  },
};
