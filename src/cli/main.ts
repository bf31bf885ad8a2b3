#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { isUserError, messageOf } from '../core/errors.js';
import { VERSION } from '../core/package.js';
import { note } from './terminal.js';

const COMMANDS = [
  ...['compare', 'detect', 'cluster', 'stream', 'simulate', 'run', 'report', 'worker'],
  ...['train', 'predict', 'monitor', 'inspect', 'models', 'datasets', 'negsel'],
];

async function main(): Promise<void> {
  const program = new Command('aisbench')
    .description('Artificial immune systems as classifiers and detectors, with honest benchmarks')
    .version(VERSION)
    .enablePositionalOptions()
    // Commander quotes a mistyped option in full, and a queue's address may hold a password.
    .configureOutput({ outputError: (text, write) => write(text.replace(/\/\/\S*@/g, '//***@')) })
    .exitOverride();
  // Only the command asked for is loaded, which keeps a small run quick.
  const asked = COMMANDS.filter((name) => name === process.argv[2]);
  for (const name of asked.length > 0 ? asked : COMMANDS) {
    const { register }: { register(program: Command): void } = await import(`./commands/${name}.js`);
    register(program);
  }
  await program.parseAsync();
}

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') note(`aisbench: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? 0 : 1);
});

main().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  const isSystemError = error instanceof Error && 'syscall' in error;
  const expected = isUserError(error) || isSystemError;
  note(`aisbench: ${!expected && error instanceof Error ? error.stack : messageOf(error)}`);
  process.exitCode = isUserError(error) ? 2 : 1;
});
