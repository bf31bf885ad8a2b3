/** What an output folder keeps so that its study can be run again. `study.json` holds it, and `record/` shows it. */
import { existsSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { VERSION } from '../../core/package.js';
import { findEntry, isOpenmlName, locateTable, locateTraceSet } from '../../data/catalog/locate.js';
import { isFile } from '../../data/input.js';
import { filesAt } from '../../data/traces/files.js';
import { nameOfLive, replaceLive } from '../../experiment/live.js';
import type { Plan } from '../../experiment/plan.js';
import { buildId } from '../../experiment/store.js';
import { type OutputFile, RECORD_FOLDER } from '../../storage/output-folder.js';
import { hashFile, sha256 } from '../../storage/stored.js';
import { type Copies, copyInputs } from './copies.js';
import { fillDefaults } from './defaults.js';
import { rememberLocation } from './locations.js';
import { commonFolder, isTopFolder, listPaths, mapPaths, type PathNames, withSlashes } from './paths.js';

/** A file or folder of data, or a data set of the catalog. */
export interface RecordedData {
  name: string;
  isCatalogued?: boolean;
  /** Where it was, seen from the output folder. */
  place?: string;
  /** The SHA-256 of each file, by its path within the data. */
  checksums: Record<string, string>;
}

export interface StudyRecord extends Pick<Plan, 'groups'>, Pick<Copies, 'copies'> {
  /** A hash of aisbench's code, which tells apart builds of one version. */
  build: string;
  versions: Versions;
  data: RecordedData[];
  /** The SHA-256 of each copy, by its path in `record/`. */
  checksums: Record<string, string>;
  /** The inputs that no file holds, and that so cannot be read again. */
  unkept: string[];
  experiment: object;
}

export interface Versions {
  aisbench: string;
  node: string;
  /** The packages that the user's modules import. */
  packages: Record<string, string>;
  /** Python, and the packages that its models use. */
  python: Record<string, string>;
}

export function versionsOf({ benchmarks }: Plan, packages: Versions['packages']): Versions {
  const python = benchmarks.flatMap(({ models }) => models.map((model) => model.python?.versions));
  return { aisbench: VERSION, node: process.versions.node, packages, python: Object.assign({}, ...python) };
}

/** The record of a study that is about to run into the folder `out`, and the files that go with it. */
export async function recordStudy(
  plan: Plan,
  names: PathNames,
  out: string,
): Promise<{ record: StudyRecord; files: OutputFile[] }> {
  const roles = listPaths(plan.experiment);
  const members = Object.values(plan.groups).flatMap(({ sources }) => sources);
  const [data, unkept] = [[] as RecordedData[], [] as string[]];
  replaceLive(plan.experiment, (live) => unkept.push(`${nameOfLive(live)}, which a program handed over`));
  for (const [path, role] of new Map([...roles, ...members.map((name) => [name, 'data'] as const)])) {
    const [name, found] = [names.text(path), existsSync(path) ? statSync(path) : undefined];
    if (Object.hasOwn(plan.groups, path) || role === 'module' || role === 'python') continue;
    if (role === 'data' && (findEntry(path) || isOpenmlName(path)))
      data.push({ name, isCatalogued: true, checksums: await checksumsOfCatalogued(path) });
    else if (path === '-' || (found && !found.isFile() && !found.isDirectory()))
      unkept.push(path === '-' ? 'standard input' : `the pipe ${name}`);
    else if (role === 'data' ? found : role === 'stream' && found?.isFile()) {
      const recorded = { name, place: placeOf(path, out), checksums: await checksumsOf(path) };
      data.push(recorded);
      rememberLocation(recorded, path);
    }
  }
  const { copies, contents, packages } = copyInputs(plan, roles);
  const withCopies = mapPaths(fillDefaults(plan), (path) => copies.find(({ name }) => name === path)?.path);
  const record: StudyRecord = {
    build: buildId(),
    versions: versionsOf(plan, packages),
    data,
    groups: names.all(plan.groups),
    copies: names.all(copies),
    checksums: Object.fromEntries([...contents].map(([path, content]) => [path, sha256(content)])),
    unkept,
    experiment: names.all(replaceLive(withCopies, nameOfLive) as object),
  };
  const copied = [...contents].map(([path, content]) => ({ path: `${RECORD_FOLDER}/${path}`, content }));
  return { record, files: [...copied, ...recordFiles(record)] };
}

export function recordFiles({ experiment, ...manifest }: StudyRecord): OutputFile[] {
  return Object.entries({ experiment, manifest }).map(([name, value]) => ({
    path: `${RECORD_FOLDER}/${name}.json`,
    content: `${JSON.stringify(value, null, 2)}\n`,
  }));
}

function placeOf(path: string, out: string): string | undefined {
  const isFar = isTopFolder(commonFolder([dirname(resolve(path)), resolve(out)]));
  return isFar ? undefined : withSlashes(relative(out, path));
}

/** A file on its own has the key `.`. */
export async function checksumsOf(root: string, paths = [root]): Promise<RecordedData['checksums']> {
  const checksums: [string, string][] = [];
  for (const path of paths) {
    for (const file of await filesAt(path))
      if (isFile(file)) checksums.push([withSlashes(relative(root, file)) || '.', await hashFile(file)]);
  }
  return Object.fromEntries(checksums);
}

/** It never downloads. */
export async function checksumsOfCatalogued(name: string): Promise<RecordedData['checksums']> {
  if (isOpenmlName(name)) return checksumsOf(await (await import('../../data/catalog/openml.js')).cachedOpenml(name));
  const paths = Object.values(locateTraceSet(name) ?? {}).flat();
  if (paths.length === 0) return checksumsOf(locateTable(name));
  return checksumsOf(commonFolder(paths.map((path) => dirname(resolve(path)))), paths);
}
