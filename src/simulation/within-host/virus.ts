import { randomBits } from '../../affinity/bit-strings.js';
import { integer, type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import { breed } from '../operators.js';
import { probability } from '../scenario.js';

export const CITATION =
  'Gómez-Mompeán and Lahoz-Beltra (2020), An Evolutionary Computing Model for the Study of Within-Host Evolution';

export const EPITOPE_BITS = 16;

/** The first 16 of the 24 bits that the paper prints. */
export const VIRUS_EPITOPE = 0b1100100000001001;

/** A common stem followed by the organ's number. */
export const ORGAN_EPITOPES: readonly number[] = Array.from({ length: 12 }, (_, organ) => 0b0101010101000000 + organ);

// A virion is one word: its epitope above bits 40 to 51 of its genome. The genome's other 52 bits mutate independently
// of these and nothing reads them, so they are not stored.
const GENE_BITS = 12;
const TARGET_GENES = 0b1100_1010_1001;
const FITNESS_BY_MATCHING_GENES = [0, 0.33, 0.67, 1];

export const VIRUS_PARAMS = {
  virions: integer({ summary: 'size of the virus population', default: 80, min: 1, max: 100_000 }),
  mutationRate: probability('chance that a new virion mutates', 0.1),
  bitMutationRate: probability('chance that a genome bit of a mutating virion flips', 0.3),
};

export const fitnessWeight = real({
  summary: 'fitness of a virion with all three genes',
  default: 1000,
  min: 0,
  max: 1e9,
});

export function generationsParam(summary: string, value: number) {
  return integer({ summary, default: value, min: 1, max: 1_000_000 });
}

export const epitopeOf = (virion: number): number => virion >>> GENE_BITS;

export const withEpitope = (virion: number, epitope: number): number =>
  (epitope << GENE_BITS) | (virion & ((1 << GENE_BITS) - 1));

/** Virions with random genomes and the same epitope. */
export function foundVirus(count: number, epitope: number, random: Random): Int32Array {
  return new Int32Array(count).map(() => withEpitope(randomBits(GENE_BITS, random), epitope));
}

/** Equation 4: each virion's fitness by how many of its three genes match the target. */
export function virusFitness(virions: Int32Array, weight: number, fitness = new Float64Array(virions.length)) {
  for (let index = 0; index < virions.length; index++) {
    const wrong = virions[index] ^ TARGET_GENES;
    const matching = Number((wrong & 0xf00) === 0) + Number((wrong & 0xf0) === 0) + Number((wrong & 0xf) === 0);
    fitness[index] = weight * FITNESS_BY_MATCHING_GENES[matching];
  }
  return fitness;
}

/** Replication, selection and mutation of the genome. Epitopes are inherited unchanged. */
export function replicate(
  virions: Int32Array,
  fitness: ArrayLike<number>,
  params: Params<typeof VIRUS_PARAMS>,
  random: Random,
  count = virions.length,
): Int32Array {
  return breed(virions, fitness, GENE_BITS, params, random, count);
}
