/** The numeric features that a learned distance is built from: the ranks of numbers, and an indicator for each category. */

import { argMax, concatenate, countEach, range } from '../../core/arrays.js';
import { groupBy } from '../../core/group.js';
import { checkLimit } from '../../core/limits.js';
import type { Column } from '../../core/table.js';
import { summariseColumns } from '../../kernels/columns.js';
import { applyScale, fitScale, type Scale, undoScale } from '../scale.js';
import { MOST_INDICATORS } from '../steps/rare-categories.js';
import type { RowMajor } from '../steps/step.js';

/** The value is multiplied by `weight`. */
export type Feature = { column: number; weight: number } & ({ scale: Scale } | { code: number });

/** Two rows of different categories differ in two indicators, which at this height puts them 1 apart. */
const INDICATOR_HEIGHT = Math.SQRT1_2;

/** This many rows, which are in random order, give a rank or a category's share to within about 0.02. */
const SAMPLED_ROWS = 1000;

/** `levels` has each column's number of codes, or 0 if it is numeric. Of very many categories, only the common ones count. */
export function fitFeatures(training: RowMajor, levels: Int32Array): Feature[] {
  const { width, values } = training;
  const [{ low, high }] = summariseColumns(training);
  const rows = Math.min(training.rows, SAMPLED_ROWS);
  return Array.from(levels).flatMap((count, column): Feature[] => {
    const own = new Float64Array(rows);
    for (let row = 0; row < rows; row++) own[row] = values[row * width + column];
    // With the extremes of all rows among the ranked values, a long tail cannot reach far past 0 or 1.
    if (count === 0)
      return [
        { column, weight: 1, scale: fitScale(concatenate([own, Float64Array.of(low[column], high[column])]), 'rank') },
      ];
    if (count <= 2) return [{ column, weight: 1, code: count - 1 }];
    const fewest = count > MOST_INDICATORS ? rows / MOST_INDICATORS : 0;
    const sizes = countEach(own, count);
    const common = range(count).filter((code) => sizes[code] >= fewest);
    return Array.from(common, (code) => ({ column, weight: INDICATOR_HEIGHT, code }));
  });
}

/** Rows are taken in blocks that stay in the cache while each feature's loop runs over them. */
const BLOCK_ROWS = 64;

export function readFeatures(features: readonly Feature[], source: RowMajor): RowMajor {
  const { rows } = source;
  const width = features.length;
  checkLimit('values', rows * width, 'values once each category has a column for distance=learned');
  const values = new Float64Array(rows * width);
  for (let first = 0; first < rows; first += BLOCK_ROWS) {
    const end = Math.min(rows, first + BLOCK_ROWS);
    for (let place = 0; place < width; place++) {
      const feature = features[place];
      const { column, weight } = feature;
      const [scale, code] = 'scale' in feature ? [feature.scale, -1] : [undefined, feature.code];
      for (let row = first; row < end; row++) {
        const value = source.values[row * source.width + column];
        values[row * width + place] = weight * (scale ? applyScale(scale, value) : Number(value === code));
      }
    }
  }
  return { rows, width, values };
}

export function nameFeature(feature: Feature, columns: readonly Column[]): string {
  const column = columns[feature.column];
  return 'code' in feature && column.type === 'nominal'
    ? `${column.name}=${column.categories[feature.code]}`
    : column.name;
}

/** The row whose features are nearest to `point`, with NaN in a column that they do not determine. */
export function restoreRow(features: readonly Feature[], levels: Int32Array, point: ArrayLike<number>): Float64Array {
  const row = new Float64Array(levels.length).fill(Number.NaN);
  const read = features.map((feature, place) => ({ ...feature, value: point[place] / feature.weight }));
  for (const [column, own] of groupBy(read, (feature) => feature.column)) {
    const highest = own[argMax(own.map(({ value }) => value))];
    if ('scale' in highest) row[column] = undoScale(highest.scale, highest.value);
    else if (highest.value >= 1 - own.reduce((total, { value }) => total + value, 0)) row[column] = highest.code;
    // The categories without an indicator are the likeliest, which names one only if there is just one.
    else if (own.length === levels[column] - 1)
      row[column] = range(levels[column]).findIndex((code) => !own.some((one) => 'code' in one && one.code === code));
  }
  return row;
}
