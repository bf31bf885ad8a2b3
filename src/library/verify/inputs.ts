/** Finds and checks what a stored study read. The folder is untrusted: nothing here runs its code or downloads. */
import { copyFileSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as v from 'valibot';
import { UserError } from '../../core/errors.js';
import { groupBy } from '../../core/group.js';
import { packageUrl } from '../../core/package.js';
import { parseNamedParams } from '../../core/params.js';
import { counted, listed } from '../../core/phrases.js';
import { findEntry, isOpenmlName } from '../../data/catalog/locate.js';
import { isFile } from '../../data/input.js';
import { asModelSpec, type Experiment, holdsPredictions } from '../../experiment/spec.js';
import { isModulePath } from '../../experiment/user-module.js';
import { MODELS } from '../../models/registry.js';
import { RECORD_FOLDER } from '../../storage/output-folder.js';
import { hashFile } from '../../storage/stored.js';
import { findPackage, foldersAbove } from '../record/copies.js';
import { recallLocation } from '../record/locations.js';
import { endingsOf } from '../record/paths.js';
import { checksumsOf, checksumsOfCatalogued, type RecordedData, type StudyRecord } from '../record/record.js';
import type { Difference } from './differences.js';

const texts = v.record(v.string(), v.string());
const insideRecord = v.pipe(
  v.string(),
  v.check((path) => /^inputs(?:-\d+)?\//.test(path) && !path.split(/[\\/]/).includes('..')),
);
const RECORD = v.looseObject({
  build: v.string(),
  versions: v.object({
    aisbench: v.string(),
    node: v.string(),
    packages: v.record(v.pipe(v.string(), v.regex(/^(?:@[\w.-]+\/)?\w[\w.-]*$/)), v.string()),
    python: texts,
  }),
  data: v.array(v.looseObject({ name: v.string(), place: v.optional(v.string()), checksums: texts })),
  groups: v.record(v.string(), v.object({ sources: v.array(v.string()), passedOver: v.array(v.any()) })),
  copies: v.array(v.object({ name: v.string(), path: insideRecord })),
  checksums: v.record(insideRecord, v.string()),
  unkept: v.array(v.string()),
});
const [path, paths, absent] = [v.optional(v.string()), v.optional(v.array(v.string())), v.optional(v.never())];
const DATASET = v.looseObject({
  ...{ source: path, test: path, foldsFile: path, labels: path, alphabet: path },
  ...{ self: paths, normal: paths, anomalous: paths, loaded: absent, paired: absent },
});
const MODEL = v.strictObject({ name: v.string(), label: path, params: v.optional(v.any()), grid: v.optional(v.any()) });
const EXPERIMENT = v.looseObject({
  comparisons: v.array(
    v.looseObject({
      datasets: v.array(v.union([v.string(), DATASET])),
      models: v.optional(v.array(v.union([v.string(), MODEL]))),
      metrics: paths,
    }),
  ),
});

/** Refuses what aisbench would not have written, such as a copy that lies outside the folder. */
export function checkStored(record: StudyRecord, settings: unknown, folder: string): Experiment {
  const isSound = v.is(RECORD, record);
  if (isSound && record.unkept.length > 0) {
    throw new UserError(
      `The study in ${folder} cannot be run again, since no file holds ${listed(record.unkept)}. Run it on files, with its models and measures by name or path.`,
    );
  }
  if (isSound && v.is(EXPERIMENT, settings)) return settings as Experiment;
  throw new UserError(`The record in ${join(folder, 'study.json')} is not one that aisbench wrote.`);
}

/** The models and measures that are not built in. */
export function codeOf({ comparisons }: Experiment): string[] {
  const code = comparisons.flatMap(({ models = [], metrics = [] }) => [
    ...models
      .map(asModelSpec)
      .filter((model) => !holdsPredictions(model))
      .map(({ name }) => parseNamedParams(String(name)).name)
      .filter((name) => !MODELS.some(({ definition }) => definition.name === name)),
    ...metrics.map(String).filter(isModulePath),
  ]);
  return [...new Set(code)];
}

/** A candidate may lead through a file, or a folder that cannot be read, at which `isFile` throws. */
const isThere = (path: string): boolean => existsSync(path) && isFile(path);

/** Where each file or folder of data is now, by its name. `given` are files, or folders to look in. */
export function findData({ data }: StudyRecord, folder: string, given: readonly string[]): Map<string, string> {
  const absent = given.find((path) => !existsSync(path));
  if (absent !== undefined) throw new UserError(`${absent}: no such file or folder.`);
  const [found, missing] = [new Map<string, string>(), [] as string[]];
  const own = data.filter(({ isCatalogued }) => !isCatalogued);
  const endingsFor = ({ name, place = '' }: RecordedData) => [...new Set([...endingsOf(name), ...endingsOf(place)])];
  const uses = groupBy(own.flatMap(endingsFor), (ending) => ending);
  for (const recorded of own) {
    const { name, place, checksums } = recorded;
    // Of the paths at or in `given`, the one that ends most like this data's, and like no other's.
    const endings = endingsFor(recorded).sort((a, b) => b.length - a.length);
    const offered = given.flatMap((path) => [path, ...endings.map((ending) => join(path, ending))]);
    const candidates = [
      ...endings
        .filter((ending) => ending === name || uses.get(ending)?.length === 1)
        .flatMap((ending) => offered.filter((path) => endingsOf(resolve(path)).includes(ending))),
      ...(place === undefined ? [] : [join(folder, place)]),
      join(folder, name),
      name,
      ...foldersAbove(resolve(folder)).map((above) => join(above, name)),
      ...[recallLocation(recorded) ?? []].flat(),
    ];
    const files = Object.keys(checksums);
    const path = candidates.find((candidate) => files.some((file) => isThere(join(candidate, file))));
    if (path === undefined) missing.push(name);
    else found.set(name, resolve(path));
  }
  if (missing.length === 0) return found;
  throw new UserError(
    `Cannot find the study's data: ${listed(missing)}. ${folder} holds only its checksums. Say where it is now, with --data FOLDER or --data FOLDER/${basename(missing[0])}. A file must keep its name.`,
  );
}

export async function compareData({ data }: StudyRecord, found: ReadonlyMap<string, string>): Promise<Difference[]> {
  const differences: Difference[] = [];
  for (const recorded of data) {
    const { name, isCatalogued } = recorded;
    if (isCatalogued && !findEntry(name) && !isOpenmlName(name))
      throw new UserError(`${name} is not in this catalog, or a file of that name in the current folder hides it.`);
    const path = found.get(name);
    const change = describeChange(recorded, await (path ? checksumsOf(path) : checksumsOfCatalogued(name)));
    const where = path === undefined ? 'in the catalog' : `at ${relative('.', path) || '.'}`;
    if (change) differences.push({ kind: 'data', name, message: `The data ${name}, found ${where}, ${change}.` });
  }
  return differences;
}

function describeChange({ checksums: then }: RecordedData, now: RecordedData['checksums']): string | undefined {
  const changed = Object.keys({ ...then, ...now }).filter((file) => then[file] !== now[file]);
  const [first] = changed;
  if (first === undefined) return undefined;
  if (first === '.') return `has changed: its SHA-256 was ${then[first]}`;
  const how = !now[first] ? 'is missing' : then[first] ? 'has changed' : 'is new';
  return `differs in ${counted(changed.length, 'file')}: ${first} ${how}`;
}

export async function compareCopies({ checksums }: StudyRecord, folder: string): Promise<Difference[]> {
  const differences: Difference[] = [];
  for (const [path, checksum] of Object.entries(checksums)) {
    const [name, file] = [`${RECORD_FOLDER}/${path}`, join(folder, RECORD_FOLDER, path)];
    if (isFile(file) && (await hashFile(file)) === checksum) continue;
    const kind = /\.(?:[cm]?[jt]s|py)$/.test(path) ? 'module' : 'file';
    const message = `The ${kind} ${name} ${isFile(file) ? 'has changed since the study ran' : 'is missing'}.`;
    differences.push({ kind, name, message });
  }
  return differences;
}

/**
 * Puts the copies in the empty folder `stage`, beside links to this aisbench and to the packages that they import. So
 * they run wherever the study's folder is, and leave no caches in it. Gives the version of each package that it found.
 */
export function stageCopies(
  { checksums, versions }: StudyRecord,
  folder: string,
  stage: string,
): Record<string, string> {
  const inStage = (...steps: string[]) => {
    mkdirSync(dirname(join(stage, ...steps)), { recursive: true });
    return join(stage, ...steps);
  };
  for (const path of Object.keys(checksums)) {
    const file = join(folder, RECORD_FOLDER, path);
    if (isFile(file)) copyFileSync(file, inStage(path));
  }
  const aisbench = fileURLToPath(packageUrl('.'));
  symlinkSync(aisbench, inStage('node_modules', 'aisbench'), 'junction');
  const linked: Record<string, string> = {};
  for (const [name, version] of Object.entries(versions.packages)) {
    const found = [folder, '.', aisbench].map((from) => findPackage(name, from)).find(Boolean);
    if (!found) throw new UserError(`The study's modules import ${name} ${version}. Install it in the current folder.`);
    symlinkSync(found.path, inStage('node_modules', name), 'junction');
    linked[name] = found.version;
  }
  return linked;
}
