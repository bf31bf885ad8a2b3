/** Fits the spaces that `distance=learned` chooses among, and chooses by the held-out accuracy of nearest neighbours. */
import { CellPool } from '../../affinity/pool.js';
import type { Points } from '../../affinity/space.js';
import { addScaled, argMax, gather, range } from '../../core/arrays.js';
import { type LabelledMatrix, selectMatrix } from '../../core/matrix.js';
import type { Random } from '../../core/random.js';
import { MOST_WHITENED_FEATURES, mapRows } from '../../kernels/whitening.js';
import type { Supervision } from '../steps/step.js';
import { fitDiscriminantMap } from './discriminant.js';
import { type Feature, fitFeatures, readFeatures } from './features.js';
import { giniImportances, importantFeatures } from './relevance.js';

/** In order of preference among equals. */
const KINDS = ['plain', 'weighted', 'discriminant'] as const;
type SpaceKind = (typeof KINDS)[number];

/** How distance is measured in each. */
export const NORMS = { plain: 'euclidean', weighted: 'manhattan', discriminant: 'euclidean' } as const;

/** The plain space is the columns as they are. The others are weighted features, which `map` may then mix. */
export type LearnedSpace =
  { kind: 'plain' } | { kind: 'weighted' | 'discriminant'; features: Feature[]; map?: Float32Array };

type Folds = ReturnType<Supervision['split']>;

/** Only this many training rows, which are in random order, shape the space. */
const MOST_ROWS = 3000;
const FOLDS = 3;
/** Once this many rows have been held out, more seldom change the choice. */
const ENOUGH_HELD_OUT = 600;
const VOTERS = 3;

/** Each fold's spaces are fitted without its held-out rows, and the winner is fitted again with them. */
export function chooseSpace(training: LabelledMatrix, split: Supervision['split'], random: Random): LearnedSpace {
  const rows = Math.min(training.rows, MOST_ROWS);
  const plain = { ...training, rows, groups: undefined, times: undefined, labels: training.labels.subarray(0, rows) };
  const features = fitFeatures(training, training.levels);
  const folds = foldsWithin(rows, split(FOLDS));
  if (folds.length === 0 || features.length === 0) return { kind: 'plain' };
  const sample = { ...plain, ...readFeatures(features, plain), levels: new Int32Array(features.length) };
  const importances = giniImportances(sample, [...folds.map(({ train }) => train), range(rows)], random);

  const hits = KINDS.map((kind) =>
    folds.reduce((total, { train, test }, fold) => {
      const weighting = kind === 'plain' ? undefined : fitWeighting(kind, sample, train, importances[fold]);
      const [cells, queries] = [train, test].map((own) => ({
        ...(weighting ? locate(sample, own, weighting) : selectMatrix(plain, own)),
        labels: gather(plain.labels, own),
      }));
      return total + countHits(cells, queries, kind, training.classCount);
    }, 0),
  );
  const kind = KINDS[argMax(hits)];
  if (kind === 'plain') return { kind };
  const pooled = importances.reduce((total, own) => addScaled(total, own, 1));
  const { places, weights, map } = fitWeighting(kind, sample, range(rows), pooled);
  const kept = Array.from(places, (place, at) => ({
    ...features[place],
    weight: features[place].weight * weights[at],
  }));
  return { kind, features: kept, ...(map && { map }) };
}

function foldsWithin(rows: number, all: Folds): Folds {
  const folds: Folds = [];
  let heldOut = 0;
  for (const fold of all) {
    const [train, test] = [fold.train, fold.test].map((own) => own.filter((row) => row < rows));
    if (heldOut >= ENOUGH_HELD_OUT || train.length === 0) continue;
    folds.push({ train, test: test.subarray(0, ENOUGH_HELD_OUT) });
    heldOut += test.length;
  }
  return folds;
}

/** Some of a sample's features, each with a weight. */
interface Weighting {
  places: Int32Array;
  weights: Float64Array;
  map?: Float32Array;
}

function fitWeighting(kind: SpaceKind, sample: LabelledMatrix, rows: Int32Array, importances: Float64Array): Weighting {
  const { places, shares } = importantFeatures(importances);
  // Irrelevant features get a little importance by chance, which adds up over many unless a power suppresses it.
  if (kind === 'weighted') return { places, weights: shares.map((share) => share ** 1.5) };
  // Whitening undoes the weights, except that it shrinks the features of low weight more.
  const weighting = {
    places: places.subarray(0, MOST_WHITENED_FEATURES),
    weights: shares.map((share) => share ** 0.25),
  };
  const points = locate(sample, rows, weighting);
  return { ...weighting, map: fitDiscriminantMap(points, gather(sample.labels, rows), sample.classCount) };
}

/** Some rows of the sample as points of a space. */
function locate(sample: Points, rows: Int32Array, { places, weights, map }: Weighting): Points {
  const width = places.length;
  const values = new Float64Array(rows.length * width);
  for (let row = 0, to = 0; row < rows.length; row++) {
    const from = rows[row] * sample.width;
    for (let at = 0; at < width; at++) values[to++] = sample.values[from + places[at]] * weights[at];
  }
  const points = { rows: rows.length, width, values, levels: new Int32Array(width) };
  if (map) mapRows(points, map);
  return points;
}

type LabelledPoints = Points & { labels: Int32Array };

/** How many queries get their own class from a vote of the nearest cells. The nearest of all settles a tie. */
function countHits(cells: LabelledPoints, queries: LabelledPoints, kind: SpaceKind, classCount: number): number {
  const votes = new Float64Array(classCount);
  let hits = 0;
  CellPool.of(cells, NORMS[kind]).kNearestToEach(VOTERS, queries, (voters, row) => {
    votes.fill(0)[cells.labels[voters[0].cell]] = 0.5;
    for (const { cell } of voters) votes[cells.labels[cell]]++;
    if (argMax(votes) === queries.labels[row]) hits++;
  });
  return hits;
}
