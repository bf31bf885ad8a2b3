/** Metrics of how well scores rank positive rows above the others. Each is null where it is undefined. */

/** For each distinct score, highest first: how many positive and negative rows score at least that. */
export interface Ranking {
  cuts: Float64Array;
  truePositives: Float64Array;
  falsePositives: Float64Array;
  positives: number;
  negatives: number;
}

/** Ranks the rows whose label is `positive` against the rest, in O(n log n). */
export function rank(scores: ArrayLike<number>, labels: ArrayLike<number>, positive = 1): Ranking {
  const parted = new Float64Array(scores.length);
  let positives = 0;
  for (let row = 0, back = scores.length; row < scores.length; row++) {
    parted[labels[row] === positive ? positives++ : --back] = scores[row];
  }
  const high = parted.subarray(0, positives).sort();
  const low = parted.subarray(positives).sort();
  const [cuts, truePositives, falsePositives] = [0, 1, 2].map(() => new Float64Array(scores.length));
  let count = 0;
  for (let p = high.length, n = low.length; p + n > 0; count++) {
    const cut = p === 0 ? low[n - 1] : n === 0 ? high[p - 1] : Math.max(high[p - 1], low[n - 1]);
    if (Number.isNaN(cut)) throw new Error('A score is not a number.');
    while (p > 0 && high[p - 1] === cut) p--;
    while (n > 0 && low[n - 1] === cut) n--;
    cuts[count] = cut;
    truePositives[count] = high.length - p;
    falsePositives[count] = low.length - n;
  }
  return {
    cuts: cuts.subarray(0, count),
    truePositives: truePositives.subarray(0, count),
    falsePositives: falsePositives.subarray(0, count),
    positives,
    negatives: low.length,
  };
}

const hasBothClasses = (ranking: Ranking): boolean => ranking.positives > 0 && ranking.negatives > 0;

/** The chance that a positive row outscores a negative one, ties counting one half. */
export function areaUnderRoc(ranking: Ranking): number | null {
  if (!hasBothClasses(ranking)) return null;
  const { truePositives, falsePositives } = ranking;
  let doubled = truePositives[0] * falsePositives[0];
  for (let cut = 1; cut < truePositives.length; cut++) {
    doubled += (falsePositives[cut] - falsePositives[cut - 1]) * (truePositives[cut] + truePositives[cut - 1]);
  }
  return doubled / (2 * ranking.positives * ranking.negatives);
}

export function rocAuc(scores: ArrayLike<number>, labels: ArrayLike<number>, positive = 1): number | null {
  return areaUnderRoc(rank(scores, labels, positive));
}

/** The area under the precision-recall curve as a step function, since interpolation overestimates it. */
export function averagePrecision(ranking: Ranking): number | null {
  if (!hasBothClasses(ranking)) return null;
  let area = 0;
  let found = 0;
  for (const [cut, truePositives] of ranking.truePositives.entries()) {
    area += ((truePositives - found) * truePositives) / (truePositives + ranking.falsePositives[cut]);
    found = truePositives;
  }
  return area / ranking.positives;
}

/** The highest recall at any cut whose false-alarm rate is at most `rate`. */
export function detectionAt(ranking: Ranking, rate: number): number | null {
  if (!hasBothClasses(ranking)) return null;
  const cut = ranking.falsePositives.findLastIndex((alarms) => alarms / ranking.negatives <= rate);
  return cut < 0 ? 0 : ranking.truePositives[cut] / ranking.positives;
}

/** One class's scores out of a rows x classes matrix. */
export function scoresOfClass(scores: Float64Array, classCount: number, label: number): Float64Array {
  const column = new Float64Array(scores.length / classCount);
  for (let row = 0; row < column.length; row++) column[row] = scores[row * classCount + label];
  return column;
}
