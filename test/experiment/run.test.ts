import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { CLI, scratchFile, scratchFolder } from '../support/cli.js';
import { command, commandJson } from '../support/command.js';
import { start, startAisbench, withoutTimes } from '../support/processes.js';

const GRID = `title: A grid
datasets: [iris, wine]
models:
  - majority
  - name: knn
    params: { distance: manhattan }
    grid: { k: [1, 5] }
protocol: { folds: 3 }
metrics: [mcc, accuracy]
`;

const storedJobs = (out) => {
  const folder = join(out, 'store', 'jobs');
  return existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => name.endsWith('.json'))
        .map((name) => join(folder, name))
    : [];
};

test('a file gives data sets x models x grid, in YAML as people save it and in JSON', async () => {
  const run = (name, text) => commandJson(['run', scratchFile(name, text)]);
  const study = await run('study.yaml', GRID);
  expect(study.jobs.run).toBe(18);
  expect(
    study.results
      .filter(({ dataset }) => dataset === 'wine')
      .map(({ label }) => label)
      .sort(),
  ).toEqual(['knn:k=1', 'knn:k=5', 'majority']);
  expect(withoutTimes(await run('windows.yml', `\uFEFF${GRID.replaceAll('\n', '\r\n')}`))).toEqual(withoutTimes(study));
  const models = ['majority', { name: 'knn:distance=manhattan', grid: { k: [1, 5] } }];
  const json = { datasets: ['iris', 'wine'], models, protocol: { folds: 3 }, metrics: ['mcc', 'accuracy'] };
  expect(withoutTimes(await run('study.json', JSON.stringify(json, null, '\t')))).toEqual(withoutTimes(study));
});

test('paths are found beside the experiment file', async () => {
  const path = scratchFile('study.yaml', 'datasets: [{ source: flowers.csv, name: mine }]\nmodels: [knn]');
  writeFileSync(join(dirname(path), 'flowers.csv'), readFileSync('datasets/iris.csv'));
  expect((await commandJson(['run', path])).results[0].dataset).toBe('mine');
});

test.each([
  ['datasets:', 'dataset:', 'line 2: dataset: Unknown key "dataset". Did you mean "datasets"?'],
  ['grid:', 'gird:', 'line 7: models[1].gird: Unknown key "gird". Did you mean "grid"?'],
  ['folds: 3', 'folds: 1', 'line 8: protocol.folds: It must be a whole number from 2'],
  ['[1, 5]', '[1, 0]', 'line 5: models[1]: knn k must be a whole number from 1'],
  ['- majority', '- majorty', 'line 4: models[0]: Unknown model "majorty". Did you mean "majority"?'],
  ['wine', 'absent.csv', 'line 2: datasets[1]: '],
  ['[mcc,', '[mmc,', 'line 9: metrics[0]: Unknown metric "mmc". Did you mean "mcc"?'],
  ['[mcc,', '[popt,', 'line 9: metrics: Unknown metric for iris "popt"'],
  ['folds: 3', 'runs: 3', 'line 8: protocol.runs: runs does not apply'],
  ['metrics:', 'title: again\nmetrics:', 'line 9: Map keys must be unique'],
  [
    '{ k: [1, 5] }',
    `{ k: [${Array(200).fill(1)}], tuneFolds: [${Array(200).fill(2)}] }`,
    '40,000 parameter combinations',
  ],
  ['folds: 3', 'folds: "3"', 'with no quotes'],
  ['title:', '// draft\ntitle:', 'line 1: Expected "key: value", found "// draft"'],
  ['title: ', 'title:\u00a0', 'line 1: This line holds a no-break space'],
  [GRID, '', 'line 1: An experiment is a set of keys'],
])('changing %j is refused by key and line before any work', async (right, wrong, message) => {
  const out = join(scratchFolder(), 'out');
  const { status, stderr } = await command([
    'run',
    scratchFile('study.yaml', GRID.replace(right, wrong)),
    '--out',
    out,
  ]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(existsSync(out)).toBe(false);
});

test('a rerun does only what is missing, torn or changed, and report rebuilds the same page', async () => {
  const out = scratchFolder();
  const run = (text, ...args) => commandJson(['run', scratchFile('study.yaml', text), '--out', out, ...args]);
  const first = await run(GRID);
  const [lost, torn] = storedJobs(out);
  rmSync(lost);
  truncateSync(torn, 100);
  const second = await run(GRID);
  expect(second.jobs).toEqual({ run: 2, reused: 16, failed: 0 });
  expect(withoutTimes(second)).toEqual(withoutTimes(first));
  expect((await run(GRID.replace('[1, 5]', '[1, 7]'))).jobs).toMatchObject({ run: 6, reused: 12 });
  const last = await run(GRID, '--seed', '2');
  expect(last.jobs.reused).toBe(0);

  const page = readFileSync(join(out, 'report.html'), 'utf8');
  rmSync(join(out, 'report.html'));
  expect(await commandJson(['report', out])).toEqual(last);
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toBe(page);
});

const LONGER = ['compare', 'sonar', '-m', 'airs2', '-m', 'knn', '--repeats', '6', '--format', 'json'];

test('after kill -9, a full disk, or two runs at once, the results are those of an unbroken run', async () => {
  const expected = withoutTimes(await commandJson(LONGER));
  const out = scratchFolder();
  const killed = startAisbench([...LONGER, '--out', out]);
  await vi.waitUntil(() => storedJobs(out).length >= 5, { timeout: 60_000, interval: 5 });
  killed.child.kill('SIGKILL');
  await killed.exited;

  // A limit on file size cuts writes short, as a full disk does.
  const cramped = start('sh', ['-c', 'ulimit -f 1; exec "$@"', 'sh', process.execPath, CLI, ...LONGER, '--out', out]);
  expect(await cramped.exited).toBe(1);
  expect(cramped.stderr).not.toMatch(/^\s+at /m);

  const rivals = [0, 1].map(() => startAisbench([...LONGER, '--out', out]));
  for (const rival of rivals) {
    expect(await rival.exited, rival.stderr).toBe(0);
    expect(JSON.parse(rival.stdout).jobs.reused).toBeGreaterThanOrEqual(5);
    expect(withoutTimes(JSON.parse(rival.stdout))).toEqual(expected);
  }
  expect(withoutTimes(await commandJson(['report', out]))).toEqual(expected);
});

test('a file that aisbench did not write, or that was edited since, is never replaced', async () => {
  const out = scratchFolder();
  const run = () => command(['compare', 'iris', '-m', 'knn', '--out', out]);
  const page = join(out, 'report.html');
  const expectKept = async () => {
    writeFileSync(page, 'my notes');
    expect(await run()).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('report.html was not written by aisbench'),
    });
    expect(readFileSync(page, 'utf8')).toBe('my notes');
    rmSync(page);
  };
  await expectKept();
  expect(storedJobs(out)).toEqual([]);
  expect((await run()).status).toBe(0);
  await expectKept();
});

test('Ctrl-C stops a job that would never end, and a time limit stops a built-in one', async () => {
  const run = startAisbench([
    'compare',
    'iris',
    '-m',
    scratchFile('endless.mjs', "export default { fit() { console.error('busy'); for (;;); } };"),
  ]);
  await vi.waitUntil(() => run.stderr.includes('busy'), { timeout: 60_000 });
  run.child.kill('SIGINT');
  expect(await run.exited).toBe('SIGINT');
  expect(
    await command(['compare', 'sonar', '-m', 'clonalg:generations=10000', '--folds', '2', '--time-limit', '0.5']),
  ).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('time limit of 0.5 s'),
  });
});

test("a run removes the earlier run's tables and charts from its folder, and leaves the user's", async () => {
  const out = scratchFolder();
  await command(['simulate', 'whd-ode', '--out', out]);
  const [chart] = readdirSync(join(out, 'charts'));
  const page = readFileSync(join(out, 'report.html'), 'utf8');
  rmSync(join(out, 'report.html'));
  expect((await command(['report', out])).status).toBe(0);
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toBe(page);

  writeFileSync(join(out, 'charts', 'mine.svg'), '<svg/>');
  await command(['compare', 'iris', '-m', 'majority', '--folds', '2', '--out', out]);
  const paths = ['series.csv', `charts/${chart}`, 'charts/mine.svg', 'charts/iris-2-fold-cv-confusion.svg'];
  expect(paths.map((path) => existsSync(join(out, path)))).toEqual([false, false, true, true]);
});

test('the report is written although the reader of the output leaves early', () => {
  const out = scratchFolder();
  const words = [process.execPath, CLI, 'simulate', 'whd-control', '--runs', '5', '--format', 'csv', '--out', out];
  execFileSync('sh', ['-c', '"$@" | true', 'sh', ...words]);
  expect(existsSync(join(out, 'report.html'))).toBe(true);
});
