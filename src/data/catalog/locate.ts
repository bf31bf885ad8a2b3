import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UserError, unknownChoice } from '../../core/errors.js';
import { packageUrl } from '../../core/package.js';
import { isFile } from '../input.js';
import { CATALOG, type Entry, entryNamed, pathsOf, type TracePaths } from './entries.js';

/** Where fetched data sets are kept. */
export function cacheFolder(): string {
  const { AISBENCH_CACHE, XDG_CACHE_HOME } = process.env;
  return AISBENCH_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'aisbench');
}

export function isOnDisk(entry: Entry): boolean {
  return pathsOf(entry).every((path) => existsSync(join(folderOf(entry), path)));
}

/** What a reader of any result on a catalogued data set should know. */
export const catalogCautions = (source: string): string[] => [findEntry(source)?.caution ?? []].flat();

/** The file behind a path or a catalog name. A file of that name comes before the catalog. */
export function locateTable(source: string): string {
  const entry = findEntry(source);
  if (entry?.kind === 'table') return join(readyFolder(entry), entry.path);
  if (entry) throw new UserError(`${entry.name} holds traces, not a table. Try: aisbench detect ${entry.name}`);
  if (!/^\w[\w-]*(\.\d+)*$/.test(source) || existsSync(source)) return source;
  const members = membersOf(source);
  if (members.length > 0) {
    throw new UserError(`${source} is a group of data sets, where one is needed, such as ${members[0].name}.`);
  }
  const names = [...new Set(CATALOG.flatMap(({ name, group }) => [name, group]))];
  throw new UserError(`${source}: no such file. ${unknownChoice('data set', source, names).message}`);
}

export const isOpenmlName = (source: string): boolean => /^openml:/i.test(source) && !isFile(source);

export const isCataloguedTable = (source: string): boolean =>
  isOpenmlName(source) || findEntry(source)?.kind === 'table';

/** The files of the trace set of that name, or undefined if the catalog has none. */
export function locateTraceSet(name: string): TracePaths | undefined {
  const entry = findEntry(name);
  if (entry?.kind !== 'traces') return undefined;
  const folder = readyFolder(entry);
  const inFolder = (path: string): string => join(folder, path);
  const located = Object.entries(entry.paths).map(([role, paths]: [string, string | string[]]) => [
    role,
    Array.isArray(paths) ? paths.map(inFolder) : inFolder(paths),
  ]);
  return Object.fromEntries(located);
}

/** The catalog's entry of that name, unless a file has the name too. */
export function findEntry(source: string): Entry | undefined {
  const entry = entryNamed(source);
  return entry && !isFile(source) ? entry : undefined;
}

/** The data sets of the group of that name. A file or a data set of the same name comes first. */
export function membersOf(source: string): Entry[] {
  const members = CATALOG.filter(({ group }) => group === source.toLowerCase());
  return members.length === 0 || entryNamed(source) || isFile(source) ? [] : members;
}

export function folderOf({ group }: Entry): string {
  return group === 'bundled' ? fileURLToPath(packageUrl('datasets')) : cacheFolder();
}

function readyFolder(entry: Entry): string {
  if (entry.group === 'bundled' || isOnDisk(entry)) return folderOf(entry);
  throw new UserError(`${entry.name} has not been fetched yet. Run: aisbench datasets fetch ${entry.name}`);
}
