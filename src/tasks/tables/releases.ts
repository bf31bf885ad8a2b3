/** Which project and version each data set is, as the catalog states or a file's name tells. */
import { basename, dirname, resolve } from 'node:path';
import { UserError } from '../../core/errors.js';
import { groupBy } from '../../core/group.js';
import { findEntry } from '../../data/catalog/locate.js';
import { compareVersions } from '../../data/tables/versions.js';
import { type DatasetSpec, nameOfSpec, type PassOver } from '../spec.js';

export interface Release {
  spec: DatasetSpec;
  name: string;
  project: string;
  version?: string;
  /** Set where the catalog gave the project, so that nothing was read from the name. */
  isStated?: boolean;
}

/** One test of a cross-version or cross-project study. */
export interface Pairing {
  training: Release[];
  tested: Release;
  notes: string[];
  /** What had to be assumed. */
  cautions: string[];
}

/** A version is separated from its project's name, or has a dot or a v: `KC1` is a project, and `ant1.7` a release. */
const VERSIONED = /^(.*?)(?:(?<![\p{L}\d])[vr]?|(?<=\p{L})v?(?=\d+\.\d)|(?<=\p{L})v)(\d+(?:[._-]\d+)*)(.*)$/iu;
/** Or it is a number at the end of a whole word, as in `pbeans2`; or a word for the first or last, as in `xerces-init`. */
const WORD_AND_NUMBER = /^(.*\p{L}{4})(\d+)()$/u;
const END_OF_SERIES = /^(.+)[._ -](?:(init|initial|first|old)|latest|last|new|trunk|head)$/i;
const NUMBERED = /^(.*?)(\d+)()$/;
const BEFORE_RELEASE = /(?<![a-z])(?:alpha|beta|rc|pre|snapshot|[abm](?=\d))[._-]?\d*(?![a-z])/i;

const plain = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, '');
const namesOf = (releases: readonly Release[]): string => releases.map(({ name }) => name).join(', ');
const basisOf = (releases: readonly Release[]): string =>
  releases.every(({ isStated }) => isStated) ? 'By the catalog' : 'By their names';

function readReleases(specs: readonly DatasetSpec[], patterns = [VERSIONED, WORD_AND_NUMBER]): Release[] {
  const stems = specs.map(nameOfSpec);
  const folders = specs.map(({ source }) => (source === undefined ? '' : basename(dirname(resolve(source)))));
  const foldersDiffer = new Set(folders).size > 1;
  const match = (name: string) => patterns.map((pattern) => pattern.exec(name)).find(Boolean);
  return specs.map((spec, place) => {
    const entry = spec.source === undefined ? undefined : findEntry(spec.source);
    if (entry) return { spec, name: stems[place], project: plain(entry.name), ...entry.release, isStated: true };
    // A folder may tell what a file's name does not, as in ant/1.7.csv and ant-1.7/metrics.csv.
    const [stem, folder] = [stems[place], foldersDiffer ? folders[place] : ''];
    const isShared = stems.some((other, at) => at !== place && other === stem) && folder !== '';
    const name = isShared && !match(stem) ? folder : stem;
    const [, before = name, number, after = ''] = match(name) ?? [];
    const [, series, first] = (number === undefined && END_OF_SERIES.exec(name)) || [];
    if (series) return { spec, name, project: plain(series), version: first ? '0' : String(Number.MAX_SAFE_INTEGER) };
    const project = plain(before) || plain(after.replace(BEFORE_RELEASE, ''));
    return {
      spec,
      name: project || folder === '' ? name : `${folder}/${name}`,
      project: project || plain(folder),
      version: number && `${number}${BEFORE_RELEASE.exec(after)?.[0] ?? ''}`,
    };
  });
}

/** Each release is tested after training on the one before it in its own project. */
export function pairVersions(specs: readonly DatasetSpec[], passOver: PassOver): Pairing[] {
  const releases = readReleases(specs);
  const series = seriesOf(releases);
  if (series.length > 0) {
    for (const release of releases) {
      if (!series.flat().includes(release)) passOver(release.name, 'No other data set is a version of its project.');
    }
    return series.flatMap((members) => inSequence(members, []));
  }
  const [numbered] = seriesOf(readReleases(specs, [NUMBERED]));
  if (numbered?.length === releases.length)
    return inSequence(numbered, [
      `The numbers in the names are read as versions of one project: ${namesOf(numbered)}.`,
    ]);
  if (releases.every(({ version, isStated }) => version || isStated)) {
    throw new UserError(
      `${basisOf(releases)}, no two of ${namesOf(releases)} are versions of one project. Try --across projects, or --test.`,
    );
  }
  return inSequence(releases, [
    `The names show no versions, so they are read as versions of one project, oldest first, in the order given: ${namesOf(releases)}.`,
  ]);
}

/** The projects that have several versions, each oldest first. */
function seriesOf(releases: readonly Release[]): Release[][] {
  const sorted = releases
    .filter(({ version }) => version)
    .sort((a, b) => a.project.localeCompare(b.project, 'en') || compareVersions(a.version, b.version));
  for (const [at, { name, project, version }] of sorted.slice(1).entries()) {
    if (sorted[at].project === project && compareVersions(sorted[at].version, version) === 0)
      throw new UserError(`By their names, ${sorted[at].name} and ${name} are the same version of one project.`);
  }
  return [...groupBy(sorted, ({ project }) => project).values()].filter(({ length }) => length > 1);
}

function inSequence(releases: readonly Release[], cautions: string[]): Pairing[] {
  return releases.slice(1).map((tested, at) => ({ training: [releases[at]], tested, notes: [], cautions }));
}

/** Each data set is tested after training on those of all other projects, in an order that ignores the arguments'. */
export function pairProjects(specs: readonly DatasetSpec[]): Pairing[] {
  const releases = asSeveralProjects(readReleases(specs)).sort(
    (a, b) => a.project.localeCompare(b.project, 'en') || compareVersions(a.version, b.version),
  );
  return releases.map((tested) => {
    const siblings = releases.filter((other) => other.project === tested.project && other !== tested);
    const isAssumed = !tested.isStated && tested.version === undefined && siblings.length === 0;
    return {
      training: releases.filter(({ project }) => project !== tested.project),
      tested,
      notes:
        siblings.length > 0
          ? [`Left out of training, since they belong to the same project: ${namesOf(siblings)}.`]
          : [],
      cautions: isAssumed ? ['Its name shows no version, so it is assumed to be a project of its own.'] : [],
    };
  });
}

/** If the only data sets are like `site-1` and `site-2`, the numbers must mean projects, not versions. */
function asSeveralProjects(releases: Release[]): Release[] {
  if (releases.some(({ project }) => project !== releases[0].project)) return releases;
  const isCounted = releases.every(({ name, isStated }) => !isStated && /^\D*(?<!\bv)\d+$/i.test(name));
  if (isCounted && new Set(releases.map(({ name }) => name)).size === releases.length)
    return releases.map(({ spec, name }) => ({ spec, name, project: name }));
  throw new UserError(
    `${basisOf(releases)}, ${namesOf(releases)} are all of one project, which leaves no other to train on. Try --across versions.`,
  );
}
