import { defineConfig } from 'vitest/config';

const project = (name: string, include: string[], exclude: string[] = []) => ({
  test: { name, include, exclude, testTimeout: name === 'unit' ? 120_000 : 900_000, hookTimeout: 900_000 },
});

export default defineConfig({
  test: {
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
