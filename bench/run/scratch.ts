import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const projectPath = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

// Inside the project, so that the probe finds node_modules.
mkdirSync(projectPath('results'), { recursive: true });
const folder = mkdtempSync(projectPath('results/bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

export const scratchPath = (name: string): string => join(folder, name);

const made = new Map<string, Promise<string>>();

/** The path of an input, which `make` creates the first time that it is asked for. */
export function prepared(name: string, make: (path: string) => Promise<unknown>): Promise<string> {
  const path = scratchPath(name);
  const ready = made.get(name) ?? make(path).then(() => path);
  made.set(name, ready);
  return ready;
}

export function textFile(name: string, lines: () => Iterable<string>): Promise<string> {
  return prepared(name, (path) => writeFile(path, chunksOf(lines())));
}

function* chunksOf(lines: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const line of lines) {
    chunk += `${line}\n`;
    if (chunk.length < 2 ** 18) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}
