import { concatenate, countEach, gather, positionsOfEach, range } from '../../core/arrays.js';
import { selectShapes } from '../../core/shapes.js';
import { defineClassifier } from '../classifier.js';
import { labelledCells, nearestCellVote, votersParam } from '../nearest-cells.js';
import { AINET_CITATION, AINET_SPACE, growNetwork, networkParams, suppressionThresholdFor } from './ainet-network.js';

export const ainet = defineClassifier({
  name: 'ainet',
  summary: 'An immune network for each class: clones move towards the rows, and similar cells suppress each other.',
  citation: AINET_CITATION,
  params: { ...networkParams, k: { ...votersParam(1), tune: [1, 3, 7] } },
  space: AINET_SPACE,
  fit(training, params, random) {
    const suppression = suppressionThresholdFor(training, params);
    const networks = positionsOfEach(training.labels, training.classCount).map((rows, label) => {
      const antigens = selectShapes(training, rows);
      const network = growNetwork(antigens, suppression, params, random.fork(label));
      const recognised = countEach(network.nearestToEach(antigens).cells, network.size);
      const kept = range(network.size).filter((cell) => recognised[cell] > 0);
      return { values: gather(network.values, kept, training.width), votes: gather(recognised, kept) };
    });
    const values = concatenate(networks.map((network) => network.values));
    const labels = concatenate(networks.map(({ votes }, label) => votes.map(() => label)));
    return {
      ...labelledCells(training, values, labels, params),
      votes: concatenate(networks.map(({ votes }) => votes)),
    };
  },
  ...nearestCellVote,
});
