import { describe, expect, test } from 'vitest';
import { mean } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { toTraceSet } from '../../src/data/traces/trace-set.js';
import { MODELS } from '../../src/models/registry.js';

const CALLS = 12;

/** Each step goes on by one or, now and then, by more. */
function walk(random, length) {
  let state = 0;
  return Array.from({ length }, () => (state = (state + (random.chance(0.15) ? 2 + random.integer(2) : 1)) % CALLS));
}

function walks(count, seed) {
  const random = new Random(seed);
  return Array.from({ length: count }, () => walk(random, 30 + random.integer(40)));
}

/** The processes of a run share a quirk. */
function runs(count, seed) {
  const random = new Random(seed);
  return Array.from({ length: count }, () => {
    const quirk = Array.from({ length: 10 }, () => random.integer(CALLS));
    const length = 20 + random.integer(40);
    return Array.from({ length: 5 }, () => [...quirk, ...walk(random, length)]);
  });
}

const SMALL = { 'random-detectors': { detectors: 500 } };
const detectors = MODELS.filter(({ kind }) => kind === 'trace-detector').map(({ definition }) => definition.name);

describe.each(detectors)('%s, asked for 5% false alarms', (name) => {
  const factory = MODELS.find(({ kind, definition }) => kind === 'trace-detector' && definition.name === name);
  const detector = factory(SMALL[name]);
  const [self, fresh] = [walks(400, 'self'), walks(1_000, 'fresh')];
  const flagged = (model, traces) => mean(model.predict(traces).map(Number));

  test('answers for traces given twice as for traces given once', () => {
    const [once, twice] = [self, [...self, ...self]].map((traces) => detector.fit(traces));
    expect([twice.threshold, twice.score(fresh)]).toEqual([once.threshold, once.score(fresh)]);
    expect(flagged(once, fresh)).toBeLessThanOrEqual(0.08);
  });

  test('flags at most 8% after training on a bootstrap sample whose draws are grouped', () => {
    const random = new Random('draws');
    const groups = Int32Array.from(self, () => random.integer(self.length));
    const drawn = { ...toTraceSet(Array.from(groups, (draw) => self[draw])), groups };
    expect(flagged(detector.fit(drawn), fresh)).toBeLessThanOrEqual(0.08);
  });

  test('flags at most 8% of new runs, whose processes are alike', () => {
    const training = runs(100, 'self');
    const files = training.flatMap((run, path) => run.map(() => ({ path: String(path), isOneRun: true })));
    const model = detector.fit({ ...toTraceSet(training.flat()), files });
    expect(flagged(model, runs(400, 'fresh').flat())).toBeLessThanOrEqual(0.08);
  });

  test('keeps natural repeats as frequency', () => {
    const random = new Random('log');
    const log = Array.from({ length: 600 }, () => self[Math.floor(random.between(0.003, 1) ** -1) - 1]);
    expect(detector.fit(log).snapshot.calibration.copies).toBe(0);
  });
});
