import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { aisbench, aisbenchJson, scratchFile, scratchFolder } from '../support/cli.js';

/** A CommonJS project with aisbench installed. */
function project(files) {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(resolve('.'), join(cwd, 'node_modules/aisbench'));
  for (const [name, text] of Object.entries({ 'package.json': '{ "type": "commonjs" }', ...files })) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  return { cwd };
}

/** It fails if `fits`, wherever that is kept, holds an earlier fit. */
const MODEL = `{ fit(_, labels) {
  if (fits.push(1) > 1) throw new Error('remembered');
  console.log('process', process.pid);
  return { predict: (rows) => rows.map(() => labels[0]) };
} }`;
const esm = (start) => `${start}; export default ${MODEL};`;
const cjs = (start) => `${start}; module.exports = ${MODEL};`;

function processesOf(files, folds = 3) {
  const args = ['compare', 'iris', '-m', `./${Object.keys(files)[0]}`, '--folds', folds, '--jobs', 1];
  const { status, stderr } = aisbench(args.map(String), project(files));
  expect(status, stderr).toBe(0);
  return new Set(stderr.match(/^process \d+/gm)).size;
}

test.each([
  ['an ES module', { 'm.mjs': esm('const fits = []') }],
  ['a CommonJS module', { 'm.js': cjs('const fits = []') }],
  [
    'what it imports, at any depth and in any format',
    {
      'm.mjs': esm("import fits from './a.mjs'"),
      'a.mjs': "export default (await import('./b.cjs')).default;",
      'b.cjs': "module.exports = require('./c.json');",
      'c.json': '[]',
    },
  ],
  ['a file that it requires', { 'm.js': cjs("const fits = require('./a.js')"), 'a.js': 'module.exports = [];' }],
  ['a package', { 'm.mjs': esm("import fits from 'memo'"), 'node_modules/memo/index.js': 'module.exports = [];' }],
])('one process runs every job, and state starts fresh in %s', (_where, files) => {
  expect(processesOf(files)).toBe(1);
});

test.each([
  ['a global', { 'm.mjs': esm('globalThis.fits ??= []') }],
  [
    'a module that only passes on another',
    { 'm.js': "module.exports = require('./a.js');", 'a.js': cjs('const fits = []') },
  ],
  [
    'a package that passes on its files, as compiled TypeScript does',
    {
      'm.mjs': esm("import { fits } from 'memo'"),
      'node_modules/memo/index.js': "module.exports = { ...require('./fits.js') };",
      'node_modules/memo/fits.js': 'exports.fits = [];',
    },
  ],
  [
    'a file that is both required and imported',
    {
      'm.mjs': esm("import fits from './a.cjs'; import './b.cjs'"),
      'a.cjs': "const { fits } = require('./b.cjs'); module.exports = fits;",
      'b.cjs': 'exports.fits = [];',
    },
  ],
])('state in %s starts fresh too, in a new process', (_where, files) => {
  expect(processesOf(files)).toBe(3);
});

test.runIf(process.features.require_module)('so does state in an ES module that is required', () => {
  const files = { 'm.js': cjs("const { fits } = require('./a.mjs')"), 'a.mjs': 'export const fits = [];' };
  expect(processesOf(files)).toBe(3);
});

test('a process is replaced before old instances of a module fill memory', () => {
  const processes = processesOf({ 'm.mjs': esm('const fits = []; export const big = new Uint8Array(8e7).fill(1)') }, 8);
  expect(processes).toBeGreaterThan(1);
  expect(processes).toBeLessThan(4);
});

test('a renamed airs2 gives the results of the built-in one', () => {
  const folder = project({
    'mine.mjs': `import { airs2, defineClassifier } from 'aisbench';
      export default defineClassifier({ ...airs2.definition, name: 'mine' });`,
  });
  const { results } = aisbenchJson('compare wine -m airs2 -m ./mine.mjs --folds 3'.split(' '), folder);
  expect(results[1].metrics).toEqual(results[0].metrics);
});

/** Each example that opens with its file's name. */
const MANUAL = Object.fromEntries(
  ['adding-a-model', 'experiments', 'parts'].flatMap((page) =>
    [...readFileSync(`docs/${page}.md`, 'utf8').matchAll(/^```[jt]s\n\/\/ ([\w-]+\.m?js)(.*?)^```/gms)].map(
      ([, name, code]) => [name, `//${code}`],
    ),
  ),
);

test("the manual's modules run in a CommonJS project, and `models` lists their parameters", () => {
  const files = { ...MANUAL, 'cauchy.mjs': readFileSync('experiments/cauchy-clonalg.mjs') };
  const folder = project(files);
  const models = Object.keys(files).flatMap((name) => ['-m', `./${name}`]);
  expect(aisbenchJson(['compare', 'iris', '--folds', '2', ...models], folder).jobs).toMatchObject({
    run: 8,
    failed: 0,
  });
  expect(aisbench(['models', './stepping-airs.mjs'], folder).stdout).toMatch(/^stepping-airs .*clonalRate=.*step=0.2/s);
  expect(aisbench(['models', './my-model.mjs'], folder).stdout).toContain('threshold=none');
});

test('a module in a folder without aisbench is refused with the remedy', () => {
  const refusalOf = (code) => aisbench(['models', scratchFile('m.mjs', code)]).stderr;
  expect(refusalOf("import 'aisbench/parts';")).toContain('npm link aisbench');
  expect(refusalOf("import 'aisbench-extras';")).toMatch(/Cannot find package(?!.*npm link)/);
});

test('an ES module that Node takes for CommonJS is refused with the remedy, and so is one without a model', () => {
  const folder = project({ 'm.js': esm('const fits = []'), 'empty.mjs': '' });
  for (const [path, message] of [
    ['./m.js', 'must end in .mjs'],
    ['./empty.mjs', 'must export by default'],
  ])
    expect(aisbench(['models', path], folder)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
