import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';

const root = mkdtempSync(join(tmpdir(), 'aisbench-'));
const source = join(root, 'source');
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });

afterAll(() => rmSync(root, { recursive: true, force: true }));

// A clean repository of the working tree, with nothing installed or built.
beforeAll(() => {
  const files = run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((name) => name && existsSync(name))) cpSync(file, join(source, file));
  run(source, 'git', 'init', '-q');
  run(source, 'git', 'add', '-A');
  run(source, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-qm', 'Snapshot');
});

const CONSUMER = `
import { airs2, crossValidate, load, loadTable, type Result, runExperiment, save, train } from 'aisbench';
import { clonalg, vDetector } from 'aisbench/models';

const labels: number[] = clonalg({ clonalFactor: 0.1 }).fit([[1], [2], [8], [9]], [0, 0, 1, 1]).predict([[8.5]]);
const alarms: boolean[] = vDetector().fit([[1], [2], [3]]).predict([[90]]);
const result: Result = await crossValidate(airs2({ k: 3 }), await loadTable('iris'), { folds: 3 });
await save(await train('iris', { model: airs2() }), 'model.json');
const [first] = (await load('model.json')).predict(await loadTable('iris'));
const { jobs } = await runExperiment({ datasets: ['iris'], models: ['knn', airs2()], protocol: { folds: 2 } });
console.log(JSON.stringify([labels, alarms, result.metrics.accuracy?.n, first, jobs.run]));

// Declarations must be able to name what a fit learned.
export const fitted = airs2().fit([[1], [2], [8], [9]], [0, 0, 1, 1]);

export function mistakes() {
  // @ts-expect-error A misspelt parameter does not compile.
  airs2({ kay: 3 });
  // @ts-expect-error Nor does a misspelt choice.
  airs2({ distance: 'manhatan' });
}`;

/** The bundled example, as TypeScript. Its declarations must be able to name every type that it infers. */
const CAUCHY = readFileSync('experiments/cauchy-clonalg.mjs', 'utf8').replace(
  /^.*@type \{(.*)\}.*\nexport const (\w+)/m,
  'export const $2: $1',
);

function expectToWorkFrom(address, name, ...flags) {
  const project = join(root, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  run(project, 'npm', 'install', '--no-audit', '--no-fund', ...flags, address);

  const aisbench = (...args) =>
    JSON.parse(run(project, 'node_modules/.bin/aisbench', ...args, '--jobs', '2', '--format', 'json'));
  writeFileSync(join(project, 'mine.js'), "export { knn as default } from 'aisbench';");
  expect(aisbench('compare', 'iris', '-m', './mine.js', '-m', 'airs2', '--out', 'out').jobs).toEqual({
    run: 20,
    reused: 0,
    failed: 0,
  });
  expect(aisbench('detect', 'tar-traces', '-m', 'stide').jobs.failed).toBe(0);
  expect(existsSync(join(project, 'out/report.html'))).toBe(true);

  writeFileSync(join(project, 'use.ts'), CONSUMER);
  writeFileSync(join(project, 'cauchy.ts'), CAUCHY);
  run(
    project,
    process.execPath,
    resolve('node_modules/typescript/bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    '--declaration',
    'use.ts',
    'cauchy.ts',
  );
  expect(aisbench('compare', 'iris', '-m', './cauchy.js:poolSize=20').jobs).toMatchObject({ run: 10, failed: 0 });
  expect(JSON.parse(run(project, process.execPath, 'use.js'))).toEqual([[1], [true], 3, 'setosa', 4]);
}

test('a git address installs into an empty project', () => {
  expectToWorkFrom(`git+file://${source}`, 'from-git');
});

test('npm start alone prints a summary in a fresh clone, whose tarball installs without the optional packages', () => {
  expect(run(source, 'npm', 'start')).toMatch(/Summary[\s\S]*Accuracy[\s\S]*iris[\s\S]*tar-traces/);
  expect(existsSync(join(source, 'results/start/report.html'))).toBe(true);
  run(source, 'npm', 'pack');
  expectToWorkFrom(
    join(
      source,
      readdirSync(source).find((name) => name.endsWith('.tgz')),
    ),
    'from-tarball',
    '--omit=optional',
  );
});

const OTHER_NODES = (process.env.AISBENCH_OTHER_NODES ?? '').split(delimiter).filter(Boolean);

test.each(OTHER_NODES)('that tarball gives the same results on %s', (node) => {
  const project = join(root, 'from-tarball');
  const resultsOn = (program, ...args) =>
    JSON.parse(run(project, program, 'node_modules/.bin/aisbench', ...args, '--format', 'json')).results;
  expect(run(project, node, '--version').trim()).not.toBe(process.version);
  const comparison = ['compare', 'iris', '-m', 'airs2', '-m', 'repertoire', '-m', './mine.js', '--folds', '3'];
  for (const args of [comparison, ['detect', 'tar-traces', '-m', 'stide']]) {
    const out = mkdtempSync(join(root, 'out-'));
    const [theirs, ours] = [resultsOn(node, ...args, '--out', out), resultsOn(process.execPath, ...args)];
    expect(theirs.map(({ confusion }) => confusion)).toEqual(ours.map(({ confusion }) => confusion));
    expect(existsSync(join(out, 'report.html'))).toBe(true);
  }
  expect(run(project, node, 'use.js')).toBe(run(project, process.execPath, 'use.js'));
});
