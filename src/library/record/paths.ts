/** The files that an experiment names, and what a report calls them in place of an absolute path. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import { parseNamedParams } from '../../core/params.js';
import type { Study } from '../../core/study.js';
import { cacheFolder, findEntry, folderOf } from '../../data/catalog/locate.js';
import type { Plan } from '../../experiment/plan.js';
import { isPythonName } from '../../experiment/python/name.js';
import { asModelSpec, type Experiment, holdsPredictions, type ModelSpec } from '../../experiment/spec.js';
import { isModulePath } from '../../experiment/user-module.js';
import type { DatasetSpec } from '../../tasks/spec.js';

/** `data` may also be a catalog name. The path of a Python model is its `FOLDER/MODULE.CLASS`. */
export type Role = 'data' | 'stream' | 'folds' | 'predictions' | 'module' | 'python';

/** Gives another path, or undefined to leave it. */
type Replace = (path: string, role: Role) => string | undefined;

/** A copy of an experiment with each of its paths replaced. */
export function mapPaths(experiment: Experiment, replace: Replace): Experiment {
  const one = (path: string, role: Role) => replace(path, role) ?? path;
  const beforeParams = (text: string, role: Role) => {
    const { name } = parseNamedParams(text);
    return text.replace(name, () => (role === 'python' ? `python:${one(name.slice(7), role)}` : one(name, role)));
  };
  function mapDataset(dataset: DatasetSpec, isStream: boolean): DatasetSpec {
    const mapped = { ...dataset };
    if (isStream)
      mapped.source &&=
        replace(mapped.source, 'stream') ??
        (existsSync(mapped.source) ? mapped.source : beforeParams(mapped.source, 'stream'));
    else mapped.source &&= one(mapped.source, 'data');
    mapped.foldsFile &&= one(mapped.foldsFile, 'folds');
    for (const key of ['test', 'labels', 'alphabet'] as const) mapped[key] &&= one(mapped[key], 'data');
    for (const key of ['self', 'normal', 'anomalous'] as const)
      mapped[key] &&= mapped[key].map((path) => one(path, 'data'));
    return mapped;
  }
  function mapModel(model: ModelSpec): ModelSpec {
    const { name } = model;
    if (typeof name !== 'string') return model;
    if (holdsPredictions(model)) return { ...model, name: one(name, 'predictions') };
    if (isPythonName(name.trim())) return { ...model, name: beforeParams(name, 'python') };
    return isModulePath(parseNamedParams(name).name) ? { ...model, name: beforeParams(name, 'module') } : model;
  }
  const comparisons = experiment.comparisons.map(({ datasets, models, metrics, ...comparison }) => ({
    ...comparison,
    datasets: datasets.map((given) => mapDataset(asDatasetSpec(given), comparison.task === 'stream')),
    models: models?.map(asModelSpec).map(mapModel),
    metrics: metrics?.map((key) => (typeof key === 'string' && isModulePath(key) ? one(key, 'module') : key)),
  }));
  return { ...experiment, comparisons };
}

const asDatasetSpec = (given: string | DatasetSpec): DatasetSpec =>
  typeof given === 'string' ? { source: given } : given;

/** Every path of an experiment, as it was given. */
export function listPaths(experiment: Experiment): Map<string, Role> {
  const roles = new Map<string, Role>();
  mapPaths(experiment, (path, role) => void roles.set(path, role));
  return roles;
}

export const withSlashes = (path: string): string => path.replaceAll(sep, '/');

function isWithin(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}

export function commonFolder(folders: readonly string[]): string {
  let [common] = folders;
  while (common !== dirname(common) && !folders.every((folder) => isWithin(common, folder))) common = dirname(common);
  return common;
}

/** A path from the root, or from the folder of all homes, is as good as absolute. */
export const isTopFolder = (folder: string): boolean => folder === parse(folder).root || folder === dirname(homedir());

/** The endings of a path, the shortest first: `c`, `b/c`, `a/b/c`. */
export function endingsOf(path: string): string[] {
  const steps = withSlashes(path)
    .split('/')
    .filter((step) => !['', '.', '..'].includes(step));
  return steps.map((_, at) => steps.slice(-at - 1).join('/'));
}

/**
 * A name for each absolute path: its place in the current folder; for other data, its place in the folder that holds
 * all such data; or else its shortest ending that is no other path's.
 */
function namePaths(roles: ReadonlyMap<string, Role>): Map<string, string> {
  const paths = [...roles.keys()];
  const isHere = (path: string) => !isTopFolder(process.cwd()) && isWithin('.', dirname(path));
  const absolute = paths.filter((path) => isAbsolute(path));
  const data = new Set(absolute.filter((path) => roles.get(path) === 'data' && !isHere(path)));
  const dataFolder = data.size > 0 ? commonFolder([...data].map((path) => dirname(path))) : sep;
  const uses = new Map<string, number>();
  for (const ending of paths.flatMap(endingsOf)) uses.set(ending, (uses.get(ending) ?? 0) + 1);
  // A stream's file is opened by its absolute path, however it was named.
  const streams = paths.filter((path) => roles.get(path) === 'stream' && !isAbsolute(path));
  return new Map([
    ...streams.map((path) => [resolve(path), path] as const),
    ...absolute.map((path): [string, string] => {
      const base = isHere(path) ? '.' : data.has(path) && !isTopFolder(dataFolder) ? dataFolder : undefined;
      const place = base === undefined ? undefined : withSlashes(relative(base, path));
      const endings = endingsOf(path);
      const ending = endings.find((one) => uses.get(one) === 1) ?? endings.at(-1) ?? '.';
      return [path, place && !roles.has(place) ? place : ending];
    }),
  ]);
}

const PATH_START = /(?<![\w./\\-])(?:[a-z]:)?[\\/]/gi;

/** Rewrites what a study says of its files, so that it can be published and reads the same wherever it ran. */
export class PathNames {
  private readonly starts = new Map<string, string>();
  private readonly folders = new Map<string, string>();
  private readonly lengths: number[];

  /** `names` has a name for each absolute path. */
  constructor({ experiment, groups }: Plan, names = namePaths(listPaths(experiment))) {
    const sources = [...listPaths(experiment).keys(), ...Object.values(groups).flatMap((group) => group.sources)];
    const catalogued = sources.flatMap((source) => findEntry(source) ?? []);
    for (const folder of [cacheFolder(), ...catalogued.map(folderOf)]) this.starts.set(resolve(folder) + sep, '');
    for (const [path, name] of names) {
      const [inside, folder] = [join(name, 'x'), join(path, 'x')].map((one) => one.slice(0, -1));
      this.starts.set(folder, inside).set(path, name);
      if (path === folder) this.starts.set(path, inside);
      this.folders.set(dirname(path), dirname(name));
    }
    this.lengths = [...new Set([...this.starts.keys()].map(({ length }) => length))].sort((a, b) => b - a);
  }

  text(text: string): string {
    let [done, from] = ['', 0];
    for (const { index } of text.matchAll(PATH_START)) {
      const isKnown = (path: string) =>
        this.starts.has(path) && (path.endsWith(sep) || !/[\w-]/.test(text[index + path.length] ?? ''));
      const path = index < from ? undefined : this.lengths.map((n) => text.slice(index, index + n)).find(isKnown);
      if (path === undefined) continue;
      done += text.slice(from, index) + this.starts.get(path);
      from = index + path.length;
    }
    return done + text.slice(from);
  }

  /** The id of a trace is its file, and that of a folder of traces may be the one above a file that was named. */
  id(id: string): string {
    return this.folders.get(id) ?? this.text(id);
  }

  /** Plain data, with each of its texts rewritten. */
  all<Value>(value: Value, key?: string): Value {
    if (typeof value === 'string') {
      const text = key === 'id' ? this.id(value) : this.text(value);
      return (key === 'errors' || key === 'reason' ? withoutFolders(text) : text) as Value;
    }
    if (Array.isArray(value)) return value.map((item) => this.all(item, key)) as Value;
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([own, member]) => [own, this.all(member, own)])) as Value;
  }

  /** The names of classes are the user's data, whatever they look like. */
  study(study: Study): Study {
    const results = study.results.map(({ confusion, perClass }) => ({ confusion, perClass }));
    const named = this.all(study);
    return { ...named, results: named.results.map((result, at) => ({ ...result, ...results[at] })) };
  }
}

/** An error may name any file. A path can hold spaces, so it is taken to go on as long as its folders exist. */
function withoutFolders(message: string): string {
  let text = message.replace(/file:\/\/\/[^\s'")]+/g, (url) => basename(url).replace(/\?[\w=-]*/, ''));
  for (const { index } of [...text.matchAll(PATH_START)].reverse()) {
    const ends = [...text.slice(index).matchAll(/[\\/]/g)].slice(1).map((slash) => index + slash.index + 1);
    const end = ends.findLast((one) => existsSync(text.slice(index, one)));
    if (end !== undefined) text = text.slice(0, index) + text.slice(end);
  }
  return text;
}
