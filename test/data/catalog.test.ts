import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';
import { beforeEach, describe, expect, test } from 'vitest';
import { CATALOG, pathsOf } from '../../src/data/catalog/entries.js';
import { fetchEntries, fetchEntry, selectEntries } from '../../src/data/catalog/fetch.js';
import { expandGroup } from '../../src/data/catalog/groups.js';
import { locateTraceSet } from '../../src/data/catalog/locate.js';
import { placesOf, readPins } from '../../src/data/catalog/pins.js';
import { loadAlignedTables, loadTable } from '../../src/data/tables/load.js';
import { aisbench, aisbenchJson, scratchFile, scratchFolder } from '../support/cli.js';
import { filesIn, listen, serve as serveRoot, useCache, useEnvironment } from '../support/servers.js';

const ARFF = '@relation r\n@attribute x real\n@attribute class {a,b}\n@data\n1,a\n2,b\n';
const [[GLASS], [ADFA]] = [selectEntries(['glass']), selectEntries(['ADFA-LD'])];
const pinOf = (path, content) => ({ path, origin: '', sha256: createHash('sha256').update(content).digest('hex') });
const pins = [pinOf(GLASS.path, ARFF)];
const serve = async (answer) => `${await serveRoot(answer)}/mirror`;

describe('the catalog', () => {
  test.each([
    ['iris', 150, 4, undefined],
    ['wine', 178, 13, undefined],
    ['breast-cancer', 569, 30, 'malignant'],
    ['ionosphere', 351, 33, 'bad'],
    ['sonar', 208, 60, 'mine'],
    ['mongoose-5.9', 184, 17, 'yes'],
    ['mongoose-5.10', 195, 17, 'yes'],
  ])('bundles %s', async (name, ...shape) => {
    const table = await loadTable(name);
    expect([table.name, table.rows, table.columns.length, table.target.classes[table.target.positive]]).toEqual([
      name,
      ...shape,
    ]);
  });

  test('has two releases with the same metrics', async () => {
    const [first] = await loadAlignedTables(['mongoose-5.9', 'mongoose-5.10']);
    expect(first.ignored).toEqual([{ name: 'file', reason: 'identifier' }]);
  });

  test('pins every file that it names to a commit and a SHA-256', () => {
    const pinned = readPins().filter(({ origin, sha256 }) => /\/[0-9a-f]{40}\//.test(origin) && sha256.length === 64);
    const wanted = CATALOG.filter(({ group }) => group !== 'bundled' && group !== 'adfa').flatMap(pathsOf);
    expect(new Set(pinned.map(({ path }) => path))).toEqual(new Set([...wanted, 'syscalls/ADFA-LD.zip']));
  });

  test('has the benchmarks whole, and no name twice', () => {
    const groups = ['ck', 'nasa', 'aeeem', 'softlab', 'relink', 'eclipse', 'jira', 'adbench'];
    expect(groups.map((group) => selectEntries([group]).length)).toEqual([70, 12, 5, 5, 3, 2, 32, 43]);
    expect(new Set(CATALOG.map(({ name }) => name)).size).toBe(CATALOG.length);
    const paths = ['wine', 'adbench-wine', 'Stamps', 'adbench-stamps'].map((name) => selectEntries([name])[0].path);
    expect(paths).toEqual(['wine.csv', 'adbench/45_wine.npz', 'adbench/37_Stamps.npz', 'adbench/37_Stamps.npz']);
  });

  test('cautions against a proxy label', async () => {
    expect((await loadTable('mongoose-5.9')).cautions).toEqual([expect.stringContaining('proxy')]);
  });

  test('writes an address with its apostrophes escaped', () => {
    const [address] = placesOf(readPins().find(({ path }) => path.endsWith('CM1.arff')));
    expect(address.href).toMatch(/^https:.*\/CleanedData\/MDP\/D%27%27\/CM1\.arff$/);
  });

  test('says how to get a set that is not there yet', async () => {
    useCache();
    await expect(loadTable('KC1')).rejects.toThrow('aisbench datasets fetch kc1');
    expect(() => locateTraceSet('snd-cert')).toThrow('aisbench datasets fetch snd-cert');
    expect(locateTraceSet('iris')).toBeUndefined();
  });
});

describe('fetching', () => {
  beforeEach(() => {
    useCache();
  });

  test('downloads a set once, and again if the cached file is damaged', async () => {
    const [cache, asked] = [useCache(), []];
    const from = await serve((response, request) => response.end(asked.push(request.url) && ARFF));
    await fetchEntry(GLASS, { cache, from, pins });
    await fetchEntry(GLASS, { cache, from, pins });
    expect(asked).toEqual(['/mirror/tabular/glass.arff']);
    writeFileSync(join(cache, GLASS.path), 'damaged');
    await fetchEntry(GLASS, { cache, from, pins });
    expect((await loadTable('glass')).rows).toBe(2);
  });

  test.each([
    ['a corrupt file', (response) => response.end(ARFF.replace('1', '7')), /SHA-256/],
    [
      'a cut download',
      (response) => response.writeHead(200, { 'content-length': 999 }).write('@rel', () => response.destroy()),
      /Could not fetch/,
    ],
    ['a server error', (response) => response.writeHead(503).end(), /answered 503/],
    ['a missing file', (response) => response.writeHead(404).end(), /has no tabular\/glass.arff/],
    ['a huge file', (response) => response.end(Buffer.alloc(51_000_000)), /far larger/],
  ])('keeps nothing of %s', async (_, answer, message) => {
    const cache = scratchFolder();
    await expect(fetchEntry(GLASS, { cache, from: await serve(answer), pins })).rejects.toThrow(message);
    expect(filesIn(cache)).toEqual([]);
  });

  test('tries the other layouts after a 403', async () => {
    const from = await serve((response, { url }) =>
      response.writeHead(url === '/mirror/glass.arff' ? 200 : 403).end(ARFF),
    );
    await fetchEntry(GLASS, { cache: useCache(), from, pins });
    expect((await loadTable('glass')).rows).toBe(2);
  });

  test.each([
    'owner/repo/c0ffee/data/g.arff',
    'owner/repo/data/g.arff',
    'repo/data/g.arff',
    'data/g.arff',
    'glass.arff',
  ])('finds %s in a folder, behind another version', async (layout) => {
    const from = scratchFolder();
    for (const [path, content] of [
      [GLASS.path, 'another version'],
      [layout, ARFF],
    ]) {
      mkdirSync(dirname(join(from, path)), { recursive: true });
      writeFileSync(join(from, path), content);
    }
    await fetchEntry(GLASS, {
      cache: useCache(),
      from,
      pins: [{ ...pins[0], origin: 'owner/repo/c0ffee/data/g.arff' }],
    });
    expect((await loadTable('glass')).rows).toBe(2);
  });

  test('sends a password to its server alone', async () => {
    const sent = [];
    const elsewhere = await serve((response, { headers }) => response.end(sent.push(headers.authorization) && ARFF));
    const mirror = await serve((response, { headers }) => {
      sent.push(headers.authorization);
      response.writeHead(302, { location: elsewhere }).end();
    });
    await fetchEntry(GLASS, { cache: useCache(), from: mirror.replace('//', '//ann:s%40fe@'), pins });
    expect(sent).toEqual([`Basic ${btoa('ann:s@fe')}`, undefined]);
  });

  test.each([
    [401, 'http://ann:hunter2@HOST'],
    [403, 'http://ann:hunter2@HOST'],
    [200, 'http://hunter2@HOST?token=hunter2'],
    [200, 'http://ann:hunter2/x@HOST'],
    [200, 'http://ann:12#hunter2@HOST'],
    [200, 'http://ann:hunter2%@HOST'],
    [200, 'ftp://ann:hunter2@HOST'],
    [200, 'ann:hunter2@HOST'],
  ])('shows no password after a %i for %s', async (status, form) => {
    const { host } = new URL(await serve((response) => response.writeHead(status).end('other')));
    const error = await fetchEntry(GLASS, { cache: useCache(), from: form.replace('HOST', host), pins }).catch(
      (e) => e,
    );
    expect(error.name).toBe('UserError');
    expect(error.message).not.toContain('hunter2');
  });

  test('goes through the proxy of the environment, unless NO_PROXY names the host', async () => {
    const from = await serve((response) => response.end(ARFF));
    const { host, port } = new URL(from);
    const tunnels = [];
    const proxy = createServer().on('connect', ({ url }, client) => {
      tunnels.push(url);
      const server = connect(Number(port), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
      for (const [source, target] of [
        [client, server],
        [server, client],
      ])
        source.on('error', () => {}).pipe(target);
    });
    useEnvironment({ HTTP_PROXY: new URL(await listen(proxy)).host });
    await fetchEntry(GLASS, { cache: scratchFolder(), from, pins });
    useEnvironment({ NO_PROXY: '127.0.0.1' });
    await fetchEntry(GLASS, { cache: scratchFolder(), from, pins });
    expect(tunnels).toEqual([host]);
  });

  test('takes what a mirror has of a group, and the group then stands for those', async () => {
    const [cache, from, notes] = [useCache(), scratchFolder(), []];
    const options = { cache, from, pins: selectEntries(['relink']).map(({ path }) => pinOf(path, ARFF)) };
    await expect(expandGroup('relink')).rejects.toThrow('aisbench datasets fetch relink');
    await expect(fetchEntries(['relink'], options, () => {})).rejects.toThrow(/has no defects\/relink\/Apache.arff/);
    writeFileSync(join(from, 'Safe.arff'), ARFF);
    await fetchEntries(['relink'], options, (text) => notes.push(text));
    expect(notes.at(-1)).toBe('The mirror lacks apache and zxing.');
    expect(await expandGroup('ReLink')).toMatchObject({
      sources: ['safe'],
      passedOver: [{ name: 'apache' }, { name: 'zxing' }],
    });
    await expect(loadTable('relink')).rejects.toThrow('is a group');

    writeFileSync(join(from, 'Apache.arff'), 'damaged');
    writeFileSync(join(from, 'Zxing.arff'), ARFF);
    await expect(fetchEntries(['relink'], options, () => {})).rejects.toThrow(/Apache.arff is damaged/);
    expect((await expandGroup('relink')).sources).toEqual(['safe', 'zxing']);
  });

  test("unpacks a zip's traces and nothing else", async () => {
    const cache = join(useCache(), 'inner');
    const traces = ['Training_Data_Master/a.txt', 'Validation_Data_Master/b.txt', 'Attack_Data_Master/Add_1/c-=1.txt'];
    const names = [...traces.map((path) => `ADFA-LD/${path}`), 'out.txt', 'ADFA-LD/up.txt'];
    const zip = zipSync(Object.fromEntries(names.map((name) => [name, strToU8('1 2 3')])));
    const from = await serve((response) => response.end(zip));
    await fetchEntry(ADFA, { cache, from, pins: [pinOf('syscalls/ADFA-LD.zip', zip)] });
    expect(
      filesIn(join(cache, '..'))
        .map(({ name }) => name)
        .sort(),
    ).toEqual(['a.txt', 'b.txt', 'c-=1.txt']);
  });

  test('refuses a zip with a path that leads out of it', async () => {
    const cache = join(useCache(), 'inner');
    const zip = zipSync({ 'Attack_Data_Master/../../up.txt': strToU8('1 2 3') });
    const from = await serve((response) => response.end(zip));
    const fetching = fetchEntry(ADFA, { cache, from, pins: [pinOf('syscalls/ADFA-LD.zip', zip)] });
    await expect(fetching).rejects.toThrow(/invalid relative path/);
    expect(filesIn(join(cache, '..'))).toEqual([]);
  });

  test('takes a tar archive from a folder that has no zip', async () => {
    const [cache, from] = [scratchFolder(), scratchFolder()];
    const tar = Buffer.alloc(2048);
    tar.write('ADFA-LD/Training_Data_Master/a.txt');
    tar.write('00000000005', 124);
    tar.write('0', 156);
    tar.write('1 2 3', 512);
    const archive = gzipSync(tar);
    writeFileSync(join(from, 'ADFA-LD.tar.gz'), archive);
    const forms = [pinOf('syscalls/ADFA-LD.zip', ''), pinOf('syscalls/ADFA-LD.tar.gz', archive)];
    await fetchEntry(ADFA, { cache, from, pins: forms });
    expect(readFileSync(join(cache, ADFA.paths.self[0], 'a.txt'), 'utf8')).toBe('1 2 3');
  });
});

describe('the command line', () => {
  test('lists which sets are ready', () => {
    useCache();
    const ready = aisbenchJson(['datasets']).datasets.filter((entry) => entry.ready);
    expect(ready.map(({ name }) => name)).toEqual(selectEntries(['bundled']).map(({ name }) => name));
  });

  test('shows the terms, and refuses a file that is not the pinned one', () => {
    useCache();
    const from = scratchFolder();
    mkdirSync(join(from, 'tabular'));
    writeFileSync(join(from, GLASS.path), ARFF);
    const { status, stderr } = aisbench(['datasets', 'fetch', 'glass', '--from', from]);
    expect(status).toBe(2);
    expect(stderr).toMatch(/Terms: .*CC BY.*\naisbench: .*SHA-256/);
  });

  test('inspects a table on standard input', () => {
    const input = 'id;size;kind;ok\n1;1,5;a;x\n2;2,5;b;y\n3;0,5;a;y\n';
    expect(aisbenchJson(['inspect', '-'], { input })).toEqual({
      cautions: [expect.stringContaining('"ok" is a guess')],
      rows: 3,
      features: [
        { name: 'size', type: 'numeric' },
        { name: 'kind', type: 'nominal' },
      ],
      profile: null,
      target: 'ok',
      targetReason: 'it is the last column',
      classes: { x: 1, y: 2 },
      positive: 'x',
      ignored: ['id'],
    });
  });

  test('inspects traces', () => {
    const path = scratchFile('calls.txt', 'open read read close\nopen close\n');
    expect(aisbenchJson(['inspect', path])).toEqual({ traces: 2, calls: 6, symbols: 3 });
    expect(aisbenchJson(['inspect', 'tar-traces']).traces).toBeGreaterThan(200);
  });
});
