// The package ships only the declarations that its entry points lead to. The others describe internal modules.
import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join, relative } from 'node:path';

const ENTRY_POINTS = ['dist/index.d.ts', 'dist/models/index.d.ts', 'dist/models/parts.d.ts'];

export function copyPublicDeclarations() {
  const command = ['node_modules/typescript/bin/tsc', '--ignoreConfig', '--listFilesOnly', ...ENTRY_POINTS];
  const reached = execFileSync(process.execPath, command, { encoding: 'utf8' }).trim().split(/\r?\n/);
  for (const path of reached.map((file) => relative('dist', file))) {
    if (!path.startsWith('..')) cpSync(join('dist', path), join('dist/types', path));
  }
}
