/** `aisbench/parts`: what the built-in cell models are made of. Like `aisbench/models`, it needs no Node built-in. */

export { type Brood, boxMutation, withBrood } from '../affinity/brood.js';
export { defineMutation, type Mutation, type TunableMutation } from '../affinity/mutation.js';
export { CellPool, type Neighbour } from '../affinity/pool.js';
export { type Distance, distanceParam, type Points, Space } from '../affinity/space.js';
export { Random } from '../core/random.js';
export { airs2With } from './clonal/airs2.js';
export { clonalgWith } from './clonal/clonalg.js';
export { type LabelledCells, labelledCells, nearestCellVote, votersParam } from './nearest-cells.js';
