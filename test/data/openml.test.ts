import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { expandGroup } from '../../src/data/catalog/groups.js';
import { loadTable } from '../../src/data/tables/load.js';
import { runExperiment, verify } from '../../src/index.js';
import { aisbenchLater, CLI, scratchFolder } from '../support/cli.js';
import { filesIn, serve, useCache, useEnvironment } from '../support/servers.js';

const COLUMNS = ['serial real', 'verdict {good,bad}', 'weight real', 'hint real', 'price real', 'class {a,b}'];
const ROWS = Array.from({ length: 60 }, (_, row) =>
  [row * row, row % 2 ? 'good' : 'bad', (row % 2) + (row % 7) / 3, row % 5, row * 1.37, row % 3 ? 'a' : 'b'].join(),
);
const ARFF = ['@relation r', ...COLUMNS.map((column) => `@attribute ${column}`), '@data', ...ROWS].join('\n');

const json = (response, body, status = 200) => response.writeHead(status).end(JSON.stringify(body));
const fault = (code, message) => (response) => json(response, { error: { code, message } }, 412);
const describing = (id, changes) => (response, root) =>
  json(response, {
    data_set_description: {
      id: String(id),
      name: `loans${id}`,
      version: '2',
      format: 'ARFF',
      status: 'active',
      licence: 'Public',
      url: `${root}/data/v1/download/7/loans.arff`,
      md5_checksum: createHash('md5').update(ARFF).digest('hex'),
      default_target_attribute: 'verdict',
      row_id_attribute: 'serial',
      ignore_attribute: ['hint', 'price'],
      ...changes,
    },
  });
const [DESCRIPTION, FILE] = ['/api/v1/json/data/31', '/data/v1/download/7/loans.arff'];
const SOUND = { [DESCRIPTION]: describing(31), [FILE]: (response) => response.end(ARFF) };

/** A list of answers is given in turn. */
async function openml(routes = {}) {
  const [cache, asked] = [useCache(), []];
  const root = await serve((response, { url }) => {
    const answers = [{ ...SOUND, ...routes }[url] ?? fault('111', 'Unknown dataset')].flat();
    answers[Math.min(asked.filter((path) => path === url).length, answers.length - 1)](response, root);
    asked.push(url);
  });
  useEnvironment({ AISBENCH_OPENML_URL: root });
  return { cache, asked };
}

test("a data set has OpenML's name, target and left-out columns, and is downloaded once", async () => {
  const { asked } = await openml();
  const table = await loadTable('openml:31');
  expect([table.name, table.target.name, table.cautions]).toEqual(['loans31', 'verdict', []]);
  expect(table.columns.map(({ name }) => name)).toEqual(['weight', 'class']);
  expect(table.notes).toContain('openml:31 is loans31, version 2. Licence: Public.');
  expect((await loadTable('OpenML:31', { target: 'class', keep: ['hint'] })).columns.map(({ name }) => name)).toContain(
    'hint',
  );
  expect(asked).toEqual([DESCRIPTION, FILE]);
});

test('one ignored column comes as text, and a deactivated set with a caution', async () => {
  await openml({ [DESCRIPTION]: describing(31, { ignore_attribute: 'hint', status: 'deactivated' }) });
  const { columns, cautions } = await loadTable('openml:31');
  expect(columns.map(({ name }) => name)).toEqual(['weight', 'price', 'class']);
  expect(cautions).toEqual([expect.stringContaining('deactivated')]);
});

const cut = (response) => response.writeHead(200, { 'content-length': 9999 }).write('@rel', () => response.destroy());

test.each([
  [
    'a rate limit',
    { [DESCRIPTION]: [(response) => response.writeHead(429, { 'retry-after': 1 }).end(), SOUND[DESCRIPTION]] },
  ],
  ['a busy database', { [DESCRIPTION]: [fault('107', 'Database connection error'), SOUND[DESCRIPTION]] }],
  ['one cut download', { [FILE]: [cut, SOUND[FILE]] }],
  ['a redirect', { [FILE]: (response) => response.writeHead(301, { location: '/new' }).end(), '/new': SOUND[FILE] }],
  [
    'compression',
    { [FILE]: (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(ARFF)) },
  ],
])('a download gets past %s', async (_, routes) => {
  await openml(routes);
  expect((await loadTable('openml:31')).rows).toBe(60);
});

test.each([
  ['an unknown number', { [DESCRIPTION]: fault('111', 'Unknown dataset') }, /"Unknown dataset" \(code 111\)/],
  ['a web page', { [DESCRIPTION]: (response) => response.end('<html>') }, /did not answer as OpenML does/],
  [
    'a long rate limit',
    { [FILE]: (response) => response.writeHead(429, { 'retry-after': 3600 }).end() },
    /wait 3600 s/,
  ],
  ['cut downloads', { [FILE]: cut }, /Could not fetch/],
  ['a missing file', { [FILE]: (response) => response.writeHead(404).end() }, /answered 404/],
  ['a wrong checksum', { [FILE]: (response) => response.end(`${ARFF}\n`) }, /does not match OpenML's checksum/],
  ['a local file for an address', { [DESCRIPTION]: describing(31, { url: 'file:///data.arff' }) }, /must look like/],
])('nothing is kept after %s', async (_, routes, message) => {
  const { cache } = await openml(routes);
  await expect(loadTable('openml:31')).rejects.toThrow(message);
  expect(filesIn(cache)).toEqual([]);
});

test.each([
  ['price', /"price" is continuous/],
  ['verdict,class', /could be "verdict" or "class"/],
])('the target %s is refused', async (target, message) => {
  await openml({ [DESCRIPTION]: describing(31, { default_target_attribute: target, ignore_attribute: undefined }) });
  await expect(loadTable('openml:31')).rejects.toThrow(message);
});

test.each(['openml:', 'openml:credit-g', 'openml:../31', 'openml:suite/../x'])(
  '%s is refused unasked',
  async (name) => {
    const { asked } = await openml();
    await expect(expandGroup(name)).rejects.toThrow('goes by number');
    expect(asked).toEqual([]);
  },
);

const SUITE = {
  '/api/v1/json/study/99': (response) => json(response, { study: { data: { data_id: ['31', '32', '33', '31'] } } }),
  '/api/v1/json/data/32': describing(32, { default_target_attribute: 'price', ignore_attribute: undefined }),
};

test('a suite stands for its data sets, and passes over one that OpenML lacks', async () => {
  await openml(SUITE);
  expect(await expandGroup('openml:suite/99')).toEqual({
    sources: ['openml:31', 'openml:32'],
    passedOver: [{ name: 'openml:33', reason: expect.stringContaining('Unknown dataset') }],
  });
});

test.each([
  ['is missing', (response) => response.writeHead(404).end(), 'answered 404'],
  ['is cut', cut, 'Could not fetch'],
  ['fails its checksum', (response) => response.end(`${ARFF}\n`), 'checksum'],
])('a suite passes over a member whose file %s', async (_, answer, reason) => {
  const second = (response, root) => describing(32, { url: `${root}/second` })(response, root);
  await openml({ ...SUITE, '/api/v1/json/data/32': second, '/second': answer, '/api/v1/json/data/33': describing(33) });
  expect(await expandGroup('openml:suite/99')).toEqual({
    sources: ['openml:31', 'openml:33'],
    passedOver: [{ name: 'openml:32', reason: expect.stringContaining(reason) }],
  });
});

test('train on a group names the members that it lacks', async () => {
  const { cache } = await openml({ ...SUITE, '/api/v1/json/data/32': fault('111', 'Unknown dataset') });
  const { status, stderr } = await aisbenchLater([
    'train',
    'openml:suite/99',
    '-m',
    'knn',
    '-o',
    join(cache, 'knn.json'),
  ]);
  expect([status, stderr.match(/(?<=Passed over )openml:\d+/g)]).toEqual([0, ['openml:32', 'openml:33']]);
});

test('a rate limit stops a suite, since it is no fault of one member', async () => {
  const limited = (response) => response.writeHead(429, { 'retry-after': 3600 }).end();
  await openml({ ...SUITE, [FILE]: [SOUND[FILE], limited] });
  await expect(expandGroup('openml:suite/99')).rejects.toThrow('wait 3600 s');
});

test.each([
  ['31.arff', (text) => text.replace('good', 'gold'), [DESCRIPTION, FILE]],
  ['31.json', (text) => text.slice(0, 40), [DESCRIPTION]],
  ['31.json', (text) => text.replace(/(?<=md5_checksum":")./, 'x'), [DESCRIPTION]],
])('a damaged %s in the cache is fetched again', async (name, damage, requests) => {
  const { asked, cache } = await openml();
  const sound = await loadTable('openml:31');
  const path = join(filesIn(cache)[0].parentPath, name);
  writeFileSync(path, damage(readFileSync(path, 'utf8')));
  expect(await loadTable('openml:31')).toEqual(sound);
  await loadTable('openml:31');
  expect(asked.slice(2)).toEqual(requests);
});

test('a declared target that is absent is an error, unless the user names another', async () => {
  await openml({ [DESCRIPTION]: describing(31, { default_target_attribute: 'outcome' }) });
  await expect(loadTable('openml:31')).rejects.toThrow('declares the target "outcome", but has no such column');
  expect((await loadTable('openml:31', { target: 'class' })).target.name).toBe('class');
});

test.each(['SIGINT', 'SIGTERM'] as const)('%s during a download leaves no file', async (signal) => {
  const { cache } = await openml({ [FILE]: (response) => response.writeHead(200).write('@relation') });
  const child = spawn(process.execPath, [CLI, 'datasets', 'fetch', 'openml:31']);
  onTestFinished(() => void child.kill('SIGKILL'));
  await vi.waitFor(() => expect(filesIn(cache)).toHaveLength(1), 30_000);
  child.kill(signal);
  expect(await once(child, 'exit')).toEqual([null, signal]);
  expect(filesIn(cache)).toEqual([]);
});

test('the command line fetches a data set, and then needs no server', async () => {
  const { asked } = await openml();
  expect((await aisbenchLater(['datasets', 'fetch', 'openml:31'])).stderr).toContain('Downloading openml:31, loans31.');
  const { stdout } = await aisbenchLater(['compare', 'openml:31', '-m', 'majority', '--format', 'json']);
  expect(JSON.parse(stdout).results[0]).toMatchObject({ dataset: 'loans31', metrics: { accuracy: { mean: 0.5 } } });
  expect(asked).toEqual([DESCRIPTION, FILE]);
});

test('verify takes the members that a suite had from the cache, and downloads nothing', async () => {
  const suite = (response) => json(response, { study: { data: { data_id: ['31', '32'] } } });
  const [{ cache, asked }, out] = [await openml({ '/api/v1/json/study/9': suite }), scratchFolder()];
  await runExperiment({ datasets: ['openml:suite/9'], models: ['majority'], protocol: { folds: 2 } }, { out });
  asked.length = 0;
  expect(await verify(out)).toMatchObject({ identical: true, jobs: 2 });
  rmSync(cache, { recursive: true });
  await expect(verify(out)).rejects.toThrow('Run: aisbench datasets fetch openml:31');
  expect(asked).toEqual([]);
});
