import type { Command } from 'commander';
import { seedParam } from '../../core/random.js';
import { paramOption } from '../options.js';
import { runStudy } from '../study.js';
import { addRunOptions, type RunFlags } from '../study-options.js';
import { note } from '../terminal.js';

export function register(program: Command): void {
  const command = program
    .command('run')
    .description('run the study that an experiment file describes')
    .argument('<experiment>', 'a YAML or JSON file')
    .addOption(paramOption('--seed <n>', { ...seedParam, summary: "use this seed instead of the file's" }));
  addRunOptions(command).action(async (path: string, flags: RunFlags & { seed?: number }) => {
    const { planExperimentFile } = await import('../../experiment/spec-file.js');
    await runStudy(await planExperimentFile(path, flags.seed, note), flags);
  });
}
