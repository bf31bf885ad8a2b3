/** Scores the rows along a path, redoing at each step only the work that its columns affect. */
import type { Paths } from '../../../core/definitions.js';
import type { Discriminant } from './discriminant.js';
import type { Ensemble } from './ensemble.js';
import { type Moves, movesOf, productsAlong, router } from './moves.js';
import { ruleFollower } from './path-rules.js';
import { pathVoter } from './path-votes.js';
import { probabilities } from './stacking.js';

/** It leaves out the memory of copies, which answers only for the training rows themselves. */
export function ensemblePathScorer(ensemble: Ensemble): (paths: Paths) => Float64Array[] {
  const { features, rules, discriminant, stacking } = ensemble;
  const ruleLogits = ruleFollower(rules, features.length);
  const discriminantLogits = discriminantFollower(discriminant, features.length);
  const vote = pathVoter(ensemble);
  return (paths) => {
    const moves = movesOf(features, paths);
    const votes = vote(moves);
    return moves.map((own, path) =>
      probabilities(stacking, [ruleLogits(own), discriminantLogits(own), ...votes.map((ofKernel) => ofKernel[path])]),
    );
  };
}

/** Gives points x classes. */
function discriminantFollower({ features, weights, biases }: Discriminant, featureCount: number) {
  const routeOf = router(features, new Float64Array(features.length).fill(1), featureCount, 'mixed');
  return (moves: Moves): Float32Array => {
    const route = routeOf(moves);
    const logits = new Float32Array(route.ends.length * biases.length);
    for (const [label, bias] of biases.entries()) {
      const totals = productsAlong(route, weights.subarray(label * features.length));
      for (let step = 0; step < totals.length; step++) logits[step * biases.length + label] = bias + totals[step];
    }
    return logits;
  };
}
