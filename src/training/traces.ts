import { range } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import type { TraceSet } from '../core/traces.js';
import { loadSelfTraces, readTraces } from '../data/traces/read.js';
import type { FittedTraceDetector, TraceDetector } from '../estimators/trace-detector.js';
import { DETECTION_CLASSES } from '../evaluation/measures/evidence.js';
import type { JobData } from '../tasks/task.js';
import { countShort, grouped, ignoredCalls, TRACE_LINE_UP } from '../tasks/traces/detection.js';
import { shortTracesNote, trainingNotes } from '../tasks/traces/notes.js';
import type { Trainer } from './trainer.js';

type NormalTraces = JobData & { self: TraceSet; options: Parameters<TraceDetector['fitTraces']>[2] };

export const traceTrainer: Trainer<NormalTraces, TraceDetector, FittedTraceDetector> = {
  async load(spec) {
    const { self, alphabet } = await loadSelfTraces({ ...spec, self: spec.self ?? [] });
    return {
      data: { kind: 'trace-detector', self: grouped(self, spec), options: { alphabet, ignore: ignoredCalls(spec) } },
      notes: [`Normal traces: ${self.traces.length}. Different calls: ${self.symbols.length}.`],
      lineUp: { models: TRACE_LINE_UP },
    };
  },
  fit: ({ self, options }, model, random) => model.fitTraces(self, random, options),
  notesOn: trainingNotes,
  tryOut: (model) => model.score([model.symbols.slice(0, 1)]),

  async *predict(model, source, { explain, top, ignore, ...options }) {
    if (ignore)
      throw new UserError('A model leaves out the calls that it was trained without: give --ignore to train.');
    const traces = await readTraces([source], model, options);
    const { scores, predicted } = model.detect(traces);
    const short = countShort(traces, model);
    const all = range(scores.length);
    const shown = Array.from(
      top === undefined ? all : all.sort((a, b) => scores[b] - scores[a] || a - b).subarray(0, top),
    );
    const explanations = explain ? model.explain(traces, shown) : [];
    yield {
      identifierNames: ['trace'],
      rows: shown.map((row, at) => ({
        identifiers: [traces.ids[row]],
        prediction: DETECTION_CLASSES[predicted[row]],
        scores: [scores[row]],
        explanation: explanations[at],
      })),
      notes: short > 0 ? [shortTracesNote(model, String(short))] : [],
    };
  },
};
