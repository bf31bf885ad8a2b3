import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { onlineBayes } from '../../src/models/baseline/online-bayes.js';
import { aisec } from '../../src/models/clonal/aisec.js';
import { dca } from '../../src/models/danger/dca.js';
import { lisys } from '../../src/models/negative/lisys.js';
import { dynamicNetwork } from '../../src/models/network/dynamic-network.js';
import { event, layout, metricsOf, streamOf } from './support.js';

const start = (model, shape) => model.definition.start(shape, model.params, new Random(1));
const bits = (text, more) => event({ antigen: [...text].map(Number), ...more });
const repeat = (count, action) => Array.from({ length: count }, action);

describe('dca', () => {
  // One cell that takes two events: k is -2 - 2 for the first pair and 1 + 1 for the second.
  function afterFourEvents(params) {
    const model = start(
      dca({ form: 'deterministic', cells: 1, lifespan: 2, threshold: 0, ...params }),
      layout('bits', 2),
    );
    for (const [type, danger] of [
      ['00', 0],
      ['01', 0],
      ['01', 1],
      ['10', 1],
    ])
      model.observe(bits(type, { signals: [0, danger, 1 - danger] }));
    return ['00', '01', '10', '11'].map((type) => model.score(bits(type)) + 0);
  }

  test('gives the mature share of a type, and calls an unseen type self', () => {
    expect(afterFourEvents({})).toEqual([0, 0.5, 1, 0]);
  });

  test('gives the mean k of a type, in lifespans', () => {
    expect(afterFourEvents({ metric: 'k-alpha' })).toEqual([-2, -0.5, 1, 0]);
  });

  test('heeds PAMP in the three-signal form only', () => {
    const alarms = ['three-signal', 'deterministic'].map((form) => {
      const model = start(dca({ form, cells: 1, lifespan: 0.1 }), layout('bits', 1));
      model.observe(bits('1', { signals: [1, 0, 0.2] }));
      return model.score(bits('1')) > 0;
    });
    expect(alarms).toEqual([true, false]);
  });

  test('forgets the types unseen for longest', () => {
    const model = start(dca({ cells: 1, lifespan: 1, antigenTypes: 4 }), layout('numbers', 1));
    for (let type = 0; type < 10; type++) model.observe(event({ antigen: [type], signals: [1, 1, 0] }));
    expect([0, 9].map((type) => model.score(event({ antigen: [type] })) > 0)).toEqual([false, true]);
  });
});

describe('lisys', () => {
  const [self, other] = [bits('0000'), bits('1111')];
  function tolerised(params) {
    const model = start(
      lisys({ r: 4, detectors: 200, tolerisation: 10, lifespan: 1e12, ...params }),
      layout('bits', 4),
    );
    expect(model.score(other)).toBeLessThan(0);
    repeat(10, () => model.learn(self, false, false));
    return model;
  }

  test('raises alarms only after tolerisation, and never for self', () => {
    const model = tolerised({});
    expect([self, other].map((seen) => model.score(seen) > 0)).toEqual([false, true]);
  });

  test('waits for the activation threshold, until costimulation makes a memory detector', () => {
    const model = tolerised({ activation: 3 });
    expect(repeat(4, () => model.score(other) > 0)).toEqual([false, false, true, false]);
    model.learn(other, true, true);
    expect(repeat(3, () => model.score(other) > 0)).toEqual([true, true, true]);
  });

  test('forgets matches that lie far apart', () => {
    const model = tolerised({ activation: 2, matchDecay: 3 });
    const alarms = repeat(4, () => repeat(3, () => model.score(self)) && model.score(other) > 0);
    expect(alarms).not.toContain(true);
  });

  test('kills the detectors of a false alarm', () => {
    const model = tolerised({});
    model.learn(other, false, true);
    expect(model.score(other)).toBeLessThan(0);
  });
});

describe('dynamic-network', () => {
  test('loses a cell that is no longer stimulated, and holds no more than its resources allow', () => {
    const model = start(dynamicNetwork({ halfLife: 10, mortality: 0.25, cells: 2 }), layout('bits', 4));
    model.learn(bits('1111'), true);
    repeat(19, () => model.learn(bits('0000'), false));
    expect(model.size()).toBe(2);
    repeat(2, () => model.learn(bits('0000'), false));
    expect(model.size()).toBe(1);
    for (const antigen of ['0001', '0010', '0100']) model.learn(bits(antigen), false);
    expect(model.size()).toBe(2);
  });

  test('tells apart antigens that differ only past the 32nd bit', () => {
    const model = start(dynamicNetwork({ radius: 0 }), layout('bits', 40));
    const [self, other] = ['0', '1'].map((bit) => bits('0'.repeat(36) + bit.repeat(4)));
    repeat(50, () => model.learn(self, false));
    expect([self, other].map((seen) => model.score(seen) > 0)).toEqual([false, true]);
  });
});

test.each([dynamicNetwork, onlineBayes])('numbers of any scale, with gaps, are learned (%#)', async (model) => {
  const random = new Random(1);
  const events = repeat(3000, (_, at) => {
    const nonSelf = at >= 500 && random.chance(0.2);
    const noise = random.chance(0.05) ? Number.NaN : 1e6 * random.gaussian();
    return event({ antigen: [1e-4 * (random.gaussian() + 6 * +nonSelf), noise, 7], nonSelf });
  });
  expect((await metricsOf(streamOf(events, layout('numbers', 3, { opening: 500 })), model())).mcc).toBeGreaterThan(0.9);
});

test('online-bayes gives the log odds worked out by hand', () => {
  const exact = onlineBayes({ smoothing: 1, halfLife: 'never' });
  const onBits = start(exact, layout('bits', 1));
  for (const [bit, nonSelf] of [
    ['0', false],
    ['0', false],
    ['1', true],
  ])
    onBits.learn(bits(bit), nonSelf);
  expect(onBits.score(bits('1'))).toBeCloseTo(Math.log((2 / 3) * (2 / 3 / (1 / 4))));

  const onText = start(exact, layout('text', 1));
  onText.learn(event({ texts: ['cheap pills'] }), true);
  onText.learn(event({ texts: ['lunch'] }), false);
  expect(onText.score(event({ texts: ['CHEAP, unheard'] }))).toBeCloseTo(Math.log(2 / 5 / (1 / 4)));
});

describe('aisec', () => {
  const mail = (subject, sender = '') => event({ texts: [subject, sender] });
  function trained(params = {}) {
    const model = start(aisec({ classificationThreshold: 0.25, ...params }), layout('text', 2));
    model.learn(mail('cheap pills for you'), true, false);
    return model;
  }

  test('measures the share of the smaller word set, within each column', () => {
    const model = trained();
    expect([mail('Cheap watches'), mail('', 'cheap pills'), mail('')].map(model.score)).toEqual([0.25, -0.25, -0.25]);
  });

  test('removes the cell behind a false alarm', () => {
    const model = trained();
    model.learn(mail('for you'), false, true);
    expect(model.size()).toBe(0);
  });

  test('clones a confirmed cell with words from the gene library, and unstimulated clones die', () => {
    const model = trained({ clones: 40, mutationRate: 1, naiveLife: 3 });
    model.learn(mail('cheap pills swiss watches'), true, true);
    expect(model.size()).toBe(21);
    expect(model.score(mail('watches'))).toBeGreaterThan(0);
    repeat(3, () => model.learn(mail('lunch'), false, false));
    expect(model.size()).toBe(2);
  });
});
