import type { Command } from 'commander';
import { LIMITS } from '../../core/limits.js';
import { SCENARIOS } from '../../simulation/catalog.js';
import { simulate } from '../../simulation/simulate.js';
import { type Format, formatOption, integerOption, modelsOption, outOption, seedOption } from '../options.js';
import { print } from '../terminal.js';

interface Options {
  runs: number;
  seed: number;
  model?: string[];
  format: Format;
  out?: string;
}

export function register(program: Command): void {
  const scenarios = SCENARIOS.map(({ name, summary }) => `  ${name.padEnd(17)}${summary}`);
  program
    .command('simulate')
    .description('run a simulation of an immune system')
    .argument('<scenario>', 'name or name:key=value,key=value')
    .addOption(integerOption('--runs <n>', 'runs, each with the next seed', 1, LIMITS.jobs).default(1))
    .addOption(modelsOption())
    .addOption(seedOption())
    .addOption(formatOption())
    .addOption(outOption())
    .addHelpText('after', `\nScenarios:\n${scenarios.join('\n')}`)
    .action(async (scenario: string, { runs, seed, model }: Options) => {
      await print(`${JSON.stringify(simulate(scenario, { runs, seed, models: model }))}\n`);
    });
}
