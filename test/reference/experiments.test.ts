import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { selectEntries } from '../../src/data/catalog/fetch.js';
import { countJobs } from '../../src/experiment/plan.js';
import { planExperimentFile } from '../../src/experiment/spec-file.js';
import { aisbench } from '../support/cli.js';
import { referencePath } from '../support/reference.js';

const cache = mkdtempSync(join(tmpdir(), 'aisbench-'));

beforeAll(() => {
  process.env.AISBENCH_CACHE = cache;
  for (const mirror of ['data', 'cases/tables']) {
    expect(aisbench(['datasets', 'fetch', 'all', '--from', referencePath(mirror)]).status).toBe(0);
  }
  // The reference folder has nothing of these groups, so a table of the same layout stands in for one of each.
  for (const group of ['softlab', 'relink', 'eclipse']) {
    cpSync(referencePath('data/defects/nasa/CM1.arff'), join(cache, selectEntries([group])[0].path));
  }
  const [groovy, next] = selectEntries(['groovy-1_5_7', 'groovy-1_6_beta_1']).map(({ path }) => join(cache, path));
  cpSync(groovy, next);
  execFileSync(process.execPath, ['scripts/datasets/spam-mail.mjs']);
});

afterAll(() => rmSync(cache, { recursive: true, force: true }));

test.each(readdirSync('experiments').filter((name) => name.endsWith('.yaml')))(
  'experiments/%s passes every check',
  async (name) => {
    expect(countJobs(await planExperimentFile(join('experiments', name)))).toBeGreaterThan(1);
  },
);

test('experiments/arms-race.sh runs', () => {
  const output = execFileSync('sh', ['experiments/arms-race.sh', '--runs', '1', '--format', 'json'], {
    encoding: 'utf8',
  });
  expect(JSON.parse(output).runs).toHaveLength(7);
});
