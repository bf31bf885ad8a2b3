/** A point that moves from the origin along one axis at a time, and stops now and then: see assembly/route.ts. */
import { heap, withScratch } from './heap.js';
import { linearKernel } from './linear.generated.js';

const MOVE_BYTES = 12;

/** The axis that each value belongs to, or -1, and what the values of each axis are multiplied by. */
export interface Axes {
  axisOf: Int32Array;
  weights: Float64Array;
}

/** It is made, and lives, inside `withScratch`. */
export class Route {
  /** The addresses of the moves, and of where they end at each stop. */
  readonly moves: number;
  readonly ends: number;
  readonly stops: number;
  readonly mostMoves: number;

  /** The point takes the `values` at each of `places` in turn. `ends` says how many it has taken at each stop. */
  constructor({ axisOf, weights }: Axes, places: Int32Array, values: Float32Array, ends: Int32Array) {
    this.stops = ends.length;
    this.mostMoves = places.length;
    this.moves = heap().take(MOVE_BYTES * places.length);
    this.ends = heap().put(ends);
    withScratch(() => {
      const [own, scaled, axes, factors] = [places, values, axisOf, weights].map((array) => heap().put(array));
      const point = heap().take(4 * weights.length);
      linearKernel().makeRoute(own, scaled, this.ends, this.stops, axes, factors, point, this.moves);
    });
  }

  /** The point's dot product with `weights` at each stop. The result is a view, which lasts until the next use of the heap. */
  products(weights: Float64Array): Float64Array {
    const { moves, ends, stops } = this;
    return withScratch(() => {
      const out = heap().take(8 * stops);
      linearKernel().productsAlong(
        moves,
        ends,
        stops,
        heap().put(weights),
        heap().take(MOVE_BYTES * (this.mostMoves + 1)),
        out,
      );
      return heap().doubles.subarray(out / 8, out / 8 + stops);
    });
  }
}
