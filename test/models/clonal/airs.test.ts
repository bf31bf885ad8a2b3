import { expect, test } from 'vitest';
import { range, sum } from '../../../src/core/arrays.js';
import { Random } from '../../../src/core/random.js';
import { toTable } from '../../../src/library/inputs.js';
import { airs1 } from '../../../src/models/clonal/airs1.js';
import { airs2 } from '../../../src/models/clonal/airs2.js';
import { overSeeds } from '../../support/fits.js';
import { accuracyOf, overlappingClasses, pointsOf } from '../../support/points.js';

/** Trains on one column, in the order given. */
function memoryOf(factory, values, labels, given) {
  const { definition, params } = factory({ k: 1, ...given });
  const training = { ...pointsOf(values.map((value) => [value])), labels: Int32Array.from(labels), classCount: 2 };
  return definition.fit(training, params, new Random(1));
}

// The six distances among 0, 10, 1 and 10 average 6.5. The cell at 0 evolves towards 1, a step of about 1.
test.each([airs1, airs2])('a candidate replaces its parent only within the affinity threshold (%#)', (factory) => {
  const train = (affinityThresholdScalar) =>
    memoryOf(factory, [0, 10, 1, 10], [0, 1, 0, 1], { affinityThresholdScalar, stimulationThreshold: 0.999 });
  const near = expect.closeTo(1, 1);
  const replaced = train(1.1 / 6.5);
  expect([[...replaced.values], [...replaced.labels], [...replaced.votes]]).toEqual([
    [near, 10],
    [0, 1],
    [2, 2],
  ]);
  const added = train(0.9 / 6.5);
  expect([[...added.values], [...added.labels], [...added.votes]]).toEqual([
    [0, near, 10],
    [0, 0, 1],
    [1, 1, 2],
  ]);
});

test('refinement stops at the stimulation threshold or at maxRounds, whichever comes first', () => {
  const gap = (given) => 8 - memoryOf(airs2, [0, 10, 8], [0, 1, 0], given).values[1];
  expect(gap({ stimulationThreshold: 0.2 })).toBeGreaterThan(3.9);
  expect(Math.abs(gap({ stimulationThreshold: 0.99 }))).toBeLessThan(0.1);
  expect(gap({ stimulationThreshold: 1, maxRounds: 1 })).toBeGreaterThan(1.9);
});

test('pruning drops a cell that is nearest to no row', () => {
  const cells = (merge) => [...memoryOf(airs2, [0, 10, 0], [0, 1, 0], { initialCells: 2, merge }).values];
  expect([cells('concatenate'), cells('prune')]).toEqual([
    [0, 0, 10],
    [0, 10],
  ]);
});

test.each([2, 7, 10_000])(
  '%d partitions between them see every row once, and the seed fixes the result',
  (partitions) => {
    const { rows, labels } = overlappingClasses(200);
    const fit = () => airs2({ partitions }).fit(rows, labels, { seed: 4 });
    expect(sum(fit().snapshot.state.votes)).toBe(200);
    expect(fit().cells).toEqual(fit().cells);
    expect(accuracyOf(fit(), overlappingClasses(150, 'unseen'))).toBeGreaterThan(0.8);
  },
);

test('a dense class that is compressed to few cells still outvotes a rare one among it', () => {
  const random = new Random('rare');
  const rows = Array.from({ length: 1000 }, () => [random.next(), random.next()]);
  const labels = rows.map((_, row) => (row % 10 === 0 ? 'rare' : 'common'));
  const accuracyWith = (vote) =>
    accuracyOf(airs2({ vote, affinityThresholdScalar: 0.2 }).fit(rows, labels), { rows, labels });
  expect(accuracyWith('antigens')).toBeGreaterThan(0.85);
  expect(accuracyWith('cells')).toBeLessThan(0.8);
});

test('in many columns, where no clone improves on its parent, airs2 still learns', () => {
  const random = new Random('words');
  const sample = (count) => {
    const labels = Array.from({ length: count }, (_, row) => row % 4);
    const rows = labels.map((label) => {
      const row = new Array(600).fill(0);
      for (let word = 0; word < 6; word++) row[word < 3 ? 25 * label + random.integer(25) : random.integer(600)] = 1;
      return row;
    });
    return { rows, labels };
  };
  const [training, unseen] = [sample(300), sample(100)];
  const namedUnseen = { ...unseen, labels: unseen.labels.map(String) };
  const stalled = { onStall: 'continue', maxRounds: 3 };
  // The control's accuracy varies with the draws, so its absolute bound is for this one stream.
  const fitOnce = (given) => airs2(given).fitRows(toTable(training), range(300), new Random(1, 'airs2', 0, 0));
  expect(accuracyOf(fitOnce({}), namedUnseen)).toBeGreaterThan(0.8);
  expect(accuracyOf(fitOnce(stalled), namedUnseen)).toBeLessThan(0.65);

  const accuracyWith = (given) =>
    overSeeds((options) => accuracyOf(airs2(given).fit(training.rows, training.labels, options), unseen));
  const accuracy = accuracyWith({});
  expect(accuracy).toBeGreaterThan(0.8);
  expect(accuracyWith(stalled)).toBeLessThan(accuracy - 0.15);
});
