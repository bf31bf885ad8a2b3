import { clamp } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { checkLimit } from '../../core/limits.js';
import { choice, integer, resolveParams } from '../../core/params.js';
import { Random, seedParam } from '../../core/random.js';
import {
  ALGORITHMS,
  type Algorithm,
  checkSearchParams,
  SEARCH_PARAMS,
  type SearchParams,
  searchCube,
} from './optimisers.js';

export interface OptimiseOptions extends Partial<SearchParams> {
  /** `[low, high]` for each variable. */
  bounds: readonly (readonly number[])[];
  /** `minimise` unless given. */
  goal?: 'minimise' | 'maximise';
  /** `clonalg` unless given. `opt-ainet` is for finding many optima. */
  algorithm?: Algorithm;
  /** How often the function is called: 20,000 times unless given. */
  evaluations?: number;
  /** 1 unless given. */
  seed?: number;
}

export interface Solution {
  point: number[];
  value: number;
}

export interface Optimisation {
  best: Solution;
  /** The distinct points held at the end, best first. The later ones may be no optimum, as the search was cut short. */
  solutions: Solution[];
}

export const EVALUATIONS = integer({ summary: 'calls of the function', default: 20_000, min: 1, max: 1e9 });

const OPTIONS = {
  goal: choice({ summary: 'goal', choices: ['minimise', 'maximise'], default: 'minimise' }),
  algorithm: choice({ summary: 'algorithm', choices: ALGORITHMS, default: 'clonalg' }),
  evaluations: EVALUATIONS,
  seed: seedParam,
  ...SEARCH_PARAMS,
};

/**
 * Searches a box for the least or greatest values of a function, by CLONALG, opt-aiNet or random search. The function
 * may rule a point out by returning `Infinity` (`-Infinity` when maximising).
 *
 * @example
 * const bowl = ([x, y]) => (x - 1) ** 2 + (y + 2) ** 2;
 * const { best } = optimise(bowl, { bounds: [[-5, 5], [-5, 5]], evaluations: 5000, seed: 1 });
 * best.point; // close to [1, -2]
 */
export function optimise(objective: (point: number[]) => number, options: OptimiseOptions): Optimisation {
  if (typeof objective !== 'function') throw new UserError('optimise takes a function first, then its options.');
  const { bounds, ...given } = { ...options };
  checkBounds(bounds);
  const params = resolveParams<typeof OPTIONS>({ name: 'optimise', params: OPTIONS, check: checkSearchParams }, given);
  const sign = params.goal === 'maximise' ? 1 : -1;
  // A variable with equal bounds is no dimension of the search: two cells must not count as distinct by it.
  const free = [...bounds.keys()].filter((axis) => bounds[axis][0] < bounds[axis][1]);

  function pointAt(cell: Float64Array): number[] {
    const point = bounds.map(([low]) => low);
    free.forEach((axis, dimension) => {
      const [low, high] = bounds[axis];
      point[axis] = clamp((1 - cell[dimension]) * low + cell[dimension] * high, low, high);
    });
    return point;
  }

  function fitnessAt(cell: Float64Array): number {
    const value = objective(pointAt(cell));
    if (typeof value === 'number' && !Number.isNaN(value)) return sign * value;
    const returned = typeof value === 'string' ? `"${value}"` : String(value);
    throw new UserError(`optimise: the function returned ${returned} at [${pointAt(cell).join(', ')}], not a number.`);
  }

  const task = { dimensions: free.length, evaluations: params.evaluations, fitnessAt };
  const cells = searchCube(params.algorithm, task, params, new Random(params.seed, params.algorithm));
  if (cells[0].fitness === -Infinity)
    throw new UserError('optimise: the function ruled out every point that was tried.');
  const solutions = cells.map(({ cell, fitness }) => ({ point: pointAt(cell), value: sign * fitness }));
  return { best: solutions[0], solutions };
}

function checkBounds(bounds: OptimiseOptions['bounds']): void {
  if (!Array.isArray(bounds) || bounds.length === 0) {
    throw new UserError('optimise needs bounds: [low, high] for each variable, as in [[0, 1], [-5, 5]].');
  }
  checkLimit('columns', bounds.length, 'variables');
  const wrong = bounds.findIndex(
    (pair) => !(Array.isArray(pair) && pair.length === 2 && pair.every(Number.isFinite) && pair[0] <= pair[1]),
  );
  if (wrong >= 0) throw new UserError(`optimise: bounds[${wrong}] must be [low, high], two finite numbers in order.`);
}
