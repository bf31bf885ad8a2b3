import type { Random } from '../../../core/random.js';
import type { SelfTraces } from '../../../core/traces.js';

/** Draws a candidate's next call, given the one before it. */
export type CallSampler = (previous: number | undefined) => number;

/** How often a call is drawn without regard to the one before it, so that pairs which self lacks are covered too. */
const JUMP_CHANCE = 0.1;

/**
 * Calls that follow each other much as in self. Uniform strings over a hundred calls are nearly all ones that no
 * program makes, so a finite repertoire of them never fires.
 */
export function selfLikeCalls({ traces, alphabetSize }: SelfTraces, random: Random): CallSampler {
  const anyCall = new Urn();
  const callAfter = Array.from({ length: alphabetSize }, () => new Urn());
  for (const trace of traces) {
    for (let at = 0; at < trace.length; at++) {
      anyCall.observe(trace[at]);
      if (at > 0) callAfter[trace[at - 1]].observe(trace[at]);
    }
  }
  return (previous) => {
    const { balls } = previous === undefined || random.chance(JUMP_CHANCE) ? anyCall : callAfter[previous];
    return random.pick(balls.length > 0 ? balls : anyCall.balls);
  };
}

/** Sampling weights are the square roots of the counts, so that the calls of busy loops do not dominate. */
class Urn {
  readonly balls: number[] = [];
  private readonly counts = new Map<number, number>();

  observe(call: number): void {
    const count = (this.counts.get(call) ?? 0) + 1;
    this.counts.set(call, count);
    if (Number.isInteger(Math.sqrt(count))) this.balls.push(call);
  }
}
