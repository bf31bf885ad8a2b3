import { formatBits, hammingDistance } from '../../affinity/bit-strings.js';
import { argMax, countEach, mean } from '../../core/arrays.js';
import { choice, integer, type Params, real } from '../../core/params.js';
import { percentText } from '../../core/phrases.js';
import type { Random } from '../../core/random.js';
import { breed } from '../operators.js';
import { defineScenario, GENERATIONS, probability, recordSeries, type SeededRun } from '../scenario.js';
import { B_CELL_PARAMS, selectAntibody } from './b-cells.js';
import { CITATION, generationsParam } from './virus.js';

const SEGMENT_BITS = 4;
export const PROGRAM_BITS = 2 * SEGMENT_BITS;
export const UTILITY_PROGRAM = 0b1100_1110;

/** Table 1: the more malicious a code segment, the higher its score. */
export const SEGMENT_SCORES = [50, 40, 60, 80, 50, 40, 20, 30, 20, 20, 10, 10, 10, 10, 10, 20];

const firstSegment = (program: number): number => program >> SEGMENT_BITS;
const secondSegment = (program: number): number => program & 0b1111;
const isHarmful = (segment: number): boolean => segment === 0b0010 || segment === 0b0011;

export const joinSegments = (first: number, second: number): number => (first << SEGMENT_BITS) | second;

export const isMalware = (program: number): boolean =>
  isHarmful(firstSegment(program)) || isHarmful(secondSegment(program));

/** A program is a part of the computer and bears its label, until it turns harmful. */
const COMPUTER_LABEL = 0b0000;
const LABEL_BITS = 4;
const labelOf = (program: number): number => (isMalware(program) ? 0b1111 : COMPUTER_LABEL);

export const PROGRAM_PARAMS = {
  programs: integer({ summary: 'programs in memory', default: 80, min: 1, max: 100_000 }),
  mutationRate: probability('chance that a copy of a program mutates', 0.08),
  bitMutationRate: probability('chance that a bit of a mutating program flips', 0.04),
  firstWeight: real({ summary: "weight of the first segment's score", default: 10, min: 0.001, max: 1e6 }),
  secondWeight: real({ summary: "weight of the second segment's score", default: 10, min: 0.001, max: 1e6 }),
};

export function programFitness(programs: Int32Array, params: Params<typeof PROGRAM_PARAMS>): Float64Array {
  return new Float64Array(programs).map(
    (program) =>
      params.firstWeight * SEGMENT_SCORES[firstSegment(program)] +
      params.secondWeight * SEGMENT_SCORES[secondSegment(program)],
  );
}

const PARAMS = {
  antivirus: choice({ summary: 'whether the antivirus runs', choices: ['both', 'true', 'false'], default: 'both' }),
  generations: generationsParam('generations of programs', 1000),
  ...PROGRAM_PARAMS,
  ...B_CELL_PARAMS,
};

/**
 * The tiny clonal antivirus's second stage, as a test of whether it binds a foreign program. Clonal selection answers each harmful segment,
 * and the antibody is kept if it binds at every bit.
 */
function clonalResponse(params: Params<typeof PARAMS>, random: Random): (program: number) => boolean {
  const paratopes: number[] = [];
  const known = (segment: number) => paratopes.some((paratope) => hammingDistance(paratope, segment) === SEGMENT_BITS);
  function binds(segment: number): boolean {
    if (isHarmful(segment) && !known(segment)) {
      const { paratope, affinity } = selectAntibody(segment, SEGMENT_BITS, params, random);
      if (affinity === SEGMENT_BITS) paratopes.push(paratope);
    }
    return known(segment);
  }
  return (program) => binds(firstSegment(program)) || binds(secondSegment(program));
}

function evolvePrograms(params: Params<typeof PARAMS>, guarded: boolean, random: Random): SeededRun {
  const { series, add } = recordSeries(
    'generation',
    'meanFitness',
    'malwareShare',
    'labelDistance',
    'foreignGenerations',
  );
  const defence = random.fork('antivirus');
  const binds = clonalResponse(params, defence);
  let programs: Int32Array = new Int32Array(params.programs).fill(UTILITY_PROGRAM);
  let triggeredAt: number | null = null;
  let detectedAt: number | null = null;
  let foreignGenerations = 0;
  for (let generation = 0; ; generation++) {
    const fitness = programFitness(programs, params);
    let [malware, labelDistance] = [0, 0];
    for (let index = 0; index < programs.length; index++) {
      const distance = hammingDistance(labelOf(programs[index]), COMPUTER_LABEL);
      labelDistance = Math.max(labelDistance, distance);
      // The antivirus's first stage tells non-self from self by the label alone.
      const triggered = guarded && distance === LABEL_BITS;
      if (triggered) triggeredAt ??= generation;
      const detected = triggered && binds(programs[index]);
      if (detected) detectedAt ??= generation;
      if (detected && defence.chance(params.neutralizationRate)) fitness[index] = 0;
      else if (isMalware(programs[index])) malware++;
    }
    if (labelDistance > 0) foreignGenerations++;
    add(generation, mean(fitness), malware / programs.length, labelDistance, foreignGenerations);
    if (generation === params.generations) break;
    programs = breed(programs, fitness, PROGRAM_BITS, params, random);
  }
  const malwareShare = series.malwareShare[params.generations];
  const outcome = {
    cleared: detectedAt !== null && malwareShare === 0,
    triggeredAt,
    detectedAt,
    finalFitness: series.meanFitness[params.generations],
    malwareShare,
    commonestProgram: formatBits(argMax(countEach(programs, 2 ** PROGRAM_BITS)), PROGRAM_BITS),
  };
  return { variant: guarded ? 'antivirus' : 'unprotected', outcome, series };
}

export const whdDos = defineScenario({
  name: 'whd-dos',
  summary: 'A useful DOS program evolves into malware, with and without a tiny clonal antivirus',
  citation: CITATION,
  params: PARAMS,
  charts: [
    { title: 'Fitness of the programs', ...GENERATIONS, y: ['meanFitness'], yTitle: 'Mean fitness' },
    { title: 'Live malware', ...GENERATIONS, y: ['malwareShare'], yTitle: 'Share of the programs' },
    {
      title: 'Generations so far in which some program had a foreign label',
      ...GENERATIONS,
      y: ['foreignGenerations'],
      yTitle: 'Generations, running total',
    },
  ],
  outcomes: {
    cleared: ['Malware cleared', 'Malware was detected, and none is live at the end.'],
    triggeredAt: ['Start of clonal selection', 'The first generation in which the antivirus met a foreign label.'],
    detectedAt: ['First detection', 'The first generation in which an antibody bound a harmful segment at every bit.'],
    finalFitness: ['Final fitness', "The programs' mean fitness in the last generation. Harmful code scores highest."],
    malwareShare: ['Live malware at the end', 'Programs with a harmful segment that were not neutralized.'],
    commonestProgram: ['Commonest program at the end', 'Its two segments of four bits; 0010 and 0011 are harmful.'],
  },
  glossary: { Label: "A program's mark of origin. It turns foreign when the program turns harmful." },
  units: { triggeredAt: 'generation', detectedAt: 'generation', malwareShare: 'share' },
  conclude: (variants) =>
    variants
      .map((runs) => {
        const live = `${percentText(runs.mean('malwareShare'))} of the programs end as live malware`;
        if (runs.variant === 'unprotected') return `Unprotected, ${live}.`;
        if (!runs.count('triggeredAt')) return 'No label turned foreign, so the antivirus never started.';
        return `Under the antivirus, a foreign label started clonal selection${runs.inRuns('triggeredAt')} at generation ${runs.text('triggeredAt')}, and ${live}.`;
      })
      .join(' '),
  run(params, random) {
    const variants = params.antivirus === 'both' ? [false, true] : [params.antivirus === 'true'];
    return variants.map((guarded) => evolvePrograms(params, guarded, random.fork('programs')));
  },
});
