/**
 * The kernel models' votes along a path. A move changes one term of each Manhattan distance. In the whitened space a
 * squared distance is |p|² + |c|² - 2 p·c, and a move adds to p·c its length times one product that is kept for each cell.
 */
import { range } from '../../../core/arrays.js';
import { withScratch } from '../../../kernels/heap.js';
import { linearKernel } from '../../../kernels/linear.generated.js';
import { Matrix, products } from '../../../kernels/linear.js';
import { decayWithDistance } from '../../../kernels/response.js';
import type { Ensemble } from './ensemble.js';
import { type KernelRidge, type Niche, scatterVotes } from './kernel-ridge.js';
import { type Moves, productsAlong, type Route, router } from './moves.js';
import type { Tree } from './partition-tree.js';

/** The distances of this many points stay in the processor's cache. */
const BLOCK = 32;

/** A niche's cells before whitening, as axes x cells, and their distances from the origin. */
interface Located {
  byAxis: Float32Array;
  fromOrigin: Float32Array;
}

/** Gives, for each kernel model and each path, points x classes. */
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
      isWhitened ? withScratch(() => products(Matrix.of(normal, width), whitenedAxes()).toArray()) : normal,
    );
    const locate = cached((niche: Niche): Located => {
      const cells = Matrix.of(values, width, niche.cells);
      const origin = new Matrix(1, width);
      return {
        byAxis: (isWhitened ? products(whitenedAxes(), cells) : cells.transposed()).toArray(),
        fromOrigin: new Matrix(1, cells.rows)
          .addPairs(origin, cells, isWhitened ? 'squaredGap' : 'absoluteGap')
          .toArray(),
      };
    });
    return (routes: Route[], squares?: Float32Array[]): Float32Array[] => {
      const votes = routes.map(({ ends }) => new Float32Array(ends.length * classCount));
      const homes = routes.map((route) => pointsInNiches(ridge.tree, route, normalOf));
      for (const [number, niche] of ridge.niches.entries()) {
        if (!homes.some((own) => own.has(number))) continue;
        withScratch(() => {
          const vote = nicheVoter(ridge, niche, locate(niche), classCount);
          for (const [path, own] of homes.entries()) {
            const points = own.get(number);
            if (points) vote(routes[path], points, votes[path], squares?.[path]);
          }
        });
      }
      return votes;
    };
  });

  return (moves: Moves[]): Float32Array[][] => {
    const routesIn = cached((space: keyof typeof routers) => moves.map(routers[space]));
    const squaresOf = cached((routes: Route[]) =>
      withScratch(() => {
        const axes = whitenedAxes();
        return routes.map((route) => withScratch(() => squaredLengths(route, axes)));
      }),
    );
    return memory.map(({ space }, at) =>
      voters[at](routesIn(space), space === 'oblique' ? squaresOf(routesIn(space)) : undefined),
    );
  };
}

function cached<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => known.get(key) ?? (known.set(key, make(key)).get(key) as Value);
}

/** The points of a route that fall in each niche, in order. */
function pointsInNiches(tree: Tree, route: Route, normalOf: (normal: Float64Array) => ArrayLike<number>) {
  const homes = new Map<number, Int32Array>();
  const descend = (part: Tree, points: Int32Array): void => {
    if (points.length === 0) return;
    if (typeof part === 'number') return void homes.set(part, points);
    const heights = productsAlong(route, normalOf(part.normal));
    const sorted = new Int32Array(2 * points.length);
    let [below, above] = [0, points.length];
    for (let at = 0; at < points.length; at++)
      sorted[heights[points[at]] >= part.level ? above++ : below++] = points[at];
    descend(part.below, sorted.subarray(0, below));
    descend(part.above, sorted.subarray(points.length, above));
  };
  descend(tree, range(route.ends.length));
  return homes;
}

/** |p|² for each point of a route. */
function squaredLengths({ axes, changes, ends }: Route, whitenedAxes: Matrix): Float32Array {
  const kernel = linearKernel();
  const points = new Matrix(ends.length, whitenedAxes.columns);
  for (let step = 0, move = 0; step < ends.length; step++) {
    const point = points.rowAddress(step);
    if (step > 0) kernel.addMultiple(point, points.length, points.rowAddress(step - 1), 1);
    for (; move < ends[step]; move++)
      kernel.addMultiple(point, points.length, whitenedAxes.rowAddress(axes[move]), changes[move]);
  }
  return points.rowSquares();
}

/** Writes a niche's votes for some points of a route. `squares` has their |p|², in the whitened space only. */
function nicheVoter({ distance }: KernelRidge, niche: Niche, { byAxis, fromOrigin }: Located, classCount: number) {
  const kernel = linearKernel();
  const count = niche.cells.length;
  const [cells, weights, running] = [byAxis, niche.weights, fromOrigin].map((values) => Matrix.of(values, count));
  const { address, length } = running;
  const [reached, counted] = [new Float32Array(cells.rows), new Float32Array(cells.rows)];

  /** Brings `running` past some moves. A feature that moved several times, outside the niche, is counted once. */
  function advance({ axes, values }: Route, start: number, end: number): void {
    for (let move = start; move < end; move++) reached[axes[move]] = values[move];
    for (let move = start; move < end; move++) {
      const axis = axes[move];
      const from = counted[axis];
      const to = reached[axis];
      if (from === to) continue;
      if (distance === 'manhattan') kernel.moveGaps(address, length, cells.rowAddress(axis), from, to);
      else kernel.addMultiple(address, length, cells.rowAddress(axis), 2 * (from - to));
      counted[axis] = to;
    }
  }

  return (route: Route, points: Int32Array, votes: Float32Array, squares?: Float32Array): void => {
    running.row(0).set(fromOrigin);
    counted.fill(0);
    for (let first = 0, moved = 0; first < points.length; first += BLOCK) {
      const block = points.subarray(first, first + BLOCK);
      withScratch(() => {
        const distances = new Matrix(block.length, count);
        for (let at = 0; at < block.length; at++) {
          advance(route, moved, route.ends[block[at]]);
          moved = route.ends[block[at]];
          kernel.copyShifted(distances.rowAddress(at), length, address, squares ? squares[block[at]] : 0);
          if (distance === 'euclidean') kernel.takeRoots(distances.rowAddress(at), length);
        }
        const own = products(decayWithDistance(distances, niche.width), weights).toArray();
        scatterVotes(own, block, niche, votes, classCount);
      });
    }
  };
}
