import { positionsOfEach } from '../../../core/arrays.js';
import type { Arithmetic, Count, Counts } from './arithmetic.js';
import type { SlotIndex } from './slot-index.js';

/**
 * For each node from `firstLevel` on, the ways to finish a string from there without filling a self slot. A node
 * differs from its fallback only along its own edges, so no step loops over the alphabet.
 */
export function countCompletions(self: SlotIndex, math: Arithmetic<Count>, firstLevel: number): Counts<Count> {
  const { n, r, depth, fallback, parent } = self;
  const alphabetSize = math.of(self.alphabetSize);
  const nodesAt = positionsOfEach(self.level.subarray(0, self.size), n + 1);
  // Until its level is reached, a node's entry gathers what its edges lose against those of its fallback.
  const ways = math.zeros(self.size);
  for (let level = n; level >= firstLevel; level--) {
    ways[level] = level === n ? math.of(1) : math.add(ways[level], math.multiply(alphabetSize, ways[level + 1]));
    const nodes = nodesAt[level];
    for (let place = 1; place < nodes.length; place++) {
      const node = nodes[place];
      const inherited = ways[fallback[node]];
      if (depth[node] < r) ways[node] = math.add(ways[node], inherited);
      ways[parent[node]] = math.add(ways[parent[node]], math.subtract(ways[node], inherited));
    }
  }
  return ways;
}
