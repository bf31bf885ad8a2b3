/** Turns a classifier's scores into probabilities, by maps that are fitted on held-out scores. */
import { clamp, range, sum } from '../core/arrays.js';
import { choice } from '../core/params.js';
import { scoresOfClass } from './ranking.js';

export const calibrateParam = choice({
  summary: 'turns scores into probabilities, by a map fitted on held-out scores; isotonic needs about a thousand rows',
  choices: ['none', 'sigmoid', 'isotonic'],
  default: 'none',
});

/** The logistic function of `slope` times a score's log odds, plus `intercept`. */
interface Sigmoid {
  slope: number;
  intercept: number;
  /** Added to both sides of the odds, so that a score of 0 or 1 is not infinitely sure. */
  doubt: number;
}

/** Rising points, joined by straight lines. */
interface Isotonic {
  scores: Float64Array;
  chances: Float64Array;
}

/** A map for each class against the rest. Of two classes only the second has one. */
export type Calibration = (Sigmoid | Isotonic)[];

/** `scores` are rows x classes. */
export function fitCalibration(method: 'sigmoid' | 'isotonic', scores: Float64Array, labels: Int32Array): Calibration {
  const classCount = scores.length / labels.length;
  const fit = method === 'sigmoid' ? fitSigmoid : fitIsotonic;
  return Array.from(classCount === 2 ? [1] : range(classCount), (label) =>
    fit(scoresOfClass(scores, classCount, label), targetsOf(labels, label)),
  );
}

/** Overwrites scores, rows x classes, with probabilities. */
export function calibrate(calibration: Calibration, scores: Float64Array): Float64Array {
  const classCount = Math.max(2, calibration.length);
  for (let start = 0; start < scores.length; start += classCount) {
    const row = scores.subarray(start, start + classCount);
    if (classCount === 2) {
      row[1] = chanceOf(calibration[0], row[1]);
      row[0] = 1 - row[1];
      continue;
    }
    for (let label = 0; label < classCount; label++) row[label] = chanceOf(calibration[label], row[label]);
    const total = sum(row);
    for (let label = 0; label < classCount; label++) row[label] /= total;
  }
  return scores;
}

/** Platt's (1999) targets stop just short of 0 and 1, so that a few rows never make a model certain. */
function targetsOf(labels: Int32Array, label: number): Float64Array {
  const own = labels.filter((one) => one === label).length;
  return Float64Array.from(labels, (one) => (one === label ? (own + 1) / (own + 2) : 1 / (labels.length - own + 2)));
}

const logistic = (odds: number): number => 1 / (1 + Math.exp(-odds));
const logOdds = (score: number, doubt: number): number => Math.log((score + doubt) / (1 - score + doubt));

/** Far too little to change a probability, but enough to keep scores in order where the map is flat. */
const TIE_BREAK = 1e-9;

function chanceOf(map: Sigmoid | Isotonic, score: number): number {
  const chance =
    'slope' in map ? logistic(map.slope * logOdds(score, map.doubt) + map.intercept) : interpolate(map, score);
  return (1 - TIE_BREAK) * chance + TIE_BREAK * logistic(logOdds(Math.min(1, score), 1e-300) / 100);
}

/** Smoothing constants for the log odds. The best depends on the kind of score, so it is chosen by maximum likelihood. */
const DOUBTS = [1, 1e-1, 1e-2, 1e-4, 1e-12];

/** Platt scaling. */
function fitSigmoid(scores: Float64Array, targets: Float64Array): Sigmoid {
  const fits = DOUBTS.map((doubt) => ({
    doubt,
    ...regress(
      scores.map((score) => logOdds(score, doubt)),
      targets,
    ),
  }));
  const { slope, intercept, doubt } = fits.reduce((best, fit) => (fit.loss < best.loss ? fit : best));
  return { slope, intercept, doubt };
}

/** Platt scaling of margins: the log odds of label 1 are `slope` times the margin, plus `intercept`. */
export function fitMarginOdds(margins: Float64Array, labels: Int32Array): { slope: number; intercept: number } {
  return regress(margins, targetsOf(labels, 1));
}

/** Logistic regression on one column, by Newton's method with halved steps. The slope is never negative. */
function regress(odds: Float64Array, targets: Float64Array): { slope: number; intercept: number; loss: number } {
  const at = (slope: number, intercept: number) => {
    let loss = 0;
    for (let row = 0; row < odds.length; row++) {
      const value = slope * odds[row] + intercept;
      loss += Math.max(value, 0) + Math.log1p(Math.exp(-Math.abs(value))) - targets[row] * value;
    }
    return { slope, intercept, loss };
  };
  const flat = at(0, logOdds(sum(targets) / targets.length, 0));
  let best = flat;
  for (let round = 0; round < 50; round++) {
    let [bySlope, byIntercept, squares, products, weights] = [0, 0, 1e-9, 0, 1e-9];
    for (let row = 0; row < odds.length; row++) {
      const chance = logistic(best.slope * odds[row] + best.intercept);
      const weight = chance * (1 - chance);
      bySlope += (chance - targets[row]) * odds[row];
      byIntercept += chance - targets[row];
      squares += weight * odds[row] ** 2;
      products += weight * odds[row];
      weights += weight;
    }
    const determinant = squares * weights - products ** 2;
    const slopeStep = (weights * bySlope - products * byIntercept) / determinant;
    const interceptStep = (squares * byIntercept - products * bySlope) / determinant;
    // The Newton decrement: twice what the step can still gain.
    if (!(slopeStep * bySlope + interceptStep * byIntercept > 1e-8)) break;
    let next = best;
    for (let length = 1; length > 1e-6 && !(next.loss < best.loss); length /= 2) {
      next = at(best.slope - length * slopeStep, best.intercept - length * interceptStep);
    }
    if (!(next.loss < best.loss)) break;
    best = next;
  }
  return best.slope > 0 ? best : flat;
}

/** Isotonic regression by pooling adjacent violators. Each pool is one point, at its mean score. */
function fitIsotonic(scores: Float64Array, targets: Float64Array): Isotonic {
  const order = range(scores.length).sort((a, b) => scores[a] - scores[b]);
  const pools: { rows: number; score: number; target: number }[] = [];
  for (let place = 0; place < order.length; ) {
    const pool = { rows: 0, score: 0, target: 0 };
    const absorb = (other: typeof pool): void => {
      pool.rows += other.rows;
      pool.score += other.score;
      pool.target += other.target;
    };
    for (const score = scores[order[place]]; scores[order[place]] === score; place++) {
      absorb({ rows: 1, score, target: targets[order[place]] });
    }
    for (
      let last = pools.at(-1);
      last && last.target / last.rows >= pool.target / pool.rows - 1e-12;
      last = pools.at(-1)
    ) {
      absorb(last);
      pools.pop();
    }
    pools.push(pool);
  }
  return {
    scores: Float64Array.from(pools, ({ score, rows }) => score / rows),
    chances: Float64Array.from(pools, ({ target, rows }) => target / rows),
  };
}

function interpolate({ scores, chances }: Isotonic, score: number): number {
  const above = scores.findIndex((point) => point > score);
  if (above <= 0) return chances[above === 0 ? 0 : chances.length - 1];
  const share = clamp((score - scores[above - 1]) / (scores[above] - scores[above - 1]), 0, 1);
  return chances[above - 1] + share * (chances[above] - chances[above - 1]);
}
