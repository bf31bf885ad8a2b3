/** Training rows with their chances of each class so far, for growing cells on what those get wrong. */
import { range } from '../core/arrays.js';
import { heap, withScratch } from './heap.js';
import { padded } from './linear.js';
import { residualsKernel } from './residuals.generated.js';

/** Row numbers on the heap. A list lives inside the `withScratch` that made it. */
export interface RowList {
  address: number;
  count: number;
}

/** One side of a border in one feature. The border is the middle of a stretch of `width`, where any would do. */
export interface Cut {
  feature: number;
  border: number;
  width: number;
  /** 1 for the rows above the border, -1 for those below. */
  side: number;
}

/** Each class's sum over some rows. */
export interface Totals {
  residuals: Float32Array;
  curvatures: Float32Array;
  squares: Float32Array;
}

/** Ranks from 0 to 1 span this many of the kernel's bins. */
const INNER_BINS = 126;
/** A border is known no better than the stretch over which it keeps this share of its best gain. */
const TOLERANCE = 0.75;

export function listRows(rows: ArrayLike<number>): RowList {
  const address = heap().take(4 * rows.length);
  heap().integers.set(rows, address / 4);
  return { address, count: rows.length };
}

/** Lives inside `withScratch`. */
export class Residuals {
  private readonly rows: number;
  /** Bytes of a row's chances. */
  private readonly stride: number;
  private readonly labels: number;
  private readonly chances: number;
  private readonly ranks: number;
  private readonly bins: number;
  /** For a closer look at the best feature. */
  private readonly fineBins: number;
  private readonly everyRow: RowList;
  private readonly drawn: number;
  private readonly pairs: number;

  /** `ranks` has each feature's, from 0 to 1. */
  constructor(
    ranks: readonly Float32Array[],
    labels: Int32Array,
    private readonly classCount: number,
  ) {
    const rows = labels.length;
    const memory = heap();
    residualsKernel().fillMoves();
    this.rows = rows;
    this.stride = 4 * padded(classCount);
    this.labels = listRows(labels).address;
    this.everyRow = listRows(range(rows));
    this.chances = memory.take(rows * this.stride);
    this.ranks = memory.take(4 * rows * ranks.length);
    this.bins = memory.take(rows * ranks.length);
    this.fineBins = memory.take(rows);
    this.drawn = memory.take(4 * rows);
    this.pairs = memory.take(8 * (rows + 1));
    for (const [feature, own] of ranks.entries()) {
      memory.floats.set(own, this.ranksOf(feature) / 4);
      this.assignBins(feature, this.everyRow, 0, INNER_BINS, this.bins + feature * rows);
    }
  }

  /** Gives every row the same chances. */
  reset(chances: ArrayLike<number>): void {
    heap().floats.fill(1, this.chances / 4, (this.chances + this.rows * this.stride) / 4);
    this.reweigh(this.everyRow, chances);
  }

  chanceOfOwnClass(row: number): number {
    const { floats, integers } = heap();
    return floats[(this.chances + row * this.stride) / 4 + integers[this.labels / 4 + row]];
  }

  /** Writes the rows on the cut's side over `into`, which may be `from`. */
  keep({ feature, border, side }: Cut, from: RowList, into: RowList): RowList {
    const ranks = this.ranksOf(feature);
    into.count = residualsKernel().keepSide(ranks, from.address, from.count, border, side > 0, into.address);
    return into;
  }

  totals({ address, count }: RowList): Totals {
    return withScratch(() => {
      const out = heap().take(3 * this.stride);
      residualsKernel().totalResiduals(address, count, this.chances, this.stride, this.labels, out);
      const part = (at: number) => {
        const start = (out + at * this.stride) / 4;
        return heap().floats.slice(start, start + this.classCount);
      };
      return { residuals: part(0), curvatures: part(1), squares: part(2) };
    });
  }

  /** Multiplies the rows' odds by each class's factor. */
  reweigh({ address, count }: RowList, factors: ArrayLike<number>): void {
    withScratch(() => {
      const own = heap().take(this.stride);
      heap().floats.set(factors, own / 4);
      residualsKernel().reweigh(address, count, this.chances, this.stride, own);
    });
  }

  /**
   * The cut, among `features`, whose side a Newton step for the class would help most, judged on a random `share` of
   * the rows. `gain` is twice that fall in log loss, and `uncut` the same for all of those rows.
   */
  bestCut(
    rows: RowList,
    features: readonly number[],
    { label, share, seed, penalty }: { label: number; share: number; seed: number; penalty: number },
  ): { cut: Cut; gain: number; uncut: number } | undefined {
    const kernel = residualsKernel();
    const count = kernel.drawRows(rows.address, rows.count, Math.fround(share) * 2 ** 24, seed, this.drawn);
    const drawn = { address: this.drawn, count };
    kernel.listResiduals(drawn.address, drawn.count, this.chances, this.stride, this.labels, label, this.pairs);
    const columns = features.map((feature) => this.bins + feature * this.rows);
    const rough = this.findCut(columns, drawn, penalty);
    if (rough.gain === 0) return undefined;

    const feature = features[rough.place];
    const low = (rough.below - 1) / INNER_BINS;
    const scale = INNER_BINS ** 2 / (rough.above - rough.below + 1);
    this.assignBins(feature, drawn, low, scale, this.fineBins);
    const { gain, below, above, side } = this.findCut([this.fineBins], drawn, penalty);
    if (gain === 0) return undefined;
    const cut = { feature, border: low + (below + above - 1) / 2 / scale, width: (above - 1 - below) / scale, side };
    const [residual, curvature] = heap().floats.subarray(this.pairs / 4 + 2 * drawn.count);
    return { cut, gain, uncut: residual ** 2 / (curvature + penalty) };
  }

  private findCut(columns: number[], { address, count }: RowList, penalty: number) {
    return withScratch(() => {
      // The kernel reads whole fours.
      const list = listRows([...columns, columns[0], columns[0], columns[0]]);
      const best = heap().take(20);
      residualsKernel().findCut(list.address, columns.length, address, count, this.pairs, penalty, TOLERANCE, best);
      const [gain, place, side, below, above] = heap().floats.subarray(best / 4);
      return { gain, place, below, above, side };
    });
  }

  private assignBins(feature: number, { address, count }: RowList, low: number, scale: number, bins: number): void {
    residualsKernel().assignBins(this.ranksOf(feature), address, count, low, scale, bins);
  }

  private ranksOf(feature: number): number {
    return this.ranks + 4 * feature * this.rows;
  }
}
