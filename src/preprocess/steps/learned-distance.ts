import { countClasses } from '../../core/arrays.js';
import type { ChoiceParam, ParamSchema, ParamValues } from '../../core/params.js';
import { mapRows } from '../../kernels/whitening.js';
import { chooseSpace, type LearnedSpace, NORMS } from '../distance/choose-space.js';
import { unmapPoint } from '../distance/discriminant.js';
import { nameFeature, readFeatures, restoreRow } from '../distance/features.js';
import { levelsOf } from './one-hot.js';
import type { Step } from './step.js';

/** `levels` are those of the columns before the step. */
export type LearnedDistance = LearnedSpace & { levels: Int32Array };

/** With `distance=learned`, moves the rows to the space in which nearest neighbours predict the class best. */
export const learnedDistance: Step<LearnedDistance> = {
  name: 'learned-distance',
  needsLabels: true,
  keepsInput: true,
  fit(training, { learnsDistance }) {
    const { labels, split, random, columns } = training;
    if (!learnsDistance || !labels || !split || !random) return undefined;
    const [levels, names] = [levelsOf(columns), columns.map(({ name }) => name)];
    const matrix = { ...training.matrix(), levels, names, labels, classCount: countClasses(labels), positive: 0 };
    return { ...chooseSpace(matrix, split, random), levels };
  },
  apply(space, rows) {
    if (space.kind === 'plain') return rows;
    const points = readFeatures(space.features, rows);
    if (space.map) mapRows(points, space.map);
    return points;
  },
  columns: (space, before) =>
    space.kind === 'plain'
      ? [...before]
      : space.features.map((feature, place) => ({
          name: space.map ? `discriminant ${place + 1}` : nameFeature(feature, before),
          type: 'numeric',
        })),
};

/** The space that a fitted preprocessing ends in, if its distance was learned. */
export function learnedSpaceOf({
  steps,
}: {
  steps: { name: string; learned: unknown }[];
}): LearnedDistance | undefined {
  return steps.find(({ name }) => name === learnedDistance.name)?.learned as LearnedDistance | undefined;
}

/** A point of a learned space as a row of the columns before the step, with NaN where the space ignores one. */
export function leaveLearnedSpace(space: LearnedDistance, point: ArrayLike<number>): ArrayLike<number> {
  if (space.kind === 'plain') return point;
  return restoreRow(space.features, space.levels, space.map ? unmapPoint(space.map, point) : point);
}

/** Whether a classifier's `distance` parameter has the norms that the learned spaces need. */
function offersNorms(params: ParamSchema): params is ParamSchema & { distance: ChoiceParam<string> } {
  const { distance } = params;
  return distance?.type === 'choice' && Object.values(NORMS).every((norm) => distance.choices.includes(norm));
}

/** Adds `learned` to a classifier's distances, and to those that its search tries. */
export function withLearnedChoice(params: ParamSchema): ParamSchema {
  if (!offersNorms(params) || params.distance.choices.includes('learned')) return params;
  const { summary, choices, tune } = params.distance;
  const distance = {
    ...params.distance,
    summary: `${summary}; learned fits it to the training rows`,
    choices: [...choices, 'learned'],
    tune: tune && [...tune, 'learned'],
  };
  return { ...params, distance };
}

export const learnsDistance = (schema: ParamSchema, { distance }: ParamValues): boolean =>
  distance === 'learned' && offersNorms(schema);
