import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';

function projectWith(name, code) {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve('.'), join(folder, 'node_modules/aisbench'));
  writeFileSync(join(folder, name), code);
  return folder;
}

const run = (cwd, file) => execFileSync(process.execPath, [file], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();

test('the three entry points share one copy of each class', () => {
  const folder = projectWith(
    'use.mjs',
    `import * as all from 'aisbench';
    import * as models from 'aisbench/models';
    import * as parts from 'aisbench/parts';
    const model = all.defineClassifier({
      name: 'probe', summary: '', citation: '', params: {}, space: { scale: 'none', nominal: 'codes' },
      fit: (rows, params, random) => { console.log(random instanceof parts.Random); return {}; },
      scorer: () => () => new Float64Array(2),
    });
    model().fit([[1], [2]], ['a', 'b']);
    console.log(Object.keys(models).every((name) => models[name] === all[name]));`,
  );
  expect(run(folder, 'use.mjs')).toBe('true\ntrue');
});

test("a user's CommonJS bundle runs a study and draws its report", async () => {
  const folder = projectWith(
    'use.cjs',
    `const { knn, runExperiment } = require('aisbench');
    console.log(knn({ k: 1 }).fit([[1], [9]], ['low', 'high']).predict([[8]])[0]);
    runExperiment({ datasets: ['iris'], models: ['knn'], protocol: { folds: 2 } }, { out: 'out' }).then(
      ({ jobs }) => console.log(jobs.failed),
      ({ message }) => console.log(message),
    );`,
  );
  const outfile = join(folder, 'bundled.cjs');
  await build({ entryPoints: [join(folder, 'use.cjs')], outfile, bundle: true, platform: 'node', logLevel: 'error' });
  expect(run(folder, outfile)).toBe('high\n0');
  expect(existsSync(join(folder, 'out/report.html'))).toBe(true);

  rmSync(join(folder, 'node_modules'), { recursive: true });
  expect(run(folder, outfile)).toMatch(/^high\n.*Install aisbench beside the program/);
});
