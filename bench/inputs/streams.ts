/** Seeded streams in which each event is a noisy copy of one of a few self or non-self patterns. */
import { Random } from '../../dist/core/random.js';
import type { EventStream, StreamEvent, StreamKind } from '../../dist/core/stream.js';

export interface StreamShape {
  kind: StreamKind;
  events: number;
  /** Bits, numbers or words in an event. */
  width: number;
}

const PATTERNS = 20;
const PREVALENCE = 0.1;
const NOISE = 0.05;
const VOCABULARY = 5000;

export function streamOf({ kind, events, width }: StreamShape): EventStream {
  const random = new Random('bench stream', kind, width);
  const pattern = () => Array.from({ length: width }, () => random.next());
  const [self, nonSelf] = [0, 1].map(() => Array.from({ length: PATTERNS }, pattern));
  const opening = Math.ceil(events / 10);
  const level = (mean: number) => Math.round(100 * (mean + random.next())) / 100;
  const all = Array.from({ length: events }, (_, time): StreamEvent => {
    const isNonSelf = time >= opening && random.chance(PREVALENCE);
    const draws = random.pick(isNonSelf ? nonSelf : self).map((draw) => (random.chance(NOISE) ? random.next() : draw));
    const threat = isNonSelf ? 0.5 : 0;
    return {
      time,
      antigen: kind === 'text' ? [] : draws.map(kind === 'bits' ? Math.round : (draw) => level(10 * draw)),
      texts:
        kind === 'text' ? [draws.map((draw) => `w${Math.floor(VOCABULARY * draw ** 2).toString(36)}`).join(' ')] : [],
      signals: [level(threat), level(threat), level(0.5 - threat)],
      nonSelf: isNonSelf,
    };
  });
  const features = kind === 'text' ? ['body'] : Array.from({ length: width }, (_, at) => `x${at}`);
  return {
    name: kind,
    description: '',
    origin: 'file',
    kind,
    features,
    hasSignals: true,
    opening,
    batches: () => [all],
  };
}
