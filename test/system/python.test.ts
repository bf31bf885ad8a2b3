import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { aisbench, aisbenchJson, scratchFolder } from '../support/cli.js';
import { startAisbench } from '../support/processes.js';

const PYTHON = process.env.AISBENCH_PYTHON;
const FOREST = 'python:sklearn.ensemble.RandomForestClassifier';
const TREE = 'python:sklearn.tree.DecisionTreeClassifier';

function folderWith(files) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return { cwd };
}

const words = (text) => text.split(' ');
const byLabel =
  ({ results }) =>
  (part) =>
    results.find(({ label }) => label.includes(part));

/** The class mostly follows a category, and both columns have gaps. */
const MIXED = `size [mm],"kind: a,b",label\n${Array.from({ length: 150 }, (_, row) =>
  [
    row % 11 ? Math.sin(row).toFixed(3) : '',
    ['oak', 'elm', 'ash', 'yew', ''][row % 5],
    row % 5 < 2 !== (row % 13 === 0) ? 'yes' : 'no',
  ].join(),
).join('\n')}`;

/** A local classifier that does `statement` when it is fitted. */
const local = (statement, top = '') => `import os, sys
${top}
class Mine:
    def __init__(self, random_state=None, n_jobs=-1, **own):
        self.seed, self.n_jobs, self.own = random_state, n_jobs, own
    def fit(self, X, y):
        ${statement}
        self.label = y[0]
    def predict(self, X):
        return [self.label] * len(X)
`;

/** Prints the largest difference in a score, and how many predictions differ, from a forest fitted on each split. */
const DIRECT_FOREST = `
import json, sys, numpy as np, pandas as pd
from sklearn.ensemble import RandomForestClassifier
data, out, name, seeds = sys.argv[1:]
table = pd.read_csv(data, float_precision='round_trip')
X, y = table.iloc[:, :-1], table.iloc[:, -1]
splits, ours = (pd.read_csv(f'{out}/{part}/{name}.csv', float_precision='round_trip') for part in ('splits', 'predictions'))
gap = wrong = 0
for seed, ((repeat, fold), own) in zip(json.loads(seeds), ours.groupby(['repeat', 'fold'])):
    train = splits[(splits['repeat'] == repeat) & (splits.fold != fold)].row - 1
    forest = RandomForestClassifier(10, random_state=seed).fit(X.iloc[train], y.iloc[train])
    test = X.iloc[own.row - 1]
    gap = max(gap, np.abs(forest.predict_proba(test) - own[[f'score:{c}' for c in forest.classes_]].values).max())
    wrong += int((forest.predict(test) != own.predicted.values).sum())
print(json.dumps([gap, wrong, len(ours)]))`;

describe.runIf(PYTHON)('Python models', () => {
  test.each([
    ['sonar', 208],
    ['wine', 178],
  ])("scikit-learn's forest equals the same forest in Python on the exported splits of %s", (name, rows) => {
    const [out, data] = [scratchFolder(), resolve(`datasets/${name}.csv`)];
    const args = [
      'compare',
      data,
      '-m',
      `${FOREST}:n_estimators=10`,
      ...words('--folds 3 --repeats 2 --jobs 1 --out'),
      out,
    ];
    const [{ python }] = aisbenchJson(args).results;
    const direct = execFileSync(PYTHON, ['-c', DIRECT_FOREST, data, out, name, JSON.stringify(python.seeds)]);
    expect(JSON.parse(direct)).toEqual([0, 0, 2 * rows]);
    expect(new Set(python.seeds).size).toBe(6);
    expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain(`sklearn ${python.versions.sklearn}`);
  });

  test('thresholds, resampling, calibration, searches, importance and margins work as for any model', () => {
    const models = [
      `${TREE}:max_depth=3,threshold=mcc,resample=smote,calibrate=sigmoid`,
      `${TREE}:max_depth=1..6,max_features=0.5/1.0,tuneTrials=3`,
      'python:sklearn.svm.SVC:scale=standard',
      'python:sklearn.linear_model.RidgeClassifier:calibrate=sigmoid,threshold=mcc',
    ];
    const args = [
      ...words('compare breast-cancer --folds 2 --importance --jobs 1'),
      ...models.flatMap((one) => ['-m', one]),
    ];
    const result = byLabel(aisbenchJson(args));
    expect(result('smote').threshold).toBeGreaterThan(0);
    expect(result('1..6')).toMatchObject({ trials: 3, tuned: [{ max_depth: expect.any(Number) }, {}] });
    expect(result('SVC').metrics.auc.mean).toBeGreaterThan(0.99);
    expect(result('SVC').metrics.logLoss.mean).toBeNull();
    expect(result('Ridge').metrics.logLoss.mean).toBeLessThan(0.2);
    expect(result('SVC').importance).toHaveLength(30);
  });

  test('CatBoost and LightGBM learn from raw categories and gaps, quietly and without leaving files', () => {
    const folder = folderWith({ 'mixed.csv': MIXED });
    const models = [
      'catboost.CatBoostClassifier:iterations=30',
      'lightgbm.LGBMClassifier:min_child_samples=5,min_data_per_group=5,cat_smooth=1',
    ];
    const args = [
      ...words('compare mixed.csv --folds 2 --jobs 1 --format json'),
      ...models.flatMap((one) => ['-m', `python:${one},input=raw`]),
    ];
    const { stdout, stderr } = aisbench(args, folder);
    expect(
      JSON.parse(stdout).results.map(({ metrics }) => metrics.auc.mean > 0.85),
      stderr,
    ).toEqual([true, true]);
    expect(stderr).not.toMatch(/learn:|\[LightGBM\]|Warning/);
    expect(readdirSync(folder.cwd)).toEqual(['mixed.csv']);
  });

  test("PyOD's detectors and scikit-learn's both score anomalies high", () => {
    const args = words(
      'detect breast-cancer --folds 2 --jobs 1 -m python:pyod.models.knn.KNN -m python:sklearn.svm.OneClassSVM',
    );
    for (const { metrics } of aisbenchJson(args).results) expect(metrics.auc.mean).toBeGreaterThan(0.9);
  });

  test('a local model gets numbers or a frame, its seed, one thread and typed values; its prints stay out', () => {
    const shows =
      "print('GOT', type(X).__name__, X.shape[1], int((X != X).sum().sum()) > 0, self.seed, self.n_jobs, os.environ['OMP_NUM_THREADS'], self.own)";
    const folder = folderWith({ 'mixed.csv': MIXED, 'mine.py': local(shows) });
    const args = words(
      'compare mixed.csv --holdout 0.3 --format json -m python:mine.Mine:a=1.0,b=1,c=None,d=(2,3),own.scale=x -m python:mine.Mine:input=raw',
    );
    const { stdout, stderr } = aisbench([...args, '--jobs', '1'], folder);
    const [seed] = JSON.parse(stdout).results[0].python.seeds;
    expect(stderr.match(/^GOT.*/gm)).toEqual([
      `GOT ndarray 6 False ${seed} 1 1 {'a': 1.0, 'b': 1, 'c': None, 'd': (2, 3), 'scale': 'x'}`,
      `GOT DataFrame 2 True ${seed} 1 1 {}`,
    ]);
  });

  test('each value of a search arrives as it was written, from an experiment file and from its record', () => {
    const folder = folderWith({
      'mine.py': local("print(*(f'\\nGOT {key} {value!r}' for key, value in self.own.items()))"),
      'study.yaml': `datasets: [iris]
protocol: { holdout: 0.3 }
params: { shared: 1.0, tuneFolds: 2, tuneTrials: 3, tune: grid }
models:
  - python:mine.Mine:a=sqrt/1.0,b=0.5/1
  - python:mine.Mine:c=0..1,d=(5,)/(5,5)
  - { name: python:mine.Mine, params: { e: [null, 1.0, "{0: 1}"] }, grid: { f: [null] } }`,
    });
    const valuesIn = (command) => {
      const { stderr } = aisbench(words(`${command} --jobs 1`), folder);
      return [...new Set(stderr.match(/(?<=^GOT ).*\S/gm))].sort().join('; ');
    };
    const values =
      "a 'sqrt'; a 1.0; b 0.5; b 1; c 0.0; c 0.5; c 1.0; d (5, 5); d (5,); e 1.0; e None; e {0: 1}; f None; shared 1.0";
    expect(valuesIn('run study.yaml --out out')).toBe(values);
    expect(valuesIn('run out/record/experiment.json')).toBe(values);
  });

  test('one process serves every job, and a local file starts fresh in each', () => {
    const folder = folderWith({
      'mine.py': local("fits.append(1); print('FIT', len(fits), os.getpid())", 'from memo import fits'),
      'memo.py': 'fits = []',
    });
    const lines = aisbench(words('compare iris -m python:mine.Mine --jobs 1'), folder).stderr.match(/^FIT.*/gm);
    expect(lines).toEqual(Array(10).fill(lines[0]));
    expect(lines[0]).toMatch(/^FIT 1 /);
  });

  test.each([
    [0, 1],
    [4, 2],
  ])('with jobs of %i s after slow imports, two cores use %i processes', (seconds, processes) => {
    const folder = folderWith({
      'slow.py': local(
        `print('FIT', os.getpid()); time.sleep(${seconds})`,
        "import time\nif not hasattr(sys, 'warm'): sys.warm = time.sleep(2)",
      ),
    });
    const { stderr } = aisbench(words('compare iris -m python:slow.Mine --folds 6 --jobs 2'), folder);
    expect(new Set(stderr.match(/^FIT.*/gm)).size).toBe(processes);
  });

  test("a rerun reuses jobs until a local file or a package's version changes", () => {
    const { cwd } = folderWith({
      'study.yaml':
        'datasets: [iris]\nprotocol: { folds: 2 }\nmodels: [{ name: "python:mine.Mine", params: { a: 1.0 } }]',
      'mine.py': local(
        "assert repr(self.own['a']) == '1.0'",
        'import memo, numpy\nnumpy.__version__ = os.environ["VERSION"]',
      ),
    });
    const reused = ([memo, VERSION]) => {
      writeFileSync(join(cwd, 'memo.py'), memo);
      const args = ['run', join(cwd, 'study.yaml'), '--jobs', '1', '--out', join(cwd, 'out')];
      return aisbenchJson(args, { env: { ...process.env, VERSION } }).jobs.reused;
    };
    expect(
      [
        ['', '1'],
        ['', '1'],
        ['x = 1', '1'],
        ['x = 1', '2'],
      ].map(reused),
    ).toEqual([0, 2, 0, 0]);
  });

  test.each([
    ["raise ValueError('out of luck')", /ValueError: out of luck \(.*mine.py, line \d+\)/],
    ['sys.exit(3)', /SystemExit: 3/],
    ['os.kill(os.getpid(), 11)', /ended by SIGSEGV/],
    ['input()', /EOFError/],
    ['sum(range(10**14))', /time limit of 8 s/],
  ])('%s costs only its job', (statement, message) => {
    const folder = folderWith({
      'mine.py': local(`if not os.path.exists('once'): open('once', 'w').close(); ${statement}`),
    });
    const { status, stdout } = aisbench(
      words('compare iris -m python:mine.Mine --folds 3 --jobs 1 --time-limit 8 --format json'),
      folder,
    );
    expect([status, JSON.parse(stdout).results[0]]).toMatchObject([
      1,
      { errors: [expect.stringMatching(message)], metrics: { accuracy: { n: 2 } } },
    ]);
  });

  test.runIf(process.platform === 'linux')('a busy Python dies with a killed run', async () => {
    const folder = folderWith({ 'mine.py': local("print('BUSY', os.getpid(), 'now'); sum(range(10**14))") });
    const run = startAisbench(words('compare iris -m python:mine.Mine --jobs 1'), folder);
    const [, pid] = await vi.waitUntil(() => /BUSY (\d+) now/.exec(run.stderr), { timeout: 60_000 });
    run.child.kill('SIGKILL');
    const isAlive = () => existsSync(`/proc/${pid}`) && !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z');
    await vi.waitFor(() => expect(isAlive()).toBe(false), { timeout: 5_000 });
  });

  test.each([
    ['compare', 'python:absent.Model', "No module named 'absent'"],
    ['compare', 'python:sklearn.tree.Tre', "no attribute 'Tre'"],
    ['compare', `${TREE}:maxdepth=2`, 'Did you mean "max_depth"'],
    ['compare', 'python:collections.UserList', 'has no method fit'],
    ['compare', 'python:pyod.models.knn.KNN', 'is a detector'],
    ['compare', 'python:sklearn.tree.DecisionTreeRegressor', 'is a regressor'],
    ['detect', 'python:sklearn.svm.SVC', 'is a classifier'],
    ['detect', 'python:sklearn.neighbors.LocalOutlierFactor', 'has no method decision_function'],
  ])('%s -m %s is refused before any job runs', (command, model, message) => {
    expect(aisbench([command, 'sonar', '-m', 'knn', '-m', model])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});
