/** The rules' logits along a path. A move changes only the rules with a condition on its feature. */
import { clamp, positionsOfEach } from '../../../core/arrays.js';
import { type Moves, STATES } from './moves.js';
import { countRules, type Rules } from './rules.js';

/** Gives stops x classes. */
export function ruleFollower(rules: Rules, featureCount: number): (moves: Moves) => Float32Array {
  const { starts, features, centres, slopes } = rules.conditions;
  const [count, classCount] = [countRules(rules), rules.biases.length];
  /** Rules x classes. */
  const weights = rules.weights.map((_, at) => rules.weights[(at % classCount) * count + Math.floor(at / classCount)]);
  const ruleOf = new Int32Array(features.length);
  for (let rule = 0; rule < count; rule++) ruleOf.fill(rule, starts[rule], starts[rule + 1]);
  const [ramps, responses, totals] = [features.length, count, classCount].map((size) => new Float64Array(size));
  /** Conditions x states, for the path at hand. */
  const rampsByState = new Float64Array(STATES * features.length);
  /** For each feature, its first `watchedCounts` are the conditions that can change a response on this path. */
  const watched = positionsOfEach(features, featureCount);
  const watchedCounts = new Int32Array(featureCount);

  function updateRule(rule: number): void {
    let response = 1;
    for (let own = starts[rule], end = starts[rule + 1]; own < end; own++) response *= ramps[own];
    const change = response - responses[rule];
    responses[rule] = response;
    for (let label = 0; label < classCount; label++) totals[label] += change * weights[rule * classCount + label];
  }

  /** Works out a condition's ramp in each state of its feature, and returns their sum. */
  function fillRamps(own: number, ranks: Float32Array): number {
    let total = 0;
    for (let state = 0; state < STATES; state++) {
      const ramp = clamp((ranks[STATES * features[own] + state] - centres[own]) * slopes[own] + 1, 0, 1);
      rampsByState[STATES * own + state] = ramp;
      total += ramp;
    }
    ramps[own] = rampsByState[STATES * own];
    return total;
  }

  /** Most rules have a condition that fails all along a path, and many other conditions never change. */
  function startPath(ranks: Float32Array): void {
    totals.set(rules.biases);
    responses.fill(0);
    watchedCounts.fill(0);
    for (let rule = 0; rule < count; rule++) {
      let own = starts[rule];
      const end = starts[rule + 1];
      while (own < end && fillRamps(own, ranks) > 0) own++;
      if (own < end) continue;
      for (own = starts[rule]; own < end; own++) {
        let changes = false;
        for (let state = 1; state < STATES; state++) changes ||= rampsByState[STATES * own + state] !== ramps[own];
        if (changes) watched[features[own]][watchedCounts[features[own]]++] = own;
      }
      updateRule(rule);
    }
  }

  function moveFeature(feature: number, state: number): void {
    const conditions = watched[feature];
    for (let at = 0, end = watchedCounts[feature]; at < end; at++) {
      const own = conditions[at];
      ramps[own] = rampsByState[STATES * own + state];
      updateRule(ruleOf[own]);
    }
  }

  return ({ moves, ranks, ends }) => {
    const logits = new Float32Array(ends.length * classCount);
    startPath(ranks);
    for (let stop = 0, move = ends[0]; stop < ends.length; stop++) {
      for (; move < ends[stop]; move++) moveFeature((moves[move] / STATES) | 0, moves[move] % STATES);
      for (let label = 0; label < classCount; label++) logits[stop * classCount + label] = totals[label];
    }
    return logits;
  };
}
