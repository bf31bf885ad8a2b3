/** How much each feature matters to the class: its Gini importance in a small random forest (Breiman, 2001). */

import { clamp, range, sum } from '../../core/arrays.js';
import type { FeatureMatrix, LabelledMatrix } from '../../core/matrix.js';
import type { Random } from '../../core/random.js';
import { withScratch } from '../../kernels/heap.js';
import { TreeGrower } from '../../kernels/trees/decision-tree.js';
import type { RankedColumn } from '../../kernels/trees/ranked-column.js';

const TREES = 10;
const MOST_ROWS_IN_A_TREE = 1000;
/** Splits of very few rows are mostly chance, and would credit irrelevant features. */
const FEWEST_ROWS_IN_A_LEAF = 5;

const MOST_STEPS = 32;

/** The features are already ranks or indicators from 0 to 1, so equal steps can stand in for a sort. */
function rankInSteps({ rows, width, values }: FeatureMatrix, column: number): RankedColumn {
  const steps = Math.min(MOST_STEPS, rows - 1);
  const ranks = new Int32Array(rows);
  for (let row = 0; row < rows; row++) ranks[row] = steps * clamp(values[row * width + column], 0, 1);
  return { distinct: Float64Array.from(range(steps + 1)), ranks };
}

/** The importances in one forest for each of the `samples`, which are rows of `training`. */
export function giniImportances(
  training: LabelledMatrix,
  samples: readonly Int32Array[],
  random: Random,
): Float64Array[] {
  return withScratch(() => {
    const grower = new TreeGrower(
      training,
      {
        // Twice a forest's usual number, so that fewer nodes are offered only irrelevant features.
        featuresPerSplit: Math.ceil(2 * Math.sqrt(training.width)),
        minLeaf: FEWEST_ROWS_IN_A_LEAF,
        maxDepth: training.rows,
      },
      rankInSteps,
    );
    const copies = new Int32Array(training.rows);
    return samples.map((sample) => {
      grower.importances.fill(0);
      for (let tree = 0; tree < TREES; tree++) {
        copies.fill(0);
        for (let drawn = Math.min(sample.length, MOST_ROWS_IN_A_TREE); drawn > 0; drawn--)
          copies[random.pick(sample)]++;
        grower.grow(copies, random);
      }
      // Rounding can leave a useless split a gain just below 0.
      return grower.importances.map((importance) => Math.max(0, importance));
    });
  });
}

/** The features after those that hold this share of the importance hardly move a distance, but cost as much time. */
const KEPT_IMPORTANCE = 0.99;

/** The most important features, best first and at least one, each with its importance as a share of the best one's. */
export function importantFeatures(importances: Float64Array): { places: Int32Array; shares: Float64Array } {
  const order = range(importances.length).sort((a, b) => importances[b] - importances[a] || a - b);
  const best = importances[order[0]];
  let count = 1;
  for (let left = KEPT_IMPORTANCE * sum(importances) - best; left > 0; count++) left -= importances[order[count]];
  const places = order.slice(0, count);
  return { places, shares: Float64Array.from(places, (place) => (best > 0 ? importances[place] / best : 1)) };
}
