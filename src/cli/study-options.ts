import { type Command, Option } from 'commander';
import { PROTOCOL_PARAMS } from '../evaluation/protocols.js';
import { type Comparison, EXPERIMENT_PARAMS, type Experiment } from '../experiment/spec.js';
import type { ProtocolSpec } from '../tasks/spec.js';
import { type Format, formatOption, jobsOption, modelsOption, outOption, paramOption, seedOption } from './options.js';

export interface ViewFlags {
  format: Format;
  summary?: boolean;
  reference?: string;
}

export interface RunFlags extends ViewFlags {
  out?: string;
  jobs?: number;
  timeLimit?: number;
  queue?: string;
}

export function addViewOptions(command: Command): Command {
  return command
    .addOption(formatOption())
    .option('--summary', 'print only the best model on each data set, and the warnings')
    .option('--reference <model>', 'the model that the others are tested against (default: the best)');
}

export function metricsOption(): Option {
  const summary = 'measures to show and test, such as mcc,auc, or paths of your own; the first ranks the models';
  return new Option('--metrics <keys>', summary).argParser((text) => text.split(',').map((key) => key.trim()));
}

export function addRunOptions(command: Command): Command {
  return addViewOptions(command)
    .addOption(outOption())
    .addOption(jobsOption())
    .addOption(paramOption('--time-limit <seconds>', EXPERIMENT_PARAMS.timeLimit))
    .option('--queue <url>', 'send the jobs to workers through redis://host:port');
}

export interface ComparisonFlags extends RunFlags, ProtocolSpec {
  model?: string[];
  metrics?: string[];
  importance?: boolean;
  seed: number;
  foldsFile?: string;
  test?: string;
}

export function addComparisonOptions(command: Command, modelForms?: string): Command {
  command.addOption(modelsOption(modelForms)).addOption(metricsOption()).addOption(seedOption());
  return addRunOptions(command);
}

export function addSplitOptions(command: Command, testSummary: string): Command {
  const options = [
    paramOption('--folds <k>', { ...PROTOCOL_PARAMS.folds, summary: `${PROTOCOL_PARAMS.folds.summary} (default: 10)` }),
    new Option('--folds-file <file>', "file with each row's fold number, or splits from --out"),
    new Option('--test <data>', testSummary),
    paramOption('--holdout <share>', PROTOCOL_PARAMS.holdout),
    paramOption('--leave-out <p>', PROTOCOL_PARAMS.leaveOut),
    paramOption('--bootstrap <rounds>', PROTOCOL_PARAMS.bootstrap),
    new Option(
      '--across <what>',
      'test each data set after training on its previous version, or on all other projects',
    ).choices(['versions', 'projects']),
    paramOption('--repeats <n>', PROTOCOL_PARAMS.repeats),
  ];
  for (const option of options) command.addOption(option.helpGroup('Splitting:'));
  return command.option('--importance', 'measure how much each column matters, by shuffling it among the test rows');
}

/** The experiment that a command's flags describe. */
export function experimentOf(
  task: Comparison['task'],
  datasets: Comparison['datasets'],
  flags: ComparisonFlags,
): Experiment {
  const {
    seed,
    model,
    metrics,
    importance,
    folds,
    holdout,
    leaveOut,
    bootstrap,
    trainNormal,
    across,
    repeats,
    runs,
    labelDelay,
  } = flags;
  const protocol = { folds, holdout, leaveOut, bootstrap, trainNormal, across, repeats, runs, labelDelay };
  return { seed, comparisons: [{ task, datasets, models: model, protocol, metrics, importance }] };
}
