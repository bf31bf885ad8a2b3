import { CellPool } from '../affinity/pool.js';
import { concatenate, positionsOfEach, range } from '../core/arrays.js';
import { selectGrouping } from '../core/grouping.js';
import { checkLimit } from '../core/limits.js';
import { type FeatureMatrix, type LabelledMatrix, selectLabelledMatrix, selectMatrix } from '../core/matrix.js';
import type { Random } from '../core/random.js';
import { summariseColumns } from '../kernels/columns.js';

export const RESAMPLINGS = ['none', 'smote', 'undersample'] as const;
export type Resampling = (typeof RESAMPLINGS)[number];

const SMOTE_NEIGHBOURS = 5;

/** Gives every class the same number of training rows. The rows must come in random order, and leave in one. */
export function resample(training: LabelledMatrix, resampling: Resampling, random: Random): LabelledMatrix {
  if (resampling === 'none') return training;
  const classes = positionsOfEach(training.labels, training.classCount);
  const sizes = classes.map((rows) => rows.length);
  if (resampling === 'undersample') {
    return selectLabelledMatrix(
      training,
      random.shuffle(concatenate(classes.map((rows) => rows.subarray(0, Math.min(...sizes))))),
    );
  }
  const most = Math.max(...sizes);
  const rows = most * classes.length;
  checkResampledSize(sizes, training.width);
  const synthetic = classes.map((members) =>
    synthesise(selectMatrix(training, members), most - members.length, random),
  );
  const values = concatenate([training.values, ...synthetic]);
  const labels = concatenate([training.labels, ...sizes.map((size, label) => new Int32Array(most - size).fill(label))]);
  // A new row joins the group of the row that it was made from, so that no inner fold parts them.
  const parents = classes.map((members) =>
    range(most - members.length).map((child) => members[child % members.length]),
  );
  const grouping = selectGrouping(training, training.rows, concatenate([range(training.rows), ...parents]));
  return selectLabelledMatrix({ ...training, ...grouping, rows, values, labels }, random.shuffle(range(rows)));
}

export function checkResampledSize(classSizes: Int32Array | number[], width: number, target?: string): void {
  const classes = target === undefined ? 'the classes' : `the classes of "${target}"`;
  const rows = Math.max(...classSizes) * classSizes.length;
  checkLimit('values', rows * width, `values once SMOTE has evened out ${classes}`);
}

/**
 * SMOTE (Chawla et al. 2002): each new row lies on the line from a row to one of its five nearest neighbours of the
 * same class. A nominal column, or one with a gap, takes the value of the nearer end.
 */
function synthesise(members: FeatureMatrix, count: number, random: Random): Float64Array {
  const { rows, width, values, levels } = members;
  const made = new Float64Array(count * width);
  const points = count > 0 ? withoutGaps(members) : members;
  const pool = count > 0 ? CellPool.of(points, 'euclidean') : undefined;
  for (let row = 0; pool && row < Math.min(rows, count); row++) {
    const neighbours = pool.kNearest(SMOTE_NEIGHBOURS + 1, points.values, row).filter(({ cell }) => cell !== row);
    for (let child = row; child < count; child += rows) {
      const other = neighbours.length > 0 ? random.pick(neighbours).cell : row;
      const share = random.next();
      for (let column = 0; column < width; column++) {
        const [from, to] = [values[row * width + column], values[other * width + column]];
        const isWhole = levels[column] > 0 || Number.isNaN(from + to);
        made[child * width + column] = isWhole ? (share < 0.5 ? from : to) : from + share * (to - from);
      }
    }
  }
  return made;
}

/** A model may keep its gaps, but distances need values. */
function withoutGaps(members: FeatureMatrix): FeatureMatrix {
  const { width, values, levels } = members;
  if (!values.includes(Number.NaN)) return members;
  const [{ means }] = summariseColumns(members);
  const fills = means.map((mean, column) => (levels[column] > 0 ? levels[column] : mean));
  return { ...members, values: values.map((value, at) => (Number.isNaN(value) ? fills[at % width] : value)) };
}
