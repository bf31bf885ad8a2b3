import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test, vi } from 'vitest';
import { outcomesKey, QUEUE_NAME } from '../../src/experiment/executors/queue/messages.js';
import { pack } from '../../src/storage/stored.js';
import { aisbench, aisbenchJson, scratchFile, scratchFolder } from '../support/cli.js';
import { start, startAisbench, withoutTimes } from '../support/processes.js';

const PASSWORD = 'tell-no-one-42';
const until = (condition) => vi.waitUntil(condition, { timeout: 120_000, interval: 20 });

async function freePort() {
  const probe = createServer();
  await new Promise((done) => probe.listen(0, '127.0.0.1', done));
  const { port } = probe.address();
  await new Promise((done) => probe.close(done));
  return port;
}

/** A server that keeps nothing across a restart. */
async function startRedis(port, settings = []) {
  const server = start('redis-server', [
    '--port',
    `${port}`,
    '--bind',
    '127.0.0.1',
    '--save',
    '',
    '--requirepass',
    PASSWORD,
    '--dir',
    scratchFolder(),
    ...settings,
  ]);
  await until(() => server.stdout.includes('Ready to accept'));
  return server;
}

async function startQueue(settings = []) {
  const port = await freePort();
  return { port, server: await startRedis(port, settings), url: `redis://:${PASSWORD}@127.0.0.1:${port}` };
}

async function startWorker(url, args = [], env = process.env) {
  const worker = startAisbench(['worker', '--queue', url, '--jobs', '1', ...args], { cwd: scratchFolder(), env });
  await until(() => worker.stderr.includes('Waiting for jobs'));
  return worker;
}

/** A model that takes its time, and leaves a file named after the worker's process when it starts. */
const slowModel = (marks) => `
import { writeFileSync } from 'node:fs';
export default {
  fit(rows, labels, { seed }) {
    writeFileSync(${JSON.stringify(marks)} + '/' + process.ppid, '');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400);
    return { predict: (test) => test.map((_, row) => labels[(seed + row) % labels.length]) };
  },
};`;

test('two workers, one killed mid-job and the server restarted, give exactly the local results', async () => {
  const { port, server, url } = await startQueue();
  const [folder, marks] = [scratchFolder(), scratchFolder()];
  const [model, experiment, out] = ['slow.mjs', 'study.yaml', 'out'].map((name) => join(folder, name));
  writeFileSync(model, slowModel(marks));
  aisbench(['simulate', 'whd-dos:generations=10', '--export', join(folder, 'events.csv')]);
  writeFileSync(
    experiment,
    `comparisons:
  - { datasets: [iris], models: [slow.mjs, airs2, knn] }
  - { task: detection, datasets: [tar-traces], models: [stide] }
  - { task: stream, datasets: [events.csv, 'whd-dos:generations=10'], models: [online-bayes] }`,
  );
  const workers = [await startWorker(url, ['--allow-model', model]), await startWorker(url, ['--allow-model', model])];
  const run = startAisbench(['run', experiment, '--queue', url, '--format', 'json', '--out', out]);

  await until(() => existsSync(join(marks, `${workers[0].child.pid}`)));
  workers[0].child.kill('SIGKILL');
  await until(() => workers[1].stderr.split('done').length > 2);
  server.child.kill('SIGKILL');
  await server.exited;
  await startRedis(port);

  expect(await run.exited, run.stderr).toBe(0);
  expect(run.stderr).toContain('is back');
  expect(withoutTimes(JSON.parse(run.stdout))).toEqual(withoutTimes(aisbenchJson(['run', experiment])));
  const written = readdirSync(out, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const texts = [
    run.stdout,
    run.stderr,
    workers[1].stderr,
    ...written.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8')),
  ];
  expect(texts.filter((text) => text.includes(PASSWORD))).toEqual([]);
});

test("a dead worker's job is taken over while the server stays up", async () => {
  const { url } = await startQueue();
  const [model, marks] = [join(scratchFolder(), 'slow.mjs'), scratchFolder()];
  writeFileSync(model, slowModel(marks));
  const first = await startWorker(url, ['--allow-model', model]);
  const run = startAisbench(['compare', 'iris', '-m', model, '--folds', '2', '--queue', url, '--format', 'json']);
  await until(() => readdirSync(marks).length > 0);
  first.child.kill('SIGKILL');
  await startWorker(url, ['--allow-model', model]);
  expect(await run.exited, run.stderr).toBe(0);
  expect(JSON.parse(run.stdout).results[0].metrics.accuracy.n).toBe(2);
});

test('a worker loads no module that its own command line does not allow', async () => {
  const { url } = await startQueue();
  const [model, marks] = [join(scratchFolder(), 'mine.mjs'), scratchFolder()];
  writeFileSync(model, `${slowModel(marks)}\nwriteFileSync(${JSON.stringify(marks)} + '/' + process.pid, '');`);
  await startWorker(url);
  const run = startAisbench(['compare', 'iris', '-m', model, '-m', 'knn', '--queue', url, '--format', 'json']);
  expect(await run.exited).toBe(1);
  expect(run.stderr).toContain('--allow-model');
  expect(JSON.parse(run.stdout).jobs).toMatchObject({ run: 20, failed: 10 });
  expect(readdirSync(marks)).toEqual([`${run.child.pid}`]);
});

test('a worker refuses jobs of another version', async () => {
  const { url } = await startQueue();
  const other = scratchFolder();
  for (const path of ['dist', 'datasets', 'package.json']) cpSync(path, join(other, path), { recursive: true });
  symlinkSync(resolve('node_modules'), join(other, 'node_modules'));
  writeFileSync(join(other, 'dist/build-id.txt'), 'another build');
  await startWorker(url);
  const run = start(process.execPath, [
    join(other, 'dist/cli/main.js'),
    'compare',
    'iris',
    '-m',
    'knn',
    '--queue',
    url,
  ]);
  expect(await run.exited).toBe(1);
  expect(run.stderr).toContain('Install the same version everywhere');
});

test('the refusal of a worker of release 0.2.0 is shown', async () => {
  const { url } = await startQueue();
  const redis = new Redis(url, { maxRetriesPerRequest: null });
  const refuse = ({ id, data }) =>
    redis.rpush(outcomesKey(data.run), pack({ format: 'aisbench outcome', version: 1 }, { id, outcome: 'Refused.' }));
  const worker = new Worker(QUEUE_NAME, refuse, { connection: redis });
  onTestFinished(() => worker.close(true).finally(() => redis.disconnect()));
  const run = startAisbench(['compare', 'iris', '-m', 'knn', '--queue', url]);
  expect(await run.exited).toBe(1);
  expect(run.stderr).toContain('knn failed on iris: Refused.');
});

test('a wrong password, a closed port and a malformed address are refused without showing the password', async () => {
  const { port } = await startQueue();
  const cases = [
    [['--queue', `redis://:wrong-secret@127.0.0.1:${port}`], 'password is wrong'],
    [['--queue', `redis://:wrong-secret@127.0.0.1:${await freePort()}`], 'Cannot use the queue'],
    [['--queue', 'redis://:wrong-secret#x@127.0.0.1'], 'must look like'],
    [['--queue', `redis://:wrong-secret@127.0.0.1:${port}/zero`], 'not a database number'],
    [['--queue', `redis://:${PASSWORD}@127.0.0.1:${port}/99`], 'no database 99'],
    [['--queue', 'wrong-secret@127.0.0.1:6379'], 'must look like'],
    [['--qeue=redis://:wrong-secret@127.0.0.1'], 'unknown option'],
  ];
  for (const [flags, message] of cases) {
    const { status, stderr } = aisbench(['compare', 'iris', '-m', 'knn', ...flags]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(stderr).not.toContain('wrong-secret');
  }
});

const COMPARISON = ['compare', 'iris', '-m', 'knn', '--folds', '2', '--format', 'json'];

test('REDISS:// speaks TLS to the named server, as a user whose password is in the environment', async () => {
  const { port } = await startQueue(['--user', 'ann', 'on', '>hers', '~*', '&*', '+@all']);
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(scratchFolder(), name));
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -addext subjectAltName=DNS:localhost';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const names = new Set();
  const front = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, (client) => {
    names.add(client.servername);
    const server = connect(port, '127.0.0.1');
    client.on('error', () => {}).pipe(server);
    server.on('error', () => {}).pipe(client);
  });
  await new Promise((done) => front.listen(0, '127.0.0.1', done));
  onTestFinished(() => void front.close());

  const url = `REDISS://ann@localhost:${front.address().port}/3`;
  const env = { ...process.env, AISBENCH_QUEUE_PASSWORD: 'hers', NODE_EXTRA_CA_CERTS: cert };
  await startWorker(url, [], env);
  const run = startAisbench([...COMPARISON, '--queue', url], { env });
  expect(await run.exited, run.stderr).toBe(0);
  expect([...names]).toEqual(['localhost']);

  const distrusting = startAisbench([...COMPARISON, '--queue', url], {
    env: { ...env, NODE_EXTRA_CA_CERTS: undefined },
  });
  expect([await distrusting.exited, distrusting.stderr]).toEqual([2, expect.stringContaining('certificate')]);
});

const forbidding = (command) => ['--user', 'default', 'on', `>${PASSWORD}`, '~*', '&*', '+@all', `-${command}`];

test.each([
  ['a cluster', ['--cluster-enabled', 'yes'], 'Redis Cluster'],
  ['an ACL without INFO', forbidding('info'), 'ACL forbids'],
  ['an ACL without scripts', forbidding('@scripting'), 'ACL forbids'],
  ['a server that is full', ['--maxmemory', '1'], 'too little memory'],
])(
  '%s ends the run and the worker with its cause',
  async (_, settings, cause) => {
    const { url } = await startQueue(settings);
    for (const command of [COMPARISON, ['worker']].map((args) => startAisbench([...args, '--queue', url]))) {
      expect([await command.exited, command.stderr]).toEqual([2, expect.stringContaining(cause)]);
    }
  },
  90_000,
);

test.each(['noeviction', 'allkeys-lru'])(
  'data too large for the server ends the run, under %s',
  async (policy) => {
    const { url } = await startQueue(['--maxmemory', '3mb', '--maxmemory-policy', policy]);
    const rows = Array.from(
      { length: 150_000 },
      (_, row) => `${Math.sin(row)},${Math.cos(row)},${Math.tan(row)},${row % 2}`,
    );
    const table = scratchFile('large.csv', `a,b,c,class\n${rows.join('\n')}`);
    const run = startAisbench(['compare', table, '-m', 'majority', '--folds', '2', '--queue', url]);
    expect([await run.exited, run.stderr]).toEqual([2, expect.stringContaining('too little memory')]);
  },
  90_000,
);

test.runIf(process.env.AISBENCH_PYTHON)('a worker runs a Python model only with --allow-model', async () => {
  const { url } = await startQueue();
  const model = 'python:sklearn.tree.DecisionTreeClassifier';
  const args = ['compare', 'iris', '-m', `${model}:max_depth=2`, '--folds', '2'];
  const strict = await startWorker(url, ['--allow-model', 'python:sklearn.svm.SVC']);
  expect(aisbench([...args, '--queue', url])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Start each worker with --allow-model ${model}.`),
  });
  strict.child.kill('SIGKILL');
  await startWorker(url, ['--allow-model', model]);
  expect(withoutTimes(aisbenchJson([...args, '--queue', url]))).toEqual(withoutTimes(aisbenchJson(args)));
});
