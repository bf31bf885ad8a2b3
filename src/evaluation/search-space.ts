/** The parameter combinations that a search tries: a grid, or random draws (Bergstra and Bengio, 2012). */
import { checkLimit } from '../core/limits.js';
import type { ParamValue, ParamValues } from '../core/params.js';
import type { Random } from '../core/random.js';
import { countValues, drawFromRange, formatRange, type NumberRange, spreadOverRange } from './number-range.js';

/** The values to try for each parameter. */
export type Grid = Record<string, readonly ParamValue[]>;

export type SearchValues = readonly ParamValue[] | NumberRange;
export type SearchSpace = Record<string, SearchValues>;

export const isRange = (values: SearchValues): values is NumberRange => !Array.isArray(values);

/** As a user would type them: `1/3/5` or `log:0.01..100`. */
export const formatValues = (values: SearchValues): string =>
  isRange(values) ? formatRange(values) : values.join('/');

export const hasRange = (space: SearchSpace): boolean => Object.values(space).some(isRange);

export function countCombinations(space: SearchSpace): number {
  return Object.values(space).reduce(
    (size, values) => size * (isRange(values) ? countValues(values) : values.length),
    1,
  );
}

/** Every combination, the last parameter changing fastest. */
export function expandGrid(grid: Grid): ParamValues[] {
  checkLimit('gridSize', countCombinations(grid), 'parameter combinations');
  return Object.entries(grid).reduce<ParamValues[]>(
    (combinations, [key, values]) =>
      combinations.flatMap((earlier) => values.map((value) => ({ ...earlier, [key]: value }))),
    [{}],
  );
}

/** Both ends and the middle. */
const FEWEST_STEPS = 3;

/** Each range gives as many evenly spaced values as keep the grid within `trials` combinations, and at least three. */
export function gridOf(space: SearchSpace, trials: number): Grid {
  const entries = Object.entries(space);
  const sizeAt = (steps: number) =>
    entries.reduce((size, [, own]) => size * (isRange(own) ? Math.min(steps, countValues(own)) : own.length), 1);
  let steps = FEWEST_STEPS;
  while (steps < trials && sizeAt(steps + 1) <= trials) steps++;
  return Object.fromEntries(entries.map(([key, own]) => [key, isRange(own) ? spreadOverRange(own, steps) : own]));
}

/** Draws that repeat a combination, or that the model refuses, are made again up to this many times. */
const DRAWS_PER_TRIAL = 100;

/**
 * Combinations for a search of `trials` to take from; they may repeat. Each parameter has a random stream of its own, so a
 * variant with one more parameter is tried with the same values of the others.
 */
export function* drawCombinations(space: SearchSpace, trials: number, random: Random): Generator<ParamValues> {
  if (countCombinations(space) <= trials) return yield* expandGrid(gridOf(space, trials));
  const drawers = Object.entries(space).map(([key, values]) => {
    const stream = random.fork('draw', key);
    return () => [key, isRange(values) ? drawFromRange(values, stream.next()) : stream.pick(values)];
  });
  for (let draws = 0; draws < DRAWS_PER_TRIAL * trials; draws++)
    yield Object.fromEntries(drawers.map((draw) => draw()));
}
