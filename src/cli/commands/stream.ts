import type { Command } from 'commander';
import { EXPERIMENT_PARAMS } from '../../experiment/spec.js';
import { paramOption } from '../options.js';
import { runStudy } from '../study.js';
import { addComparisonOptions, type ComparisonFlags, experimentOf } from '../study-options.js';
import { addTableOptions, tableOptionsOf } from '../table-options.js';

export function register(program: Command): void {
  const command = program
    .command('stream')
    .description('compare online learners on a stream of events: each predicts an event, then learns it')
    .argument(
      '<streams...>',
      'whd-humoral, whd-danger, whd-dos or lisys-network, with or without :key=value; or files of events',
    )
    .addOption(paramOption('--runs <n>', EXPERIMENT_PARAMS.runs))
    .addOption(paramOption('--label-delay <events>', EXPERIMENT_PARAMS.labelDelay));
  addTableOptions(addComparisonOptions(command, 'or a module')).action((sources: string[], flags: ComparisonFlags) => {
    const datasets = sources.map((source) => ({ source, ...tableOptionsOf(flags) }));
    return runStudy(experimentOf('stream', datasets, flags), flags);
  });
}
