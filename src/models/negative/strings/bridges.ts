import { type Arithmetic, arithmeticUpTo, type Count, type Counts } from './arithmetic.js';
import { countCompletions } from './completions.js';
import { type Frontier, FrontierWalker } from './frontier.js';
import { hashPair, type SlotIndex } from './slot-index.js';

/** The cache of frontiers is cleared at this many nodes, which take about 50 MB with doubles. */
const REMEMBERED_NODES = 4_000_000;
/** What a frontier costs beyond its nodes, in the same unit. */
const FRONTIER_OVERHEAD = 40;
const REMEMBERED_BRIDGES = 2 ** 18;

/** Counts the ways to fill the free positions between two fixed parts of a detector. Its memory is bounded. */
export class Bridges {
  private readonly math: Arithmetic<Count>;
  private readonly walker: FrontierWalker;
  /** By start node, the frontiers after 0, 1, ... free positions. */
  private readonly frontiers = new Map<number, Frontier[]>();
  private heldNodes = 0;
  /** A direct-mapped cache of counts, keyed by the pair of end nodes. */
  private readonly ends = new Int32Array(2 * REMEMBERED_BRIDGES);
  private readonly counts: Counts<Count>;
  /** By position and node of the mirrored index, the bridges that start from a root. */
  private readonly fromRoot: Counts<Count>[] = [];

  constructor(
    self: SlotIndex,
    private readonly mirrored: SlotIndex,
  ) {
    // Bridges are far fewer than detectors. Their signed partial sums can double the bound at each free position.
    const math = arithmeticUpTo(2 * (2 * self.alphabetSize) ** (self.n - 2 * self.r));
    this.math = math;
    this.walker = new FrontierWalker(self, math);
    this.counts = math.zeros(REMEMBERED_BRIDGES);
  }

  /**
   * The left part ends in node `left` of the self index. After `gap` free positions comes the right part, which is at
   * `start` in `symbols` and begins with node `right` of the mirrored index.
   */
  count(left: number, gap: number, right: number, symbols: Int32Array, start: number): Count {
    const place = hashPair(left, right) & (REMEMBERED_BRIDGES - 1);
    if (this.ends[2 * place] !== left || this.ends[2 * place + 1] !== right) {
      this.ends[2 * place] = left;
      this.ends[2 * place + 1] = right;
      this.counts[place] = this.countAfresh(left, gap, right, symbols, start);
    }
    return this.counts[place];
  }

  /**
   * The count is linear in the weights, so only the nodes that the left part reaches are advanced. The weight that
   * falls back to a root is multiplied by that root's cached count.
   */
  private countAfresh(left: number, gap: number, right: number, symbols: Int32Array, start: number): Count {
    const { math, mirrored } = this;
    const steps = this.frontiersAfter(left, gap);
    let count = this.walker.countSurvivors(steps[gap], symbols, start);
    for (let step = 0; step < gap; step++) {
      const { nodes, weights } = steps[step];
      const root = nodes[0];
      this.fromRoot[root] ??= countCompletions(mirrored, math, mirrored.r, mirrored.n - root);
      count = math.add(count, math.multiply(weights[0], this.fromRoot[root][right]));
    }
    return count;
  }

  private frontiersAfter(left: number, gap: number): Frontier[] {
    if (this.heldNodes > REMEMBERED_NODES) {
      this.frontiers.clear();
      this.heldNodes = 0;
    }
    let steps = this.frontiers.get(left);
    if (steps === undefined) {
      steps = [this.walker.startAt(left)];
      this.frontiers.set(left, steps);
    }
    while (steps.length <= gap) {
      const next = this.walker.advanceWithoutRoot(steps[steps.length - 1]);
      this.heldNodes += next.nodes.length + FRONTIER_OVERHEAD;
      steps.push(next);
    }
    return steps;
  }
}
