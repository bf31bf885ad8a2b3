import { formatBits, hammingDistance } from '../../affinity/bit-strings.js';
import { argMax, countEach, mean } from '../../core/arrays.js';
import { choice, integer, type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import { breed } from '../operators.js';
import { defineScenario, probability, recordSeries, type Trial } from '../scenario.js';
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
 * The tiny clonal antivirus, as a test of whether it binds a program. A harmful segment sets off clonal selection,
 * and the antibody is kept if it binds at every bit.
 */
function tinyClonalAntivirus(params: Params<typeof PARAMS>, random: Random): (program: number) => boolean {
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

function evolvePrograms(params: Params<typeof PARAMS>, guarded: boolean, random: Random): Trial {
  const { series, add } = recordSeries('generation', 'meanFitness', 'malwareShare');
  const defence = random.fork('antivirus');
  const binds = tinyClonalAntivirus(params, defence);
  let programs: Int32Array = new Int32Array(params.programs).fill(UTILITY_PROGRAM);
  let detectedAt: number | null = null;
  for (let generation = 0; ; generation++) {
    const fitness = programFitness(programs, params);
    let malware = 0;
    for (let index = 0; index < programs.length; index++) {
      if (!isMalware(programs[index])) continue;
      const detected = guarded && binds(programs[index]);
      if (detected) detectedAt ??= generation;
      if (detected && defence.chance(params.neutralizationRate)) fitness[index] = 0;
      else malware++;
    }
    add(generation, mean(fitness), malware / programs.length);
    if (generation === params.generations) break;
    programs = breed(programs, fitness, PROGRAM_BITS, params, random);
  }
  const malwareShare = series.malwareShare[params.generations];
  const outcome = {
    cleared: detectedAt !== null && malwareShare === 0,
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
    { title: 'Fitness of the programs', x: 'generation', y: ['meanFitness'] },
    { title: 'Share of live malware', x: 'generation', y: ['malwareShare'] },
  ],
  run(params, random) {
    const variants = params.antivirus === 'both' ? [false, true] : [params.antivirus === 'true'];
    return variants.map((guarded) => evolvePrograms(params, guarded, random.fork('programs')));
  },
});
