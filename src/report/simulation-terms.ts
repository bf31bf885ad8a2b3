/** The words for a simulation's outcomes, parameters and concepts. They come from its scenario, and are not stored. */
import { MODELS } from '../models/registry.js';
import { SCENARIOS } from '../simulation/catalog.js';
import { SIMULATION_TERMS } from '../simulation/glossary.js';
import type { Simulation } from '../simulation/result.js';
import type { Scenario } from '../simulation/scenario.js';
import type { Term } from './html/parts.js';
import { humanised, sentence } from './phrases.js';

const wordsOf = (scenario: string): Pick<Scenario, 'outcomes' | 'glossary' | 'params'> =>
  SCENARIOS.find(({ name }) => name === scenario) ?? { outcomes: {}, params: {} };

/** `key` is an outcome's flat key, such as `memory.3`. */
export function outcomeName({ scenario }: Simulation, key: string): string {
  const { outcomes } = wordsOf(scenario);
  const [, stem = key, number = ''] = /^(.*?)(\d+)$/.exec(key) ?? [];
  return (outcomes[key] ?? outcomes[`${stem}*`])?.[0].replace('*', number) ?? humanised(key);
}

/** The glossary of a page that shows `text`: its outcomes, its parameters, then the concepts that any of these name. */
export function simulationTerms({ scenario, params, runs }: Simulation, text: string): Term[] {
  const { outcomes, glossary, params: schema } = wordsOf(scenario);
  const defenders = new Set(runs.map(({ variant }) => variant?.split(':')[0]));
  const explained = [
    ...Object.values(outcomes)
      .filter(([name]) => text.includes(name.replace('*', '')))
      .map(([name, meaning]): Term => [name.replace('*', 'n'), meaning]),
    ...MODELS.filter(({ kind, definition }) => kind !== 'classifier' && defenders.delete(definition.name)).map(
      ({ definition }): Term => [definition.name, sentence(definition.summary)],
    ),
    ...Object.entries(schema).flatMap(([key, { summary }]): Term[] =>
      key in params ? [[key, sentence(summary)]] : [],
    ),
  ];
  const words = [text, ...explained.map(([, meaning]) => meaning)].join(' ');
  const concepts = Object.entries({ ...SIMULATION_TERMS, ...glossary })
    .filter(([term]) => new RegExp(`\\b${term.replace(/y$/, '(y|ie)')}s?\\b`, 'i').test(words))
    .sort(([a], [b]) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1));
  return [...concepts, ...explained];
}
