import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { runProcess } from '../../bench/run/process.js';

const bench = (only) =>
  spawnSync(process.execPath, ['--import', 'tsx', 'bench/main.ts', '--quick', '--only', only], {
    encoding: 'utf8',
    env: { ...process.env, AISBENCH_REFERENCE_DIR: '' },
  });

test('the benchmark times a model through the library and the command line', () => {
  const { status, stdout } = bench('^classifiers/airs2, (narrow|command line)');
  expect(status).toBe(0);
  expect(stdout).toMatch(/^airs2(\s+[\d.]+ m?s, [\d.]+x, [\d.]+ MB){2}$/m);
});

test('a target whose public data is absent is not measured, and so neither met nor missed', () => {
  const { status, stdout } = bench('^weka/csca');
  expect(status).toBe(0);
  expect(stdout).toContain('0 of 2 targets met');
  expect(stdout).toContain('not measured');
  expect(stdout).not.toContain('missed');
});

test('a process that passes its cap is stopped, and one that is not installed is missing', async () => {
  expect(await runProcess(process.execPath, ['-e', 'setTimeout(() => {}, 60_000)'], { cap: 0.2 })).toEqual({
    over: 0.2,
  });
  expect(await runProcess('./no-such-peer', [], { cap: 5 })).toEqual({ missing: './no-such-peer does not run' });
});
