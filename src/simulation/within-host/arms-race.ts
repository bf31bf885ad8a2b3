import { range, sum } from '../../core/arrays.js';
import { integer, type Params, parseNamedParams } from '../../core/params.js';
import { counted, listed, percentText } from '../../core/phrases.js';
import type { Random } from '../../core/random.js';
import type { StreamEvent, StreamModel } from '../../core/stream.js';
import { asStreamLearner } from '../../estimators/stream-learner.js';
import { checkReadable, labelDelayParam } from '../../evaluation/stream.js';
import { findModel } from '../../models/registry.js';
import type { VariantRuns } from '../outcomes.js';
import { defineScenario, GENERATIONS, probability, recordSeries, type SeededRun } from '../scenario.js';
import { InfectedHost, infectionParams } from './infected-host.js';
import { Tissue, tissueLayout, tissueParams } from './tissue.js';
import { CITATION, EPITOPE_BITS, epitopeOf, generationsParam } from './virus.js';

const PARAMS = {
  generations: generationsParam('most generations of the virus', 100),
  opening: integer({ summary: 'clean events that the defender trains on', default: 2000, min: 0, max: 1_000_000 }),
  selfEvents: integer({ summary: 'self events in a generation', default: 320, min: 1, max: 100_000 }),
  labelDelay: { ...labelDelayParam, default: 400 },
  offspring: integer({
    summary: 'new virions for each survivor, until the host is full',
    default: 4,
    min: 1,
    max: 100_000,
  }),
  neutralizationRate: probability('chance that a flagged virion is neutralized', 0.99),
  escapeAfter: generationsParam('generations in a row in which most of a full virus goes unflagged', 10),
  harmTolerance: probability('share of self events flagged above which the host dies of its own defence', 0.1),
  ...infectionParams({ likeness: 0.5, drift: 0.02 }),
  ...tissueParams({ noise: 0.05, signalNoise: 0.2 }),
};
type RaceParams = Params<typeof PARAMS>;

/** A generation's events: every virion once and in order, in bursts at random places among the self events. */
function presentAntigens(host: InfectedHost, tissue: Tissue, params: RaceParams, random: Random): StreamEvent[] {
  const { virions } = host;
  const bursts = Math.ceil(virions.length / params.burstLength);
  const events: StreamEvent[] = [];
  let shown = 0;
  let burstsShown = 0;
  for (const slot of random.shuffle(range(bursts + params.selfEvents))) {
    if (slot >= bursts) events.push(tissue.emit(host.selfAntigen(), false));
    else {
      const end = Math.min(virions.length, ++burstsShown * params.burstLength);
      while (shown < end) events.push(tissue.emit(epitopeOf(virions[shown++]), true));
    }
  }
  return events;
}

function race(defender: StreamModel, params: RaceParams, random: Random): SeededRun {
  const host = new InfectedHost(params, random.fork('host'));
  const tissue = new Tissue(EPITOPE_BITS, params, random.fork('tissue'));
  const encounters = random.fork('encounters');
  const opening = Array.from({ length: params.opening }, () => tissue.emit(host.selfAntigen(), false));
  const layout = tissueLayout(EPITOPE_BITS, params.opening);
  checkReadable(defender, { ...layout, name: 'arms-race' });
  const immuneSystem = defender.begin(layout, opening, params.labelDelay, random.fork('defender'));

  const { series, add } = recordSeries('generation', 'virions', 'flaggedShare', 'harmToSelf', 'survivors');
  let result: 'cleared' | 'escaped' | 'autoimmune' | undefined;
  let [generation, unnoticedFor, selfFlagged] = [0, 0, 0];
  while (result === undefined && generation < params.generations) {
    tissue.generation = ++generation;
    tissue.virulence = host.virulence;
    const events = presentAntigens(host, tissue, params, encounters);
    const scores = immuneSystem.respond(events);
    const virionScores = scores.filter((_, at) => events[at].nonSelf);
    const flagged = virionScores.filter((score) => score > 0).length;
    const falseAlarms = scores.filter((score) => score > 0).length - flagged;
    const count = virionScores.length;
    const survivors = range(count).filter(
      (at) => virionScores[at] <= 0 || !encounters.chance(params.neutralizationRate),
    );
    add(generation, count, flagged / count, falseAlarms / params.selfEvents, survivors.length);

    selfFlagged += falseAlarms;
    unnoticedFor = count === params.virions && 2 * flagged < count ? unnoticedFor + 1 : 0;
    if (selfFlagged > params.harmTolerance * generation * params.selfEvents) result = 'autoimmune';
    else if (survivors.length === 0) result = 'cleared';
    else if (unnoticedFor === params.escapeAfter) result = 'escaped';
    else host.evolve(survivors, Math.min(params.virions, survivors.length * params.offspring));
  }

  const outcome = {
    cleared: result === 'cleared',
    escaped: result === 'escaped',
    autoimmune: result === 'autoimmune',
    clearedAt: result === 'cleared' ? generation : null,
    escapedAt: result === 'escaped' ? generation : null,
    harmToSelf: selfFlagged / (generation * params.selfEvents),
  };
  return { outcome, series };
}

function defenderNamed(model: string): StreamModel {
  const { name, params } = parseNamedParams(model);
  return asStreamLearner(findModel(['stream-learner', 'table-detector', 'trace-detector'], name)(params));
}

function concludeRaces(races: VariantRuns): string {
  const { variant, runs } = races;
  const endings = {
    'the virus was cleared': races.count('cleared'),
    'the virus escaped': races.count('escaped'),
    'the host died of its own defence': races.count('autoimmune'),
  };
  const all = Object.entries({ ...endings, 'the infection stayed chronic': runs.length - sum(Object.values(endings)) });
  const told = all.flatMap(([ending, count]) =>
    count === 0 ? [] : runs.length > 1 ? `${ending} in ${counted(count, 'run')}` : ending,
  );
  return `With ${variant}, ${listed(told)}; ${percentText(races.mean('harmToSelf'))} of self was flagged.`;
}

/** Every defender, the best first: by clearances, then hosts lost, then harm to self. */
function concludeDefenders(defenders: readonly VariantRuns[]): string {
  const lost = (races: VariantRuns) => races.count('escaped') + races.count('autoimmune');
  const ranked = defenders.toSorted(
    (a, b) =>
      b.count('cleared') - a.count('cleared') || lost(a) - lost(b) || a.mean('harmToSelf') - b.mean('harmToSelf'),
  );
  return ranked.map(concludeRaces).join(' ');
}

const RACE_TIME = { ...GENERATIONS, xTitle: 'Generation, on a logarithmic axis', xScale: 'log' } as const;

export const armsRace = defineScenario({
  name: 'arms-race',
  summary: "A model is the host's immune system, and the virions that it misses breed with a mutable epitope",
  citation: `Extends ${CITATION}`,
  params: PARAMS,
  defaultModels: ['dynamic-network', 'dynamic-network:freezeAfter=0', 'lisys', 'dca', 'online-bayes'],
  charts: [
    { title: 'Surviving virions', ...RACE_TIME, y: ['survivors'], yTitle: 'Virions not neutralized' },
    { title: 'Virions flagged', ...RACE_TIME, y: ['flaggedShare'], yTitle: 'Share of the virions' },
    { title: 'Self flagged', ...RACE_TIME, y: ['harmToSelf'], yTitle: 'Share of the self events' },
  ],
  outcomes: {
    cleared: ['Virus cleared', 'No virion survived a generation.'],
    escaped: [
      'Virus escaped',
      'For escapeAfter generations in a row it filled the host, and most of it went unflagged.',
    ],
    autoimmune: ['Host died of its own defence', 'The share of self events flagged rose above harmTolerance.'],
    clearedAt: ['Time of clearance', 'The generation in which the virus was cleared.'],
    escapedAt: ['Time of escape', 'The generation in which the virus counted as escaped.'],
    harmToSelf: ['Harm to self', 'The false alarm rate over the whole race.'],
  },
  units: { clearedAt: 'generation', escapedAt: 'generation', harmToSelf: 'share of self events' },
  conclude: concludeDefenders,
  run: (params, random, models) =>
    models.map((model) => ({ variant: model, ...race(defenderNamed(model), params, random) })),
});
