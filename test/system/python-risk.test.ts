import { expect, test } from 'vitest';
import { aisbench, aisbenchJson } from '../support/cli.js';
import { busyCommits, repositoryOf } from '../support/git.js';

test.runIf(process.env.AISBENCH_PYTHON)('risk ranks by a Python classifier, if it gives probabilities', () => {
  const words = ['risk', repositoryOf(busyCommits()), '--top', '4', '--jobs', '1', '-m'];
  const { files, backtest } = aisbenchJson([...words, 'python:sklearn.tree.DecisionTreeClassifier']);
  expect(files.map(({ path }) => path.slice(0, 8))).toEqual(new Array(4).fill('core/hot'));
  expect(backtest.results[0].metrics.auc.mean).toBeGreaterThan(0.9);
  const margins = aisbench([...words, 'python:sklearn.svm.LinearSVC']);
  expect(margins).toMatchObject({ status: 2, stderr: expect.stringContaining('calibrate=sigmoid') });
});
