import { formatBits } from '../../affinity/bit-strings.js';
import { argMax, mean } from '../../core/arrays.js';
import { flag, integer, type Params, real } from '../../core/params.js';
import { counted, numberText } from '../../core/phrases.js';
import type { Random } from '../../core/random.js';
import type { VariantRuns } from '../outcomes.js';
import { defineScenario, GENERATIONS, type OutcomeTerms, recordSeries, type SeededRun } from '../scenario.js';
import { B_CELL_PARAMS, selectAntibody } from './b-cells.js';
import {
  CITATION,
  EPITOPE_BITS,
  fitnessWeight,
  foundVirus,
  generationsParam,
  replicate,
  VIRUS_EPITOPE,
  VIRUS_PARAMS,
  virusFitness,
} from './virus.js';

export const FITNESS_CHART = {
  title: 'Fitness of the virus',
  ...GENERATIONS,
  y: ['meanFitness', 'bestFitness'],
  yTitle: 'Fitness',
};

export const INFECTION_UNITS = { clearedAt: 'generation', affinity: 'bits' };

export const INFECTION_OUTCOMES: OutcomeTerms = {
  cleared: ['Virus cleared', "Neutralization took the virus's mean fitness to minimumFitness or below."],
  clearedAt: ['Time of clearance', 'The generation in which the virus was cleared.'],
  finalFitness: ['Final fitness', "The virions' mean fitness in the last generation."],
  detected: ['Virus recognised', 'The best antibody bound the epitope at affinityThreshold bits or more.'],
  affinity: ['Affinity of the best antibody', 'The number of bits at which it binds the epitope.'],
  paratope: ['Paratope of the best antibody', 'Its bit string.'],
};

const CONTROL_PARAMS = { generations: generationsParam('virus generations', 2000), ...VIRUS_PARAMS, fitnessWeight };

export const RESPONSE_PARAMS = {
  ...CONTROL_PARAMS,
  generations: generationsParam('virus generations', 200),
  ...B_CELL_PARAMS,
  affinityThreshold: integer({
    summary: 'bits at which an antibody must bind',
    default: 10,
    min: 0,
    max: EPITOPE_BITS,
  }),
  minimumFitness: real({
    summary: 'mean fitness at which a neutralized virus is cleared',
    default: 50,
    min: 0,
    max: 1e9,
  }),
  repeat: flag({ summary: 'neutralize in every generation after the first reaction too', default: false }),
};

/** The virus's genetic algorithm. `attack` may lower a generation's fitness, and says whether that cleared the virus. */
function evolveVirus(
  params: Params<typeof CONTROL_PARAMS>,
  random: Random,
  attack?: (generation: number, fitness: Float64Array) => boolean,
): SeededRun {
  const { series, add } = recordSeries('generation', 'meanFitness', 'bestFitness');
  const fitness = new Float64Array(params.virions);
  let virions = foundVirus(params.virions, VIRUS_EPITOPE, random);
  let clearedAt: number | null = null;
  for (let generation = 0; generation <= params.generations; generation++) {
    if (clearedAt !== null) {
      add(generation, 0, 0);
      continue;
    }
    virusFitness(virions, params.fitnessWeight, fitness);
    if (attack?.(generation, fitness)) clearedAt = generation;
    add(generation, mean(fitness), fitness[argMax(fitness)]);
    virions = replicate(virions, fitness, params, random);
  }
  const finalFitness = series.meanFitness[params.generations];
  return { outcome: { cleared: clearedAt !== null, clearedAt, finalFitness }, series };
}

/** An infection in which B-cells answer from generation `start`, or never if that is null. */
export function humoralResponse(
  params: Params<typeof RESPONSE_PARAMS>,
  start: number | null,
  random: Random,
): SeededRun {
  const responds = start !== null && start <= params.generations;
  const antibody = responds ? selectAntibody(VIRUS_EPITOPE, EPITOPE_BITS, params, random.fork('b-cells')) : null;
  const detected = antibody !== null && antibody.affinity >= params.affinityThreshold;

  const { outcome, series } = evolveVirus(params, random, (generation, fitness) => {
    if (!responds || !detected || generation < start || (generation > start && !params.repeat)) return false;
    for (let virion = 0; virion < fitness.length; virion++) {
      if (random.chance(params.neutralizationRate)) fitness[virion] = 0;
    }
    return mean(fitness) <= params.minimumFitness;
  });
  const paratope = antibody && formatBits(antibody.paratope, EPITOPE_BITS);
  return { outcome: { ...outcome, detected, affinity: antibody?.affinity ?? null, paratope }, series };
}

export function concludeResponse(runs: VariantRuns): string {
  const reaction = runs.count('detected') ? `enough to react${runs.inRuns('detected')}` : 'too few to react';
  const antibody = runs.count('affinity')
    ? `The best antibody bound ${runs.text('affinity')} of ${EPITOPE_BITS} bits, ${reaction}`
    : 'The B-cells were never called';
  return runs.count('cleared')
    ? `${antibody}, and the virus was cleared${runs.inRuns('cleared')}, at generation ${runs.text('clearedAt')}.`
    : `${antibody}, and the virus was not cleared: its mean fitness ends at ${runs.text('finalFitness')}.`;
}

export const whdControl = defineScenario({
  name: 'whd-control',
  summary: 'A virus evolves in a host that has no immune system',
  citation: CITATION,
  params: CONTROL_PARAMS,
  charts: [FITNESS_CHART],
  outcomes: { ...INFECTION_OUTCOMES, cleared: ['Virus cleared', 'Never, since nothing attacks it.'] },
  units: INFECTION_UNITS,
  conclude: ([runs], { generations, fitnessWeight }) =>
    `Unopposed for ${counted(generations, 'generation')}, the virus reached a mean fitness of ${runs.text('finalFitness')}, of a possible ${numberText(fitnessWeight)}.`,
  run: (params, random) => evolveVirus(params, random),
});

export const whdHumoral = defineScenario({
  name: 'whd-humoral',
  summary: 'B-cells evolve an antibody by clonal selection and neutralize an evolving virus',
  citation: CITATION,
  params: { ...RESPONSE_PARAMS, neutralizeAt: generationsParam('generation of the antigen-antibody reaction', 100) },
  charts: [FITNESS_CHART],
  outcomes: INFECTION_OUTCOMES,
  units: INFECTION_UNITS,
  conclude: ([runs]) => concludeResponse(runs),
  run: (params, random) => humoralResponse(params, params.neutralizeAt, random),
});
