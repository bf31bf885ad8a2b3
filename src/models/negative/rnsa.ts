import { CellPool } from '../../affinity/pool.js';
import { concatenate } from '../../core/arrays.js';
import { LIMITS } from '../../core/limits.js';
import type { FeatureMatrix } from '../../core/matrix.js';
import { choice, integer, type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import { defineTableDetector } from '../../estimators/table-detector.js';
import { candidateParams, candidateSource, medianOf, moveAway, PROBES, usualDistanceToSelf } from './candidates.js';
import { type DetectorSet, detectorResponse, detectorSet, matureHoldingOut } from './detector-set.js';

const params = {
  detectors: integer({
    summary: 'most detectors',
    default: 1_000,
    min: 1,
    max: LIMITS.poolSize,
    tune: 'log:100..2000',
  }),
  radius: real({
    summary: "every detector's radius, or half its side; auto takes it from the spacing of the normal rows",
    default: 'auto',
    min: 0,
    max: 1e15,
    words: ['auto'],
  }),
  selfRadius: real({
    summary: 'how far around a normal row everything counts as self',
    default: 0.01,
    min: 0,
    max: 1e15,
    tune: 'log:0.001..0.3',
  }),
  shape: choice({ summary: "the detectors' shape", default: 'sphere', choices: ['sphere', 'cube'] }),
  selection: choice({
    summary: 'keep detectors that match no normal row (negative), or that match one (positive)',
    default: 'negative',
    choices: ['negative', 'positive'],
    tune: ['negative', 'positive'],
  }),
  moves: integer({
    summary: 'most steps that a candidate matching self takes away from it before it is discarded',
    default: 5,
    min: 0,
    max: 100,
  }),
  ...candidateParams,
};
type Settings = Params<typeof params>;

/**
 * The automatic radius, as a multiple of the median distance from a random point to self. Smaller detectors stay inside
 * the box around self, and in many dimensions the rows nearest to those are the most central ones, not the anomalies.
 */
const RADIUS_OVER_ROOM = 2.5;
const CANDIDATES_PER_DETECTOR = 20;
/** A moving candidate aims this much past the edge of self, or rounding would keep it inside. */
const CLEARANCE = 1.05;

export const rnsa = defineTableDetector({
  name: 'rnsa',
  summary: 'Real-valued negative selection: random spheres or cubes of one size, censored against self',
  citation: 'González and Dasgupta, Anomaly Detection Using Real-Valued Negative Selection (2003)',
  params,
  space: { scale: 'asinh', nominal: 'codes' },
  fit: select,
  fitHoldingOut: (normal, settings, random) =>
    matureHoldingOut(
      normal,
      random,
      (rows, stream) => select(rows, settings, stream),
      (set) => select(normal, settings, random, set),
    ),
  ...detectorResponse,
});

/** The detectors of an `earlier` set are the first candidates, and give the radius. */
function select(normal: FeatureMatrix, given: Settings, random: Random, earlier?: DetectorSet): DetectorSet {
  const self = CellPool.of(normal, given.shape === 'cube' ? 'chebyshev' : 'euclidean');
  const settings = { ...given, radius: earlier?.radii.at(0) ?? given.radius };
  return settings.selection === 'negative'
    ? selectNegatively(self, settings, random, earlier)
    : selectPositively(self, settings);
}

function selectNegatively(self: CellPool, settings: Settings, random: Random, earlier?: DetectorSet): DetectorSet {
  const { detectors, selfRadius, moves } = settings;
  const radius =
    settings.radius === 'auto'
      ? RADIUS_OVER_ROOM * Math.max(0, usualDistanceToSelf(self, random) - selfRadius)
      : settings.radius;
  const { width } = self.space;
  const reach = radius + selfRadius;
  const drawCandidate = candidateSource(self, settings, random);
  const mature: Float64Array[] = [];
  for (let drawn = 0; mature.length < detectors && drawn < CANDIDATES_PER_DETECTOR * detectors; drawn++) {
    const candidate =
      earlier && drawn < earlier.rows ? earlier.values.slice(drawn * width, (drawn + 1) * width) : drawCandidate();
    let nearest = self.nearest(candidate);
    for (let move = 0; move < moves && nearest.distance > 0 && nearest.distance < reach; move++) {
      nearest = moveAway(self, candidate, nearest, (CLEARANCE * reach) / nearest.distance);
    }
    if (nearest.distance > 0 && nearest.distance >= reach) mature.push(candidate);
  }
  const radii = mature.map(() => radius);
  return detectorSet(self, concatenate([new Float64Array(0), ...mature]), radii);
}

/** A random point almost never matches self in many dimensions, so the candidates are the self rows. */
function selectPositively(self: CellPool, settings: Settings): DetectorSet {
  const gapToNext = (row: number) => self.kNearest(2, self.values, row).at(1)?.distance ?? 0;
  const radius = settings.radius === 'auto' ? medianOf(Math.min(PROBES, self.size), gapToNext) : settings.radius;
  const mature = new CellPool(self.space);
  for (let row = 0; row < self.size && mature.size < settings.detectors; row++) {
    if (mature.nearest(self.values, row, radius).cell < 0) mature.add(self.values, row);
  }
  return detectorSet(self, mature.values, new Array(mature.size).fill(radius), true);
}
