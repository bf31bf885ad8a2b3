import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, UserError } from '../core/errors.js';
import { isFile } from '../data/input.js';
import { defineMeasure } from '../evaluation/measures/define.js';
import type { AnyMeasure } from '../evaluation/measures/measure.js';
import { sha256 } from '../storage/stored.js';

export const isModulePath = (name: string): boolean => /[\\/]|\.[cm]?js$/.test(name);

/** Runs a user's module. `query` asks for a new instance of it. Compiled CommonJS has its default export one level down. */
export async function importDefault(path: string, query = ''): Promise<unknown> {
  if (!existsSync(path)) throw new UserError(`There is no module ${path}.`);
  const loaded = await import(pathToFileURL(path).href + query).catch((error: unknown) => {
    throw new UserError(`${path} does not load: ${messageOf(error)}${loadingHint(messageOf(error))}`);
  });
  return loaded.default?.default ?? loaded.default;
}

/** How to fix the two usual mistakes in setting up a module. */
function loadingHint(message: string): string {
  if (/Unexpected token 'export'|import statement outside a module/.test(message))
    return '. In a CommonJS project, a file with import or export must end in .mjs.';
  if (/Cannot find (package|module) 'aisbench['/]/.test(message))
    return ". Install aisbench in the module's project too: if you ran npm link in a clone, run npm link aisbench there.";
  return '';
}

/** The measures that a module exports by default, one or a list; or the one given. This process then knows them by key. */
export async function loadMeasures(given: string | AnyMeasure): Promise<AnyMeasure[]> {
  const exported = [typeof given === 'string' ? await importDefault(given) : given].flat() as AnyMeasure[];
  if (!exported.every((one) => one?.compute))
    throw new UserError(`${given} must export by default the result of defineMeasure, or a list of them.`);
  // The module may have a copy of the library of its own.
  return exported.map(defineMeasure);
}

/** A hash of a user's module and of the files that it imports by relative path, so that an edit to any is noticed. */
export function hashModule(path: string): string {
  if (!isFile(path)) throw new UserError(`There is no model file ${path}.`);
  return sha256(JSON.stringify(moduleFiles(path).map((file) => readFileSync(file, 'utf8'))));
}

/** A module, and the files that it imports by relative path. */
export function moduleFiles(path: string): string[] {
  const files = new Set([path]);
  for (const file of files) {
    const text = readFileSync(file, 'utf8');
    for (const [, imported] of text.matchAll(/\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"]*)['"]/g)) {
      const found = ['', '.js', '.json', '/index.js']
        .map((ending) => resolve(dirname(file), imported + ending))
        .find(isFile);
      if (found) files.add(found);
    }
  }
  return [...files];
}
