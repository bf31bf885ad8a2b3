/** Turns a path between two rows into the changes that it makes to the features. */
import { gather } from '../../../core/arrays.js';
import type { Path, Paths } from '../../../core/paths.js';
import { Route } from '../../../kernels/route.js';
import { type Feature, type ScaledValues, scaleCrossedFeatures, scaleFeatures } from './features.js';

/** A feature's state has a bit for each of its two inputs that is the row's. Only a contrast's inputs change apart. */
const [FIRST, SECOND, BOTH] = [1, 2, 3];
export const STATES = 4;

/** The values on each scale are features x states. The first stop takes one move for each feature, in order. */
export interface Moves extends ScaledValues {
  /** Each is a feature and its new state, as the place of its values. */
  moves: Int32Array;
  /** For each stop of the path, how many moves lead to it. */
  ends: Int32Array;
}

export function movesOf(features: readonly Feature[], { baselines, rows, paths }: Paths): Moves[] {
  const [from, to] = [baselines, rows].map((matrix) => scaleFeatures(features, matrix));
  const scaled = [from, scaleCrossedFeatures(features, to, from), scaleCrossedFeatures(features, from, to), to];
  const readers = readersOfColumns(features, rows.width);
  const size = STATES * features.length;
  const forms = (['ranks', 'softened', 'mixed'] as const).map((form) => byRow(scaled, form, rows.rows));
  return paths.map((path, row) => {
    const [ranks, softened, mixed] = forms.map((values) => values.subarray(row * size, (row + 1) * size));
    const { moves, ends } = listMoves(path, readers, features.length);
    return { moves, ends, ranks, softened, mixed };
  });
}

/** Rows x features x states, from each state's features. */
function byRow(scaled: ScaledValues[][], form: keyof ScaledValues, rows: number): Float32Array {
  const size = STATES * scaled[0].length;
  const values = new Float32Array(rows * size);
  for (let place = 0; place < size; place++) {
    const own = scaled[place % STATES][Math.floor(place / STATES)][form];
    for (let row = 0; row < rows; row++) values[row * size + place] = own[row];
  }
  return values;
}

function listMoves({ columns, ends }: Path, readers: Reader[][], featureCount: number): Pick<Moves, 'moves' | 'ends'> {
  const counts = new Int32Array(columns.length + 1).fill(featureCount);
  for (let at = 0; at < columns.length; at++) counts[at + 1] = counts[at] + readers[columns[at]].length;
  const moves = new Int32Array(counts[columns.length]);
  for (let feature = 0; feature < featureCount; feature++) moves[feature] = STATES * feature;
  const places = moves.slice(0, featureCount);
  for (let at = 0, move = featureCount; at < columns.length; at++) {
    for (const { feature, bits } of readers[columns[at]]) {
      places[feature] ^= bits;
      moves[move++] = places[feature];
    }
  }
  return { moves, ends: gather(counts, ends) };
}

/** A feature that depends on a column, and the bits of its state that the column flips. */
interface Reader {
  feature: number;
  bits: number;
}

/** For each column of the matrix, the features that depend on it. */
function readersOfColumns(features: readonly Feature[], width: number) {
  const readers = Array.from({ length: width }, (): Reader[] => []);
  const add = (feature: number, { source }: Feature, bits: number): void => {
    if (source.kind !== 'contrast') readers[source.column].push({ feature, bits });
    else {
      add(feature, features[source.first], FIRST);
      add(feature, features[source.second], SECOND);
    }
  };
  for (const [at, feature] of features.entries()) add(at, feature, BOTH);
  return readers;
}

/** Gives the route of any moves through the chosen features, each multiplied by its weight. Use it inside `withScratch`. */
export function router(chosen: Int32Array, weights: Float64Array, featureCount: number, form: keyof ScaledValues) {
  const axisOf = new Int32Array(STATES * featureCount).fill(-1);
  for (const [axis, feature] of chosen.entries()) axisOf.fill(axis, STATES * feature, STATES * (feature + 1));
  return (moves: Moves): Route => new Route({ axisOf, weights }, moves.moves, moves[form], moves.ends);
}
