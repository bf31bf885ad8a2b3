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
/** A scaled value beyond this is set to 0 before it is left out: subtracting its term would lose the others to rounding. */
const FAR = 4;

interface Attempt {
  rebuilt: Reconstruction;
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
  const cells = new PartialPool(lineage, self);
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
function eliminate(cells: PartialPool, point: Float64Array, shares: Float64Array): Attempt {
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

function attempt(cells: PartialPool, point: Float64Array, ignored: number[], earlier: Neighbour[]): Attempt {
  const neighbours = cells.nearestIgnoring(point, ignored, earlier);
  const rebuilt = cells.rebuild(point, neighbours, ignored);
  return { rebuilt, neighbours, ignored, error: cells.mismatch(rebuilt) ** 2 };
}

/** A lineage's cells, searched with some columns left out. */
class PartialPool extends LineagePool {
  private readonly distances = new Float64Array(this.pool.size);
  private readonly columns: Float64Array[] = [];
  /** The last point that was measured in full, and its squared distances. */
  private readonly measured = new Float64Array(this.width).fill(Number.NaN);
  private readonly totals = new Float64Array(this.pool.size);

  /**
   * The nearest cells, each with its squared distance over the columns that count. Any quorum of `earlier` cells bounds
   * that distance, so only the few within the bound are sorted.
   */
  nearestIgnoring(point: Float64Array, ignored: number[], earlier: Neighbour[]): Neighbour[] {
    const { distances, levels } = this;
    const tamed = point.slice();
    // Categories make many distances equal, and the rounding that parts them must not depend on one that is left out.
    for (const column of ignored) if (levels[column] > 0 || Math.abs(point[column]) > FAR) tamed[column] = 0;
    distances.set(this.measure(tamed));
    for (const column of ignored) {
      const [own, value, isNominal] = [this.columnOf(column), tamed[column], levels[column] > 0];
      for (let cell = 0; cell < own.length; cell++) {
        const gap = own[cell] - value;
        distances[cell] -= isNominal ? Number(gap !== 0) : gap * gap;
      }
    }
    const reach = earlier.reduce((furthest, { cell }) => Math.max(furthest, distances[cell]), -Infinity);
    const nearest: Neighbour[] = [];
    for (let cell = 0; cell < distances.length; cell++) {
      if (distances[cell] <= reach) nearest.push({ cell, distance: distances[cell] });
    }
    return nearest.sort((first, second) => first.distance - second.distance).slice(0, this.lineage.quorum);
  }

  private measure(point: Float64Array): Float64Array {
    const { measured, totals } = this;
    let same = 0;
    while (same < point.length && point[same] === measured[same]) same++;
    if (same === point.length) return totals;
    measured.set(point);
    this.pool.distances(point, 0, totals);
    for (let cell = 0; cell < totals.length; cell++) totals[cell] *= totals[cell];
    return totals;
  }

  private columnOf(column: number): Float64Array {
    this.columns[column] ??= this.distances.map((_, cell) => this.centres[cell * this.width + column]);
    return this.columns[column];
  }
}

function suspects({ lineage }: LineagePool, { rebuilt, ignored }: Attempt): number[] {
  const gaps = rebuilt.residuals.map((residual, column) => Math.abs(residual * lineage.residualWeights[column]));
  return Array.from(range(gaps.length))
    .filter((column) => !ignored.includes(column))
    .sort((first, second) => gaps[second] - gaps[first])
    .slice(0, SUSPECTS);
}

/** The cells' weighted mean, within what they hold, or the category with the most weight. */
function expectedValue({ levels, centres, width }: LineagePool, { neighbours, rebuilt }: Attempt, column: number) {
  const values = neighbours.map(({ cell }) => centres[cell * width + column]);
  const weigh = (term: (value: number) => number) =>
    values.reduce((total, value, rank) => total + rebuilt.weights[rank] * term(value), 0);
  if (levels[column] > 0) return values[argMax(values.map((code) => weigh((other) => Number(other === code))))];
  return clamp(weigh(Number), Math.min(...values), Math.max(...values));
}
