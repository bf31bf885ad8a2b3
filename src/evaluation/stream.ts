/** Prequential evaluation: a model answers each event before it may learn from it. */

import { sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { integer, readParam } from '../core/params.js';
import type { Random } from '../core/random.js';
import {
  type EventStream,
  type Responder,
  SECONDS_A_DAY,
  STREAM_LABELS,
  type StreamEvent,
  type StreamLayout,
  type StreamModel,
} from '../core/stream.js';
import type { Confusion, MetricValues, Result } from '../core/study.js';
import { confusionEvidence, measureAll } from './measures/evidence.js';
import type { Evidence } from './measures/measure.js';
import type { Ranking } from './ranking.js';
import { marginAtBin, type StreamOutcome, StreamTally, type WindowCounts } from './stream-tally.js';
import { summarise } from './summary.js';

export type { StreamOutcome };

export const labelDelayParam = integer({
  summary: 'number of events by which each label arrives late',
  default: 0,
  min: 0,
  max: 1_000_000,
});

/** Refuses a model that cannot read this stream, naming both. */
export function checkReadable(learner: StreamModel, stream: StreamLayout & { name: string }): void {
  const objection = learner.objection(stream);
  if (objection !== undefined) throw new UserError(`${learner.name} cannot read ${stream.name}: it ${objection}.`);
}

/**
 * Trains on the clean opening, then scores the rest in constant memory.
 *
 * @example
 * const stream = await openStream('whd-humoral', new Random(1));
 * measureAll(streamEvidence(await evaluateStream(stream, lisys(), { labelDelay: 100 }, new Random(2)))).mcc;
 */
export async function evaluateStream(
  stream: EventStream,
  learner: StreamModel,
  options: { labelDelay?: number },
  random: Random,
): Promise<StreamOutcome> {
  checkReadable(learner, stream);
  const labelDelay = Number(readParam('labelDelay', labelDelayParam, options.labelDelay ?? 0));
  const opening: StreamEvent[] = [];
  const tally = new StreamTally();
  let responder: Responder | undefined;
  let [earliest, latest] = [Infinity, -Infinity];
  for await (let events of stream.batches()) {
    if (!responder) {
      const missing = stream.opening - opening.length;
      for (const event of events.slice(0, missing)) opening.push(event);
      if (events.length <= missing) continue;
      events = events.slice(missing);
      responder = learner.begin(stream, opening.splice(0), labelDelay, random);
    }
    const scores = responder.respond(events);
    if (scores.some(Number.isNaN)) throw new Error(`${learner.name} gave a score that is not a number.`);
    for (let index = 0; index < events.length; index++) {
      const { nonSelf, time } = events[index];
      tally.add(nonSelf, scores[index]);
      if (typeof time !== 'number') continue;
      if (time < earliest) earliest = time;
      if (time > latest) latest = time;
    }
  }
  if (!responder) throw new UserError(`${stream.name} has no events to score after its clean opening.`);
  const days = stream.isDated && latest > earliest ? (latest - earliest) / SECONDS_A_DAY : undefined;
  return {
    ...tally.outcome,
    opening: stream.opening,
    days,
    cells: responder.size() ?? null,
    threshold: responder.threshold,
  };
}

function confusionOf(windows: readonly WindowCounts[]): Confusion {
  const [tn, fp, fn, tp] = [0, 1, 2, 3].map((cell) => sum(windows.map((counts) => counts[cell])));
  return {
    labels: [...STREAM_LABELS],
    counts: [
      [tn, fp],
      [fn, tp],
    ],
  };
}

export function streamConfusion({ windows }: StreamOutcome): Confusion {
  return confusionOf(windows);
}

/** For ROC and precision-recall curves. The scores in one bin of the histogram count as tied. */
export function streamRanking({ histogram: { self, nonSelf } }: StreamOutcome): Ranking {
  const bins = [...self.keys()].filter((bin) => self[bin] + nonSelf[bin] > 0).reverse();
  const cumulative = (counts: number[]) => {
    let total = 0;
    return Float64Array.from(bins, (bin) => {
      total += counts[bin];
      return total;
    });
  };
  return {
    cuts: Float64Array.from(bins, marginAtBin),
    truePositives: cumulative(nonSelf),
    falsePositives: cumulative(self),
    positives: sum(nonSelf),
    negatives: sum(self),
  };
}

/** Non-self is the positive class. */
export function streamEvidence(outcome: StreamOutcome): Evidence {
  const { intrusions, days } = outcome;
  return { ...confusionEvidence(streamConfusion(outcome), 1), rankings: [streamRanking(outcome)], intrusions, days };
}

const TIMELINE_METRICS = ['accuracy', 'precision', 'recall', 'mcc', 'falseAlarmsPer1000'];

/**
 * The metrics of all events so far, and of each window alone, as means over the runs in which they are defined. The
 * runs are of one stream. The first kind ends at the overall figures.
 */
export function streamTimeline(outcomes: readonly StreamOutcome[]): Result['timeline'] {
  if (outcomes.length === 0) return undefined;
  const [{ opening, events, windowSize, windows }] = outcomes;
  const seriesFrom = (firstWindow: (last: number) => number) => {
    const steps = windows.map((_, last) =>
      outcomes.map(({ windows, intrusions }) =>
        measureAll({ ...confusionEvidence(confusionOf(windows.slice(firstWindow(last), last + 1)), 1), intrusions }),
      ),
    );
    const meanOf = (runs: MetricValues[], metric: string) => summarise(runs.map((metrics) => metrics[metric])).mean;
    return Object.fromEntries(TIMELINE_METRICS.map((metric) => [metric, steps.map((runs) => meanOf(runs, metric))]));
  };
  return {
    events: windows.map((_, at) => opening + Math.min(events, (at + 1) * windowSize)),
    metrics: seriesFrom(() => 0),
    byWindow: seriesFrom((last) => last),
  };
}
