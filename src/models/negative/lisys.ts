import { randomBits } from '../../affinity/bit-strings.js';
import { range } from '../../core/arrays.js';
import { LIMITS } from '../../core/limits.js';
import { choice, integer, type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import type { Observation, OnlineModel } from '../../core/stream.js';
import { defineStreamLearner } from '../../estimators/stream-learner.js';

const LONGEST_MATCH = 24;
const MOST_INDEXED = 20_000_000;

const PARAMS = {
  detectors: integer({ summary: 'detectors of all stages', default: 5000, min: 1, max: LIMITS.poolSize }),
  r: integer({
    summary: 'contiguous equal bits that make a match',
    default: 'auto',
    min: 1,
    max: LONGEST_MATCH,
    words: ['auto'],
  }),
  tolerisation: integer({
    summary: 'events for which a new detector must match nothing; half the clean opening when auto',
    default: 'auto',
    min: 0,
    max: 1e9,
    words: ['auto'],
  }),
  toleriseOn: choice({
    summary: 'events that kill an immature detector: those labelled self, or all as in the paper',
    choices: ['self', 'all'],
    default: 'self',
  }),
  activation: real({ summary: 'matches that activate a mature detector', default: 1, min: 1, max: 1e6 }),
  matchDecay: real({
    summary: "events in which a detector's match count falls by one",
    default: 100,
    min: 1,
    max: 1e9,
  }),
  lifespan: real({ summary: 'mean life of a detector without memory, in events', default: 50_000, min: 1, max: 1e12 }),
  memoryShare: real({ summary: 'most memory detectors, as a share of all', default: 0.2, min: 0, max: 1 }),
};
type LisysParams = Params<typeof PARAMS>;

const matchLength = (r: LisysParams['r'], bits: number) => (r === 'auto' ? Math.min(12, Math.ceil(0.75 * bits)) : r);

interface Detector {
  /** Its place in the repertoire. */
  number: number;
  bornAt: number;
  matches: number;
  matchedAt: number;
  /** The last search that found it, so that one search lists it once. */
  foundBy: number;
}

/**
 * An index of detectors by each of their windows: two strings match r-contiguously when they share a window. Millions
 * of detectors are replaced in a run, so it is a chained hash table in typed arrays, with an entry for each detector
 * and position.
 */
class DetectorIndex {
  readonly detectors: Detector[];
  private readonly positions: number;
  /** For each position, this many chains, chosen by a window's last bits. */
  private readonly chains: number;
  private readonly windows: Int32Array;
  /** The entries, then the head of each chain. A chain is a ring, linked both ways. */
  private readonly next: Int32Array;
  private readonly previous: Int32Array;
  private searches = 0;

  constructor(
    count: number,
    bits: number,
    private readonly r: number,
    private readonly random: Random,
  ) {
    this.positions = bits - r + 1;
    this.chains = 2 ** Math.min(r, Math.floor(Math.log2(count)));
    this.windows = new Int32Array(count * this.positions);
    this.next = range((count + this.chains) * this.positions);
    this.previous = this.next.slice();
    this.detectors = Array.from({ length: count }, (_, number) => ({
      number,
      bornAt: 0,
      matches: 0,
      matchedAt: 0,
      foundBy: 0,
    }));
    for (const detector of this.detectors) this.draw(detector);
  }

  matching(antigen: readonly number[]): Detector[] {
    const found: Detector[] = [];
    const search = ++this.searches;
    for (let bit = 0, window = 0; bit < antigen.length; bit++) {
      window = this.slide(window, antigen[bit]);
      if (bit + 1 < this.r) continue;
      const head = this.headOf(bit + 1 - this.r, window);
      for (let entry = this.next[head]; entry !== head; entry = this.next[entry]) {
        if (this.windows[entry] !== window) continue;
        const detector = this.detectors[Math.floor(entry / this.positions)];
        if (detector.foundBy !== search) found.push(detector);
        detector.foundBy = search;
      }
    }
    return found;
  }

  /** The detector dies, and a random immature one takes its place. */
  replace(detector: Detector, now: number): void {
    detector.bornAt = now;
    detector.matches = 0;
    this.draw(detector);
  }

  /** Moves each of the detector's entries to the end of the chain of a new window. */
  private draw({ number }: Detector): void {
    const { next, previous } = this;
    let window = randomBits(this.r, this.random);
    for (let position = 0, entry = number * this.positions; position < this.positions; position++, entry++) {
      next[previous[entry]] = next[entry];
      previous[next[entry]] = previous[entry];
      const head = this.headOf(position, window);
      next[entry] = head;
      previous[entry] = previous[head];
      next[previous[head]] = entry;
      previous[head] = entry;
      this.windows[entry] = window;
      window = this.slide(window, this.random.integer(2));
    }
  }

  private headOf(position: number, window: number): number {
    return this.windows.length + position * this.chains + (window & (this.chains - 1));
  }

  private slide(window: number, bit: number): number {
    return ((window << 1) | bit) & ((1 << this.r) - 1);
  }
}

function lymphocytes(
  repertoire: DetectorIndex,
  tolerisation: number,
  params: LisysParams,
  random: Random,
): OnlineModel {
  /** In the order in which they were last confirmed. */
  const memory = new Set<Detector>();
  /** Events that could have killed an immature detector, and events scored. */
  let age = 0;
  let time = 0;
  let deathsDue = 0;
  const isMature = (detector: Detector) => age - detector.bornAt >= tolerisation;

  function kill(detector: Detector): void {
    memory.delete(detector);
    repertoire.replace(detector, age);
  }

  /** Counts a match, and says whether that activates the detector. One match is enough for a memory detector. */
  function activates(detector: Detector): boolean {
    detector.matches = Math.max(0, detector.matches - Math.floor((time - detector.matchedAt) / params.matchDecay)) + 1;
    detector.matchedAt = time;
    if (detector.matches < params.activation && !memory.has(detector)) return false;
    detector.matches = 0;
    return true;
  }

  function tolerise({ antigen }: Observation): void {
    for (const detector of repertoire.matching(antigen)) if (!isMature(detector)) kill(detector);
    age++;
    for (deathsDue += params.detectors / params.lifespan; deathsDue >= 1; deathsDue--) {
      const detector = random.pick(repertoire.detectors);
      if (!memory.has(detector)) kill(detector);
    }
  }

  /** The label answers an alarm: its detectors become memory detectors if it was right, and die if it was false. */
  function costimulate({ antigen }: Observation, confirmed: boolean): void {
    for (const detector of repertoire.matching(antigen).filter(isMature)) {
      memory.delete(detector);
      if (confirmed) memory.add(detector);
      else kill(detector);
    }
    for (const leastRecent of memory) {
      if (memory.size <= params.memoryShare * params.detectors) break;
      memory.delete(leastRecent);
    }
  }

  return {
    score({ antigen }) {
      time++;
      let response = 0;
      for (const detector of repertoire.matching(antigen)) {
        if (isMature(detector) && activates(detector)) response += memory.has(detector) ? 2 : 1;
      }
      return response - 0.5;
    },
    observe: params.toleriseOn === 'all' ? tolerise : undefined,
    learn(event, nonSelf, alarmed) {
      if (alarmed) costimulate(event, nonSelf);
      if (params.toleriseOn === 'self' && !nonSelf) tolerise(event);
    },
    size: () => repertoire.detectors.filter(isMature).length,
  };
}

export const lisys = defineStreamLearner({
  name: 'lisys',
  summary: 'Random detectors that are tolerised to self, activated by matches and kept by costimulation',
  citation: 'Hofmeyr and Forrest (2000), Architecture for an Artificial Immune System',
  params: PARAMS,
  reads: ['bits'],
  lacks({ features: { length: bits } }, { r, detectors }) {
    if (matchLength(r, bits) > bits) return `matches ${r} bits, and these events have ${bits}`;
    if (detectors * bits > MOST_INDEXED)
      return `can hold at most ${Math.floor(MOST_INDEXED / bits)} detectors of ${bits} bits`;
    return undefined;
  },
  start({ features: { length: bits }, opening }, params, random) {
    const repertoire = new DetectorIndex(params.detectors, bits, matchLength(params.r, bits), random);
    const tolerisation = params.tolerisation === 'auto' ? opening >> 1 || 100 : params.tolerisation;
    return lymphocytes(repertoire, tolerisation, params, random);
  },
});
