import { flipBits, hammingDistance, randomBits } from '../../affinity/bit-strings.js';
import { integer, type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import { hypermutationRate, rouletteSelect } from '../operators.js';
import { probability } from '../scenario.js';

export const B_CELL_PARAMS = {
  bCells: integer({ summary: 'size of the B-cell population', default: 80, min: 1, max: 100_000 }),
  clonalGenerations: integer({ summary: 'most rounds of clonal selection', default: 500, min: 0, max: 100_000 }),
  hypermutationRate: probability('chance that a bit of a mutating B-cell flips', 0.8),
  decay: real({
    summary: 'a B-cell mutates with the chance exp(-fitness / decay)',
    default: 0.5,
    min: 0.001,
    max: 1000,
  }),
  fitnessScale: real({ summary: 'fitness of a B-cell that binds at every bit', default: 1, min: 0, max: 1000 }),
  neutralizationRate: probability('chance that a recognised guest is neutralized', 0.99),
};

export interface Antibody {
  paratope: number;
  /** Its Hamming distance to the epitope: complementary bits bind. */
  affinity: number;
}

/** Clonal selection against an epitope of `length` bits. Returns the best B-cell seen, and stops at a perfect one. */
export function selectAntibody(
  epitope: number,
  length: number,
  params: Params<typeof B_CELL_PARAMS>,
  random: Random,
): Antibody {
  const fitnessAt = Float64Array.from({ length: length + 1 }, (_, bound) => (params.fitnessScale * bound) / length);
  const mutationChanceAt = fitnessAt.map((fitness) => hypermutationRate(fitness, params.decay));
  const fitness = new Float64Array(params.bCells);
  let cells: Int32Array = new Int32Array(params.bCells).map(() => randomBits(length, random));
  let best: Antibody = { paratope: 0, affinity: -1 };
  for (let generation = 0; ; generation++) {
    for (let cell = 0; cell < cells.length; cell++) {
      const affinity = hammingDistance(cells[cell], epitope);
      fitness[cell] = fitnessAt[affinity];
      if (affinity > best.affinity) best = { paratope: cells[cell], affinity };
    }
    if (best.affinity === length || generation === params.clonalGenerations) return best;

    const clones = rouletteSelect(fitness, cells.length, random);
    for (let clone = 0; clone < clones.length; clone++) {
      const parent = cells[clones[clone]];
      const mutates = random.chance(mutationChanceAt[hammingDistance(parent, epitope)]);
      clones[clone] = mutates ? flipBits(parent, length, params.hypermutationRate, random) : parent;
    }
    cells = clones;
  }
}
