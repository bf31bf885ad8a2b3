import { expect, test } from 'vitest';
import { boxMutation, withBrood } from '../../src/affinity/brood.js';
import { Space } from '../../src/affinity/space.js';
import { mean } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { DISTANCES, naiveDistance, pointsOf } from '../support/points.js';

const MIXED = [0, 4, 0, 0, 2, 0];
const NUMERIC = MIXED.map(() => 0);
const LOW = [0, 0, 10, 5, 0, -1];
const HIGH = [1, 3, 20, 5, 1, 1];
const PARENT = [0.5, 2, 11, 5, 1, 0];
const ANTIGEN = [0.25, 1, 18, 5, 1, 0];

const spaceOf = (levels, distance = 'euclidean') => new Space(pointsOf([LOW, HIGH], levels), distance);
const columnOf = (rows, column) => rows.map((row) => row[column]);
const shareOf = (values, wanted) => mean(values.map((value) => +(value === wanted)));
const membersOf = (brood) => Array.from({ length: brood.size }, (_, member) => [...brood.read(member)]);

/** Member 0 is the parent, of class 7. */
const withParent = (space, work, mutation = boxMutation) =>
  withBrood(space, new Random('brood'), mutation, (brood) => {
    brood.expose(ANTIGEN);
    brood.add(PARENT, 0, 7);
    return work(brood);
  });

const clonesOf = (count, rate, mutation?) =>
  withParent(
    spaceOf(MIXED),
    (brood) => {
      brood.addMutants(0, count, rate);
      return membersOf(brood).slice(1);
    },
    mutation,
  );

test('rate 0 gives copies', () => {
  expect(clonesOf(2, 0)).toEqual([PARENT, PARENT]);
});

test.each([
  ['in bulk', boxMutation],
  ['one by one, inside another operator', (...given) => boxMutation(...given)],
])('box mutants made %s fill their box evenly and inherit most nominal values', (_, mutation) => {
  const clones = clonesOf(4000, 0.4, mutation);
  for (const [column, from, to] of [
    [0, 0.3, 0.7],
    [2, 10, 13],
    [3, 5, 5],
    [5, -0.4, 0.4],
  ]) {
    const values = columnOf(clones, column);
    expect(Math.min(...values)).toBeCloseTo(from, 2);
    expect(Math.max(...values)).toBeCloseTo(to, 2);
    expect(mean(values)).toBeCloseTo((from + to) / 2, 1);
  }
  expect(mean(clones.map((clone) => (clone[0] - 0.5) * clone[5]))).toBeCloseTo(0, 2);
  expect(new Set(columnOf(clones, 1))).toEqual(new Set([0, 1, 2, 3]));
  // One redraw in four gives the same value again.
  expect(1 - shareOf(columnOf(clones, 1), 2)).toBeCloseTo((0.4 ** 2 / 2) * 0.75, 1.7);
  expect(clonesOf(5, 0.4, mutation)).toEqual(clones.slice(0, 5));
});

test('the clones that are read out in batches are those that a brood would hold', () => {
  const read = withParent(spaceOf(MIXED), (brood) => brood.mutants(PARENT, 0, 3000, 0.4));
  expect([...read]).toEqual(clonesOf(3000, 0.4).flat());
});

test("an operator's numbers are held inside the box, and it cannot change the parent", () => {
  const shift = (parent, rate) => parent.fill(parent[2] + 100 * rate, 2, 3);
  expect(clonesOf(2, 0.0625, shift).map((clone) => clone[2])).toEqual([17.25, 17.25]);
  expect(clonesOf(1, 1, shift)[0][2]).toBe(20);
});

test.each([
  [() => undefined, 'must return 6 values'],
  [(parent) => parent.fill(Number.NaN, 0, 1), 'gave NaN for column 0, which needs a number'],
  [(parent) => parent.fill(1.5, 1, 2), 'gave 1.5 for column 1, which needs a code from 0 to 3'],
])('an operator that breaks the contract is told how (%#)', (mutation, message) => {
  expect(() => clonesOf(1, 0.5, mutation)).toThrow(message);
});

test('a brood that has outlived its work refuses to be used', () => {
  const escaped = withParent(spaceOf(MIXED), (brood) => brood);
  expect(() => escaped.add(PARENT)).toThrow('inside its own withBrood');
  expect(() => escaped.affinity(0)).toThrow('inside its own withBrood');
});

test('a member that the brood does not have is refused', () =>
  withParent(spaceOf(MIXED), (brood) => {
    expect(() => brood.addMutants(1, 5, 0.5)).toThrow('no member 1');
    expect(() => brood.challenge(-1, 0, 5, 0.5)).toThrow('no member -1');
  }));

test('a point mutant redraws a few values from their whole range, and at least one', () =>
  withParent(spaceOf(NUMERIC), (brood) => {
    brood.addPointMutants(0, 4000, 0.1, 8);
    const clones = membersOf(brood).slice(1);
    expect(clones.every((clone) => clone.some((value, column) => value !== PARENT[column]))).toBe(true);
    expect(1 - shareOf(columnOf(clones, 2), 11)).toBeCloseTo(0.1 / (1 - 0.9 ** 5), 1);
    expect(Math.max(...columnOf(clones, 2))).toBeGreaterThan(19.9);
    // With no resources for the other classes, the parent and the clones that kept its class are left.
    brood.compete(7, 8, 1e6);
    expect(1 - (brood.size - 1) / 4000).toBeCloseTo((0.1 * 7) / 8, 1.5);
  }));

const pointMutantsOf = (space, chance) =>
  withParent(space, (brood) => {
    brood.addPointMutants(0, 20_000, chance, 8);
    return membersOf(brood).slice(1);
  });

test.each([0.001, 0.1, 0.5, 1])('at chance %d, the values of a point mutant are redrawn independently', (chance) => {
  const redrawn = pointMutantsOf(spaceOf(NUMERIC), chance).map((clone) =>
    [0, 1, 2, 4, 5].map((column) => +(clone[column] !== PARENT[column])),
  );
  const anyChance = 1 - (1 - chance) ** 5;
  for (let gene = 0; gene < 5; gene++) {
    expect(mean(columnOf(redrawn, gene))).toBeCloseTo(chance / anyChance, 1.5);
    const withNext = redrawn.map((flags) => flags[gene] * flags[(gene + 1) % 5]);
    expect(mean(withNext)).toBeCloseTo(chance ** 2 / anyChance, 1.5);
  }
});

test('a point mutant draws any code alike, and under the Hamming distance takes its numbers from the antigen', () => {
  const clones = pointMutantsOf(spaceOf(MIXED, 'hamming'), 1);
  for (const code of [0, 1, 2, 3]) expect(shareOf(columnOf(clones, 1), code)).toBeCloseTo(0.25, 1.5);
  expect(new Set(columnOf(clones, 4))).toEqual(new Set([0, 1]));
  expect(new Set(columnOf(clones, 2))).toEqual(new Set([ANTIGEN[2]]));
});

test.each([0.5, 3.9, 4.1, 30])('a budget of %d goes to the nearest, down to the one that exhausts it', (budget) =>
  withBrood(new Space(pointsOf([[0], [64]]), 'euclidean'), new Random(1), boxMutation, (brood) => {
    brood.expose([0]);
    for (const value of new Random(budget).sample(65, 65)) brood.add([value]);
    brood.compete(0, 1, budget);
    const winners = [];
    for (let left = budget; left > 0; left -= 1 - winners.at(-1) / 64) winners.push(winners.length);
    const survivors = columnOf(membersOf(brood), 0);
    expect(survivors[0]).toBe(0);
    expect(survivors.sort((a, b) => a - b)).toEqual(winners);
  }),
);

test.each([false, true])(
  'another operator breeds as often and at the same rates as the kernel (rescaled %s)',
  (rescaled) => {
    const rates = [];
    const noting = (parent, rate) => {
      rates.push(rate);
      return parent;
    };
    const [own, other] = [boxMutation, noting].map((mutation) =>
      withBrood(new Space(pointsOf([[0], [8]]), 'euclidean'), new Random(1), mutation, (brood) => {
        brood.expose([0]);
        for (const value of [4, 5, 8]) brood.add([value]);
        brood.compete(0, 1, 9);
        brood.breed(400, rescaled);
        return columnOf(membersOf(brood), 0).slice(3);
      }),
    );
    expect([own.length, ...new Set(rates)]).toEqual([700, ...(rescaled ? [0, 0.25] : [0.5, 0.625])]);
    const reaches = own.map((value, clone) => Math.abs(value - other[clone]) / (4 * rates[clone] || 1));
    expect(Math.max(...reaches)).toBeCloseTo(1, 1);
  },
);

test('resources are taken from the poorest of each class, and the survivors breed by their stimulation', () =>
  withBrood(new Space(pointsOf([[0], [8]]), 'euclidean'), new Random(1), boxMutation, (brood) => {
    brood.expose([0]);
    // Class 1 is stimulated 0.25, 0.75, 0, 1 and 0.5; class 0, which gains by being far, 0.125, 0.875 and 0.5.
    for (const value of [6, 2, 8, 0, 4]) brood.add([value], 0, 1);
    for (const value of [1, 7, 4]) brood.add([value], 0, 0);
    brood.compete(1, 2, 2, 1);
    const survivors = Array.from({ length: brood.size }, (_, member) => 8 * brood.affinity(member));
    expect(survivors[0]).toBe(0);
    expect(survivors.sort()).toEqual([0, 2, 4, 4, 7]);
    expect([brood.lowestMeanStimulation, brood.meanSurvivorAffinity]).toEqual([0.6875, expect.closeTo(17 / 40, 6)]);
    brood.breed(4);
    expect(brood.size).toBe(5 + (4 + 3 + 2) + (4 + 2));
  }));

test.each(DISTANCES)("a brood's affinity is the %s distance over the longest possible", (distance) => {
  for (const levels of [MIXED, NUMERIC]) {
    withParent(spaceOf(levels, distance), (brood) => {
      brood.addMutants(0, 20, 0.8);
      brood.addPointMutants(3, 20, 0.3, 8);
      brood.compete(7, 8, 4, 1);
      for (const antigen of [ANTIGEN, HIGH]) {
        if (antigen === HIGH) brood.expose(antigen);
        for (const [member, centre] of membersOf(brood).entries()) {
          const expected =
            naiveDistance(distance, levels, centre, antigen) / naiveDistance(distance, levels, LOW, HIGH);
          expect(brood.affinity(member)).toBeCloseTo(expected, 5);
        }
      }
    });
  }
});

test.each(DISTANCES)('a challenge leaves the best of the clones in place of the champion (%s)', (distance) => {
  const space = spaceOf(MIXED, distance);
  const best = withParent(space, (all) => {
    all.addMutants(0, 200, 0.9);
    return Math.min(...membersOf(all).map((_, member) => all.affinity(member)));
  });
  withParent(space, (brood) => {
    const champion = brood.add(PARENT, 0, 7);
    expect(brood.challenge(champion, 0, 200, 0.9)).toBe(true);
    expect([brood.size, brood.affinity(champion)]).toEqual([2, best]);
    expect(best).toBeLessThan(brood.affinity(0));
  });
});

test('a challenge is given up when the clones are all far behind the champion', () =>
  withParent(spaceOf(NUMERIC), (brood) => {
    const champion = brood.add(ANTIGEN);
    expect(brood.challenge(champion, 0, 200, 0.1)).toBe(false);
    expect(brood.affinity(champion)).toBe(0);
  }));
