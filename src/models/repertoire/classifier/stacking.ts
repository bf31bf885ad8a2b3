/** Stacking (Wolpert, 1992): combines the base models into probabilities, with weights fitted on held-out outputs. */
import { addScaled, concatenate, dot, gather } from '../../../core/arrays.js';
import type { Random } from '../../../core/random.js';
import type { Split } from '../../../evaluation/splits.js';
import { softmax } from '../../baseline/class-scores.js';

/**
 * The `voters` are pooled into one vote. A class's logit is then `sharpness` * log(softplus(vote / `softness`)), plus
 * `ruleWeight` * the rules' logit, `discriminantWeight` * the discriminant's, and `shareWeight` * log(the class's share).
 */
export interface Stacking {
  shares: Float64Array;
  /** `output` indexes the base models' outputs. */
  voters: { output: number; weight: number }[];
  softness: number;
  sharpness: number;
  ruleWeight: number;
  discriminantWeight: number;
  shareWeight: number;
}

/** The base models' outputs, each rows x classes: the rules' logits, the discriminant's, then each kernel model's votes. */
type BaseOutputs = readonly Float32Array[];
export const FIRST_KERNEL = 2;

/** The ridge penalty that draws the voters' weights together, as the squared error of this many average rows. */
const VOTE_PENALTY = 20;
const SWEEPS = 200;
const LEAST_WEIGHT = 0.01;
const SOFTNESSES = [0.03, 0.1, 0.3];
/** So few weights are fitted well enough on a sample of this many rows x classes. */
const CALIBRATION_VOTES = 40_000;
/** A Gaussian prior on the weights of the kernel models and of the rules: its two means, and its precision. */
const MEMORY_WEIGHT = 0.7;
const RULE_WEIGHT = 0.35;
const PRIOR_PRECISION = 20;

export function fitStacking(heldOut: BaseOutputs, labels: Int32Array, shares: Float64Array, random: Random): Stacking {
  const classCount = shares.length;
  const voters = fitVoteWeights(heldOut.slice(FIRST_KERNEL), labels, shares).map((weight, at) => ({
    output: FIRST_KERNEL + at,
    weight,
  }));
  const rows = random.sample(labels.length, Math.ceil(CALIBRATION_VOTES / classCount));
  const sampled = heldOut.map((own) => gather(own, rows, classCount));
  const truths = gather(labels, rows);

  const votes = pool(sampled, { shares, voters });
  const memory = SOFTNESSES.map((softness) => {
    const evidences = votes.map((vote) => evidence(vote, softness));
    return { softness, evidences, ...fitConditionalLogit([evidences], truths, { start: [1], least: [0.1], pull: 1 }) };
  }).reduce((best, fit) => (fit.loss < best.loss ? fit : best));

  // The log prior is taken out of both terms, so that it counts only once.
  const logShares = shares.map(Math.log);
  const prior = votes.map((_, at) => logShares[at % classCount]);
  const [sharpness] = memory.weights;
  const terms = [
    memory.evidences.map((own, at) => sharpness * own - prior[at]),
    prior.map((own, at) => sampled[0][at] - own),
    Float64Array.from(sampled[1]),
    prior,
  ];
  const start = voters.length > 0 ? [MEMORY_WEIGHT, RULE_WEIGHT, 0, 1] : [0, 1, 0, 1];
  const [ofMemory, ofRules, discriminantWeight, priorWeight] = fitConditionalLogit(terms, truths, {
    start,
    least: [0, 0, 0, Number.NEGATIVE_INFINITY],
    pull: PRIOR_PRECISION,
  }).weights;
  // Held-out outputs undersell the rules: a row was scored by one list, not the mean of all, and the kernels' spaces
  // have seen its label. So some weight moves to the rules, but none if either weight is 0.
  const moved = (ofMemory * ofRules) / (ofMemory + ofRules || 1);
  const memoryWeight = ofMemory - moved;
  const ruleWeight = ofRules + moved;
  return {
    shares,
    voters,
    softness: memory.softness,
    sharpness: sharpness * memoryWeight,
    ruleWeight,
    discriminantWeight,
    shareWeight: priorWeight - memoryWeight - ruleWeight,
  };
}

/** Each training row's held-out output, from the outputs for each fold's test rows. */
export function joinFolds(
  splits: readonly Split[],
  outputs: readonly Float32Array[],
  classCount: number,
): Float32Array {
  const rows = concatenate(splits.map(({ test }) => test));
  const places = new Int32Array(rows.length);
  for (const [place, row] of rows.entries()) places[row] = place;
  return gather(concatenate(outputs), places, classCount);
}

/** Rows x classes. */
export function probabilities(stacking: Stacking, answers: BaseOutputs): Float64Array {
  const { shares, softness, sharpness, ruleWeight, discriminantWeight, shareWeight } = stacking;
  const biases = shares.map((share) => shareWeight * Math.log(share));
  const [ofRules, ofDiscriminant] = answers;
  const logits = pool(answers, stacking);
  for (let at = 0; at < logits.length; ) {
    for (let label = 0; label < shares.length; label++, at++) {
      const ofMemory = sharpness * evidence(logits[at], softness);
      logits[at] = ofMemory + ruleWeight * ofRules[at] + discriminantWeight * ofDiscriminant[at] + biases[label];
    }
  }
  return softmaxRows(logits, shares.length);
}

/** Non-negative least squares, with a ridge penalty towards equal weights. */
function fitVoteWeights(heldOut: readonly Float32Array[], labels: Int32Array, shares: Float64Array): number[] {
  const classCount = shares.length;
  const targets = new Float32Array(labels.length * classCount);
  for (let row = 0; row < labels.length; row++) targets[row * classCount + labels[row]] = 1;
  const covariance = (a: Float32Array, b: Float32Array) => {
    let total = 0;
    for (let at = 0; at < a.length; ) {
      for (let label = 0; label < classCount; label++, at++) total += (a[at] - shares[label]) * (b[at] - shares[label]);
    }
    return total;
  };
  const gram = heldOut.map((a) => heldOut.map((b) => covariance(a, b)));
  const moments = heldOut.map((votes) => covariance(votes, targets));
  const total = covariance(targets, targets);
  const leastError = Math.min(...moments.map((moment, at) => total - 2 * moment + gram[at][at]));
  const pull = (VOTE_PENALTY * Math.max(1e-6, leastError)) / labels.length;
  return minimiseQuadratic(
    gram.map((row, at) => row.with(at, row[at] + pull)),
    moments.map((moment) => moment + pull / heldOut.length),
    heldOut.map(() => LEAST_WEIGHT),
  );
}

/** The x, each no less than its `least`, that minimises x' `gram` x / 2 - `moments` x, by coordinate descent. */
function minimiseQuadratic(gram: number[][], moments: number[], least: readonly number[]): number[] {
  const solution = moments.map(() => 1 / moments.length);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const [at, row] of gram.entries()) {
      const others = row.reduce((rest, entry, other) => (other === at ? rest : rest + entry * solution[other]), 0);
      solution[at] = Math.max(least[at], (moments[at] - others) / row[at]);
    }
  }
  return solution;
}

function pool(votes: BaseOutputs, { shares, voters }: Pick<Stacking, 'shares' | 'voters'>): Float64Array {
  const pooled = new Float64Array(votes[0].length);
  for (let at = 0; at < pooled.length; ) {
    for (let label = 0; label < shares.length; label++, at++) {
      let vote = shares[label];
      for (const { output, weight } of voters) vote += weight * (votes[output][at] - shares[label]);
      pooled[at] = vote;
    }
  }
  return pooled;
}

/** The logarithm of softplus: votes are nearly probabilities already, but may fall below 0. */
function evidence(vote: number, softness: number): number {
  const scaled = vote / softness;
  if (scaled < -10) return scaled;
  return Math.log(scaled > 30 ? scaled : Math.log1p(Math.exp(scaled)));
}

function softmaxRows(logits: Float64Array, classCount: number): Float64Array {
  for (let start = 0; start < logits.length; start += classCount) softmax(logits, start, start + classCount);
  return logits;
}

/** A Gaussian prior with the mean `start` and the precision `pull`, and a lower bound for each weight. */
interface Prior {
  start: number[];
  least: number[];
  pull: number;
}

const NEWTON_STEPS = 10;
/** Newton's method stops when a step promises to lower the total log loss by less than this. */
const SETTLED = 0.05;

/** The weights of least log loss, where the logits are a weighted sum of `terms`, by a damped Newton's method. */
function fitConditionalLogit(terms: Float64Array[], labels: Int32Array, prior: Prior) {
  let fit = expandLogLoss(terms, labels, prior, prior.start);
  for (let step = 0, reach = 1; step < NEWTON_STEPS; step++) {
    const { weights, slopes, curvatures } = fit;
    const moments = curvatures.map((row, at) =>
      row.reduce((total, entry, b) => total + entry * weights[b], -slopes[at]),
    );
    const moves = minimiseQuadratic(curvatures, moments, prior.least).map((aim, at) => aim - weights[at]);
    if (moves.reduce((fall, move, at) => fall - move * slopes[at], 0) < SETTLED) break;
    const next = expandLogLoss(
      terms,
      labels,
      prior,
      weights.map((weight, at) => weight + reach * moves[at]),
    );
    [fit, reach] = next.loss < fit.loss ? [next, 1] : [fit, reach / 3];
  }
  return fit;
}

/** The penalised log loss at `weights`, with its first and second derivatives. */
function expandLogLoss(terms: Float64Array[], labels: Int32Array, { start, pull }: Prior, weights: number[]) {
  const classCount = terms[0].length / labels.length;
  const chances = new Float64Array(terms[0].length);
  for (const [at, term] of terms.entries()) addScaled(chances, term, weights[at]);
  softmaxRows(chances, classCount);
  let loss = weights.reduce((total, weight, at) => total + (pull * (weight - start[at]) ** 2) / 2, 0);
  for (let row = 0; row < labels.length; row++) loss -= Math.log(chances[row * classCount + labels[row]] + 1e-12);

  const slopes = weights.map((weight, at) => pull * (weight - start[at]));
  const deviations = terms.map((term, at) => {
    const deviation = new Float64Array(term.length);
    for (let row = 0, from = 0; row < labels.length; row++, from += classCount) {
      let expected = 0;
      for (let cell = from; cell < from + classCount; cell++) expected += chances[cell] * term[cell];
      for (let cell = from; cell < from + classCount; cell++) {
        deviation[cell] = (term[cell] - expected) * Math.sqrt(chances[cell]);
      }
      slopes[at] += expected - term[from + labels[row]];
    }
    return deviation;
  });
  const curvatures = deviations.map((a) => deviations.map((b) => dot(a, b) + (a === b ? pull : 0)));
  return { weights, loss, slopes, curvatures };
}
