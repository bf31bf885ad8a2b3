import { UserError } from '../../core/errors.js';
import { closeFile, type OpenFile, peekAt, type TraceInput } from './files.js';
import { FORMAT_NAMES, type TraceFormat, type TraceOptions, traceOptionsOf } from './format-names.js';
import {
  callSource,
  FormatChooser,
  formatBySignature,
  linesWithContent,
  type Reading,
  type TrainedOn,
  withRememberedFields,
} from './formats.js';
import { splitNames } from './plain.js';
import { areCharacters } from './plain-layout.js';
import { type CallOrigin, type CallSink, type CallSource, type ProcessId, UNNAMED } from './sink.js';

/** How long to wait for a first call, behind whatever a program prints before it. */
const PATIENCE_LINES = 1_000;
const CONVINCING_CALLS = 10;
const SPELLINGS = [/^(?:[a-z_]|SYS_)\w+$/, /^\d+$/];

/** An input that is parsed as it arrives. */
export interface CallStream {
  format: TraceFormat;
  /** The name of the input that holds a process's calls. */
  fileOf(process: ProcessId | null): string;
  /** Of the call that is being reported: ask from within the sink. */
  origin(process: ProcessId): CallOrigin;
  /** Reports every call to `sink`, and pauses after each batch of lines. */
  feed(sink: CallSink): AsyncGenerator<void>;
}

/** Opens a file or `-`, reading no further than it takes to tell the format. */
export async function openCallStream(
  input: TraceInput,
  model: TrainedOn,
  given: TraceOptions = {},
): Promise<CallStream> {
  const options = { ...traceOptionsOf(given), model };
  const formats = new FormatChooser(options);
  const countKnown = knownCallCounter(model.symbols);
  const file = await peekAt(input, (seen) => {
    const lines = seen.flat();
    const signed = formatBySignature(lines, withRememberedFields(lines, options));
    // Lines of JSON may be the first output of a traced program, and a table starts at its header.
    if (signed ? signed !== 'json-lines' : options.traceFormat && options.traceFormat !== 'table') return true;
    return lines.length >= PATIENCE_LINES || countKnown(lines) >= (signed ? 1 : CONVINCING_CALLS);
  });
  let source: CallSource;
  try {
    const reading = formats.choose(file);
    await checkComparable(file, reading, model.symbols);
    return {
      format: reading.traceFormat,
      fileOf: (process) => file.files?.get(process ?? UNNAMED) ?? file.name,
      origin: (process) => source.origin(process),
      feed(sink) {
        source = callSource(file, sink, reading);
        return source.feed();
      },
    };
  } catch (error) {
    await closeFile(file);
    throw error;
  }
}

/** Refuses calls that are not written as the model's are: every one would raise an alert, or none would be found. */
async function checkComparable(file: OpenFile, reading: Reading, known: readonly string[]): Promise<void> {
  const calls = new Set<string>();
  async function* opening(): AsyncGenerator<string[]> {
    yield file.head;
  }
  const sink = { call: (_: ProcessId, name: string) => calls.add(name), end() {}, identify() {} };
  // The opening may end inside a record, and a real fault is met again in its turn.
  const trial = callSource({ ...file, batches: opening() }, sink, reading).feed();
  await trial.next().catch(() => {});
  const isAlike = (spelling: RegExp): boolean => [known[0], ...calls].every((call) => spelling.test(call));
  if (calls.size === 0 || known.some((call) => calls.has(call)) || SPELLINGS.some(isAlike)) return;
  const [first = ''] = linesWithContent(file.head);
  const found = `Read as ${FORMAT_NAMES[reading.traceFormat]}, it has "${[...calls][0].slice(0, 40)}", and starts with "${first.slice(0, 100)}".`;
  throw new UserError(`${file.name} holds none of the model's calls, such as "${known[0]}". ${found}`);
}

function knownCallCounter(known: readonly string[]): (lines: readonly string[]) => number {
  const calls = new Set(known);
  const byCharacter = areCharacters(known);
  const callsOf = (line: string): string[] => (byCharacter && !/\s/.test(line) ? [...line] : splitNames(line));
  return (lines) =>
    lines.flatMap((line) => callsOf(line.trim().slice(0, 1_000))).filter((call) => calls.has(call)).length;
}
