import { distancePathScorer } from '../../affinity/moving-point.js';
import { CellPool } from '../../affinity/pool.js';
import type { Distance, Points } from '../../affinity/space.js';
import { clamp, mean } from '../../core/arrays.js';
import type { Firing } from '../../core/definitions.js';
import { selectGrouping } from '../../core/grouping.js';
import { type FeatureMatrix, selectMatrix } from '../../core/matrix.js';
import type { Random } from '../../core/random.js';
import { SumTree } from '../../core/sum-tree.js';
import { countUnits, holdoutSplit } from '../../evaluation/splits.js';
import { scoreNormalOutOfFold } from '../../evaluation/thresholds.js';

/** A detector responds to a point with gain * (reach - distance). */
interface Tuning {
  reaches: Float64Array;
  gains: Float64Array;
  /** How many of the strongest responses are averaged. */
  quorum: number;
  /** The gain for a point's distance from the box around self. */
  outsideGain: number;
}

/** Mature detectors, and the box around self. No self row is kept. */
export interface DetectorSet extends Points, Tuning {
  radii: Float64Array;
  distance: Distance;
  low: Float64Array;
  high: Float64Array;
  /** After positive selection the detectors cover self, not non-self. */
  coversSelf: boolean;
}

export function detectorSet(
  self: CellPool,
  centres: Float64Array,
  givenRadii: ArrayLike<number>,
  coversSelf = false,
): DetectorSet {
  const { width, levels, distance, low, high } = self.space;
  const radii = Float64Array.from(givenRadii);
  const detectors = { rows: radii.length, width, levels, values: centres.slice() };
  const tuning = coversSelf || radii.length === 0 ? untuned(radii) : tuneToSelf(detectors, self);
  return { ...detectors, ...tuning, radii, distance, low, high, coversSelf };
}

/** The response is the depth in the one detector that covers a point best. */
function untuned(radii: Float64Array): Tuning {
  return { reaches: radii, gains: radii.map(() => 1), quorum: 1, outsideGain: 1 };
}

const TUNING_ROWS = 500;
/** Two quantiles of a detector's distances to self rows. Its response is 0 at the first, and about -1 at the second. */
const [EDGE_SHARE, BULK_SHARE] = [0.02, 0.2];
/** Smoothing, as a multiple of the mean gap between those quantiles, since the gap of one detector can be 0. */
const LEAST_WIDTH = 0.25;
const DETECTORS_PER_VOICE = 100;

/**
 * Rescales each detector's response by quantiles of its distances to self. Its radius depends on the nearest self row
 * alone, which may be an outlier, so raw depths are not comparable between detectors.
 */
function tuneToSelf(detectors: Points, self: CellPool): Tuning {
  const rows = Math.min(TUNING_ROWS, self.size);
  const sample = new CellPool(self.space, rows);
  sample.addAll(self.values.subarray(0, rows * detectors.width));
  const reaches = new Float64Array(detectors.rows);
  const widths = reaches.map((_, cell) => {
    const nearest = sample.kNearest(1 + Math.floor(BULK_SHARE * rows), detectors.values, cell);
    reaches[cell] = nearest[Math.floor(EDGE_SHARE * rows)].distance;
    return nearest[nearest.length - 1].distance - reaches[cell];
  });
  const usual = mean(widths) || 1;
  return {
    reaches,
    gains: widths.map((width) => 1 / (width + LEAST_WIDTH * usual)),
    quorum: Math.ceil(detectors.rows / DETECTORS_PER_VOICE),
    outsideGain: 1 / usual,
  };
}

const EXPLAINED = 3;

/** Spread this into a detector's definition, and return `detectorSet(...)` from its `fit`. */
export const detectorResponse = {
  /**
   * The mean of the strongest responses. No finite set covers all of space, so a row outside the box around self is
   * matched at the box's edge, and its distance from there is added.
   */
  scorer(set: DetectorSet): (rows: FeatureMatrix) => Float64Array {
    const pool = CellPool.of(set, set.distance, set.radii);
    const inside = new Float64Array(set.width);
    const distances = new Float64Array(set.rows);
    const strongest = new Float64Array(set.quorum);
    return ({ rows, values }) =>
      new Float64Array(rows).map((_, row) => {
        if (set.coversSelf) return pool.nearestSurface(values, row).distance;
        const overshoot = set.outsideGain * moveIntoBox(set, values, row, inside);
        if (set.rows === 0) return overshoot;
        return overshoot + mean(keepStrongest(set, pool.distances(inside, 0, distances), strongest));
      });
  },

  pathScorer(set: DetectorSet) {
    if (set.coversSelf) return undefined;
    const overshoot = new SumTree(set.width, 1, (column, value) => squaredOvershoot(set, column, value));
    const strongest = new Float64Array(set.quorum);
    return distancePathScorer(set, 1, (point) => ({
      start(values) {
        overshoot.setAll(values);
        point.start(values.map((value, column) => nearestInBox(set, column, value)));
      },
      move(column, value) {
        overshoot.set(column, value);
        point.move(column, nearestInBox(set, column, value));
      },
      score(scores, at) {
        scores[at] =
          set.outsideGain * Math.sqrt(overshoot.sums[0]) + mean(keepStrongest(set, point.distances(), strongest));
      },
    }));
  },

  cells({ rows, values, radii }: DetectorSet) {
    return { count: rows, centres: values, radii };
  },

  /** The detector that responds most is listed even if its response is below 0. */
  explainer(set: DetectorSet): (rows: FeatureMatrix) => Firing[][] {
    const pool = CellPool.of(set, set.distance);
    return ({ rows, width, values }) =>
      Array.from({ length: rows }, (_, row) => {
        const point = values.slice(row * width, (row + 1) * width);
        if (!set.coversSelf) moveIntoBox(set, values, row, point);
        return Array.from(pool.distances(point), (distance, cell) => ({
          cell,
          response: responseOf(set, cell, distance),
        }))
          .sort((first, second) => second.response - first.response)
          .filter(({ response }, rank) => rank === 0 || (rank < EXPLAINED && response > 0));
      });
  },
};

function responseOf({ gains, reaches }: Tuning, cell: number, distance: number): number {
  return gains[cell] * (reaches[cell] - distance);
}

/** Fills `strongest` with the largest responses, in rising order. */
function keepStrongest(tuning: Tuning, distances: ArrayLike<number>, strongest: Float64Array): Float64Array {
  strongest.fill(-Infinity);
  for (let cell = 0; cell < distances.length; cell++) {
    const response = responseOf(tuning, cell, distances[cell]);
    if (response <= strongest[0]) continue;
    let place = 0;
    for (; place + 1 < strongest.length && strongest[place + 1] < response; place++) {
      strongest[place] = strongest[place + 1];
    }
    strongest[place] = response;
  }
  return strongest;
}

/** A quarter of the rows is held back, if that gives enough scores for a threshold. */
const FEWEST_HELD_BACK = 400;
const MOST_HELD_BACK = 2_000;

/**
 * Fits a set, and scores normal rows that it has not seen. On a large table one set does both: it matures without
 * some rows, scores them, and is then censored against them too, by `recensor`. A table of few rows, or of few groups,
 * is cross-fitted.
 */
export function matureHoldingOut<Mature extends DetectorSet>(
  self: FeatureMatrix,
  random: Random,
  mature: (self: FeatureMatrix, random: Random) => Mature,
  recensor: (set: Mature) => Mature,
): { state: Mature; scores: Float64Array } {
  const calibration = random.fork('calibrate');
  const { train, test } = holdoutSplit(self, Math.min(1 / 4, MOST_HELD_BACK / self.rows), calibration);
  if (countUnits({ rows: test.length, ...selectGrouping(self, self.rows, test) }) >= FEWEST_HELD_BACK) {
    const young = mature(selectMatrix(self, train), random);
    const scores = new Float64Array(self.rows).fill(Number.NaN);
    for (const [place, score] of detectorResponse.scorer(young)(selectMatrix(self, test)).entries()) {
      scores[test[place]] = score;
    }
    return { state: recensor(young), scores };
  }
  const scores = scoreNormalOutOfFold(self, calibration, (split, foldRandom) =>
    detectorResponse.scorer(mature(selectMatrix(self, split.train), foldRandom))(selectMatrix(self, split.test)),
  );
  return { state: mature(self, random), scores };
}

/** Writes the nearest point of the box to `inside`, and returns how far it is. */
function moveIntoBox(set: DetectorSet, values: Float64Array, row: number, inside: Float64Array): number {
  let squares = 0;
  for (let column = 0; column < set.width; column++) {
    const value = values[row * set.width + column];
    inside[column] = nearestInBox(set, column, value);
    squares += squaredOvershoot(set, column, value);
  }
  return Math.sqrt(squares);
}

function nearestInBox({ levels, low, high }: DetectorSet, column: number, value: number): number {
  return levels[column] > 0 ? value : clamp(value, low[column], high[column]);
}

/** An unseen category is 1 away. */
function squaredOvershoot({ levels, low, high }: DetectorSet, column: number, value: number): number {
  const nearest = clamp(value, low[column], high[column]);
  return levels[column] > 0 ? Number(value !== nearest) : (value - nearest) ** 2;
}
