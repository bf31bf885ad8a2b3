import { type Arithmetic, arithmeticUpTo, type Count, type Counts } from './arithmetic.js';
import { countCompletions } from './completions.js';
import { type Frontier, FrontierWalker } from './frontier.js';
import type { SlotIndex } from './slot-index.js';

/**
 * How r-contiguous detectors agree with a string over runs shorter than r. A slot can span such a run, so its two
 * sides are not independent, and a query has to carry every prefix along: it costs O(size of the index).
 */
export class ShortRuns {
  private readonly math: Arithmetic<Count>;
  private readonly walker: FrontierWalker;
  private readonly endings: Counts<Count>;
  /** All prefixes of each length. */
  private readonly beginnings: Frontier[];

  constructor(private readonly self: SlotIndex) {
    this.math = arithmeticUpTo(self.alphabetSize ** self.n);
    this.walker = new FrontierWalker(self, this.math);
    this.endings = countCompletions(self, this.math, 0);
    this.beginnings = [this.walker.startAt(0)];
    for (let at = 1; at < self.n; at++) this.beginnings.push(this.walker.advance(this.beginnings[at - 1]));
  }

  /** The detectors that share `run` or more contiguous positions with the string at `start`. */
  count(symbols: Int32Array, start: number, run: number): Count {
    if (run === 0) return this.endings[0];
    const { walker } = this;
    let unmatched = this.beginnings[0];
    // Entry k: the unmatched prefixes that agree with the string in exactly their last k positions.
    let agreeing = [unmatched];
    for (let at = 0; at < this.self.n; at++) {
      const symbol = symbols[start + at];
      const extended = walker.advance(unmatched);
      const differing = walker.without(extended, walker.read(unmatched, symbol));
      agreeing = [differing, ...agreeing.map((frontier) => walker.read(frontier, symbol))];
      const [matched] = agreeing.splice(run);
      unmatched = matched === undefined ? extended : walker.without(extended, matched);
    }
    return this.math.subtract(this.endings[0], unmatched.weights[0]);
  }

  /** The longest run, up to r - 1, that any detector shares with the string at `start`. */
  longest(symbols: Int32Array, start: number): number {
    const { n, r } = this.self;
    let longest = 0;
    for (let at = 0; at + longest < n && longest < r - 1; at++) {
      let frontier = this.beginnings[at];
      for (let run = 1; run < r && at + run <= n; run++) {
        frontier = this.walker.read(frontier, symbols[start + at + run - 1]);
        if (run <= longest) continue;
        if (this.countDetectors(frontier) === this.math.zero) break;
        longest = run;
      }
    }
    return longest;
  }

  private countDetectors({ nodes, weights }: Frontier): Count {
    const { math, endings } = this;
    let count = math.multiply(weights[0], endings[nodes[0]]);
    for (let place = 1; place < nodes.length; place++) {
      const lost = math.subtract(endings[this.self.fallback[nodes[place]]], endings[nodes[place]]);
      count = math.subtract(count, math.multiply(weights[place], lost));
    }
    return count;
  }
}
