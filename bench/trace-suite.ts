/** The labelled sets of traces that the manual's figures come from. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TraceSet } from '../src/core/traces.js';
import { loadTraceTask, readTraces, type TraceTaskFiles } from '../src/data/traces/read.js';
import { referencePath } from './quality/section.js';
import { prepared } from './run/scratch.js';

export type Trace = string[];

export interface LabelledTraces {
  self: Trace[];
  normal: Trace[];
  anomalous: Trace[];
}

export const spelledOut = ({ symbols, traces }: TraceSet): Trace[] =>
  traces.map((trace) => Array.from(trace, (call) => symbols[call]));

async function load(files: TraceTaskFiles): Promise<LabelledTraces> {
  const { self, test, labels } = await loadTraceTask(files);
  const tests = spelledOut(test);
  const [normal, anomalous] = [0, 1].map((label) => tests.filter((_, at) => labels[at] === label));
  return { self: spelledOut(self), normal, anomalous };
}

const inThree = (...[self, normal, anomalous]: string[]) =>
  load({ self: [self], normal: [normal], anomalous: [anomalous] });

const syscalls = (path: string): string => referencePath(`data/syscalls/${path}`);

export const suite =
  (name: string, folder = 'traces') =>
  () =>
    inThree(
      ...['train', 'normal', 'anomalous'].map((part) => referencePath(`suites/${folder}/${name}/${part}.txt.gz`)),
    );

const sendmail = (part: number) => () => {
  const file = (ending: string) => syscalls(`snd-cert/snd-cert.${ending}`);
  return load({ self: [file('train')], test: file(`${part}.test`), labels: file(`${part}.labels`) });
};

async function adfa(): Promise<LabelledTraces> {
  const folder = await prepared('adfa-ld', async (path) => {
    await mkdir(path);
    execFileSync('tar', ['-xzf', syscalls('ADFA-LD.tar.gz'), '-C', path]);
  });
  return inThree(...['Training', 'Validation', 'Attack'].map((part) => join(folder, `ADFA-LD/${part}_Data_Master`)));
}

const tar = () =>
  inThree(
    ...['self', 'normal', 'anomalous'].map((part) =>
      fileURLToPath(new URL(`../datasets/traces/${part}.txt`, import.meta.url)),
    ),
  );

export const TRACE_SETS = {
  PLAID: suite('plaid'),
  HDFS: suite('hdfs'),
  'ADFA-LD': adfa,
  'snd-cert 1': sendmail(1),
  'snd-cert 2': sendmail(2),
  'snd-cert 3': sendmail(3),
  'tar-traces': tar,
};

/** For reporting only. */
export const CHECK_TRACE_SETS = {
  FHIDS: suite('fhids', 'check/traces'),
  OpenStack: suite('openstack', 'check/traces'),
};

export const languages = () =>
  inThree(...['english.train', 'english.test', 'tagalog.test'].map((file) => referencePath(`data/languages/${file}`)));

/** Whether a test trace had no part in the design. `at` is its place among those with its label. */
export const IS_REPORTED: Record<string, (trace: Trace, at: number) => boolean> = {
  PLAID: (_, at) => at % 2 === 1,
  HDFS: (_, at) => at % 2 === 1,
  'ADFA-LD': (trace) => createHash('sha256').update(trace.join(' ')).digest()[0] % 2 === 1,
};

export const UNM_PROGRAMS = ['lpr', 'login', 'ps', 'inetd'];

/** Three folds, each testing every third normal process. */
export async function unmFolds(program: string): Promise<LabelledTraces[]> {
  const read = async (part: string) => spelledOut(await readTraces(syscalls(`unm/${program}/${part}`)));
  const [all, anomalous] = [await read('normal'), await read('intrusion')];
  return [0, 1, 2].map((fold) => ({
    self: all.filter((_, at) => at % 3 !== fold),
    normal: all.filter((_, at) => at % 3 === fold),
    anomalous,
  }));
}
