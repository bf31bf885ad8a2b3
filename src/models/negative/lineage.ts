import { CellPool, type Neighbour } from '../../affinity/pool.js';
import type { Points } from '../../affinity/space.js';
import { gather, mean } from '../../core/arrays.js';
import { type View, viewOf } from './views.js';

/** How the cells of a lineage see a row, and how they answer it. */
export interface Receptor {
  view: View;
  distance: 'manhattan' | 'euclidean';
  /** How many of the cells nearest to a row answer it together. */
  quorum: number;
  /** The mismatch is the mean distance to `each` of them, or the distance to their `centre` or their best `blend`. */
  match: 'each' | 'centre' | 'blend';
}

/** Cells that share one receptor. */
export interface Lineage extends Receptor {
  /** The normal row on which each cell is centred. */
  members: Int32Array;
}

/** The penalty on a blend is the mean squared distance from some cells to their few nearest. */
const SPACING_CELLS = 200;
const SPACING_NEIGHBOURS = 5;
const LEAST_PENALTY = 1e-4;
/** The penalty is large enough for coordinate descent to settle this quickly. */
const SWEEPS = 4;

/** A lineage's cells, indexed for search. */
export class LineagePool {
  private readonly see: (values: Float64Array, row: number) => Float64Array;
  private readonly pool: CellPool;
  private readonly penalty: number;
  /** Scratch: the row's offset from the answering cells' centre, and each cell's. */
  private readonly residue: Float64Array;
  private readonly spokes: Float64Array;
  private readonly weights: Float64Array;

  constructor(
    private readonly lineage: Lineage,
    self: Points,
  ) {
    const { members, quorum } = lineage;
    const { width, levels } = self;
    const cells = { rows: members.length, width, levels, values: gather(self.values, members, width) };
    this.see = viewOf(lineage.view, cells);
    for (let cell = 0; cell < cells.rows; cell++) cells.values.set(this.see(cells.values, cell), cell * width);
    this.pool = CellPool.of(cells, lineage.distance);
    this.penalty = lineage.match === 'blend' ? squaredSpacing(this.pool) + LEAST_PENALTY : 0;
    this.residue = new Float64Array(width);
    this.spokes = new Float64Array(quorum * width);
    this.weights = new Float64Array(quorum);
  }

  /**
   * The cells that answer a row, and by how much it differs from them.
   * With `isTraining`, the row is a training row, and its own cell stays silent unless it is alone.
   */
  respond(values: Float64Array, row: number, isTraining = false): { cells: Neighbour[]; mismatch: number } {
    const { quorum, members, match } = this.lineage;
    const point = this.see(values, row);
    let cells = this.pool.kNearest(quorum + Number(isTraining), point);
    if (isTraining && cells.length > 1) cells = cells.filter(({ cell }) => members[cell] !== row).slice(0, quorum);
    if (match === 'each') return { cells, mismatch: mean(cells.map(({ distance }) => distance)) };
    this.centreOn(cells, point);
    const cost = match === 'blend' ? this.blend(cells.length) : 0;
    return { cells, mismatch: Math.sqrt(cost + dot(this.residue, 0, this.residue)) };
  }

  private centreOn(cells: Neighbour[], point: Float64Array): void {
    const { residue, spokes } = this;
    const { width, levels } = this.pool.space;
    const centres = this.pool.values;
    for (let column = 0; column < width; column++) {
      let total = 0;
      for (let rank = 0; rank < cells.length; rank++) {
        const gap = point[column] - centres[cells[rank].cell * width + column];
        spokes[rank * width + column] = levels[column] > 0 ? Number(gap !== 0) : gap;
        total += spokes[rank * width + column];
      }
      residue[column] = total / cells.length;
      for (let rank = 0; rank < cells.length; rank++) spokes[rank * width + column] -= residue[column];
    }
  }

  /**
   * Ridge regression of the residue on the spokes, so that an offset counts for less in the directions in which self
   * varies here. Leaves what is unexplained in `residue`, and returns the penalty paid.
   */
  private blend(count: number): number {
    const { residue, spokes, weights, penalty } = this;
    const width = residue.length;
    weights.fill(0);
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      for (let rank = 0, at = 0; rank < count; rank++, at += width) {
        let stiffness = penalty;
        for (let column = 0; column < width; column++) stiffness += spokes[at + column] * spokes[at + column];
        const step = (dot(spokes, at, residue) - penalty * weights[rank]) / stiffness;
        weights[rank] += step;
        for (let column = 0; column < width; column++) residue[column] -= step * spokes[at + column];
      }
    }
    return penalty * dot(weights, 0, weights);
  }
}

function dot(values: Float64Array, at: number, vector: Float64Array): number {
  let total = 0;
  for (let place = 0; place < vector.length; place++) total += values[at + place] * vector[place];
  return total;
}

function squaredSpacing(pool: CellPool): number {
  const squares = Array.from({ length: Math.min(SPACING_CELLS, pool.size) }, (_, cell) =>
    pool
      .kNearest(SPACING_NEIGHBOURS + 1, pool.values, cell)
      .slice(1)
      .map(({ distance }) => distance * distance),
  );
  return pool.size > 1 ? mean(squares.flat()) : 0;
}
