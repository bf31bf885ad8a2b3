import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { UserError, unknownChoice } from '../../core/errors.js';
import { groupBy } from '../../core/group.js';
import { counted, listed } from '../../core/phrases.js';
import { sha256 } from '../../storage/stored.js';
import { unpackArchive } from './archive.js';
import { writeThroughDraft } from './draft.js';
import { ADFA_FOLDER, CATALOG, type Entry, entryNamed, pathsOf } from './entries.js';
import { obtain, type Pin, readPins, UnavailableFile } from './pins.js';

export interface FetchOptions {
  cache: string;
  /** A folder or an address to use in place of the origin. */
  from?: string;
  pins?: readonly Pin[];
}

/** Only paths of this form are extracted, which rules out path traversal. */
const ADFA_TRACE = /(?:^|\/)((?:Training|Validation|Attack)_Data_Master\/(?:[\w-]+\/)?\w[^/\\]*\.txt)$/;

/** The entries that names of data sets, names of groups or `all` stand for. */
export function selectEntries(names: readonly string[]): Entry[] {
  const selected = names.flatMap((given) => {
    const [wanted, named] = [given.toLowerCase(), entryNamed(given)];
    const entries = CATALOG.filter((entry) => entry === named || [entry.group, 'all'].includes(wanted));
    if (entries.length > 0) return entries;
    const remote = CATALOG.filter(({ group }) => group !== 'bundled');
    const choices = new Set(['all', ...remote.map(({ group }) => group), ...remote.map(({ name }) => name)]);
    throw unknownChoice('data set', given, [...choices]);
  });
  return [...new Set(selected)];
}

/**
 * Fetches data sets and groups, each with its credit and terms. A mirror may hold just a part of a group. Any other
 * file that cannot be had is an error, once the rest are in.
 */
export async function fetchEntries(
  names: readonly string[],
  options: FetchOptions,
  note: (text: string) => void,
): Promise<void> {
  const pins = options.pins ?? readPins();
  const faults: string[] = [];
  for (const [given, entries] of names.map((name) => [name, selectEntries([name])] as const)) {
    const [bundled, remote] = [true, false].map((is) => entries.filter(({ group }) => (group === 'bundled') === is));
    if (remote.length === 0) note(`${listed(bundled.map(({ name }) => name))}: bundled, so there is nothing to fetch.`);
    const missed = new Map<string, UnavailableFile>();
    for (const [notice, alike] of groupBy(remote, ({ credit, terms }) => `  Credit: ${credit}.\n  Terms: ${terms}`)) {
      note(`${listed(alike.map(({ name }) => name))}:\n${notice}`);
      for (const entry of alike) {
        await fetchEntry(entry, { ...options, pins }).catch((error) => {
          if (!(error instanceof UnavailableFile)) throw error;
          missed.set(entry.name, error);
        });
      }
    }
    const ready = remote.length - missed.size;
    const lacking = options.from !== undefined && ready > 0 ? [...missed].filter(([, { isAbsent }]) => isAbsent) : [];
    if (ready > 0) note(`${given}: ${ready} of ${counted(remote.length, 'data set')} ready in ${options.cache}`);
    if (lacking.length > 0)
      note(
        `The mirror lacks ${listed(
          lacking.map(([name]) => name),
          Infinity,
        )}.`,
      );
    for (const [name] of lacking) missed.delete(name);
    faults.push(...[...missed.values()].map(({ message }) => message));
  }
  const more = faults.length > 3 ? [`${faults.length - 3} more could not be fetched.`] : [];
  if (faults.length > 0) throw new UserError([...faults.slice(0, 3), ...more].join('\n'));
}

/** Brings an entry into the cache. A file appears there whole and verified, or not at all. */
export async function fetchEntry(entry: Entry, { cache, from, pins = readPins() }: FetchOptions): Promise<void> {
  if (entry.group === 'adfa') {
    const folder = join(cache, ADFA_FOLDER);
    if (pathsOf(entry).every((path) => existsSync(join(cache, path)))) return;
    const forms = pins.filter(({ path }) => path.startsWith(ADFA_FOLDER));
    return unpackTraces(await obtain(forms, from), folder);
  }
  for (const pin of pins.filter(({ path }) => pathsOf(entry).includes(path))) {
    const file = join(cache, pin.path);
    if (existsSync(file) && sha256(readFileSync(file)) === pin.sha256) continue;
    const bytes = await obtain([pin], from);
    await writeThroughDraft(file, (draft) => writeFile(draft, bytes, { flush: true }));
  }
}

function unpackTraces(archive: Uint8Array, folder: string): Promise<void> {
  return writeThroughDraft(folder, async (draft) => {
    for await (const [name, content] of unpackArchive(archive)) {
      const path = ADFA_TRACE.exec(name)?.[1];
      if (!path) continue;
      mkdirSync(dirname(join(draft, path)), { recursive: true });
      writeFileSync(join(draft, path), content);
    }
    await rm(folder, { recursive: true, force: true });
  });
}
