import { expect, test } from 'vitest';
import { findScenario, SCENARIOS } from '../../src/simulation/catalog.js';
import { VariantRuns } from '../../src/simulation/outcomes.js';
import { simulate } from '../../src/simulation/simulate.js';

test.each([
  ['whd-control:generations=300', /Unopposed for 300 generations, the virus reached a mean fitness of [89]\d\d,/],
  ['whd-thymus:lymphocytes=20', /Of 65,536 random lymphocytes, 12 bound .* 20 were wanted/],
  ['whd-humoral:neutralizationRate=1', /the virus was cleared, at generation 100\./],
  ['whd-humoral:neutralizationRate=0', /the virus was not cleared: its mean fitness ends at \d+\./],
  ['whd-danger:pampStep=0', /^No dendritic cell migrated mature\. The B-cells were never called/],
  ['whd-dos:generations=200', /^Unprotected, \d+\.\d% .* at generation \d+, and 0\.0% of the programs/],
  ['whd-ode:replication=0', /never rose above the first 1, and were cleared/],
  ['whd-ode:duration=20', /^The virions were still rising at the end, at 1\d\.\d: the run stops before any peak/],
  ['whd-ode:duration=80', /^The virions peaked at \d+ at time \d+(\.\d)?, and numbered \d+ at the end/],
  [
    'arms-race:generations=2,opening=200',
    /^(?=.*the infection stayed chronic)(With [^;]*; \S+% of self was flagged\. ?){5}$/,
  ],
  ['gene-libraries:antibodies=2,generations=200', /of 2 genes matches 63\.\d% .* against 59\.8%/],
  ['gene-libraries:antibodies=2,sweep=pathogens,pathogens=2', /100\.0% of the bits of its own 2 pathogens/],
  ['gene-libraries:antibodies=2,sweep=none,pathogens=1', /100\.0% of the bits of its own pathogens/],
  ['gene-libraries:antibodies=2,sweep=none,generations=1', /of the bits of all pathogens, against/],
  ['lymph-node:steps=5,copies=0', /^No T helper was activated/],
  ['clonal-search:evaluations=2000', /^Of 64 peaks, in 2,000 evaluations, \S+ found \d+ and kept \d+;/],
  ['clonal-search:task=digits,generations=0', /learned 0 of 10 digits/],
  ['endocrine-robot:minutes=1,releaseRate=0', /explored (\S+%), \1 and \1 of the floor/],
])('%s says what happened', (scenario, expected) => {
  expect(simulate(scenario).conclusion).toMatch(expected);
});

test('the arms race puts the less harmful of two clearances first', () => {
  const harms = { a: 0.04, b: 0.002 };
  const defenders = Object.entries(harms).map(
    ([variant, harmToSelf]) => new VariantRuns(variant, [{ outcome: { cleared: true, harmToSelf } }]),
  );
  expect(findScenario('arms-race').conclude(defenders)).toMatch(/^With b, the virus was cleared; 0\.2%.* With a, /);
});

test('the arms race does not put a defender that kills its host above one that lets the virus escape', () => {
  const outcomes = { a: { autoimmune: true, harmToSelf: 0.9 }, b: { escaped: true, harmToSelf: 0 } };
  const defenders = Object.entries(outcomes).map(([variant, outcome]) => new VariantRuns(variant, [{ outcome }]));
  expect(findScenario('arms-race').conclude(defenders)).toMatch(/^With b, /);
});

test('a run that ends while the virions rise has no peak', () => {
  expect(simulate('whd-ode:duration=20').runs[0].outcome).toMatchObject({ peakAt: null, peakVirions: null });
});

test('a stream that is no simulation says how to run it', () => {
  expect(() => simulate('lisys-network')).toThrow('aisbench stream lisys-network');
});

test('a conclusion counts runs', () => {
  const { runs, conclusion } = simulate('whd-humoral:neutralizationRate=0.93', { runs: 10 });
  expect(conclusion).toContain(`cleared in ${runs.filter(({ outcome }) => outcome.cleared).length} of 10 runs`);
});

test('every chart of a scenario has a title for each axis', () => {
  expect(SCENARIOS.flatMap(({ charts }) => charts).filter(({ xTitle, yTitle }) => !xTitle || !yTitle)).toEqual([]);
});
