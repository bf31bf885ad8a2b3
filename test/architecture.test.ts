import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';

const LAYERS = [
  'core',
  'kernels',
  'affinity',
  'storage',
  'data',
  'preprocess',
  'evaluation',
  'estimators',
  'models',
  'simulation',
  'tasks',
  'experiment',
  'training',
  'report',
  'library',
  'cli',
];

const sources = readdirSync('src', { recursive: true }).filter((file) => /\.c?tsx?$/.test(file) && file !== 'index.ts');
const importsOf = (file) =>
  [...readFileSync(join('src', file), 'utf8').matchAll(/(?:from |import\()'([^']+)'/g)].map(([, name]) => name);

test('imports point one way', () => {
  const layerOf = (file) => LAYERS.indexOf(file.split(sep)[0]);
  const upward = sources.flatMap((file) =>
    importsOf(file)
      .filter((name) => name.startsWith('.') && layerOf(join(dirname(file), name)) > layerOf(file))
      .map((name) => `${file} imports ${name}`),
  );
  expect(upward).toEqual([]);
});

test('the source imports exactly the packages that are declared', () => {
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const imported = sources.flatMap(importsOf).filter((name) => !/^(\.|node:)/.test(name));
  expect(new Set(imported.map((name) => name.split('/')[0]))).toEqual(
    // The package ships its own build of Vega.
    new Set([...Object.keys({ ...dependencies, ...optionalDependencies }), 'vega', 'vega-lite']),
  );
});
