import { searchedDistanceParam } from '../../affinity/space.js';
import { LIMITS } from '../../core/limits.js';
import { choice, integer, type Params, real } from '../../core/params.js';
import { votersParam } from '../nearest-cells.js';

/** The most rows in a partition when `partitions` is `auto`. */
export const PARTITION_ROWS = 20_000;

/** The parameters of both versions of AIRS. */
export const airsParams = {
  k: votersParam(3),
  vote: choice({
    summary: 'a memory cell has one vote for each of the antigens it stands for, or cells have one each',
    choices: ['antigens', 'cells'],
    default: 'antigens',
  }),
  affinityThresholdScalar: real({
    summary: 'a new memory cell replaces its parent when nearer to it than this share of the mean affinity',
    default: 0.05,
    min: 0,
    max: 1,
    tune: 'log:0.01..0.3',
  }),
  stimulationThreshold: real({
    summary: 'refinement stops once the mean stimulation of the ARBs reaches this',
    default: 0.95,
    min: 0,
    max: 1,
    tune: '0.8..0.99',
  }),
  clonalRate: real({ summary: 'clones, and resources, of a fully stimulated ARB', default: 10, min: 1, max: 1000 }),
  hypermutationRate: real({
    summary: 'multiplies the clonal rate for the best-matching memory cell',
    default: 2,
    min: 1,
    max: 1000,
  }),
  resources: real({ summary: 'what the ARBs compete for', default: 150, min: 1, max: 10_000 }),
  maxRounds: integer({ summary: 'the most rounds of refinement for one antigen', default: 50, min: 1, max: 10_000 }),
  initialCells: integer({
    summary: 'training rows of each class that start as memory cells; auto is k, so that no class is always outvoted',
    default: 'auto',
    words: ['auto'],
    min: 1,
    max: LIMITS.poolSize,
  }),
  affinitySample: integer({
    summary: 'rows whose pairs give the mean affinity',
    default: 500,
    words: ['all'],
    min: 2,
    max: LIMITS.rows,
  }),
  partitions: integer({
    summary: `parts of the rows that each grow a memory of their own; auto is one for every ${PARTITION_ROWS} rows`,
    default: 'auto',
    words: ['auto'],
    min: 1,
    max: 10_000,
  }),
  merge: choice({
    summary: 'prune drops the memory cells that are nearest to no training row',
    choices: ['concatenate', 'prune'],
    default: 'concatenate',
  }),
  distance: searchedDistanceParam,
};

export type AirsParams = Params<typeof airsParams>;
