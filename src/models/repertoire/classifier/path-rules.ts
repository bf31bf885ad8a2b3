/** The rules' logits along a path. A move changes only the rules with a condition on its feature. */
import { clamp, positionsOfEach } from '../../../core/arrays.js';
import type { Moves } from './moves.js';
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
  /** For each feature, its first `watchedCounts` are the conditions that can change a response on this path. */
  const watched = positionsOfEach(features, featureCount);
  const watchedCounts = new Int32Array(featureCount);

  const rampAt = (condition: number, rank: number) => clamp((rank - centres[condition]) * slopes[condition] + 1, 0, 1);

  function updateRule(rule: number): void {
    let response = 1;
    for (let own = starts[rule], end = starts[rule + 1]; own < end; own++) response *= ramps[own];
    const change = response - responses[rule];
    if (change === 0) return;
    responses[rule] = response;
    for (let label = 0; label < classCount; label++) totals[label] += change * weights[rule * classCount + label];
  }

  /** Most rules have a condition that fails all along a path, and many other conditions never change. */
  function startPath({ features: moved, ranks }: Moves): void {
    const [lowest, highest] = [ranks.slice(0, featureCount), ranks.slice(0, featureCount)];
    for (let move = featureCount; move < moved.length; move++) {
      lowest[moved[move]] = Math.min(lowest[moved[move]], ranks[move]);
      highest[moved[move]] = Math.max(highest[moved[move]], ranks[move]);
    }
    const bestRamp = (own: number) => rampAt(own, (slopes[own] > 0 ? highest : lowest)[features[own]]);
    const worstRamp = (own: number) => rampAt(own, (slopes[own] > 0 ? lowest : highest)[features[own]]);
    totals.set(rules.biases);
    responses.fill(0);
    watchedCounts.fill(0);
    for (let rule = 0; rule < count; rule++) {
      let own = starts[rule];
      const end = starts[rule + 1];
      while (own < end && bestRamp(own) > 0) own++;
      if (own < end) continue;
      for (own = starts[rule]; own < end; own++) {
        const feature = features[own];
        ramps[own] = rampAt(own, ranks[feature]);
        if (worstRamp(own) < 1) watched[feature][watchedCounts[feature]++] = own;
      }
      updateRule(rule);
    }
  }

  function moveFeature(feature: number, rank: number): void {
    const conditions = watched[feature];
    for (let at = 0, end = watchedCounts[feature]; at < end; at++) {
      const own = conditions[at];
      const ramp = rampAt(own, rank);
      if (ramp === ramps[own]) continue;
      ramps[own] = ramp;
      updateRule(ruleOf[own]);
    }
  }

  return (moves) => {
    const { features: moved, ranks, ends } = moves;
    const logits = new Float32Array(ends.length * classCount);
    startPath(moves);
    for (let step = 0, move = ends[0]; step < ends.length; step++) {
      for (; move < ends[step]; move++) moveFeature(moved[move], ranks[move]);
      for (let label = 0; label < classCount; label++) logits[step * classCount + label] = totals[label];
    }
    return logits;
  };
}
