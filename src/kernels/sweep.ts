/** Cells' weighted responses to a point that moves along one axis at a time, at a cost that does not grow with the axes. */
import { heap, withScratch } from './heap.js';
import { linearKernel } from './linear.generated.js';
import { Matrix } from './linear.js';
import type { Route } from './route.js';

/** See assembly/sweep.ts. */
const KINDS = { manhattan: 0, euclidean: 1, squared: 2, coordinate: 3 } as const;
const BLOCK = 16;

export interface SweptCells {
  /** A cell responds with exp(-distance / `width`), or as a `coordinate` with the square of its product with the point. */
  kind: keyof typeof KINDS;
  width: number;
  /** Each cell's distance from the origin. A Euclidean one is squared. */
  fromOrigin: Float32Array;
  /** Outputs x cells, and axes x cells. */
  weights: Float32Array;
  byAxis: Float32Array;
}

/** It is made, and lives, inside `withScratch`. */
export class Sweep {
  private readonly table: Matrix;
  private readonly outputs: number;
  private readonly axes: number;

  constructor(private readonly cells: SweptCells) {
    const { fromOrigin, weights, byAxis } = cells;
    const count = fromOrigin.length;
    this.axes = byAxis.length / count;
    this.outputs = weights.length / count;
    this.table = new Matrix(1 + this.outputs + this.axes, BLOCK * Math.ceil(count / BLOCK));
    let row = 0;
    for (const part of [fromOrigin, weights, byAxis]) {
      for (let at = 0; at < part.length; at += count) this.table.row(row++).set(part.subarray(at, at + count));
    }
  }

  /**
   * The outputs at some `stops` of a route, given in order. The Euclidean kinds need `squares`, the point's squared length
   * at every stop. The result is a view, which lasts until the next use of the heap.
   */
  along(route: Route, stops: Int32Array, squares?: Float32Array): Float32Array {
    const { table, outputs, axes } = this;
    const { kind, width } = this.cells;
    const { address, length, stride } = table;
    if (outputs === 0) return new Float32Array();
    return withScratch(() => {
      const kernel = linearKernel();
      const sums = heap().take(16 * stops.length * outputs);
      const plan = heap().take(8 * stops.length + 16 * (route.mostMoves + 1));
      const [chosen, shifts, point] = [heap().put(stops), squares ? heap().put(squares) : 0, heap().take(8 * axes)];
      kernel.planSweep(
        KINDS[kind],
        route.moves,
        route.ends,
        chosen,
        stops.length,
        shifts,
        point,
        1 + outputs,
        stride,
        plan,
      );
      kernel.sweep(KINDS[kind], width, address, length, stride, outputs, plan, plan + 8 * stops.length, sums);
      return heap().floats.subarray(sums / 4, sums / 4 + stops.length * outputs);
    });
  }
}
