import { fstatSync, statSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { UserError } from '../../core/errors.js';
import { inputName } from '../../data/input.js';
import { filesAt, type TraceInput } from '../../data/traces/files.js';
import { type CallStream, openCallStream } from '../../data/traces/follow.js';
import { type TraceOptions, traceOptionsOf } from '../../data/traces/format-names.js';
import { unitOf } from '../../data/traces/formats.js';
import { joinProcessFiles } from '../../data/traces/process-files.js';
import { Monitor } from '../../estimators/traces/monitor.js';
import { driftOfAlerts } from '../../tasks/traces/notes.js';
import { ALERT_WRITERS } from '../alert-output.js';
import { allowModelOption, loadSaved } from '../saved-model.js';
import { inputOrPipe, note, print } from '../terminal.js';
import { addTraceOptions } from '../trace-options.js';

interface Flags extends TraceOptions {
  format: keyof typeof ALERT_WRITERS;
  allowModel?: string;
}

export function register(program: Command): void {
  const command = program
    .command('monitor')
    .description('raise alerts on anomalous calls as they arrive')
    .argument('<model>', 'a trace detector from aisbench train')
    .argument('[trace]', 'a trace file or folder; standard input if left out or -')
    .addOption(
      new Option('--format <format>', 'text (or table), or JSON Lines (jsonl or json) with one alert a line')
        .choices(Object.keys(ALERT_WRITERS))
        .default('text'),
    )
    .addOption(allowModelOption())
    .addHelpText('after', '\nExample:\n  strace -f -tt tar -cf a.tar docs 2>&1 | aisbench monitor tar.json');
  addTraceOptions(command).action((path: string, source: string | undefined, flags: Flags) =>
    monitorInput(path, inputOrPipe(source), flags),
  );
}

/** On a live input, an alert waits one or two of these intervals for the calls that follow it. */
const TICK_MILLISECONDS = 200;

async function monitorInput(path: string, source: string, flags: Flags): Promise<void> {
  const model = await loadSaved(path, flags);
  const write = ALERT_WRITERS[flags.format];
  if (model.kind !== 'trace-detector') {
    throw new UserError(`${path} was trained on a table, and monitor follows traces. Use aisbench predict.`);
  }
  const driftNote = driftOfAlerts(model, path);
  let stream: CallStream;
  let [hasPids, unprinted, isDriftNoted] = [false, '', false];
  const monitor = new Monitor(model, ({ process, ...alert }) => {
    unprinted += `${write({ pid: hasPids ? process : null, file: stream.fileOf(process), ...alert })}\n`;
  });
  async function printAfter(step: () => void = () => {}): Promise<void> {
    step();
    const text = unprinted;
    unprinted = '';
    if (text !== '') await print(text);
    if (monitor.hasDrifted && !isDriftNoted) note(driftNote);
    isDriftNoted = monitor.hasDrifted;
  }
  const finish = () => printAfter(() => monitor.finish());
  async function interrupt(signal: NodeJS.Signals): Promise<void> {
    await finish();
    noteTotals(monitor);
    process.kill(process.pid, signal);
  }
  const follow = async (input: TraceInput): Promise<void> => {
    stream = await openCallStream(input, model, traceOptionsOf(flags));
    hasPids = unitOf(stream.format) === 'pid';
    // Where a line is a whole trace, its text says nothing about one call.
    monitor.originOf = (process) => (hasPids ? stream.origin(process) : { line: stream.origin(process).line });
    const isLive = typeof input === 'string' && !(input === '-' ? fstatSync(0) : statSync(input)).isFile();
    const clock = isLive ? setInterval(() => printAfter(() => monitor.tick()), TICK_MILLISECONDS) : undefined;
    try {
      for await (const _ of stream.feed(monitor)) await printAfter();
    } finally {
      clearInterval(clock);
      await finish();
    }
  };
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    for (const input of await joinProcessFiles(await filesAt(source))) await follow(input);
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
  if (monitor.counts.calls === 0)
    throw new UserError(`${inputName(source)}: no calls found. strace writes them to standard error: add 2>&1.`);
  noteTotals(monitor);
}

function noteTotals({ counts: { calls, processes, alerts, alertedProcesses } }: Monitor): void {
  note(`Calls: ${calls}. Processes: ${processes}. Alerts: ${alerts}, in ${alertedProcesses} of the processes.`);
}
