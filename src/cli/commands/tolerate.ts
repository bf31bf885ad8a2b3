import type { Command } from 'commander';
import { UserError } from '../../core/errors.js';
import { counted } from '../../core/phrases.js';
import type { TraceSet } from '../../core/traces.js';
import { type TraceOptions, traceOptionsOf } from '../../data/traces/format-names.js';
import { readTraces } from '../../data/traces/read.js';
import { trainingNotes } from '../../tasks/traces/notes.js';
import { updateModel } from '../../training/update-model.js';
import { alertsOfIncident, type LoggedAlert, readAlerts } from '../alert-output.js';
import { addModelOutput, checkModelOutput, type ModelOutput } from '../model-output.js';
import { repeatableOption, seedOption } from '../options.js';
import { allowModelOption, loadSaved } from '../saved-model.js';
import { note } from '../terminal.js';
import { addTraceOptions } from '../trace-options.js';

interface Flags extends ModelOutput, TraceOptions {
  alerts?: string;
  incident?: string[];
  allowModel?: string;
  seed: number;
}

const EXAMPLES = `
Examples:
  aisbench tolerate tar.json more-runs/ -o tar.json
  aisbench tolerate tar.json --alerts alerts.jsonl --incident 3f9a1c07-2 -o tar.json`;

export function register(program: Command): void {
  const command = program
    .command('tolerate')
    .description('add normal runs, or accepted alerts, to a saved trace detector')
    .argument('<model>', 'a trace detector from aisbench train')
    .argument('[traces...]', 'files or folders of normal traces')
    .option('--alerts <file>', 'alerts to accept, from monitor --format jsonl; - for standard input')
    .addOption(repeatableOption('--incident <ids>', 'accept only these incidents, separated by commas'))
    .addOption(allowModelOption())
    .addOption(seedOption())
    .addHelpText('after', EXAMPLES);
  addTraceOptions(addModelOutput(command)).action(async (path: string, sources: string[], flags: Flags) => {
    if (sources.length === 0 && flags.alerts === undefined) throw new UserError('Give normal traces, or --alerts.');
    checkModelOutput(flags);
    const alerts = await acceptedAlerts(flags);
    let traces: TraceSet | undefined;
    const tolerant = await updateModel(path, flags.output, async () => {
      const model = await loadSaved(path, flags);
      if (model.kind !== 'trace-detector') {
        throw new UserError(
          `${path} was trained on a table, and tolerate adds traces. Train it again on all the rows.`,
        );
      }
      if (sources.length > 0) traces ??= await readTraces(sources, model, traceOptionsOf(flags));
      return model.tolerate({ traces, alerts }, { seed: flags.seed });
    });
    const added = `Added ${counted(traces?.traces.length ?? 0, 'trace')} and ${counted(alerts.length, 'alert')}.`;
    note([added, ...trainingNotes(tolerant)].join('\n  '));
    note(`Saved ${tolerant.snapshot.name} to ${flags.output}.`);
  });
}

async function acceptedAlerts({ alerts: path, incident }: Flags): Promise<LoggedAlert[]> {
  const alerts = path === undefined ? [] : await readAlerts(path);
  const wanted = incident?.flatMap((ids) => ids.split(',')).map((id) => id.trim());
  return wanted ? [...new Set(wanted.flatMap((id) => alertsOfIncident(alerts, id)))] : alerts;
}
