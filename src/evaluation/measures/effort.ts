/**
 * What a reviewer finds by reading modules in order of score per line, paying for each line: the effort-aware
 * evaluation of defect prediction.
 */
import { range, sum } from '../../core/arrays.js';
import { type EvidenceWith, measure } from './measure.js';

const BUDGET = 0.2;
const NEEDS = ['actual', 'positive', 'probabilities', 'effort'] as const;
type Reviewed = EvidenceWith<(typeof NEEDS)[number]>;

/** An empty or unmeasured module still has to be opened, and costs as much as a line or the cheapest other. */
export function costsOf(effort: Float64Array): Float64Array {
  const least = effort.reduce((lowest, cost) => (cost > 0 ? Math.min(lowest, cost) : lowest), 1);
  return effort.map((cost) => (cost > 0 ? cost : least));
}

/** Orders modules by `worth` divided by cost. Undefined unless some are defective and some are clean. */
function review({ actual, positive, effort }: Reviewed, worth: (row: number) => number) {
  const isDefective = actual.map((label) => Number(label === positive));
  const costs = costsOf(effort);
  const [allCost, allDefects] = [sum(costs), sum(isDefective)];
  if (allDefects === 0 || allDefects === costs.length) return undefined;
  const priorities = costs.map((cost, row) => worth(row) / cost);
  const order = range(costs.length).sort((a, b) => priorities[b] - priorities[a]);
  let [read, found, area, foundInBudget, falseAlarms] = [0, 0, 0, 0, 0];
  for (let place = 0; place < order.length; ) {
    // Modules of equal priority count as read in a random order, so that the order of the rows does not matter.
    let [cost, defective, clean] = [0, 0, 0];
    const first = place;
    for (const priority = priorities[order[place]]; priorities[order[place]] === priority; place++) {
      cost += costs[order[place]] / allCost;
      defective += isDefective[order[place]];
      clean += 1 - isDefective[order[place]];
    }
    const gain = defective / allDefects;
    if (found === 0) falseAlarms += clean / (defective + 1);
    for (let at = first; at < place && read < BUDGET; at++) {
      const chance = chanceToFit(costs[order[at]] / allCost, cost, place - first, BUDGET - read);
      foundInBudget += (isDefective[order[at]] * chance) / allDefects;
    }
    area += cost * (found + gain / 2);
    read += cost;
    found += gain;
  }
  return { area, foundInBudget, falseAlarms };
}

/**
 * The chance that a module is read to its end within `room`, as one of `count` tied modules that cost `tiedCost`
 * together. It is 0 or 1 without a tie. The others are taken at their mean cost, which is exact if they cost the same.
 */
function chanceToFit(cost: number, tiedCost: number, count: number, room: number): number {
  // A module that ends exactly on the budget fits, however its share was rounded.
  const spare = room - cost + 1e-12;
  if (spare < 0) return 0;
  return count === 1 ? 1 : Math.min(count, 1 + Math.floor((spare * (count - 1)) / (tiedCost - cost))) / count;
}

/** Three measures read the same review, which takes a sort. */
const reviews = new WeakMap<Reviewed, ReturnType<typeof review>>();

function reviewByScore(evidence: Reviewed) {
  const found = reviews.get(evidence) ?? review(evidence, (row) => evidence.probabilities[2 * row + evidence.positive]);
  reviews.set(evidence, found);
  return found;
}

export const popt = measure({
  key: 'popt',
  heading: 'Popt',
  explanation:
    'How early defects are found when modules are read in order of score per line: 1 is the best order, 0 the worst.',
  range: [0, 1],
  needs: NEEDS,
  compute(evidence) {
    const model = reviewByScore(evidence);
    const best = review(evidence, (row) => Number(evidence.actual[row] === evidence.positive));
    // The worst order is the best one backwards.
    return model && best ? (model.area - (1 - best.area)) / (2 * best.area - 1) : null;
  },
});

export const recallAt20 = measure({
  key: 'recallAt20',
  heading: 'Recall at 20% of lines',
  explanation:
    'The share of defective modules that are read whole within 20% of all lines, in order of score per line.',
  percent: true,
  needs: NEEDS,
  compute: (evidence) => reviewByScore(evidence)?.foundInBudget ?? null,
});

export const ifa = measure({
  key: 'ifa',
  heading: 'IFA',
  explanation: 'Initial false alarms: clean modules read, in order of score per line, before the first defective one.',
  lowerIsBetter: true,
  range: [0, null],
  needs: NEEDS,
  compute: (evidence) => reviewByScore(evidence)?.falseAlarms ?? null,
});
