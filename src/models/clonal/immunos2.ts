import { searchedDistanceParam } from '../../affinity/space.js';
import { positionsOfEach } from '../../core/arrays.js';
import { real } from '../../core/params.js';
import type { Shapes } from '../../core/shapes.js';
import { defineClassifier } from '../classifier.js';
import { cellGroups, groupAvidity, IMMUNOS_CITATION } from './immunos-avidity.js';

/** The mean of these rows. For a nominal column, which is one-hot, that is the share of each category. */
function exemplar({ width, values }: Shapes, rows: Int32Array): Float64Array {
  const centre = new Float64Array(width);
  for (let place = 0; place < rows.length; place++) {
    for (let column = 0, at = rows[place] * width; column < width; column++) centre[column] += values[at++];
  }
  return centre.map((total) => total / rows.length);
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
  space: { scale: 'minmax', nominal: 'one-hot' },
  fit(training, { sizeExponent, distance }) {
    const classes = positionsOfEach(training.labels, training.classCount);
    const centres = classes.map((rows) => exemplar(training, rows));
    const weights = classes.map((rows) => rows.length ** sizeExponent);
    return cellGroups(training, centres, distance, weights);
  },
  ...groupAvidity,
});
