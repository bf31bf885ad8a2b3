import { concatenate, gather, positionsOfEach } from '../core/arrays.js';
import type { Random } from '../core/random.js';
import { type LabelledShapes, selectShapes } from '../core/shapes.js';

export const RESAMPLINGS = ['none', 'undersample'] as const;
export type Resampling = (typeof RESAMPLINGS)[number];

/** Gives every class the same number of training rows. */
export function resample(training: LabelledShapes, resampling: Resampling, random: Random): LabelledShapes {
  if (resampling === 'none') return training;
  const classes = positionsOfEach(training.labels, training.classCount);
  const fewest = Math.min(...classes.map((rows) => rows.length));
  const kept = random.shuffle(concatenate(classes.map((rows) => rows.subarray(0, fewest))));
  return { ...training, ...selectShapes(training, kept), labels: gather(training.labels, kept) };
}
