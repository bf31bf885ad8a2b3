import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mean } from '../../../src/core/arrays.js';
import { Random } from '../../../src/core/random.js';
import { MATCHING_RULES, matchSet } from '../../../src/models/negative/strings/matching-rules.js';
import { rChunk } from '../../../src/models/negative/strings/r-chunk.js';
import { rContiguous } from '../../../src/models/negative/strings/r-contiguous.js';
import { randomDetectors } from '../../../src/models/negative/strings/random-detectors.js';
import { bruteForce, longestRun, windowsOf } from '../../support/strings.js';

const loop = 'open read read write close '.repeat(8);
const normal = [loop, `stat ${loop}`, `${loop}stat exit`];

describe.each([
  ['r-chunk', rChunk, {}],
  ['r-contiguous', rContiguous, {}],
  ...MATCHING_RULES.map((rule) => [`random-detectors with the ${rule} rule`, randomDetectors, { rule }]),
])('%s', (_, detector, params) => {
  const model = detector(params).fit(normal);

  test('scores its own training traces 0', () => {
    expect(model.score(normal)).toEqual([0, 0, 0]);
  });

  test('scores an unseen call and a new order of known calls above 0', () => {
    const scores = model.score([`${loop}execve ${loop}`, `${loop}write write open close open ${loop}`]);
    expect(Math.min(...scores)).toBeGreaterThan(0);
  });

  test('scores a trace without a window 0', () => {
    expect(model.score(['execve execve'])).toEqual([0]);
  });

  test('refuses an r above n', () => {
    expect(() => detector({ ...params, n: 3, r: 4 })).toThrow('r (4) must not exceed n (3)');
  });
});

test('a trace scores the mean of log2(1 + count), with one more symbol unless the alphabet is declared', () => {
  const self = [0, 1, 2, 0, 1, 1, 0, 2];
  const probe = [2, 2, 1, 0, 0, 1, 2, 0, 0];
  const meanLog = (count) => mean(windowsOf(probe, 6).map((window) => Math.log2(1 + count(window))));
  for (const alphabet of [['0', '1', '2'], undefined]) {
    const listed = bruteForce(windowsOf(self, 6), 6, 2, alphabet ? 3 : 4);
    const score = (detector) =>
      detector({ n: 6, r: 2 })
        .fit([self.join(' ')], { alphabet })
        .score([probe.join(' ')])[0];
    expect(score(rChunk)).toBe(meanLog(listed.chunkCount));
    expect(score(rContiguous)).toBe(meanLog((window) => listed.sharedRuns(window).filter((run) => run >= 2).length));
  }
});

test('a match set answers as trying each of its strings would', () => {
  const string = fc.array(fc.nat(2), { minLength: 6, maxLength: 6 }).map((symbols) => Int32Array.from(symbols));
  const rules = {
    hamming: (left, right, r) => left.filter((symbol, at) => symbol === right[at]).length >= r,
    'r-contiguous': (left, right, r) => longestRun(left, right) >= r,
    'r-chunk': (left, right, r, from) => longestRun(left, right, from, from + r) === r,
  };
  const problem = [fc.constantFrom(...MATCHING_RULES), fc.integer({ min: 1, max: 6 }), fc.array(string), string];
  const property = fc.property(...problem, (rule, r, strings, probe) => {
    const set = matchSet(rule, 6, r, 3);
    const fromOf = (place) => (rule === 'r-chunk' ? place % (7 - r) : 0);
    for (const [place, added] of strings.entries()) {
      set.add(added, 0, fromOf(place), rule === 'r-chunk' ? fromOf(place) + r : 6);
    }
    expect(set.matches(probe, 0)).toBe(strings.some((added, place) => rules[rule](added, probe, r, fromOf(place))));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('random-detectors keeps as many detectors as asked, and the same ones for the same seed', () => {
  const fit = (seed) => randomDetectors({ detectors: 25 }).fit(normal, { seed });
  expect(fit(1).cellCount).toBe(25);
  expect(fit(1).snapshot).toEqual(fit(1).snapshot);
  expect(fit(1).snapshot).not.toEqual(fit(2).snapshot);
});

test('random-detectors gives up when self censors every candidate', () => {
  const random = new Random(1);
  const everything = Array.from({ length: 500 }, () => random.pick(['read', 'write'])).join(' ');
  expect(randomDetectors({ n: 3, r: 2 }).fit([everything]).cellCount).toBe(0);
});

test('with enough uniform draws, random r-chunk detectors flag the windows that the complete repertoire flags', () => {
  const probes = windowsOf(`${loop}close read stat stat write open open`.split(' '), 4).map((calls) => calls.join(' '));
  const flagged = (detector) =>
    detector
      .fit(normal)
      .score(probes)
      .map((score) => score > 0);
  const drawn = randomDetectors({ rule: 'r-chunk', n: 4, r: 2, draw: 'uniform', maxCandidates: 5000 });
  expect(flagged(drawn)).toEqual(flagged(rChunk({ n: 4, r: 2 })));
});
