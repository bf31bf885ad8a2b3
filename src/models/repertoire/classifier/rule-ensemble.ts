/** Boosts one list of rules for each inner fold and averages them, so that every row has a list that never saw it. */
import { argMax, clamp, mean, range, sum } from '../../../core/arrays.js';
import type { LabelledMatrix } from '../../../core/matrix.js';
import { inPieces } from '../../../core/pieces.js';
import type { Random } from '../../../core/random.js';
import type { Split } from '../../../evaluation/splits.js';
import { withScratch } from '../../../kernels/heap.js';
import { Residuals } from '../../../kernels/residuals.js';
import { type BoostingParams, boostRules, STAGE } from './boosting.js';
import { averageRules, type Rule, type Rules, ruleLogits } from './rules.js';
import { joinFolds } from './stacking.js';

export interface RuleEnsemble {
  rules: Rules;
  /** Each training row's logits, from the list that left it out. */
  heldOut: Float32Array;
  /** Each feature's importance, 1 on average. */
  relevance: Float64Array;
}

/** A fall of the held-out rows' total log loss by this much is hardly chance. */
const CONVINCING = 5;
/** Added to each feature's gain, as a share of the mean gain, so that an unused feature still counts. */
const LEAST_GAIN = 0.1;

export function fitRuleEnsemble(
  ranks: readonly Float32Array[],
  { labels, classCount, sharing }: LabelledMatrix,
  splits: readonly Split[],
  shares: Float64Array,
  params: BoostingParams,
  random: Random,
): RuleEnsemble {
  const listSize = Math.floor(params.cells / splits.length);
  const grown = withScratch(() => {
    const problem = {
      residuals: new Residuals(ranks, labels, classCount),
      labels,
      shares,
      featureCount: ranks.length,
    };
    const own = { ...params, cells: ranks.length > 0 ? listSize : 0 };
    return inPieces({ sharing }, splits.length, (fold) =>
      withScratch(() => boostRules(problem, splits[fold], own, random.fork(fold))),
    );
  });

  // All lists stop at one length: choosing each one's own would bias its held-out logits.
  const lossAfter = (stages: number) => sum(grown.map(({ losses }) => losses[Math.min(stages, losses.length - 1)]));
  const stages = 1 + argMax(Array.from(range(Math.ceil(listSize / STAGE)), (stage) => -lossAfter(stage + 1)));
  const lists = grown.map(({ rules }) => rules.slice(0, stages * STAGE));

  const logits = inPieces({ sharing }, splits.length, (fold) =>
    ruleLogits(averageRules([lists[fold]], shares), ranks, splits[fold].test),
  );
  const heldOut = joinFolds(splits, logits, classCount);
  const evidence = clamp((lossAfter(0) - lossAfter(stages)) / CONVINCING, 0, 1);
  const relevance = relevanceOf(lists.flat(), ranks.length, evidence);
  return { rules: averageRules(lists, shares), heldOut, relevance };
}

/** The square root of each feature's total gain. As `evidence` of any signal falls from 1 to 0, all become equal. */
function relevanceOf(rules: readonly Rule[], featureCount: number, evidence: number): Float64Array {
  const gains = new Float64Array(featureCount);
  for (const { conditions } of rules) for (const { feature, gain } of conditions) gains[feature] += gain;
  const usual = mean(gains) || 1;
  const relevance = gains.map((gain) => (gain / usual + LEAST_GAIN) ** (evidence / 2));
  const average = mean(relevance);
  return relevance.map((own) => own / average);
}
