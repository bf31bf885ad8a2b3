import seedrandom from 'seedrandom';
import { describe, expect, test } from 'vitest';
import { describeTable, loadAlignedTables, loadFeatures } from '../../src/data/tables/load.js';
import { PROFILES } from '../../src/data/tables/profiles.js';
import { scratchFile } from '../support/cli.js';
import { command } from '../support/command.js';
import { cycle, featuresOf, loadColumns, loadText, textOf } from '../support/tables.js';

const count = (i) => (i % 3 === 0 ? 1 + (i % 4) : 0);
const namesIn = (name, variant = 0) =>
  PROFILES.find((profile) => profile.name === name)
    .headers[variant].trim()
    .split(/\s+/);
function drawsFor(seed) {
  const random = seedrandom.alea(seed);
  return cycle(Array.from({ length: 90 }, () => Math.floor(9 * random())));
}
/** Every column is noise, so only a profile can leave one out. */
const noisy = (names) => Object.fromEntries(names.map((name) => [name, drawsFor(name)]));
const leftOut = ({ ignored }) => ignored.map(({ name }) => name);
const ck = { ...noisy(namesIn('ck')), bug: count };

test.each([
  ['ck', 0, {}, 'bug', ['name', 'version']],
  ['nasa', 0, noisy(['MODULE', 'ERROR_COUNT', 'ERROR_DENSITY']), 'ERROR_COUNT', ['MODULE', 'ERROR_DENSITY']],
  ['nasa', 1, { problems: cycle(['yes', 'no']) }, 'problems', []],
  ['aeeem', 0, noisy(['bugs', 'majorBugs']), 'bugs', ['majorBugs']],
  ['aeeem', 3, {}, 'Bugs', ['classname', 'nonTrivialBugs', 'majorBugs', 'criticalBugs', 'highPriorityBugs']],
  ['jira', 0, {}, 'RealBug', ['File', 'HeuBug', 'HeuBugCount', 'RealBugCount']],
  ['kamei', 0, {}, 'bug', ['transactionid', 'commitdate']],
  ['eclipse', 0, {}, 'post', ['filename']],
])('%s (header %d) gives its target, leaks and identifiers', async (name, variant, more, target, ignored) => {
  const table = await loadColumns({ ...noisy(namesIn(name, variant)), ...more });
  expect([table.profile, table.target.name, table.target.classes.length]).toEqual([name, target, 2]);
  expect([leftOut(table), table.cautions, table.targetReason]).toEqual([ignored, [], undefined]);
  expect(describeTable(table)).toContain(`; profile ${name};`);
});

test("a commit's effort is its added and deleted lines, where the file has those as counts", async () => {
  const commits = { ...noisy(namesIn('kamei')), la: (i) => i % 7, ld: cycle([10, 20]) };
  const effortOf = async (columns, options = {}) => (await loadColumns(columns, options)).effort?.slice(0, 3).join();
  expect(await effortOf(commits)).toBe('10,21,12');
  expect(await effortOf(commits, { effort: 'ld' })).toBe('10,20,10');
  expect(await effortOf({ ...commits, la: (i) => i / 8 })).toBeUndefined();
  expect(await effortOf(Object.fromEntries(Object.entries(commits).filter(([name]) => name !== 'la')))).toBeUndefined();
});

test('a profile needs more than half of its header', async () => {
  const withSome = (kept) => loadColumns({ ...noisy(namesIn('ck').slice(0, kept)), bug: count });
  expect([(await withSome(11)).profile, (await withSome(10)).profile]).toEqual(['ck', undefined]);
  expect(featuresOf(await withSome(10))).toContain('version');
});

test("the user's options come first", async () => {
  expect(leftOut(await loadColumns(ck, { keep: ['version'] }))).toEqual(['name']);
  const other = await loadColumns(noisy(namesIn('jira')), { target: 'HeuBug' });
  expect(leftOut(other)).toEqual(['File', 'HeuBugCount', 'RealBug', 'RealBugCount']);
  const none = await loadColumns(ck, { profile: 'none' });
  expect([none.profile, leftOut(none)]).toEqual([undefined, []]);
});

test('a named profile applies to a part of its header, and is refused if it is unknown or nothing fits', async () => {
  const part = noisy(['COMM', 'HeuBug', 'RealBug']);
  expect(featuresOf(await loadColumns(part, { profile: 'jira' }))).toEqual(['COMM']);
  await expect(loadColumns(part, { profile: 'jria' })).rejects.toThrow('Did you mean "jira"');
  await expect(loadColumns(part, { profile: 'nsl-kdd' })).rejects.toThrow('none of the columns');
});

test("a family's leak in a part of its header is never a feature in silence", async () => {
  const part = { ...noisy(['CountLineCode', 'COMM']), HeuBug: (i) => i % 5 === 0, RealBug: (i) => i % 3 === 0 };
  await expect(loadColumns(part)).rejects.toThrow(/"HeuBug" or "RealBug".*--profile jira/);
  expect((await loadColumns(part, { target: 'RealBug' })).cautions).toEqual([expect.stringContaining('"HeuBug"')]);
});

test('scores before and after a course are not an Eclipse release', async () => {
  const table = await loadColumns({ ...noisy(['pre', 'post']), group: cycle(['a', 'b']) });
  expect([table.target.name, featuresOf(table)]).toEqual(['group', ['pre', 'post']]);
});

test("a game's level and score are not a part of NSL-KDD", async () => {
  const table = await loadColumns({ ...noisy(['duration', 'level', 'score']), outcome: cycle(['win', 'loss']) });
  expect([table.target.name, table.ignored, table.cautions.join()]).toEqual([
    'outcome',
    [],
    expect.not.stringContaining('KDD'),
  ]);
});

test('mined histories test each other across projects, and keep their caution', async () => {
  const snapshot = (i) => `${2010 + Math.floor(i / 30)}-01-01`;
  const mined = {
    ...noisy(namesIn('git-history')),
    snapshot,
    path: (i) => `f${i % 30}.c`,
    fixed_proxy: cycle([0, 0, 1]),
  };
  const files = ['alpha.csv', 'beta.csv'].map((name, at) => scratchFile(name, textOf(mined, 90 - at)));
  const { status, stdout } = await command([
    'compare',
    ...files,
    '--across',
    'projects',
    '-m',
    'majority',
    '--jobs',
    '1',
    '--format',
    'csv',
  ]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/,profile,.*,git-history,.*proxy for defects/s)]);
  expect(leftOut((await loadAlignedTables(files))[0])).toEqual(['snapshot', 'path']);
});

test('inspect shows a caution with its table', async () => {
  const path = scratchFile('a.csv', textOf({ ...noisy(['u', 'v']), colour: cycle(['red', 'blue']) }));
  expect((await command(['inspect', path, '--format', 'md'])).stdout).toMatch(/Caution: .*is a guess/);
});

test('each of several files takes its target from its own header', async () => {
  const metrics = noisy(namesIn('nasa'));
  const files = ['Defective', 'label'].map((name) => scratchFile('a.csv', textOf({ ...metrics, [name]: cycle('YN') })));
  expect((await loadAlignedTables(files)).map(({ target }) => target.name)).toEqual(['Defective', 'label']);
});

describe('NSL-KDD', () => {
  const { label: _, difficulty: __, ...features } = noisy(namesIn('nsl-kdd'));
  const [attack, level] = [cycle(['normal', 'normal', 'smurf', 'neptune']), cycle([18, 21, 19, 20, 21])];
  const columns = { ...features, protocol_type: cycle(['tcp', 'udp', 'icmp']), attack, level };
  const bare = (named) => textOf(named).replace(/.*\n/, '');

  test('loses its difficulty, with or without a header', async () => {
    expect(leftOut(await loadColumns(columns))).toEqual(['level']);
    const table = await loadFeatures(scratchFile('kdd.txt', bare(columns)));
    expect([table.profile, table.target.name, leftOut(table)]).toEqual(['nsl-kdd', 'column42', ['column43']]);
  });

  test('is not any file of 43 columns', async () => {
    await expect(loadText(bare({ ...columns, protocol_type: cycle('abc') }))).rejects.toThrow('could be');
  });
});

test('--profile reaches the command line and experiment files, and the output names it', async () => {
  const path = scratchFile('a.csv', textOf(ck));
  const inspected = async (...flags) =>
    JSON.parse((await command(['inspect', path, '--format', 'json', ...flags])).stdout).profile;
  expect([await inspected(), await inspected('--profile', 'none')]).toEqual(['ck', null]);
  const part = scratchFile('b.csv', textOf({ ...noisy(['version', 'wmc']), bug: count }));
  const experiment = { datasets: [{ source: part, profile: 'ck' }], models: ['majority'] };
  expect((await command(['run', scratchFile('e.yaml', JSON.stringify(experiment))])).stdout).toMatch(/profile\sck/);
});
