/** Copies of a study's own files: modules with what they import, predictions made elsewhere, and folds files. */
import { readFileSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isFile } from '../../data/input.js';
import type { Plan } from '../../experiment/plan.js';
import { moduleFiles } from '../../experiment/user-module.js';
import { commonFolder, isTopFolder, type Role, withSlashes } from './paths.js';

export interface Copies {
  /** For each path that the experiment names, the one in `record/` that stands for it. */
  copies: { name: string; path: string }[];
  /** @internal */
  contents: Map<string, Buffer>;
  /** The version of each package that the modules import. */
  packages: Record<string, string>;
}

/** Files that keep their places below `root`. */
interface Tree {
  root: string;
  entry: string;
  files: Map<string, Buffer>;
  packages?: Copies['packages'];
}

export function copyInputs(plan: Plan, roles: ReadonlyMap<string, Role>): Copies {
  const { copies, contents, packages }: Copies = { copies: [], contents: new Map(), packages: {} };
  for (const [name, role] of roles) {
    const tree = treeOf(name, role, plan);
    if (!tree) continue;
    // Trees share one folder, unless they have different files at one place.
    let folder = 'inputs';
    const placeOf = (file: string) => withSlashes(join(folder, relative(tree.root, file)));
    const clashes = ([file, content]: [string, Buffer]) => contents.get(placeOf(file))?.equals(content) === false;
    for (let copy = 2; [...tree.files].some(clashes); copy++) folder = `inputs-${copy}`;
    for (const [file, content] of tree.files) contents.set(placeOf(file), content);
    copies.push({ name, path: placeOf(tree.entry) });
    Object.assign(packages, tree.packages);
  }
  return { copies, contents, packages };
}

const read = (files: Iterable<string>) => new Map([...files].map((file) => [file, readFileSync(file)]));

function treeOf(name: string, role: Role, { benchmarks }: Plan): Tree | undefined {
  const [entry, models] = [resolve(name), benchmarks.flatMap((benchmark) => benchmark.models)];
  const folder = dirname(entry);
  if (role === 'module') return moduleTree(entry);
  if (role === 'python') {
    const loaded = models.find((model) => model.name === `python:${name}`)?.python?.files ?? [];
    const isNear = (file: string) => !isTopFolder(commonFolder([folder, dirname(file)]));
    const files = pythonFiles(loaded.map((file) => resolve(file)).filter(isNear), folder);
    return { root: commonFolder([folder, ...files.map((file) => dirname(file))]), entry, files: read(files) };
  }
  if ((role !== 'folds' && role !== 'predictions') || !isFile(entry)) return undefined;
  // A file of predictions that is named after its data set takes the model's name from its folder.
  const namesModel = models.some((model) => model.imported && model.name === basename(folder).split(':')[0]);
  return { root: namesModel ? dirname(folder) : folder, entry, files: read([entry]) };
}

function moduleTree(path: string): Tree {
  const entry = realpathSync(path);
  const files = read(moduleFiles(entry));
  const root = commonFolder([...files.keys()].map((file) => dirname(file)));
  const packages: Copies['packages'] = {};
  for (const [file, content] of [...files]) {
    for (const [, name] of String(content).matchAll(
      /\b(?:from|import|require)\s*\(?\s*['"]((?:@[\w.-]+\/)?\w[\w.-]*)/g,
    )) {
      const found = name === 'aisbench' || isBuiltin(name) ? undefined : findPackage(name, dirname(file));
      if (found) packages[name] = found.version;
    }
    // The nearest package.json says whether a .js file is an ES module. Nothing else in it is the study's.
    const manifest = file.endsWith('.js') ? findAbove(dirname(file), 'package.json') : undefined;
    const type = manifest && readJson(manifest).type;
    if (type)
      files.set(join(dirname(file), 'package.json'), files.get(manifest) ?? Buffer.from(`{ "type": "${type}" }\n`));
  }
  return { root, entry, files, packages };
}

/** Python lists the files that it has loaded. This adds those that they import only inside a function. */
function pythonFiles(loaded: readonly string[], folder: string): string[] {
  const files = new Set(loaded);
  for (const file of files) {
    const imports = /^[ \t]+(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]+\(?(.+)/gm;
    for (const [, dots, parent = '', list] of readFileSync(file, 'utf8').matchAll(imports)) {
      for (const name of list.split(',')) {
        let path = dots ? join(file, '../'.repeat(dots.length)) : folder;
        for (const step of `${parent}.${name.trim().split(/[^\w.]/)[0]}`.split('.').filter(Boolean)) {
          path = join(path, step);
          for (const found of [`${path}.py`, join(path, '__init__.py')].filter(isFile)) files.add(found);
        }
      }
    }
  }
  return [...files];
}

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8').trim());

export function foldersAbove(path: string): string[] {
  return path === dirname(path) ? [path] : [path, ...foldersAbove(dirname(path))];
}

function findAbove(folder: string, path: string): string | undefined {
  return foldersAbove(resolve(folder))
    .map((above) => join(above, path))
    .find(isFile);
}

/** The installed package that a module in `folder` gets by this name. */
export function findPackage(name: string, folder: string): { path: string; version: string } | undefined {
  const manifest = findAbove(folder, join('node_modules', name, 'package.json'));
  return manifest ? { path: dirname(manifest), version: String(readJson(manifest).version) } : undefined;
}
