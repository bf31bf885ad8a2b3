import type { Arithmetic, Count, Counts } from './arithmetic.js';
import type { SlotIndex } from './slot-index.js';

/**
 * Dynamic programming: for each node from `firstLevel` on, the number of suffixes up to `lastLevel` that match self in
 * no slot. A node differs from its fallback only along its own edges, so no step loops over the alphabet.
 */
export function countCompletions(
  self: SlotIndex,
  math: Arithmetic<Count>,
  firstLevel: number,
  lastLevel = self.n,
): Counts<Count> {
  const { r, depth, fallback, parent, nextInLevel } = self;
  const alphabetSize = math.of(self.alphabetSize);
  // Until its level is reached, a node's entry gathers what its edges lose against those of its fallback.
  const ways = math.zeros(self.size);
  for (let level = lastLevel; level >= firstLevel; level--) {
    ways[level] =
      level === lastLevel ? math.of(1) : math.add(ways[level], math.multiply(alphabetSize, ways[level + 1]));
    for (let node = nextInLevel[level]; node !== 0; node = nextInLevel[node]) {
      const inherited = ways[fallback[node]];
      if (depth[node] < r) ways[node] = math.add(ways[node], inherited);
      ways[parent[node]] = math.add(ways[parent[node]], math.subtract(ways[node], inherited));
    }
  }
  return ways;
}
