import { availableParallelism } from 'node:os';
import type { Command } from 'commander';
import { jobsOption, repeatableOption } from '../options.js';
import { note } from '../terminal.js';

export function register(program: Command): void {
  program
    .command('worker')
    .description('take jobs from a Redis or Valkey queue until stopped')
    .requiredOption('--queue <url>', 'redis://host:port; a password may be in AISBENCH_QUEUE_PASSWORD')
    .addOption(
      repeatableOption('--allow-model <model>', 'a module or python:MODULE.CLASS that jobs may use; can be repeated'),
    )
    .addOption(jobsOption())
    .action(async ({ queue, jobs, allowModel = [] }: { queue: string; jobs?: number; allowModel?: string[] }) => {
      const { serveQueue } = await import('../../experiment/executors/queue/worker.js');
      await serveQueue(queue, { jobs: jobs ?? availableParallelism(), allowedModules: allowModel }, note);
    });
}
