import type { Points } from '../../affinity/space.js';
import { clamp, concatenate, gather, mean, range, sum } from '../../core/arrays.js';
import { LIMITS } from '../../core/limits.js';
import { integer, type Params } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import type { Shapes } from '../../core/shapes.js';
import { calibrationRowsParam, rowsWithin } from '../calibration-rows.js';
import { defineTableDetector } from '../table-detector.js';
import { type Lineage, LineagePool, type Receptor } from './lineage.js';

const params = {
  quorum: integer({ summary: 'most cells of a lineage that answer together', default: 24, min: 1, max: 1_000 }),
  lineageSize: integer({
    summary: 'most cells in a lineage; each lineage draws its own from the normal rows',
    default: 20_000,
    min: 2,
    max: LIMITS.poolSize,
    words: ['all'],
  }),
  calibrationRows: calibrationRowsParam,
};

interface Repertoire extends Points {
  lineages: Lineage[];
  /** Each lineage's mean mismatch with normal rows that it has not seen. */
  usual: number[];
}

/** Lone cells follow fine structure, and a quorum averages out noise and stray training rows. */
const RECEPTORS: Receptor[] = [
  { view: 'linear', distance: 'manhattan', quorum: 5, match: 'each' },
  { view: 'ranked', distance: 'manhattan', quorum: 1, match: 'each' },
  { view: 'ranked', distance: 'euclidean', quorum: 8, match: 'centre' },
  { view: 'saturating', distance: 'euclidean', quorum: Infinity, match: 'blend' },
];
/** Held-out rows from which the usual mismatch is taken. */
const USUAL_ROWS = 500;
/** Where nearly every normal row has a twin, the usual mismatch is only rounding. */
const LEAST_USUAL = 1e-3;
const EXPLAINED = 3;

export const repertoireDetector = defineTableDetector({
  name: 'repertoire',
  summary: 'Lineages of self-recognising cells with different receptors; what they fail to recognise is anomalous',
  citation: 'This project, after the degenerate receptors of Cohen, Tending Adam’s Garden (2000)',
  params,
  space: { scale: 'standard', nominal: 'codes' },
  fit: (self, settings, random): Repertoire => raiseRepertoire(self, settings, random).state,
  fitHoldingOut: raiseRepertoire,
  scorer(state) {
    const pools = poolsOf(state.lineages, state);
    return (shapes) => meanOverUsual(mismatchesOf(pools, shapes, false), state.usual);
  },
  cells({ lineages, values, width }) {
    let centres: Float64Array | undefined;
    return {
      count: sum(lineages.map(({ members }) => members.length)),
      // Most callers want only the count, and the centres are several times the size of the training rows.
      get centres() {
        centres ??= concatenate(lineages.map(({ members }) => gather(values, members, width)));
        return centres;
      },
    };
  },
  /** The nearest cell of each of the lineages that the row fits worst, with that lineage's share in the score. */
  explain(state, row) {
    let firstCell = 0;
    const firings = poolsOf(state.lineages, state).map((pool, index) => {
      const { cells, mismatch } = pool.respond(row.values, 0);
      const cell = firstCell + cells[0].cell;
      firstCell += state.lineages[index].members.length;
      return { cell, response: mismatch / state.usual[index] / state.lineages.length };
    });
    return firings.sort((first, second) => second.response - first.response).slice(0, EXPLAINED);
  },
});

function raiseRepertoire(
  self: Shapes,
  settings: Params<typeof params>,
  random: Random,
): { state: Repertoire; scores: Float64Array } {
  const { rows, width, values, levels } = self;
  const size = rowsWithin(settings.lineageSize, rows);
  const lineages = RECEPTORS.map((receptor) => ({
    ...receptor,
    quorum: clamp(size >> 1, 1, Math.min(receptor.quorum, settings.quorum)),
    members: size === rows ? range(rows) : random.sample(rows, size),
  }));
  const calibrated = rowsWithin(settings.calibrationRows, rows);
  const heldOut = { ...self, rows: clamp(USUAL_ROWS, calibrated, rows) };
  const mismatches = mismatchesOf(poolsOf(lineages, self), heldOut, true);
  const usual = mismatches.map((each) => Math.max(LEAST_USUAL, mean(each.subarray(0, USUAL_ROWS))));
  return {
    state: { rows, width, values, levels, lineages, usual },
    scores: meanOverUsual(mismatches, usual).subarray(0, calibrated),
  };
}

function poolsOf(lineages: Lineage[], self: Points): LineagePool[] {
  return lineages.map((lineage) => new LineagePool(lineage, self));
}

function mismatchesOf(pools: LineagePool[], { rows, values }: Shapes, isTraining: boolean): Float64Array[] {
  return pools.map((pool) => new Float64Array(rows).map((_, row) => pool.respond(values, row, isTraining).mismatch));
}

function meanOverUsual(mismatches: Float64Array[], usual: number[]): Float64Array {
  return mismatches[0].map((_, row) => mean(mismatches.map((each, lineage) => each[row] / usual[lineage])));
}
