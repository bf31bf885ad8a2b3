import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { packageUrl } from '../../core/package.js';

export function locateTable(source: string): string {
  if (existsSync(source) || !/^[\w.-]+$/.test(source)) return source;
  const bundled = fileURLToPath(packageUrl(`datasets/${source}.csv`));
  return existsSync(bundled) ? bundled : source;
}
