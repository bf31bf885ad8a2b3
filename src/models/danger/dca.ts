import { LIMITS } from '../../core/limits.js';
import { choice, integer, type Params, real } from '../../core/params.js';
import type { Observation, OnlineModel, SignalTriple } from '../../core/stream.js';
import { defineStreamLearner } from '../../estimators/stream-learner.js';
import { SIGNAL_WEIGHTS, weighSignals } from './signals.js';

const PARAMS = {
  form: choice({
    summary: 'how signals are weighed',
    choices: ['three-signal', 'deterministic'],
    default: 'three-signal',
  }),
  metric: choice({
    summary: "an antigen type's mature share, or its mean k",
    choices: ['mcav', 'k-alpha'],
    default: 'mcav',
  }),
  threshold: real({
    summary: 'value of the metric above which a type is non-self',
    default: 'auto',
    min: -1e9,
    max: 1e9,
    words: ['auto'],
  }),
  cells: integer({ summary: 'dendritic cells', default: 100, min: 1, max: 100_000 }),
  lifespan: real({ summary: 'costimulation that the longest-lived cell takes', default: 10, min: 0.001, max: 1e9 }),
  antigenTypes: integer({ summary: 'most antigen types remembered', default: 100_000, min: 2, max: LIMITS.poolSize }),
};

/** Costimulation, and the context k: the mature output less the semi-mature one. */
const FORMS: Record<Params<typeof PARAMS>['form'], { costimulation: SignalTriple; context: SignalTriple }> = {
  'three-signal': {
    costimulation: SIGNAL_WEIGHTS.costimulation,
    context: [
      SIGNAL_WEIGHTS.mature[0] - SIGNAL_WEIGHTS.semiMature[0],
      SIGNAL_WEIGHTS.mature[1] - SIGNAL_WEIGHTS.semiMature[1],
      SIGNAL_WEIGHTS.mature[2] - SIGNAL_WEIGHTS.semiMature[2],
    ],
  },
  deterministic: { costimulation: [0, 1, 1], context: [0, 1, -2] },
};

const AUTO_MCAV = 0.1;

/** A cell that holds this many antigens presents them, or a tissue without signals would fill the memory. */
const MOST_HELD = 1000;

type AntigenType = number | string;

interface Presentations {
  count: number;
  mature: number;
  context: number;
}

function typeOf({ antigen, texts }: Observation, isShortBitString: boolean): AntigenType {
  if (!isShortBitString) return JSON.stringify(texts.length > 0 ? texts : antigen);
  let word = 0;
  for (let bit = 0; bit < antigen.length; bit++) word = (word << 1) | antigen[bit];
  return word;
}

/** The presentations of each antigen type. When it is full, the least recently seen half is evicted. */
class LymphNode {
  readonly all: Presentations = { count: 0, mature: 0, context: 0 };
  private recent = new Map<AntigenType, Presentations>();
  private older = new Map<AntigenType, Presentations>();

  constructor(private readonly capacity: number) {}

  find(type: AntigenType): Presentations | undefined {
    return this.recent.get(type) ?? this.older.get(type);
  }

  present(type: AntigenType, context: number): void {
    let ofType = this.recent.get(type);
    if (!ofType) {
      ofType = this.older.get(type) ?? { count: 0, mature: 0, context: 0 };
      if (this.recent.size + 1 > this.capacity / 2) [this.older, this.recent] = [this.recent, new Map()];
      this.recent.set(type, ofType);
    }
    for (const tally of [ofType, this.all]) {
      tally.count++;
      tally.mature += Number(context > 0);
      tally.context += context;
    }
  }
}

function dendriticCells(params: Params<typeof PARAMS>, isShortBitString: boolean): OnlineModel {
  const weights = FORMS[params.form];
  const lifespans = Float64Array.from(
    { length: params.cells },
    (_, cell) => (params.lifespan * (cell + 1)) / params.cells,
  );
  const remaining = lifespans.slice();
  const contexts = new Float64Array(params.cells);
  const held = Array.from(lifespans, (): AntigenType[] => []);
  const node = new LymphNode(params.antigenTypes);
  let dealt = 0;

  /** How far above the threshold a type is. `seen` is absent for a type never presented, which counts as self. */
  function verdict(seen: Presentations | undefined): number {
    if (params.metric === 'mcav') {
      const threshold = params.threshold === 'auto' ? AUTO_MCAV : params.threshold;
      return seen ? seen.mature / seen.count - threshold : -Math.abs(threshold);
    }
    if (!seen) return 0;
    // Halfway from the usual context of the tissue to a neutral one.
    const threshold = params.threshold === 'auto' ? node.all.context / node.all.count / 2 : params.threshold;
    return (seen.context / seen.count - threshold) / params.lifespan;
  }

  return {
    score: (event) => verdict(node.find(typeOf(event, isShortBitString))),
    observe(event) {
      const sampler = dealt++ % params.cells;
      if (held[sampler].push(typeOf(event, isShortBitString)) >= MOST_HELD) remaining[sampler] = 0;
      const costimulation = weighSignals(weights.costimulation, event.signals);
      const context = weighSignals(weights.context, event.signals);
      for (let cell = 0; cell < remaining.length; cell++) {
        contexts[cell] += context;
        remaining[cell] -= costimulation;
        if (remaining[cell] > 0) continue;
        for (let type = held[cell].pop(); type !== undefined; type = held[cell].pop())
          node.present(type, contexts[cell]);
        remaining[cell] = lifespans[cell];
        contexts[cell] = 0;
      }
    },
    size: () => params.cells,
  };
}

export const dca = defineStreamLearner({
  name: 'dca',
  summary: 'Dendritic cells link each antigen type to the danger signals around it, and never see a label',
  citation: 'Greensmith and Aickelin (2008), The Deterministic Dendritic Cell Algorithm',
  params: PARAMS,
  reads: ['bits', 'numbers', 'text'],
  lacks: ({ hasSignals }) => (hasSignals ? undefined : 'needs the signal columns pamp, danger and safe'),
  start: ({ kind, features }, params) => dendriticCells(params, kind === 'bits' && features.length <= 30),
});
