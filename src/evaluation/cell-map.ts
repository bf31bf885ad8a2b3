import { addScaled, dot, range } from '../core/arrays.js';
import type { Cells } from '../core/definitions.js';
import type { FeatureMatrix } from '../core/matrix.js';
import type { Random } from '../core/random.js';
import type { CellMap } from '../core/study.js';
import { summariseColumns } from '../kernels/columns.js';

/** Rows and cells drawn in one map. */
export const MAPPED_POINTS = 300;
const POWER_STEPS = 40;

/** Projects rows and a sample of the cells onto the rows' first two principal components, or their own two columns. */
export function mapCells(rows: FeatureMatrix, labels: Int32Array, cells: Cells, random: Random): CellMap {
  const { width } = rows;
  const centre = summariseColumns(rows)[0].means;
  // A missing value, or a feature that a cell does not see, counts as average.
  const centred = (values: ArrayLike<number>, row: number) =>
    centre.map((mid, column) => values[row * width + column] - mid || 0);
  const points = Array.from({ length: rows.rows }, (_, row) => centred(rows.values, row));
  const isFlat = width <= 2;
  const axes = isFlat
    ? [0, 1].map((axis) => centre.map((_, column) => Number(column === axis)))
    : principalAxes(points, random);
  const place = (point: Float64Array) => {
    const [x, y] = axes.map((axis) => round(dot(point, axis) + (isFlat ? dot(centre, axis) : 0)));
    return { x, y };
  };
  return {
    axes: isFlat ? [rows.names[0], rows.names[1] ?? ''] : ['First principal component', 'Second principal component'],
    isProjection: !isFlat,
    rows: points.map((point, row) => ({ ...place(point), label: labels[row] })),
    cells: Array.from(random.sample(cells.count, MAPPED_POINTS), (cell) => ({
      ...place(centred(cells.centres, cell)),
      ...(cells.labels && { label: cells.labels[cell] }),
      ...(cells.radii && { radius: round(cells.radii[cell]) }),
    })),
  };
}

const round = (value: number): number => Number(value.toPrecision(4));

/** Power iteration, each axis kept at right angles to the one before. */
function principalAxes(points: readonly Float64Array[], random: Random): Float64Array[] {
  const axes: Float64Array[] = [];
  for (const _ of range(2)) {
    let axis = points[0].map(() => random.gaussian());
    for (let step = 0; step < POWER_STEPS; step++) {
      const next = new Float64Array(axis.length);
      for (const point of points) addScaled(next, point, dot(point, axis));
      for (const earlier of axes) addScaled(next, earlier, -dot(next, earlier));
      const length = Math.sqrt(dot(next, next)) || 1;
      axis = next.map((value) => value / length);
    }
    axes.push(axis);
  }
  return axes;
}
