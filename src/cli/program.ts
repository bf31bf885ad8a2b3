import { Command, CommanderError } from 'commander';
import { isUserError, messageOf, ProcessError } from '../core/errors.js';
import { VERSION } from '../core/package.js';
import { note, print } from './terminal.js';

const COMMANDS: Record<string, () => Promise<{ register(program: Command): void }>> = {
  compare: () => import('./commands/compare.js'),
  detect: () => import('./commands/detect.js'),
  cluster: () => import('./commands/cluster.js'),
  stream: () => import('./commands/stream.js'),
  simulate: () => import('./commands/simulate.js'),
  run: () => import('./commands/run.js'),
  report: () => import('./commands/report.js'),
  verify: () => import('./commands/verify.js'),
  worker: () => import('./commands/worker.js'),
  train: () => import('./commands/train.js'),
  predict: () => import('./commands/predict.js'),
  mine: () => import('./commands/mine.js'),
  risk: () => import('./commands/risk.js'),
  monitor: () => import('./commands/monitor.js'),
  tolerate: () => import('./commands/tolerate.js'),
  inspect: () => import('./commands/inspect.js'),
  models: () => import('./commands/models.js'),
  datasets: () => import('./commands/datasets.js'),
  negsel: () => import('./commands/negsel.js'),
};

async function dispatch(args: readonly string[]): Promise<void> {
  const program = new Command('aisbench')
    .description('Artificial immune systems as classifiers and detectors, with honest benchmarks')
    .version(VERSION)
    .addHelpText(
      'after',
      '\nTo start: aisbench inspect FILE, then aisbench compare FILE --out results. Try iris as FILE.',
    )
    .enablePositionalOptions()
    // Commander quotes a mistyped option in full, and a queue's address may hold a password.
    .configureOutput({ writeOut: print, outputError: (text, write) => write(text.replace(/\/\/\S*@/g, '//***@')) })
    .exitOverride();
  // Only the command asked for is loaded, which keeps a small run quick.
  const asked = Object.hasOwn(COMMANDS, args[0]) ? [COMMANDS[args[0]]] : Object.values(COMMANDS);
  for (const load of asked) (await load()).register(program);
  await program.parseAsync(args, { from: 'user' });
}

/** Runs the command that `args` name. A failure is printed, and sets the exit code. */
export async function runCommand(args: readonly string[]): Promise<void> {
  try {
    await dispatch(args);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    const isSystemError = error instanceof Error && 'syscall' in error;
    const expected = isUserError(error) || isSystemError || error instanceof ProcessError;
    note(`aisbench: ${!expected && error instanceof Error ? error.stack : messageOf(error)}`);
    process.exitCode = isUserError(error) ? 2 : 1;
  }
}
