import { CellPool, type Neighbour } from '../../../affinity/pool.js';
import type { Points } from '../../../affinity/space.js';
import { clamp, range } from '../../../core/arrays.js';
import { applyScale, type Scale, undoScale } from '../../../preprocess/scale.js';
import { type Penalties, type Reconstruction, reconstruct } from './reconstruction.js';

/** One member of the ensemble: normal rows as cells, with the features and scales on which they are compared. */
export interface Lineage extends Penalties {
  features: Int32Array;
  /** The normal row on which each cell is centred. */
  members: Int32Array;
  /** For each of the features, in units of about one deviation. */
  scales: Scale[];
  /** For each of the features, what its residual is multiplied by. */
  residualWeights: Float64Array;
  distance: 'manhattan' | 'euclidean';
  /** How many of the cells nearest to a row rebuild it together. */
  quorum: number;
  /** The lineage's share of the score. */
  weight: number;
}

/** The normal rows that are cells, and their lineages. */
export interface SelfLineages extends Points {
  lineages: Lineage[];
}

/** How many deviations apart two categories are. A pool has them 1 apart, so scaled values are divided by this. */
export const CATEGORY_GAP = 2;
/** Scaled values are held within this, so that a sum of their squares is finite in 32 bits. */
const FURTHEST = 1e15;

/** A lineage's cells on its scales, indexed for neighbour search. */
export class LineagePool {
  readonly pool: CellPool;
  readonly centres: Float64Array;
  readonly levels: Int32Array;
  readonly width: number;
  private readonly nominal: Int32Array;
  private readonly point: Float64Array;
  private readonly offsets: Float64Array;

  constructor(
    readonly lineage: Lineage,
    private readonly self: Points,
  ) {
    const { features, members, quorum, distance } = lineage;
    const width = features.length;
    const levels = features.map((feature) => self.levels[feature]);
    this.width = width;
    this.levels = levels;
    this.nominal = range(width).filter((place) => levels[place] > 0);
    this.point = new Float64Array(width);
    this.offsets = new Float64Array(quorum * width);
    const values = new Float64Array(members.length * width);
    for (let cell = 0; cell < members.length; cell++) values.set(this.scale(self.values, members[cell]), cell * width);
    this.centres = values;
    this.pool = CellPool.of({ rows: members.length, width, values, levels }, distance);
    // Skipping zeros would reorder tied cells, and so change which are among the nearest.
    this.pool.skipsZeros = false;
  }

  /** A row's features on the lineage's scales. Overwritten by the next call. */
  scale(values: Float64Array, row: number): Float64Array {
    const { features } = this.lineage;
    for (let place = 0; place < features.length; place++)
      this.point[place] = this.scaleValue(place, values[row * this.self.width + features[place]]);
    return this.point;
  }

  scaleValue(place: number, value: number): number {
    if (this.levels[place] > 0) return value;
    return clamp(applyScale(this.lineage.scales[place], value) / CATEGORY_GAP, -FURTHEST, FURTHEST);
  }

  unscale(place: number, scaled: number): number {
    return this.levels[place] > 0 ? scaled : undoScale(this.lineage.scales[place], scaled * CATEGORY_GAP);
  }

  /** The cell nearest to a row, and the row's reconstruction error. */
  respond(values: Float64Array, row: number): { nearest: number; mismatch: number } {
    const point = this.scale(values, row);
    const cells = this.pool.kNearest(this.lineage.quorum, point);
    return { nearest: cells[0].cell, mismatch: this.mismatch(this.rebuild(point, cells)) };
  }

  /** Rebuilds a point from at most a quorum of cells. The `ignored` columns do not count. */
  rebuild(point: Float64Array, cells: readonly Neighbour[], ignored: readonly number[] = []): Reconstruction {
    const offsets = this.offsets.subarray(0, cells.length * this.width);
    this.writeOffsets(point, cells, offsets, ignored);
    return reconstruct(offsets, this.width, this.lineage);
  }

  /** Each cell less the point, row-major. Categories that differ are 1 apart. */
  writeOffsets(
    point: Float64Array,
    cells: readonly Neighbour[],
    offsets: Float64Array,
    ignored: readonly number[] = [],
  ): void {
    const { centres, nominal, width } = this;
    for (let rank = 0, to = 0; rank < cells.length; rank++, to += width) {
      const from = cells[rank].cell * width;
      for (let place = 0; place < width; place++) offsets[to + place] = centres[from + place] - point[place];
      for (let at = 0; at < nominal.length; at++) offsets[to + nominal[at]] = Number(offsets[to + nominal[at]] !== 0);
      for (let at = 0; at < ignored.length; at++) offsets[to + ignored[at]] = 0;
    }
  }

  /** One of those offsets: a cell's from a scaled value. */
  offsetOf(cell: number, place: number, value: number): number {
    const gap = this.centres[cell * this.width + place] - value;
    return this.levels[place] > 0 ? Number(gap !== 0) : gap;
  }

  /** The root mean square of the weighted residuals, in about standard deviations. */
  mismatch({ residuals, localityCost }: Reconstruction): number {
    const { width, lineage } = this;
    const isEuclidean = lineage.distance === 'euclidean';
    let total = 0;
    for (let place = 0; place < width; place++) {
      const gap = Math.abs(lineage.residualWeights[place] * residuals[place]);
      total += isEuclidean ? gap * gap : gap;
    }
    return this.mismatchOfError((isEuclidean ? total : (total * total) / width) + localityCost);
  }

  /** The same, from the weighted residuals' sum of squares plus the locality cost. */
  mismatchOfError(squaredError: number): number {
    return CATEGORY_GAP * Math.sqrt(squaredError / this.width);
  }
}
