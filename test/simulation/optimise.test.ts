import { describe, expect, test, vi } from 'vitest';
import { optimise } from '../../src/simulation/systems/optimise.js';

const bowl = (point) => point.reduce((total, x) => total + (x - 1) ** 2, 0);
const box = (dimensions) => Array.from({ length: dimensions }, () => [-5, 5]);

describe.each(['clonalg', 'opt-ainet', 'random-search'])('%s', (algorithm) => {
  test.each([1, 49, 1234])('spends exactly %i evaluations inside the bounds, and returns the best', (evaluations) => {
    const objective = vi.fn(bowl);
    const bounds = [
      [2, 3],
      [0.1, 0.1],
      [-1e6, 0],
    ];
    const { best, solutions } = optimise(objective, { algorithm, evaluations, bounds });
    const points = objective.mock.calls.map(([point]) => point);
    expect(points).toHaveLength(evaluations);
    expect(points.every((point) => point.every((x, axis) => x >= bounds[axis][0] && x <= bounds[axis][1]))).toBe(true);
    expect(best.value).toBe(Math.min(...points.map(bowl)));
    expect(solutions.map(({ point }) => bowl(point))).toEqual(
      solutions.map(({ value }) => value).sort((a, b) => a - b),
    );
  });

  test('repeats with its seed, and maximising the negative is the same search', () => {
    const options = { algorithm, bounds: box(2), evaluations: 500, seed: 7 };
    const { point, value } = optimise(bowl, options).best;
    expect(optimise((at) => -bowl(at), { ...options, goal: 'maximise' }).best).toEqual({ point, value: -value });
    expect(optimise(bowl, { ...options, seed: 8 }).best.point).not.toEqual(point);
  });

  test('keeps out of what the function rules out', () => {
    const { best, solutions } = optimise(([x]) => (x < 2 ? Infinity : x), {
      algorithm,
      bounds: box(1),
      evaluations: 3000,
    });
    expect(best.value).toBeCloseTo(2, 1);
    expect(solutions.every(({ point }) => point[0] >= 2)).toBe(true);
  });
});

test('both immune algorithms beat random search in ten dimensions', () => {
  const least = (algorithm) => optimise(bowl, { algorithm, bounds: box(10) }).best.value;
  expect(least('clonalg')).toBeLessThan(1e-4);
  expect(least('opt-ainet')).toBeLessThan(least('random-search') / 5);
});

test('a variable that is fixed does not make copies of one optimum distinct', () => {
  const { solutions } = optimise(bowl, {
    algorithm: 'opt-ainet',
    bounds: [
      [-5, 5],
      [1, 1],
    ],
    evaluations: 5000,
  });
  expect(solutions.filter(({ value }) => value < 0.01)).toHaveLength(1);
});

test('the function may change its argument, or optimise something itself', () => {
  const options = { algorithm: 'opt-ainet', bounds: box(2), evaluations: 300 };
  function meddling(point) {
    const value = bowl(point);
    point.fill(0);
    optimise(bowl, { bounds: box(3), evaluations: 60 });
    return value;
  }
  expect(optimise(meddling, options)).toEqual(optimise(bowl, options));
});

test.each([
  [bowl, undefined, /needs bounds/],
  [bowl, { bounds: [0, 1] }, /bounds\[0\] must be \[low, high\]/],
  [
    bowl,
    {
      bounds: [
        [0, 1],
        [1, 0],
      ],
    },
    /bounds\[1\]/,
  ],
  [bowl, { bounds: [[0, Infinity]] }, /finite/],
  [bowl, { bounds: box(1), algorithm: 'ainet' }, /Choices: clonalg, opt-ainet/],
  [bowl, { bounds: box(1), evaluation: 5 }, /Did you mean "evaluations"/],
  [bowl, { bounds: box(1), evaluations: 0 }, /evaluations must be/],
  [bowl, { bounds: box(1), populationSize: 5 }, /replacements \(5\) must be below populationSize/],
  [() => Number.NaN, { bounds: [[3, 3]] }, /returned NaN at \[3\]/],
  [async () => 1, { bounds: box(1) }, /Promise/],
  [() => Infinity, { bounds: box(1), evaluations: 100 }, /ruled out every point/],
  [{ bounds: box(1) }, bowl, /takes a function first/],
])('bad input %# is refused with its cause', (objective, options, message) => {
  expect(() => optimise(objective, options)).toThrow(message);
});
