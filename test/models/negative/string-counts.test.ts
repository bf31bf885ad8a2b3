import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../../src/core/random.js';
import { logCount } from '../../../src/models/negative/strings/arithmetic.js';
import { ContiguousRepertoire } from '../../../src/models/negative/strings/contiguous-repertoire.js';
import { ShortRuns } from '../../../src/models/negative/strings/short-runs.js';
import { SlotIndex } from '../../../src/models/negative/strings/slot-index.js';
import { condenseSelf } from '../../../src/models/negative/strings/windows.js';
import { bruteForce, windowsOf } from '../../support/strings.js';

const LONGEST_FOR_ALPHABET = [0, 6, 11, 7, 5];

const problems = fc
  .integer({ min: 1, max: 4 })
  .chain((size) => fc.tuple(fc.constant(size), fc.integer({ min: 1, max: LONGEST_FOR_ALPHABET[size] })))
  .chain(([size, n]) => {
    const symbol = fc.oneof({ arbitrary: fc.nat(size - 1), weight: 20 }, fc.constant(size));
    const trace = (minLength, maxLength) =>
      fc.array(symbol, { minLength, maxLength }).map((symbols) => Int32Array.from(symbols));
    return fc.record({
      size: fc.constant(size),
      n: fc.constant(n),
      r: fc.integer({ min: 1, max: n }),
      traces: fc.array(trace(n - 1, n + 2), { maxLength: 4 }),
      probe: trace(n + 3, n + 3),
    });
  });

function forEachProblem(check) {
  const property = fc.property(problems, (problem) => {
    const { traces, n, r, size } = problem;
    const self = traces.flatMap((trace) => windowsOf(trace, n));
    check(problem, bruteForce(self, n, r, size));
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
}

test('the chunk count is the number of foreign slots', () => {
  forEachProblem(({ traces, n, r, size, probe }, listed) => {
    const index = SlotIndex.of(traces, n, r, size);
    const windows = windowsOf(probe, n);
    expect(windows.map((_, start) => index.countForeignSlots(probe, start))).toEqual(windows.map(listed.chunkCount));
  });
});

test('contiguous counts and longest runs equal those of the listed repertoire, for every run length', () => {
  forEachProblem(({ traces, n, r, size, probe }, listed) => {
    const condensed = condenseSelf({ traces, alphabetSize: size }, { n, r });
    const repertoire = new ContiguousRepertoire(condensed.traces, n, r, size);
    const shortRuns = new ShortRuns(repertoire.self);
    for (const [start, window] of windowsOf(probe, n).entries()) {
      const shared = listed.sharedRuns(window);
      const expected = Array.from({ length: n + 1 }, (_, run) => shared.filter((length) => length >= run).length);
      expect(expected.map((_, run) => (run < r ? shortRuns : repertoire).count(probe, start, run))).toEqual(expected);
      expect(repertoire.longestMatch(probe, start) || shortRuns.longest(probe, start)).toBe(Math.max(0, ...shared));
    }
  });
});

test('beyond the range of doubles, the two independent ways of counting give the same big integer', () => {
  const string = fc.array(fc.constantFrom(0, 1, 32, 399), { minLength: 14, maxLength: 14 });
  const strings = fc.array(
    string.map((symbols) => Int32Array.from(symbols)),
    { minLength: 3, maxLength: 20 },
  );
  const property = fc.property(strings, fc.integer({ min: 1, max: 6 }), ([probe, ...self], r) => {
    const repertoire = new ContiguousRepertoire(self, 14, r, 400);
    expect(repertoire.count(probe, 0)).toBe(new ShortRuns(repertoire.self).count(probe, 0, r));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('with r = 1 the count has a closed form, which holds at 64 positions and 65,000 symbols', () => {
  const repertoire = new ContiguousRepertoire([new Int32Array(64)], 64, 1, 65_000);
  expect(repertoire.count(new Int32Array(64).fill(7), 0)).toBe(64_999n ** 64n - 64_998n ** 64n);
});

test('the logarithm of a count too large for a double is finite', () => {
  expect(logCount(2n ** 2000n)).toBe(2000);
});

test('condensing self drops what repeats', () => {
  const loop = Int32Array.from({ length: 300 }, (_, at) => at % 3);
  const { traces } = condenseSelf({ traces: [loop, loop], alphabetSize: 3 }, { n: 4, r: 2 });
  expect(traces).toEqual([loop.slice(0, 6)]);
});

test('long binary strings, whose bridges span many free positions, are counted exactly', () => {
  const property = fc.property(
    fc.integer({ min: 30, max: 60 }),
    fc.integer({ min: 3, max: 8 }),
    fc.nat(),
    (n, r, seed) => {
      const random = new Random(seed);
      const [probe, ...self] = Array.from({ length: 2 ** (r - 2) }, () =>
        new Int32Array(n).map(() => random.integer(2)),
      );
      const repertoire = new ContiguousRepertoire(self, n, r, 2);
      expect(BigInt(repertoire.count(probe, 0))).toBe(BigInt(new ShortRuns(repertoire.self).count(probe, 0, r)));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 20 });
});
