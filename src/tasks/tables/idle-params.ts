import type { Classifier } from '../../estimators/classifier.js';
import type { Classified } from '../../evaluation/out-of-fold.js';

/** Those of a classifier's `given` parameters that could not bear on its answers, each with the reason. */
export function idleParams(
  given: Record<string, unknown>,
  { params, definition }: Classifier,
  classCount: number,
  { scores }: Classified,
): Record<string, string> | undefined {
  const searches = params.tune !== 'none' && Object.values(params).some((value) => String(value).includes('/'));
  const isUngraded = definition.decider !== undefined && scores.every((score) => score === 0 || score === 1);
  const threshold =
    classCount !== 2
      ? 'it needs exactly two classes'
      : isUngraded && params.threshold !== 1 && 'the model gives no scores';
  const holdsOut = searches || params.calibrate !== 'none' || (params.threshold === 'mcc' && !threshold);
  const reasons = {
    threshold: params.threshold !== 'none' && threshold,
    tune: params.tune !== 'none' && !searches && 'there are no values to search',
    tuneMetric: !searches && 'nothing is searched',
    tuneTrials: !(searches && params.tune === 'random') && 'it needs tune=random',
    tuneFolds: !holdsOut && 'nothing is tuned',
  };
  const idle = Object.entries(reasons).flatMap(([key, reason]) => (reason && key in given ? [[key, reason]] : []));
  return idle.length > 0 ? Object.fromEntries(idle) : undefined;
}
