/** Shows where in a trace its anomaly lies. */
import { sum } from '../../core/arrays.js';

/** Neighbouring anomalous calls. */
export interface Passage {
  /** The places of its first and last anomalous call in the trace, from 1. */
  from: number;
  to: number;
  /** The calls between them, up to 30. */
  calls: string[];
  /** The two calls that led up to it. */
  after: string[];
  /** Its share of the weight of all anomalous calls in the trace. */
  share: number;
}

export interface TraceExplanation {
  /** Up to three, the highest weight first. */
  passages: Passage[];
  /** Calls that training never saw. */
  unseen: string[];
  /** Calls that nearly always come with those of the trace, and are absent. */
  missing: string[];
  /** Why the monitor would raise an alert, beside `unseen`: up to five new paths, addresses or errors, or bursts. */
  reasons: string[];
  /** The terms that add up to the score, where a model has several. */
  signals?: Record<string, number>;
}

const MOST_PASSAGES = 3;
const LONGEST_QUOTE = 30;
const LEAD_IN = 2;
/** Anomalous calls with more ordinary ones than this between them make two passages. */
const WIDEST_GAP = 5;
/** A call with less than this share of the highest weight is ordinary. */
const FAINT = 0.25;

/** `names`, `places` and `weights` describe the calls that the model read, which leaves out the ignored ones. */
export function findPassages(names: readonly string[], places: Int32Array, weights: Float64Array): Passage[] {
  const floor = FAINT * weights.reduce((most, weight) => Math.max(most, weight), 0);
  const found: { first: number; last: number; weight: number }[] = [];
  for (const [at, weight] of weights.entries()) {
    if (weight <= floor) continue;
    const open = found.at(-1);
    if (open && at - open.last <= WIDEST_GAP + 1) Object.assign(open, { last: at, weight: open.weight + weight });
    else found.push({ first: at, last: at, weight });
  }
  const total = sum(found.map(({ weight }) => weight));
  return found
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_PASSAGES)
    .map(({ first, last, weight }) => ({
      from: places[first] + 1,
      to: places[last] + 1,
      calls: names.slice(first, Math.min(last + 1, first + LONGEST_QUOTE)),
      after: names.slice(Math.max(0, first - LEAD_IN), first),
      share: weight / total,
    }));
}
