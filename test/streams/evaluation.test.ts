import { expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { asStreamLearner, defineStreamLearner } from '../../src/estimators/stream-learner.js';
import { defineTableDetector } from '../../src/estimators/table-detector.js';
import { measureAll } from '../../src/evaluation/measures/evidence.js';
import {
  checkReadable,
  evaluateStream,
  streamConfusion,
  streamEvidence,
  streamTimeline,
} from '../../src/evaluation/stream.js';
import { stide } from '../../src/models/baseline/stide.js';
import { aisec } from '../../src/models/clonal/aisec.js';
import { dca } from '../../src/models/danger/dca.js';
import { lisys } from '../../src/models/negative/lisys.js';
import { event, layout, metricsOf, streamOf } from './support.js';

const learner = (model) =>
  defineStreamLearner({ name: 'probe', summary: '', citation: '', params: {}, reads: ['numbers'], start: () => model });
const echo = learner({ score: ({ antigen }) => antigen[0] })();
const scored = (scores, labels, opening = 0) =>
  streamOf(
    scores.map((score, at) => event({ antigen: [score], nonSelf: labels[at] === 1 })),
    layout('numbers', 1, { opening }),
  );
const evaluate = (stream, model, labelDelay = 0) => evaluateStream(stream, model, { labelDelay }, new Random(1));

const distanceFromMean = defineTableDetector({
  name: 'from-mean',
  summary: '',
  citation: '',
  params: {},
  space: { scale: 'none', nominal: 'codes' },
  fit: ({ values }) => values.reduce((a, b) => a + b) / values.length,
  scorer: (centre) => (rows) => rows.values.map((value) => Math.abs(value - centre)),
});

async function callsMade(params, labelDelay) {
  const calls = [];
  const spy = learner({
    score: ({ antigen }) => calls.push(`score${antigen}`),
    learn: ({ antigen }) => calls.push(`learn${antigen}`),
  });
  await evaluate(scored([0, 1, 2, 3], [0, 1, 0, 1], 1), spy(params), labelDelay);
  return calls.join(' ');
}

test('an event is scored before its label is learned, and a delay holds labels back', async () => {
  expect(await callsMade({}, 0)).toBe('score0 learn0 score1 learn1 score2 learn2 score3 learn3');
  expect(await callsMade({}, 2)).toBe('score0 learn0 score1 score2 score3 learn1');
});

test('a frozen learner stops learning', async () => {
  expect(await callsMade({ freezeAfter: 0 }, 0)).toBe('score0 learn0 score1 score2 score3');
  expect(await callsMade({ freezeAfter: 1 }, 0)).toBe('score0 learn0 score1 learn1 score2 score3');
});

test('the metrics of a small stream are those worked out by hand, without its opening', async () => {
  const stream = scored([9, 9, -1, -2, 3, 4, 1, -3, -4, -5], [0, 0, 1, 1, 1, 1, 0, 0, 1, 0], 2);
  const outcome = await evaluate(stream, echo);
  expect(streamConfusion(outcome)).toEqual({
    labels: ['self', 'non-self'],
    counts: [
      [2, 1],
      [3, 2],
    ],
  });
  // The first intrusion is found after two events; the second, of one event, never.
  expect(measureAll(streamEvidence(outcome))).toMatchObject({
    accuracy: 0.5,
    recall: 0.4,
    detectionDelay: 1.5,
    falseAlarmsPer1000: 125,
    auc: 11 / 15,
  });
});

test('a score of exactly 0 is no alarm, and a model that finds nothing has no detection delay', async () => {
  expect(await metricsOf(scored([0, 0], [0, 1]), echo)).toMatchObject({ recall: 0, mcc: 0, detectionDelay: null });
});

test('a long stream keeps at most 64 windows, which lose no event', async () => {
  const labels = Array.from({ length: 10_001 }, (_, at) => at % 2);
  const outcome = await evaluate(
    scored(
      labels.map((label, at) => (at < 5000 ? 1 - label : label)),
      labels,
    ),
    echo,
  );
  const { events, metrics, byWindow } = streamTimeline([outcome, outcome]);
  expect(events).toEqual([...Array.from({ length: 50 }, (_, at) => 200 * (at + 1)), 10_001]);
  expect(byWindow.mcc).toEqual([...Array(25).fill(-1), ...Array(25).fill(1), null]);
  expect(metrics.accuracy).toEqual(events.map((seen) => Math.max(0, seen - 5000) / seen));
  expect(JSON.parse(JSON.stringify(outcome))).toEqual(outcome);
});

test('a table detector trains on the opening alone', async () => {
  const stream = scored([1, 2, 3, 2, 1, 3, 50, 2, 50, 50], [0, 0, 0, 0, 0, 0, 1, 0, 1, 1], 6);
  expect(await metricsOf(stream, distanceFromMean())).toMatchObject({ accuracy: 1, auc: 1 });
  const { threshold } = distanceFromMean().fit([[1], [2], [3], [2], [1], [3]]);
  expect((await evaluate(stream, asStreamLearner(distanceFromMean()))).threshold).toBeCloseTo(threshold, 0);
});

test('a trace detector reads bits in their places', async () => {
  expect((await metricsOf('whd-humoral:noise=0,generations=20', stide())).mcc).toBeGreaterThan(0.95);
});

test.each([
  [aisec(), layout('bits', 16), 'aisec cannot read made: it reads text, and these events hold bits.'],
  [lisys(), layout('text', 2), 'lisys cannot read made: it reads bits, and these events hold text.'],
  [lisys({ r: 9 }), layout('bits', 8), 'it matches 9 bits, and these events have 8'],
  [dca(), layout('text', 2), 'dca cannot read made: it needs the signal columns'],
  [distanceFromMean(), layout('numbers', 2), 'from-mean cannot read made: it trains on the self events'],
  [distanceFromMean(), layout('text', 2, { opening: 9 }), 'it reads bits or numbers'],
  [stide({ n: 9 }), layout('bits', 8, { opening: 9 }), 'stide cannot read made: it reads 9 bits at a time'],
])('a model that cannot read a stream is refused by name (%#)', (model, shape, message) => {
  expect(() => checkReadable(asStreamLearner(model), streamOf([], shape))).toThrow(message);
});
