/** The targets on large inputs. */
import { MODELS } from '../../dist/models/registry.js';
import type { Case, Reading } from '../case.js';
import { withPublicData } from '../inputs/reference.js';
import { type TableFormat, tableFile } from '../inputs/table-files.js';
import { traceFile } from '../inputs/trace-files.js';
import { sized } from '../options.js';
import { count, MEGABYTE, memory, quality, qualityOf, time, times } from '../page/figures.js';
import type { Reader } from '../probes/readers.js';
import { command, prepareWith, probe } from '../run/ours.js';
import { scratchPath, textFile } from '../run/scratch.js';
import { traceModelFile } from './commands.js';

const GIGABYTE = 1000 * MEGABYTE;
const peakOf = ({ peakBytes }: Reading): number => peakBytes ?? Number.NaN;

/** One standard error of an accuracy on 20,000 rows: a model that has stopped learning moves either way by chance. */
const CHANCE = 0.0035;

function largeFit(model: string): Case {
  const fit = (rows: number) =>
    probe(
      'syntheticTable',
      { kind: 'classifier', model, shape: { rows, width: 20, classes: 3 }, testRows: sized(20_000, 200) },
      80,
    );
  return {
    section: 'large',
    name: `${model} on 200,000 x 20`,
    target: {
      goal: '60 s, 1 GB, as accurate as on 5,000 rows',
      check: ({ ours, few }) => ({
        measured: `${time(ours.seconds)}, ${memory(ours.peakBytes)}, ${quality(ours)} against ${quality(few)}`,
        met: ours.seconds <= 60 && peakOf(ours) <= GIGABYTE && qualityOf(ours) >= qualityOf(few) - CHANCE,
      }),
    },
    measure: async () => ({ ours: await fit(sized(200_000, 400)), few: await fit(sized(5000, 100)) }),
  };
}

const CSV = { rows: sized(1_000_000, 2000), width: 20, classes: 2 };

/** Peak memory above an idle process, over the size of the values as 8-byte numbers. */
const timesTheSize = (reading: Reading): number =>
  (peakOf(reading) - (reading.idleBytes ?? 0)) / (8 * CSV.rows * CSV.width);

async function loadLarge(format: TableFormat, reader: Reader = 'table') {
  const files = { path: await tableFile(CSV, format), sample: await tableFile({ ...CSV, rows: 1000 }, format) };
  return probe('readFile', { reader, ...files }, 60);
}

const largeCsv: Case = {
  section: 'large',
  name: 'loading a 1,000,000 x 20 CSV',
  target: {
    goal: "at least 0.7x csv-parse's speed, within 3x its numeric size above an idle process",
    check({ ours, peer }) {
      const speed = peer.seconds / ours.seconds;
      const size = timesTheSize(ours);
      const measured = `${time(ours.seconds)}, ${times(speed)} its speed, ${times(size)} the size`;
      return { measured, met: speed >= 0.7 && size <= 3 };
    },
  },
  measure: async () => ({ ours: await loadLarge('csv'), peer: await loadLarge('csv', 'csv-parse') }),
};

const largeParquet: Case = {
  section: 'large',
  name: 'loading 1,000,000 x 20 from Parquet',
  target: {
    goal: 'at least 3x as fast as from CSV, within 3x its numeric size above an idle process',
    check({ ours, csv }) {
      const [speed, size] = [csv.seconds / ours.seconds, timesTheSize(ours)];
      const measured = `${time(ours.seconds)}, ${times(speed)} as fast, ${times(size)} the size`;
      return { measured, met: speed >= 3 && size <= 3 };
    },
  },
  measure: async () => ({ ours: await loadLarge('parquet'), csv: await loadLarge('csv') }),
};

const adfa: Case = {
  section: 'large',
  name: 'exact r-contiguous scoring of ADFA-LD',
  target: {
    goal: '20 s, 1 GB',
    check: ({ ours }) => ({
      measured: `${time(ours.seconds)}, ${memory(ours.peakBytes)}`,
      met: ours.seconds <= 20 && peakOf(ours) <= GIGABYTE,
    }),
  },
  measure: () =>
    withPublicData(['data', 'data/syscalls/ADFA-LD.tar.gz'], async ([from]) => {
      const env = { AISBENCH_CACHE: scratchPath('cache') };
      await prepareWith(['datasets', 'fetch', 'adfa-ld', '--from', from], env);
      const model = `r-contiguous:n=${sized(10, 2)},r=${sized(4, 2)}`;
      return { ours: await command(['detect', 'adfa-ld', '-m', model, '--jobs', 1], { cap: 60, env }) };
    }),
};

const plaid: Case = {
  section: 'large',
  name: 'fitting and scoring PLAID with repertoire',
  target: {
    goal: "at most 3x ngram's time, 1 GB",
    check: ({ ours, ngram }) => ({
      measured: `${time(ours.seconds)}, ${times(ours.seconds / ngram.seconds)}, ${memory(ours.peakBytes)}`,
      met: ours.seconds <= 3 * ngram.seconds && peakOf(ours) <= GIGABYTE,
    }),
  },
  measure: () =>
    withPublicData(
      ['train', 'normal', 'anomalous'].map((part) => `suites/traces/plaid/${part}.txt.gz`),
      async (files) => ({
        ours: await probe('publicTraces', { model: 'repertoire', files }, 60),
        ngram: await probe('publicTraces', { model: 'ngram', files }, 60),
      }),
    ),
};

const MONITORED = { traces: sized(2000, 4), length: 1000 };

const monitor: Case = {
  section: 'large',
  name: 'monitor on two million strace lines',
  target: {
    goal: '500,000 lines a second',
    check({ ours }) {
      const rate = (MONITORED.traces * MONITORED.length) / ours.seconds;
      return { measured: `${count(rate)} lines a second`, met: rate >= 500_000 };
    },
  },
  async measure() {
    const input = await traceFile(MONITORED, 'normal', 'strace');
    return { ours: await command(['monitor', await traceModelFile()], { cap: 40, input }) };
  },
};

/** A server that reads `files` numbered files, of which `different` differ. */
const readingFiles = (files: number, different = files) =>
  textFile(`${files}-of-${different}-paths.strace`, function* () {
    for (let file = 0; file < files; file++) {
      yield `7 ${1.8e9 + file / 1e3} openat(AT_FDCWD, "/var/spool/demo/${file % different}.job", O_RDONLY|O_CLOEXEC) = 3`;
      yield `7 ${1.8e9 + file / 1e3} read(3, "some text", 4096) = 9`;
      yield `7 ${1.8e9 + file / 1e3} close(3) = 0`;
    }
  });

const PATHS = sized(1_000_000, 1_000);

const millionPaths: Case = {
  section: 'large',
  name: 'monitor on a million different paths',
  target: {
    goal: '400,000 lines a second, in memory within 1.25x that of as many lines with 100 paths',
    check({ ours, few }) {
      const rate = (3 * PATHS) / ours.seconds;
      return {
        measured: `${count(rate)} lines a second, ${memory(ours.peakBytes)} against ${memory(few.peakBytes)}`,
        met: rate >= 400_000 && peakOf(ours) <= 1.25 * peakOf(few),
      };
    },
  },
  async measure() {
    const model = scratchPath('paths-model.json');
    await prepareWith(['train', await readingFiles(500), '-o', model]);
    const follow = async (different: number) =>
      command(['monitor', model], { cap: 60, input: await readingFiles(PATHS, different) });
    return { ours: await follow(PATHS), few: await follow(100) };
  },
};

const followEvents = (millions: number) => {
  const source = `whd-humoral:eventsPerGeneration=${sized(1000, 10)},generations=${millions * sized(1000, 10)}`;
  return command(['stream', source, '-m', 'online-bayes', '--jobs', 1], { cap: 120 });
};

const tenMillionEvents: Case = {
  section: 'large',
  name: 'ten million stream events',
  target: {
    goal: 'constant memory: within 1.25x that of one million',
    check: ({ ours, few }) => ({
      measured: `${time(ours.seconds)}, ${memory(ours.peakBytes)} against ${memory(few.peakBytes)}`,
      met: peakOf(ours) <= 1.25 * peakOf(few),
    }),
  },
  measure: async () => ({ ours: await followEvents(10), few: await followEvents(1) }),
};

export const LARGE_CASES: Case[] = [
  tenMillionEvents,
  largeCsv,
  largeParquet,
  adfa,
  plaid,
  monitor,
  millionPaths,
  ...MODELS.filter(({ kind }) => kind === 'classifier').map(({ definition }) => largeFit(definition.name)),
];
