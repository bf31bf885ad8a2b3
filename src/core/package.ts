import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { UserError } from './errors.js';

export const VERSION = '0.3.0';

/**
 * A file or folder of the installed package. The package is found by name, since a user's bundler moves this code away
 * from those files. A CommonJS bundle has `__filename` in place of `import.meta.url`.
 */
export function packageUrl(path: string): URL {
  try {
    return new URL(path, pathToFileURL(createRequire(import.meta.url ?? __filename).resolve('aisbench/package.json')));
  } catch {
    throw new UserError(`This needs aisbench's own ${path}. Install aisbench beside the program that bundles it.`);
  }
}
