import { resolve } from 'node:path';
import { UserError } from '../core/errors.js';
import { formatNamedParams, parseNamedParams } from '../core/params.js';
import { Random, randomOfSplit } from '../core/random.js';
import { type EventStream, STREAM_LABELS } from '../core/stream.js';
import type { TableOptions } from '../data/tables/options.js';
import { adoptDetector } from '../estimators/own-models.js';
import { asStreamLearner } from '../estimators/stream-learner.js';
import { rankingCurves } from '../evaluation/curves.js';
import { confusionEvidence, measureAll } from '../evaluation/measures/evidence.js';
import type { AnyMeasure } from '../evaluation/measures/measure.js';
import {
  checkReadable,
  evaluateStream,
  streamConfusion,
  streamEvidence,
  streamRanking,
  streamTimeline,
} from '../evaluation/stream.js';
import { findModel } from '../models/registry.js';
import { openScenarioStream, openStream, streamFileOf } from '../simulation/streams.js';
import { hashFile } from '../storage/stored.js';
import { summariseSplits } from './scoring.js';
import type { DatasetSpec, ProtocolSpec } from './spec.js';
import { tableSourceOf } from './tables/sources.js';
import { type Dataset, type JobData, type JobResult, type Model, repeatedSplits, type Task } from './task.js';

const KINDS = ['stream-learner', 'table-detector', 'trace-detector'] as const;
const LINE_UP = ['lisys', 'dca', 'dynamic-network', 'aisec', 'online-bayes', 'knn'];
const SHOWN = ['accuracy', 'precision', 'recall', 'mcc', 'detectionDelay', 'falseAlarmsPer1000'];
const SHOWN_IF_DATED = ['accuracy', 'precision', 'recall', 'mcc', 'intrusionsFound', 'falseAlarmsPerDay'];

/** A scenario to generate or a file to read, so that no stream is ever held in memory. */
interface StreamData extends JobData {
  /** Empty for a file. */
  scenario: string;
  fileHash?: string;
  settings: Record<string, unknown>;
  table: TableOptions;
  labelDelay: number;
}

type Learner = Exclude<Model, { kind: 'classifier' }>;

export const stream: Task<StreamData, Learner> = {
  modelKinds: KINDS,
  load: loadStream,
  adopt: adoptDetector,

  async run({ data, seed, split }, model) {
    const events = await openEvents(data, seed + split.repeat);
    const random = randomOfSplit(seed, split);
    const started = performance.now();
    const outcome = await evaluateStream(events, asStreamLearner(model), data, random);
    // Learning and scoring are interleaved, so all the time counts as fitting.
    return {
      stream: outcome,
      cells: outcome.cells ?? undefined,
      threshold: outcome.threshold,
      seconds: { fit: (performance.now() - started) / 1e3, predict: 0 },
    };
  },
};

/** Every model meets the same events in a given run: those that `simulate --export` writes for its seed. */
async function openEvents({ path, scenario, settings, table }: StreamData, seed: number): Promise<EventStream> {
  const [source, random] = [formatNamedParams({ name: path ?? scenario, params: settings }), new Random(seed)];
  return path === undefined ? openScenarioStream(source, random) : openStream(source, random, table);
}

async function loadStream(
  spec: DatasetSpec,
  { runs = 1, labelDelay = 0 }: ProtocolSpec,
  seed: number,
): Promise<Dataset<StreamData>> {
  const { source, name, foldsFile, test, options } = tableSourceOf(spec);
  if (foldsFile ?? test)
    throw new UserError('A stream is scored event by event, so it takes no folds file or test file.');
  const file = streamFileOf(source);
  const named = file ?? parseNamedParams(source);
  const data: StreamData = {
    kind: 'stream-learner',
    scenario: file ? '' : named.name,
    settings: named.params,
    table: options,
    labelDelay,
    path: file && resolve(file.name),
  };
  const events = await openEvents(data, seed);
  if (data.path) data.fileHash = await hashFile(data.path);
  const delay = labelDelay > 0 ? `, labels ${labelDelay} events late` : '';
  return {
    summary: {
      name: name ?? events.name,
      task: 'stream',
      description: `${name ?? events.name}: ${events.description}`,
      protocol: `score, then learn${delay}${runs > 1 ? `, ${runs} runs` : ''}`,
      variesTestData: events.origin === 'seeded' && runs > 1,
      testTrainRatio: 0,
      rankBy: 'mcc',
      shown: events.isDated ? SHOWN_IF_DATED : SHOWN,
      notes: [],
    },
    data,
    splits: repeatedSplits(runs),
    valueCount: 0,
    lineUp: {
      models: LINE_UP.filter((model) => asStreamLearner(findModel(KINDS, model)()).objection(events) === undefined),
    },
    rankings: ['mcc'],
    importance: { objection: 'a stream is scored event by event' },
    blankEvidence: {
      ...confusionEvidence(scoreRuns([], []).confusion, 1),
      rankings: [],
      intrusions: { count: 0, found: 0, eventsBeforeAlarm: 0 },
      days: events.isDated ? 0 : undefined,
    },
    admit: (model) => checkReadable(asStreamLearner(model as Learner), events),
    score: scoreRuns,
  };
}

function scoreRuns(jobs: readonly JobResult[], measures: readonly AnyMeasure[]): ReturnType<Dataset['score']> {
  const finished = jobs.flatMap(({ stream }) => stream ?? []);
  const counts = STREAM_LABELS.map(() => [0, 0]);
  for (const run of finished) {
    for (const [actual, row] of streamConfusion(run).counts.entries())
      row.forEach((count, predicted) => {
        counts[actual][predicted] += count;
      });
  }
  const summed = (side: 'self' | 'nonSelf') =>
    finished
      .map(({ histogram }) => histogram[side])
      .reduce((total, bins) => total.map((count, bin) => count + bins[bin]));
  const values = jobs.map(({ stream }) => (stream ? measureAll(streamEvidence(stream), measures) : {}));
  const scores = summariseSplits(values, { labels: [...STREAM_LABELS], counts }, 1, measures);
  const curves =
    finished[0] &&
    rankingCurves(streamRanking({ ...finished[0], histogram: { self: summed('self'), nonSelf: summed('nonSelf') } }));
  return { ...scores, timeline: streamTimeline(finished), details: { ...scores.details, ...curves } };
}
