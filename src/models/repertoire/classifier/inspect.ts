/** The model's cells as users see them: the rules first, then one memory cell for each training row. */
import { argMax, concatenate, range } from '../../../core/arrays.js';
import { undoScale } from '../../../preprocess/scale.js';
import type { Ensemble } from './ensemble.js';
import type { Feature } from './features.js';
import { countRules } from './rules.js';

/** A rule's label is the class that it helps most. */
export function listCells({ rules, trainingRows, features, width, stacking }: Ensemble) {
  const { conditions, weights } = rules;
  const count = countRules(rules);
  const centres = new Float32Array((count + trainingRows.rows) * width).fill(Number.NaN, 0, count * width);
  centres.set(trainingRows.values, count * width);
  const labels = range(count).map((cell) => {
    const centre = centres.subarray(cell * width, (cell + 1) * width);
    for (let at = conditions.starts[cell]; at < conditions.starts[cell + 1]; at++) {
      placeThreshold(centre, features, conditions.features[at], conditions.centres[at]);
    }
    return argMax(stacking.shares.map((_, label) => weights[label * count + cell]));
  });
  return { count: count + trainingRows.rows, centres, labels: concatenate([labels, trainingRows.labels]) };
}

/** Writes a threshold in its column. One on a contrast is split evenly between two columns; one on a gap is left out. */
function placeThreshold(centre: Float32Array, features: readonly Feature[], feature: number, rank: number): void {
  const { source } = features[feature];
  const value = undoScale(features[feature].rank, rank);
  if (source.kind === 'value') centre[source.column] = value;
  else if (source.kind === 'contrast') {
    const half = (value - (1 - source.sign) / 2) / 2;
    placeThreshold(centre, features, source.first, 0.5 + half);
    placeThreshold(centre, features, source.second, 0.5 - source.sign * half);
  }
}
