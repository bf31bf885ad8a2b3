import { type Command, Option } from 'commander';
import { UserError } from '../../core/errors.js';
import { type TraceOptions, traceOptionsOf } from '../../data/traces/format-names.js';
import { TRACE_UNITS } from '../../data/traces/units.js';
import { PROTOCOL_PARAMS } from '../../evaluation/protocols.js';
import { falseAlarmRateParam } from '../../evaluation/thresholds.js';
import type { DatasetSpec } from '../../tasks/spec.js';
import { paramOption } from '../options.js';
import { runStudy } from '../study.js';
import { addComparisonOptions, addSplitOptions, type ComparisonFlags, experimentOf } from '../study-options.js';
import { addTableOptions, tableOptionsOf } from '../table-options.js';
import { addTraceOptions } from '../trace-options.js';

type Flags = ComparisonFlags &
  TraceOptions &
  Pick<DatasetSpec, 'self' | 'normal' | 'anomalous' | 'labels' | 'alphabet' | 'by'> & { falseAlarmRate?: number };

export function register(program: Command): void {
  const command = program
    .command('detect')
    .description('compare anomaly detectors, trained on normal data alone')
    .argument('[data...]', 'labelled tables or catalog names')
    .addOption(paramOption('--false-alarm-rate <share>', falseAlarmRateParam));
  addComparisonOptions(command);
  for (const option of [
    new Option('--self <paths...>', 'normal traces to train on'),
    new Option('--normal <paths...>', 'normal traces to test on'),
    new Option('--anomalous <paths...>', 'anomalous traces to test on'),
    new Option('--labels <file>', 'file with one label for each trace of --test'),
    new Option('--alphabet <file>', 'file that lists every call that can occur'),
    new Option('--by <unit>', 'score each trace, or each run or folder by its highest trace (default: trace)').choices(
      TRACE_UNITS,
    ),
  ]) {
    command.addOption(option.helpGroup('Traces:'));
  }
  addTraceOptions(command);
  addTableOptions(addSplitOptions(command, 'test on this table, or on these traces with --labels'));
  command.addOption(paramOption('--train-normal <share>', PROTOCOL_PARAMS.trainNormal).helpGroup('Splitting:'));
  command.action((sources: string[], flags: Flags) => {
    const { self, normal, anomalous, labels, alphabet, by, test, foldsFile, falseAlarmRate } = flags;
    if (sources.length > 0 === (self !== undefined)) {
      throw new UserError('Give either labelled tables or catalog names, or traces with --self.');
    }
    const files = {
      self,
      normal,
      anomalous,
      labels,
      alphabet,
      by,
      test,
      foldsFile,
      ...traceOptionsOf(flags),
      ...tableOptionsOf(flags),
    };
    const datasets = self ? [files] : sources.map((source) => ({ source, ...files }));
    const experiment = experimentOf('detection', datasets, flags);
    if (falseAlarmRate !== undefined) experiment.comparisons[0].params = { falseAlarmRate };
    return runStudy(experiment, flags);
  });
}
