/** Maps points and effects from the feature matrix back to the user's own columns and units. */

import { positionsOfEach } from '../core/arrays.js';
import type { Cells, ColumnEffects } from '../core/definitions.js';
import type { Column } from '../core/table.js';
import { type Preprocessing, toRawCell } from './preprocessing.js';
import { learnedSpaceOf, leaveLearnedSpace } from './steps/learned-distance.js';
import { encodesAnyPair } from './steps/target-encoding.js';

/** A row of the feature matrix as a raw row. NaN stays NaN. Of a category's indicators, the highest wins. */
function toRawRow(preprocessing: Preprocessing, columns: readonly Column[], point: ArrayLike<number>): Float64Array {
  const raw = new Float64Array(columns.length).fill(Number.NaN);
  const highest = new Float64Array(columns.length);
  for (let place = 0; place < point.length; place++) {
    if (Number.isNaN(point[place])) continue;
    const { column, value } = toRawCell(preprocessing, { column: place, value: point[place] });
    const isIndicator = columns[column].type === 'nominal' && preprocessing.levels[place] === 0;
    if (Number.isNaN(value) || (isIndicator && point[place] <= highest[column])) continue;
    raw[column] = value;
    highest[column] = point[place];
  }
  return raw;
}

/** A cell's centre as a raw row, with NaN in the columns that it ignores. */
export function toRawCentre(
  preprocessing: Preprocessing,
  columns: readonly Column[],
  { centres }: Cells,
  cell: number,
): Float64Array {
  const width = preprocessing.levels.length;
  const point = Array.from({ length: width }, (_, column) => centres[cell * width + column]);
  // A learned space is the last step, and mixes columns, so it is undone for the whole point at once.
  const space = learnedSpaceOf(preprocessing);
  return space
    ? toRawRow({ ...preprocessing, levels: space.levels }, columns, leaveLearnedSpace(space, point))
    : toRawRow(preprocessing, columns, point);
}

/** The raw column that each column of the matrix comes from, before any learned space mixes them. */
function sourcesOf(preprocessing: Preprocessing): Int32Array {
  const { levels } = learnedSpaceOf(preprocessing) ?? preprocessing;
  return levels.map((_, column) => toRawCell(preprocessing, { column, value: 0 }).column);
}

/** The raw columns that no step drops. */
export const keptColumns = (preprocessing: Preprocessing): Set<number> => new Set(sourcesOf(preprocessing));

/** For each of `count` raw columns, the columns of the matrix that it becomes, unless a step combines columns. */
export function columnsMadeFrom(preprocessing: Preprocessing, count: number): Int32Array[] | undefined {
  if (learnedSpaceOf(preprocessing) || encodesAnyPair(preprocessing.steps)) return undefined;
  return positionsOfEach(sourcesOf(preprocessing), count);
}

/** A raw column's effect is the sum over all that it became. Only a column with an effect gets an expected value. */
export function toRawEffects(
  preprocessing: Preprocessing,
  columns: readonly Column[],
  own: ColumnEffects,
): ColumnEffects {
  const sources = sourcesOf(preprocessing);
  const width = sources.length;
  const rows = own.effects.length / width;
  const effects = new Float64Array(rows * columns.length);
  const expected = new Float64Array(effects.length);
  for (let row = 0, start = 0; row < rows; row++, start += columns.length) {
    for (let place = 0; place < width; place++) effects[start + sources[place]] += own.effects[row * width + place];
    const point = own.expected
      .subarray(row * width, (row + 1) * width)
      .map((value, place) => (effects[start + sources[place]] > 0 ? value : Number.NaN));
    expected.set(toRawRow(preprocessing, columns, point), start);
  }
  return { effects, expected };
}
