import { expect, test } from 'vitest';
import { readTraces } from '../../src/data/traces/read.js';
import { traceRepertoire } from '../../src/models/repertoire/trace-detector/repertoire.js';
import { aisbench } from '../support/cli.js';
import { referencePath } from '../support/reference.js';
import { saved, spelledOut } from '../support/traces.js';

const read = async (path) => spelledOut(await readTraces(referencePath(`cases/${path}`)));
const FOUR = 'openat read close execve';

test.each([
  ['recorders/tracee-table.txt', [FOUR, FOUR, FOUR]],
  ['recorders/tracee-epilogue.txt', [FOUR]],
  ['recorders/tracee-container.txt', [FOUR, FOUR]],
  ['recorders/tracee-v1beta1.jsonl', [FOUR, FOUR]],
  ['recorders/ftrace.txt', ['openat read close exit_group']],
  ['recorders/lidds2019', [FOUR]],
  ['recorders/lidds2021', [FOUR]],
  ['traces/tracee.jsonl', ['openat read close']],
  ['traces/time-pid-call.csv', ['openat read close', 'execve']],
  ['traces/bpftrace.txt', ['openat read close', 'read']],
  ['traces/id-events.txt', ['5 5 22 11 9', '5 22 5 11 9 26', '5 5 22 11 9']],
  ['traces/ltrace-S.txt', ['SYS_openat SYS_execve strlen SYS_close']],
])('%s holds %j', async (path, traces) => {
  expect(await read(path)).toEqual(traces);
});

test.each([
  ['recorders/call-a-line.txt', [300]],
  ['recorders/perf-paren.txt', [8, 3]],
  ['traces/sysdig.txt', [15]],
  ['traces/audit-pid-reused.log', [10, 10, 10]],
  ['traces/audit-two-hosts.log', [10, 10]],
])('%s holds traces of %j calls', async (path, lengths) => {
  expect((await read(path)).map((trace) => trace.split(' ').length)).toEqual(lengths);
});

test.each([
  ['traces/daemon-train.st', 'traces/daemon-new.st', /never seen: fork execve socket connect dup2 chmod unlink/],
  ['traces/audit-named.log', 'traces/audit-raw.log', /^$/],
])('trained on %s, the monitor says of %s: %s', async (normal, watched, alerts) => {
  const model = await saved(traceRepertoire().fit(await readTraces(referencePath(`cases/${normal}`))));
  const { status, stdout } = aisbench(['monitor', model, referencePath(`cases/${watched}`)]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(alerts)]);
});

test("a backup's new program raises an alert that names it, and a late signal raises none", async () => {
  const backup = (name) => referencePath(`cases/recorders/backup/${name}`);
  const model = await saved(traceRepertoire().fit(await readTraces(backup('train'))));
  const { stdout } = aisbench(['monitor', model, backup('new-program.gz')]);
  expect([stdout.match(/^ALERT/gm).length, stdout]).toEqual([
    1,
    expect.stringContaining('a call to run /usr/bin/base64'),
  ]);
  expect(aisbench(['monitor', model, backup('late-signal.gz')])).toMatchObject({ status: 0, stdout: '' });
});
