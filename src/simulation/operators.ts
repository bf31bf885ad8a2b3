import { flipBits } from '../affinity/bit-strings.js';
import { range } from '../core/arrays.js';
import type { Random } from '../core/random.js';

/** Draws `count` parents with replacement, in proportion to fitness; uniformly when none has any. */
export function rouletteSelect(fitness: ArrayLike<number>, count: number, random: Random): Int32Array {
  const size = fitness.length;
  let fittest = 0;
  for (let index = 0; index < size; index++) if (fitness[index] > fittest) fittest = fitness[index];
  // Roulette selection by stochastic acceptance, which needs no search of cumulative sums.
  const parents = new Int32Array(count);
  for (let drawn = 0; drawn < count; ) {
    const spin = random.next() * size;
    const slot = spin | 0;
    parents[drawn] = slot;
    drawn += Number((spin - slot) * fittest < fitness[slot] || fittest === 0);
  }
  return parents;
}

/** Positions from the fittest to the least fit; ties keep their order. */
export function fittestFirst(fitness: ArrayLike<number>): Int32Array {
  return range(fitness.length).sort((first, second) => fitness[second] - fitness[first] || first - second);
}

/** Draws `count` parents with replacement. Of M individuals, rank r (from 1) has the chance 2(M - r) / M(M - 1). */
export function rankSelect(fitness: ArrayLike<number>, count: number, random: Random): Int32Array {
  const weights = new Float64Array(fitness.length);
  fittestFirst(fitness).forEach((individual, rank) => {
    weights[individual] = fitness.length - 1 - rank;
  });
  return rouletteSelect(weights, count, random);
}

/** The crossover product that begins as `first`. Each boundary between words is cut with probability `rate`. */
export function crossOver(first: Int32Array, second: Int32Array, rate: number, random: Random): Int32Array {
  let fromFirst = true;
  return first.map((word, place) => {
    if (place > 0 && random.chance(rate)) fromFirst = !fromFirst;
    return fromFirst ? word : second[place];
  });
}

/** The better a cell binds, the less it mutates: exp(-fitness / decay). */
export function hypermutationRate(fitness: number, decay: number): number {
  return Math.exp(-fitness / decay);
}

export interface Scored<Cell> {
  cell: Cell;
  fitness: number;
}

/** Clonal expansion of one cell of any kind: the fittest of the parent and `clones` mutated copies of it. */
export function fittestClone<Cell>(
  parent: Scored<Cell>,
  clones: number,
  mutate: (cell: Cell) => Cell,
  evaluate: (cell: Cell) => number,
): Scored<Cell> {
  let best = parent;
  for (let clone = 0; clone < clones; clone++) {
    const cell = mutate(parent.cell);
    const fitness = evaluate(cell);
    if (fitness > best.fitness) best = { cell, fitness };
  }
  return best;
}

export interface MutationSettings {
  /** The chance that an offspring mutates at all. */
  mutationRate: number;
  /** The chance that a bit of a mutating offspring flips. */
  bitMutationRate: number;
}

/** One generation of a simple genetic algorithm on one-word individuals, whose lowest `length` bits can mutate. */
export function breed(
  population: Int32Array,
  fitness: ArrayLike<number>,
  length: number,
  { mutationRate, bitMutationRate }: MutationSettings,
  random: Random,
  count = population.length,
): Int32Array {
  const offspring = rouletteSelect(fitness, count, random);
  for (let child = 0; child < offspring.length; child++) {
    const parent = population[offspring[child]];
    offspring[child] = random.chance(mutationRate) ? flipBits(parent, length, bitMutationRate, random) : parent;
  }
  return offspring;
}
