// What needs no Python. The rest is in test/system/python.test.ts.
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parseNamedParams } from '../../src/core/params.js';
import { parsePythonName } from '../../src/experiment/python/name.js';
import { runExperiment, train } from '../../src/index.js';
import { aisbench } from '../support/cli.js';

test('a Python model is named by its module and class, and its values may hold commas in brackets', () => {
  expect(parseNamedParams('python:a.b.C:layers=(50,20),weights={0:1,1:5},k=2')).toEqual({
    name: 'python:a.b.C',
    params: { layers: '(50,20)', weights: '{0:1,1:5}', k: '2' },
  });
  expect(parsePythonName('python:a.b.C')).toEqual({ folder: resolve('.'), module: 'a.b', name: 'C' });
  expect(parsePythonName('python:./own/a.py.C')).toEqual({ folder: resolve('own'), module: 'a', name: 'C' });
});

test.each(['python:SVC', 'python:mine.py', 'python:'])('%s is refused with the right form', async (name) => {
  await expect(runExperiment({ datasets: ['iris'], models: [name] })).rejects.toThrow('must be python:MODULE.CLASS');
});

test('a missing interpreter is named before any job runs', () => {
  const env = { ...process.env, AISBENCH_PYTHON: '/absent/python' };
  expect(aisbench(['compare', 'iris', '-m', 'knn', '-m', 'python:sklearn.svm.SVC'], { env })).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/\/absent\/python does not start.*AISBENCH_PYTHON/),
  });
});

test('null is refused for a model that is not in Python', async () => {
  const models = [{ name: 'knn', params: { k: null } }];
  await expect(runExperiment({ datasets: ['iris'], models })).rejects.toThrow('k needs a value');
});

test('train refuses a Python model', async () => {
  await expect(train('iris', { model: 'python:sklearn.svm.SVC' })).rejects.toThrow('a model file runs no code');
});
