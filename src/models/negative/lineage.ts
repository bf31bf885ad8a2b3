import { CellPool, type Neighbour } from '../../affinity/pool.js';
import type { Points } from '../../affinity/space.js';

/** Cells that share one degenerate receptor: they see the same few features, in the same way. */
export interface Lineage {
  features: Int32Array;
  /** The normal row on which each cell is centred. */
  members: Int32Array;
  /** Whether the receptor sees values through asinh, which draws in long tails. */
  saturating: boolean;
  distance: 'manhattan' | 'euclidean';
  /** How many of the cells nearest to a row answer it together. */
  quorum: number;
}

/** The normal rows, and the factor by which every receptor multiplies each numeric column. */
export interface Self extends Points {
  gains: Float64Array;
}

/** How far apart two categories are: about two standard deviations of a numeric column. */
const CATEGORY_GAP = 2;

/** A lineage's cells, indexed for search. */
export class LineagePool {
  private readonly pool: CellPool;
  private readonly centres: Float64Array;
  private readonly levels: Int32Array;
  private readonly point: Float64Array;

  constructor(
    private readonly lineage: Lineage,
    private readonly self: Self,
  ) {
    const { features, members } = lineage;
    const width = features.length;
    this.levels = features.map((feature) => self.levels[feature]);
    this.point = new Float64Array(width);
    const values = new Float64Array(members.length * width);
    for (let cell = 0; cell < members.length; cell++) values.set(this.see(self.values, members[cell]), cell * width);
    this.pool = CellPool.of({ rows: members.length, width, values, levels: this.levels }, lineage.distance);
    this.centres = this.pool.values;
  }

  /**
   * The cells that answer a row, and by how much the row differs from their consensus, per feature.
   * With `isTraining`, the row is a training row, and its own cell stays silent unless it is alone.
   */
  respond(values: Float64Array, row: number, isTraining = false): { cells: Neighbour[]; mismatch: number } {
    const { centres, levels, lineage } = this;
    const point = this.see(values, row);
    let cells = this.pool.kNearest(lineage.quorum + Number(isTraining), point);
    if (isTraining && cells.length > 1) {
      cells = cells.filter(({ cell }) => lineage.members[cell] !== row).slice(0, lineage.quorum);
    }
    const isEuclidean = lineage.distance === 'euclidean';
    let total = 0;
    for (let place = 0; place < point.length; place++) {
      let offset = 0;
      for (let rank = 0; rank < cells.length; rank++) {
        const gap = point[place] - centres[cells[rank].cell * point.length + place];
        offset += levels[place] > 0 ? Number(gap !== 0) : gap;
      }
      total += isEuclidean ? offset * offset : Math.abs(offset);
    }
    const typicalOffset = isEuclidean ? Math.sqrt(total / point.length) : total / point.length;
    return { cells, mismatch: (CATEGORY_GAP * typicalOffset) / cells.length };
  }

  /** A row as the receptor sees it, in units of the gap between categories. Overwritten by the next call. */
  private see(values: Float64Array, row: number): Float64Array {
    const { features, saturating } = this.lineage;
    for (let place = 0; place < features.length; place++) {
      const value = values[row * this.self.width + features[place]];
      const gained = value * this.self.gains[features[place]];
      this.point[place] = this.levels[place] > 0 ? value : (saturating ? Math.asinh(gained) : gained) / CATEGORY_GAP;
    }
    return this.point;
  }
}
