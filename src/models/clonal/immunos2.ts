import { searchedDistanceParam } from '../../affinity/space.js';
import { countEach } from '../../core/arrays.js';
import { real } from '../../core/params.js';
import { defineClassifier } from '../../estimators/classifier.js';
import { summariseColumns } from '../../kernels/columns.js';
import { cellGroups, groupAvidity, IMMUNOS_CITATION } from './immunos-avidity.js';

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
      tune: '0..1',
    }),
    distance: searchedDistanceParam,
  },
  space: { scale: 'minmax', nominal: 'one-hot' },
  ignoresRowOrder: true,
  fit(training, { sizeExponent, distance }) {
    // In a nominal column, which is one-hot, the mean is the share of each category.
    const centres = summariseColumns(training, training.labels, training.classCount).map(({ means }) => means);
    const weights = Array.from(countEach(training.labels, training.classCount), (rows) => rows ** sizeExponent);
    return cellGroups(training, centres, distance, weights);
  },
  ...groupAvidity,
});
