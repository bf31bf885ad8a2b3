import { describe, expect, test } from 'vitest';
import { mean } from '../../src/core/arrays.js';
import { rocAuc } from '../../src/evaluation/ranking.js';
import { knnDetector } from '../../src/models/baseline/knn-detector.js';
import { onlineBayes } from '../../src/models/baseline/online-bayes.js';
import { dca } from '../../src/models/danger/dca.js';
import { lisys } from '../../src/models/negative/lisys.js';
import { dynamicNetwork } from '../../src/models/network/dynamic-network.js';
import { eventsOf, metricsOf, open } from './support.js';

const SCENARIOS = ['whd-humoral', 'whd-danger', 'whd-dos'];
const bitsOf = (event) => event.antigen.join('');
const distinct = (events) => new Set(events.map(bitsOf));

describe.each(SCENARIOS)('%s', (name) => {
  test('opens with 2,000 clean events, and repeats for a seed', async () => {
    const stream = await open(name);
    const events = await eventsOf(stream);
    expect([stream.opening, events.length]).toEqual([2000, 22_000]);
    expect(events.findIndex((event) => event.nonSelf)).toBeGreaterThanOrEqual(2000);
    expect((await eventsOf(stream)).slice(-50)).toEqual(events.slice(-50));
    expect((await eventsOf(await open(name, 2))).slice(-50)).not.toEqual(events.slice(-50));
  });

  test('has no feature that repeats the label', async () => {
    const events = await eventsOf(await open(name));
    const labels = events.map((event) => +event.nonSelf);
    const rows = events.map((event) => [...event.antigen, ...event.signals]);
    for (const column of rows[0].keys()) {
      const auc = rocAuc(
        rows.map((row) => row[column]),
        labels,
      );
      expect(Math.max(auc, 1 - auc)).toBeLessThan(0.97);
    }
  });

  test('separates the default line-up', async () => {
    const mccs = [];
    for (const model of [dca, lisys, dynamicNetwork, onlineBayes, knnDetector])
      mccs.push((await metricsOf(name, model())).mcc);
    expect(Math.max(...mccs)).toBeGreaterThan(0.5);
    expect(Math.max(...mccs) - Math.min(...mccs)).toBeGreaterThan(0.1);
    expect(Math.min(...mccs)).toBeGreaterThan(0.2);
  });
});

test('the guest comes in bursts of the given length and share', async () => {
  const labels = (await eventsOf(await open('whd-humoral:onset=0,prevalence=0.3,burstLength=5'))).map(
    (event) => +event.nonSelf,
  );
  const bursts = labels.join('').match(/1+/g);
  expect(mean(labels)).toBeCloseTo(0.3, 1);
  expect(mean(bursts.map((burst) => burst.length))).toBeCloseTo(5, 0);
});

test('without noise or drift there are twelve self antigens and one virus, which likeness moves onto self', async () => {
  const still = 'whd-humoral:noise=0,drift=0,generations=20';
  const guests = async (source) => [...distinct((await eventsOf(await open(source))).filter((event) => event.nonSelf))];
  const self = distinct((await eventsOf(await open(still))).filter((event) => !event.nonSelf));
  expect(self.size).toBe(12);
  expect(await guests(`${still},likeness=0`)).toEqual(['1100100000001001']);
  expect(self).toContain((await guests(`${still},likeness=1`))[0]);
  expect((await guests('whd-humoral:noise=0,drift=0.02,generations=20')).length).toBeGreaterThan(10);
});

test('without noise the PAMP signal is the non-self share of the 20 events before', async () => {
  const events = await eventsOf(await open('whd-danger:signalNoise=0,onset=1,generations=10'));
  expect(events.some((event) => event.signals[1] > 0)).toBe(true);
  for (let at = 20; at < events.length; at++) {
    const [pamp, danger, safe] = events[at].signals;
    expect(pamp).toBe(mean(events.slice(at - 20, at).map((event) => +event.nonSelf)));
    expect(danger + safe).toBeCloseTo(1, 3);
  }
});

test('a DOS program is non-self exactly when it has a harmful segment', async () => {
  const events = await eventsOf(await open('whd-dos'));
  expect(events.filter((event) => event.nonSelf !== /^(....)?001/.test(bitsOf(event)))).toEqual([]);
});

test('a stream of ten billion events makes only those that are asked for', async () => {
  const [first] = (await open('whd-humoral:generations=100000000')).batches();
  expect(first).toHaveLength(100);
});

test.each([
  ['whd-danger:drift=0.02', dynamicNetwork, 0],
  ['whd-humoral:drift=0.02', onlineBayes, 2000],
  ['whd-humoral:selfDrift=0.002', lisys, 0],
])('on %s an adaptive learner beats itself frozen', async (source, model, freezeAfter) => {
  const [adaptive, frozen] = [await metricsOf(source, model()), await metricsOf(source, model({ freezeAfter }))];
  expect(adaptive.mcc).toBeGreaterThan(frozen.mcc + 0.02);
});

test.each([
  ['whd-ode', /Unknown stream "whd-ode".*whd-humoral, whd-danger, whd-dos/],
  ['whd-dos:likeness=1', /Unknown whd-dos parameter "likeness"/],
  ['whd-humoral:prevalence=0.9,burstLength=2', /cannot reach this prevalence/],
  ['absent.csv', /absent.csv: no such file/],
  ['-', /not standard input/],
])('refuses %s', (source, message) => expect(open(source)).rejects.toThrow(message));
