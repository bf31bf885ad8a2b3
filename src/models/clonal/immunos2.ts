import { searchedDistanceParam } from '../../affinity/space.js';
import { argMax, countEach, positionsOfEach } from '../../core/arrays.js';
import { real } from '../../core/params.js';
import type { Shapes } from '../../core/shapes.js';
import { defineClassifier } from '../classifier.js';
import { cellGroups, groupAvidity, IMMUNOS_CITATION } from './immunos-avidity.js';

/** The mean of each numeric column among these rows, and the commonest value of each nominal one. */
function exemplar({ width, values, levels }: Shapes, rows: Int32Array): Float64Array {
  const centre = new Float64Array(width);
  for (let place = 0; place < rows.length; place++) {
    for (let column = 0, at = rows[place] * width; column < width; column++) centre[column] += values[at++];
  }
  return centre.map((total, column) => {
    if (levels[column] === 0) return total / rows.length;
    const codes = rows.map((row) => values[row * width + column]);
    return argMax(countEach(codes, levels[column]));
  });
}

export const immunos2 = defineClassifier({
  name: 'immunos2',
  summary: 'Each class is one cell at the centre of its rows, and the nearest cell wins.',
  citation: IMMUNOS_CITATION,
  params: {
    sizeExponent: real({
      summary: "a class's avidity is multiplied by its number of rows to this power",
      default: 0,
      min: 0,
      max: 1,
      tune: [0, 0.1, 0.3, 1],
    }),
    distance: searchedDistanceParam,
  },
  space: { scale: 'minmax', nominal: 'codes' },
  fit(training, { sizeExponent, distance }) {
    const classes = positionsOfEach(training.labels, training.classCount);
    const centres = classes.map((rows) => exemplar(training, rows));
    const weights = classes.map((rows) => rows.length ** sizeExponent);
    return cellGroups(training, centres, distance, weights);
  },
  ...groupAvidity,
});
