/** An output folder holds no absolute path, so the machine that ran a study notes in its cache where the data was. */
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { cacheFolder } from '../../data/catalog/locate.js';
import { sha256 } from '../../storage/stored.js';
import { writeWhole } from '../../storage/write-whole.js';

interface Data {
  name: string;
  place?: string;
  checksums: Record<string, string>;
}

const noteOf = ({ name, place, checksums }: Data): string =>
  join(cacheFolder(), 'locations', sha256(JSON.stringify([name, place, checksums])));

export function rememberLocation(data: Data, path: string): void {
  try {
    mkdirSync(dirname(noteOf(data)), { recursive: true });
    writeWhole(noteOf(data), resolve(path));
  } catch {
    // A study needs no writable cache. `verify` will ask for the data.
  }
}

export function recallLocation(data: Data): string | undefined {
  try {
    return readFileSync(noteOf(data), 'utf8');
  } catch {
    return undefined;
  }
}
