/** One-class detectors on streams: trained on the clean opening, then frozen. */

import { range, variance } from '../core/arrays.js';
import { type Observation, SIGNAL_NAMES, type StreamLayout, type StreamModel } from '../core/stream.js';
import type { Features } from '../core/table.js';
import type { TraceSet } from '../core/traces.js';
import { searches } from './search.js';
import type { TableDetector } from './table-detector.js';
import { wordsOf } from './tokens.js';
import type { TraceDetector } from './trace-detector.js';

function lacksOpening({ opening }: StreamLayout): string | undefined {
  return opening === 0 ? 'trains on the self events that a stream opens with, and there are none' : undefined;
}

/** Shifts a detector's scores so that its threshold is 0, and divides them by their spread over the opening. */
function marginsOver(threshold: number, openingScores: Float64Array): (scores: Float64Array) => Float64Array {
  const spread = Math.sqrt(variance(openingScores)) || Math.abs(threshold) || 1;
  return (scores) => scores.map((score) => (score - threshold) / spread);
}

/** The same features as in the exported table: the antigen, then the signals. */
function asFeatures({ features, hasSignals }: StreamLayout, events: readonly Observation[]): Features {
  const names = hasSignals ? [...features, ...SIGNAL_NAMES] : features;
  const values = new Float64Array(events.length * names.length);
  let next = 0;
  for (const { antigen, signals } of events) {
    for (let place = 0; place < antigen.length; place++) values[next++] = antigen[place];
    if (hasSignals) for (let place = 0; place < signals.length; place++) values[next++] = signals[place];
  }
  return { columns: names.map((name) => ({ name, type: 'numeric' })), rows: events.length, values };
}

export function tableDetectorOnStream(detector: TableDetector): StreamModel {
  return {
    name: detector.definition.name,
    objection: (stream) => {
      if (searches(detector.setup))
        return 'cannot search for parameters, since the opening of a stream holds no anomalies';
      return stream.kind === 'text' ? 'reads bits or numbers, and these events hold text' : lacksOpening(stream);
    },
    begin(stream, opening, _labelDelay, random) {
      const self = asFeatures(stream, opening);
      const fitted = detector.fitRows(self, range(self.rows), random);
      const margins = marginsOver(fitted.threshold, fitted.detect(self).scores);
      return {
        respond: (events) => margins(fitted.detect(asFeatures(stream, events)).scores),
        threshold: fitted.threshold,
        size: () => fitted.cellCount,
      };
    },
  };
}

/** Each bit becomes a symbol that includes its position, so a window matches only in place. A text becomes its words. */
function asTraces({ kind, features }: StreamLayout, events: readonly Observation[]): TraceSet {
  const ids = events.map(() => 'an event');
  if (kind === 'bits') {
    const traces = events.map(({ antigen }) => new Int32Array(antigen).map((bit, place) => 2 * place + bit));
    return { symbols: features.flatMap((name) => [`${name}=0`, `${name}=1`]), traces, ids };
  }
  const words = events.map(({ texts }) => texts.flatMap(wordsOf));
  const codes = new Map([...new Set(words.flat())].map((word, code) => [word, code]));
  const traces = words.map((trace) => Int32Array.from(trace, (word) => codes.get(word) ?? 0));
  return { symbols: [...codes.keys()], traces, ids };
}

export function traceDetectorOnStream(detector: TraceDetector): StreamModel {
  const window = detector.definition.window(detector.params);
  return {
    name: detector.definition.name,
    objection(stream) {
      const { kind, features } = stream;
      if (kind === 'numbers') return 'reads bits or text, and these events hold numbers';
      if (kind === 'bits' && window > features.length)
        return `reads ${window} bits at a time, and these events have ${features.length}`;
      return lacksOpening(stream);
    },
    begin(stream, opening, _labelDelay, random) {
      const self = asTraces(stream, opening);
      const fitted = detector.fitTraces(self, random, { alphabet: stream.kind === 'bits' ? self.symbols : undefined });
      const margins = marginsOver(fitted.threshold, fitted.detect(self).scores);
      return {
        respond: (events) => margins(fitted.detect(asTraces(stream, events)).scores),
        threshold: fitted.threshold,
        size: () => fitted.cellCount,
      };
    },
  };
}
