import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

/** Tests leave the user's own cache alone. */
const CACHE = join(tmpdir(), 'aisbench-test-cache');

const project = (name: string, include: string[], exclude: string[] = []) => ({
  test: {
    name,
    include,
    exclude,
    testTimeout: name === 'unit' ? 120_000 : 900_000,
    hookTimeout: 900_000,
    // Unit test files share a process, so the source is loaded and warmed up once for each core, not once for each file.
    isolate: name !== 'unit',
    // Reading extra certificates can double the time that Node takes to start, and no unit test uses TLS.
    env: { AISBENCH_CACHE: CACHE, ...(name === 'unit' && { NODE_EXTRA_CA_CERTS: '' }) },
  },
});

export default defineConfig({
  test: {
    maxWorkers: availableParallelism(),
    projects: [
      project('unit', ['test/**/*.test.ts'], ['test/{reference,system,fuzz}/**']),
      // Needs the public data and reference figures in AISBENCH_REFERENCE_DIR.
      project('reference', ['test/reference/**/*.test.ts']),
      // Needs Chromium, Redis or the npm registry.
      project('system', ['test/system/**/*.test.ts']),
      project('fuzz', ['test/fuzz/**/*.test.ts']),
    ],
  },
});
