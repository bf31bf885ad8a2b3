import { hammingDistance, mutateWords, randomWords, wordsDistance } from '../../affinity/bit-strings.js';
import { argMax, mean, range, sum } from '../../core/arrays.js';
import { choice, integer, type Params } from '../../core/params.js';
import { counted, percentText } from '../../core/phrases.js';
import type { Random } from '../../core/random.js';
import { crossOver, rankSelect } from '../operators.js';
import type { VariantRuns } from '../outcomes.js';
import { defineScenario, GENERATIONS, probability, recordSeries, type SeededRun } from '../scenario.js';

const PARAMS = {
  sweep: choice({
    summary: 'the number that doubles from one evolution to the next, up to its own parameter',
    choices: ['antibodies', 'pathogens', 'none'],
    default: 'antibodies',
  }),
  bits: integer({ summary: 'length L of an antibody and of a pathogen', default: 8, min: 1, max: 16 }),
  antibodies: integer({ summary: 'genes A in a library', default: 32, min: 1, max: 1024 }),
  pathogens: integer({ summary: 'pathogens sampled', default: 'all', words: ['all'], min: 1, max: 65_536 }),
  pathogenMutationRate: probability('chance that a sampled pathogen flips one bit in a generation', 0),
  libraries: integer({ summary: 'libraries M in the population', default: 50, min: 2, max: 10_000 }),
  generations: integer({ summary: 'generations of libraries', default: 1000, min: 0, max: 100_000 }),
  bitMutationRate: probability('chance that a bit of a new library flips', 0.002),
  crossoverRate: probability('chance of a crossover between two neighbouring genes', 0.01),
};

type Settings = Params<typeof PARAMS>;

/** Enough to measure the mean fitness of random libraries to about 0.0005. */
const RANDOM_LIBRARIES = 2000;
const PATHOGENS_FOR_EACH = 64;

/** The mean, over the pathogens, of the share of bits that the best antibody matches. */
function fitnessOf(library: Int32Array, pathogens: Int32Array, bits: number): number {
  let mismatches = 0;
  for (let pathogen = 0; pathogen < pathogens.length; pathogen++) {
    let least = bits;
    for (let gene = 0; gene < library.length; gene++) {
      const gain = hammingDistance(library[gene], pathogens[pathogen]) - least;
      // The minimum without a branch, which the processor could not predict.
      least += gain & (gain >> 31);
    }
    mismatches += least;
  }
  return 1 - mismatches / (bits * pathogens.length);
}

function evolveLibraries(settings: Settings, random: Random) {
  const { bits, libraries, pathogenMutationRate } = settings;
  const { series, add } = recordSeries('generation', 'fitness');
  const pathogens = settings.pathogens === 'all' ? range(2 ** bits) : randomWords(settings.pathogens, bits, random);
  let population = Array.from({ length: libraries }, () => randomWords(settings.antibodies, bits, random));
  let fitness = population.map((library) => fitnessOf(library, pathogens, bits));
  for (let generation = 0; ; generation++) {
    const best = argMax(fitness);
    add(generation, fitness[best]);
    if (generation === settings.generations) {
      return { fitness: fitness[best], onAllPathogens: fitnessOf(population[best], range(2 ** bits), bits), series };
    }
    for (let pathogen = 0; pathogenMutationRate > 0 && pathogen < pathogens.length; pathogen++) {
      if (random.chance(pathogenMutationRate)) pathogens[pathogen] ^= 1 << random.integer(bits);
    }
    const parents = rankSelect(fitness, 2 * libraries, random);
    const offspring = population.map((_, child) => {
      const [first, second] = [population[parents[child]], population[parents[libraries + child]]];
      return mutateWords(
        crossOver(first, second, settings.crossoverRate, random),
        bits,
        settings.bitMutationRate,
        random,
      );
    });
    // Most offspring are exact copies, whose fitness is known while the pathogens stand still.
    fitness = offspring.map((library, child) =>
      pathogenMutationRate === 0 && wordsDistance(library, population[parents[child]]) === 0
        ? fitness[parents[child]]
        : fitnessOf(library, pathogens, bits),
    );
    population = offspring;
  }
}

function measuredRandomFitness({ antibodies, bits }: Settings, random: Random): number {
  const sample = () =>
    fitnessOf(randomWords(antibodies, bits, random), randomWords(PATHOGENS_FOR_EACH, bits, random), bits);
  return mean(Array.from({ length: RANDOM_LIBRARIES }, sample));
}

/** The expected least distance is the sum, over d, of the chance that every antibody is further than d. */
function exactRandomFitness({ antibodies, bits }: Settings): number {
  let leastDistance = 0;
  for (let distance = 0, exactly = 2 ** -bits, further = 1; distance < bits; distance++) {
    further -= exactly;
    leastDistance += further ** antibodies;
    exactly *= (bits - distance) / (distance + 1);
  }
  return 1 - leastDistance / bits;
}

/** The least-squares α in fitness = c (log A)^α, which has no value at A = 1. */
function fittedExponent(sizes: number[], fitness: number[]): number | null {
  const xs = sizes.slice(1).map((size) => Math.log(Math.log(size)));
  if (xs.length < 2) return null;
  const centred = xs.map((x) => x - mean(xs));
  return sum(centred.map((x, at) => x * Math.log(fitness[at + 1]))) / sum(centred.map((x) => x * x));
}

/** 1, 2, 4 and so on, ending with `last`. */
function doublings(last: number): number[] {
  return Array.from({ length: Math.ceil(Math.log2(last)) + 1 }, (_, power) => Math.min(last, 2 ** power));
}

const labelled = (symbol: string, sizes: number[], values: number[]) =>
  Object.fromEntries(sizes.map((size, at) => [`${symbol}=${size}`, values[at]]));

function sweepAntibodies(settings: Settings, random: Random): SeededRun[] {
  const sizes = doublings(settings.antibodies);
  const measures: Record<string, (sized: Settings, random: Random) => number> = {
    evolved: (sized, stream) => evolveLibraries(sized, stream).fitness,
    random: measuredRandomFitness,
    'random, exact': exactRandomFitness,
  };
  return Object.entries(measures).map(([variant, measure]) => {
    const fitness = sizes.map((antibodies) => measure({ ...settings, antibodies }, random.fork(variant, antibodies)));
    const outcome = { fitness: labelled('A', sizes, fitness), exponent: fittedExponent(sizes, fitness) };
    return { variant, outcome, series: { antibodies: sizes, fitness } };
  });
}

function sweepPathogens(settings: Settings, most: number, random: Random): SeededRun[] {
  const sizes = doublings(most);
  const evolved = sizes.map((pathogens) => evolveLibraries({ ...settings, pathogens }, random.fork(pathogens)));
  return Object.entries({
    'on its own pathogens': evolved.map(({ fitness }) => fitness),
    'on all pathogens': evolved.map(({ onAllPathogens }) => onAllPathogens),
    'random, exact': sizes.map(() => exactRandomFitness(settings)),
  }).map(([variant, fitness]) => ({
    variant,
    outcome: { fitness: labelled('P', sizes, fitness) },
    series: { log2Pathogens: sizes.map(Math.log2), fitness },
  }));
}

function conclude(
  [evolved, second, third]: readonly VariantRuns[],
  { sweep, antibodies, pathogens }: Settings,
): string {
  const share = (runs: VariantRuns, ...path: string[]) => percentText(runs.mean(...path));
  const library = `The best evolved library of ${counted(antibodies, 'gene')} matches`;
  if (sweep === 'antibodies') {
    const at = ['fitness', `A=${antibodies}`];
    return `${library} ${share(evolved, ...at)} of a pathogen's bits, against ${share(third, ...at)} for a random one.`;
  }
  if (sweep === 'none') {
    const onAll =
      pathogens === 'all' ? 'all pathogens' : `its own pathogens and ${share(evolved, 'onAllPathogens')} of all`;
    return `${library} ${share(evolved, 'fitness')} of the bits of ${onAll}, against ${share(evolved, 'randomFitness')} for a random one.`;
  }
  const most = ['fitness', `P=${pathogens}`];
  return `${library} ${share(evolved, ...most)} of the bits of its own ${counted(Number(pathogens), 'pathogen')} and ${share(second, ...most)} of all, against ${share(third, ...most)} for a random one.`;
}

const FITNESS = { y: ['fitness'], yTitle: "Share of a pathogen's bits matched" };

export const geneLibraries = defineScenario({
  name: 'gene-libraries',
  summary: 'Libraries of antibody genes evolve to cover a set of pathogens',
  citation: 'Oprea (1999), Antibody Repertoires and Pathogen Recognition',
  params: PARAMS,
  check: ({ sweep, pathogens, pathogenMutationRate }) =>
    pathogens === 'all' && (sweep === 'pathogens' || pathogenMutationRate > 0)
      ? 'sweep=pathogens and pathogenMutationRate need a sample of pathogens, such as pathogens=64.'
      : undefined,
  charts: [
    { title: 'Fitness by the size of the library', x: 'antibodies', xTitle: 'Antibodies in a library', ...FITNESS },
    {
      title: 'Fitness by the number of pathogens evolved against',
      x: 'log2Pathogens',
      xTitle: 'Pathogens, as a power of 2',
      ...FITNESS,
    },
    { title: 'Fitness of the best library', ...GENERATIONS, ...FITNESS },
  ],
  outcomes: {
    fitness: ['Fitness on its own pathogens', 'That of the best library, on the pathogens that it evolved against.'],
    'fitness.A=*': ['Fitness with a library of *', 'That of a library with so many antibody genes.'],
    'fitness.P=*': ['Fitness with a pathogen sample of *', 'That of a library that evolved against so many pathogens.'],
    exponent: ['Growth exponent', 'The least-squares α in fitness = c (log A)^α, for libraries of A genes.'],
    onAllPathogens: ['Fitness on all pathogens', 'That of the best library, on every possible bit string.'],
    randomFitness: ['Fitness of a random library', 'The exact expected value for a library of the same size.'],
  },
  glossary: {
    Fitness: "The share of a pathogen's bits that a library's best antibody matches, averaged over the pathogens.",
    'Random, exact': 'The expected fitness of a random library, calculated and not sampled.',
  },
  units: { fitness: 'share of bits', onAllPathogens: 'share of bits', randomFitness: 'share of bits' },
  conclude,
  run(settings, random) {
    if (settings.sweep === 'antibodies') return sweepAntibodies(settings, random);
    if (settings.sweep === 'pathogens') return sweepPathogens(settings, Number(settings.pathogens), random);
    const { series, ...outcome } = evolveLibraries(settings, random);
    return { outcome: { ...outcome, randomFitness: exactRandomFitness(settings) }, series };
  },
});
