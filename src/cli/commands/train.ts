import type { Command } from 'commander';
import { UserError } from '../../core/errors.js';
import { type TraceOptions, traceOptionsOf } from '../../data/traces/format-names.js';
import { save } from '../../training/model-file.js';
import { trainModel } from '../../training/train.js';
import { addModelOutput, checkModelOutput, type ModelOutput } from '../model-output.js';
import { jobsOption, seedOption } from '../options.js';
import { addTableOptions, tableOptionsOf } from '../table-options.js';
import { note } from '../terminal.js';
import { addTraceOptions } from '../trace-options.js';

interface Flags extends ModelOutput, TraceOptions {
  model?: string;
  self?: string[];
  detector?: boolean;
  alphabet?: string;
  seed: number;
  jobs?: number;
}

export function register(program: Command): void {
  const command = program
    .command('train')
    .description('fit one model on all the data and save it')
    .argument('[data...]', 'a table, or normal traces')
    .option('-m, --model <model>', 'name, name:key=value,key=value or a module (default: repertoire)')
    .option('--detector', 'on a table, fit the anomaly detector of that name instead of the classifier')
    .option('--self <paths...>', 'normal traces to train on, if they could be mistaken for a table')
    .option('--alphabet <file>', 'file that lists every call that can occur')
    .addOption(seedOption())
    .addOption(jobsOption());
  addTableOptions(addTraceOptions(addModelOutput(command))).action(async (sources: string[], flags: Flags) => {
    if (sources.length > 0 === (flags.self !== undefined)) throw new UserError('Give the data to train on, or --self.');
    checkModelOutput(flags);
    const { model: named, seed, jobs, self, alphabet, detector } = flags;
    const request = {
      sources,
      model: named,
      seed,
      jobs,
      self,
      alphabet,
      detector,
      ...traceOptionsOf(flags),
      ...tableOptionsOf(flags),
    };
    const model = await trainModel(request, note);
    await save(model, flags.output);
    note(`Saved ${model.snapshot.name} to ${flags.output}.`);
  });
}
