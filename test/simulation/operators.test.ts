import { expect, test } from 'vitest';
import { flipBits, formatBits, hammingDistance, mutateWords, wordsDistance } from '../../src/affinity/bit-strings.js';
import { countEach, mean } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { crossOver, fittestClone, rankSelect, rouletteSelect } from '../../src/simulation/operators.js';

const DRAWS = 40_000;

function expectShares(parents, expected) {
  const counts = countEach(parents, expected.length);
  for (const [index, share] of expected.entries()) {
    expect(Math.abs(counts[index] / DRAWS - share)).toBeLessThanOrEqual(share === 0 ? 0 : 0.01);
  }
}

test('the roulette wheel selects in proportion to fitness, and uniformly when there is none', () => {
  expectShares(rouletteSelect([0, 1, 3, 6], DRAWS, new Random(1)), [0, 0.1, 0.3, 0.6]);
  expectShares(rouletteSelect([0, 0], DRAWS, new Random(1)), [0.5, 0.5]);
});

test('rank selection ignores the size of the differences', () => {
  expectShares(rankSelect([5, -1, 900, 6], DRAWS, new Random(1)), [1 / 6, 0, 1 / 2, 1 / 3]);
});

test.each([0, 0.005, 0.3, 0.8, 1])('each bit flips independently at rate %f', (rate) => {
  const random = new Random(rate);
  const words = Array.from({ length: DRAWS }, () => flipBits(0, 32, rate, random));
  for (const bit of [0, 15, 31])
    expect(Math.abs(mean(words.map((word) => (word >>> bit) & 1)) - rate)).toBeLessThan(0.01);
  expect(Math.abs(mean(words.map((word) => +((word & 3) === 3))) - rate ** 2)).toBeLessThan(0.01);
});

test('mutation stays within the word length and leaves the parent alone', () => {
  const parent = Int32Array.of(0, 0b1010);
  const child = mutateWords(parent, 4, 1, new Random(1));
  expect([...child].map((word) => formatBits(word, 4))).toEqual(['1111', '0101']);
  expect(wordsDistance(parent, child)).toBe(8);
  expect(hammingDistance(-1, 0)).toBe(32);
});

test('crossover cuts only between words', () => {
  const [first, second] = [Int32Array.of(1, 1, 1), Int32Array.of(2, 2, 2)];
  expect(crossOver(first, second, 1, new Random(1)).join('')).toBe('121');
  expect(crossOver(first, second, 0, new Random(1)).join('')).toBe('111');
});

test('clonal expansion keeps the parent unless a clone is fitter', () => {
  const parent = { cell: 3, fitness: 3 };
  expect(fittestClone(parent, 5, (cell) => cell - 1, Number)).toBe(parent);
  expect(fittestClone(parent, 5, (cell) => cell + 1, Number)).toEqual({ cell: 4, fitness: 4 });
});
