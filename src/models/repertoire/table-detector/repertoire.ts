import type { Points } from '../../../affinity/space.js';
import { clamp, concatenate, mean, range, sum } from '../../../core/arrays.js';
import type { Grouping } from '../../../core/grouping.js';
import { LIMITS } from '../../../core/limits.js';
import type { FeatureMatrix } from '../../../core/matrix.js';
import { integer, type Params, real } from '../../../core/params.js';
import type { Random } from '../../../core/random.js';
import { defineTableDetector } from '../../../estimators/table-detector.js';
import { fitNormalScores, fitRobustScale, type Scale } from '../../../preprocess/scale.js';
import { calibrationRowsParam, rowsWithin } from '../../calibration-rows.js';
import { outsideGroup } from '../../outside-group.js';
import { CATEGORY_GAP, type Lineage, LineagePool, type SelfLineages } from './lineage.js';
import { lineagesPathScorer } from './path-scorer.js';
import type { Penalties, Reconstruction } from './reconstruction.js';
import { wrongColumnFinder } from './wrong-columns.js';

const params = {
  lineages: integer({
    summary: 'members of the ensemble; they use values and ranks by turns',
    default: 2,
    min: 1,
    max: 200,
  }),
  featureShare: real({
    summary: 'share of the features that a lineage sees',
    default: 1,
    min: 0,
    max: 1,
    tune: [0.5, 1],
  }),
  quorum: integer({
    summary: 'cells of a lineage that rebuild a row together',
    default: 64,
    min: 1,
    max: 1_000,
    tune: 'log:8..256',
  }),
  lineageSize: integer({
    summary: 'most cells in a lineage; each lineage takes its own from the normal rows',
    default: 10_000,
    min: 2,
    max: LIMITS.poolSize,
    words: ['all'],
  }),
  calibrationRows: calibrationRowsParam,
};

/**
 * Values keep linear relations between columns. Normal scores of ranks bring out outliers within a dense region, but
 * distort those relations, so they get less weight.
 */
const SCALINGS = [
  { fitScale: fitDeviations, weight: 2 },
  { fitScale: fitNormalScores, weight: 1 },
];
const PENALTIES: Penalties = { locality: 0.03, ridge: 1e-4 };
const UNSCALED: Scale = { offset: 0, spread: 1 };
/** The rows on which each feature's usual residual is estimated. */
const TRIAL_ROWS = 300;
/** Shrinks each feature's residual variance towards the mean one, so that no weight is unbounded. */
const SHRINKAGE = 0.1;
/** With fewer features than this, a lineage misses how they depend on each other. */
const FEWEST_FEATURES = 5;
const EXPLAINED = 3;

export const repertoireDetector = defineTableDetector({
  name: 'repertoire',
  summary: 'Self-recognising cells rebuild each row from its neighbours; what they cannot rebuild is anomalous',
  citation: 'This project, on the locally linear reconstruction of Roweis and Saul (2000)',
  params,
  space: { scale: 'standard', nominal: 'codes' },
  fit: fitLineages,
  fitHoldingOut(self, settings, random) {
    const state = fitLineages(self, settings, random);
    return { state, scores: heldOutScores(state, self, rowsWithin(settings.calibrationRows, self.rows)) };
  },
  scorer(state) {
    const pools = state.lineages.map((lineage) => new LineagePool(lineage, state));
    return ({ rows, values }) => {
      const scores = new Float64Array(rows);
      for (const cells of pools) {
        cells.pool.expectSearches(rows);
        for (let row = 0; row < rows; row++) scores[row] += cells.lineage.weight * cells.respond(values, row).mismatch;
      }
      return scores;
    };
  },
  pathScorer: lineagesPathScorer,
  cells(state) {
    let centres: Float64Array | undefined;
    return {
      count: sum(state.lineages.map(({ members }) => members.length)),
      // Most callers want only the count, and the centres are larger than the training rows.
      get centres() {
        centres ??= concatenate(state.lineages.map((lineage) => centresOf(lineage, state)));
        return centres;
      },
    };
  },
  /** The nearest cell of each of the lineages that the row fits worst, with that lineage's mismatch. */
  explainer(state) {
    const pools = state.lineages.map((lineage) => new LineagePool(lineage, state));
    return ({ rows, values }) =>
      Array.from({ length: rows }, (_, row) => {
        let firstCell = 0;
        const firings = pools.map((cells) => {
          const { nearest, mismatch } = cells.respond(values, row);
          const cell = firstCell + nearest;
          firstCell += cells.lineage.members.length;
          return { cell, response: mismatch };
        });
        return firings.sort((first, second) => second.response - first.response).slice(0, EXPLAINED);
      });
  },
  columnEffects(state) {
    const [{ members }] = state.lineages;
    const layout = { members, features: range(state.width), quorum: Math.min(members.length, params.quorum.default) };
    return wrongColumnFinder(fitLineage(state, layout, SCALINGS[0]), state);
  },
});

function fitLineages(self: FeatureMatrix, settings: Params<typeof params>, random: Random): SelfLineages {
  const { width, levels } = self;
  const seen = Math.min(width, Math.max(FEWEST_FEATURES, Math.round(settings.featureShare * width)));
  const size = rowsWithin(settings.lineageSize, self.rows);
  const rows = Math.min(self.rows, settings.lineages * size);
  // A row that is held out must find as many cells as a new one.
  const quorum = clamp(size - 1, 1, settings.quorum);
  const uses = new Int32Array(width);
  const lineages = Array.from(range(settings.lineages), (index) => {
    // Rows arrive in random order, so each stretch of them is a fair sample.
    const members = range(size).map((cell) => (index * size + cell) % rows);
    const features = leastUsedFeatures(uses, seen, random);
    return fitLineage(self, { members, features, quorum }, SCALINGS[index % SCALINGS.length]);
  });
  const totalWeight = sum(lineages.map(({ weight }) => weight));
  for (const lineage of lineages) lineage.weight /= totalWeight;
  return { rows, width, levels, values: self.values.slice(0, rows * width), lineages };
}

/** Residuals are standardised, so a feature that normal rows predict closely counts for more. */
function fitLineage(
  self: Points & Grouping,
  layout: Pick<Lineage, 'members' | 'features' | 'quorum'>,
  { fitScale, weight }: (typeof SCALINGS)[number],
): Lineage {
  const { members, features } = layout;
  const sorted = new Float64Array(members.length);
  const scales = Array.from(features, (feature) => {
    if (self.levels[feature] > 0) return UNSCALED;
    for (let cell = 0; cell < members.length; cell++) sorted[cell] = self.values[members[cell] * self.width + feature];
    return fitScale(sorted.sort());
  });
  const even = new Float64Array(features.length).fill(1);
  const lineage: Lineage = { ...layout, ...PENALTIES, scales, residualWeights: even, distance: 'euclidean', weight };
  const squares = new Float64Array(features.length);
  const rebuild = heldOutRebuilder(new LineagePool(lineage, self), self);
  for (let row = 0; row < Math.min(TRIAL_ROWS, self.rows); row++) {
    for (const [place, residual] of rebuild(row).residuals.entries()) squares[place] += residual ** 2;
  }
  const usual = mean(squares);
  if (usual === 0) return lineage;
  return {
    ...lineage,
    residualWeights: squares.map((own) => 1 / Math.sqrt(SHRINKAGE + ((1 - SHRINKAGE) * own) / usual)),
  };
}

function fitDeviations(sorted: Float64Array): Scale {
  const { offset, spread } = fitRobustScale(sorted);
  return { offset, spread: spread / CATEGORY_GAP };
}

/** Random features, favouring those that other lineages have used least, so that all count about equally. */
function leastUsedFeatures(uses: Int32Array, count: number, random: Random): Int32Array {
  const priority = Float64Array.from(uses, (used) => used + random.between(0, 2));
  const features = range(uses.length)
    .sort((first, second) => priority[first] - priority[second])
    .slice(0, count);
  for (const feature of features) uses[feature]++;
  return features.sort();
}

function heldOutScores(state: SelfLineages, self: FeatureMatrix, rows: number): Float64Array {
  const scores = new Float64Array(rows);
  for (const lineage of state.lineages) {
    const cells = new LineagePool(lineage, state);
    const rebuild = heldOutRebuilder(cells, self);
    for (let row = 0; row < rows; row++) scores[row] += lineage.weight * cells.mismatch(rebuild(row));
  }
  return scores;
}

/** Rebuilds a normal row without the cells of its own group, unless there are no others. */
function heldOutRebuilder(cells: LineagePool, self: Points & Grouping): (row: number) => Reconstruction {
  const { members, quorum } = cells.lineage;
  const search = outsideGroup(self, (count, row) => cells.pool.kNearest(count, cells.scale(self.values, row)), members);
  return (row) => {
    const others = search(quorum, row).slice(0, quorum);
    const point = cells.scale(self.values, row);
    return cells.rebuild(point, others.length > 0 ? others : cells.pool.kNearest(quorum, point));
  };
}

function centresOf({ members, features }: Pick<Lineage, 'members' | 'features'>, { values, width }: Points) {
  const centres = new Float64Array(members.length * width).fill(Number.NaN);
  for (const [cell, member] of members.entries()) {
    for (const feature of features) centres[cell * width + feature] = values[member * width + feature];
  }
  return centres;
}
