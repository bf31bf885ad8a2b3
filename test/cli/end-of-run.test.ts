import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { progressText } from '../../src/cli/progress.js';
import { aisbench, aisbenchJson, CLI, scratchFile, scratchFolder } from '../support/cli.js';
import { startAisbench, withoutTimes } from '../support/processes.js';

const onLinux = test.runIf(process.platform === 'linux');
const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 20 });
const inShell = (script, cwd) =>
  spawnSync('bash', ['-c', `aisbench() { "$NODE" "$CLI" "$@"; }; ${script}`], {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, NODE: process.execPath, CLI },
  });

/** Leaves its process's number in `mark`, then never ends. */
const endlessModel = (mark) =>
  scratchFile(
    'endless.mjs',
    `import { writeFileSync } from 'node:fs';
    export default { fit() { writeFileSync(${JSON.stringify(mark)}, String(process.pid)); for (;;); } };`,
  );

onLinux('output that does not fit its file fails the run', () => {
  const { status, stderr } = inShell('ulimit -f 1; aisbench compare iris -m knn --format json >out', scratchFolder());
  expect([status, stderr]).toEqual([1, expect.stringContaining('cut short')]);
});

test('a closed standard error costs neither the results nor the report', async () => {
  const out = scratchFolder();
  const run = startAisbench(['compare', 'iris', '-m', 'knn', '--format', 'json', '--out', out]);
  run.child.stderr.destroy();
  expect(await run.exited).toBe(0);
  expect(JSON.parse(run.stdout).jobs.run).toBe(10);
  expect(existsSync(join(out, 'report.html'))).toBe(true);
});

onLinux('a default comparison works in 16 GB of address space, and says why it cannot in 4', () => {
  const limited = (kibibytes, flags) => inShell(`ulimit -v ${kibibytes}; aisbench compare iris --folds 2 ${flags}`);
  expect(limited(16_000_000, '--jobs 2 --time-limit 600').status).toBe(0);
  expect(limited(4_000_000, '-m knn').stderr).toContain('ulimit -v');
});

test('a job that aborts its process fails alone', () => {
  const model = scratchFile('abort.mjs', "export default { fit() { process.kill(process.pid, 'SIGKILL'); } };");
  const { status, stdout, stderr } = aisbench([
    'compare',
    'iris',
    '-m',
    model,
    '-m',
    'knn',
    '--folds',
    '2',
    '--format',
    'json',
  ]);
  expect([status, JSON.parse(stdout).jobs]).toEqual([1, { run: 4, reused: 0, failed: 2 }]);
  expect(stderr).toContain('process');
});

test('a large table reaches the jobs whole', () => {
  const rows = Array.from({ length: 9_000 }, (_, row) =>
    [...Array.from({ length: 15 }, (_, column) => Math.sin(row * (column + 1)).toFixed(3)), Math.sin(row) > 0.2].join(),
  );
  const path = scratchFile('large.csv', [`${[...'abcdefghijklmno']},class`, ...rows].join('\n'));
  const [{ metrics }] = withoutTimes(aisbenchJson(['compare', path, '-m', 'logistic', '--folds', '3', '--jobs', '2']));
  expect(metrics.accuracy.mean).toBeGreaterThan(0.98);
});

onLinux('a killed run leaves no job running, and its folder says that it is unfinished', async () => {
  const [out, mark] = [scratchFolder(), join(scratchFolder(), 'pid')];
  aisbench(['compare', 'iris', '-m', 'knn', '--out', out]);
  expect(aisbench(['report', out]).stderr).not.toContain('did not finish');
  const run = startAisbench(['compare', 'iris', '-m', endlessModel(mark), '--jobs', '1', '--out', out]);
  await until(() => existsSync(mark) && readFileSync(mark, 'utf8'));
  run.child.kill('SIGKILL');
  // The job shares the run's standard error, which closes only when both have ended.
  expect(await run.exited).toBe('SIGKILL');
  const { status, stdout, stderr } = aisbench(['report', out]);
  expect([status, stdout, stderr]).toEqual([
    0,
    expect.stringContaining('knn'),
    expect.stringContaining('did not finish'),
  ]);
});

onLinux('train keeps the mode of the model that it replaces, and a link to it', () => {
  const [file, link] = ['model.json', 'latest.json'].map((name) => join(scratchFolder(), name));
  aisbench(['train', 'iris', '-m', 'knn', '-o', file]);
  chmodSync(file, 0o660);
  symlinkSync(file, link);
  expect(aisbench(['train', 'iris', '-m', 'majority', '-o', link]).status).toBe(0);
  expect([statSync(file).mode & 0o777, lstatSync(link).isSymbolicLink()]).toEqual([0o660, true]);
  expect(readFileSync(file, 'utf8')).toContain('majority');
});

test('train does not replace a file that merely speaks of a model', () => {
  for (const text of ['Notes on my aisbench model\n', '{"format":"aisbench model","notes":[]}']) {
    const path = join(scratchFolder(), 'notes.txt');
    writeFileSync(path, text);
    expect(aisbench(['train', 'iris', '-m', 'knn', '-o', path]).status).toBe(2);
    expect(readFileSync(path, 'utf8')).toBe(text);
  }
});

test('progress names the work in hand, and estimates from the jobs that this run did', () => {
  const progress = { done: 60, total: 100, current: 'iris, airs2' };
  expect(progressText(progress, 50, 30_000)).toBe('60/100 jobs in 30 s, about 2 min left: iris, airs2');
  expect(progressText(progress, 60, 30_000)).toBe('60/100 jobs in 30 s: iris, airs2');
});

test.each([[[]], [['--force']]])('-o leaves a read-only file alone, even for root, with %j', (flags) => {
  const file = scratchFile('model.json', '');
  chmodSync(file, 0o444);
  const { status, stderr } = aisbench(['train', 'iris', '-m', 'knn', '-o', file, ...flags]);
  expect([status, stderr, readFileSync(file, 'utf8')]).toEqual([2, expect.stringContaining('is read-only'), '']);
});
