// Replaces the compiled command line with a bundle. Loading its few hundred modules one by one would take longer than
// a small comparison does.
import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

/** Every run needs these; the other packages are loaded from node_modules when they are used. */
const BUNDLED = ['commander', 'csv-parse', 'ml-confusion-matrix', 'seedrandom'];

export async function bundleCommandLine() {
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  rmSync('dist/cli', { recursive: true });
  await build({
    entryPoints: { main: 'src/cli/main.ts', thread: 'src/experiment/worker.ts' },
    outdir: 'dist/cli',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !BUNDLED.includes(name)),
    banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
    logLevel: 'warning',
  });
}
