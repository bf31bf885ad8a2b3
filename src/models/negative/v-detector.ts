import { CellPool, type Neighbour } from '../../affinity/pool.js';
import { gather, range } from '../../core/arrays.js';
import { LIMITS } from '../../core/limits.js';
import type { FeatureMatrix } from '../../core/matrix.js';
import { integer, type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import { defineTableDetector } from '../../estimators/table-detector.js';
import { candidateParams, candidateSource, moveAway, usualDistanceToSelf } from './candidates.js';
import { type DetectorSet, detectorResponse, detectorSet, matureHoldingOut } from './detector-set.js';

const params = {
  detectors: integer({ summary: 'most detectors', default: 1_000, min: 1, max: LIMITS.poolSize }),
  coverage: real({
    summary: 'estimated share of non-self covered at which generation stops',
    default: 0.99,
    min: 0,
    max: 0.99999,
    tune: [0.9, 0.99, 0.999],
  }),
  depth: real({
    summary: 'how deep in a detector a point must lie to count as covered, as a share of its distance from self',
    default: 0.5,
    min: 0,
    max: 1,
    tune: '0.1..0.9',
  }),
  selfRadius: real({
    summary: 'how far around a normal row everything counts as self; auto takes it from the room around self',
    default: 'auto',
    min: 0,
    max: 1e15,
    words: ['auto'],
    tune: 'log:0.001..0.3',
  }),
  ...candidateParams,
  moves: integer({ summary: 'most steps that a new detector takes away from self', default: 4, min: 0, max: 10 }),
};

interface Cover extends DetectorSet {
  selfRadius: number;
}

/** The automatic self radius, as a share of the median distance from a random point to self. */
const SELF_RADIUS_OVER_ROOM = 0.02;
/** This many self candidates in a row mean that there is next to no non-self left to cover. */
const MOST_CENSORED = 1_000;

export const vDetector = defineTableDetector({
  name: 'v-detector',
  summary: 'Negative selection of spheres that each reach as far as self allows, until non-self is covered',
  citation: 'Ji and Dasgupta, Real-Valued Negative Selection Algorithm with Variable-Sized Detectors (2004)',
  params,
  space: { scale: 'asinh', nominal: 'codes' },
  fit: coverNonSelf,
  fitHoldingOut: (normal, settings, random) =>
    matureHoldingOut(
      normal,
      random,
      (rows, stream) => coverNonSelf(rows, settings, stream),
      (set) => shrinkFrom(normal, set),
    ),
  ...detectorResponse,
});

function coverNonSelf(normal: FeatureMatrix, settings: Params<typeof params>, random: Random): Cover {
  const { detectors, coverage, depth, moves } = settings;
  const self = CellPool.of(normal, 'euclidean');
  const selfRadius =
    settings.selfRadius === 'auto' ? SELF_RADIUS_OVER_ROOM * usualDistanceToSelf(self, random) : settings.selfRadius;
  const mature = new CellPool(self.space);
  const drawCandidate = candidateSource(self, settings, random);
  const radii: number[] = [];
  // The paper's estimate: after m covered candidates in a row, the coverage is about 1 - 1 / m.
  const enoughCovered = 1 / (1 - coverage);
  let covered = 0;
  let censored = 0;
  while (mature.size < detectors && covered < enoughCovered && censored < MOST_CENSORED) {
    const candidate = drawCandidate();
    const nearest = self.nearest(candidate);
    const room = nearest.distance - selfRadius;
    if (room <= 0) {
      censored++;
      continue;
    }
    if (-mature.nearestSurface(candidate).distance >= depth * room) {
      covered++;
      continue;
    }
    const radius = growAwayFromSelf(self, candidate, nearest, moves) - selfRadius;
    mature.add(candidate, 0, radius);
    radii.push(radius);
    covered = censored = 0;
  }
  return { ...detectorSet(self, mature.values, radii), selfRadius };
}

/** Shrinks each detector until it clears these normal rows too, and drops those of which nothing is left. */
function shrinkFrom(normal: FeatureMatrix, set: Cover): Cover {
  const { selfRadius } = set;
  const self = CellPool.of(normal, 'euclidean');
  const radii = set.radii.map((radius, cell) => Math.min(radius, self.nearest(set.values, cell).distance - selfRadius));
  const left = range(set.rows).filter((cell) => radii[cell] > 0);
  return { ...detectorSet(self, gather(set.values, left, set.width), gather(radii, left)), selfRadius };
}

/**
 * A line search for a large detector: doubles the candidate's offset from its nearest self row while its distance to
 * self grows, and returns that distance. In many dimensions a small sphere covers almost nothing.
 */
function growAwayFromSelf(self: CellPool, candidate: Float64Array, start: Neighbour, moves: number): number {
  let nearest = start;
  const moved = candidate.slice();
  for (let move = 0; move < moves; move++) {
    const next = moveAway(self, moved, nearest, 2);
    if (next.distance <= nearest.distance) break;
    candidate.set(moved);
    nearest = next;
  }
  return nearest.distance;
}
