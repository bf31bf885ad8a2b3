/**
 * The kernel models' votes along a path. A move changes one term of each Manhattan distance. In the whitened space a
 * squared distance is |p|² + |c|² - 2 p·c, and a move adds to p·c its length times one product that is kept for each cell.
 */
import { range } from '../../../core/arrays.js';
import { withScratch } from '../../../kernels/heap.js';
import { Matrix, products } from '../../../kernels/linear.js';
import type { Route } from '../../../kernels/route.js';
import { Sweep, type SweptCells } from '../../../kernels/sweep.js';
import type { Ensemble } from './ensemble.js';
import type { Niche } from './kernel-ridge.js';
import { type Moves, router } from './moves.js';
import type { Tree } from './partition-tree.js';

/** Gives, for each kernel model and each path, stops x classes. Use it inside `withScratch`. */
export function pathVoter({ features, spaces, memory, trainingRows, stacking }: Ensemble) {
  const { axial, oblique, whitening } = spaces;
  const classCount = stacking.shares.length;
  const routers = {
    axial: router(axial.features, axial.weights, features.length, 'mixed'),
    oblique: router(oblique.features, oblique.weights, features.length, 'softened'),
  };
  /** Row f is where a unit step along feature f leads in the whitened space. */
  const whitenedAxes = () => Matrix.of(whitening, oblique.features.length).transposed();

  const voters = memory.map((ridge) => {
    const isWhitened = ridge.space === 'oblique';
    const { width, values } = trainingRows.points[ridge.space];
    const normalOf = cached((normal: Float64Array) =>
      isWhitened
        ? Float64Array.from(withScratch(() => products(Matrix.of(normal, width), whitenedAxes()).toArray()))
        : normal,
    );
    const locate = cached((niche: Niche): SweptCells => {
      const cells = Matrix.of(values, width, niche.cells);
      const origin = new Matrix(1, width);
      return {
        kind: ridge.distance,
        width: niche.width,
        weights: niche.weights.subarray(niche.cells.length),
        byAxis: (isWhitened ? products(whitenedAxes(), cells) : cells.transposed()).toArray(),
        fromOrigin: new Matrix(1, cells.rows)
          .addPairs(origin, cells, isWhitened ? 'squaredGap' : 'absoluteGap')
          .toArray(),
      };
    });
    return (routes: Route[], squares?: Float32Array[]): Float32Array[] => {
      const votes = routes.map(({ stops }) => new Float32Array(stops * classCount));
      const homes = routes.map((route) => stopsInNiches(ridge.tree, route, normalOf));
      for (const [number, niche] of ridge.niches.entries()) {
        if (!homes.some((own) => own.has(number))) continue;
        withScratch(() => {
          const sweep = new Sweep(locate(niche));
          for (const [path, own] of homes.entries()) {
            const stops = own.get(number);
            if (stops)
              writeVotes(niche, sweep.along(routes[path], stops, squares?.[path]), stops, votes[path], classCount);
          }
        });
      }
      return votes;
    };
  });

  return (moves: Moves[]): Float32Array[][] => {
    const routesIn = cached((space: keyof typeof routers) => moves.map(routers[space]));
    const squaresOf = cached((routes: Route[]) => withScratch(() => squaredLengths(routes, whitenedAxes())));
    return memory.map(({ space }, at) =>
      voters[at](routesIn(space), space === 'oblique' ? squaresOf(routesIn(space)) : undefined),
    );
  };
}

function cached<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => known.get(key) ?? (known.set(key, make(key)).get(key) as Value);
}

/** A niche's votes add up to 1, so `sums` leaves out its first class. `votes` is all stops x all classes. */
function writeVotes(
  { classes, shares }: Niche,
  sums: Float32Array,
  stops: Int32Array,
  votes: Float32Array,
  classCount: number,
): void {
  for (let stop = 0, at = 0; stop < stops.length; stop++) {
    const start = stops[stop] * classCount;
    let first = shares[0];
    for (let label = 1; label < classes.length; label++, at++) {
      votes[start + classes[label]] = shares[label] + sums[at];
      first -= sums[at];
    }
    votes[start + classes[0]] = first;
  }
}

/** The stops of a route that fall in each niche, in order. */
function stopsInNiches(tree: Tree, route: Route, normalOf: (normal: Float64Array) => Float64Array) {
  const homes = new Map<number, Int32Array>();
  const higher = new Int32Array(route.stops);
  const descend = (part: Tree, stops: Int32Array): void => {
    if (stops.length === 0) return;
    if (typeof part === 'number') return void homes.set(part, stops);
    const heights = route.products(normalOf(part.normal));
    let [below, above] = [0, 0];
    for (let at = 0; at < stops.length; at++) {
      if (heights[stops[at]] >= part.level) higher[above++] = stops[at];
      else stops[below++] = stops[at];
    }
    stops.set(higher.subarray(0, above), below);
    descend(part.below, stops.subarray(0, below));
    descend(part.above, stops.subarray(below));
  };
  descend(tree, range(route.stops));
  return homes;
}

/** |p|² at each stop of each route. `axes` is where a unit step along each leads in the whitened space. */
function squaredLengths(routes: Route[], axes: Matrix): Float32Array[] {
  const fromOrigin = new Float32Array(axes.columns);
  const weights = fromOrigin.map(() => 1);
  const sweep = new Sweep({ kind: 'coordinate', width: 1, fromOrigin, weights, byAxis: axes.toArray() });
  return routes.map((route) => sweep.along(route, range(route.stops)).slice());
}
