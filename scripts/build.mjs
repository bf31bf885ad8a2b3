import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { bundle } from './bundle.mjs';
import { copyPublicDeclarations } from './declarations.mjs';
import { buildKernels } from './kernels.mjs';

await buildKernels();
rmSync('dist', { recursive: true, force: true });
const { status } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: ['ignore', 2, 2] });
if (status !== 0) process.exit(1);
copyPublicDeclarations();
await bundle();

// Stored results are keyed by this, so that a change to the code never reuses an old result.
const hash = createHash('sha256');
const built = readdirSync('dist', { recursive: true }).filter((file) => file.endsWith('.js'));
for (const file of built.sort()) hash.update(readFileSync(`dist/${file}`));
writeFileSync('dist/build-id.txt', hash.digest('hex'));
