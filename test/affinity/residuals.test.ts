import { expect, test } from 'vitest';
import { range } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { heap, withScratch } from '../../src/kernels/heap.js';
import { listRows, Residuals } from '../../src/kernels/residuals.js';

const ROWS = 1000;
const random = new Random('residuals');
const ranks = Array.from({ length: 6 }, () => Float32Array.from(random.shuffle(range(ROWS)), (at) => at / (ROWS - 1)));

test.each([1, -1])('the best cut singles out the rows of a class that lie on side %i', (side) => {
  const labels = Int32Array.from(ranks[5], (rank) => Number(side * (rank - 0.5) > 0.3));
  withScratch(() => {
    const residuals = new Residuals(ranks, labels, 2);
    residuals.reset([0.8, 0.2]);
    const rows = listRows(range(ROWS));
    const { cut, gain } = residuals.bestCut(rows, [0, 1, 2, 3, 4, 5], { label: 1, share: 1, seed: 1, penalty: 1 });
    expect(cut).toMatchObject({ feature: 5, side, border: expect.closeTo(0.5 + 0.3 * side, 2) });
    expect(gain).toBeCloseTo((200 * 0.8) ** 2 / (200 * 0.16 + 1), 1);
    // Fifty rows too few, or about forty too many, cost a quarter of the gain.
    expect(Math.abs(cut.width - 0.09)).toBeLessThan(0.01);
    expect(Math.abs(residuals.keep(cut, rows, rows).count - 200)).toBeLessThan(5);
  });
});

test('reweighing some rows changes their chances and the totals, with more classes than lanes', () => {
  const labels = range(ROWS).map((row) => row % 5);
  withScratch(() => {
    const residuals = new Residuals(ranks, labels, 5);
    residuals.reset([1, 1, 1, 1, 1]);
    const some = listRows([0, 4]);
    residuals.reweigh(some, [1, 1, 1, 1, 6]);
    expect([0, 4, 9].map((row) => residuals.chanceOfOwnClass(row))).toEqual(
      [0.1, 0.6, 0.2].map((p) => expect.closeTo(p, 6)),
    );
    const totals = residuals.totals(some);
    expect([...totals.residuals]).toEqual([0.8, -0.2, -0.2, -0.2, -0.2].map((total) => expect.closeTo(total, 6)));
    expect(totals.curvatures[4]).toBeCloseTo(0.48, 6);
    expect(totals.squares[4]).toBeCloseTo(0.52, 6);
  });
});

test.each([1, 4, 7, 999])(
  'a cut keeps the right ones of %i rows in their order, and all of them are totalled',
  (count) => {
    const labels = range(ROWS).map((row) => row % 5);
    withScratch(() => {
      const residuals = new Residuals(ranks, labels, 5);
      residuals.reset([1, 1, 1, 1, 1]);
      expect(residuals.totals(listRows(range(count))).curvatures[4] / count).toBeCloseTo(0.16, 4);
      for (const side of [1, -1]) {
        const rows = listRows(range(count));
        const kept = residuals.keep({ feature: 2, border: 0.4, width: 0, side }, rows, rows);
        expect(heap().integers.slice(kept.address / 4, kept.address / 4 + kept.count)).toEqual(
          range(count).filter((row) => side * (ranks[2][row] - 0.4) > 0),
        );
      }
    });
  },
);
