import { addScaled, dot } from '../../core/arrays.js';

/** Returns the value at `point` and writes the gradient there. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

interface Curvature {
  step: Float64Array;
  gradientChange: Float64Array;
  product: number;
}

const REMEMBERED_STEPS = 10;
const SUFFICIENT_DECREASE = 1e-4;
const SHORTEST_STEP = 1e-20;

/**
 * Minimises a smooth convex function from the origin by limited-memory BFGS (Liu and Nocedal), until no slope is
 * steeper than `tolerance`.
 */
export function minimise(objective: Objective, size: number, iterations: number, tolerance: number): Float64Array {
  let point = new Float64Array(size);
  let gradient = new Float64Array(size);
  let value = objective(point, gradient);
  const history: Curvature[] = [];
  for (let iteration = 0; iteration < iterations; iteration++) {
    if (gradient.every((slope) => Math.abs(slope) <= tolerance)) break;
    const direction = descentDirection(gradient, history);
    const slope = dot(gradient, direction);
    const next = new Float64Array(size);
    const nextGradient = new Float64Array(size);
    for (let length = 1; ; length /= 2) {
      if (length < SHORTEST_STEP) return point;
      next.set(point);
      addScaled(next, direction, length);
      const nextValue = objective(next, nextGradient);
      if (nextValue <= value + SUFFICIENT_DECREASE * length * slope) {
        value = nextValue;
        break;
      }
    }
    const step = addScaled(next.slice(), point, -1);
    const gradientChange = addScaled(nextGradient.slice(), gradient, -1);
    const product = dot(step, gradientChange);
    if (product > 0) history.unshift({ step, gradientChange, product });
    history.splice(REMEMBERED_STEPS);
    [point, gradient] = [next, nextGradient];
  }
  return point;
}

/** The two-loop recursion. `history` has the newest step first. */
function descentDirection(gradient: Float64Array, history: readonly Curvature[]): Float64Array {
  const direction = gradient.map((slope) => -slope);
  const shares = history.map(({ step, gradientChange, product }) => {
    const share = dot(step, direction) / product;
    addScaled(direction, gradientChange, -share);
    return share;
  });
  const newest = history.at(0);
  const scale = newest
    ? newest.product / dot(newest.gradientChange, newest.gradientChange)
    : 1 / Math.sqrt(dot(gradient, gradient));
  for (let index = 0; index < direction.length; index++) direction[index] *= scale;
  for (let age = history.length - 1; age >= 0; age--) {
    const { step, gradientChange, product } = history[age];
    addScaled(direction, step, shares[age] - dot(gradientChange, direction) / product);
  }
  return direction;
}
