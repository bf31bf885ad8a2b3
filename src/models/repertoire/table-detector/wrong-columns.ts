/** Finds the columns that keep a row from being rebuilt, by backward elimination. */
import type { Neighbour } from '../../../affinity/pool.js';
import type { Points } from '../../../affinity/space.js';
import { argMax, clamp, range } from '../../../core/arrays.js';
import type { ColumnEffects } from '../../../core/definitions.js';
import { type Lineage, LineagePool } from './lineage.js';
import type { Reconstruction } from './reconstruction.js';

const MOST_COLUMNS = 3;
/** Of a wide row, only so many columns are tried: those that were rebuilt worst. */
const SUSPECTS = 12;
/** A column after the first is named only if it accounts for this share of the row's error. */
const LEAST_SHARE = 0.1;

interface Attempt extends Reconstruction {
  neighbours: Neighbour[];
  /** The columns that were left out. */
  ignored: number[];
  /** The squared mismatch. */
  error: number;
}

/**
 * A wrong value draws a row towards the wrong cells, which then make sound columns look wrong. So each suspect is left
 * out of the search too, and the one whose absence helps most is named, with what the other columns say it should be.
 * Its effect is the share of the row's squared error that goes with it. The lineage must see every column.
 */
export function wrongColumnFinder(lineage: Lineage, self: Points): (rows: Points) => ColumnEffects {
  const cells = new LineagePool(lineage, self);
  return ({ rows, width, values }) => {
    const effects = new Float64Array(values.length);
    const expected = values.slice();
    for (let row = 0; row < rows; row++) {
      const mended = eliminate(cells, cells.scale(values, row), effects.subarray(row * width, (row + 1) * width));
      for (const column of mended.ignored) {
        expected[row * width + column] = cells.unscale(column, expectedValue(cells, mended, column));
      }
    }
    return { effects, expected };
  };
}

/** Writes each wrong column's share of the error to `shares`, and returns the attempt without them all. */
function eliminate(cells: LineagePool, point: Float64Array, shares: Float64Array): Attempt {
  const whole = attempt(cells, point, [], cells.pool.kNearest(cells.lineage.quorum, point));
  let last = whole;
  for (let found = 0; found < Math.min(MOST_COLUMNS, cells.width); found++) {
    const { ignored, error, neighbours } = last;
    const attempts = suspects(cells, last).map((column) => attempt(cells, point, [...ignored, column], neighbours));
    const best = attempts[argMax(attempts.map((one) => -one.error))];
    const share = (error - best.error) / whole.error;
    if (!(share > (found > 0 ? LEAST_SHARE : 0))) break;
    shares[best.ignored[found]] = share;
    last = best;
  }
  return last;
}

function attempt(cells: LineagePool, point: Float64Array, ignored: number[], earlier: Neighbour[]): Attempt {
  const neighbours = nearestIgnoring(cells, point, ignored, earlier);
  const rebuilt = cells.rebuild(point, neighbours, ignored);
  return { ...rebuilt, neighbours, ignored, error: cells.mismatch(rebuilt) ** 2 };
}

/** The nearest cells, each with its squared distance over the columns that count. */
function nearestIgnoring(cells: LineagePool, point: Float64Array, ignored: number[], earlier: Neighbour[]): Neighbour[] {
  const { pool, centres, levels, width, lineage } = cells;
  // An ignored value is set to 0 first: subtracting a huge term from a distance would lose the other terms to rounding.
  const distances = pool.distances(point.map((value, column) => (ignored.includes(column) ? 0 : value)));
  for (let cell = 0; cell < distances.length; cell++) distances[cell] **= 2;
  for (const column of ignored) {
    for (let cell = 0; cell < distances.length; cell++) {
      const value = centres[cell * width + column];
      distances[cell] -= levels[column] > 0 ? Number(value !== 0) : value * value;
    }
  }
  // The cells that were nearest before give a bound, within which few more lie.
  const reach = earlier.reduce((furthest, { cell }) => Math.max(furthest, distances[cell]), -Infinity);
  const nearest: Neighbour[] = [];
  for (let cell = 0; cell < distances.length; cell++) {
    if (distances[cell] <= reach) nearest.push({ cell, distance: distances[cell] });
  }
  return nearest.sort((first, second) => first.distance - second.distance).slice(0, lineage.quorum);
}

function suspects({ lineage }: LineagePool, { residuals, ignored }: Attempt): number[] {
  const gaps = residuals.map((residual, column) => Math.abs(residual * lineage.residualWeights[column]));
  return Array.from(range(gaps.length))
    .filter((column) => !ignored.includes(column))
    .sort((first, second) => gaps[second] - gaps[first])
    .slice(0, SUSPECTS);
}

/** The cells' weighted mean, within what they hold, or the category with the most weight. */
function expectedValue({ levels, centres, width }: LineagePool, { neighbours, weights }: Attempt, column: number) {
  const values = neighbours.map(({ cell }) => centres[cell * width + column]);
  const weigh = (term: (value: number) => number) =>
    values.reduce((total, value, rank) => total + weights[rank] * term(value), 0);
  if (levels[column] > 0) return values[argMax(values.map((code) => weigh((other) => Number(other === code))))];
  return clamp(weigh(Number), Math.min(...values), Math.max(...values));
}
