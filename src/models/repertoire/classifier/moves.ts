/** Turns a path between two rows into the changes that it makes to the features. */
import { range } from '../../../core/arrays.js';
import type { Paths } from '../../../core/definitions.js';
import { type Feature, type ScaledValues, scaleCrossedFeatures, scaleFeatures } from './features.js';

/** Each move gives one feature a new value, on each scale. The first point takes one move for each feature, in order. */
export interface Moves extends ScaledValues {
  features: Int32Array;
  /** For each point of the path, how many moves lead to it. */
  ends: Int32Array;
}

/** A feature's state has a bit for each of its two inputs that is the row's. Only a contrast's inputs change apart. */
const [FIRST, SECOND, BOTH] = [1, 2, 3];

export function movesOf(features: readonly Feature[], { baselines, rows, steps }: Paths): Moves[] {
  const [from, to] = [baselines, rows].map((matrix) => scaleFeatures(features, matrix));
  const scaled = [from, scaleCrossedFeatures(features, to, from), scaleCrossedFeatures(features, from, to), to];
  const readers = readersOfColumns(features, rows.width);
  return steps.map((own, row) => {
    const states = new Int32Array(features.length);
    // Each move is a feature and its state, as 4 * feature + state.
    const codes = Array.from(range(features.length), (feature) => 4 * feature);
    const ends = new Int32Array(own.length + 1).fill(codes.length);
    for (let step = 0; step < own.length; step++) {
      for (const column of own[step]) {
        for (const { feature, bits } of readers[column]) {
          states[feature] ^= bits;
          codes.push(4 * feature + states[feature]);
        }
      }
      ends[step + 1] = codes.length;
    }
    const [ranks, softened, mixed] = [0, 1, 2].map(() => new Float32Array(codes.length));
    const moved = new Int32Array(codes.length);
    for (let move = 0; move < codes.length; move++) {
      moved[move] = codes[move] >> 2;
      const values = scaled[codes[move] & BOTH][moved[move]];
      ranks[move] = values.ranks[row];
      softened[move] = values.softened[row];
      mixed[move] = values.mixed[row];
    }
    return { features: moved, ends, ranks, softened, mixed };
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

/** A path through some of the features, which are numbered by their place among those. */
export interface Route {
  axes: Int32Array;
  /** Each move's new coordinate, and how far that is from the last. */
  values: Float32Array;
  changes: Float64Array;
  ends: Int32Array;
}

/** Gives the route of any moves through the chosen features, each multiplied by its weight. */
export function router(chosen: Int32Array, weights: ArrayLike<number>, featureCount: number, form: keyof ScaledValues) {
  const axisOf = new Int32Array(featureCount).fill(-1);
  for (const [axis, feature] of chosen.entries()) axisOf[feature] = axis;
  return (moves: Moves): Route => {
    const { features, [form]: scaled } = moves;
    const { length } = features;
    const [axes, values, changes] = [new Int32Array(length), new Float32Array(length), new Float64Array(length)];
    const ends = new Int32Array(moves.ends.length);
    const point = new Float32Array(chosen.length);
    for (let step = 0, move = 0, kept = 0; step < ends.length; step++) {
      for (; move < moves.ends[step]; move++) {
        const axis = axisOf[features[move]];
        if (axis < 0) continue;
        axes[kept] = axis;
        values[kept] = scaled[move] * weights[axis];
        changes[kept] = values[kept] - point[axis];
        point[axis] = values[kept++];
      }
      ends[step] = kept;
    }
    return { axes, values, changes, ends };
  };
}

/** The dot product of `weights` with each point of a route. */
export function productsAlong({ axes, changes, ends }: Route, weights: ArrayLike<number>): Float64Array {
  const totals = new Float64Array(ends.length);
  for (let step = 0, move = 0, total = 0; step < ends.length; step++) {
    for (const end = ends[step]; move < end; move++) total += changes[move] * weights[axes[move]];
    totals[step] = total;
  }
  return totals;
}
