import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFile, scratchFolder } from '../support/cli.js';
import { command, commandJson } from '../support/command.js';

async function cluster(...args) {
  const { status, stdout, stderr } = await command(['cluster', ...args]);
  if (status !== 0) throw new Error(stderr);
  return { stdout, stderr };
}

const twoGroups = (labelOf) =>
  Array.from(
    { length: 30 },
    (_, row) => `${(row < 20 ? 0 : 50) + (row % 7) / 3},${(row % 5) / 4 + (row < 20 ? 0 : 9)}${labelOf(row)}`,
  ).join('\n');

test('on iris it sets setosa apart, and reports the tree, the compression and the agreement', async () => {
  const { stdout } = await cluster('iris');
  expect(stdout).toContain('iris: 2 clusters by ainet');
  for (const text of ['Compression rate', 'Adjusted Rand index', 'between clusters', '1-50', '51-150'])
    expect(stdout).toContain(text);
  expect((await cluster('iris', '--format', 'md')).stdout).toMatch(/\| Purity +\| +66\.7%/);
  expect((await cluster('iris', '--format', 'latex')).stdout).toContain('66.7\\%');
});

test('without a label column every column is a feature', async () => {
  const file = scratchFile('points.csv', `x,y\n${twoGroups(() => '')}`);
  const found = JSON.parse((await cluster(file, '--format', 'json')).stdout);
  expect(found.features).toEqual(['x', 'y']);
  expect(found.clusters.map(({ rows }) => rows)).toEqual([20, 10]);
  expect(found.agreement).toBeUndefined();
});

test('report rebuilds the folder of a clustering', async () => {
  const out = scratchFolder();
  const found = await commandJson(['cluster', 'iris', '--out', out]);
  expect(await commandJson(['report', out])).toEqual(found);
});

test('a row without a label keeps its place', async () => {
  const file = scratchFile('some.csv', `x,y,class\n${twoGroups((row) => (row === 3 ? ',' : `,${'ab'[row % 2]}`))}`);
  const { stdout, stderr } = await cluster(file, '--format', 'csv');
  expect(stdout.trim().split('\n')).toHaveLength(31);
  expect(stdout).toContain('row,cluster\n1,0\n');
  expect(stdout).toContain('\n20,0\n21,1\n');
  expect(stderr).toContain('agreement with it is not measured');
});

test('--out draws the tree and writes the tables, with names kept as text', { timeout: 60_000 }, async () => {
  const folder = scratchFolder();
  await cluster(scratchFile('points.csv', `<b>x,=z\n${twoGroups(() => '')}`), '--out', folder);
  const read = (path) => readFileSync(join(folder, path), 'utf8');
  const { tree } = JSON.parse(read('results.json'));
  expect(read('charts/network.svg').match(/<line[^>]*stroke-dasharray/g)).toHaveLength(1);
  expect(read('tables/tree.csv').trim().split('\n')).toHaveLength(tree.length + 1);
  expect(read('tables/cells.csv')).toContain("cell,cluster,rows,<b>x,'=z\n");
  expect(read('report.html')).toContain('&lt;b&gt;x');
});

test.each([
  [['-m', 'aynet'], 'Did you mean "ainet"?'],
  [['-m', 'ainet', '-m', 'ainet'], 'one model'],
  [['-m', 'ainet:clusters=0'], 'ainet clusters'],
])('%j is refused', async (args, message) => {
  await expect(cluster('iris', ...args)).rejects.toThrow(message);
});
