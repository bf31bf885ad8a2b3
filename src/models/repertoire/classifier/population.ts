import { range } from '../../../core/arrays.js';
import type { FeatureMatrix, LabelledMatrix } from '../../../core/matrix.js';
import { inPieces } from '../../../core/pieces.js';
import type { Random } from '../../../core/random.js';
import { countUnits } from '../../../evaluation/splits.js';
import { classPriors } from '../../baseline/class-scores.js';
import { type DegenerateCells, degenerateLogits } from './degenerate-cells.js';
import { fitKernelRidge, type KernelRidge, kernelRidgeVotes } from './kernel-ridge.js';
import { fitLenses, type Lens, viewRows } from './lenses.js';
import { fitSpaces, LINEAGES, locate, type SpaceName, type Spaces } from './lineages.js';
import type { MaturationParams } from './maturation.js';
import { divideIntoNiches, type TreePoints } from './partition-tree.js';
import { selectCells } from './selection.js';
import { fitStacking, probabilities, type ReadOuts, type Stacking } from './stacking.js';

interface PopulationParams extends MaturationParams {
  memory: SpaceName | 'both' | 'none';
  nicheSize: number;
}

export interface Population {
  /** The training rows, on which the memory cells are centred, and where they lie in each space. */
  antigens: { rows: number; values: Float32Array; labels: Int32Array; points: Record<SpaceName, TreePoints> };
  /** Of the rows' shapes. */
  width: number;
  lenses: Lens[];
  degenerate: DegenerateCells;
  spaces: Spaces;
  memory: (KernelRidge & { space: SpaceName })[];
  consensus: Stacking;
}

const NO_POINTS = { rows: 0, width: 0, values: new Float32Array() };
const NO_ANTIGENS = { ...NO_POINTS, labels: new Int32Array(), points: { axial: NO_POINTS, oblique: NO_POINTS } };

/** `heldOut` has the answers for each training row from cells that were fitted without it and its group. */
export function raisePopulation(
  given: LabelledMatrix,
  params: PopulationParams,
  random: Random,
): { population: Population; heldOut: ReadOuts } {
  // A single group can hold nothing out.
  const training = countUnits(given) > 1 ? given : { ...given, groups: undefined };
  const { rows, width, values, labels, groups } = training;
  const shares = classPriors(training);
  const { lenses, views } = fitLenses(training);

  const ranks = views.map((view) => view.ranks);
  const selected = selectCells(ranks, training, shares, params, random.fork('selection'));

  const spaces = fitSpaces(lenses, views, training, selected.relevance);
  const points = locate(spaces, views, rows);
  const lineages = LINEAGES.filter(({ space }) => params.memory === 'both' || params.memory === space);
  const partitions = inPieces(lineages.length, (at) =>
    divideIntoNiches(points[lineages[at].space], params.nicheSize, random.fork('niches', at)),
  );
  const memory = lineages.map((lineage, at) => {
    const located = { points: points[lineage.space], labels, shares, groups };
    return fitKernelRidge(located, lineage, partitions[at], random.fork('penalty', at));
  });

  const heldOut = [selected, ...memory].map((fit) => fit.heldOut);
  const population = {
    antigens: memory.length > 0 ? { rows, values: new Float32Array(values), labels, points } : NO_ANTIGENS,
    width,
    lenses,
    degenerate: selected.cells,
    spaces,
    memory: memory.map(({ ridge }, at) => ({ ...ridge, space: lineages[at].space })),
    consensus: fitStacking(heldOut, labels, shares, random.fork('stacking')),
  };
  return { population, heldOut };
}

/** Rows as the degenerate cells see them, and as points in the memory cells' spaces. */
export function perceive({ lenses, spaces }: Population, rows: FeatureMatrix) {
  const views = viewRows(lenses, rows);
  return { ranks: views.map((view) => view.ranks), points: locate(spaces, views, rows.rows) };
}

export function populationScorer(population: Population): (rows: FeatureMatrix) => Float64Array {
  const { antigens, degenerate, memory, consensus } = population;
  const classCount = consensus.shares.length;
  return (rows) => {
    const { ranks, points } = perceive(population, rows);
    return probabilities(consensus, [
      degenerateLogits(degenerate, ranks, range(rows.rows)),
      ...memory.map((ridge) => kernelRidgeVotes(ridge, antigens.points[ridge.space], points[ridge.space], classCount)),
    ]);
  };
}
