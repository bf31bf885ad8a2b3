import { type Command, Option } from 'commander';
import { LIMITS } from '../../core/limits.js';
import { Random } from '../../core/random.js';
import { formatSimulation } from '../../report/simulation.js';
import { SCENARIOS } from '../../simulation/catalog.js';
import { simulate } from '../../simulation/simulate.js';
import { type Format, formatOption, integerOption, outOption, repeatableOption, seedOption } from '../options.js';
import { writeThenShow } from '../show.js';
import { note, print } from '../terminal.js';

interface Options {
  runs: number;
  seed: number;
  model?: string[];
  format: Format;
  out?: string;
  export?: string;
}

async function exportEvents(scenario: string, path: string, seed: number): Promise<void> {
  const { openScenarioStream } = await import('../../simulation/streams.js');
  const { exportStream } = await import('../../data/streams/export.js');
  const count = await exportStream(openScenarioStream(scenario, new Random(seed)), path);
  note(`Wrote ${count.toLocaleString('en')} events to ${path}.`);
}

async function runScenario(scenario: string, { runs, seed, model, format, out }: Options): Promise<void> {
  const folder = out === undefined ? undefined : (await import('../../library/folder.js')).openFolder(out);
  const simulation = simulate(scenario, { runs, seed, models: model });
  const show = async () => print(await formatSimulation(simulation, format));
  await writeThenShow(out, () => folder?.write({ simulation }), show);
}

export function register(program: Command): void {
  const scenarios = SCENARIOS.map(({ name, summary }) => `  ${name.padEnd(17)}${summary}`);
  const exportOption = new Option('--export <file>', "write the scenario's stream of events to a .csv or .jsonl file");
  program
    .command('simulate')
    .description('run a simulation of an immune system')
    .argument('<scenario>', 'name or name:key=value,key=value')
    .addOption(integerOption('--runs <n>', 'number of runs, with consecutive seeds', 1, LIMITS.jobs).default(1))
    .addOption(
      repeatableOption('-m, --model <model>', 'for arms-race, a defender: name or name:key=value; can be repeated'),
    )
    .addOption(seedOption())
    .addOption(formatOption())
    .addOption(outOption())
    .addOption(exportOption.conflicts(['runs', 'model', 'format', 'out']))
    .addHelpText('after', `\nScenarios:\n${scenarios.join('\n')}`)
    .action((scenario: string, options: Options) =>
      options.export === undefined
        ? runScenario(scenario, options)
        : exportEvents(scenario, options.export, options.seed),
    );
}
