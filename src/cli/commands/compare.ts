import type { Command } from 'commander';
import { runStudy } from '../study.js';
import { addComparisonOptions, addSplitOptions, type ComparisonFlags, experimentOf } from '../study-options.js';
import { addTableOptions, tableOptionsOf } from '../table-options.js';

export function register(program: Command): void {
  const command = program
    .command('compare')
    .description('compare classifiers by cross-validation')
    .argument('<data...>', 'table files or catalog names');
  addTableOptions(addSplitOptions(addComparisonOptions(command), 'train on all of the data and test on this table'));
  command.action((sources: string[], flags: ComparisonFlags) => {
    const { foldsFile, test } = flags;
    const datasets = sources.map((source) => ({ source, foldsFile, test, ...tableOptionsOf(flags) }));
    return runStudy(experimentOf('classification', datasets, flags), flags);
  });
}
