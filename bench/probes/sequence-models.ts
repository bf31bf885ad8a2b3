/** Trace detectors and stream learners. */
import { Random } from '../../dist/core/random.js';
import { readTraces } from '../../dist/data/traces/read.js';
import { measureAll } from '../../dist/evaluation/measures/evidence.js';
import { rocAuc } from '../../dist/evaluation/ranking.js';
import { evaluateStream, streamEvidence } from '../../dist/evaluation/stream.js';
import { findModel } from '../../dist/models/registry.js';
import { type StreamShape, streamOf } from '../inputs/streams.js';
import { type TraceShape, tracesOf } from '../inputs/traces.js';
import { type Finding, timed, warmUp } from './timing.js';

/** Fits on the shape's traces, and scores as many again, half of them anomalous. */
export async function syntheticTraces({ model, shape }: { model: string; shape: TraceShape }): Promise<Finding> {
  const detector = findModel(['trace-detector'], model)();
  function workOf({ traces, length }: TraceShape) {
    const self = tracesOf({ traces, length }, 'self');
    const tests = (['normal', 'anomalous'] as const).map((role) => tracesOf({ traces: traces / 2, length }, role));
    return () => {
      const fitted = detector.fit(self);
      return tests.map((test) => fitted.score(test));
    };
  }
  await warmUp(workOf({ traces: 20, length: 100 }));
  const { seconds, value } = await timed(workOf(shape));
  const labels = value.flatMap((scores, label) => scores.map(() => label));
  return { seconds, auc: rocAuc(value.flat(), labels) };
}

/** Fits on the first file, and scores the others. Reading is not timed. */
export async function publicTraces({ model, files }: { model: string; files: string[] }): Promise<Finding> {
  const [self, tests] = [await readTraces(files[0]), await readTraces(files.slice(1))];
  const detector = findModel(['trace-detector'], model)();
  return { seconds: (await timed(() => detector.fit(self).score(tests))).seconds };
}

export async function syntheticStream({ model, shape }: { model: string; shape: StreamShape }): Promise<Finding> {
  const learner = findModel(['stream-learner'], model)() as unknown as Parameters<typeof evaluateStream>[1];
  function workOf(events: number) {
    const stream = streamOf({ ...shape, events });
    return () => evaluateStream(stream, learner, {}, new Random(1));
  }
  await warmUp(workOf(200));
  const { seconds, value } = await timed(workOf(shape.events));
  return { seconds, auc: measureAll(streamEvidence(value)).auc };
}
