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

test('no files import each other in a circle, even for types alone', () => {
  const sourceOf = (file, name) =>
    sources.find((other) => other.replace(/\.tsx?$/, '.js') === join(dirname(file), name));
  const cleared = new Set();
  const circleFrom = (file, path) => {
    if (path.includes(file)) return [...path.slice(path.indexOf(file)), file];
    if (file === undefined || cleared.has(file)) return [];
    const circles = importsOf(file).map((name) => circleFrom(sourceOf(file, name), [...path, file]));
    cleared.add(file);
    return circles.find(({ length }) => length > 0) ?? [];
  };
  expect(sources.flatMap((file) => circleFrom(file, []))).toEqual([]);
});

test('the source imports exactly the packages that are declared', () => {
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const imported = sources.flatMap(importsOf).filter((name) => !/^(\.|node:)/.test(name));
  expect(new Set(imported.map((name) => name.split('/')[0]))).toEqual(
    // The package ships its own build of Vega.
    new Set([...Object.keys({ ...dependencies, ...optionalDependencies }), 'vega', 'vega-lite']),
  );
});
