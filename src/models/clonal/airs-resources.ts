import type { Brood } from '../../affinity/brood.js';

/**
 * One round's competition among some ARBs. Each claims resources in proportion to its stimulation, and what exceeds
 * the budget is taken from the poorest, which die when they have none left. Only the survivors are ever sorted.
 */
export class Competition {
  /** The survivors, richest first, and their stimulation. */
  readonly arbs: number[] = [];
  readonly stimulations: number[] = [];
  count = 0;
  private budget = 0;
  private claimed = 0;
  /** What a newcomer must exceed to survive. */
  private bar = -1;

  /** `budget` is in units of one fully stimulated ARB's claim. */
  open(budget: number): void {
    this.budget = budget;
    this.claimed = 0;
    this.count = 0;
    this.bar = -1;
  }

  enter(arb: number, stimulation: number): void {
    if (stimulation > this.bar) this.admit(arb, stimulation);
  }

  private admit(arb: number, stimulation: number): void {
    const { arbs, stimulations } = this;
    let place = this.count++;
    for (; place > 0 && stimulations[place - 1] < stimulation; place--) {
      arbs[place] = arbs[place - 1];
      stimulations[place] = stimulations[place - 1];
    }
    arbs[place] = arb;
    stimulations[place] = stimulation;
    this.claimed += stimulation;
    while (this.claimed - stimulations[this.count - 1] >= this.budget) this.claimed -= stimulations[--this.count];
    if (this.claimed >= this.budget) this.bar = stimulations[this.count - 1];
  }

  get meanStimulation(): number {
    return this.claimed / this.count;
  }
}

/** Each ARB's stimulation, rescaled so that the nearest to the antigen has 1 and the furthest 0. */
export function normaliseStimulation(arbs: Brood, out: number[]): void {
  let nearest = Infinity;
  let furthest = 0;
  const { size } = arbs;
  for (let arb = 0; arb < size; arb++) {
    const affinity = arbs.affinity(arb);
    out[arb] = affinity;
    if (affinity < nearest) nearest = affinity;
    if (affinity > furthest) furthest = affinity;
  }
  const scale = furthest > nearest ? 1 / (furthest - nearest) : 0;
  for (let arb = 0; arb < size; arb++) out[arb] = 1 - (out[arb] - nearest) * scale;
}
