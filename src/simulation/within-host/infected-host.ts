import { flipBits } from '../../affinity/bit-strings.js';
import { gather, mean, range } from '../../core/arrays.js';
import type { Params } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import { probability } from '../scenario.js';
import {
  EPITOPE_BITS,
  epitopeOf,
  foundVirus,
  ORGAN_EPITOPES,
  replicate,
  VIRUS_EPITOPE,
  VIRUS_PARAMS,
  virusFitness,
  withEpitope,
} from './virus.js';

export function infectionParams(defaults: { likeness: number; drift: number }) {
  return {
    likeness: probability(
      "share of its differing bits that the first virus copies from the organ's",
      defaults.likeness,
    ),
    drift: probability("chance that a bit of a virion's epitope flips in a generation", defaults.drift),
    selfDrift: probability("chance that a bit of an organ's epitope flips in a generation", 0),
    ...VIRUS_PARAMS,
  };
}

function mimic(organ: number, likeness: number, random: Random): number {
  const differing = range(EPITOPE_BITS).filter((bit) => ((VIRUS_EPITOPE ^ organ) >>> bit) & 1);
  const copied = random.shuffle(differing).slice(0, Math.round(likeness * differing.length));
  return copied.reduce((epitope, bit) => epitope ^ (1 << bit), VIRUS_EPITOPE);
}

/** Twelve organs, and a virus in one of them whose epitopes are inherited and drift. */
export class InfectedHost {
  private organs = ORGAN_EPITOPES;
  virions: Int32Array;

  constructor(
    private readonly params: Params<ReturnType<typeof infectionParams>>,
    private readonly random: Random,
  ) {
    this.virions = foundVirus(params.virions, mimic(random.pick(this.organs), params.likeness, random), random);
  }

  /** The virus's mean fitness over the greatest possible. */
  get virulence(): number {
    return mean(virusFitness(this.virions, 1));
  }

  selfAntigen(): number {
    return this.random.pick(this.organs);
  }

  guestAntigen(): number {
    return epitopeOf(this.random.pick(this.virions));
  }

  /** One generation, in which only `survivors` breed and leave `count` virions. */
  evolve(survivors: ArrayLike<number> = range(this.virions.length), count = this.params.virions): void {
    const { params, random } = this;
    const parents = gather(this.virions, survivors);
    this.virions = replicate(parents, virusFitness(parents, 1), params, random, count).map((virion) =>
      withEpitope(virion, flipBits(epitopeOf(virion), EPITOPE_BITS, params.drift, random)),
    );
    this.organs = this.organs.map((organ) => flipBits(organ, EPITOPE_BITS, params.selfDrift, random));
  }
}
