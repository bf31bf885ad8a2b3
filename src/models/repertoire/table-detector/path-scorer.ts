/**
 * Updates a row's score when one column changes. A reconstruction depends on its neighbours' offsets only through their dot
 * products, of which a column is one term. So the products are worked out once for the row, and that term is replaced.
 */
import { distancePathScorer } from '../../../affinity/moving-point.js';
import type { Neighbour } from '../../../affinity/pool.js';
import { addScaled, dot } from '../../../core/arrays.js';
import type { Paths } from '../../../core/paths.js';
import { heap, withScratch } from '../../../kernels/heap.js';
import { Matrix } from '../../../kernels/linear.js';
import { LineagePool, type SelfLineages } from './lineage.js';
import { gramOf, solveWeights } from './reconstruction.js';

/** Products are kept for this many quorums of a row's nearest cells, since a change brings in some that were further. */
const KEPT_QUORUMS = 3;
/** A term with more than this share of the products cannot be taken out: too few digits of the others would be left. */
const LARGEST_SHARE = 0.9;

export function lineagesPathScorer(state: SelfLineages): ((paths: Paths) => Float64Array[]) | undefined {
  const scorers = state.lineages.map((lineage) => lineagePathScorer(new LineagePool(lineage, state), state.width));
  if (!scorers.every((scorer) => scorer !== undefined)) return undefined;
  return (paths) => {
    const totals = paths.paths.map(({ ends }) => new Float64Array(ends.length));
    for (const [index, { weight }] of state.lineages.entries())
      for (const [path, mismatches] of scorers[index](paths).entries()) addScaled(totals[path], mismatches, weight);
    return totals;
  };
}

/** Gives one lineage's mismatch at each stop. A stop that cannot be updated is rebuilt from its neighbours. */
function lineagePathScorer(cells: LineagePool, columns: number) {
  const { features, members, quorum, distance } = cells.lineage;
  // With fewer columns than neighbours, most of the time goes on solving for the weights, which every stop must do.
  if (distance !== 'euclidean' || features.length <= quorum) return undefined;
  const places = new Int32Array(columns).fill(-1);
  for (const [place, feature] of features.entries()) places[feature] = place;
  const { width, levels, centres } = cells;
  return distancePathScorer({ rows: members.length, width, levels, values: centres, distance }, 1, (search) => {
    const point = new Float64Array(width);
    const changed = new Set<number>();
    let start: Neighbourhood;
    return {
      start(values) {
        point.set(cells.scale(values, 0));
        search.start(point);
        start = new Neighbourhood(cells, point.slice());
        changed.clear();
      },
      move(column, value) {
        const place = places[column];
        if (place < 0) return;
        point[place] = cells.scaleValue(place, value);
        search.move(place, point[place]);
        if (point[place] === start.point[place]) changed.delete(place);
        else changed.add(place);
      },
      score(scores, at) {
        const nearest = search.kNearest(quorum).slice(0, quorum);
        const [place = 0] = changed;
        const updated = changed.size > 1 ? undefined : start.mismatchWith(place, point[place], nearest);
        scores[at] = updated ?? cells.mismatch(cells.rebuild(point, nearest));
      },
    };
  });
}

/** The cells around a point, with the dot products of their offsets from it. */
class Neighbourhood {
  private readonly around: Neighbour[];
  /** Each cell's rank among them, or -1. */
  private readonly rankOf: Int32Array;
  /** The lower halves of two Gram matrices: of the offsets, and of the offsets times the residuals' weights. */
  private readonly plain: Float32Array;
  private readonly weighted: Float32Array;
  /** For the quorum of the latest change: their ranks, and their offsets in its column before and after it. */
  private readonly ranks: Int32Array;
  private readonly before: Float64Array;
  private readonly after: Float64Array;

  constructor(
    private readonly cells: LineagePool,
    readonly point: Float64Array,
  ) {
    const { pool, width, lineage } = cells;
    this.around = pool.kNearest(KEPT_QUORUMS * lineage.quorum, point);
    this.ranks = new Int32Array(lineage.quorum);
    this.before = new Float64Array(lineage.quorum);
    this.after = new Float64Array(lineage.quorum);
    this.rankOf = new Int32Array(pool.size).fill(-1);
    for (const [rank, { cell }] of this.around.entries()) this.rankOf[cell] = rank;
    const offsets = new Float64Array(this.around.length * width);
    cells.writeOffsets(point, this.around, offsets);
    this.plain = withScratch(() => gramOf(offsets, width).toArray());
    for (let at = 0; at < offsets.length; at++) offsets[at] *= lineage.residualWeights[at % width];
    this.weighted = withScratch(() => gramOf(offsets, width).toArray());
  }

  /** The mismatch with `value` in one place, where the cells are `nearest`. Undefined if the products cannot give it. */
  mismatchWith(place: number, value: number, nearest: Neighbour[]): number | undefined {
    const { cells, ranks, before, after } = this;
    for (let at = 0; at < ranks.length; at++) ranks[at] = this.rankOf[nearest[at].cell];
    // In rising order, they pick the lower half of a Gram matrix from the lower half.
    if (ranks.sort()[0] < 0) return undefined;
    let total = 0;
    for (let at = 0; at < ranks.length; at++) {
      const { cell } = this.around[ranks[at]];
      before[at] = cells.offsetOf(cell, place, this.point[place]);
      after[at] = cells.offsetOf(cell, place, value);
      total += this.plain[ranks[at] * (this.around.length + 1)];
    }
    if (dot(before, before) > LARGEST_SHARE * total) return undefined;
    const { weights, localityCost } = withScratch(() => solveWeights(this.updatedGram(), cells.lineage));
    const change = cells.lineage.residualWeights[place] ** 2 * (dot(weights, after) ** 2 - dot(weights, before) ** 2);
    return cells.mismatchOfError(Math.max(0, this.squaredResiduals(weights) + change) + localityCost);
  }

  private updatedGram(): Matrix {
    const { plain, ranks, before, after } = this;
    const gram = new Matrix(ranks.length, ranks.length);
    const { floats } = heap();
    for (let row = 0; row < ranks.length; row++) {
      const from = ranks[row] * this.around.length;
      const to = gram.rowAddress(row) >> 2;
      const old = before[row];
      const fresh = after[row];
      for (let at = 0; at <= row; at++)
        floats[to + at] = plain[from + ranks[at]] - old * before[at] + fresh * after[at];
    }
    return gram;
  }

  /** The weighted residuals' sum of squares before the change, which is a quadratic form in the cells' weights. */
  private squaredResiduals(weights: Float64Array): number {
    const { weighted, ranks } = this;
    let squares = 0;
    for (let row = 0; row < ranks.length; row++) {
      const from = ranks[row] * this.around.length;
      let below = 0;
      for (let at = 0; at < row; at++) below += weights[at] * weighted[from + ranks[at]];
      squares += weights[row] * (2 * below + weights[row] * weighted[from + ranks[row]]);
    }
    return squares;
  }
}
