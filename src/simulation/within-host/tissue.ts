import { flipBits } from '../../affinity/bit-strings.js';
import { clamp } from '../../core/arrays.js';
import { integer, type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import type { StreamEvent, StreamLayout } from '../../core/stream.js';
import { probability } from '../scenario.js';

const NO_TEXTS: readonly string[] = [];

/** The parameters of everything that emits events, with the defaults that differ between scenarios. */
export function tissueParams(defaults: { noise: number; signalNoise: number }) {
  return {
    noise: probability('chance that an antigen bit is misread', defaults.noise),
    signalNoise: real({
      summary: 'deviation of the noise on each signal',
      default: defaults.signalNoise,
      min: 0,
      max: 10,
    }),
    signalWindow: integer({
      summary: 'earlier events that the PAMP signal reflects',
      default: 20,
      min: 1,
      max: 100_000,
    }),
    burstLength: real({ summary: "mean length of a burst of the guest's events", default: 20, min: 1, max: 100_000 }),
  };
}

export function tissueLayout(bits: number, opening: number): StreamLayout {
  return { kind: 'bits', features: Array.from({ length: bits }, (_, bit) => `b${bit}`), hasSignals: true, opening };
}

/** Turns antigens into events. The signals describe the events before this one, so they never give away its label. */
export class Tissue {
  generation = 0;
  /** The guest's mean fitness over the greatest possible. */
  virulence = 0;
  private time = 0;
  private readonly recent: Uint8Array;
  private recentNonSelf = 0;

  constructor(
    private readonly bits: number,
    private readonly params: Params<ReturnType<typeof tissueParams>>,
    private readonly random: Random,
  ) {
    this.recent = new Uint8Array(params.signalWindow);
  }

  emit(word: number, nonSelf: boolean): StreamEvent {
    const read = flipBits(word, this.bits, this.params.noise, this.random);
    const antigen = new Array<number>(this.bits);
    for (let bit = 0; bit < this.bits; bit++) antigen[bit] = (read >>> (this.bits - 1 - bit)) & 1;

    const pamp = this.recentNonSelf / this.recent.length;
    const danger = pamp * this.virulence;
    const signals = [this.sense(pamp), this.sense(danger), this.sense(1 - danger)] as const;
    const oldest = this.time % this.recent.length;
    this.recentNonSelf += Number(nonSelf) - this.recent[oldest];
    this.recent[oldest] = Number(nonSelf);
    return { time: this.time++, generation: this.generation, antigen, texts: NO_TEXTS, signals, nonSelf };
  }

  /** Four decimals keep an exported stream short and still exactly the same. */
  private sense(level: number): number {
    return Math.round(clamp(level + this.params.signalNoise * this.random.gaussian(), 0, 1) * 1e4) / 1e4;
  }
}
