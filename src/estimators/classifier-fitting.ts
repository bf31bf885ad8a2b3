/** Fits an algorithm with one set of parameters: preprocessing, resampling, calibration and a decision threshold. */

import { countEach, gather, range } from '../core/arrays.js';
import type { ClassifierDefinition } from '../core/definitions.js';
import { selectGrouping } from '../core/grouping.js';
import type { LabelledMatrix, TrainingMatrix } from '../core/matrix.js';
import { labelMatrix } from '../core/matrix.js';
import type { Random } from '../core/random.js';
import { type LabelledFeatures, selectFeatures, type Target } from '../core/table.js';
import { calibrate, fitCalibration } from '../evaluation/calibration.js';
import { type ClassifySplit, classifyOutOfFold, splitRows } from '../evaluation/out-of-fold.js';
import { scoresOfClass } from '../evaluation/ranking.js';
import { allowsShortcuts, innerSplits, type Split } from '../evaluation/splits.js';
import { mccThreshold } from '../evaluation/thresholds.js';
import { innerFoldCount } from '../evaluation/tuning.js';
import { NORMS } from '../preprocess/distance/choose-space.js';
import { fitPreprocessing, type Preprocessed, stepParams } from '../preprocess/preprocessing.js';
import { resample } from '../preprocess/resample.js';
import { learnedSpaceOf, learnsDistance } from '../preprocess/steps/learned-distance.js';
import type { ClassifierParams } from './classifier-params.js';
import { type ClassifierSnapshot, FittedClassifier } from './fitted-classifier.js';

/** Scores of training rows from models that had not seen them, with the classes numbered as the algorithm has them. */
interface HeldOut {
  scores: Float64Array;
  labels: Int32Array;
}

/** Fits on the given `rows` of `data`, which the algorithm gets in that order. */
export function fitClassifier(
  definition: ClassifierDefinition,
  params: ClassifierParams,
  data: LabelledFeatures,
  rows: Int32Array,
  random: Random,
  spaces?: LearnedSpaces,
): ClassifierSnapshot<string> {
  const { classes } = data.target;
  const { trained, numbers, labels, positive } = numberByFrequency(data.target, rows);
  const isBinary = classes.length === 2 && trained.length === 2;
  const tunesThreshold = isBinary && params.threshold === 'mcc';
  const needsHeldOut = trained.length > 1 && (tunesThreshold || params.calibrate !== 'none');
  const { preprocessing, matrix, columns, usedLabels } = preprocess(
    definition,
    params,
    { data, rows, labels },
    random,
    spaces,
  );
  const space = learnedSpaceOf(preprocessing);
  // To the algorithm, a learned distance is an ordinary one between the rows that it is given.
  const algorithmParams = space ? { ...params, distance: NORMS[space.kind] } : params;
  // A model's own held-out scores would leak after resampling, or after a step that used the labels.
  const hasShortcut =
    needsHeldOut && definition.fitHoldingOut && params.resample === 'none' && !usedLabels && allowsShortcuts(matrix);

  let heldOut: HeldOut | undefined;
  if (needsHeldOut && !hasShortcut) {
    const plainParams = { ...params, threshold: 'none', calibrate: 'none' } as const;
    const plain: ClassifySplit = ({ train, test }, own) =>
      new FittedClassifier(definition, fitClassifier(definition, plainParams, data, train, own)).classify(
        selectFeatures(data, test),
      );
    const foldCount = innerFoldCount(params, params.calibrate === 'none' ? 'threshold' : 'calibration', rows.length);
    const folds = crossFit(data, rows, foldCount, plain, random.fork('threshold'));
    heldOut = folds && renumber(folds, trained, numbers);
  }

  const real = labelMatrix(matrix, labels, trained.length, positive);
  const described = (training: LabelledMatrix): TrainingMatrix =>
    Object.assign(training, {
      sharing: data.sharing,
      columns,
      classes: Array.from(trained, (label) => classes[label]),
    });
  let state: unknown = null;
  if (hasShortcut && definition.fitHoldingOut) {
    const fitted = definition.fitHoldingOut(described(real), algorithmParams, random.fork('fit'));
    state = fitted.state;
    heldOut = { scores: fitted.scores, labels };
  } else if (trained.length > 1) {
    state = definition.fit(
      described(resample(real, params.resample, random.fork('resample'))),
      algorithmParams,
      random.fork('fit'),
    );
  }

  const calibration =
    heldOut && params.calibrate !== 'none'
      ? fitCalibration(params.calibrate, heldOut.scores, heldOut.labels)
      : undefined;
  let threshold = isBinary && typeof params.threshold === 'number' ? params.threshold : undefined;
  if (heldOut && tunesThreshold) {
    const scores = calibration ? calibrate(calibration, heldOut.scores.slice()) : heldOut.scores;
    threshold = mccThreshold(scoresOfClass(scores, 2, positive), heldOut.labels, positive);
  }
  const { name } = definition;
  return {
    kind: 'classifier',
    name,
    params,
    columns: data.columns,
    preprocessing,
    state,
    typicalRows: [],
    classes,
    trained,
    positive,
    threshold,
    calibration,
  };
}

/** For each inner fold of one search, by its training rows: the space that was last learned there, and with what settings. */
export type LearnedSpaces = Map<Int32Array, { settings: string; preprocessed: Preprocessed }>;

/** A distance takes longer to learn than most models take to fit, so the trials of a search share it. */
function preprocess(
  definition: ClassifierDefinition,
  params: ClassifierParams,
  { data, rows, labels }: { data: LabelledFeatures; rows: Int32Array; labels: Int32Array },
  random: Random,
  spaces?: LearnedSpaces,
): Preprocessed {
  const format = {
    ...definition.space,
    scale: params.scale,
    learnsDistance: learnsDistance(definition.params, params),
  };
  const split = (count: number) =>
    innerSplits({ ...selectGrouping(data, data.rows, rows), rows: rows.length, labels }, count, random.fork('steps'));
  const fit = () =>
    fitPreprocessing(data, { ...params, ...format }, rows, { labels, split, random: random.fork('distance') });
  if (!spaces || !format.learnsDistance) return fit();
  const settings = JSON.stringify([format, Object.keys(stepParams(true)).map((key) => params[key])]);
  const last = spaces.get(rows);
  const preprocessed = last?.settings === settings ? last.preprocessed : fit();
  spaces.set(rows, { settings, preprocessed });
  return preprocessed;
}

/** Fits with these parameters on any split of the data, and gives answers to be measured. */
export function classifierOfSplits(
  definition: ClassifierDefinition,
  params: ClassifierParams,
  data: LabelledFeatures,
  spaces?: LearnedSpaces,
): ClassifySplit {
  return ({ train, test }, random) =>
    new FittedClassifier(definition, fitClassifier(definition, params, data, train, random, spaces)).answer(
      selectFeatures(data, test),
    );
}

/** More held-out rows of the rarest class than this hardly move a threshold, and are not worth further fits. */
const ENOUGH_OF_A_CLASS = 300;

function crossFit(
  data: LabelledFeatures,
  rows: Int32Array,
  foldCount: number,
  classify: ClassifySplit,
  random: Random,
): HeldOut | undefined {
  const { labels, classes } = data.target;
  const tested = new Int32Array(classes.length);
  const splits: Split[] = [];
  for (const split of splitRows(data, rows, foldCount, random)) {
    if (tested.every((count) => count >= ENOUGH_OF_A_CLASS)) break;
    // A fold that trains on one class gives constant scores, unlike the final model's.
    if (split.train.every((row) => labels[row] === labels[split.train[0]])) continue;
    splits.push(split);
    for (const row of split.test) tested[labels[row]]++;
  }
  return splits.length > 0 ? classifyOutOfFold(labels, splits, random, classify) : undefined;
}

function renumber({ scores, labels }: HeldOut, trained: Int32Array, numbers: Int32Array): HeldOut {
  const own = new Float64Array(labels.length * trained.length);
  for (let at = 0; at < own.length; at++) {
    own[at] = scores[Math.floor(at / trained.length) * numbers.length + trained[at % trained.length]];
  }
  return { scores: own, labels: gather(numbers, labels) };
}

/** Numbers the classes that occur from the most frequent, so that the first of equal scores is the likelier. */
function numberByFrequency(target: Target, rows: Int32Array) {
  const given = gather(target.labels, rows);
  const counts = countEach(given, target.classes.length);
  const trained = range(counts.length)
    .filter((label) => counts[label] > 0)
    .sort((a, b) => counts[b] - counts[a] || a - b);
  const numbers = new Int32Array(counts.length).fill(trained.length - 1);
  for (const [number, label] of trained.entries()) numbers[label] = number;
  const positive = target.positive === undefined ? trained.length - 1 : numbers[target.positive];
  return { trained, numbers, labels: gather(numbers, given), positive };
}
