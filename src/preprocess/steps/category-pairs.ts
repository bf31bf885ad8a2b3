/** Finds pairs of nominal columns whose combination predicts the class better than the two columns added together. */
import { clamp, countEach, dot, range, sum } from '../../core/arrays.js';
import { numberByAppearance } from '../../core/grouping.js';
import { MOST_INDICATORS } from './rare-categories.js';
import type { StepInput } from './step.js';

/** A second column, and the combinations of the two that training saw. */
export interface Pairing {
  other: number;
  /** Sorted. */
  combinations: Float64Array;
}

/** The search is quadratic in the columns, so it takes those with the most categories, and the first rows. */
const SEARCH = { columns: 24, rows: 50_000 };
const MOST_PAIRS = 8;
/** A z-score that chance does not reach in any of some hundred pairs. */
const LEAST_SCORE = 5;
const BACKFITTING_SWEEPS = 3;
/** Added to each category's curvature, so that the effects of rare ones do not absorb an interaction. */
const DAMPING = 2;
/** Additive smoothing: a category's mean is taken with this many more rows, at the overall mean. */
export const PRIOR_ROWS = 2;

/** One number for two categories. Missing counts as a category, and one that training never saw matches nothing. */
export const combine = (first: number, second: number): number => (first + 2 || 0) * 2 ** 26 + (second + 2 || 0);

/** A combination's place in `combinations`, by binary search, or -1. */
export function placeOf({ combinations }: Pairing, combination: number): number {
  let [low, high] = [0, combinations.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (combinations[middle] < combination) low = middle + 1;
    else high = middle;
  }
  return combinations[low] === combination ? low : -1;
}

/**
 * Tests each pair for an interaction, in the residuals of an additive model of all the columns (as FAST does: Lou,
 * Caruana, Gehrke and Hooker, 2013). A pair with few combinations is left to the model, which can try them all.
 */
export function findPairs(training: StepInput, labels: Int32Array, classes: number) {
  const rows = Math.min(training.rows, SEARCH.rows);
  const nominal = training.columns
    .flatMap((own, column) => (own.type === 'nominal' ? [{ column, size: own.categories.length }] : []))
    .sort((a, b) => b.size - a.size)
    .slice(0, SEARCH.columns);
  const isLarge = (first: number, second: number) => nominal[first].size * nominal[second].size > MOST_INDICATORS;
  if (nominal.length < 2 || !isLarge(0, 1)) return [];

  const factors = nominal.map(({ column }) =>
    numberByAppearance(Int32Array.from(training.readColumn(column).subarray(0, rows), (value) => value + 1 || 0)),
  );
  const residuals = Array.from(range(classes), (label) => additiveResiduals(factors, labels.subarray(0, rows), label));
  const groups = training.groups && numberByAppearance(training.groups.subarray(0, rows));
  return factors
    .flatMap((own, first) =>
      Array.from(range(first))
        .filter((second) => isLarge(first, second))
        .map((second) => ({
          column: nominal[second].column,
          other: nominal[first].column,
          score: interactionScore(cross(own, factors[second]), groups, residuals),
        })),
    )
    .filter(({ score }) => score > LEAST_SCORE)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_PAIRS)
    .map(({ column, other }) => {
      const firsts = training.readColumn(column).slice();
      const all = training.readColumn(other).map((second, row) => combine(firsts[row], second));
      return { column, pairing: { other, combinations: Float64Array.from(new Set(all)).sort() } };
    });
}

/** Each row's category, numbered from 0. */
type Factor = ReturnType<typeof numberByAppearance>;

function cross(first: Factor, second: Factor): Factor {
  const numberOf = new Map<number, number>();
  const numbers = first.numbers.map((own, row) => {
    const key = own * second.count + second.numbers[row];
    return numberOf.get(key) ?? numberOf.set(key, numberOf.size).size - 1;
  });
  return { numbers, count: numberOf.size };
}

function totals({ numbers, count }: Factor, values: Float64Array): Float64Array {
  const sums = new Float64Array(count);
  for (let row = 0; row < numbers.length; row++) sums[numbers[row]] += values[row];
  return sums;
}

/** A class's indicator less its probability in an additive logistic model, fitted by backfitting with Newton steps. */
function additiveResiduals(factors: readonly Factor[], labels: Int32Array, label: number): Float64Array {
  const share = (labels.filter((own) => own === label).length + 1) / (labels.length + 2);
  const chances = new Float64Array(labels.length).fill(share);
  for (let sweep = 0; sweep < BACKFITTING_SWEEPS; sweep++) {
    for (const { numbers, count } of factors) {
      const slopes = new Float64Array(count);
      const curvatures = new Float64Array(count).fill(DAMPING);
      for (let row = 0; row < labels.length; row++) {
        slopes[numbers[row]] += Number(labels[row] === label) - chances[row];
        curvatures[numbers[row]] += chances[row] * (1 - chances[row]);
      }
      const factorsOfOdds = slopes.map((slope, at) => Math.exp(clamp(slope / curvatures[at], -1, 1)));
      for (let row = 0; row < labels.length; row++) {
        const raised = chances[row] * factorsOfOdds[numbers[row]];
        chances[row] = raised / (raised + 1 - chances[row]);
      }
    }
  }
  return chances.map((chance, row) => Number(labels[row] === label) - chance);
}

/**
 * How well a combination's mean residual, taken without one group, predicts that group's: a z-score with a sandwich
 * variance. Two groups each predict the other, so every product counts twice.
 */
function interactionScore(cells: Factor, groups: Factor | undefined, residuals: readonly Float64Array[]): number {
  const rows = cells.numbers.length;
  const units = groups ? cross(cells, groups) : { numbers: range(rows), count: rows };
  const [cellSizes, unitSizes] = [cells, units].map(({ numbers, count }) => countEach(numbers, count));
  const cellOf = new Int32Array(units.count);
  for (let row = 0; row < rows; row++) cellOf[units.numbers[row]] = cells.numbers[row];
  const products = new Float64Array(units.count);
  for (const own of residuals) {
    const [cellTotals, unitTotals] = [totals(cells, own), totals(units, own)];
    for (let unit = 0; unit < units.count; unit++) {
      const cell = cellOf[unit];
      const predicted = (cellTotals[cell] - unitTotals[unit]) / (cellSizes[cell] - unitSizes[unit] + PRIOR_ROWS);
      products[unit] += predicted * unitTotals[unit];
    }
  }
  return sum(products) / Math.sqrt(2 * dot(products, products));
}
