import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { airs2, loadTable } from '../../src/index.js';
import { aisbench, aisbenchJson, scratchFile, scratchFolder } from '../support/cli.js';
import { command, commandJson } from '../support/command.js';
import { csvOf, mixedRows, someTraces } from '../support/samples.js';

async function train(...args) {
  const path = join(scratchFolder(), 'model.json');
  const { status, stderr } = await command(['train', ...args, '-o', path]);
  expect(status, stderr).toBe(0);
  return path;
}

const modules = () => scratchFile('modules.csv', csvOf(mixedRows(100, 1)));

test('a trained model predicts exactly as the library does', async () => {
  const iris = await loadTable('iris');
  const answers = await commandJson([
    'predict',
    await train('iris', '-m', 'airs2', '--seed', '4'),
    'datasets/iris.csv',
  ]);
  expect(answers.map(({ scores }) => Object.values(scores))).toEqual(airs2().fit(iris, { seed: 4 }).score(iris));
});

test('predict matches columns by name, keeps identifiers as text, and takes unseen categories', async () => {
  const input = 'Kind;file;LOC;depth\nparser;=cmd();170;3,1\nnovel;007;95;0,1\nmodel;-1.5;90;0,2\n';
  const rows = parse(aisbench(['predict', await train(modules(), '-m', 'knn'), '-'], { input }).stdout, {
    columns: true,
  });
  expect(rows.map(({ file, prediction }) => [file, prediction])).toEqual([
    ["'=cmd()", 'bug'],
    ['007', 'clean'],
    ['-1.5', 'clean'],
  ]);
});

test('a row is explained by the cells that fired', async () => {
  const model = await train(modules(), '-m', 'airs2:k=3');
  const [{ cells }] = aisbenchJson(['predict', model, '--explain'], { input: 'loc,depth,kind\n170,3,parser\n' });
  expect(cells.map((cell) => cell.class)).toEqual(['bug', 'bug', 'bug']);
  expect(Object.keys(cells[0].at)).toEqual(['loc', 'depth', 'kind']);
});

test("a detector trains on a labelled table's normal rows", async () => {
  const answers = aisbenchJson(['predict', await train(modules(), '-m', 'knn', '--detector')], {
    input: 'loc,depth,kind\n170,3,parser\n100,0,model\n',
  });
  expect(answers.map(({ prediction }) => prediction)).toEqual(['anomalous', 'normal']);
});

test('traces are recognised from their content, for a name that tables use too', async () => {
  const lines = someTraces(40, 1).map((calls) => calls.join(' '));
  const model = await train(scratchFile('normal.txt', lines.join('\n')), '-m', 'repertoire');
  const answers = await commandJson([
    'predict',
    model,
    scratchFile('new.txt', `${lines[0]}\n${'ptrace execve socket '.repeat(8)}\n`),
  ]);
  expect(answers.map(({ prediction }) => prediction)).toEqual(['normal', 'anomalous']);
});

test('train replaces an earlier model but not any other file', async () => {
  expect((await command(['train', 'iris', '-m', 'knn', '-o', await train('iris', '-m', 'majority')])).status).toBe(0);
  const data = modules();
  const before = readFileSync(data, 'utf8');
  expect(await command(['train', data, '-m', 'knn', '-o', data])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--force'),
  });
  expect(readFileSync(data, 'utf8')).toBe(before);
});

test('a column that the model needs is asked for by name', async () => {
  const run = aisbench(['predict', await train(modules(), '-m', 'knn')], { input: 'loc,kind\n1,model\n' });
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('"depth"') });
});

test('the default model trains on a table of the catalog', async () => {
  expect((await commandJson(['predict', await train('iris'), 'iris']))[0].prediction).toBe('setosa');
});

test('a table is not taken for traces, and a few traces get a note', async () => {
  const model = join(scratchFolder(), 'model.json');
  const traces = scratchFile('few.txt', 'open read read close\nopen write close\n');
  expect((await command(['train', traces, '-m', 'stide:n=2', '-o', model])).stderr).toContain('only a rough guess');
  for (const args of [
    ['train', 'datasets/iris.csv', '-m', 'stide', '-o', model],
    ['train', 'iris', '-m', 'stide', '-o', model],
    ['predict', model, 'datasets/iris.csv'],
    ['monitor', model, 'datasets/iris.csv'],
  ]) {
    expect(await command(args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('a table, where traces are'),
    });
  }
});

test('--top gives the riskiest rows in order, and with --effort the riskiest for each line', async () => {
  const data = modules();
  const model = await train(data, '-m', 'logistic');
  const sizes = parse(readFileSync(data), { columns: true }).map(({ loc }) => Number(loc));
  const all = (await commandJson(['predict', model, data])).map(({ scores }, at) => ({
    row: at + 1,
    risk: scores.bug,
  }));
  const top = async (...args) =>
    (await commandJson(['predict', model, data, '--top', '5', ...args])).map(({ identifiers }) =>
      Number(identifiers.row),
    );
  const best = (riskOf) =>
    all
      .toSorted((a, b) => riskOf(b) - riskOf(a))
      .slice(0, 5)
      .map(({ row }) => row);
  expect(await top()).toEqual(best(({ risk }) => risk));
  expect(await top('--effort', 'loc')).toEqual(best(({ risk, row }) => risk / (sizes[row - 1] || 1)));
});
