import { range } from '../../../core/arrays.js';
import type { FeatureMatrix, LabelledMatrix, TrainingMatrix } from '../../../core/matrix.js';
import { inPieces } from '../../../core/pieces.js';
import type { Random } from '../../../core/random.js';
import { countUnits, foldSplits } from '../../../evaluation/splits.js';
import { classPriors } from '../../baseline/class-scores.js';
import type { BoostingParams } from './boosting.js';
import { type CopyMemory, copyRecaller, fitCopyMemory } from './copies.js';
import { type Discriminant, discriminantLogits, fitDiscriminant } from './discriminant.js';
import { type Feature, fitFeatures, scaleFeatures } from './features.js';
import { fitKernelRidge, type KernelRidge, kernelRidgeVotes, type NicheVisitor } from './kernel-ridge.js';
import { divideIntoNiches, type TreePoints } from './partition-tree.js';
import { fitRuleEnsemble } from './rule-ensemble.js';
import { type Rules, ruleLogits } from './rules.js';
import { fitSpaces, KERNELS, project, type SpaceName, type Spaces } from './spaces.js';
import { fitStacking, probabilities, type Stacking } from './stacking.js';

interface EnsembleParams extends BoostingParams {
  memory: SpaceName | 'both' | 'none';
  nicheSize: number;
}

/** What the classifier learns. */
export interface Ensemble {
  /** The training rows, on which the memory cells are centred, and where they lie in each space. */
  trainingRows: { rows: number; values: Float32Array; labels: Int32Array; points: Record<SpaceName, TreePoints> };
  /** The columns of the feature matrix. */
  width: number;
  features: Feature[];
  rules: Rules;
  spaces: Spaces;
  discriminant: Discriminant;
  memory: (KernelRidge & { space: SpaceName })[];
  stacking: Stacking;
  copies?: CopyMemory;
}

const FOLDS = 5;
const NO_FEATURES = { features: new Int32Array(), weights: new Float64Array() };
const NO_POINTS = { rows: 0, width: 0, values: new Float32Array() };
const NO_ROWS = { ...NO_POINTS, labels: new Int32Array(), points: { axial: NO_POINTS, oblique: NO_POINTS } };

/** `heldOut` has the probabilities of each training row from models that were fitted without it and its group. */
export function fitEnsemble(
  given: LabelledMatrix & Partial<TrainingMatrix>,
  params: EnsembleParams,
  random: Random,
): { ensemble: Ensemble; heldOut: Float64Array } {
  // A single group can hold nothing out.
  const training = countUnits(given) > 1 ? given : { ...given, groups: undefined };
  const { rows, width, values, labels, groups } = training;
  const shares = classPriors(training);
  const { features, scaled } = fitFeatures(training);

  const ranks = scaled.map((values) => values.ranks);
  const splits = foldSplits({ rows, labels, groups }, Math.min(FOLDS, params.cells), random.fork('folds'));
  const boosted = fitRuleEnsemble(ranks, training, splits, shares, params, random.fork('selection'));

  const spaces = fitSpaces(features, scaled, training, boosted.relevance);
  const points = project(spaces, scaled, rows);
  const kernels = KERNELS.filter(({ space }) => params.memory === 'both' || params.memory === space);
  const partitions = inPieces(training, kernels.length, (at) =>
    divideIntoNiches(points[kernels[at].space], params.nicheSize, random.fork('niches', at)),
  );
  const memory = kernels.map((kernel, at) => {
    const located = { points: points[kernel.space], labels, shares, groups, sharing: training.sharing };
    return fitKernelRidge(located, kernel, partitions[at], random.fork('penalty', at));
  });

  const hasMemory = memory.length > 0;
  const linear = fitDiscriminant(scaled, hasMemory ? spaces.axial : NO_FEATURES, training, splits);

  const outputs = [boosted, linear, ...memory].map((fit) => fit.heldOut);
  const stacking = fitStacking(outputs, labels, shares, random.fork('stacking'));
  const heldOut = probabilities(stacking, outputs);
  const plainColumns = range(width).filter((column) => !given.columns?.[column].fromLabels);
  const ensemble = {
    trainingRows: hasMemory ? { rows, values: new Float32Array(values), labels, points } : NO_ROWS,
    width,
    features,
    rules: boosted.rules,
    spaces,
    discriminant: linear.discriminant,
    memory: memory.map(({ ridge }, at) => ({ ...ridge, space: kernels[at].space })),
    stacking,
    copies: hasMemory ? fitCopyMemory(training, plainColumns, heldOut) : undefined,
  };
  return { ensemble, heldOut };
}

/** Rows as features, as their ranks for the rules, and as points for the kernel models. */
export function transformRows({ features, spaces }: Ensemble, rows: FeatureMatrix) {
  const scaled = scaleFeatures(features, rows);
  return { scaled, ranks: scaled.map((values) => values.ranks), points: project(spaces, scaled, rows.rows) };
}

/** An explanation passes in the rows that it has transformed, and is shown the memory cells' responses. */
export function ensembleScorer(ensemble: Ensemble) {
  const { trainingRows, rules, discriminant, memory, stacking, copies } = ensemble;
  const recallCopies = copies && copyRecaller(copies);
  const classCount = stacking.shares.length;
  return (rows: FeatureMatrix, transformed = transformRows(ensemble, rows), visit?: NicheVisitor): Float64Array => {
    const { scaled, ranks, points } = transformed;
    const every = range(rows.rows);
    const scores = probabilities(stacking, [
      ruleLogits(rules, ranks, every),
      discriminantLogits(discriminant, scaled, every),
      ...memory.map((ridge) =>
        kernelRidgeVotes(ridge, trainingRows.points[ridge.space], points[ridge.space], classCount, visit),
      ),
    ]);
    recallCopies?.(rows, scores);
    return scores;
  };
}
