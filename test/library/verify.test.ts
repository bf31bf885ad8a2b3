import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { knn, runExperiment, verify } from '../../src/index.js';
import { readReport, writeReport } from '../../src/library/folder.js';
import { STUDY_FORMAT } from '../../src/storage/formats.js';
import { pack, unpack } from '../../src/storage/stored.js';
import { scratchFolder } from '../support/cli.js';
import { command } from '../support/command.js';

const TABLE = `x,y,class\n${Array.from({ length: 24 }, (_, at) => `${(at * 7) % 24},${(at * 5) % 11},${at % 2 ? 'a' : 'b'}\n`).join('')}`;
const MODULE = `import { place } from './lib/place.js';
export default { fit: (rows, labels) => ({ predict: (test) => test.map(() => labels.toSorted().at(place)) }) };`;

function project(files = {}) {
  const root = join(scratchFolder(), 'my project');
  for (const [path, content] of Object.entries({ 'data/rows.csv': TABLE, ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return { root, data: join(root, 'data/rows.csv'), out: join(root, 'out') };
}

async function study(experiment = {}) {
  const made = project();
  await runExperiment(
    { datasets: [made.data], models: ['knn', 'majority'], protocol: { folds: 2 }, ...experiment },
    { out: made.out },
  );
  return made;
}

async function studyWithModule() {
  const made = project({
    'mine.mjs': MODULE,
    'lib/place.js': 'export const place = 0;',
    'package.json': '{"type":"module"}',
  });
  await runExperiment(
    { datasets: [made.data], models: [join(made.root, 'mine.mjs')], protocol: { folds: 2 } },
    { out: made.out, jobs: 1 },
  );
  return made;
}

const edit = (path, from, to) => {
  const text = readFileSync(path, 'utf8');
  expect(text.replace(from, to)).not.toBe(text);
  writeFileSync(path, text.replace(from, to));
};

/** Changes study.json as only a forger would: with a new checksum. */
function forge(out, change) {
  const path = join(out, 'study.json');
  const stored = unpack(STUDY_FORMAT, readFileSync(path, 'utf8'), path);
  change(stored);
  writeFileSync(path, pack(STUDY_FORMAT, stored));
}

const contentsOf = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path, readFileSync(join(folder, path), 'utf8')]),
  );

const pathsIn = (out, root) =>
  Object.entries(contentsOf(out)).flatMap(([path, text]) => (text.includes(root) ? path : []));

describe('a study of files', () => {
  test('passes in a moved project, runs every job, and leaves the folder as it is', async () => {
    const { root } = await study();
    const moved = join(scratchFolder(), 'elsewhere');
    renameSync(root, moved);
    const before = contentsOf(moved);
    expect(await verify(join(moved, 'out'))).toEqual({ identical: true, differences: [], notes: [], jobs: 4 });
    expect(contentsOf(moved)).toEqual(before);
  });

  test('a folder that is moved alone finds its data on the same machine, and sees a change in it', async () => {
    vi.stubEnv('AISBENCH_CACHE', scratchFolder());
    const { data, out } = await study();
    const moved = join(scratchFolder(), 'a', 'b');
    cpSync(out, moved, { recursive: true });
    expect((await verify(moved)).identical).toBe(true);
    writeFileSync(data, TABLE.replace('7,5', '8,5'));
    expect((await verify(moved)).differences[0]).toMatchObject({ kind: 'data', name: 'rows.csv' });
    vi.unstubAllEnvs();
  });

  test('on another machine it asks for its data, as a file or a folder', async () => {
    const { root, data, out } = await study();
    const moved = join(scratchFolder(), 'a', 'b');
    cpSync(out, moved, { recursive: true });
    rmSync(join(moved, 'store'), { recursive: true });
    vi.stubEnv('AISBENCH_CACHE', scratchFolder());
    await expect(verify(moved)).rejects.toThrow(/Cannot find the study's data: rows.csv.*--data/);
    vi.unstubAllEnvs();
    for (const given of [data, root]) expect((await verify(moved, { data: given })).identical).toBe(true);
    expect(existsSync(join(moved, 'store'))).toBe(false);
  });

  test('two files of one name are told apart by their folders', async () => {
    const { root } = project({ 'a/rows.csv': TABLE, 'b/rows.csv': TABLE.replace('7,5', '8,5') });
    const [datasets, out] = [['a', 'b'].map((name) => join(root, name, 'rows.csv')), scratchFolder()];
    await runExperiment({ datasets, models: ['majority'], protocol: { folds: 2 } }, { out });
    const moved = join(scratchFolder(), 'elsewhere');
    renameSync(root, moved);
    await expect(verify(out, { data: join(moved, 'a') })).rejects.toThrow('data: b/rows.csv.');
    expect((await verify(out, { data: [join(moved, 'b'), join(moved, 'a')] })).differences).toEqual([]);
  });

  test('one changed cell is named, with the model, split and row that it changes', async () => {
    const { data, out } = await study();
    edit(data, '\n7,5,a', '\n23,0,a');
    const { status, stdout } = await command(['verify', out]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/The data rows.csv, found at .* has changed/);
    expect(stdout).toMatch(/knn on rows: .* row \d+ in fold \d of repeat 0/);
  });

  test('an edited prediction, figure or study.json is named', async () => {
    const { out } = await study();
    edit(join(out, 'tables/results.csv'), /0\.\d/, '0.99');
    expect((await verify(out)).differences).toMatchObject([{ kind: 'file', name: 'tables/results.csv' }]);
    forge(out, ({ study }) => Object.assign(study.results[0].metrics.accuracy, { mean: 0.99 }));
    expect((await verify(out)).differences).toMatchObject([
      { kind: 'figure', message: expect.stringContaining('metrics.accuracy.mean is 0.99') },
    ]);
    edit(join(out, 'predictions/rows.csv'), /^(majority,0,\d,7,,b),./m, '$1,c');
    expect((await verify(out)).differences[0]).toMatchObject({
      kind: 'prediction',
      model: 'majority',
      dataset: 'rows',
      row: 7,
    });
    edit(join(out, 'study.json'), '0.99', '0.98');
    expect((await verify(out)).differences).toMatchObject([{ name: 'study.json' }]);
  });

  test('a report drawn again with other options, or with the line ends of Windows, is no difference', async () => {
    const { out } = await study();
    await writeReport(out, await readReport(out, { metrics: ['mcc', 'f1'], reference: 'majority' }));
    for (const path of ['predictions/rows.csv', 'tables/results.md']) edit(join(out, path), /\n/g, '\r\n');
    expect(await verify(out)).toMatchObject({ differences: [], notes: [] });
  });

  test('another version is a note while the results are the same, and a difference once they are not', async () => {
    const { data, out } = await study();
    forge(out, ({ record }) => Object.assign(record.versions, { node: '18.0.0' }));
    edit(join(out, 'record/manifest.json'), process.versions.node, '18.0.0');
    expect(await verify(out)).toMatchObject({ identical: true, notes: [expect.stringContaining('node was 18.0.0')] });
    edit(data, '\n7,5,a', '\n7,5,b');
    expect((await verify(out)).differences.at(-1)).toMatchObject({ kind: 'version', name: 'node' });
  });

  test('the recorded experiment spells out the defaults, and gives the same predictions', async () => {
    const { out } = await study({
      datasets: ['iris'],
      models: ['knn:tune=random,tuneTrials=2', 'naive-bayes'],
      protocol: {},
    });
    const path = join(out, 'record/experiment.json');
    const { seed, comparisons } = JSON.parse(readFileSync(path, 'utf8'));
    expect([seed, comparisons[0].protocol]).toEqual([1, { folds: 10, repeats: 1 }]);
    expect(comparisons[0].models[1].params).toMatchObject({ threshold: 'none' });
    const again = scratchFolder();
    await runExperiment(path, { out: again });
    expect(contentsOf(join(again, 'predictions'))).toEqual(contentsOf(join(out, 'predictions')));
  });

  test('imported predictions and folds files travel with the folder', async () => {
    const { root, data, out } = await study({ models: ['knn'] });
    const second = join(root, 'second');
    const datasets = [{ source: data, foldsFile: join(out, 'splits/rows.csv') }];
    await runExperiment({ datasets, models: ['majority', join(out, 'predictions/rows.csv')] }, { out: second });
    rmSync(out, { recursive: true });
    expect(pathsIn(second, dirname(root))).toEqual([]);
    expect(await verify(second)).toMatchObject({ identical: true, jobs: 2 });
  });
});

describe("a study's own code", () => {
  test('runs from its copies, only if allowed, and a changed import is named', async () => {
    const { root, out } = await studyWithModule();
    expect(pathsIn(out, dirname(root))).toEqual([]);
    for (const path of ['mine.mjs', 'lib', 'package.json']) rmSync(join(root, path), { recursive: true });
    await expect(verify(out)).rejects.toThrow(/code of its own: mine.mjs.*--allow-model/);
    expect((await verify(out, { allowModel: true, jobs: 1 })).identical).toBe(true);

    const sign = join(root, 'ran');
    edit(
      join(out, 'record/inputs/lib/place.js'),
      '0;',
      `-1; (await import('node:fs')).writeFileSync(${JSON.stringify(sign)}, '');`,
    );
    const changed = { kind: 'module', name: 'record/inputs/lib/place.js' };
    expect(await verify(out)).toMatchObject({ differences: [changed], jobs: 0 });
    expect(existsSync(sign)).toBe(false);
    const { differences } = await verify(out, { allowModel: true, jobs: 1 });
    expect(differences).toMatchObject([changed, { kind: 'prediction', model: 'mine.mjs' }]);
    expect(existsSync(sign)).toBe(true);
  });

  test('is found in the experiment, whatever the record says', async () => {
    const { root, out } = await study();
    const [sign, module] = [join(root, 'ran'), join(root, 'other.mjs')];
    writeFileSync(module, `(await import('node:fs')).writeFileSync(${JSON.stringify(sign)}, '');`);
    vi.stubEnv('AISBENCH_CACHE', join(root, 'cache'));
    vi.stubEnv('AISBENCH_OPENML_URL', 'no address');
    const original = readFileSync(join(out, 'study.json'));
    const listing = (record, name) => record.data.push({ name, isCatalogued: true, checksums: {} });
    const forgeries = [
      [(asked) => Object.assign(asked, { models: [module] }), /does not list/],
      [(asked) => Object.assign(asked, { metrics: [module] }), /does not list/],
      [(asked) => Object.assign(asked, { models: [{ name: module, fit: 1 }] }), /not one that aisbench wrote/],
      [(asked) => Object.assign(asked, { datasets: ['openml:1'] }), /does not list/],
      [
        (asked, record) => Object.assign(asked, { datasets: ['openml:1'] }) && listing(record, 'openml:1'),
        /not been fetched/,
      ],
      [
        (_, record) => record.copies.push({ name: 'x', path: 'inputs/../../../other.mjs' }),
        /not one that aisbench wrote/,
      ],
      [
        (asked, record) =>
          asked.models.push('./x.mjs') && record.copies.push({ name: './x.mjs', path: 'inputs/x.mjs' }),
        /--allow-model/,
      ],
    ];
    for (const [change, refusal] of forgeries) {
      writeFileSync(join(out, 'study.json'), original);
      forge(out, ({ study, record }) => change(study.settings.comparisons[0], record));
      await expect(verify(out)).rejects.toThrow(refusal);
    }
    vi.unstubAllEnvs();
    writeFileSync(join(out, 'study.json'), original);
    writeFileSync(join(out, 'record/report.json'), JSON.stringify({ metrics: [module] }));
    await verify(out);
    expect([sign, join(root, 'cache')].filter(existsSync)).toEqual([]);
  });

  test('fails with no absolute path in its error', async () => {
    const failing = `import { readFileSync } from 'node:fs'; export default { fit: () => readFileSync(new URL('absent.txt', import.meta.url)) };`;
    const { root, data, out } = project({ 'bad.mjs': failing });
    const { results } = await runExperiment(
      { datasets: [data], models: [join(root, 'bad.mjs')], protocol: { holdout: 0.5 } },
      { out },
    );
    expect(results[0].errors).toEqual([expect.stringContaining("open 'absent.txt'")]);
    expect(pathsIn(out, dirname(root))).toEqual([]);
  });
});

describe('other kinds of study', () => {
  test('traces in folders have ids without their place, and a changed file is named', async () => {
    const calls = (at, last) => `open read ${'write '.repeat(at)}${last}\n`;
    const files = [1, 2, 3, 4].flatMap((at) => [
      [`self/${at}.txt`, calls(at, 'close')],
      [`attacks/${at % 2 ? 'odd' : 'even'}/${at}.txt`, calls(at, 'execve')],
    ]);
    const { root, out } = project(Object.fromEntries(files));
    const datasets = [{ self: [join(root, 'self')], anomalous: [join(root, 'attacks/*/*.txt')], by: 'folder' }];
    await runExperiment({ task: 'detection', datasets, models: ['length'] }, { out });
    expect(readFileSync(join(out, 'predictions/self.csv'), 'utf8')).toContain(',attacks/odd,');
    expect(pathsIn(out, dirname(root))).toEqual([]);
    const moved = join(scratchFolder(), 'elsewhere');
    renameSync(root, moved);
    expect((await verify(join(moved, 'out'))).differences).toEqual([]);
    edit(join(moved, 'self/2.txt'), 'read', 'write');
    expect((await verify(join(moved, 'out'))).differences[0].message).toMatch(/self, .* 2.txt has changed/);
  });

  test("the catalog's traces and a stream's file pass, with no absolute path", async () => {
    const { root, data, out } = project({ 'at 10:30.csv': TABLE });
    const comparisons = [
      { task: 'detection', datasets: ['tar-traces'], models: ['length'] },
      { task: 'stream', datasets: [{ source: join(root, 'at 10:30.csv'), positive: 'a' }], models: ['online-bayes'] },
      { task: 'stream', datasets: [`${data}:positive=a,opening=0`], models: ['online-bayes'] },
    ];
    await runExperiment({ comparisons }, { out });
    expect([dirname(root), resolve('datasets')].flatMap((path) => pathsIn(out, path))).toEqual([]);
    expect(await verify(out)).toMatchObject({ differences: [], jobs: 3 });
  });

  test('what cannot be run again says why', async () => {
    await expect(verify((await study({ models: [knn()] })).out)).rejects.toThrow('knn, which a program handed over');
    const out = scratchFolder();
    await expect(verify(out)).rejects.toThrow('holds no aisbench results');
    cpSync('test/fixtures/formats/v2/study.json', join(out, 'study.json'));
    await expect(verify(out)).rejects.toThrow('written by an earlier aisbench');
    writeFileSync(join(out, 'study.json'), pack(STUDY_FORMAT, { clustering: {} }));
    await expect(verify(out)).rejects.toThrow('holds a clustering, which cannot be verified');
  });
});
