import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { runExperiment, verify } from '../../src/index.js';
import { scratchFolder } from '../support/cli.js';

const MODEL = `from sklearn.tree import DecisionTreeClassifier

class Mine:
    def fit(self, rows, labels):
        from depth import DEPTH
        self.tree = DecisionTreeClassifier(max_depth=DEPTH, random_state=0).fit(rows, labels)

    def predict(self, rows):
        return self.tree.predict(rows)
`;

test.runIf(process.env.AISBENCH_PYTHON)("a Python model's files and versions travel with the folder", async () => {
  const [root, moved] = [scratchFolder(), scratchFolder()];
  writeFileSync(join(root, 'mine.py'), MODEL);
  writeFileSync(join(root, 'depth.py'), 'DEPTH = 3\n');
  const experiment = { datasets: ['iris'], models: [`python:${root}/mine.Mine`], protocol: { folds: 2 } };
  const { results } = await runExperiment(experiment, { out: join(root, 'out'), jobs: 1 });
  expect(results[0]).toMatchObject({ label: 'python:mine.Mine', metrics: { logLoss: { mean: null } } });
  cpSync(join(root, 'out'), moved, { recursive: true });
  rmSync(root, { recursive: true });
  expect(readFileSync(join(moved, 'study.json'), 'utf8')).not.toContain(root);
  const { versions } = JSON.parse(readFileSync(join(moved, 'record/manifest.json'), 'utf8'));
  expect(Object.keys(versions.python)).toEqual(expect.arrayContaining(['python', 'numpy', 'sklearn']));

  await expect(verify(moved)).rejects.toThrow('--allow-model');
  expect((await verify(moved, { allowModel: true, jobs: 1 })).differences).toEqual([]);
  expect(readdirSync(join(moved, 'record/inputs'))).toEqual(['depth.py', 'mine.py']);
  vi.stubEnv('AISBENCH_PYTHON', join(moved, 'absent'));
  await expect(verify(moved, { allowModel: true })).rejects.toThrow(/^python:mine.Mine: The interpreter/);
  vi.unstubAllEnvs();
  writeFileSync(join(moved, 'record/inputs/depth.py'), 'DEPTH = 1\n');
  expect((await verify(moved, { allowModel: true, jobs: 1 })).differences).toMatchObject([
    { kind: 'module', name: 'record/inputs/depth.py' },
    { kind: 'prediction', model: 'python:mine.Mine', dataset: 'iris' },
  ]);
});
