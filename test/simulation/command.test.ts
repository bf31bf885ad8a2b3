import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { simulate } from '../../src/simulation/simulate.js';
import { aisbench, scratchFolder } from '../support/cli.js';
import { command, commandJson } from '../support/command.js';

test('simulate prints the runs that the library gives', async () => {
  const printed = await commandJson(['simulate', 'whd-humoral:neutralizationRate=0.25', '--runs', '2', '--seed', '5']);
  expect(printed.runs).toEqual(simulate('whd-humoral:neutralizationRate=0.25', { runs: 2, seed: 5 }).runs);
  expect(printed.runs.map(({ seed, outcome }) => [seed, outcome.cleared])).toEqual([
    [5, false],
    [6, false],
  ]);
});

test('simulate --out writes the series, charts and a report', async () => {
  const folder = scratchFolder();
  expect((await command(['simulate', 'whd-ode', '--out', folder])).status).toBe(0);
  expect(readdirSync(folder)).toEqual(expect.arrayContaining(['series.csv', 'charts', 'report.html']));
});

test('simulate refuses to export several runs to one file', () => {
  const { status, stderr } = aisbench(['simulate', 'whd-dos', '--runs', '2', '--export', 'events.csv'], {
    cwd: scratchFolder(),
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/cannot be used with/)]);
});
