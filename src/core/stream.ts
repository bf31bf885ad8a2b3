import type { ModelDefinition } from './definitions.js';
import type { ParamSchema, Params } from './params.js';
import type { Random } from './random.js';

/** PAMP, danger and safe signals, or a weight for each. */
export type SignalTriple = readonly [pamp: number, danger: number, safe: number];

export const SIGNAL_NAMES = ['pamp', 'danger', 'safe'] as const;

export const NO_SIGNALS: SignalTriple = [0, 0, 0];

export const SECONDS_A_DAY = 86_400;

/** The names of the labels 0 and 1. */
export const STREAM_LABELS = ['self', 'non-self'] as const;

export const STREAM_KINDS = ['bits', 'numbers', 'text'] as const;
export type StreamKind = (typeof STREAM_KINDS)[number];

/** What a learner may see of an event. The parts that its stream does not have are empty or zero. */
export interface Observation {
  /** Bits as 0 and 1, or numbers, among which NaN is missing. */
  antigen: readonly number[];
  texts: readonly string[];
  signals: SignalTriple;
}

/** Addresses are IPv4, as unsigned numbers. */
export interface Connection {
  source: number;
  destination: number;
  port: number;
}

export interface StreamEvent extends Observation {
  time: number | string;
  generation?: number;
  /** What the antigen encodes, in a stream of network connections. */
  connection?: Connection;
  nonSelf: boolean;
}

/** What is known of a stream before its first event. */
export interface StreamLayout {
  kind: StreamKind;
  /** The names of the antigen's values, or of the texts. */
  features: readonly string[];
  hasSignals: boolean;
  /** Whether each event's time is Unix time, in seconds. */
  isDated?: boolean;
  /** How many events at the start are known to be self. Every learner trains on them, and they are not scored. */
  opening: number;
}

export interface EventStream extends StreamLayout {
  name: string;
  /** Its events and opening, in a sentence. */
  description: string;
  /** A scenario gives other events for each seed; a file always gives the same. */
  origin: 'seeded' | 'file';
  /** The events in order, a few at a time. Each call starts again and gives the same events. */
  batches(): Iterable<readonly StreamEvent[]> | AsyncIterable<readonly StreamEvent[]>;
}

/** A learner at work on one stream. Its memory must not grow with the stream's length. */
export interface OnlineModel {
  /** Above 0 is an alarm, and higher is more suspect. Clear answers should be about 1 or more from 0. */
  score(event: Observation): number;
  /** Learns from an event without its label, straight after scoring it. */
  observe?(event: Observation): void;
  /** Learns from a label, which may come many events later. `alarmed` is what `score` said then. */
  learn?(event: Observation, nonSelf: boolean, alarmed: boolean): void;
  /** How many cells or detectors it holds now. */
  size?(): number;
}

export interface StreamLearnerDefinition<Schema extends ParamSchema = ParamSchema> extends ModelDefinition<Schema> {
  reads: readonly StreamKind[];
  /** Why it cannot read a stream, as the end of an error message that begins with "it". */
  lacks?(stream: StreamLayout, params: Params<Schema>): string | undefined;
  start(stream: StreamLayout, params: Params<Schema>, random: Random): OnlineModel;
}

/** A learner or detector that has seen the clean opening. */
export interface Responder {
  /** Scores each event before it learns from it. Above 0 is an alarm. */
  respond(events: readonly StreamEvent[]): Float64Array;
  size(): number | undefined;
  /** A detector's threshold, on the scale of its own scores. */
  threshold?: number;
}

/** Any model as a stream sees it. */
export interface StreamModel {
  name: string;
  /** Why it cannot read this stream, in words that follow "it". */
  objection(stream: StreamLayout): string | undefined;
  /** The label of an event reaches the model after `labelDelay` further events have been scored. */
  begin(stream: StreamLayout, opening: readonly Observation[], labelDelay: number, random: Random): Responder;
}
