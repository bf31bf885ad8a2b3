import { CellPool } from '../../affinity/pool.js';
import { concatenate, countEach, gather, positionsOfEach, range } from '../../core/arrays.js';
import { type LabelledMatrix, selectMatrix } from '../../core/matrix.js';
import { defineClassifier } from '../../estimators/classifier.js';
import { type LabelledCells, labelledCells, nearestCellVote, votersParam } from '../nearest-cells.js';
import { AINET_CITATION, growNetwork, networkParams, suppressionThresholdFor } from './ainet-network.js';

/**
 * Suppression spaces the cells of a rare class as closely as those of a common one. So a cell stays only if most rows
 * that it is nearest to are of its class, or if no cell of its class does better. Those rows are its votes.
 */
function withoutCrossReactiveCells(cells: LabelledCells, training: LabelledMatrix): LabelledCells {
  const nearest = CellPool.of(cells, cells.distance).nearestToEach(training).cells;
  const recognised = countEach(nearest, cells.rows);
  const own = countEach(
    nearest.filter((cell, row) => cells.labels[cell] === training.labels[row]),
    cells.rows,
  );
  const margins = own.map((count, cell) => 2 * count - recognised[cell]);
  const best = new Float64Array(cells.classCount).fill(-Infinity);
  for (const [cell, label] of cells.labels.entries()) best[label] = Math.max(best[label], margins[cell]);
  const kept = range(cells.rows).filter((cell) => margins[cell] > 0 || margins[cell] === best[cells.labels[cell]]);
  const votes = gather(own, kept).map((count) => Math.max(1, count));
  const values = gather(cells.values, kept, cells.width);
  return { ...cells, rows: kept.length, values, labels: gather(cells.labels, kept), votes };
}

export const ainet = defineClassifier({
  name: 'ainet',
  summary: 'An immune network for each class: clones move towards the rows, and similar cells suppress each other.',
  citation: AINET_CITATION,
  params: { ...networkParams, k: { ...votersParam(1), tune: [1, 3, 7] } },
  space: { scale: 'minmax', nominal: 'codes' },
  fit(training, params, random) {
    const suppression = suppressionThresholdFor(training, params);
    const networks = positionsOfEach(training.labels, training.classCount).map((rows, label) =>
      growNetwork(selectMatrix(training, rows), suppression, params, random.fork(label)),
    );
    const values = concatenate(networks.map((network) => network.values));
    const labels = concatenate(networks.map(({ size }, label) => new Int32Array(size).fill(label)));
    return withoutCrossReactiveCells(labelledCells(training, values, labels, params), training);
  },
  ...nearestCellVote,
});
