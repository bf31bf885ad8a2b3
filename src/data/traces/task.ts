import { basename } from 'node:path';
import { UserError } from '../../core/errors.js';
import { checkLimit } from '../../core/limits.js';
import { selectTraces, type TraceSet, type TraceTask } from '../../core/traces.js';
import { inputName, readAllLines } from '../input.js';
import { TraceCollector } from './collector.js';
import { type TraceOptions, traceOptionsOf } from './format-names.js';
import { linesWithContent } from './formats.js';
import { readTraceLabels } from './labels.js';
import { splitNames } from './plain.js';
import { TraceReader } from './reader.js';
import { joinTraces } from './trace-set.js';
import { type TraceUnit, unitsOf } from './units.js';

/**
 * Test traces come either as `normal` and `anomalous` paths, or as a `test` file with a `labels` file. Without `normal`,
 * every third self run is held out in its place.
 */
export interface TraceTaskFiles extends TraceOptions {
  name?: string;
  self: readonly string[];
  normal?: readonly string[];
  anomalous?: readonly string[];
  test?: string;
  labels?: string;
  /** A file that lists every call that can occur. */
  alphabet?: string;
  by?: TraceUnit;
}

/** Reads the normal traces to fit on and the labelled traces to test on. */
export async function loadTraceTask(files: TraceTaskFiles): Promise<TraceTask> {
  const readTests = testReader(files);
  const reader = readerFor(files);
  const [selfTraces, testTraces] = [new TraceCollector(), new TraceCollector()];
  await reader.readInto(selfTraces, files.self);
  const labels = await readTests(reader, testTraces);
  const [self, test] = [selfTraces.toSet(reader.layout), testTraces.toSet(reader.layout)];
  const known = new Set(self.symbols);
  if (!test.symbols.some((call) => known.has(call))) {
    throw new UserError(
      `The test traces share no call with the self traces: they have ${examples(test)}, and self has ${examples(self)}. Write both in the same way.`,
    );
  }
  const alphabet = await readAlphabet(files.alphabet, reader, [...self.symbols, ...test.symbols]);
  const task = { name: files.name ?? basename(files.test ?? files.self[0]), self, test, labels, alphabet, notes: [] };
  return files.test === undefined && !files.normal?.length ? holdOutNormal(task, files.by) : task;
}

/** Reads the normal traces to fit on, and their alphabet. */
export async function loadSelfTraces(
  files: Pick<TraceTaskFiles, 'self' | 'alphabet' | keyof TraceOptions>,
): Promise<Pick<TraceTask, 'self' | 'alphabet'>> {
  const [reader, traces] = [readerFor(files), new TraceCollector()];
  await reader.readInto(traces, files.self);
  const self = traces.toSet(reader.layout);
  return { self, alphabet: await readAlphabet(files.alphabet, reader, self.symbols) };
}

const readerFor = (options: TraceOptions): TraceReader => new TraceReader(traceOptionsOf(options));

function holdOutNormal({ self, test, ...task }: TraceTask, by: TraceUnit = 'trace'): TraceTask {
  // The processes of one run are alike, so whole runs are held out wherever there are enough.
  const unit = by === 'trace' && unitsOf(self, 'run').names.length >= 3 ? 'run' : by;
  const units = unitsOf(self, unit);
  if (units.names.length < 3)
    throw new UserError(`There are too few self ${unit}s to hold some out. Give more, or --normal.`);
  const part = (isHeld: boolean): TraceSet =>
    selectTraces(
      self,
      [...self.traces.keys()].filter((index) => (units.of[index] % 3 === 2) === isHeld),
    );
  const held = part(true);
  return {
    ...task,
    self: part(false),
    test: joinTraces(held, test),
    labels: new Int32Array(held.traces.length + test.traces.length).fill(1, held.traces.length),
    notes: [
      `No normal test traces were given, so every third self ${units.names.length < self.traces.length ? unit : 'trace'} is held out: ${held.traces.length} traces.`,
    ],
  };
}

const examples = ({ symbols }: TraceSet): string =>
  symbols
    .slice(0, 3)
    .map((call) => `"${call.slice(0, 20)}"`)
    .join(', ');

function testReader({
  normal = [],
  anomalous = [],
  test,
  labels,
}: TraceTaskFiles): (reader: TraceReader, traces: TraceCollector) => Promise<Int32Array> {
  if (test !== undefined && labels !== undefined && normal.length + anomalous.length === 0) {
    return async (reader, traces) => {
      await reader.readInto(traces, [test]);
      return readTraceLabels(labels, traces.count);
    };
  }
  if (test === undefined && labels === undefined && anomalous.length > 0) {
    return async (reader, traces) => {
      if (normal.length > 0) await reader.readInto(traces, normal);
      const normalCount = traces.count;
      await reader.readInto(traces, anomalous);
      return new Int32Array(traces.count).fill(1, normalCount);
    };
  }
  throw new UserError('Give the test traces either as --normal and --anomalous, or as --test and --labels.');
}

async function readAlphabet(path: string | undefined, reader: TraceReader, calls: readonly string[]) {
  if (path === undefined) return undefined;
  const text = linesWithContent(await readAllLines(path, 'an alphabet')).join(' ');
  const alphabet = new Set(
    reader.layout.plain === 'characters' ? text.replace(/\s/g, '').normalize() : splitNames(text),
  );
  checkLimit('alphabet', alphabet.size, `calls in ${inputName(path)}`);
  const missing = calls.find((call) => !alphabet.has(call));
  if (missing !== undefined) {
    throw new UserError(
      `${inputName(path)} lacks "${missing}", which the traces hold. Add it, or declare no alphabet.`,
    );
  }
  return [...alphabet];
}
