import type { Command } from 'commander';
import { Option } from 'commander';
import { UserError, unknownChoice } from '../../core/errors.js';
import { isPythonName } from '../../experiment/python/name.js';
import { asDefined, isDefined } from '../../experiment/user-model.js';
import { importDefault, isModulePath } from '../../experiment/user-module.js';
import { ainetClusterer } from '../../models/network/ainet-clusters.js';
import { MODELS } from '../../models/registry.js';
import { SCENARIOS } from '../../simulation/catalog.js';
import { STREAM_SCENARIOS } from '../../simulation/streams.js';
import { taskOf } from '../../tasks/registry.js';
import { describeDefinitions, listDefinitions, parameterReference } from '../model-help.js';
import { print } from '../terminal.js';

export function register(program: Command): void {
  program
    .command('models')
    .description("list the models and scenarios, or show one's parameters")
    .argument('[name]', 'a model, a scenario, or the path of your own module')
    .addOption(new Option('--format <format>', 'output format').choices(['table', 'json', 'md']).default('table'))
    .action(async (name: string | undefined, { format }: { format: string }) => {
      if (isPythonName(name))
        throw new UserError(
          `${name} takes the arguments of its constructor, and the options that "aisbench models majority" lists.`,
        );
      const all = [
        ...MODELS.map(({ kind, definition }) => ({ ...definition, kind })),
        { ...ainetClusterer, kind: 'clusterer' as const },
        ...STREAM_SCENARIOS.map((stream) => ({ ...stream, kind: 'stream' as const })),
        ...SCENARIOS.map((scenario) => ({ ...scenario, kind: 'scenario' as const })),
      ];
      const shown =
        name !== undefined && isModulePath(name)
          ? await describeModule(name)
          : all.filter((definition) => name === undefined || definition.name === name);
      if (name !== undefined && shown.length === 0)
        throw unknownChoice('model', name, [...new Set(all.map((one) => one.name))]);
      if (format === 'md') return print(parameterReference(shown));
      if (format === 'table') return print(name === undefined ? listDefinitions(shown) : describeDefinitions(shown));
      const plain = shown.map((one) => ({
        name: one.name,
        kind: one.kind,
        baseline: 'baseline' in one && one.baseline === true,
        summary: one.summary,
        citation: one.citation,
        params: one.params,
      }));
      return print(`${JSON.stringify(plain, null, 2)}\n`);
    });
}

/** A plain model declares nothing, so it is shown with the parameters that it gets as a classifier. */
async function describeModule(path: string) {
  const exported = await importDefault(path);
  if (isDefined(exported)) return [{ ...exported.definition, kind: exported.kind }];
  const adopted = asDefined(exported, await taskOf('classifier'));
  // This refuses a module that exports no model.
  if (typeof exported !== 'function' && typeof adopted === 'function') adopted();
  return [{ ...adopted.definition, name: path, kind: adopted.kind }];
}
