// Installs and builds as needed, so that `npm start` and `npm test` work alone in a fresh clone.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const { dependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
if (!Object.keys({ ...dependencies, ...devDependencies }).every((name) => existsSync(`node_modules/${name}`))) {
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { stdio: ['ignore', 2, 2] });
}
await import('./build.mjs');
