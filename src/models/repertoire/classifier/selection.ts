/** Raises one family of degenerate cells for each inner fold, so that every row has a family that never saw it. */
import { argMax, clamp, mean, range, sum } from '../../../core/arrays.js';
import type { LabelledMatrix } from '../../../core/matrix.js';
import { inPieces } from '../../../core/pieces.js';
import type { Random } from '../../../core/random.js';
import { foldSplits } from '../../../evaluation/splits.js';
import { withScratch } from '../../../kernels/heap.js';
import { Residuals } from '../../../kernels/residuals.js';
import { type DegenerateCell, type DegenerateCells, degenerateLogits, gatherCells } from './degenerate-cells.js';
import { BROOD, growFamily, type MaturationParams } from './maturation.js';

export interface Selected {
  cells: DegenerateCells;
  /** Each training row's logits, from the family that left it out. */
  heldOut: Float32Array;
  /** How much each feature helped, 1 on average. */
  relevance: Float64Array;
}

const FAMILIES = 4;
/** A fall in the held-out rows' total log loss that luck would hardly give. */
const CONVINCING = 5;
/** Of a feature that no cell sees, beside an average one. */
const LEAST_GAIN = 0.1;

export function selectCells(
  ranks: readonly Float32Array[],
  { rows, labels, classCount, groups }: LabelledMatrix,
  shares: Float64Array,
  params: MaturationParams,
  random: Random,
): Selected {
  const splits = foldSplits({ rows, labels, groups }, FAMILIES, random);
  const familySize = Math.floor(params.cells / FAMILIES);
  const grown = withScratch(() => {
    const antigens = {
      residuals: new Residuals(ranks, labels, classCount),
      labels,
      shares,
      featureCount: ranks.length,
    };
    const own = { ...params, cells: ranks.length > 0 ? familySize : 0 };
    return inPieces(splits.length, (fold) =>
      withScratch(() => growFamily(antigens, splits[fold], own, random.fork(fold))),
    );
  });

  // One size for all families, since each one's best would flatter it on its own held-out rows.
  const lossAfter = (broods: number) => sum(grown.map(({ losses }) => losses[Math.min(broods, losses.length - 1)]));
  const broods = 1 + argMax(Array.from(range(Math.ceil(familySize / BROOD)), (brood) => -lossAfter(brood + 1)));
  const families = grown.map(({ cells }) => cells.slice(0, broods * BROOD));

  const heldOut = new Float32Array(rows * classCount);
  const logits = inPieces(splits.length, (fold) =>
    degenerateLogits(gatherCells([families[fold]], shares), ranks, splits[fold].test),
  );
  for (const [fold, { test }] of splits.entries()) {
    for (let at = 0; at < logits[fold].length; at++) {
      heldOut[test[Math.floor(at / classCount)] * classCount + (at % classCount)] = logits[fold][at];
    }
  }
  const conviction = clamp((lossAfter(0) - lossAfter(broods)) / CONVINCING, 0, 1);
  const relevance = relevanceOf(families.flat(), ranks.length, conviction);
  return { cells: gatherCells(families, shares), heldOut, relevance };
}

/** The root of each feature's part in the cells' affinity. All are equal without `conviction`, from 0 to 1. */
function relevanceOf(cells: readonly DegenerateCell[], featureCount: number, conviction: number): Float64Array {
  const gains = new Float64Array(featureCount);
  for (const { genes } of cells) for (const { feature, gain } of genes) gains[feature] += gain;
  const usual = mean(gains) || 1;
  const relevance = gains.map((gain) => (gain / usual + LEAST_GAIN) ** (conviction / 2));
  const average = mean(relevance);
  return relevance.map((own) => own / average);
}
