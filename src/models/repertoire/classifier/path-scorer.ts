/** Scores the rows along a path, redoing at each step only the work that its columns affect. */
import { selectMatrix } from '../../../core/matrix.js';
import { type Follower, followPaths, type Paths } from '../../../core/paths.js';
import { withScratch } from '../../../kernels/heap.js';
import { copyRecaller } from './copies.js';
import type { Discriminant } from './discriminant.js';
import type { Ensemble } from './ensemble.js';
import { type Moves, movesOf, router } from './moves.js';
import { ruleFollower } from './path-rules.js';
import { pathVoter } from './path-votes.js';
import { probabilities } from './stacking.js';

export function ensemblePathScorer(ensemble: Ensemble): ((paths: Paths) => Float64Array[]) | undefined {
  const { features, rules, discriminant, stacking, copies } = ensemble;
  if (features.length === 0) return undefined;
  const ruleLogits = ruleFollower(rules, features.length);
  const discriminantLogits = discriminantFollower(discriminant, features.length);
  const vote = pathVoter(ensemble);
  const recallCopies = copies && copyRecaller(copies);
  return (paths) => {
    const moves = movesOf(features, paths);
    const votes = withScratch(() => vote(moves));
    const scores = moves.map((own, path) =>
      probabilities(stacking, [ruleLogits(own), discriminantLogits(own), ...votes.map((ofKernel) => ofKernel[path])]),
    );
    if (!recallCopies) return scores;
    const point = selectMatrix(paths.baselines, [0]);
    const { length } = stacking.shares;
    const recaller: Follower = {
      start: (values) => point.values.set(values),
      move: (column, value) => point.values.fill(value, column, column + 1),
      score: (own, at) => recallCopies(point, own.subarray(at, at + length)),
    };
    return followPaths(paths, length, recaller, scores);
  };
}

/** Gives stops x classes. */
function discriminantFollower({ features, weights, biases }: Discriminant, featureCount: number) {
  const routeOf = router(features, new Float64Array(features.length).fill(1), featureCount, 'mixed');
  const slopes = Array.from(biases, (_, label) =>
    Float64Array.from(weights.subarray(label * features.length, (label + 1) * features.length)),
  );
  return (moves: Moves): Float32Array =>
    withScratch(() => {
      const route = routeOf(moves);
      const logits = new Float32Array(route.stops * biases.length);
      for (const [label, bias] of biases.entries()) {
        const totals = route.products(slopes[label]);
        for (let stop = 0; stop < route.stops; stop++) logits[stop * biases.length + label] = bias + totals[stop];
      }
      return logits;
    });
}
