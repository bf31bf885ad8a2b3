import { expect, test } from 'vitest';
import { simulationPage } from '../../src/report/html/simulation-page.js';
import { flattenOutcome, outcomeTable } from '../../src/report/tables/outcomes.js';
import { SCENARIOS } from '../../src/simulation/catalog.js';
import { simulate } from '../../src/simulation/simulate.js';

const SHORT_RUNS = [
  'whd-control:generations=2',
  'whd-thymus',
  'whd-thymus:lymphocytes=20,selfThreshold=100',
  'whd-humoral:clonalGenerations=2',
  'whd-danger:clonalGenerations=2',
  'whd-dos:generations=2',
  'whd-ode',
  'arms-race:generations=1,opening=100',
  'gene-libraries:antibodies=4,generations=1',
  'gene-libraries:antibodies=2,generations=1,sweep=pathogens,pathogens=2',
  'gene-libraries:antibodies=2,generations=1,sweep=none',
  'lymph-node:steps=2',
  'lymph-node:steps=2,antigens=13',
  'clonal-search:evaluations=500',
  'clonal-search:task=digits,generations=1',
  'endocrine-robot:minutes=1',
];

const termsOf = (simulation) =>
  [...simulationPage(simulation, []).matchAll(/<dt>(.*?)<\/dt>/g)].map(([, term]) => term);

test('the short runs cover every scenario', () => {
  expect(new Set(SHORT_RUNS.map((run) => run.split(':')[0]))).toEqual(new Set(SCENARIOS.map(({ name }) => name)));
});

test.each(SHORT_RUNS)('each outcome and parameter of %s has words, and is in the glossary', (scenario) => {
  const simulation = simulate(scenario);
  const names = outcomeTable(simulation).rows.map(([name]) => name.replace(/ \(.*\)$/, '').replace(/\d+$/, 'n'));
  expect(names).toHaveLength(flattenOutcome(simulation.runs[0].outcome).length);
  expect(termsOf(simulation)).toEqual(expect.arrayContaining([...names, ...Object.keys(simulation.params)]));
});

test('a glossary explains the concepts and defenders of its own page only', () => {
  const terms = termsOf(simulate('arms-race:generations=1,opening=100', { models: ['lisys'] }));
  expect(terms).toEqual(expect.arrayContaining(['Virion', 'Epitope', 'Self', 'lisys']));
  expect(terms.filter((term) => ['Chemokine', 'dca'].includes(term))).toEqual([]);
});
