import { type Command, Option } from 'commander';
import { LIMITS } from '../../core/limits.js';
import { type TraceOptions, traceOptionsOf } from '../../data/traces/format-names.js';
import { trainerOf } from '../../training/trainers.js';
import { integerOption, jobsOption } from '../options.js';
import { PREDICTION_FORMATS, type PredictionFormat, predictionWriter } from '../prediction-output.js';
import { allowModelOption, loadSaved } from '../saved-model.js';
import { addTableOptions, tableOptionsOf } from '../table-options.js';
import { inputOrPipe, note, print } from '../terminal.js';
import { addTraceOptions } from '../trace-options.js';

interface Flags extends TraceOptions {
  explain?: boolean;
  top?: number;
  jobs?: number;
  allowModel?: string;
  format: PredictionFormat;
}

export function register(program: Command): void {
  const command = program
    .command('predict')
    .description('predict each row or trace with a saved model')
    .argument('<model>', 'a file from aisbench train')
    .argument('[data]', 'a table or traces; standard input if left out or -')
    .option(
      '--explain',
      'add the columns that led to each prediction, and the cells that responded; for traces, the anomalous calls',
    )
    .addOption(
      integerOption(
        '--top <n>',
        'print only the n riskiest, in order; with --effort, by risk per line',
        1,
        LIMITS.rows,
      ),
    )
    .addOption(allowModelOption())
    .addOption(jobsOption())
    .addOption(new Option('--format <format>', 'output format').choices(PREDICTION_FORMATS).default('csv'));
  addTableOptions(addTraceOptions(command)).action(async (path: string, source: string | undefined, flags: Flags) => {
    const writer = await predictionWriter(flags.format);
    const model = await loadSaved(path, flags);
    const { explain, top, jobs, allowModel } = flags;
    const options = { ...tableOptionsOf(flags), ...traceOptionsOf(flags), explain, top, jobs, allowModel };
    for await (const batch of (await trainerOf(model.kind)).predict(model, inputOrPipe(source), options)) {
      batch.notes.forEach(note);
      await print(writer.batch(batch));
    }
    await print(writer.end);
  });
}
