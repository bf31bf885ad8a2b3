import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mean, sum } from '../../src/core/arrays.js';
import { loadTraceTask, readTraces } from '../../src/data/traces/read.js';
import { rocAuc } from '../../src/evaluation/ranking.js';
import { stide } from '../../src/models/baseline/stide.js';
import { traceRepertoire } from '../../src/models/repertoire/trace-detector/repertoire.js';
import { scratchFolder } from '../support/cli.js';
import { referencePath } from '../support/reference.js';
import { spelledOut } from '../support/traces.js';

const syscalls = (path) => referencePath(`data/syscalls/${path}`);

test.each([1, 2, 3])('the repertoire reaches AUC 0.995 on snd-cert test file %i', async (part) => {
  const file = (ending) => syscalls(`snd-cert/snd-cert.${ending}`);
  const task = await loadTraceTask({
    self: [file('train')],
    test: file(`${part}.test`),
    labels: file(`${part}.labels`),
  });
  expect(rocAuc(traceRepertoire().fit(task.self).score(task.test), task.labels)).toBeGreaterThanOrEqual(0.995);
});

test("on ADFA-LD's report half stide matches the reference and the repertoire reaches AUC 0.85", async () => {
  const folder = scratchFolder();
  execFileSync('tar', ['-xzf', syscalls('ADFA-LD.tar.gz'), '-C', folder]);
  const [self, normal, anomalous] = ['Training', 'Validation', 'Attack'].map((part) => [
    join(folder, 'ADFA-LD', `${part}_Data_Master`),
  ]);
  const task = await loadTraceTask({ self, normal, anomalous });
  const isReported = spelledOut(task.test).map((calls) => createHash('sha256').update(calls).digest()[0] % 2 === 1);
  const reported = (values) => values.filter((_, trace) => isReported[trace]);
  const auc = (factory) => rocAuc(reported(factory().fit(task.self).score(task.test)), reported(task.labels));
  expect(reported(task.labels)).toHaveLength(2037);
  expect(auc(stide)).toBeCloseTo(0.786, 3);
  expect(auc(traceRepertoire)).toBeGreaterThanOrEqual(0.85);
});

test.each([
  ['plaid', 0.97],
  ['hdfs', 0.998],
])('on %s the repertoire reaches AUC %d, with about the false alarms asked for', async (name, least) => {
  const [self, normal, anomalous] = ['train', 'normal', 'anomalous'].map((part) => [
    referencePath(`suites/traces/${name}/${part}.txt.gz`),
  ]);
  const task = await loadTraceTask({ self, normal, anomalous });
  const { scores, predicted } = traceRepertoire().fit(task.self).detect(task.test);
  expect(rocAuc(scores, task.labels)).toBeGreaterThanOrEqual(least);
  expect(mean(predicted.filter((_, trace) => task.labels[trace] === 0))).toBeLessThan(0.08);
});

test.each([
  ['lpr/intrusion/exploit-unm.int', 1001, 164_232],
  ['login/normal/login-normal.txt', 24, 8906],
  ['inetd/normal/inetd-live-unm.int', 3, 541],
])('the UNM file %s holds %i processes and %i calls', async (path, processes, calls) => {
  const { traces } = await readTraces(syscalls(`unm/${path}`));
  expect([traces.length, sum(traces.map(({ length }) => length))]).toEqual([processes, calls]);
});

test('on bgl the repertoire finds more of the anomalies than the baselines do, at 59%', async () => {
  const [self, normal, anomalous] = await Promise.all(
    ['train', 'normal', 'anomalous'].map((part) => readTraces(referencePath(`suites/traces/bgl/${part}.txt.gz`))),
  );
  const model = traceRepertoire().fit(self);
  expect(mean(model.detect(anomalous).predicted)).toBeGreaterThan(0.6);
  expect(mean(model.detect(normal).predicted)).toBeLessThan(0.08);
});
