import type { Command } from 'commander';
import { UserError } from '../../core/errors.js';
import { counted } from '../../core/phrases.js';
import { readTraces } from '../../data/traces/read.js';
import { trainingNotes } from '../../tasks/traces/notes.js';
import { save } from '../../training/model-file.js';
import { type AcceptedAlert, readAlerts } from '../alert-output.js';
import { addModelOutput, checkModelOutput, type ModelOutput } from '../model-output.js';
import { repeatableOption, seedOption } from '../options.js';
import { allowModelOption, loadSaved } from '../saved-model.js';
import { note } from '../terminal.js';
import { addTraceOptions, type TraceOptions, traceOptionsOf } from '../trace-options.js';

interface Flags extends ModelOutput, TraceOptions {
  alerts?: string;
  incident?: string[];
  allowModel?: string;
  seed: number;
}

const EXAMPLES = `
Examples:
  aisbench tolerate tar.json more-runs/ -o tar.json
  aisbench tolerate tar.json --alerts alerts.jsonl --incident 2,5 -o tar.json`;

export function register(program: Command): void {
  const command = program
    .command('tolerate')
    .description('add normal runs, or accepted alerts, to a saved trace detector')
    .argument('<model>', 'a trace detector from aisbench train')
    .argument('[traces...]', 'files or folders of normal traces')
    .option('--alerts <file>', 'alerts to accept, from monitor --format jsonl; - for standard input')
    .addOption(repeatableOption('--incident <numbers>', 'accept only these incidents, separated by commas'))
    .addOption(allowModelOption())
    .addOption(seedOption())
    .addHelpText('after', EXAMPLES);
  addTraceOptions(addModelOutput(command)).action(async (path: string, sources: string[], flags: Flags) => {
    if (sources.length === 0 && flags.alerts === undefined) throw new UserError('Give normal traces, or --alerts.');
    checkModelOutput(flags);
    const alerts = await acceptedAlerts(flags);
    const model = await loadSaved(path, flags);
    if (model.kind !== 'trace-detector') {
      throw new UserError(`${path} was trained on a table, and tolerate adds traces. Train it again on all the rows.`);
    }
    const traces = sources.length > 0 ? await readTraces(sources, model, traceOptionsOf(flags)) : undefined;
    const tolerant = model.tolerate({ traces, alerts }, { seed: flags.seed });
    const added = `Added ${counted(traces?.traces.length ?? 0, 'trace')} and ${counted(alerts.length, 'alert')}.`;
    note([added, ...trainingNotes(tolerant)].join('\n  '));
    await save(tolerant, flags.output);
    note(`Saved ${tolerant.snapshot.name} to ${flags.output}.`);
  });
}

async function acceptedAlerts({ alerts: path, incident }: Flags): Promise<AcceptedAlert[]> {
  const alerts = path === undefined ? [] : await readAlerts(path);
  if (incident === undefined) return alerts;
  const wanted = incident.flatMap((numbers) => numbers.split(',')).map((number) => number.trim());
  const absent = wanted.find((number) => !alerts.some((alert) => String(alert.incident) === number));
  if (absent !== undefined) throw new UserError(`There is no incident ${absent} in the file of --alerts.`);
  return alerts.filter((alert) => wanted.includes(String(alert.incident)));
}
