import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadTable } from '../../src/data/tables/load.js';
import { aisbench, aisbenchJson } from '../support/cli.js';
import { referencePath } from '../support/reference.js';

const column = (name) => referencePath(`cases/columns/${name}`);
const leftOut = ({ ignored }) => ignored.flatMap(({ name, reason }) => (reason === 'constant' ? [] : name));
const tablesIn = (...folders) =>
  folders.flatMap((folder) =>
    readdirSync(referencePath(folder), { recursive: true })
      .filter((name) => /\.(?:csv|arff)(?:\.gz)?$/.test(name))
      .map((name) => `${folder}/${name}`),
  );

test('no public table loses a feature that varies, or has a guessed target', async () => {
  const paths = tablesIn('data/tabular', 'data/defects', 'data/oneclass', 'suites/tabular', 'suites/oneclass');
  expect(paths).toHaveLength(85);
  for (const path of paths) {
    const table = await loadTable(referencePath(path));
    const guesses = table.cautions.filter((text) => text.includes('guess'));
    expect([path, table.profile, leftOut(table), guesses]).toEqual([
      path,
      /defects\/(\w+)/.exec(path)?.[1],
      path.includes('/ck/') ? ['name', 'version', 'name.2'] : [],
      [],
    ]);
  }
}, 120_000);

const SEVERITIES = ['nonTrivialBugs', 'majorBugs', 'criticalBugs', 'highPriorityBugs'];

test.each([
  ['columns/faults-as-target.csv', 'churn', 2, [], /guess.*"num_faults"/],
  ['columns/class-or-passed.csv', 'class', 3, [], /guess.*"passed"/],
  ['columns/honest-faults.csv', 'churn', 2, [], /^$/],
  ['columns/honest-score.csv', 'label', 3, [], /^$/],
  ['columns/honest-version.csv', 'label', 2, [], /^$/],
  ['columns/class-flags.csv', 'class', 4, ['A', 'B', 'C', 'D'], /^$/],
  ['columns/failure-modes.csv', 'label', 2, ['WEAR', 'JAM', 'SURGE'], /^$/],
  ['columns/open-ended.csv', 'left', 2, [], /guess/],
  ['columns/git-dates.csv', 'label', 2, ['date'], /^$/],
  ['tables/equinox.csv', 'bugs', 2, ['classname', ...SEVERITIES], /^$/],
  ['tables/groovy-1_5_7.csv', 'RealBug', 2, ['File', 'HeuBug', 'HeuBugCount', 'RealBugCount'], /^$/],
  ['tables/bug-subcounts.csv', 'bugs', 2, ['majorBugs', 'criticalBugs'], /guess/],
  ['tables/count-beside-label.csv', 'isDefective', 2, ['defect_num'], /^$/],
  ['tables/jira.csv', 'RealBug', 2, ['File', 'HeuBug', 'HeuBugCount', 'RealBugCount'], /^$/],
  ['tables/pre-and-post.csv', 'post', 2, ['filename'], /guess/],
  ['tables/post-count.csv', 'post', 2, [], /guess/],
  ['tables/label-copy.csv', 'label', 2, ['attack_cat'], /^$/],
  ['tables/epoch-time.csv', 'label', 2, ['timestamp'], /^$/],
  ['tables/label-1.10.csv', 'label', 3, [], /^/],
])('%s has the target %s with %d classes, and leaves out %j', async (path, target, classes, ignored, caution) => {
  const table = await loadTable(referencePath(`cases/${path}`));
  expect([table.target.name, table.target.classes.length, leftOut(table)]).toEqual([target, classes, ignored]);
  expect(table.cautions.join()).toMatch(caution);
});

test.each([
  ['type-first.csv', '"type" or "habitat"'],
  ['kdd-difficulty.txt', '"column4" or "column5"'],
])('%s is refused with its candidates', async (name, candidates) => {
  await expect(loadTable(referencePath(`cases/tables/${name}`))).rejects.toThrow(candidates);
});

test.each([
  ['release-tags.csv', 'tag', 12],
  ['git-dates.csv', 'date', 60],
  ['microseconds.csv', 'ts', 60],
])('%s is in order of %s', async (name, time, distinct) => {
  const { times } = await loadTable(column(name), { time });
  expect([new Set(times).size, times]).toEqual([distinct, times.toSorted()]);
});

const scoreOf = (metric, ...args) =>
  aisbenchJson(['compare', ...args, '-m', 'logistic', '--jobs', '1']).results[0].metrics[metric].mean;

test('an honest count of faults, and booleans spelt two ways, keep their scores', () => {
  expect(scoreOf('auc', column('honest-faults.csv'))).toBeGreaterThan(0.8);
  expect(scoreOf('accuracy', column('bool-train.csv'), '--test', column('bool-test.csv'))).toBe(0.925);
});

test('a measure that is defined on one split is not tested', () => {
  const options = ['--time', 't', '--ignore', 'g', '--folds', '4', '-m', 'knn', '-m', 'logistic', '--jobs', '1'];
  const { status, stdout } = aisbench(['compare', column('late-class.csv'), ...options]);
  expect([status, /t-test/.test(stdout)]).toEqual([0, false]);
});
