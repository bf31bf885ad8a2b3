/** Turns a path between two rows into the changes that it makes to the features. */
import { gather } from '../../../core/arrays.js';
import type { Paths } from '../../../core/paths.js';
import { Route } from '../../../kernels/route.js';
import { type Feature, type ScaledValues, scaleCrossedFeatures, scaleFeatures } from './features.js';

/** Each move gives one feature a new value, on each scale. The first stop takes one move for each feature, in order. */
export interface Moves extends ScaledValues {
  features: Int32Array;
  /** For each stop of the path, how many moves lead to it. */
  ends: Int32Array;
}

/** A feature's state has a bit for each of its two inputs that is the row's. Only a contrast's inputs change apart. */
const [FIRST, SECOND, BOTH] = [1, 2, 3];

export function movesOf(features: readonly Feature[], { baselines, rows, paths }: Paths): Moves[] {
  const [from, to] = [baselines, rows].map((matrix) => scaleFeatures(features, matrix));
  const scaled = [from, scaleCrossedFeatures(features, to, from), scaleCrossedFeatures(features, from, to), to];
  const readers = readersOfColumns(features, rows.width);
  const states = new Int32Array(features.length);
  return paths.map(({ columns, ends }, row) => {
    const counts = new Int32Array(columns.length + 1).fill(features.length);
    for (let at = 0; at < columns.length; at++) counts[at + 1] = counts[at] + readers[columns[at]].length;
    const length = counts[columns.length];
    const room = new Float32Array(3 * length);
    const [ranks, softened, mixed] = [0, 1, 2].map((part) => room.subarray(part * length, (part + 1) * length));
    const moved = new Int32Array(length);
    let move = 0;
    const add = (feature: number, state: number): void => {
      const values = scaled[state][feature];
      states[feature] = state;
      ranks[move] = values.ranks[row];
      softened[move] = values.softened[row];
      mixed[move] = values.mixed[row];
      moved[move++] = feature;
    };
    for (let feature = 0; feature < features.length; feature++) add(feature, 0);
    for (const column of columns) for (const { feature, bits } of readers[column]) add(feature, states[feature] ^ bits);
    return { features: moved, ends: gather(counts, ends), ranks, softened, mixed };
  });
}

/** For each column of the matrix, the features that depend on it. */
function readersOfColumns(features: readonly Feature[], width: number) {
  const readers = Array.from({ length: width }, (): { feature: number; bits: number }[] => []);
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
  const axisOf = new Int32Array(featureCount).fill(-1);
  for (const [axis, feature] of chosen.entries()) axisOf[feature] = axis;
  return (moves: Moves): Route => new Route({ axisOf, weights }, moves.features, moves[form], moves.ends);
}
